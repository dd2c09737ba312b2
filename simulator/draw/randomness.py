"""Random colours and noise, the raw material of every drawn thing."""

import colorsys
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Grid, Homography, Point, Points, SoftMask

Rng: TypeAlias = np.random.Generator
Range: TypeAlias = tuple[float, float]
Palette: TypeAlias = Sequence[tuple[float, Range, Range, Range]]  # Weight, hue in degrees, saturation, value.
T = TypeVar("T")

NO_TINT: Colour = np.array([1.0, 1.0, 1.0])

ANY_COLOUR: Palette = [(1, (0, 360), (0, 1), (0.05, 1))]
BRIGHT: Palette = [(1, (0, 360), (0.5, 1), (0.5, 1))]
PALE: Palette = [(1, (0, 360), (0, 0.15), (0.75, 1))]
DARK: Palette = [(1, (0, 360), (0, 0.4), (0.01, 0.16))]


def pick(rng: Rng, options: Sequence[T]) -> T:
    """One of the options, at random."""
    return options[int(rng.integers(len(options)))]


def colour(rng: Rng, palette: Palette = ANY_COLOUR) -> Colour:
    """A random colour from a palette."""
    weights = np.cumsum([row[0] for row in palette])
    _, hue, saturation, value = palette[int(np.searchsorted(weights, rng.random() * weights[-1]))]
    rgb = colorsys.hsv_to_rgb(rng.uniform(*hue) / 360 % 1, rng.uniform(*saturation), rng.uniform(*value))
    return np.array(rgb[::-1], np.float32)


def ink(tint: Colour, alpha: float = 1.0) -> tuple[float, ...]:
    """A colour as OpenCV's drawing calls want it, premultiplied."""
    return (*(float(255 * alpha * c) for c in tint), 255 * alpha)


def noise(rng: Rng, shape: tuple[int, ...], cells: float, cells_down: float | None = None) -> Grid:
    """Smooth noise with a spread near 1 and about `cells` bumps across."""
    grid = rng.standard_normal((max(2, round(cells_down or cells)), max(2, round(cells))), np.float32)
    return cv2.resize(grid, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def direction(angle: float) -> Point:
    """The unit vector at this angle, in radians from +x."""
    return np.array([np.cos(angle), np.sin(angle)])


def turn(angle: float) -> Homography:
    """A rotation about the origin, as a homography."""
    c, s = np.cos(angle), np.sin(angle)
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


def tinted(shade: Grid, tint: Colour) -> Picture:
    """A one-channel shade times a colour, as bytes."""
    shade = np.maximum(shade, 0)
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=255 * float(c)) for c in tint])


def blend(under: Picture, over: Picture, alpha: SoftMask) -> Picture:
    """`over` laid on `under`, where `alpha` is 1."""
    alpha = np.ascontiguousarray(alpha, np.float32)
    return cv2.blendLinear(over, under, alpha, 1 - alpha)


def flat(shape: tuple[int, ...], tint: Colour) -> Picture:
    """A picture of one colour."""
    return cv2.add(np.zeros((*shape[:2], 3), np.uint8), np.array(ink(tint)))


def fill(shape: tuple[int, ...], polygon_px: Points) -> SoftMask:
    """A mask with smooth edges: 1 inside the polygon."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.round(polygon_px * 16).astype(np.int32)], (255,), cv2.LINE_AA, shift=4)
    return mask * np.float32(1 / 255)
