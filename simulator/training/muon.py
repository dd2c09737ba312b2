"""The Muon optimiser for convolution kernels. PyTorch's own takes only matrices, and works in bfloat16."""

import torch
from torch import Tensor

MOMENTUM = 0.95
WEIGHT_DECAY = 0.03


class Muon(torch.optim.Optimizer):
    """Momentum, with each layer's step made orthogonal so that it learns in every direction at one pace."""

    def __init__(self, kernels: list[Tensor]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for kernel in self.param_groups[0]["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel))
            momentum.lerp_(kernel.grad, 1 - MOMENTUM)
            step = _orthogonal(kernel.grad.lerp(momentum, MOMENTUM).flatten(1))
            kernel.data.mul_(1 - rate * WEIGHT_DECAY).sub_(step.view(kernel.shape), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, carried out on the small side of the matrix."""
    matrix = matrix / (matrix.norm() + 1e-8)
    gram, identity = matrix @ matrix.T, torch.eye(len(matrix))
    total = identity
    for _ in range(5):
        factor = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        total, gram = factor @ total, factor @ gram @ factor
    return total @ matrix
