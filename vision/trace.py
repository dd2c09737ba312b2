"""What the raw pixels show of a piece that the net lost: a stir in a pocket, a flash over the frame."""

from bisect import bisect_left
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from hardware.frame import Frame
from vision.geometry import POCKETS_MM, Array, Flattener, project, square_view

WIDE_PX = 208
WIDE = square_view(WIDE_PX, WIDE_PX / 1240)  # The board and 170 mm or more of what is around it.
LONGEST_FRAMES = 720
FAST_S = 1.8  # This long after a flick, nothing is fast enough to clear the frame.
PASSED_S = 0.075  # In this time a piece that jumps has left the place where it was.
FAINTEST_FLASH = 0.07
ARM_PX = 5.6  # Half the width of the thinnest wrist. A smeared striker is narrower.
_SCALE = 400  # Changes are measured in bytes: this many to the bed's brightness.
_POCKETS_PX = project(WIDE, POCKETS_MM * 0.985).tolist()  # With the lip: black into black shows only there.
_PLACES_MM = project(np.linalg.inv(WIDE), np.dstack(np.meshgrid(np.arange(WIDE_PX), np.arange(WIDE_PX))))
_OUT_MM = np.abs(_PLACES_MM).max(axis=2)
_AROUND = {size: np.ones((size, size), np.uint8) for size in (3, 5, 9)}


class Flash(NamedTuple):
    """Something small that is beyond the cushions in one frame, and not just before or after. An arm stays longer."""

    time_s: float
    at_mm: Array
    strength: float  # 1 is the bed's brightness.


class Traces:
    """The board and its surroundings during one stroke, in small pictures."""

    def __init__(self, coin_radius_mm: float) -> None:
        self._arm_px = max(ARM_PX, 1.4 * coin_radius_mm * WIDE[0, 0])  # A small board's striker is as wide as that.
        self._stirs: deque[tuple[float, list[float]]] = deque(maxlen=LONGEST_FRAMES)
        self._times_s: list[float] = []
        self._pictures: list[tuple[Array, float]] = []  # Each with the gain that evens out the light.
        self._flashes: dict[int, list[Flash]] = {}
        self._pockets: list[Array] = []
        self._flattener: tuple[Array, Flattener] | None = None

    def add(self, frame: Frame, pose: Array) -> None:
        if self._flattener is None or self._flattener[0] is not pose:
            self._flattener = pose, Flattener(pose, WIDE, (WIDE_PX, WIDE_PX), frame.grey.shape)
        picture = self._flattener[1](frame.bgr)
        gain = _SCALE / (sum(cv2.mean(picture[55:-55:4, 55:-55:4])) / 3 + 20)
        pockets = [cv2.getRectSubPix(picture, (7, 7), at) * np.float32(gain) for at in _POCKETS_PX]
        if self._pockets:
            changes = 1.4 * np.abs(np.subtract(pockets, self._pockets)).mean(axis=(1, 2, 3)) / _SCALE
            self._stirs.append((frame.time_s, changes.tolist()))
        self._pockets = pockets
        if not self._times_s or frame.time_s - self._times_s[0] < FAST_S:
            self._times_s.append(frame.time_s)
            self._pictures.append((picture, gain))

    def stir(self, pocket: int, start_s: float, end_s: float) -> tuple[float, float]:
        """The greatest change in a pocket in a span of time, beyond its noise, and when. 1 is the bed's brightness."""
        stirs = [(stirs[pocket], at_s) for at_s, stirs in self._stirs]
        most, when_s = max((stir for stir in stirs if start_s <= stir[1] <= end_s), default=(0, 0))
        return most - 2 * sorted(stirs)[len(stirs) // 2][0] if most else 0.0, when_s

    def looks(self, start_s: float, end_s: float, at_mm: Array, velocity: Array, cushion_mm: float) -> int:
        """How many frames would have shown a piece beyond the cushions, had it flown on like this."""
        looks = 0
        for index in self._between(start_s, end_s):
            then_mm = at_mm + velocity * (self._times_s[index] - start_s)
            x, y = np.round(project(WIDE, then_mm)).astype(int)
            if np.abs(then_mm).max() > cushion_mm + 25 and 2 < min(x, y) <= max(x, y) < WIDE_PX - 3:
                looks += bool(self._pictures[index][0][y, x].any())  # Beyond the camera's picture all is black.
        return looks

    def flashes(self, start_s: float, end_s: float, cushion_mm: float) -> list[Flash]:
        for index in self._between(start_s, end_s):
            if index not in self._flashes:
                self._flashes[index] = self._find_flashes(index, cushion_mm)
        return [flash for index in self._between(start_s, end_s) for flash in self._flashes[index]]

    def _between(self, start_s: float, end_s: float) -> range:
        return range(bisect_left(self._times_s, start_s + 1e-4), bisect_left(self._times_s, end_s))

    def _find_flashes(self, index: int, cushion_mm: float) -> list[Flash]:
        time_s, last = self._times_s[index], len(self._times_s) - 1
        before = max(bisect_left(self._times_s, time_s - PASSED_S) - 1, 0)
        after = min(bisect_left(self._times_s, time_s + PASSED_S), last)
        if index in (0, last):
            return []
        now, was, later = (self._even(i) for i in (index, before, after))
        came, goes = _apart(now, was), _apart(now, later)
        passing = cv2.min(came, goes)
        # Where the two others differ, an arm is on the move; and an edge flickers under a hand-held camera.
        moving = cv2.dilate(cv2.blur(_apart(was, later), (2, 2)), _AROUND[5])
        edges = cv2.morphologyEx(cv2.cvtColor(was, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, _AROUND[3])
        flash = cv2.blur(np.maximum(passing - 0.8 * moving - 0.1 * edges, 0), (3, 3)) / _SCALE
        flash[cushion_mm + 18 > _OUT_MM] = 0
        if flash.max() > FAINTEST_FLASH:
            flash[_arms(cv2.max(came, goes) - 0.15 * edges > 0.08 * _SCALE, self._arm_px)] = 0
        rows, columns = np.nonzero((flash > FAINTEST_FLASH) & (flash >= cv2.dilate(flash, _AROUND[9])))
        places_mm, strengths = _PLACES_MM[rows, columns], flash[rows, columns]
        # Fingers flash side by side, and a bump or a change of light flashes everywhere.
        beside = (np.linalg.norm(places_mm[:, None] - places_mm, axis=2) < 100) @ strengths
        strengths = strengths * (strengths / beside) / max(len(rows) - 3, 1)
        return [Flash(time_s, at_mm, float(strength)) for at_mm, strength in zip(places_mm, strengths, strict=True)]

    def _even(self, index: int) -> Array:
        picture, gain = self._pictures[index]
        return np.asarray(picture * np.float32(gain))


def _arms(changed: Array, arm_px: float) -> Array:
    """Whatever is joined to a change too thick for a piece."""
    solid = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, _AROUND[5])
    labels = cv2.connectedComponents(solid)[1]
    return np.isin(labels, np.unique(labels[cv2.distanceTransform(solid, cv2.DIST_L2, 3) > arm_px]))


def _apart(a: Array, b: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(a, b))
    return cv2.max(cv2.max(blue, green), red)
