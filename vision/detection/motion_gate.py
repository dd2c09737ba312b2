"""Finds the parts of the board that have changed since the net last ran on them.

This runs on every frame, so it is cheap.
"""

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Grid, Homography, Mask, Numbers, SoftMask
from carromcam.vision.detection.nets import CELL_PX
from carromcam.vision.geometry import VIEW, VIEW_PX, zoom

CELLS = VIEW_PX // CELL_PX
TILE_PX = 16  # The net's coarsest step: patches on this grid get the answers that the whole view would.
TILES = VIEW_PX // TILE_PX
LEAST_CHANGE = 0.04  # Of the bed's brightness. Lower sees tan on tan sooner, and chases shadows.
_TO_MM = np.linalg.inv(zoom(1 / CELL_PX) @ VIEW)
_BOTH = np.ones((1, 2))
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class MotionGate:
    """A memory of each cell's brightness when the net last ran on it, to compare new thumbnails with."""

    def __init__(self, thumbnail: Picture) -> None:
        self._now = _cells(thumbnail)
        self._known = self._now.copy()
        self._slack = np.zeros_like(self._now)
        self._noise = 0.0
        self.looked(np.s_[:, :])

    def compare(self, thumbnail: Picture, shaken: bool = False) -> tuple[Mask, Mask]:
        """Two masks of cells: those that differ at all, and those that differ by more than a shaken edge would."""
        now = _cells(thumbnail)
        # Flicker and a hunting exposure change everything by one factor.
        gain = _median(self._known[4::8, 4::8] / (now[4::8, 4::8] + np.float32(0.5)))
        self._now = now * np.float32(np.clip(gain, 0.1, 10))
        difference = cv2.absdiff(self._now, self._known)
        self._noise += 0.1 * (_median(difference[2::6, 2::6]) - self._noise)
        least = max(LEAST_CHANGE * self._level, 5.5 * self._noise, 2.0)
        return difference > least, difference - self._slack * (2.5 if shaken else 1) > least

    def looked(self, cells: tuple[slice, slice]) -> None:
        """Note that the net has run on these cells, so their present brightness is the one to compare with."""
        self._known[cells] = self._now[cells]
        self._slack = cv2.morphologyEx(self._known, cv2.MORPH_GRADIENT, _NEIGHBOURS) * np.float32(0.12)
        self._level = _median(self._known[16:-16:8, 16:-16:8])


def _cells(thumbnail: Picture) -> Grid:
    return cv2.resize(thumbnail, (CELLS, CELLS), interpolation=cv2.INTER_AREA).astype(np.float32)


def _median(values: Numbers) -> float:
    """The median, without NumPy's checks."""
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])


def changed_boxes(changed: Mask) -> list[tuple[int, int, int, int]]:
    """Boxes of tiles, as left, top, right, bottom, that hold the changed cells and the pieces they are part of."""
    grown = cv2.dilate(changed.view(np.uint8) * np.uint8(255), _NEIGHBOURS)
    tiles = (cv2.resize(grown, (TILES, TILES), interpolation=cv2.INTER_AREA) > 0).view(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(tiles)
    boxes = [part for x, y, w, h, _ in stats[1:].tolist() for part in _cheapest(tiles, (x, y, x + w, y + h))]
    return boxes if sum(map(_cost, boxes)) < TILES**2 else [(0, 0, TILES, TILES)]


def _cost(box: tuple[int, int, int, int]) -> int:
    """The work of running the net on a box, in tiles: the box, a tile of context all round, and the price of a call."""
    return (box[2] - box[0] + 2) * (box[3] - box[1] + 2) + 6


def _cheapest(tiles: SoftMask, box: tuple[int, int, int, int]) -> list[tuple[int, int, int, int]]:
    """The box, or its parts if they cost less. A slanting arm fills little of its box."""
    x, y, width, height = cv2.boundingRect(tiles[box[1] : box[3], box[0] : box[2]])
    left, top = box[0] + x, box[1] + y
    whole = right, bottom = left + width, top + height
    if max(width, height) < 7:
        return [(left, top, *whole)] if width else []
    if width > height:
        halves = (left, top, left + width // 2, bottom), (left + width // 2, top, right, bottom)
    else:
        halves = (left, top, right, top + height // 2), (left, top + height // 2, right, bottom)
    parts = [part for half in halves for part in _cheapest(tiles, half)]
    return parts if sum(map(_cost, parts)) < _cost((left, top, *whole)) else [(left, top, *whole)]


class ColourGate:
    """A memory of each cell's colour in the last frame, to find changes that the brightness does not show.

    An orange striker can be just as bright as a tan bed. Colour is costly, so it is compared only during play.
    """

    def __init__(self) -> None:
        self._last: tuple[float, Picture] | None = None

    def compare(self, frame: Frame, pose: Homography) -> Mask:
        """The cells whose colour differs from that of the frame before, if that was compared too."""
        # A video's colour is coarse already, so one sample for each cell will do.
        picture = cv2.warpPerspective(frame.bgr, pose @ _TO_MM, (CELLS, CELLS), flags=cv2.WARP_INVERSE_MAP)
        _, red, blue = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
        last, self._last = self._last, (frame.time_s, tints := cv2.blur(cv2.merge([red, blue]), (2, 2)))
        if last is None or frame.time_s - last[0] > 0.2:
            return np.zeros((CELLS, CELLS), bool)
        change = cv2.transform(cv2.absdiff(tints, last[1]), _BOTH)
        edges = cv2.transform(cv2.morphologyEx(tints, cv2.MORPH_GRADIENT, _NEIGHBOURS), _BOTH)
        least = max(LEAST_CHANGE * cv2.mean(picture[16:-16:8, 16:-16:8])[1], 3 + 3 * _median(change[2::6, 2::6]))
        return np.asarray(change > edges * np.float32(0.25) + np.float32(least))
