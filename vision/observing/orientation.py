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
    pixel_grid,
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
CUT_LEVELS = 1.5  # The least mean change in the thumbnail when a board has turned onto itself.
CUT_FACTOR = 3.0  # Of the usual change, which is great under a hand-held camera.
SAME_PICTURE = 0.8  # The likeness of a picture to itself turned, a moment later,
SAME_PLACE = 0.5  # and to the same board and room from somewhere nearby.
_PLACES_PX = pixel_grid(SURROUNDINGS_PX, SURROUNDINGS_PX)
_BOARD = np.s_[14:-14, 14:-14]  # The bed and its frame, which may be slid while the room stays.
_WAYS = [
    np.array([[*(x * axes[0]), 0], [*(y * axes[1]), 0], [0, 0, 1]])
    for axes, x, y in product((np.eye(2), np.eye(2)[::-1]), (1, -1), (1, -1))
]  # The eight ways to turn and flip a picture. The first leaves it alone.


class RecoveredPose(NamedTuple):
    """A pose under which each side of the board is the one that it was."""

    pose: Homography
    turned: bool


class Orientation:
    """A memory of the last good picture, by which a turn or a flip of the picture is noticed and undone."""

    def __init__(self) -> None:
        self._kept: tuple[Picture, Homography] | None = None  # The last picture that a pose fitted, and that pose.
        self._thumbnail: Picture | None = None
        self._usual_levels, self._held = 0.0, True
        self._tried_s = -np.inf

    def watch(self, frame: Frame, flat_view: FlatView) -> RecoveredPose | None:
        """The new pose if the picture has turned or flipped, else None. Call it after updating `flat_view`."""
        last, self._thumbnail = self._thumbnail, flat_view.thumbnail
        if last is not None and self._is_cut(last, flat_view) and (found := self._refit(frame)) and found.turned:
            return found
        regained, self._held = flat_view.pose_held and not self._held, flat_view.pose_held
        if regained and (found := self.same_way_round(flat_view.pose, flat_view.pose, frame)).turned:
            return found  # The camera was swung round, and the landmarks have settled on those of another side.
        if flat_view.pose_held:
            self._kept = frame.grey, flat_view.pose
        return None

    def resized(self, frame: Frame) -> RecoveredPose | None:
        """The pose for a frame of a new shape, if it is the last picture resized, turned or not; else None."""
        if frame.time_s - self._tried_s < RETRY_S:
            return None
        self._tried_s = frame.time_s
        return self._refit(frame)

    def same_way_round(self, pose: Homography, old_pose: Homography, frame: Frame) -> RecoveredPose:
        """Turn the pose of a board that was found again so that each side keeps its name.

        Near 45 degrees it must not change seats. If it has not moved, it keeps its old pose.
        """
        new, old = project(pose, POCKETS_MM), project(old_pose, POCKETS_MM)
        new = new if _is_mirrored(new) == _is_mirrored(old) else new[::-1]
        rings = sorted(
            (np.roll(new, turn, axis=0) for turn in range(4)),
            key=lambda ring: -float(((ring - ring.mean(axis=0)) * (old - old.mean(axis=0))).sum()),
        )
        best = self._likeliest([pose_from_pockets(ring) for ring in rings], frame, SAME_PLACE) or 0
        found, close = pose_from_pockets(rings[best]), np.abs(rings[best] - old).max() < 0.008 * span_px(pose)
        if close or (best == 0 and self._fits_better(old_pose, found, frame)):
            return RecoveredPose(old_pose, best > 0)
        return RecoveredPose(found, best > 0)

    def _fits_better(self, pose: Homography, other: Homography, frame: Frame) -> bool:
        """Whether the board looks as it did under this pose, and more so than under the other.

        The arms that hid its landmarks can mislead the search for it too.
        """
        if self._kept is None:
            return False
        was, grey = _surroundings(*self._kept)[_BOARD], np.ascontiguousarray(frame.grey)
        likeness, others = (_likeness(was, _surroundings(grey, it)[_BOARD]) for it in (pose, other))
        return likeness > max(others, SAME_PLACE)

    def _refit(self, frame: Frame) -> RecoveredPose | None:
        """The kept pose, moved by the turn, flip or stretch that makes the kept picture into this frame; else None."""
        if self._kept is None:
            return None
        grey, pose = self._kept
        ways = list(_refittings(grey.shape, frame.grey.shape))
        best = self._likeliest([move @ pose for move, _ in ways], frame, SAME_PICTURE)
        return None if best is None else RecoveredPose(ways[best][0] @ pose, ways[best][1])

    def _is_cut(self, last: Picture, flat_view: FlatView) -> bool:
        """Whether the thumbnail has changed suddenly, as when the picture turns.

        A board in the middle of the picture can turn onto itself, and then its landmarks still hold.
        """
        levels, usual = cv2.norm(flat_view.thumbnail[::7], last[::7], cv2.NORM_L1) / last[::7].size, self._usual_levels
        self._usual_levels += 0.2 * (min(levels, CUT_FACTOR * (usual + 1)) - usual)
        if levels < max(CUT_LEVELS, CUT_FACTOR * usual):
            return False
        if not flat_view.pose_held:
            return True
        was, now = (
            cv2.resize(thumbnail, (56, 56), interpolation=cv2.INTER_AREA) for thumbnail in (last, flat_view.thumbnail)
        )
        ways = (np.rot90(side, turn).copy() for side in (was, was.T) for turn in range(4))
        unturned, *turned = (cv2.norm(way, now, cv2.NORM_L2) for way in ways)
        return min(turned) < unturned

    def _likeliest(self, poses: Sequence[Homography], frame: Frame, least: float) -> int | None:
        """The index of the pose under which the frame looks like the kept picture, or None.

        The first has the benefit of the doubt, as the board itself fits several.
        """
        if self._kept is None:
            return None
        was, grey = _surroundings(*self._kept), np.ascontiguousarray(frame.grey)
        likeness = np.array([_likeness(was, _surroundings(grey, pose)) for pose in poses])
        best = int(likeness.argmax()) if 1 - likeness.max() < 0.7 * (1 - likeness[0]) else 0
        return best if likeness[best] > least else None


def _refittings(old_shape: tuple[int, ...], shape: tuple[int, ...]) -> Iterator[tuple[Homography, bool]]:
    """Yield each way to fit or stretch a picture to a new shape, and whether that way turns it as well."""
    old_size, size = np.array(old_shape[::-1]), np.array(shape[::-1])
    for number, way in enumerate(_WAYS):
        stretch = size / np.abs(way[:2, :2] @ old_size)
        for x, y in dict.fromkeys([(stretch.min(), stretch.min()), tuple(stretch)]):
            yield shift(*(size - 1) / 2) @ np.diag([x, y, 1]) @ way @ shift(*(1 - old_size) / 2), number > 0


def _is_mirrored(ring_px: Points) -> bool:
    return cv2.contourArea(ring_px.astype(np.float32), oriented=True) < 0


def _surroundings(grey: Picture, pose: Homography) -> Grid:
    """The local contrast of the board and the room around it, from above. It is NaN beyond the picture.

    A change of light leaves contrast alone.
    """
    view = flatten(grey, pose, SURROUNDINGS, (SURROUNDINGS_PX, SURROUNDINGS_PX))
    logs = np.log(view.astype(np.float32) + 30)
    detail = cv2.GaussianBlur(logs, (3, 3), 0) - cv2.blur(logs, (9, 9))
    places_px = project(pose @ np.linalg.inv(SURROUNDINGS), _PLACES_PX)
    inside = np.asarray(((places_px > 0) & (places_px < np.subtract(grey.shape[::-1], 1))).all(axis=2))
    return np.where(cv2.erode(inside.view(np.uint8), np.ones((9, 9), np.uint8)), detail, np.nan)


def _likeness(a: Grid, b: Grid) -> float:
    """The correlation of two such views, where both are inside their pictures; 0 if that is too little to tell."""
    both = ~np.isnan(a + b)
    a, b = a[both], b[both]
    return float(a @ b / np.sqrt((a @ a) * (b @ b) + 1e-6)) if both.mean() > 0.15 else 0.0
