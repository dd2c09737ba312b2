"""Drawing lines, discs and lettering in board mm."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Coordinates, Layers, Point, Points, Row, SoftMask
from simulator.draw.randomness import Rng, blend, ink, pick
from simulator.draw.surfaces import word


class Pen:
    """A pen that draws in board mm on a clear sheet, at twice the size so that thin lines come out smooth."""

    def __init__(self, size_px: int, px_per_mm: float) -> None:
        self._sheet = np.zeros((2 * size_px, 2 * size_px, 4), np.uint8)
        self._scale = 2 * px_per_mm
        self._middle = size_px - 0.5

    def _fixed(self, points_mm: Coordinates) -> Coordinates:
        """The points in the sheet's pixels, in OpenCV's fixed point."""
        return np.asarray(np.round((points_mm * self._scale + self._middle) * 16), np.int32)

    def line(self, points_mm: Coordinates, tint: Colour, width_mm: float) -> None:
        width = width_mm * self._scale
        paint = ink(tint, min(1, width))
        cv2.polylines(self._sheet, [self._fixed(points_mm)], False, paint, max(1, round(width - 0.4)), shift=4)

    def fill(self, points_mm: Coordinates, tint: Colour) -> None:
        cv2.fillPoly(self._sheet, [self._fixed(points_mm)], ink(tint), shift=4)

    def circle(self, centre_mm: Point, radius_mm: float, tint: Colour, width_mm: float = 0) -> None:
        """An outline, or with no width a disc."""
        points = centre_mm + radius_mm * arc(0, 2 * np.pi)
        if width_mm:
            self.line(points, tint, width_mm)
        else:
            self.fill(points, tint)

    def clear(self, centre_mm: Point, radius_mm: float) -> None:
        cv2.fillPoly(self._sheet, [self._fixed(centre_mm + radius_mm * arc(0, 2 * np.pi))], (0, 0, 0, 0), shift=4)

    def text(self, rng: Rng, centre_mm: Point, height_mm: float, tint: Colour, quarter_turns: int) -> None:
        letters: Picture = np.zeros((40, 360), np.uint8)
        font = pick(rng, [cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX, cv2.FONT_HERSHEY_SCRIPT_COMPLEX])
        cv2.putText(letters, word(rng), (2, 30), font, 1.0, (255,), int(rng.integers(1, 4)))
        letters = cv2.dilate(letters, np.ones((pick(rng, [1, 2, 3]),) * 2, np.uint8))
        factor = height_mm * self._scale / 24
        letters = cv2.resize(letters[:, : cv2.boundingRect(letters)[2] + 12], None, fx=factor, fy=factor)
        rows, columns = np.nonzero(np.rot90(letters, quarter_turns) > 110)
        if len(rows):
            x, y = centre_mm * self._scale + self._middle - (columns.mean(), rows.mean())
            last = len(self._sheet) - 1
            self._sheet[np.clip(rows + int(y), 0, last), np.clip(columns + int(x), 0, last)] = ink(tint)

    def sheet(self) -> Layers:
        """What has been drawn, as premultiplied BGRA bytes."""
        return cv2.resize(self._sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def arc(start: float, end: float) -> Points:
    """Points on the unit circle, between two angles in radians."""
    return direction_each(np.linspace(start, end, 56))


def direction_each(angles: Row) -> Points:
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def quarter_turned(points: Coordinates, turns: int) -> Coordinates:
    return np.asarray(points @ np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns))


def rounded_square(half_mm: float, radius_mm: float) -> Points:
    corner = half_mm - radius_mm + radius_mm * direction_each(np.linspace(np.pi / 2, 0, 10))
    return np.concatenate([quarter_turned(corner, side) for side in range(4)])


def overprint(pixels: Picture, sheet: Layers, strength: SoftMask) -> Picture:
    """The pixels with a pen's sheet on them. `strength` is how much of the ink is left at each."""
    clear = cv2.cvtColor(255 - sheet[..., 3], cv2.COLOR_GRAY2BGR)
    printed = cv2.add(cv2.multiply(pixels, clear, scale=1 / 255), cv2.cvtColor(sheet, cv2.COLOR_BGRA2BGR))
    return blend(pixels, printed, strength)
