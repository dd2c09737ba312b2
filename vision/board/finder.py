"""Finds the board in a picture, with no markers and no clicks.

The board net looks at the whole picture, small, and says of each cell where on a board it lies. It reads that from the
printed lines as much as from the pockets, so any part of the bed gives a pose. The board is flattened and shown to the
net again until it holds still; then the lines, cushions, pockets and base circles make the pose exact.
"""

from collections.abc import Iterator
from itertools import chain

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, NetMaps, Points
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.cushions import cushion_edges_mm
from carromcam.vision.board.layout import corner_confidence, marks
from carromcam.vision.board.printed_lines import pockets_by_lines
from carromcam.vision.board.rough_pose import PlacedPixels, fitted_pose, starting_poses
from carromcam.vision.board.symmetry import pockets_by_symmetry
from carromcam.vision.detection.detections import read_detections
from carromcam.vision.detection.nets import (
    BOARD_CELL_PX,
    BOARD_NET,
    BOARD_VIEW,
    BOARD_VIEW_PX,
    CELL_PX,
    BoardMap,
    Net,
    PieceMap,
    averaged_view_maps,
    board_maps,
    chance,
    view_maps,
)
from carromcam.vision.geometry import (
    IDENTITY,
    POCKET_MM,
    POCKET_NAMES,
    POCKETS_MM,
    VIEW,
    clockwise,
    flatten,
    pose_from_pockets,
    project,
    span_px,
    zoom,
)

SMALLEST_BOARD_PX = 200
SMALLEST_SEEN_PX = 64  # The net knows no smaller board.
LARGEST_SEARCH_PX = 1300
AGREES_MM = 16.0  # A cell this near its place under a pose supports that pose.
CERTAIN_SUPPORT = 0.6  # A pose that this share of a bed supports ends the search.
LEAST_SUPPORT = 0.3  # Lower finds boards that are mostly hidden, and boards where there are none.
BEYOND_BASE_LINES = 1.3  # The square of the pockets, over that of the base lines.
OTHER_SIZES = (0.86, 0.93, 1.08)
FEWEST_MARKS = 1.0  # About two clear pockets or base circles.
PLAINLY_WRONG_MM = 70.0  # From a pocket's centre: a pocket and a half. The finder's own misses are under half of it.
NOT_FOUND = "No carrom board found: most of its bed must be in view."


class NoBoardError(Exception):
    """The error for a picture that shows no carrom board, or for given pockets that cannot be a board's."""


def pose_from_given(pockets_px: Points, picture: Picture) -> Homography:
    """The pose for four pockets that a person gave, in any order."""
    height, width = picture.shape[:2]
    corners_px = clockwise(pockets_px)
    if not (np.abs(corners_px / (width, height) - 0.5) < 0.75).all():
        raise NoBoardError(f"The pockets given lie outside the picture, which is {width} by {height} pixels.")
    if not _is_square_in_perspective(corners_px):
        raise NoBoardError("The pockets given are not the four corners of a board. Give the centre of each pocket.")
    return pose_from_pockets(corners_px)


def require_marks(maps: NetMaps) -> None:
    """Raise NoBoardError unless the piece net's maps show pockets or base circles.

    To the board net, any framed square with coins on it can be a bed.
    """
    if _marks_seen(maps) < FEWEST_MARKS:
        raise NoBoardError(NOT_FOUND)


def _marks_seen(maps: NetMaps) -> float:
    circles = np.sort(marks(maps, PieceMap.CIRCLE_HEAT, 0.1).confidence)[-8:]
    return _pockets_seen(maps) + float((circles**2).sum())


def _pockets_seen(maps: NetMaps) -> float:
    """About how many corners show a pocket: the sum of their squared confidences."""
    return float((corner_confidence(marks(maps, PieceMap.POCKET_HEAT, 0.1)) ** 2).sum())


def _is_square_in_perspective(corners_px: Points) -> bool:
    sides = np.hypot(*(corners_px - np.roll(corners_px, 1, axis=0)).T)
    if not np.isfinite(sides).all() or sides.min() < max(8, sides.max() / 5):
        return False
    corners = corners_px.astype(np.float32)
    return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > 0.25 * sides.mean() ** 2)


class BoardFinder:
    """A finder of the board's pose in a picture."""

    def __init__(self, piece_net: Net) -> None:
        self._net, self._piece_net = Net(BOARD_NET), piece_net

    def find(self, picture: Picture) -> Homography:
        """The pose of the most convincing board in a BGR picture."""
        best, best_support = None, LEAST_SUPPORT
        for proposal in self._proposals(picture):
            pose, support = self._settle(picture, proposal)
            if support > best_support:
                best, best_support = pose, support
            if support > CERTAIN_SUPPORT:
                break
        if best is None:
            raise NoBoardError(NOT_FOUND)
        best, maps = self._exact(picture, best)
        outer, support = self._settle(picture, best @ np.diag([BEYOND_BASE_LINES, BEYOND_BASE_LINES, 1]))
        if support > CERTAIN_SUPPORT and span_px(outer) > 1.15 * span_px(best):  # Filled base lines pass for a frame.
            outer, outer_maps = self._exact(picture, outer)
            if _marks_seen(outer_maps) > _marks_seen(maps) + FEWEST_MARKS:
                best, maps = outer, outer_maps
        require_marks(maps)
        return pose_from_pockets(clockwise(project(best, POCKETS_MM)))

    def check_given(self, pockets_px: Points, picture: Picture) -> None:
        """Raise NoBoardError if a person's pockets cannot be a board's, or are far from those of a board that is clear.

        Where no board is clear they are believed, as that is when a person needs to give them.
        """
        given = pose_from_given(pockets_px, picture)
        for proposal in chain([given], self._proposals(picture)):
            pose, support = self._settle(picture, proposal)
            if support > CERTAIN_SUPPORT:
                given_mm = project(np.linalg.inv(pose) @ given, POCKETS_MM)
                off_mm = np.linalg.norm(given_mm[:, None] - POCKETS_MM, axis=2).min(axis=1)
                if np.abs(given_mm.mean(axis=0)).max() < POCKET_MM and off_mm.max() > PLAINLY_WRONG_MM:
                    name = POCKET_NAMES[int(off_mm.argmax())]
                    raise NoBoardError(
                        f"The {name} ring is not on a pocket of the board: drag it to the pocket's centre."
                    )
                return

    def _proposals(self, picture: Picture) -> Iterator[Homography]:
        """Yield rough poses, large boards first."""
        height, width = picture.shape[:2]
        factor = min(0.85 * BOARD_VIEW_PX / min(height, width), 1.8 * BOARD_VIEW_PX / max(height, width))
        while min(height, width) * min(factor, 1) > 32 and max(height, width) * factor < LARGEST_SEARCH_PX:
            wide, tall = (int(side * factor + 31) // 32 * 32 for side in (width, height))
            maps = board_maps(self._net, flatten(picture, IDENTITY, zoom(factor), (wide, tall)))
            for cells in _beds(maps):
                places = _places(maps, cells)
                fits = [fitted_pose(places, start) for start in starting_poses(places)]
                if fits and _is_square_in_perspective(project(pose := min(fits, key=places.misfit_mm), POCKETS_MM)):
                    yield zoom(1 / factor) @ pose
            if factor * SMALLEST_BOARD_PX > SMALLEST_SEEN_PX:
                return
            factor *= 2

    def _settle(self, picture: Picture, pose: Homography) -> tuple[Homography, float]:
        """Improve a pose by showing the net the flattened board. Also returns the share of a bed that supports it."""
        support = 0.0
        for _ in range(3):
            board_view = flatten(picture, pose, BOARD_VIEW, (BOARD_VIEW_PX, BOARD_VIEW_PX))
            turns = (np.rot90(board_maps(self._net, np.rot90(board_view, turn)), -turn, (1, 2)) for turn in range(4))
            maps = np.mean(list(turns), axis=0)
            cells = maps[BoardMap.BED] > 0
            if np.count_nonzero(cells) < 40:
                return pose, 0.0
            places = _places(maps, cells)
            fitted = fitted_pose(places, BOARD_VIEW)
            pose = pose @ np.linalg.inv(BOARD_VIEW) @ fitted
            if not _is_square_in_perspective(project(pose, POCKETS_MM)):
                return pose, 0.0
            bed_cells = cv2.contourArea(project(fitted, POCKETS_MM * 1.06).astype(np.float32)) / BOARD_CELL_PX**2
            support = float(chance(maps[BoardMap.BED][cells]) @ (places.errors_mm(fitted) < AGREES_MM)) / bed_cells
            if np.abs(project(np.linalg.inv(BOARD_VIEW) @ fitted, POCKETS_MM) - POCKETS_MM).max() < 12:
                break
        return pose, support

    def _exact(self, picture: Picture, pose: Homography) -> tuple[Homography, NetMaps]:
        """A pose sharpened until it holds still, and the piece net's maps of it."""
        pose = self._sharpen(picture, pose)
        for _ in range(4):
            rough, pose = pose, self._sharpen(picture, self._resized(picture, pose))
            if np.abs(project(np.linalg.inv(rough) @ pose, POCKETS_MM) - POCKETS_MM).max() < 4:
                break
        return pose, averaged_view_maps(self._piece_net, flatten(picture, pose))

    def _resized(self, picture: Picture, pose: Homography) -> Homography:
        """The pose at the size that shows the most pockets.

        A pale frame can pass for more bed, and the piece net knows a pocket only near a corner.
        """

        def pockets_seen(pose: Homography) -> float:
            return _pockets_seen(view_maps(self._piece_net, flatten(picture, pose)))

        best, most = pose, pockets_seen(pose) + 0.15
        for size in OTHER_SIZES if most < 1.5 else ():
            if (seen := pockets_seen(other := pose @ np.diag([size, size, 1]))) > most:
                best, most = other, seen
        return best

    def _sharpen(self, picture: Picture, pose: Homography) -> Homography:
        """Make a pose exact by the printed lines, the cushions, the pockets and the base circles."""
        view = flatten(picture, pose)
        maps = averaged_view_maps(self._piece_net, view)
        in_board_view = chance(
            board_maps(self._net, flatten(picture, pose, BOARD_VIEW, (BOARD_VIEW_PX, BOARD_VIEW_PX)))[BoardMap.BED]
        )
        to_cells = zoom(1 / CELL_PX) @ VIEW @ np.linalg.inv(zoom(1 / BOARD_CELL_PX) @ BOARD_VIEW)
        bed = cv2.warpPerspective(in_board_view, to_cells, maps.shape[1:]) > 0.6
        clear = cv2.dilate(maps[PieceMap.OCCLUSION], np.ones((3, 3), np.uint8)) < 0
        bare = bed & clear & (read_detections(maps, 0.3).clearance_map_mm(1.5) > 0)
        circles, pockets = marks(maps, PieceMap.CIRCLE_HEAT, 0.25), marks(maps, PieceMap.POCKET_HEAT, 0.12)
        by_lines_mm, edges_mm = pockets_by_lines(view, bare), cushion_edges_mm(picture, pose)
        found_mm = pockets_by_symmetry(circles, pockets, by_lines_mm, edges_mm, CameraPosition.of(pose))
        return pose_from_pockets(project(pose, found_mm))


def _beds(maps: NetMaps) -> Iterator[Mask]:
    """Yield a mask for each of the largest patches of bed. An arm across a bed does not make it two."""
    bed = maps[BoardMap.BED] > -1
    labels = cv2.connectedComponents(cv2.dilate(bed.view(np.uint8), np.ones((3, 3), np.uint8)))[1] * bed
    sizes = np.bincount(labels.ravel())[1:]
    return (labels == label + 1 for label in np.argsort(-sizes)[:3] if sizes[label] >= 12)


def _places(maps: NetMaps, cells: Mask) -> PlacedPixels:
    """The board net's answer for these cells: where on the board each lies."""
    rows, columns = np.nonzero(cells)
    answers = maps[:, rows, columns].astype(float)
    return PlacedPixels(
        project(zoom(BOARD_CELL_PX), np.stack([columns, rows], axis=1)),
        answers[[BoardMap.OUT, BoardMap.ALONG]].T * POCKET_MM,
        np.exp(answers[BoardMap.ERROR]) * POCKET_MM / chance(answers[BoardMap.BED]),
    )
