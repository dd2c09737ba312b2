"""The nets' layers."""

from collections.abc import Callable
from itertools import pairwise

from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from carromcam.vision.detection.nets import BOARD_NET, PHOTO_NET, PIECE_NET, BoardMap, PieceMap
from training.nets.resnet import resnet_stages

Level = tuple[int, int]  # Its width, and how many residual layers it has.


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    """A convolution whose result is added to its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width))

    def forward(self, x: Tensor) -> Tensor:
        return relu(x + self.branch(x))


class Pyramid(nn.Module):
    """A feature pyramid: it halves the picture level by level, then adds each level back into the one before.

    It answers at the scale of the level numbered `finest`.
    """

    def __init__(self, inputs: int, stem: int, levels: list[Level], outputs: int, finest: int = 0) -> None:
        super().__init__()
        widths = [stem, *(width for width, _ in levels)]
        self.stem = _conv(inputs, stem, 2, size=4)
        self.down = nn.ModuleList(
            nn.Sequential(_conv(before, width, 2), *(Residual(width) for _ in range(depth)))
            for before, (width, depth) in zip(widths, levels, strict=False)
        )
        self.up = nn.ModuleList(_conv(deep, width, size=1) for width, deep in pairwise(widths[1 + finest :]))
        self.mix = nn.ModuleList(Residual(width) for width in widths[1 + finest : -1])
        self.head = nn.Conv2d(widths[1 + finest], outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.features(x))

    def features(self, x: Tensor) -> Tensor:
        x, kept = self.stem(x), []
        for level in self.down:
            x = level(x)
            kept.append(x)
        for up, mix, finer in zip(self.up[::-1], self.mix[::-1], kept[-2::-1], strict=False):
            x = mix(finer + interpolate(up(x), scale_factor=2.0))
        return x


def _piece_net(stem: int, levels: list[Level]) -> Pyramid:
    net = Pyramid(5, stem, levels, max(PieceMap) + 1)
    for heat in (PieceMap.HEAT, PieceMap.CIRCLE_HEAT, PieceMap.POCKET_HEAT):
        net.head.bias.data[heat] = -4.0  # Nearly every cell is empty.
    return net


def _photo_net() -> Pyramid:
    net = _piece_net(64, [(64, 0), (128, 0), (128, 4)])
    net.stem, net.down[0], net.down[1] = resnet_stages(net.stem[0].in_channels)
    return net


DESIGNS: dict[str, Callable[[], Pyramid]] = {
    BOARD_NET: lambda: Pyramid(3, 16, [(32, 1), (64, 1), (96, 2), (112, 4)], len(BoardMap), finest=1),
    PIECE_NET: lambda: _piece_net(16, [(32, 1), (48, 1), (64, 2)]),
    PHOTO_NET: _photo_net,
}
