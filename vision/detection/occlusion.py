"""Where arms, heads and other things hide the board."""

from functools import cached_property

import cv2
import numpy as np

from carromcam.vision.arrays import Chosen, Grid, Indices, Point, Points
from carromcam.vision.detection.motion_gate import CELLS
from carromcam.vision.detection.nets import CELL_PX
from carromcam.vision.geometry import VIEW_PX_PER_MM, pixel_grid

SPECK_CELLS = 10
HAND_CELLS = 90
CELL_MM = CELL_PX / VIEW_PX_PER_MM
CELLS_MM = (pixel_grid(CELLS, CELLS) + 0.5 - CELLS / 2) * CELL_MM  # The middle of each cell.


def cell_of(at_mm: Point) -> tuple[int, int]:
    """The row and column of the cell nearest a point."""
    x, y = at_mm.tolist()
    row, column = int(y / CELL_MM + CELLS / 2), int(x / CELL_MM + CELLS / 2)
    if 0 <= row < CELLS and 0 <= column < CELLS:
        return row, column
    return min(max(row, 0), CELLS - 1), min(max(column, 0), CELLS - 1)


def cells_of(at_mm: Points) -> tuple[Indices, Indices]:
    """`cell_of` for points, (n, 2)."""
    columns, rows = (at_mm / CELL_MM + CELLS / 2).astype(int).clip(0, CELLS - 1).T
    return rows, columns


class Occlusion:
    """The cells of the flat view that hands and things hide, and each cell's distance from them."""

    def __init__(self, logits: Grid) -> None:
        self._hidden = (logits > -0.7).view(np.uint8)

    def updated(self, logits: Grid) -> "Occlusion":
        """The occlusion in new maps. It is this same object if no cell has changed, as its distances are costly."""
        occlusion = Occlusion(logits)
        return self if np.array_equal(occlusion._hidden, self._hidden) else occlusion

    @cached_property
    def clearance_map_mm(self) -> Grid:
        """For each cell, the distance to the nearest hidden one.

        A small patch in mid-board, far from any arm, is ignored: it is a smeared piece, or print in the colour of skin.
        """
        _, labels, stats, middles = cv2.connectedComponentsWithStats(self._hidden)
        area, inland = stats[:, cv2.CC_STAT_AREA], np.abs(middles - CELLS / 2).max(axis=1) * CELL_MM < 200
        clear = (area < SPECK_CELLS) | (inland & (area < HAND_CELLS))
        clear[0] = True
        distance_mm = _distance_mm(clear, labels)
        x, y = middles[1:].astype(int).T
        fingers = np.flatnonzero(clear[1:] & (area[1:] >= SPECK_CELLS) & (distance_mm[y, x] < 100)) + 1
        clear[fingers] = False
        return _distance_mm(clear, labels) if len(fingers) else distance_mm

    def clearance_mm(self, at_mm: Point) -> float:
        """The distance from a point to the nearest hidden cell."""
        return float(self.clearance_map_mm[cell_of(at_mm)])


def _distance_mm(clear: Chosen, labels: Grid) -> Grid:
    """The distance from each cell to the nearest one whose label is not clear."""
    distance = cv2.distanceTransform(clear.view(np.uint8).take(np.asarray(labels, np.int32)), cv2.DIST_L2, 3)
    return np.asarray(np.minimum(distance, CELLS) * np.float32(CELL_MM))
