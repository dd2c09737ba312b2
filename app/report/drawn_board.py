"""Draws the board and its pieces from above, for the clip of a stroke that has no video. Colours are the pages'."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.report.painting import NIGHT, SHADOW, TRAIL_COLOURS
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import POCKETS_MM, project, square_view

FRAME, BED, PRINT, RED = (22, 34, 58), (112, 171, 211), (60, 96, 128), (80, 120, 196)
FRAME_MM, BED_MM, BASE_LINE_MM = 410, 369, (251, 16, 219)
_SUBPIXEL_BITS = 4


def view_of_board(side_px: int) -> Homography:
    return square_view(side_px, side_px / 2 / FRAME_MM)


def drawn_board(side_px: int, trails: Sequence[dict[str, Any]], since_flick_s: float) -> Picture:
    """The pieces where they are at this time."""
    picture, pose = _empty_board(side_px).copy(), view_of_board(side_px)
    for trail in trails:
        times_s, *axes_mm = np.array(trail["points"], float).T
        if not (trail["pocket"] and since_flick_s >= times_s[-1]):
            at_mm, radius_mm = (
                [np.interp(since_flick_s, times_s, mm) for mm in axes_mm],
                15.5 + 5 * (trail["kind"] == "striker"),
            )
            _circle(picture, pose, at_mm, radius_mm + 1, SHADOW)
            _circle(picture, pose, at_mm, radius_mm, TRAIL_COLOURS[trail["kind"]])
    return picture


@lru_cache(maxsize=1)
def _empty_board(side_px: int) -> Picture:
    picture, pose = np.full((side_px, side_px, 3), FRAME, np.uint8), view_of_board(side_px)
    low, high = project(pose, np.array([[-BED_MM] * 2, [BED_MM] * 2])).astype(int).tolist()
    cv2.rectangle(picture, low, high, BED, cv2.FILLED)
    middle_mm, gap_mm, end_mm = BASE_LINE_MM
    for turn in (1, 1j, -1, -1j):
        for start, end in (
            *((-end_mm + 1j * y, end_mm + 1j * y) for y in (middle_mm - gap_mm, middle_mm + gap_mm)),
            (120 + 120j, 290 + 290j),
        ):
            ends_mm = np.array([[(it * turn).real, (it * turn).imag] for it in (start, end)])
            cv2.polylines(picture, [project(pose, ends_mm).round().astype(np.int32)], False, PRINT, 1, cv2.LINE_AA)
        for at in ((x + 1j * middle_mm) * turn for x in (-end_mm, end_mm)):
            _circle(picture, pose, [at.real, at.imag], gap_mm, RED)
    for radius_mm, colour in ((86, PRINT), (84, BED), (16, RED)):
        _circle(picture, pose, [0, 0], radius_mm, colour)
    for at_mm in POCKETS_MM:
        _circle(picture, pose, at_mm, 22, NIGHT)
    return picture


def _circle(picture: Picture, pose: Homography, at_mm: Any, radius_mm: float, colour: Sequence[int]) -> None:
    centre = (project(pose, np.array(at_mm, float)) * 2**_SUBPIXEL_BITS).round().astype(int).tolist()
    radius = round(radius_mm * pose[0, 0] * 2**_SUBPIXEL_BITS)
    cv2.circle(picture, centre, radius, colour, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
