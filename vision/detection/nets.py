"""The nets: what goes in, what comes out, and running them. `training.nets` makes them.

The board net answers for each cell of 8x8 pixels, and the piece net for each of 4x4; both are fully convolutional. The
photo net is a larger piece net, too slow for video. The set net is described in `set_kinds`.
"""

from enum import IntEnum
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Grid, Indices, NetMaps, Numbers, Points
from carromcam.vision.geometry import POCKET_MM, VIEW_PX, square_view

WEIGHTS = Path(__file__).resolve().parents[1] / "weights"
BOARD_NET, PIECE_NET, PHOTO_NET, SET_NET = "board", "pieces", "photo", "set"
CELL_PX = 4
BOARD_CELL_PX = 8
BOARD_VIEW_PX = 256
BOARD_VIEW = square_view(
    BOARD_VIEW_PX, 88 / POCKET_MM
)  # How the board net is shown a board whose pose is roughly known.
BED_LEVEL = 170.0  # Views are brightened or dimmed until the bed's strongest channel is about this.


class PieceMap(IntEnum):
    """The piece net's channels. Heat and kinds are logits; offsets are cells; radii are log(pixels / 8)."""

    HEAT = 0
    DX = 1
    DY = 2
    RADIUS = 3
    KINDS = 4  # Four channels, in the order of Kind.
    OCCLUSION = 8  # A logit: something above the board hides this cell.
    CIRCLE_HEAT = 9
    POCKET_HEAT = 10
    MARK_DX = 11
    MARK_DY = 12
    MARK_RADIUS = 13  # For a pocket, from its centre to the cushion.


class BoardMap(IntEnum):
    """The board net's channels. A board is the same from every seat, so places are given without their signs."""

    BED = 0  # A logit: this cell shows the bed of a carrom board.
    OUT = 1  # The larger of the cell's |x| and |y| on the board, as a share of POCKET_MM.
    ALONG = 2  # The smaller.
    ERROR = 3  # The log of how far those two are likely to be off.


def _places() -> NetMaps:
    """Two input maps of where each pixel is, the same from every seat. They tell a printed disc from the queen."""
    y, x = np.abs(np.mgrid[:VIEW_PX, :VIEW_PX].astype(np.float32) / (VIEW_PX - 1) * 2 - 1)
    return np.stack([np.maximum(x, y) * 4 - 2, np.minimum(x, y) * 4 - 2])


PLACES = _places()


def bed_colour(view: Picture) -> Colour:
    """The median BGR of a flat view's bed."""
    samples = np.sort(view[52:-48:22, 52:-48:22].reshape(-1, 3), axis=0, kind="stable")
    return np.asarray(samples[len(samples) // 2], float)


def bed_gain(view: Picture) -> float:
    """The factor that brings this flat view to the brightness that the piece net knows."""
    return BED_LEVEL / max(float(bed_colour(view).max()), 12.0)


def planes(picture: Picture, gain: float = 1.0) -> NetMaps:
    """BGR bytes as a net's input, (3, height, width)."""
    return picture.transpose(2, 0, 1) * np.float32(gain / 64) - np.float32(2)


def chance(logits: Numbers) -> Numbers:
    """Turn logits into chances."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -30))))


def peaks(heat: Grid, least: float) -> tuple[Indices, Indices]:
    """Rows and columns of the local maxima of a logit map whose chance is at least `least`."""
    tops = (heat >= np.log(least / (1 - least))) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    rows, columns = np.nonzero(tops)
    return rows, columns


def peak_px(offsets: NetMaps, rows: Indices, columns: Indices) -> Points:
    """The pixels, (n, 2), that these cells point to, given the maps of x and y offset."""
    cells = np.stack([columns, rows], axis=1) + offsets[:2, rows, columns].T
    return np.asarray(cells * CELL_PX + (CELL_PX - 1) / 2)


class Net:
    """One ONNX net, loaded on first use. Not safe to share between threads."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __reduce__(self) -> tuple[type["Net"], tuple[str]]:
        return Net, (self._name,)

    @cached_property
    def _net(self) -> cv2.dnn.Net:
        return cv2.dnn.readNetFromONNX(np.frombuffer((WEIGHTS / f"{self._name}.onnx").read_bytes(), np.uint8))

    def __call__(self, channels: NetMaps) -> NetMaps:
        self._net.setInput(np.ascontiguousarray(channels[None]))
        return np.array(self._net.forward()[0])


def board_maps(board_net: Net, picture: Picture) -> NetMaps:
    """The board net's maps for a picture whose sides are multiples of 32. A dim one is brightened first."""
    level = float(np.percentile(picture[::4, ::4].max(axis=2), 92))
    return board_net(planes(picture, float(np.clip(185 / max(level, 1), 1, 4))))


def view_maps(piece_net: Net, view: Picture) -> NetMaps:
    """The piece net's maps for a whole flat view."""
    return piece_net(np.concatenate([planes(view, bed_gain(view)), PLACES]))


def averaged_view_maps(piece_net: Net, view: Picture) -> NetMaps:
    """The mean of the net's maps for the view and its mirror images. It is steadier, and four times the work."""
    answers = []
    for axes in ((), (0,), (1,), (0, 1)):
        maps = np.flip(view_maps(piece_net, np.flip(view, axes)), tuple(axis + 1 for axis in axes))
        for axis in axes:
            maps[[PieceMap.DY - axis, PieceMap.MARK_DY - axis]] *= -1
        answers.append(maps)
    return np.asarray(np.mean(answers, axis=0))
