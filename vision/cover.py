"""Where arms, heads and other things hide the board."""

from functools import cached_property

import cv2
import numpy as np

from vision.change import CELLS
from vision.geometry import VIEW_PX_PER_MM, Array
from vision.nets import CELL_PX

CELL_MM = CELL_PX / VIEW_PX_PER_MM
CELLS_MM = (
    np.dstack(np.meshgrid(np.arange(CELLS), np.arange(CELLS))) + 0.5 - CELLS / 2
) * CELL_MM  # Each one's middle.


def cell_of(at_mm: Array) -> tuple[int, int]:
    """The row and column of the cell nearest a point."""
    x, y = at_mm.tolist()
    row, column = int(y / CELL_MM + CELLS / 2), int(x / CELL_MM + CELLS / 2)
    return min(max(row, 0), CELLS - 1), min(max(column, 0), CELLS - 1)


class Cover:
    def __init__(self, logits: Array) -> None:
        self._hidden = (logits > -0.7).view(np.uint8)

    @cached_property
    def clearance_map_mm(self) -> Array:
        """For each cell, the distance to the nearest hidden one. A speck that is joined to nothing is no hand."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self._hidden)
        clear = stats[:, cv2.CC_STAT_AREA] < 10
        clear[0] = True
        distance = cv2.distanceTransform(clear.view(np.uint8).take(np.asarray(labels, np.int32)), cv2.DIST_L2, 3)
        return np.asarray(np.minimum(distance, CELLS) * np.float32(CELL_MM))

    def clearance_mm(self, at_mm: Array) -> float:
        return float(self.clearance_map_mm[cell_of(at_mm)])
