"""Puts a shipped net's weights back into its layers, so that training can go on without the old checkpoint."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d

KERNEL_NORM = 2.0  # About what training leaves, so that the usual learning rate suits.


def load_exported(net: nn.Module, path: Path, inputs: Tensor) -> None:
    """Load an exported net's weights into its layers.

    The export folded each batch norm into its convolution. They are parted again by what `inputs` make of them.
    """
    graph = onnx.load(path).graph
    arrays = {tensor.name.removesuffix(".half"): onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    convs = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    exported = ([torch.from_numpy(arrays[name].astype(np.float32)).to(inputs.device) for name in it] for it in convs)
    norms = {conv: norm for conv, norm in pairwise(net.modules()) if isinstance(norm, nn.BatchNorm2d)}

    def load(conv: nn.Conv2d, given: tuple[Tensor]) -> None:
        kernel, bias = next(exported)  # They were exported in the order in which they run.
        if conv not in norms:
            conv.load_state_dict({"weight": kernel, "bias": bias})
            return
        norm, scale = norms[conv], KERNEL_NORM / kernel.flatten(1).norm(dim=1).clamp(min=1e-6)
        conv.weight.copy_(kernel * scale.view(-1, 1, 1, 1))
        variance, mean = torch.var_mean(conv2d(given[0], conv.weight, None, conv.stride, conv.padding), (0, 2, 3))
        weight, shift = (variance + norm.eps).sqrt() / scale, mean / scale + bias
        norm.load_state_dict({"weight": weight, "bias": shift, "running_mean": mean, "running_var": variance})

    hooks = [layer.register_forward_pre_hook(load) for layer in net.modules() if isinstance(layer, nn.Conv2d)]
    with torch.no_grad():
        net.eval()(inputs)
    for hook in hooks:
        hook.remove()
