"""The first two stages of ResNet-18, which has learnt edges and textures from real photographs.

The starting weights are `timm/resnet18.a1_in1k` (Ross Wightman, Apache 2.0), trained on ImageNet.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import relu

KERNEL_NORM = 2.5  # Muon's steps are of one size, so this sets how soon the starting weights are forgotten.


class Block(nn.Module):
    """ResNet's basic block. Its parts are named as in the published weights."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        stride = width // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, width, 3, stride, 1, bias=False), nn.BatchNorm2d(width)
        self.conv2, self.bn2 = nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        shortcut = (nn.Conv2d(inputs, width, 1, stride, bias=False), nn.BatchNorm2d(width))
        self.downsample = nn.Sequential(*(shortcut if stride > 1 else ()))

    def forward(self, x: Tensor) -> Tensor:
        return relu(self.downsample(x) + self.bn2(self.conv2(relu(self.bn1(self.conv1(x))))))


def resnet_stages(inputs: int) -> tuple[nn.Sequential, nn.Sequential, nn.Sequential]:
    """The stem and two stages, each at half the scale of the last. The first three inputs are BGR."""
    conv, norm = nn.Conv2d(inputs, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
    first, second = nn.Sequential(Block(64, 64), Block(64, 64)), nn.Sequential(Block(64, 128), Block(128, 128))
    parts = nn.ModuleDict({"conv1": conv, "bn1": norm, "layer1": first, "layer2": second})
    weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    weights["conv1.weight"] = torch.cat([weights["conv1.weight"].flip(1), torch.zeros(64, inputs - 3, 7, 7)], dim=1)
    parts.load_state_dict({name: weights[name] for name in parts.state_dict()})
    for kernel in (weight.data for weight in parts.parameters() if weight.dim() == 4):
        kernel.mul_(KERNEL_NORM / kernel.flatten(1).norm(dim=1).mean())  # The batch norm after it undoes the scale.
    return nn.Sequential(conv, norm, nn.ReLU(inplace=True)), nn.Sequential(nn.MaxPool2d(3, 2, 1), first), second
