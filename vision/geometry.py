"""Board coordinates, and the flat view in which pieces are looked for.

Every board is scaled to regulation size, so "mm" means millimetres of a regulation board. The origin is the centre,
x runs right and y down as the picture is displayed. A pose is the 3x3 homography from board mm to picture pixels.
"""

from collections.abc import Sequence
from math import log2, sqrt
from typing import Any, TypeVar, overload

import cv2
import numpy as np
from numpy.typing import ArrayLike

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Coordinates, Homography, Point, Points

_Shape = TypeVar("_Shape", bound=tuple[int, ...])

ORIGIN: Point = np.array([0.0, 0.0])  # In board mm, the centre of the board.
IDENTITY: Homography = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])
ORIGIN.flags.writeable = IDENTITY.flags.writeable = False

POCKET_MM = 346.5  # Centre of the board to the centre of a pocket, along either axis.
POCKETS_MM: Points = POCKET_MM * np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
POCKET_NAMES = ("top-left", "top-right", "bottom-right", "bottom-left")

VIEW_PX = 448  # A coin is 17 px across. Larger costs time and finds no more.
VIEW_PX_PER_MM = 192 / POCKET_MM


def square_view(size_px: int, px_per_mm: float) -> Homography:
    """The pose of a picture taken from straight above the centre."""
    middle = (size_px - 1) / 2
    return np.array([[px_per_mm, 0, middle], [0, px_per_mm, middle], [0, 0, 1]])


VIEW = square_view(VIEW_PX, VIEW_PX_PER_MM)


@overload
def project(homography: Homography, points: np.ndarray[_Shape, Any]) -> np.ndarray[_Shape, np.dtype[Any]]: ...
@overload
def project(homography: Homography, points: Sequence[Any]) -> Coordinates: ...
def project(homography: Homography, points: ArrayLike) -> Coordinates:
    """Map a point, or any array of points, through a homography. The result has the same shape."""
    mapped = np.asarray(points, float) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def pixel_grid(width: int, height: int) -> Coordinates:
    """Each pixel's own x and y, of shape (height, width, 2)."""
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height)))


def shift(x: float, y: float) -> Homography:
    """The homography that moves every point by x and y."""
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def zoom(factor: float) -> Homography:
    """The homography that resizes a picture by this factor. Pixel centres are whole numbers."""
    edge = (factor - 1) / 2
    return np.array([[factor, 0, edge], [0, factor, edge], [0, 0, 1]])


def pose_from_pockets(pockets_px: ArrayLike) -> Homography:
    """The pose that puts the pockets, clockwise from top left, at these pixels."""
    return cv2.getPerspectiveTransform(POCKETS_MM.astype(np.float32), np.asarray(pockets_px, np.float32))


def clockwise(pockets_px: ArrayLike) -> Points:
    """Sort four points into the order of POCKET_NAMES. The top side is the one that faces most nearly up."""
    points = np.asarray(pockets_px, float)
    out = points - points.mean(axis=0)
    ring = points[np.argsort(np.arctan2(out[:, 1], out[:, 0]))]
    facing = ring + np.roll(ring, -1, axis=0) - 2 * ring.mean(axis=0)
    upness = -facing[:, 1] / np.maximum(np.hypot(*facing.T), 1e-9)
    return np.roll(ring, -int(np.argmax(upness)), axis=0)


def span_px(pose: Homography) -> float:
    """The mean distance between neighbouring pockets in the picture."""
    pockets = project(pose, POCKETS_MM)
    return float(np.hypot(*(pockets - np.roll(pockets, 1, axis=0)).T).mean())


def local_stretch(homography: Homography, at: Point = ORIGIN) -> Points:
    """Where a step of 1 along x, and one along y, from this point are mapped to, relative to the point."""
    return np.asarray(project(homography, at + np.eye(2)) - project(homography, at))


def flatten(
    picture: Picture, pose: Homography, view: Homography = VIEW, size_px: tuple[int, int] = (VIEW_PX, VIEW_PX)
) -> Picture:
    """The board, or the part of it in `view`, as seen from straight above. `size_px` is width and height."""
    return Flattener(pose, view, size_px, picture.shape)(picture)


def _span(places_px: list[float], step: int, limit_px: int) -> slice:
    """The slice of one axis of a picture that holds these places and a margin, cut at whole steps."""
    start = int(min(max(min(places_px) - 2 * step, 0), limit_px - step)) // step * step
    return slice(start, int(min(max(max(places_px) + 3 * step, start + step), limit_px)) // step * step)


class Flattener:
    """A prepared `flatten`, for many pictures with one pose. A large one is halved first, or fine print would alias."""

    def __init__(self, pose: Homography, view: Homography, size_px: tuple[int, int], shape: tuple[int, ...]) -> None:
        warp, (width, height) = pose @ cv2.invert(view)[1], size_px
        corners = cv2.perspectiveTransform(np.array([[(0, 0), (width, 0), size_px, (0, height)]], np.float32), warp)[0]
        shrink = sqrt(cv2.contourArea(corners) / (width * height))
        self._halvings = int(max(min(log2(max(shrink, 1) / 0.85), log2(min(shape[:2])) - 1), 0))
        step = 2**self._halvings
        columns, rows = (_span(corners[:, axis].tolist(), step, shape[1 - axis]) for axis in (0, 1))
        self._box = rows, columns
        self._warp, self._size_px = zoom(1 / step) @ shift(-columns.start, -rows.start) @ warp, size_px

    def __call__(self, picture: Picture) -> Picture:
        part = picture[self._box]
        for _ in range(self._halvings):
            part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.warpPerspective(part, self._warp, self._size_px, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def is_square_in_perspective(corners_px: Points) -> bool:
    """Whether four corners, in order, can be those of a square that a camera sees."""
    sides = np.hypot(*(corners_px - np.roll(corners_px, 1, axis=0)).T)
    if not np.isfinite(sides).all() or sides.min() < max(8, sides.max() / 5):
        return False
    corners = corners_px.astype(np.float32)
    return bool(cv2.isContourConvex(corners) and cv2.contourArea(corners) > 0.25 * sides.mean() ** 2)


def poses_apart_mm(pose: Homography, other: Homography) -> float:
    """How far, at most along either axis, the other pose moves a pocket."""
    return float(np.abs(project(np.linalg.inv(pose) @ other, POCKETS_MM) - POCKETS_MM).max())
