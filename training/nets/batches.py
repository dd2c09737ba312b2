"""Keeps the examples, and makes batches of them, turned and recoloured."""

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from carromcam.vision.arrays import Numbers
from carromcam.vision.detection.motion_gate import CELLS
from carromcam.vision.detection.nets import BED_LEVEL, CELL_PX, PLACES
from training.nets.examples import NetExamples, PieceTruth

Batch = tuple[Tensor, Tensor]  # A net's input, and the truth.
ANYWHERE = 0.0015  # The weight of an empty cell when a crop is chosen. A piece's cells weigh about 4 in all.


class PictureStore:
    """A store of pictures with their maps, on the training device."""

    def __init__(self, pictures: Numbers, maps: Numbers, room: int, device: str) -> None:
        self.pictures, self.maps = (
            torch.empty((room, *like.shape[1:]), dtype=torch.from_numpy(like).dtype, device=device)
            for like in (pictures, maps)
        )
        self.added, self._added = 0, torch.zeros((), device=device)

    def add(self, pictures: Numbers, maps: Numbers) -> None:
        rows = slice(self.added, self.added + len(maps))
        self.pictures[rows].copy_(torch.from_numpy(pictures))
        self.maps[rows].copy_(torch.from_numpy(maps))
        self.added = rows.stop
        self._added.fill_(self.added)

    def take(self, rows: Tensor | slice) -> Batch:
        return self.pictures[rows].permute(0, 3, 1, 2).float(), self.maps[rows].float()

    def any_rows(self, count: int) -> Tensor:
        return (torch.rand(count, device=self.maps.device) * (self._added - 0.05)).long()


class BatchMaker:
    """A maker of batches for the board net and the piece nets, from the examples added so far."""

    def __init__(self, example: NetExamples, stills: int, device: str) -> None:
        self.flat = PictureStore(example.flat, example.piece_maps, stills, device)
        self.wide = PictureStore(example.wide, example.board_maps, stills * len(example.wide), device)
        self._places = torch.from_numpy(PLACES).to(device)

    def add(self, examples: NetExamples) -> None:
        self.flat.add(examples.flat, examples.piece_maps)
        self.wide.add(examples.wide, examples.board_maps)

    def piece_batch(self, count: int, size_px: int) -> Batch:
        """Crops of flat views. Most are near a piece, but never centred on it: a patch's edge may cut anything."""
        rows, cells = self.flat.any_rows(count), size_px // CELL_PX
        wanted = self.flat.maps[rows, PieceTruth.PIECE_WEIGHT].float().flatten(1) + ANYWHERE
        middle = (wanted / torch.empty_like(wanted).exponential_()).argmax(dim=1)
        corner = (
            torch.stack([middle // CELLS, middle % CELLS]) - (torch.rand(2, count, device=rows.device) * cells).long()
        )
        top, left = corner.clamp(0, CELLS - cells).view(2, count, 1, 1)
        steps = torch.arange(size_px, device=rows.device)
        y, x, each = top * CELL_PX + steps[:, None], left * CELL_PX + steps, rows.view(count, 1, 1)
        pictures = _recoloured(self.flat.pictures[each, y, x].permute(0, 3, 1, 2).float(), 0.018)
        planes = pictures * (self._bed_gains(rows) * _normal_each(pictures, 0.12).exp() / 64) - 2
        maps = self.flat.maps[each, :, top + steps[:cells, None], left + steps[:cells]].permute(0, 3, 1, 2).float()
        inputs = torch.cat([planes, self._places[:, y, x].transpose(0, 1)], dim=1)
        return _turned(inputs, maps, offsets=(PieceTruth.DX, PieceTruth.MARK_DX))

    def whole_views(self, rows: slice) -> Batch:
        """Whole flat views, as `vision.detection.nets.view_maps` prepares them."""
        pictures, maps = self.flat.take(rows)
        planes = pictures * (self._bed_gains(rows) / 64) - 2
        return torch.cat([planes, self._places.expand(len(planes), -1, -1, -1)], dim=1), maps

    def _bed_gains(self, rows: Tensor | slice) -> Tensor:
        bed = self.flat.pictures[:, 52:-48:22, 52:-48:22][rows].flatten(1, 2).float().sort(dim=1).values
        return BED_LEVEL / bed[:, bed.shape[1] // 2].amax(dim=1).clamp(min=12).view(-1, 1, 1, 1)

    def board_batch(self, count: int) -> Batch:
        pictures, maps = _turned(*self.wide.take(self.wide.any_rows(count)), offsets=())
        return _board_input(_recoloured(pictures, 0.05), _normal_each(pictures, 0.2).exp()), maps

    def wide_views(self, rows: slice) -> Batch:
        pictures, maps = self.wide.take(rows)
        return _board_input(pictures), maps


def _board_input(pictures: Tensor, gain: Tensor | float = 1.0) -> Tensor:
    """The board net's input, as `vision.detection.nets.board_maps` prepares it."""
    levels = pictures[:, :, ::4, ::4].amax(dim=1).flatten(1).sort(dim=1).values
    level = levels[:, int(0.92 * levels.shape[1])].clamp(min=1).view(-1, 1, 1, 1)
    return pictures * ((185 / level).clamp(1, 4) * gain / 64) - 2


def _normal_each(pictures: Tensor, spread: float) -> Tensor:
    """A normal random number for each picture."""
    return torch.randn(len(pictures), 1, 1, 1, device=pictures.device) * spread


def _recoloured(pictures: Tensor, hue_spread: float) -> Tensor:
    """Give the pictures other colours, gamma and uneven light; and make a few grey, as in a camera's night mode."""
    count, device = len(pictures), pictures.device
    coloured = (_normal_each(pictures, 1) < 1.8).view(count, 1, 1)
    saturation = (1 + _normal_each(pictures, 0.16).view(count, 1, 1)) * coloured
    mix = torch.eye(3, device=device) * saturation + (1 - saturation) / 3
    mix = mix + torch.randn_like(mix) * hue_spread * coloured
    pictures = (mix @ pictures.flatten(2)).view(count, 3, *pictures.shape[2:])
    light = interpolate(torch.randn(count, 1, 4, 4, device=device) * 0.045, pictures.shape[2:], mode="bilinear").exp()
    pictures = (pictures * light / 255).clamp(0, 1) ** _normal_each(pictures, 0.15).exp() * 255
    return pictures + torch.randn_like(pictures[:, :1]) * _normal_each(pictures, 1)


def _turned(pictures: Tensor, maps: Tensor, offsets: tuple[int, ...]) -> Batch:
    """Apply one of the square's eight symmetries to each. `offsets` are the maps' x channels, each before its y."""
    for axis in (3, 2):
        chosen, flipped = _normal_each(pictures, 1) > 0, maps.flip(axis)
        for x in offsets:
            flipped[:, x + 3 - axis].neg_()
        pictures, maps = torch.where(chosen, pictures.flip(axis), pictures), torch.where(chosen, flipped, maps)
    chosen, swapped = _normal_each(pictures, 1) > 0, maps.mT.clone()
    for x in offsets:
        swapped[:, x : x + 2] = maps.mT[:, x : x + 2].flip(1)
    return torch.where(chosen, pictures.mT, pictures), torch.where(chosen, swapped, maps)
