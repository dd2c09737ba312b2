"""Makes a rough pose exact by the printed lines, which are the same from every seat and in a mirror.

It needs no pocket, and no knowledge of how this board is printed. It cannot tell the board's size.
"""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid, Homography, Layers, Mask, Points, SoftMask
from carromcam.vision.geometry import IDENTITY, POCKETS_MM, VIEW, VIEW_PX, VIEW_PX_PER_MM, project, square_view

REACH_MM = 320.0  # Further out are the frame and its shadow, which a low camera does not see evenly.
SIZES_PX = (26, 44, 80, 144)  # The coarse ones reach far, and the fine ones are exact.
ALIGNED = 0.6  # With less agreement than this, a line may have settled on its neighbour's place.
FURTHEST_MM = 90.0


def pockets_by_lines(view: Picture, bare: Mask) -> Points | None:
    """Where the pockets must be, in this flat view's mm, for the print to be symmetrical. None if it will not align.

    `bare` is a mask of the view, at any size: 1 where it shows the bed with nothing on it.
    """
    levels = _levels(view, bare, SIZES_PX)
    fits = [_aligned(levels[first:]) for first in range(3)]
    near = [(agreement, at) for at, agreement in fits if np.abs(at - POCKETS_MM).max() < FURTHEST_MM]
    agreement, pockets_mm = max(near, key=lambda fit: fit[0], default=(0, POCKETS_MM))
    return pockets_mm if agreement > ALIGNED else None


def print_agreement(view: Picture, bare: Mask) -> float:
    """How symmetrical the print is in this flat view as it stands, up to 1."""
    return _step_from(IDENTITY, *_levels(view, bare, SIZES_PX[-1:])[0])[1]


def _levels(view: Picture, bare: Mask, sizes_px: tuple[int, ...]) -> list[tuple[int, Layers]]:
    """The ink and where it can be seen, blurred for each of these sizes."""
    shown = cv2.resize(bare.astype(np.float32), (VIEW_PX, VIEW_PX))
    layers = np.dstack([_ink(view, shown) * shown, shown])
    return [(size, cv2.GaussianBlur(layers, (0, 0), 2 * REACH_MM / size * VIEW_PX_PER_MM)) for size in sizes_px]


def _step_from(move: Homography, size_px: int, layers: Layers) -> tuple[Homography, float]:
    view = square_view(size_px, size_px / 2 / REACH_MM)
    warped = cv2.warpPerspective(layers, view @ np.linalg.pinv(VIEW @ move), (size_px, size_px))
    return _step(warped[..., 0] / (warped[..., 1] + 0.05), warped[..., 1])


def _aligned(levels: list[tuple[int, Layers]]) -> tuple[Points, float]:
    """Align the print with itself, from coarse to fine. Returns the pockets, and the print's agreement, up to 1."""
    move, agreement = IDENTITY, 0.0
    for size_px, layers in levels:
        for _ in range(7 if size_px < 90 else 3):
            step, agreement = _step_from(move, size_px, layers)
            move = move @ step
    return project(move, POCKETS_MM), agreement


def _ink(view: Picture, shown: SoftMask) -> Grid:
    """A map of thin lines of any colour. Faint print, as on the far side, counts nearly as much as bold."""
    smooth = cv2.GaussianBlur(view, (0, 0), 0.8)
    around = cv2.medianBlur(smooth, 11)
    change = cv2.absdiff(smooth, around).sum(axis=2, dtype=np.float32) / (around.sum(axis=2, dtype=np.float32) + 60)
    usual = cv2.blur(change * shown, (101, 101)) / (cv2.blur(shown, (101, 101)) + np.float32(0.01))
    return np.asarray(np.tanh((change / (4 * usual + np.float32(0.006))) ** 2))


def _eight_ways(layer: Grid) -> Grid:
    """The sum of a square's eight turns and flips."""
    layer = layer + layer.T
    layer = layer + layer[::-1]
    return np.asarray(layer + layer[:, ::-1])


def _step(ink: Grid, weight: Grid) -> tuple[Homography, float]:
    """One Gauss-Newton step towards the mean of the eight ways to see the ink, in board mm; and the agreement now."""
    others = _eight_ways(weight) - weight
    expected = (_eight_ways(ink * weight) - ink * weight) / (others + 0.05)
    weight = (weight * np.minimum(others, 2)).ravel()
    down, right = (slope.ravel() * len(ink) / 2 for slope in np.gradient((ink + expected) / 2))
    y, x = (((np.indices(ink.shape, np.float32) + 0.5) / len(ink) * 2) - 1).reshape(2, -1)
    outward = right * x + down * y
    slopes = np.stack([right * x - down * y, right * y, down * x, right, down, -outward * x, -outward * y])
    actual, target = (layer.ravel() - layer.ravel() @ weight / (weight.sum() + 1) for layer in (ink, expected))
    agreement = float(actual * weight @ target / np.sqrt((actual**2 @ weight) * (target**2 @ weight) + 1e-9))
    weighted = slopes * (weight / (1 + (actual - target) ** 2 / (2 * (target**2 @ weight) / (weight.sum() + 1) + 1e-9)))
    normal = weighted @ slopes.T
    a, b, c, d, e, f, g = np.linalg.solve(
        normal + np.eye(7) * (1e-3 * normal.trace() / 7 + 1e-9), weighted @ (target - actual)
    )
    to_mm = np.diag([REACH_MM, REACH_MM, 1])
    return to_mm @ np.array([[1 + a, b, d], [c, 1 - a, e], [f, g, 1]]) @ np.linalg.inv(to_mm), agreement
