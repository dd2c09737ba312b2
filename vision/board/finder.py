"""Finding the board in a picture, with no markers and no clicks.

The board net looks at the whole picture, small, and says of each cell where on a board it lies. It reads that from the
printed lines as much as from the pockets, so any part of the bed gives a pose. The board is flattened and shown to the
net again until it holds still; then the lines, cushions, pockets and base circles make the pose exact.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, NetMaps, Points
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.cushions import cushion_edges_mm
from carromcam.vision.board.layout import corner_sureness, marks
from carromcam.vision.board.printed_lines import pockets_by_lines
from carromcam.vision.board.rough_pose import PlacedPixels, fitted_pose, starting_poses
from carromcam.vision.board.symmetry import pockets_by_symmetry
from carromcam.vision.detection.detections import read_detections
from carromcam.vision.detection.nets import (
    BOARD_CELL_PX,
    BOARD_NET,
    CELL_PX,
    LOOK,
    LOOK_PX,
    BoardMap,
    Net,
    PieceMap,
    board_maps,
    chance,
    steady_view_maps,
    view_maps,
)
from carromcam.vision.geometry import (
    IDENTITY,
    POCKET_MM,
    POCKETS_MM,
    VIEW,
    clockwise,
    flatten,
    pose_from_pockets,
    project,
    zoom,
)

SMALLEST_BOARD_PX = 200
SMALLEST_SEEN_PX = 64  # The net knows no smaller board.
LARGEST_SEARCH_PX = 1300
AGREES_MM = 16.0  # A cell this near its place under a pose speaks for that pose.
SURE = 0.6  # A pose that this share of a bed speaks for ends the search.
ENOUGH = 0.3  # Lower finds boards that are mostly hidden, and boards where there are none.
OTHER_SIZES = (0.86, 0.93, 1.08)
FEWEST_MARKS = 1.0  # About two plain pockets or base circles.
NOT_FOUND = "No carrom board found: most of its bed must be in view."


class NoBoardError(Exception):
    """The picture shows no carrom board, or the pockets that were given cannot be one's."""


def pose_from_given(pockets_px: Points, picture: Picture) -> Homography:
    """The pose for four pockets that a person gave, in any order."""
    height, width = picture.shape[:2]
    ring = clockwise(pockets_px)
    if not (np.abs(ring / (width, height) - 0.5) < 0.75).all():
        raise NoBoardError(f"The pockets given lie outside the picture, which is {width} by {height} pixels.")
    if not _is_square_in_perspective(ring):
        raise NoBoardError("The pockets given are not the four corners of a board. Give the centre of each pocket.")
    return pose_from_pockets(ring)


def require_marks(maps: NetMaps) -> None:
    """To the board net, any framed square with coins on it can be a bed. A carrom board has pockets or base circles."""
    circles = np.sort(marks(maps, PieceMap.CIRCLE_HEAT, 0.1).sureness)[-8:]
    if _pockets_seen(maps) + (circles**2).sum() < FEWEST_MARKS:
        raise NoBoardError(NOT_FOUND)


def _pockets_seen(maps: NetMaps) -> float:
    return float((corner_sureness(marks(maps, PieceMap.POCKET_HEAT, 0.1)) ** 2).sum())


def _is_square_in_perspective(ring: Points) -> bool:
    sides = np.hypot(*(ring - np.roll(ring, 1, axis=0)).T)
    if not np.isfinite(sides).all() or sides.min() < max(8, sides.max() / 5):
        return False
    corners = ring.astype(np.float32)
    return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > 0.25 * sides.mean() ** 2)


class BoardFinder:
    def __init__(self, piece_net: Net) -> None:
        self._net, self._piece_net = Net(BOARD_NET), piece_net

    def find(self, picture: Picture) -> Homography:
        """The pose of the most convincing board in a BGR picture."""
        best, best_score = None, ENOUGH
        for proposal in self._proposals(picture):
            pose, score = self._settle(picture, proposal)
            if score > best_score:
                best, best_score = pose, score
            if score > SURE:
                break
        if best is None:
            raise NoBoardError(NOT_FOUND)
        best = self._sharpen(picture, best)
        for _ in range(4):
            rough, best = best, self._sharpen(picture, self._resized(picture, best))
            if np.abs(project(np.linalg.inv(rough) @ best, POCKETS_MM) - POCKETS_MM).max() < 4:
                break
        require_marks(steady_view_maps(self._piece_net, flatten(picture, best)))
        return pose_from_pockets(clockwise(project(best, POCKETS_MM)))

    def _proposals(self, picture: Picture) -> Iterator[Homography]:
        """Rough poses, large boards first."""
        height, width = picture.shape[:2]
        factor = min(0.85 * LOOK_PX / min(height, width), 1.8 * LOOK_PX / max(height, width))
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
        """The pose after a few looks at the flattened board, and the share of a whole bed that speaks for it."""
        score = 0.0
        for _ in range(3):
            look = flatten(picture, pose, LOOK, (LOOK_PX, LOOK_PX))
            turns = (np.rot90(board_maps(self._net, np.rot90(look, turn)), -turn, (1, 2)) for turn in range(4))
            maps = np.mean(list(turns), axis=0)
            cells = maps[BoardMap.BED] > 0
            if np.count_nonzero(cells) < 40:
                return pose, 0.0
            places = _places(maps, cells)
            seen = fitted_pose(places, LOOK)
            pose = pose @ np.linalg.inv(LOOK) @ seen
            if not _is_square_in_perspective(project(pose, POCKETS_MM)):
                return pose, 0.0
            bed_cells = cv2.contourArea(project(seen, POCKETS_MM * 1.06).astype(np.float32)) / BOARD_CELL_PX**2
            score = float(chance(maps[BoardMap.BED][cells]) @ (places.errors_mm(seen) < AGREES_MM)) / bed_cells
            if np.abs(project(np.linalg.inv(LOOK) @ seen, POCKETS_MM) - POCKETS_MM).max() < 12:
                break
        return pose, score

    def _resized(self, picture: Picture, pose: Homography) -> Homography:
        """A pale frame can pass for more bed. The piece net knows a pocket only near a corner, so try other sizes."""

        def pockets_seen(pose: Homography) -> float:
            return _pockets_seen(view_maps(self._piece_net, flatten(picture, pose)))

        best, most = pose, pockets_seen(pose) + 0.15
        for size in OTHER_SIZES if most < 1.5 else ():
            if (seen := pockets_seen(other := pose @ np.diag([size, size, 1]))) > most:
                best, most = other, seen
        return best

    def _sharpen(self, picture: Picture, pose: Homography) -> Homography:
        view = flatten(picture, pose)
        maps = steady_view_maps(self._piece_net, view)
        in_look = chance(board_maps(self._net, flatten(picture, pose, LOOK, (LOOK_PX, LOOK_PX)))[BoardMap.BED])
        to_cells = zoom(1 / CELL_PX) @ VIEW @ np.linalg.inv(zoom(1 / BOARD_CELL_PX) @ LOOK)
        bed = cv2.warpPerspective(in_look, to_cells, maps.shape[1:]) > 0.6
        clear = cv2.dilate(maps[PieceMap.COVER], np.ones((3, 3), np.uint8)) < 0
        bare = bed & clear & (read_detections(maps, 0.3).clearance_map_mm(1.5) > 0)
        circles, pockets = marks(maps, PieceMap.CIRCLE_HEAT, 0.25), marks(maps, PieceMap.POCKET_HEAT, 0.12)
        by_lines_mm, edges_mm = pockets_by_lines(view, bare), cushion_edges_mm(picture, pose)
        found_mm = pockets_by_symmetry(circles, pockets, by_lines_mm, edges_mm, CameraPosition.of(pose))
        return pose_from_pockets(project(pose, found_mm))


def _beds(maps: NetMaps) -> Iterator[Mask]:
    """The cells of each of the largest patches of bed. An arm across a bed does not make it two."""
    bed = maps[BoardMap.BED] > -1
    labels = cv2.connectedComponents(cv2.dilate(bed.view(np.uint8), np.ones((3, 3), np.uint8)))[1] * bed
    sizes = np.bincount(labels.ravel())[1:]
    return (labels == label + 1 for label in np.argsort(-sizes)[:3] if sizes[label] >= 12)


def _places(maps: NetMaps, cells: Mask) -> PlacedPixels:
    rows, columns = np.nonzero(cells)
    said = maps[:, rows, columns].astype(float)
    return PlacedPixels(
        project(zoom(BOARD_CELL_PX), np.stack([columns, rows], axis=1)),
        said[[BoardMap.OUT, BoardMap.ALONG]].T * POCKET_MM,
        np.exp(said[BoardMap.ERROR]) * POCKET_MM / chance(said[BoardMap.BED]),
    )
