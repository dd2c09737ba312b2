"""The Muon optimiser for convolution kernels. PyTorch's own takes only matrices, and works in bfloat16."""

import torch
from torch import Tensor

MOMENTUM = 0.95
WEIGHT_DECAY = 0.03


class Muon(torch.optim.Optimizer):
    """An optimiser with momentum that makes each layer's step orthogonal, so it learns evenly in all directions."""

    def __init__(self, kernels: list[Tensor], rate: Tensor) -> None:
        super().__init__(kernels, {"lr": rate})
        for kernel in kernels:
            self.state[kernel]["momentum"] = torch.zeros_like(kernel)

    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for kernel in self.param_groups[0]["params"]:
            momentum = self.state[kernel]["momentum"]
            momentum.lerp_(kernel.grad, 1 - MOMENTUM)
            step = _orthogonal(kernel.grad.lerp(momentum, MOMENTUM).flatten(1))
            kernel.data.mul_(1 - rate * WEIGHT_DECAY).sub_(step.view(kernel.shape) * rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """The nearest orthogonal matrix, roughly, by Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-8)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
