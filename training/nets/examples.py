"""Makes the nets' examples from one still: pictures as the product would show them, and the maps to answer."""

from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, NetMaps, Numbers, Point
from carromcam.vision.detection.detections import KINDS
from carromcam.vision.detection.motion_gate import CELLS
from carromcam.vision.detection.nets import BOARD_CELL_PX, BOARD_VIEW, BOARD_VIEW_PX, CELL_PX
from carromcam.vision.geometry import (
    IDENTITY,
    POCKET_MM,
    POCKETS_MM,
    VIEW,
    VIEW_PX_PER_MM,
    flatten,
    pixel_grid,
    pose_from_pockets,
    project,
    shift,
    zoom,
)
from simulator.draw.randomness import Rng, blend, pick, turn
from simulator.draw.sprites import seen_at
from simulator.draw.surfaces import floor
from simulator.stills.still import Still, draw_still

BOARD_CELLS = BOARD_VIEW_PX // BOARD_CELL_PX
_RING = np.array([(r * np.cos(a), r * np.sin(a)) for r in (0.35, 0.8) for a in np.arange(8) * np.pi / 4])


class PieceTruth(IntEnum):
    """The channels of the piece nets' truth.

    They are as in `PieceMap`, but heats are bumps that peak at 1. A weight is how much a cell counts in a loss.
    """

    HEAT = 0
    DX = 1
    DY = 2
    RADIUS = 3
    PIECE_WEIGHT = 4
    MARK_DX = 5
    MARK_DY = 6
    MARK_RADIUS = 7
    MARK_WEIGHT = 8
    KIND = 9
    OCCLUSION = 10
    CIRCLE_HEAT = 11
    POCKET_HEAT = 12
    HEAT_WEIGHT = 13


class BoardTruth(IntEnum):
    """The channels of the board net's truth: as in `BoardMap`, with each cell's weight in the loss."""

    BED = 0
    OUT = 1
    ALONG = 2
    WEIGHT = 3


class NetExamples(NamedTuple):
    """Stacks of flat views and of wide pictures, each with a stack of its true maps."""

    flat: Numbers
    piece_maps: Numbers
    wide: Numbers
    board_maps: Numbers


def draw_examples(seed: int, number: int) -> NetExamples:
    """Draw one still, and make its examples: three wide pictures and a flat view.

    Of the stills with no carrom board, only every other one has a flat view. Those teach what is no pocket.
    """
    rng = np.random.default_rng([seed, number])
    tilt, carrom = rng.uniform(0, 35) if rng.random() < 0.42 else rng.uniform(35, 72), rng.random() < 0.84
    still = draw_still(rng, tilt, lamp=rng.random() < 0.3, crowded=rng.random() < 0.6, carrom=carrom)
    to_wides = (_anywhere(rng, still), _anywhere(rng, still), _roughly_flattened(rng, still))
    wide, board_maps = map(np.array, zip(*(_board_example(rng, still, to, carrom) for to in to_wides), strict=True))
    flat, piece_maps = piece_example(rng, still, carrom)
    flats = int(carrom or number % 2)
    return NetExamples(flat[None][:flats], piece_maps[None][:flats], wide, board_maps)


def _rough_pose(rng: Rng, still: Still, slack_mm: float) -> Homography:
    return pose_from_pockets(project(still.pose, POCKETS_MM + rng.normal(0, slack_mm, (4, 2))))


def piece_example(rng: Rng, still: Still, carrom: bool) -> tuple[Picture, NetMaps]:
    """The flat view, and its maps in the order of PieceTruth."""
    rough = _rough_pose(rng, still, pick(rng, [1.5, 2, 4, 10]))  # The view is also used to refine a rough pose.
    to_view, shape = VIEW @ np.linalg.inv(rough) @ still.pose, still.shape
    maps = np.zeros((len(PieceTruth), CELLS, CELLS), np.float32)
    maps[PieceTruth.OCCLUSION] = cv2.resize(
        flatten(still.occlusion, rough), (CELLS, CELLS), interpolation=cv2.INTER_AREA
    )
    maps[PieceTruth.HEAT_WEIGHT] = carrom  # Another game's printed discs need not be told from coins.
    marks = [(PieceTruth.POCKET_HEAT, at, shape.cushion_mm - POCKET_MM) for at in POCKETS_MM]
    marks += [(PieceTruth.CIRCLE_HEAT, at, shape.base_radius_mm) for at in shape.base_circles_mm()]
    for heat, at, radius_mm in marks if still.board.has_circles else marks[: 4 * carrom]:
        x, y = project(still.pose, at + _RING * radius_mm).T[:, None].astype(np.float32)
        if cv2.remap(still.bed, x, y, cv2.INTER_LINEAR).mean() > (0.15 if heat is PieceTruth.POCKET_HEAT else 0.45):
            _stamp(maps, heat, PieceTruth.MARK_DX, project(to_view, at), radius_mm)
    for piece, in_view, unoccluded, faint in zip(
        still.pieces, still.in_view, still.unoccluded, still.faint, strict=True
    ):
        if not 0 <= piece.lift_mm < shape.frame_height_mm or unoccluded < 0.2 or in_view < 0.06:
            continue
        at_px = project(to_view, seen_at(piece.appearance, piece.at_mm, still.view, piece.lift_mm))
        if faint or unoccluded < 0.42 or in_view < 0.18:  # Asking for what cannot be seen teaches a net to guess.
            cell = np.round(project(zoom(1 / CELL_PX), at_px)).astype(int).tolist()
            cv2.circle(maps[PieceTruth.HEAT_WEIGHT], cell, 2, (0,), -1)
            continue
        smear_px = float(np.hypot(*np.diff(piece.path_mm, axis=0).T).sum()) * VIEW_PX_PER_MM
        spread = 0.8 * max(piece.appearance.radius_mm / 18, 1) + smear_px / 50
        box, own = _stamp(maps, PieceTruth.HEAT, PieceTruth.DX, at_px, piece.appearance.radius_mm, spread)
        maps[PieceTruth.KIND][box][own] = KINDS.index(piece.appearance.kind)
    return flatten(still.picture, rough), maps.astype(np.float16)


def _stamp(
    maps: NetMaps, heat: int, first: int, at_px: Point, radius_mm: float, spread: float = 0.8
) -> tuple[tuple[slice, slice], Mask]:
    """Adds a bump, and from channel `first` on its offsets, radius and weight. Returns the cells that point to it."""
    x, y = project(zoom(1 / CELL_PX), at_px).tolist()
    rows, columns = (slice(*np.clip([round(at) - 4, round(at) + 5], 0, CELLS)) for at in (y, x))
    dy, dx = np.array([y, x])[:, None, None] - np.mgrid[rows, columns]
    bump = np.exp(((x - round(x)) ** 2 + (y - round(y)) ** 2 - dx * dx - dy * dy) / (2 * spread**2))
    part = maps[:, rows, columns]
    part[heat] = np.maximum(part[heat], bump)
    own = (bump > 0.2) & (bump > part[first + 3])
    for channel, values in enumerate((dx[own], dy[own], np.log(radius_mm * VIEW_PX_PER_MM / 8), bump[own]), first):
        part[channel][own] = values
    return (rows, columns), own


def _anywhere(rng: Rng, still: Still) -> Homography:
    """A homography from the still's pixels to a picture that has the board at any size and place."""
    pockets = project(still.pose, POCKETS_MM)
    share = rng.uniform(0.25, 1.05) if rng.random() < 0.9 else rng.uniform(1, 1.5)
    spin = pick(rng, [0, 0, rng.normal(0, 0.1), rng.uniform(0, 7)])
    middle = BOARD_VIEW_PX / 2 + rng.normal(0, 0.2 * max(1 - share, 0.2) * BOARD_VIEW_PX, 2)
    factor = share * BOARD_VIEW_PX / np.ptp(pockets, axis=0).max()
    return np.asarray(shift(*middle) @ turn(spin) @ zoom(factor) @ shift(*-pockets.mean(axis=0)))


def _roughly_flattened(rng: Rng, still: Still) -> Homography:
    return np.asarray(BOARD_VIEW @ np.linalg.inv(_rough_pose(rng, still, pick(rng, [4, 10, 20, 45]))))


def _board_example(rng: Rng, still: Still, to_wide: Homography, carrom: bool) -> tuple[Picture, NetMaps]:
    wide, bed, inside = (
        flatten(layer, IDENTITY, to_wide, (BOARD_VIEW_PX, BOARD_VIEW_PX))
        for layer in (still.picture, still.bed, np.ones_like(still.bed))
    )
    if rng.random() < 0.45:  # The room goes on. Otherwise the picture ends, and is black beyond.
        room = floor(rng, wide.shape, int(rng.integers(0, 14)))
        wide = blend(cv2.convertScaleAbs(room, alpha=rng.uniform(0.3, 1)), wide, inside)
    maps = np.zeros((len(BoardTruth), BOARD_CELLS, BOARD_CELLS), np.float32)
    if carrom:
        bed, inside = (cv2.resize(mask, maps.shape[1:], interpolation=cv2.INTER_AREA) for mask in (bed, inside))
        cells = pixel_grid(BOARD_CELLS, BOARD_CELLS)
        at_mm = project(np.linalg.inv(to_wide @ still.pose) @ zoom(BOARD_CELL_PX), cells)
        along, out = np.minimum(np.sort(np.abs(at_mm), axis=2) / POCKET_MM, 2).transpose(2, 0, 1)
        maps[:] = bed, out, along, (0.15 * inside + 0.85 * bed) * (out < 1.15)
    return wide, maps.astype(np.float16)
