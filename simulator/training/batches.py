"""Keeps the newest lessons, and deals them out turned and recoloured.

Nothing here reads a value back or changes a shape, so that a whole training step can be recorded as one CUDA graph.
"""

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from simulator.training.lessons import Lessons, PieceTruth
from vision.geometry import VIEW_PX, Array
from vision.nets import BED_LEVEL, CELL_PX, PLACES

Batch = tuple[Tensor, Tensor]  # A net's input, and the truth.
TILE_PX = 112


class Store:
    """A ring of pictures with their maps."""

    def __init__(self, pictures: Array, maps: Array, room: int, device: str) -> None:
        self.pictures, self.maps = (
            torch.empty((room, *like.shape[1:]), dtype=torch.from_numpy(like).dtype, device=device)
            for like in (pictures, maps)
        )
        self.added, self._filled = 0, torch.zeros((), device=device)

    def add(self, pictures: Array, maps: Array) -> None:
        for picture, truth in zip(pictures, maps, strict=True):
            place = self.added % len(self.maps)
            self.pictures[place].copy_(torch.from_numpy(picture))
            self.maps[place].copy_(torch.from_numpy(truth))
            self.added += 1
        self._filled.fill_(min(self.added, len(self.maps)))

    def take(self, rows: Tensor | slice) -> Batch:
        return self.pictures[rows].permute(0, 3, 1, 2).float(), self.maps[rows].float()

    def sample(self, count: int) -> Batch:
        return self.take((torch.rand(count, device=self.maps.device) * (self._filled - 0.01)).long())


class Dealer:
    def __init__(self, example: Lessons, room: int, device: str) -> None:
        self.flat = Store(example.flat, example.piece_maps, room, device)
        self.wide = Store(example.wide, example.board_maps, room * len(example.wide), device)
        self._places = torch.from_numpy(PLACES).to(device)

    def add(self, lessons: Lessons) -> None:
        self.flat.add(lessons.flat, lessons.piece_maps)
        self.wide.add(lessons.wide, lessons.board_maps)

    def piece_batch(self, count: int) -> Batch:
        pictures, maps = _turned(*self.flat.sample(count), offsets=(PieceTruth.DX, PieceTruth.MARK_DX))
        return self.piece_input(_recoloured(pictures, 0.018), _each(pictures, 0.1).exp()), maps

    def piece_input(self, pictures: Tensor, gain: Tensor | float = 1.0) -> Tensor:
        """As `vision.nets.view_maps` prepares it."""
        bed = pictures[:, :, 52:-48:22, 52:-48:22].flatten(2).sort(dim=2).values
        level = bed[:, :, bed.shape[2] // 2].amax(dim=1).clamp(min=12).view(-1, 1, 1, 1)
        planes = pictures * (gain * BED_LEVEL / 64 / level) - 2
        return torch.cat([planes, self._places.expand(len(planes), -1, -1, -1)], dim=1)

    def board_batch(self, count: int) -> Batch:
        pictures, maps = _turned(*self.wide.sample(count), offsets=())
        return board_input(_recoloured(pictures, 0.05), _each(pictures, 0.2).exp()), maps


def board_input(pictures: Tensor, gain: Tensor | float = 1.0) -> Tensor:
    """As `vision.nets.board_maps` prepares it."""
    levels = pictures[:, :, ::4, ::4].amax(dim=1).flatten(1).sort(dim=1).values
    level = levels[:, int(0.92 * levels.shape[1])].clamp(min=1).view(-1, 1, 1, 1)
    return pictures * ((185 / level).clamp(1, 4) * gain / 64) - 2


def tiled(inputs: Tensor, maps: Tensor) -> Batch:
    """Cut up along a random grid, as the small net is shown patches whose edges may cut anything."""
    shifts = (torch.rand(2, device=maps.device) * (TILE_PX // CELL_PX)).long()

    def cut(layers: Tensor, step: int) -> Tensor:
        size, count = layers.shape[2], VIEW_PX // TILE_PX
        rows, columns = ((torch.arange(size, device=maps.device) + shift * step) % size for shift in shifts)
        tiles = (
            layers.index_select(2, rows).index_select(3, columns).unflatten(3, (count, -1)).unflatten(2, (count, -1))
        )
        return tiles.permute(0, 2, 4, 1, 3, 5).flatten(0, 2)

    return cut(inputs, CELL_PX), cut(maps, 1)


def _each(pictures: Tensor, spread: float) -> Tensor:
    """A normal random number for each picture."""
    return torch.randn(len(pictures), 1, 1, 1, device=pictures.device) * spread


def _recoloured(pictures: Tensor, hue_spread: float) -> Tensor:
    """Other colours, gamma and uneven light; and now and then grey, as in a camera's night mode."""
    count, device = len(pictures), pictures.device
    coloured = (_each(pictures, 1) < 1.8).view(count, 1, 1)
    saturation = (1 + _each(pictures, 0.16).view(count, 1, 1)) * coloured
    mix = torch.eye(3, device=device) * saturation + (1 - saturation) / 3
    mix = mix + torch.randn_like(mix) * hue_spread * coloured
    pictures = (mix @ pictures.flatten(2)).view(count, 3, *pictures.shape[2:])
    light = interpolate(torch.randn(count, 1, 5, 5, device=device) * 0.05, pictures.shape[2:], mode="bilinear").exp()
    pictures = (pictures * light / 255).clamp(0, 1) ** _each(pictures, 0.16).exp() * 255
    return pictures + torch.randn_like(pictures[:, :1]) * _each(pictures, 1)


def _turned(pictures: Tensor, maps: Tensor, offsets: tuple[int, ...]) -> Batch:
    """One of the square's eight symmetries for each. `offsets` are the maps' x channels, each followed by its y."""
    for axis in (3, 2):
        chosen, flipped = _each(pictures, 1) > 0, maps.flip(axis)
        for x in offsets:
            flipped[:, x + 3 - axis].neg_()
        pictures, maps = torch.where(chosen, pictures.flip(axis), pictures), torch.where(chosen, flipped, maps)
    chosen, swapped = _each(pictures, 1) > 0, maps.mT.clone()
    for x in offsets:
        swapped[:, x : x + 2] = maps.mT[:, x : x + 2].flip(1)
    return torch.where(chosen, pictures.mT, pictures), torch.where(chosen, swapped, maps)
