"""Compares the board's picture with the bare bed, as a check on pieces that does not depend on the net."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Layers, Mask, Matrix, Point, Row, SoftMask
from carromcam.vision.detection.motion_gate import CELLS
from carromcam.vision.detection.occlusion import CELL_MM, CELLS_MM, cell_of
from carromcam.vision.geometry import VIEW_PX, VIEW_PX_PER_MM
from carromcam.vision.observation import Patch

PICTURE_PX, PX_PER_MM = VIEW_PX // 2, VIEW_PX_PER_MM / 2
CLEARLY_DIFFERENT = 2.0
_MIDDLE_PX = (PICTURE_PX - 1) / 2
_FIRST_PX, _STEP_PX = 22, 9  # Where the bed is sampled. Nine steps span more than a rosette, or an arm.


class Background:
    """The flat view at half size as it is now, and as it is with no piece on it."""

    def __init__(self) -> None:
        self.picture: Picture = np.zeros((PICTURE_PX, PICTURE_PX, 3), np.uint8)
        self.looked_s = np.full((CELLS, CELLS), -np.inf)  # When each cell was last looked at.
        self._bare = self.picture.copy()
        self._known = np.zeros((CELLS, CELLS), bool)
        self._beds: Picture | None = None

    def update(self, time_s: float, patches: Iterable[Patch]) -> None:
        """Paste new patches into the picture."""
        for left, top, pixels in patches:
            bottom, right = top + len(pixels), left + pixels.shape[1]
            self.picture[top:bottom, left:right] = pixels
            self.looked_s[top // 2 : bottom // 2, left // 2 : right // 2] = time_s
            self._beds = None

    def learn(self, clear: Mask, pieces_mm: Iterable[Point], radius_mm: float) -> None:
        """Remember the `clear` cells as bare bed, except those under these pieces."""
        bare = _without(clear, pieces_mm, 1.3 * radius_mm)
        if not self._known.any():
            self._bare = self.picture.copy()
        cv2.copyTo(self.picture, cv2.resize(bare, self.picture.shape[:2], interpolation=cv2.INTER_NEAREST), self._bare)
        self._known |= bare > 0

    def forget(self) -> None:
        """Forget the bare bed."""
        self._known[:] = False

    def novelty(self, at_mm: Point, radius_mm: float) -> float:
        """How unlike the bare bed a place is, as a `difference`; NaN if it has never been seen bare."""
        if not self._known[cell_of(at_mm)]:
            return np.nan
        return difference(crop(self.picture, at_mm, radius_mm), crop(self._bare, at_mm, radius_mm))

    def colour(self, at_mm: Point, radius_mm: float) -> Colour:
        """The log of a piece's BGR over the bed's. Under a lamp a black coin is bright, but so is the bed there."""
        if self._beds is None:
            self._beds = cv2.medianBlur(bed_samples(self.picture), 9)
        at_px, size = at_mm * PX_PER_MM + _MIDDLE_PX, max(round(1.1 * radius_mm * PX_PER_MM), 3)
        x, y = np.rint((at_px - _FIRST_PX) / _STEP_PX).clip(0, len(self._beds) - 1).astype(int)
        face = np.array(cv2.mean(cv2.getRectSubPix(self.picture, (size, size), at_px.tolist()))[:3])
        return np.asarray(np.log((face + 15) / (self._beds[y, x] + 15.0)))


def bed_samples(picture: Picture) -> Picture:
    """A coarse grid of pixels from the bed, in a picture such as `Background` keeps."""
    return picture[_FIRST_PX:-_FIRST_PX:_STEP_PX, _FIRST_PX:-_FIRST_PX:_STEP_PX]


def crop(picture: Picture, at_mm: Point, radius_mm: float) -> Layers:
    """Cut out a disc and its surroundings, for `difference`."""
    size = 2 * round(1.75 * max(radius_mm * PX_PER_MM, 2.5)) + 1
    return (
        cv2.getRectSubPix(picture, (size, size), (at_mm * PX_PER_MM + _MIDDLE_PX).tolist(), patchType=cv2.CV_32F) + 15
    )


def difference(a: Layers, b: Layers) -> float:
    """How much the disc in a crop has changed, allowing for the light around it. Noise alone stays under 1."""
    inside, outside = _disc_and_ring(len(a))
    b = b * _median_row(a[outside] / b[outside])
    change = cv2.absdiff(a, b)
    noise, level = _median_row(change[outside]).max(), max(cv2.mean(a))
    # Print that has shifted by a fraction of a pixel differs a little, and the bolder it is the more.
    boldness = min(float(cv2.meanStdDev(patch, mask=inside)[1].max()) for patch in (a, b))
    return float(max(cv2.mean(change, inside)) / (0.022 * level + 1.3 * min(noise, 5) + 0.22 * boldness))


def unexplained_change(
    picture: Picture, other: Picture, open_cells: Mask, pieces_mm: Iterable[Point], radius_mm: float
) -> tuple[float, Point]:
    """The `difference` and the place of the clearest coin-sized change in the open cells, away from these pieces."""
    now, was = (
        cv2.resize(it, (CELLS, CELLS), interpolation=cv2.INTER_AREA) + np.float32(15) for it in (picture, other)
    )
    ratio = cv2.log(now / was)
    coarse = cv2.medianBlur(cv2.convertScaleAbs(ratio[::2, ::2], alpha=100, beta=128), 7)
    light = cv2.resize(coarse, (CELLS, CELLS)) / np.float32(100) - np.float32(1.28)
    allowed = _without(open_cells, pieces_mm, 1.5 * radius_mm)
    change = cv2.blur(cv2.transform(cv2.absdiff(ratio, light), np.ones((1, 3))) * allowed, (3, 3)) * allowed
    at_mm = CELLS_MM[np.unravel_index(change.argmax(), change.shape)]
    crops = (crop(it, at_mm, 0.8 * radius_mm) for it in (picture, other))
    return difference(*crops) if change.max() > 0 else 0.0, at_mm


def _without(cells: Mask, pieces_mm: Iterable[Point], radius_mm: float) -> SoftMask:
    """The mask with a disc cleared around each piece."""
    left = cells.astype(np.uint8)
    for at_mm in pieces_mm:
        cv2.circle(left, cell_of(at_mm)[::-1], round(radius_mm / CELL_MM), (0,), -1)
    return left


def _median_row(rows: Matrix) -> Row:
    return np.asarray(np.partition(rows, len(rows) // 2, axis=0)[len(rows) // 2])


@cache
def _disc_and_ring(size_px: int) -> tuple[SoftMask, Mask]:
    half = size_px // 2
    out = np.hypot(*np.mgrid[-half : half + 1, -half : half + 1]) / half
    return (out <= 0.6).astype(np.uint8), (out > 0.75) & (out <= 1.1)
