"""Batches: a random crop of a scene, turned and recoloured, with the maps that a net should answer."""

import cv2
import numpy as np

from simulator.draw.chance import Rng
from simulator.training.stills import BASE_CIRCLE, POCKET, UNSURE, WIDE_PX
from vision.geometry import VIEW_PX, Array
from vision.nets import CELL_PX, PLACES, PieceMap, bed_gain, planes

CROP_PX = 96
# Channels of a piece lesson beyond the net's own: how much each cell counts in each loss.
HEAT_WEIGHT, PIECE_WEIGHT, MARK_WEIGHT = range(max(PieceMap) + 1, max(PieceMap) + 4)
_ROWS, _COLUMNS = np.mgrid[: WIDE_PX // CELL_PX, : WIDE_PX // CELL_PX].astype(np.float32)


def _recoloured(rng: Rng, picture: Array) -> Array:
    saturation = rng.uniform(0.7, 1.25)
    mix = np.eye(3) * saturation + (1 - saturation) / 3 + rng.normal(0, 0.018, (3, 3))
    curve = (np.arange(256) / 255) ** np.exp(rng.normal(0, 0.16)) * 255
    return cv2.LUT(cv2.transform(picture, mix), curve.astype(np.uint8))


def _turned(rng: Rng, layers: list[Array], points: Array, size_px: int) -> tuple[list[Array], Array]:
    """One of the square's eight symmetries, applied to pictures (rows and columns first) and to points on them."""
    points = points.copy()
    for axis in (0, 1):
        if rng.random() < 0.5:
            layers, points[:, 1 - axis] = [np.flip(layer, axis) for layer in layers], size_px - 1 - points[:, 1 - axis]
    if rng.random() < 0.5:
        layers, points = [layer.swapaxes(0, 1) for layer in layers], points[:, ::-1]
    return [np.ascontiguousarray(layer) for layer in layers], points


def _spot(point_px: Array, cells: int, spread: float) -> tuple[Array, Array, Array]:
    """A bump that is 1 at the cell nearest the point, and every cell's offset to the point."""
    x, y = ((point_px - (CELL_PX - 1) / 2) / CELL_PX).tolist()
    dx, dy = x - _COLUMNS[:cells, :cells], y - _ROWS[:cells, :cells]
    nearest = (x - round(x)) ** 2 + (y - round(y)) ** 2
    return np.exp(np.maximum((nearest - dx * dx - dy * dy) / (2 * float(spread) ** 2), -20)), dx, dy


def piece_lesson(rng: Rng, flat: Array, cover: Array, labels: Array) -> tuple[Array, Array]:
    labels, cells = labels[labels[:, 0] >= 0], CROP_PX // CELL_PX
    # Most crops are near something labelled, but never centred on it: a patch's edge may cut anything.
    centre = labels[rng.integers(len(labels)), 1:3] + rng.uniform(-44, 44, 2)
    centre = [centre, rng.uniform(0, VIEW_PX, 2), VIEW_PX / 2 + rng.uniform(-40, 40, 2)][
        rng.choice(3, p=[0.68, 0.2, 0.12])
    ]
    left, top = np.clip(centre - CROP_PX / 2, 0, VIEW_PX - CROP_PX).astype(int)
    box = np.s_[top : top + CROP_PX, left : left + CROP_PX]
    middle = ((left + (CROP_PX - CELL_PX) / 2) / CELL_PX, (top + (CROP_PX - CELL_PX) / 2) / CELL_PX)
    layers = [flat[box], cv2.getRectSubPix(cover, (cells, cells), middle)]
    (picture, hidden, *places), points = _turned(
        rng, [*layers, *(place[box] for place in PLACES)], labels[:, 1:3] - (left, top), CROP_PX
    )
    maps = np.zeros((MARK_WEIGHT + 1, cells, cells), np.float32)
    maps[PieceMap.COVER], maps[HEAT_WEIGHT] = hidden / 255, 1
    near = (np.abs(points - CROP_PX / 2) < CROP_PX / 2 + 6).all(axis=1)
    for (label, _, _, radius, smear), point in zip(labels[near], points[near], strict=True):
        bump, dx, dy = _spot(point, cells, 0.8 + smear / 50)
        if label == UNSURE:
            maps[HEAT_WEIGHT][np.hypot(dx, dy) < 2] = 0
            continue
        heat = {BASE_CIRCLE: PieceMap.CIRCLE_HEAT, POCKET: PieceMap.POCKET_HEAT}.get(int(label), PieceMap.HEAT)
        first, weight = (PieceMap.DX, PIECE_WEIGHT) if heat is PieceMap.HEAT else (PieceMap.MARK_DX, MARK_WEIGHT)
        maps[heat] = np.maximum(maps[heat], bump)
        own = (bump > 0.2) & (bump > maps[weight])
        maps[weight, own], maps[first, own], maps[first + 1, own] = bump[own], dx[own], dy[own]
        maps[first + 2, own] = np.log(radius / 8)
        if heat is PieceMap.HEAT:
            maps[PieceMap.KINDS, own] = label
    gain = bed_gain(flat) * np.exp(rng.normal(0, 0.1))
    return np.concatenate([planes(_recoloured(rng, picture), gain), places]), maps


def board_lesson(rng: Rng, wide: Array, pockets: Array) -> tuple[Array, Array]:
    """The maps are the board net's own, then how much each cell's offsets count."""
    (picture,), pockets = _turned(rng, [wide], pockets, WIDE_PX)
    cells = WIDE_PX // CELL_PX
    heat, dxs, dys, bed, weight = maps = np.zeros((5, cells, cells), np.float32)
    if not np.isnan(pockets).any():
        for point in pockets:
            bump, dx, dy = _spot(point, cells, 0.9)
            own = bump > 0.15
            np.maximum(heat, bump, out=heat)
            dxs[own], dys[own], weight[own] = dx[own], dy[own], bump[own]
        inside = cv2.fillPoly(np.zeros((WIDE_PX, WIDE_PX), np.float32), [np.round(pockets).astype(np.int32)], (1,))
        bed[:] = cv2.resize(inside, (cells, cells), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.1:
        picture = picture[..., rng.permutation(3)]
    return planes(_recoloured(rng, picture), np.exp(rng.normal(0.1, 0.2))), maps
