"""Finds the straight edges along each side of a board: the cushion's foot, and the frame's inner and outer top.

Each runs square to the board, which places a hidden corner where no print can be seen. The innermost is where the bed
ends, which tells the board's size.
"""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Coordinates, Homography
from carromcam.vision.board.layout import FACING
from carromcam.vision.geometry import flatten, square_view

ALONG_MM = np.linspace(-290, 290, 48)  # Clear of the pockets and of rounded corners.
DEPTHS_MM = np.arange(310, 440, 2.0)
PX_PER_MM = 0.4
SLOPES = np.linspace(-0.16, 0.16, 65)
STANDS_OUT = 2.0  # How much stronger the best slope must be than the usual one.
CLEAR_EDGE = 0.4  # An edge counts from this share of the strength of its side's strongest.
_SIZE_PX = int(2 * (DEPTHS_MM[-1] + 60) * PX_PER_MM)
_VIEW = square_view(_SIZE_PX, PX_PER_MM)
_LINES_MM = np.stack(np.broadcast_arrays(ALONG_MM, DEPTHS_MM[:, None] + SLOPES[:, None, None] * ALONG_MM), axis=-1)
_LINES_PX = (_LINES_MM.reshape(-1, len(ALONG_MM), 2) * PX_PER_MM + _VIEW[0, 2]).astype(np.float32)


def cushion_edges_mm(picture: Picture, pose: Homography) -> Coordinates:
    """The two ends, (n, 2, 2), of the innermost clear edge on each side that has one, in a rough pose's mm."""
    view = cv2.GaussianBlur(flatten(picture, pose, _VIEW, (_SIZE_PX, _SIZE_PX)), (0, 0), 0.7)
    # Where the picture ends is a straight edge too.
    inside = flatten(np.full(picture.shape[:2], 255, np.uint8), pose, _VIEW, (_SIZE_PX, _SIZE_PX)) == 255
    inside = cv2.erode(inside.view(np.uint8), np.ones((9, 9), np.uint8))[..., None]
    logs, edges = np.log(view + np.float32(25)), []
    for turns, facing in enumerate(FACING.values()):
        steps = np.tanh(cv2.Sobel(np.rot90(logs, -turns), -1, 0, 1) * 2)  # Length should count, more than contrast.
        on_lines = cv2.remap(steps * np.rot90(inside, -turns), _LINES_PX[..., 0], _LINES_PX[..., 1], cv2.INTER_LINEAR)
        strength = (cv2.reduce(on_lines, 1, cv2.REDUCE_AVG) ** 2).sum(axis=2).reshape(len(SLOPES), -1)
        by_slope = np.linalg.norm(strength, axis=1)
        best = int(by_slope.argmax())
        if 0 < best < len(SLOPES) - 1 and by_slope[best] > STANDS_OUT * np.median(by_slope):
            across = strength[best]
            peaks = (across >= CLEAR_EDGE * across.max()) & (across >= np.pad(across[1:], (0, 1)))
            edges.append(_LINES_MM[best, peaks.argmax(), [0, -1]] @ facing)
    return np.array(edges).reshape(-1, 2, 2)
