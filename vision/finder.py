"""Finding the board in a picture, with no markers and no clicks.

The board net looks at the whole picture, small, and proposes beds. Each proposal is flattened and shown to the net
again until its pockets hold still; the piece net, which sees three times the detail, then places them exactly.
"""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from vision.geometry import (
    POCKET_MM,
    POCKETS_MM,
    VIEW,
    Array,
    clockwise,
    flatten,
    pose_from_pockets,
    project,
    shift,
    span_px,
    square_view,
    zoom,
)
from vision.layout import marks
from vision.nets import CELL_PX, BoardMap, Net, PieceMap, chance, peak_px, peaks, planes, view_maps
from vision.symmetry import pockets_by_symmetry

SMALLEST_BOARD_PX = 200
LOOK_PX = 160
LOOK = square_view(LOOK_PX, 56 / POCKET_MM)
SURE = 0.62  # A proposal this good ends the search. Lower is quicker, but may settle for a near miss.
MOST_TRIES = 4  # Once anything has been found.
ENOUGH = 0.42  # Lower finds boards with a pocket out of view, and boards where there are none.


class NoBoardError(Exception):
    """The picture shows no carrom board, or the pockets that were given cannot be one's."""


def pose_from_given(pockets_px: Array, picture: Array) -> Array:
    """The pose for four pockets that a person gave, in any order."""
    height, width = picture.shape[:2]
    ring = clockwise(pockets_px)
    if not (np.abs(ring / (width, height) - 0.5) < 0.75).all():
        raise NoBoardError(f"The pockets given lie outside the picture, which is {width} by {height} pixels.")
    if not _is_square_in_perspective(ring):
        raise NoBoardError("The pockets given are not the four corners of a board. Give the centre of each pocket.")
    return pose_from_pockets(ring)


def _is_square_in_perspective(ring: Array) -> bool:
    sides = np.hypot(*(ring - np.roll(ring, 1, axis=0)).T)
    if not np.isfinite(sides).all() or sides.min() < max(8, sides.max() / 5):
        return False
    corners = ring.astype(np.float32)
    return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > 0.25 * sides.mean() ** 2)


class BoardFinder:
    def __init__(self, piece_net: Net) -> None:
        self._net, self._piece_net = Net("board"), piece_net

    def find(self, picture: Array) -> Array:
        """The pose of the most convincing board in a BGR picture."""
        best, best_score = None, ENOUGH
        for tries, proposal in enumerate(self._proposals(picture), 1):
            pose, score = self._settle(picture, proposal)
            if score > best_score:
                best, best_score = pose, score
            if score > SURE or (best is not None and tries >= MOST_TRIES):
                break
        if best is None:
            raise NoBoardError("No carrom board found: all four pockets must be in view.")
        for _ in range(4):
            rough, best = best, self._sharpen(picture, best)
            if np.abs(project(np.linalg.inv(rough) @ best, POCKETS_MM) - POCKETS_MM).max() < 3:
                break
        return pose_from_pockets(clockwise(project(best, POCKETS_MM)))

    def _maps(self, small: Array) -> Array:
        level = float(np.percentile(small[::4, ::4].max(axis=2), 92))
        return self._net(planes(small, float(np.clip(185 / max(level, 1), 1, 4))))

    def _proposals(self, picture: Array) -> Iterator[Array]:
        """Rough poses, large boards first."""
        height, width = picture.shape[:2]
        factor = min(118 / min(height, width), 480 / max(height, width))
        while min(height, width) * min(factor, 1) > 40:
            small = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
            below, right = (12 + -(side + 24) % 32 for side in small.shape[:2])
            maps = self._maps(cv2.copyMakeBorder(small, 12, below, 12, right, cv2.BORDER_CONSTANT))
            for ring in _rings(maps):
                yield np.linalg.inv(shift(12, 12) @ zoom(factor)) @ pose_from_pockets(ring)
            if factor * SMALLEST_BOARD_PX > 46:
                return
            factor *= 1.6

    def _settle(self, picture: Array, pose: Array) -> tuple[Array, float]:
        """Move each pocket to where the net sees one, a few times over; and how much the result looks like a board."""
        factor = min(1.0, 180 / span_px(pose))
        small = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        expected, score = project(LOOK, POCKETS_MM), 0.0
        for _ in range(5):
            maps = self._maps(flatten(small, zoom(factor) @ pose, LOOK, (LOOK_PX, LOOK_PX)))
            found, sureness = _nearest_peaks(maps[BoardMap.POCKET_HEAT], maps[BoardMap.DX :], expected, 16)
            ring = project(pose @ np.linalg.inv(LOOK), found)
            if not _is_square_in_perspective(ring):
                return pose, 0.0
            pose, moved_px = pose_from_pockets(ring), np.abs(found - expected).max()
            score = float(np.sort(sureness)[:3].mean() * _overlap(chance(maps[BoardMap.BED]), found))
            if moved_px < 1.2:
                return pose, score
        return pose, score * 0.8

    def _sharpen(self, picture: Array, pose: Array) -> Array:
        maps = view_maps(self._piece_net, flatten(picture, pose))
        expected = project(VIEW, pockets_by_symmetry(marks(maps, PieceMap.CIRCLE_HEAT, 0.2)[0]))
        found, sureness = _nearest_peaks(maps[PieceMap.POCKET_HEAT], maps[PieceMap.MARK_DX :], expected, 7)
        trust = np.clip(sureness * 3, 0, 1)[:, None]
        return pose_from_pockets(project(pose @ np.linalg.inv(VIEW), expected + (found - expected) * trust))


def _nearest_peaks(heat: Array, offsets: Array, expected_px: Array, reach_px: float) -> tuple[Array, Array]:
    """For each expected point the best peak near it, and that peak's chance; with none, the point itself and 0."""
    rows, columns = peaks(heat, 0.04)
    points = np.concatenate([peak_px(offsets, rows, columns), expected_px])
    sureness = np.concatenate([chance(heat[rows, columns]), np.zeros(len(expected_px))])
    distances = np.linalg.norm(points - expected_px[:, None], axis=2)
    best = np.argmax((sureness + 0.01) * np.exp(-((distances / reach_px) ** 2) / 2), axis=1)
    return points[best], sureness[best]


def _overlap(bed: Array, ring_px: Array) -> float:
    """Intersection over union of a four-sided figure and a map of the bed."""
    corners = np.round(project(zoom(1 / CELL_PX), ring_px) * 16).astype(np.int32)
    inside = cv2.fillPoly(np.zeros(bed.shape, np.uint8), [corners], (1,), shift=4)
    return float(np.minimum(inside, bed).sum() / max(np.maximum(inside, bed).sum(), 1))


def _rings(maps: Array) -> Iterator[Array]:
    """For each patch of bed, the four pockets that best frame it, then its own corners in case a pocket is hidden."""
    heat = maps[BoardMap.POCKET_HEAT]
    rows, columns = peaks(heat, 0.08)
    points, strongest = peak_px(maps[BoardMap.DX :], rows, columns), np.argsort(-heat[rows, columns])
    outlines, _ = cv2.findContours((maps[BoardMap.BED] > 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:3]:
        hull = cv2.convexHull(outline)
        if cv2.contourArea(hull) < 45 or len(hull) < 4:
            continue
        bed = cv2.fillPoly(np.zeros(heat.shape, np.uint8), [hull], (1,))
        near = [p for p in points[strongest] if cv2.pointPolygonTest(hull, tuple(p / CELL_PX), True) > -5][:7]
        framed = max(map(clockwise, combinations(near, 4)), key=lambda ring: _overlap(bed, ring), default=None)
        cornered = clockwise(project(zoom(CELL_PX), cv2.approxPolyN(hull, 4).reshape(-1, 2)))
        for ring in (framed, cornered):
            if ring is not None and len(ring) == 4 and _is_square_in_perspective(ring) and _overlap(bed, ring) > 0.6:
                yield ring
