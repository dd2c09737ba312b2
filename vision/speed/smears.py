"""Finds a sliding striker along a line, however smeared, in the change since the bed was still."""

from collections.abc import Sequence

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Chosen, Grid, Matrix, Numbers, Point, Row
from carromcam.vision.board.stabiliser import THUMBNAIL
from carromcam.vision.geometry import project

STRIKER_MM = 20.0  # Its radius.
CLEAR_MM = 22.0  # Nearer its start than this, the striker cannot be told from the finger.
STEP_MM = 2.0
ALONG_MM = np.arange(0, 560, STEP_MM)
SPEEDS = np.geomspace(150, 9000, 200)  # Those that are tried, in mm a second.
MATCH_ODDS = 14.0  # Log odds for a frame in which the striker is just where it should be.

_SHUTTERS_S = (0.002, 0.008, 0.014, 0.022, 0.032)
_SMEARS_MM = np.array([0, 10, 20, 30, 42, 56, 72, 90, 115, 150])


def change_since(still: Picture, thumbnail: Picture) -> Grid:
    """How much each pixel of a thumbnail has changed, beyond flicker and noise.

    Large changes are compressed, so that a pale striker counts beside a black coin.
    """
    bed = np.s_[30:-30:4, 30:-30:4]
    gain = np.median((still[bed] + 1.0) / (thumbnail[bed] + 1.0))
    change = np.abs(cv2.GaussianBlur(thumbnail * np.float32(gain) - still, (3, 3), 0))
    return np.asarray(np.sqrt(np.maximum(change - 2 * np.median(change[bed]), 0) + 4) - 2, np.float32)


def profile_along(change: Grid, from_mm: Point, heading: Point) -> Row:
    """The change at each of ALONG_MM, on a line from this point."""
    across = np.arange(-12.0, 13, 4)[:, None, None] * heading[::-1] * (1, -1)
    x, y = project(THUMBNAIL, from_mm + across + heading * ALONG_MM[:, None]).astype(np.float32).transpose(2, 0, 1)
    return np.asarray(cv2.remap(change, x, y, cv2.INTER_LINEAR).mean(axis=0))


def smear_odds(profiles: Sequence[Row], visible: Chosen, travel_mm: Numbers) -> Matrix:
    """Log odds for each of SPEEDS and each start, at the shutter that suits it.

    `profiles` has one for each frame, and `visible` says where they count. `travel_mm` is speed by start by frame, and
    0 or less where the striker is not in free flight.
    """
    explained = np.empty((len(_SMEARS_MM), len(profiles), len(ALONG_MM)))
    for number, smear_mm in enumerate(_SMEARS_MM):
        shape = np.convolve(np.ones(round(1.9 * STRIKER_MM / STEP_MM)), np.ones(int(smear_mm / STEP_MM) + 1))
        shape = np.sqrt(shape / shape.max())
        matches = np.array([np.convolve(profile * visible, shape, "same") for profile in profiles])
        explained[number] = matches**2 / (np.convolve(visible, shape**2, "same") + 1)
    most = explained.max(axis=(0, 2))[:, None]
    # Every frame that shows the striker has much the same weight.
    odds = MATCH_ODDS * explained / (most + 0.15 * most.max() + 1)
    flying = (travel_mm > 0) & (travel_mm < ALONG_MM[-1])
    places, frames = np.round(travel_mm * flying / STEP_MM).astype(int), np.arange(len(profiles))
    smears = np.abs(np.multiply.outer(_SHUTTERS_S, SPEEDS)[..., None] - _SMEARS_MM).argmin(axis=-1)
    return np.asarray((odds[smears[..., None, None], frames, places] * flying).sum(axis=-1).max(axis=0))
