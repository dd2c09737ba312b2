"""The nets' layers."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from vision.nets import BoardMap, PieceMap


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width))

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.branch(x))


class Pyramid(nn.Module):
    """Halves the picture level by level for context, then adds each level back into the one before."""

    def __init__(self, inputs: int, levels: list[tuple[int, int]], outputs: int, heats: list[int]) -> None:
        super().__init__()
        widths = [16, *(width for width, _ in levels)]
        self.stem = _conv(inputs, 16, 2, size=4)
        self.down = nn.ModuleList(
            nn.Sequential(_conv(before, width, 2), *(Residual(width) for _ in range(depth)))
            for before, (width, depth) in zip(widths, levels, strict=False)
        )
        self.up = nn.ModuleList(_conv(deep, width, size=1) for width, deep in pairwise(widths[1:]))
        self.mix = nn.ModuleList(Residual(width) for width in widths[1:-1])
        self.head = nn.Conv2d(widths[1], outputs, 1)
        self.head.bias.data[heats] = -4.0  # Nearly every cell is empty.

    def forward(self, x: Tensor) -> Tensor:
        x, kept = self.stem(x), []
        for level in self.down:
            x = level(x)
            kept.append(x)
        for index in reversed(range(len(self.up))):
            x = self.mix[index](kept[index] + interpolate(self.up[index](x), scale_factor=2.0))
        return self.head(x)


def piece_net() -> nn.Module:
    heats = [PieceMap.HEAT, PieceMap.CIRCLE_HEAT, PieceMap.POCKET_HEAT]
    return Pyramid(5, [(32, 1), (48, 1), (64, 2)], max(PieceMap) + 1, [int(heat) for heat in heats])


def board_net() -> nn.Module:
    return Pyramid(3, [(16, 1), (32, 1), (48, 1), (64, 2)], len(BoardMap), [int(BoardMap.POCKET_HEAT)])
