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
    """Whether what lies in two corners of a flat view is repeated in the middle of opposite sides, as no pocket is.

    A coin can lie beside a dot, so one of the places that it is compared with may disagree.
    """
    inward_mm = -np.sign(POCKETS_MM) * BESIDE_MM
    around = [_colours(view, POCKETS_MM + inward_mm * way) for way in ((1, 1), (1, 0), (0, 1))]
    corners = _colours(view, POCKETS_MM) - np.median(around, axis=0)
    places_mm = np.array([(steps * BESIDE_MM, POCKET_MM) for steps in (0, -2, -1, 1, 2)])
    sides = [_colours(view, places_mm @ facing) for facing in FACING.values()]

    def is_repeated(corner: Colour) -> bool:
        dotted = [sum(_alike(middle - plain, corner) for plain in beside) >= 3 for middle, *beside in sides]
        return all(dotted[::2]) or all(dotted[1::2])

    return sum(map(is_repeated, corners)) >= 2


def _colours(view: Picture, at_mm: Points) -> Points:
    samples = (cv2.getRectSubPix(view, (SAMPLE_PX, SAMPLE_PX), at) for at in project(VIEW, at_mm).tolist())
    return np.array([cv2.mean(sample)[:3] for sample in samples])


def _alike(contrast: Colour, other: Colour) -> bool:
    """Whether two contrasts are plain to see and of one colour. Uneven light changes their strength."""
    sizes = np.linalg.norm([contrast, other], axis=1)
    return bool(sizes.min() > max(FAINTEST_DOT, sizes.max() / 3) and contrast @ other > 0.8 * sizes.prod())
