"""Finds a coin that has stopped on a pocket's lip, by the pixels. To the net, a dark one is part of the pocket."""

from collections.abc import Iterator

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Point, Points, Row
from carromcam.vision.board.layout import Layout
from carromcam.vision.geometry import POCKETS_MM
from carromcam.vision.tracking.background import PICTURE_PX, PX_PER_MM

CLEAR_CONTRAST = 0.55  # A log of brightness over the bed's. Shadows reach 0.4, and a dark coin 0.8 or more.
MOST_COVERED = 4  # Of the seven places along a lip.
_ANGLES = np.radians(np.linspace(0, 90, 7))
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def new_on_lips(now: Picture, before: Picture, layout: Layout, coin_radius_mm: float) -> Iterator[Point]:
    """Yield the place of each coin that covers bed beside a pocket which was bare before."""
    for pocket_mm in POCKETS_MM:
        ways = -np.sign(pocket_mm) * _WAYS
        centres_mm, overhang_mm, bed_mm = (
            pocket_mm + ways * (layout.pocket_radius_mm + radii * coin_radius_mm) for radii in (0.15, 0.55, 2)
        )
        gained = _contrasts(now, overhang_mm, bed_mm) - _contrasts(before, overhang_mm, bed_mm)
        if (most := gained.max()) > CLEAR_CONTRAST:
            covered = gained > most / 2
            # A pose that has slipped darkens most of the lip, and a finger reaches further than a coin.
            if covered.sum() <= MOST_COVERED and _contrasts(now, bed_mm, bed_mm)[covered].max() < most / 2:
                yield centres_mm[covered].mean(axis=0)


def _contrasts(picture: Picture, at_mm: Points, bed_mm: Points) -> Row:
    """How unlike the bed each place is, in the colour that differs most."""
    places_px = (np.array([at_mm, bed_mm]) * PX_PER_MM + (PICTURE_PX - 1) / 2).astype(np.float32)
    at, bed = np.log(cv2.remap(picture, places_px[..., 0], places_px[..., 1], cv2.INTER_LINEAR) + 15.0)
    return np.asarray(np.abs(at - np.median(bed, axis=0)).max(axis=1))
