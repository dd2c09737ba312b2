"""Asks the board net where a carrom bed lies, which gives a rough pose.

The net says of each cell where on a board it is. It reads that from the printed lines as much as from the pockets, so
any part of the bed will do.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid, Homography, Mask, NetMaps
from carromcam.vision.board.rough_pose import PlacedPixels, fitted_pose, starting_poses
from carromcam.vision.detection.nets import BOARD_CELL_PX, BOARD_VIEW, BOARD_VIEW_PX, BoardMap, Net, board_maps, chance
from carromcam.vision.geometry import (
    IDENTITY,
    POCKET_MM,
    POCKETS_MM,
    flatten,
    is_square_in_perspective,
    poses_apart_mm,
    project,
    zoom,
)

SMALLEST_BOARD_PX = 200
SMALLEST_SEEN_PX = 64  # The net knows no smaller board.
LARGEST_SEARCH_PX = 1300
AGREES_MM = 16.0  # A cell this near its place under a pose supports that pose.


class SeenBed(NamedTuple):
    """What the board net makes of a board that was flattened by some pose."""

    pose: Homography  # The pose that it would give instead.
    support: float  # The share of a bed that agrees with that.
    chances: Grid  # That each cell of BOARD_VIEW shows the bed.


def proposed_poses(board_net: Net, picture: Picture) -> Iterator[Homography]:
    """Yield rough poses, large boards first."""
    height, width = picture.shape[:2]
    factor = min(0.85 * BOARD_VIEW_PX / min(height, width), 1.8 * BOARD_VIEW_PX / max(height, width))
    while min(height, width) * min(factor, 1) > 32 and max(height, width) * factor < LARGEST_SEARCH_PX:
        wide, tall = (int(side * factor + 31) // 32 * 32 for side in (width, height))
        maps = board_maps(board_net, flatten(picture, IDENTITY, zoom(factor), (wide, tall)))
        for cells in _beds(maps):
            places = _places(maps, cells)
            fits = [fitted_pose(places, start) for start in starting_poses(places)]
            if fits and is_square_in_perspective(project(pose := min(fits, key=places.misfit_mm), POCKETS_MM)):
                yield zoom(1 / factor) @ pose
        if factor * SMALLEST_BOARD_PX > SMALLEST_SEEN_PX:
            break
        factor *= 2


def seen_bed(board_net: Net, picture: Picture, pose: Homography) -> SeenBed:
    """Show the net the flattened board, from all four seats. With no bed in it, the pose is kept and has no support."""
    board_view = flatten(picture, pose, BOARD_VIEW, (BOARD_VIEW_PX, BOARD_VIEW_PX))
    turns = (np.rot90(board_maps(board_net, np.rot90(board_view, turn)), -turn, (1, 2)) for turn in range(4))
    maps = np.mean(list(turns), axis=0)
    chances = chance(maps[BoardMap.BED])
    cells = chances > 0.5
    if np.count_nonzero(cells) < 40:
        return SeenBed(pose, 0.0, chances)
    places = _places(maps, cells)
    fitted = fitted_pose(places, BOARD_VIEW)
    better = pose @ np.linalg.inv(BOARD_VIEW) @ fitted
    if not is_square_in_perspective(project(better, POCKETS_MM)):
        return SeenBed(pose, 0.0, chances)
    bed_cells = cv2.contourArea(project(fitted, POCKETS_MM * 1.06).astype(np.float32)) / BOARD_CELL_PX**2
    return SeenBed(better, float(chances[cells] @ (places.errors_mm(fitted) < AGREES_MM)) / bed_cells, chances)


def settled_bed(board_net: Net, picture: Picture, pose: Homography) -> SeenBed:
    """Show the net the flattened board again and again, until the pose holds still."""
    for _ in range(5):
        bed = seen_bed(board_net, picture, pose)
        if poses_apart_mm(pose, bed.pose) < 12:
            break
        pose = bed.pose
    return bed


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
