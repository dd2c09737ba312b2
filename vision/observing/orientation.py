"""Keeps each side of the board under its name when the picture is turned or flipped.

A board looks the same from every seat. The coins on it, and the floor and the players around it, do not.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Grid, Homography, Points
from carromcam.vision.geometry import (
    POCKETS_MM,
    flatten,
    pose_from_pockets,
    project,
    shift,
    span_px,
    square_view,
)
from carromcam.vision.observing.flat_view import FlatView

SURROUNDINGS_PX = 96
SURROUNDINGS = square_view(SURROUNDINGS_PX, SURROUNDINGS_PX / 1240)
RETRY_S = 0.5
CUT_LEVELS = 1.5  # The least mean change of a glance at a board that has turned onto itself.
CUT_FACTOR = 3.0  # Of the usual change, which is great under a hand-held camera.
SAME_PICTURE = 0.8  # The likeness of a picture to itself turned, a moment later,
SAME_PLACE = 0.5  # and to the same board and room from somewhere nearby.
_PLACES_PX = np.dstack(np.meshgrid(np.arange(SURROUNDINGS_PX), np.arange(SURROUNDINGS_PX)))
_WAYS = [
    np.array([[*(x * axes[0]), 0], [*(y * axes[1]), 0], [0, 0, 1]])
    for axes, x, y in product((np.eye(2), np.eye(2)[::-1]), (1, -1), (1, -1))
]  # The eight ways to turn and flip a picture. The first leaves it alone.


class RecoveredPose(NamedTuple):
    """A pose under which each side of the board is the one that it was."""

    pose: Homography
    turned: bool


class Orientation:
    def __init__(self) -> None:
        self._kept: tuple[Picture, Homography] | None = None  # The last picture that a pose fitted, and that pose.
        self._glance: Picture | None = None
        self._usual_levels, self._held = 0.0, True
        self._tried_s = -np.inf

    def watch(self, frame: Frame, eye: FlatView) -> RecoveredPose | None:
        """Call once the eye has had the frame. None unless the picture has turned or flipped."""
        last, self._glance = self._glance, eye.glance
        if last is not None and self._is_cut(last, eye) and (found := self._refit(frame)) and found.turned:
            return found
        regained, self._held = eye.pose_held and not self._held, eye.pose_held
        if regained and (found := self.same_way_round(eye.pose, eye.pose, frame)).turned:
            return found  # The camera was swung round, and the landmarks have settled on their twins.
        if eye.pose_held:
            self._kept = frame.grey, eye.pose
        return None

    def resized(self, frame: Frame) -> RecoveredPose | None:
        """For a frame of another shape. None unless it is the last picture, turned or not."""
        if frame.time_s - self._tried_s < RETRY_S:
            return None
        self._tried_s = frame.time_s
        return self._refit(frame)

    def same_way_round(self, pose: Homography, old_pose: Homography, frame: Frame) -> RecoveredPose:
        """For a board that was found again. Near 45 degrees it must not change seats; unmoved, it keeps its pose."""
        new, old = project(pose, POCKETS_MM), project(old_pose, POCKETS_MM)
        new = new if _is_mirrored(new) == _is_mirrored(old) else new[::-1]
        rings = sorted(
            (np.roll(new, turn, axis=0) for turn in range(4)),
            key=lambda ring: -float(((ring - ring.mean(axis=0)) * (old - old.mean(axis=0))).sum()),
        )
        best = self._likeliest([pose_from_pockets(ring) for ring in rings], frame, SAME_PLACE) or 0
        unmoved = np.abs(rings[best] - old).max() < 0.008 * span_px(pose)
        return RecoveredPose(old_pose if unmoved else pose_from_pockets(rings[best]), best > 0)

    def _refit(self, frame: Frame) -> RecoveredPose | None:
        if self._kept is None:
            return None
        grey, pose = self._kept
        ways = list(_refittings(grey.shape, frame.grey.shape))
        best = self._likeliest([move @ pose for move, _ in ways], frame, SAME_PICTURE)
        return None if best is None else RecoveredPose(ways[best][0] @ pose, ways[best][1])

    def _is_cut(self, last: Picture, eye: FlatView) -> bool:
        """A board in the middle of the picture can turn onto itself, and then its landmarks still hold."""
        levels, usual = cv2.norm(eye.glance[::7], last[::7], cv2.NORM_L1) / last[::7].size, self._usual_levels
        self._usual_levels += 0.2 * (min(levels, CUT_FACTOR * (usual + 1)) - usual)
        if levels < max(CUT_LEVELS, CUT_FACTOR * usual):
            return False
        if not eye.pose_held:
            return True
        was, now = (cv2.resize(glance, (56, 56), interpolation=cv2.INTER_AREA) for glance in (last, eye.glance))
        ways = (np.rot90(side, turn).copy() for side in (was, was.T) for turn in range(4))
        plain, *turned = (cv2.norm(way, now, cv2.NORM_L2) for way in ways)
        return min(turned) < plain

    def _likeliest(self, poses: Sequence[Homography], frame: Frame, least: float) -> int | None:
        """Which pose shows what was kept. The first has the benefit of the doubt, as the board itself fits several."""
        if self._kept is None:
            return None
        was, grey = _surroundings(*self._kept), np.ascontiguousarray(frame.grey)
        likeness = np.array([_likeness(was, _surroundings(grey, pose)) for pose in poses])
        best = int(likeness.argmax()) if 1 - likeness.max() < 0.7 * (1 - likeness[0]) else 0
        return best if likeness[best] > least else None


def _refittings(old_shape: tuple[int, ...], shape: tuple[int, ...]) -> Iterator[tuple[Homography, bool]]:
    """Where pixels go when a picture is fitted or stretched to a new shape; and whether it is turned as well."""
    old_size, size = np.array(old_shape[::-1]), np.array(shape[::-1])
    for number, way in enumerate(_WAYS):
        stretch = size / np.abs(way[:2, :2] @ old_size)
        for x, y in dict.fromkeys([(stretch.min(), stretch.min()), tuple(stretch)]):
            yield shift(*(size - 1) / 2) @ np.diag([x, y, 1]) @ way @ shift(*(1 - old_size) / 2), number > 0


def _is_mirrored(ring_px: Points) -> bool:
    return cv2.contourArea(ring_px.astype(np.float32), oriented=True) < 0


def _surroundings(grey: Picture, pose: Homography) -> Grid:
    """Contrast with what is near, which a change of light leaves alone. It is NaN beyond the picture."""
    view = flatten(grey, pose, SURROUNDINGS, (SURROUNDINGS_PX, SURROUNDINGS_PX))
    logs = np.log(view.astype(np.float32) + 30)
    detail = cv2.GaussianBlur(logs, (3, 3), 0) - cv2.blur(logs, (9, 9))
    places_px = project(pose @ np.linalg.inv(SURROUNDINGS), _PLACES_PX)
    inside = np.asarray(((places_px > 0) & (places_px < np.subtract(grey.shape[::-1], 1))).all(axis=2))
    return np.where(cv2.erode(inside.view(np.uint8), np.ones((9, 9), np.uint8)), detail, np.nan)


def _likeness(a: Grid, b: Grid) -> float:
    """Their correlation, where both are in their pictures; 0 if that is too little to tell."""
    both = ~np.isnan(a + b)
    a, b = a[both], b[both]
    return float(a @ b / np.sqrt((a @ a) * (b @ b) + 1e-6)) if both.mean() > 0.15 else 0.0
