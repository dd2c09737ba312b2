"""Tells pockets from the dots that are printed on other games' boards, such as nine men's morris."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Points
from carromcam.vision.board.layout import FACING
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, VIEW, project

BESIDE_MM = 45.0  # From the centre of a dot to plain board.
SAMPLE_PX = 7
FAINTEST_DOT = 6.0  # In levels of a byte.


def corners_are_dots(view: Picture) -> bool:
    """Whether what lies in two corners of a flat view is repeated in the middle of two sides, as no pocket is."""
    corners = _colours(view, POCKETS_MM) - _colours(view, POCKETS_MM * (1 - BESIDE_MM / POCKET_MM))
    places_mm = np.array([[0, POCKET_MM], [-BESIDE_MM, POCKET_MM], [BESIDE_MM, POCKET_MM]])
    sides = [_colours(view, places_mm @ facing) for facing in FACING.values()]

    def repeats(corner: Colour) -> int:
        return sum(_alike(middle - left, corner) and _alike(middle - right, corner) for middle, left, right in sides)

    return sum(repeats(corner) >= 2 for corner in corners) >= 2


def _colours(view: Picture, at_mm: Points) -> Points:
    samples = (cv2.getRectSubPix(view, (SAMPLE_PX, SAMPLE_PX), at) for at in project(VIEW, at_mm).tolist())
    return np.array([cv2.mean(sample)[:3] for sample in samples])


def _alike(contrast: Colour, other: Colour) -> bool:
    """Whether two contrasts are plain to see and of one colour. Uneven light changes their strength."""
    sizes = np.linalg.norm([contrast, other], axis=1)
    return bool(sizes.min() > max(FAINTEST_DOT, sizes.max() / 3) and contrast @ other > 0.8 * sizes.prod())
