"""Tells when the picture has lost its colour, as a camera's does in night mode."""

from math import dist

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import POCKET_MM, square_view

TINT_CHECK_S = 0.2  # How often the whole picture's tint is taken, which is cheap.
TINT_LEVELS = 2.0  # When that has changed by so much, the bed is examined;
EXAMINE_S = 5.0  # and this often in any case.
BED_PX = 56  # At least three samples fall on the queen.
BED = square_view(BED_PX, BED_PX / 2 / POCKET_MM)
# In levels, how far the bed's most colourful spots may lie from one tint in a picture with no colour.
NOISE_LEVELS = 5.0
STALE_LEVELS = 45.0  # An encoder leaves faded scraps of the old colours on a grey bed until its next key frame.
GREY_BED_LEVELS = 2.5  # Between its strongest and its weakest channel. Wood has 30 or more.
BACK_FACTOR = 1.5  # Colour has come back only at this many times those levels, so that the verdict does not flicker.
DARKEST_LEVEL = 30  # Nothing shows its colour in less light.
_TO_MM = np.linalg.inv(BED)


class MonochromeDetector:
    """A detector of a picture with no colour. `grey` is its verdict."""

    def __init__(self) -> None:
        self.grey = False
        self._tint_checked_s = self._examined_s = -np.inf
        self._tint = (0.0, 0.0)

    def switched(self, frame: Frame, pose: Homography) -> bool:
        """Whether colour has just gone or come back. Ask only of frames whose colours are needed anyway."""
        if frame.time_s - self._tint_checked_s < TINT_CHECK_S:
            return False
        self._tint_checked_s, step = frame.time_s, max(len(frame.bgr) // 12, 1)
        blue, green, red, _ = cv2.mean(frame.bgr[::step, ::step].copy())
        tint = blue - green, red - green
        if dist(tint, self._tint) < TINT_LEVELS and frame.time_s - self._examined_s < EXAMINE_S:
            return False
        self._examined_s, self._tint, was = frame.time_s, tint, self.grey
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        bed = cv2.warpPerspective(frame.bgr, pose @ _TO_MM, (BED_PX, BED_PX), flags=flags)
        if cv2.mean(bed)[1] > DARKEST_LEVEL:
            self.grey = _is_grey(bed, BACK_FACTOR if was else 1)
        return self.grey != was


def _is_grey(bed: Picture, slack: float) -> bool:
    grey_bed = np.median(np.ptp(bed[::6, ::6], axis=2)) < slack * GREY_BED_LEVELS
    return _colourfulness(bed) < slack * (STALE_LEVELS if grey_bed else NOISE_LEVELS)


def _colourfulness(bed: Picture) -> float:
    """How far, in levels, the bed's most colourful spots lie from its main tint.

    Night mode may be purple or sepia, so colour is measured from the one line on which most of it lies.
    """
    colours = bed.reshape(-1, 3).astype(np.float32)
    colours -= np.array(cv2.mean(bed)[:3], np.float32)
    across = colours @ np.linalg.eigh(colours.T @ colours)[1][:, :2]
    return float(np.sqrt(np.partition(across[:, 0] ** 2 + across[:, 1] ** 2, -3)[-3]))
