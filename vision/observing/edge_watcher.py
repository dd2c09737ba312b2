"""Watches the pockets and the frame in the raw pixels, for signs of a piece that the net has lost."""

from collections import deque

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography, Mask, Numbers
from carromcam.vision.geometry import POCKETS_MM, Flattener, pixel_grid, project, square_view
from carromcam.vision.observation import Flash

WIDE_PX = 208
WIDE = square_view(WIDE_PX, WIDE_PX / 1240)  # The board and 170 mm or more of what is around it.
POCKET_PX = 9
PASSED_S = 0.06  # In this time a piece that jumps has left the place where it was.
FAINTEST_FLASH = 0.05
ARM_PX = 5.6  # Half the width of the thinnest wrist. A smeared striker is narrower.
BED_LEVEL = 128
_POCKETS_PX = project(WIDE, POCKETS_MM * 0.985).tolist()  # With the lip: black into black shows only there.
_PLACES_MM = project(np.linalg.inv(WIDE), pixel_grid(WIDE_PX, WIDE_PX))
_OUT_MM = np.abs(_PLACES_MM).max(axis=2)
_AROUND = {size: np.ones((size, size), np.uint8) for size in (3, 5, 9)}


class EdgeWatcher:
    """A watcher of the pockets and of what passes over the frame. Give it each frame in which pieces move."""

    def __init__(self) -> None:
        self._pictures: deque[tuple[float, Picture]] = deque(maxlen=12)
        self._searched_s = -np.inf
        self._flattener: tuple[Homography, Flattener] | None = None

    def look(self, frame: Frame, pose: Homography) -> Numbers:
        """Take in a frame. Returns a small picture of each of the four pockets."""
        if self._flattener is None or self._flattener[0] is not pose:
            self._flattener = pose, Flattener(pose, WIDE, (WIDE_PX, WIDE_PX), frame.grey.shape)
        picture = self._flattener[1](frame.bgr)
        picture = cv2.convertScaleAbs(picture, alpha=BED_LEVEL / (sum(cv2.mean(picture[55:-55:4, 55:-55:4])) / 3 + 20))
        if self._pictures and frame.time_s - self._pictures[-1][0] > 0.25:
            self._pictures.clear()
        self._pictures.append((frame.time_s, picture))
        return np.array([cv2.getRectSubPix(picture, (POCKET_PX, POCKET_PX), at) for at in _POCKETS_PX])

    def flashes(self, cushion_mm: float, coin_radius_mm: float) -> tuple[Flash, ...]:
        """The flashes in those frames that have just gained a later frame to compare with."""
        found: list[Flash] = []
        (now_s, later), *earlier = reversed(self._pictures)
        for index, (time_s, picture) in reversed(list(enumerate(earlier[:-1]))):
            if max(self._searched_s, now_s - 0.15) < time_s <= now_s - PASSED_S:
                was = next((it for at_s, it in earlier[index + 1 :] if at_s <= time_s - PASSED_S), earlier[-1][1])
                arm_px = max(ARM_PX, 1.4 * coin_radius_mm * WIDE[0, 0])  # A small board's striker is as wide as that.
                found += (Flash(time_s, *it) for it in _flashes(was, picture, later, cushion_mm, arm_px))
                self._searched_s = time_s
        return tuple(found)


def _flashes(was: Picture, now: Picture, later: Picture, cushion_mm: float, arm_px: float) -> list[list[float]]:
    """The x, y and strength of each small thing beyond the cushions that only the middle picture shows."""
    came, goes = _difference(now, was), _difference(now, later)
    passing = cv2.min(came, goes) * (cushion_mm + 18 < _OUT_MM)
    if cv2.blur(passing, (3, 3)).max() < FAINTEST_FLASH * BED_LEVEL:
        return []
    # Where the two others differ, an arm is on the move; and an edge flickers under a hand-held camera.
    moving = cv2.dilate(cv2.blur(_difference(was, later), (2, 2)), _AROUND[5])
    edges = cv2.morphologyEx(cv2.cvtColor(was, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, _AROUND[3])
    cleaned = cv2.subtract(passing, cv2.addWeighted(moving, 0.8, edges, 0.1, 0))
    flash = cv2.boxFilter(cleaned, cv2.CV_32F, (3, 3)) / BED_LEVEL
    if flash.max() < FAINTEST_FLASH:
        return []
    flash[_arms(cv2.addWeighted(cv2.max(came, goes), 1, edges, -0.15, 0) > 0.08 * BED_LEVEL, arm_px)] = 0
    rows, columns = np.nonzero((flash > FAINTEST_FLASH) & (flash >= cv2.dilate(flash, _AROUND[9])))
    places_mm, strengths = _PLACES_MM[rows, columns], flash[rows, columns]
    # Fingers flash side by side, and a bump or a change of light flashes everywhere.
    beside = (np.linalg.norm(places_mm[:, None] - places_mm, axis=2) < 100) @ strengths
    strengths = strengths * (strengths / beside) / max(len(rows) - 3, 1)
    found: list[list[float]] = np.column_stack([places_mm, strengths])[strengths > FAINTEST_FLASH / 2].tolist()
    return found


def _arms(changed: Mask, arm_px: float) -> Mask:
    """A mask of whatever is joined to a change too thick for a piece."""
    solid = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, _AROUND[5])
    count, labels = cv2.connectedComponents(solid)
    thick = np.zeros(count, bool)
    thick[np.asarray(labels, np.int32)[cv2.distanceTransform(solid, cv2.DIST_L2, 3) > arm_px]] = True
    return thick[np.asarray(labels, np.int32)]


def _difference(a: Picture, b: Picture) -> Picture:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.max(cv2.max(blue, green), red)
