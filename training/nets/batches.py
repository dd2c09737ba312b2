"""Keeps the examples, and makes batches of them, turned and recoloured."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, conv2d, interpolate, pad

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
        pictures = self.flat.pictures[each, y, x].permute(0, 3, 1, 2).float().contiguous()
        cast = _colour_casts(pictures)
        pictures = _recoloured(_refocused(pictures * cast), 0.018)
        planes = pictures * (self._bed_gains(rows, cast) * _normal_each(pictures, 0.12).exp() / 64) - 2
        maps = self.flat.maps[each, :, top + steps[:cells, None], left + steps[:cells]].permute(0, 3, 1, 2).float()
        inputs = torch.cat([planes, self._places[:, y, x].transpose(0, 1)], dim=1)
        return _turned(inputs, maps, offsets=(PieceTruth.DX, PieceTruth.MARK_DX))

    def whole_views(self, rows: slice) -> Batch:
        """Whole flat views, as `vision.detection.nets.view_maps` prepares them."""
        pictures, maps = self.flat.take(rows)
        planes = pictures * (self._bed_gains(rows) / 64) - 2
        return torch.cat([planes, self._places.expand(len(planes), -1, -1, -1)], dim=1), maps

    def _bed_gains(self, rows: Tensor | slice, cast: Tensor | float = 1.0) -> Tensor:
        bed = self.flat.pictures[:, 52:-48:22, 52:-48:22][rows].flatten(1, 2).float().sort(dim=1).values
        return BED_LEVEL / (bed[:, bed.shape[1] // 2, :, None, None] * cast).amax(dim=1, keepdim=True).clamp(min=12)

    def board_batch(self, count: int) -> Batch:
        pictures, maps = _turned(*self.wide.take(self.wide.any_rows(count)), offsets=())
        pictures = _recoloured(_refocused(pictures * _colour_casts(pictures)), 0.05)
        return _board_input(pictures, _normal_each(pictures, 0.2).exp()), maps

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


def _one_in(count: int, pictures: Tensor) -> Tensor:
    """Whether each picture is among the one in so many that are chosen."""
    return torch.rand(len(pictures), 1, 1, 1, device=pictures.device) < 1 / count


def _colour_casts(pictures: Tensor) -> Tensor:
    """A gain for each channel of each picture. One in four is under a bulb, or a tube, that the camera ignores."""
    warmth, green = _normal_each(pictures, 0.22) + 0.12, _normal_each(pictures, 0.04)
    logs = torch.cat([-warmth, green - 0.35 * warmth, 0 * warmth], dim=1) * _one_in(4, pictures)
    return (logs - logs.amax(dim=1, keepdim=True)).exp()


def _refocused(pictures: Tensor) -> Tensor:
    """Blur or sharpen one picture in three by a kernel of its own, and smear and blotch the colour of one in four.

    The first keeps a net from relying on how the simulator draws an edge. The second is what video compression does.
    """
    count, size, device = len(pictures), pictures.shape[2:], pictures.device
    ring = torch.randn(count, 1, 3, 3, device=device) * 0.05 + _normal_each(pictures, 0.05) + 0.02
    kernels = (ring + ring.flip(2, 3)) / 2 * _one_in(3, pictures)  # Symmetric, so that nothing moves.
    kernels[:, :, 1, 1] += 1 - kernels.sum(dim=(2, 3))
    padded = pad(pictures, (1, 1, 1, 1), mode="replicate").transpose(0, 1)
    pictures = conv2d(padded, kernels, groups=count).transpose(0, 1)
    colour = pictures - pictures.mean(dim=1, keepdim=True)
    coarse = avg_pool2d(colour, 4)
    coarse = coarse + torch.randn_like(coarse) * _normal_each(pictures, 2.5)
    share = torch.rand(count, 1, 1, 1, device=device) * _one_in(4, pictures)
    return pictures + (interpolate(coarse, size, mode="bilinear") - colour) * share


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
