"""Works out how the picture has moved, from where its landmarks are now.

A worn board in dim light has few true landmarks. A free fit to those bends the far corners to take in noise, or a
hand. So the plainest kind of move that explains them is chosen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.vision.arrays import Homography, Points, Row
from carromcam.vision.geometry import project, shift

AGREES_PX = 0.7  # Further than this from where a move puts it, a landmark has been lost or is under a hand.
# What a less plain move must gain, in clear landmarks explained: at least, and for each pixel that it shifts a corner.
LEAST_GAIN, GAIN_PER_PX = 1.5, 1.0
MOST_TRIES = 120
NO_MOVE = shift(0, 0)


class Landmarks(NamedTuple):
    """Where landmarks were and are now, in a flat view's pixels."""

    was_px: Points
    now_px: Points
    clearness: Row  # From 0 to 1.

    def errors_px(self, move: Homography) -> Row:
        return np.asarray(np.hypot(*(project(move, self.was_px) - self.now_px).T))

    def explained(self, move: Homography) -> float:
        """About how many clear landmarks this move accounts for."""
        return float(self.clearness @ (1 - (self.errors_px(move) / AGREES_PX) ** 2).clip(0))


def plainest_move(landmarks: Landmarks, to_picture: Homography, corners_px: Points) -> Homography:
    """The move in the flat view that best explains the landmarks, for what it assumes. It may be NO_MOVE itself."""
    best, best_explained = NO_MOVE, landmarks.explained(NO_MOVE)
    if best_explained > landmarks.clearness.sum() - LEAST_GAIN:
        return NO_MOVE
    for move in _moves(landmarks, to_picture):
        shift_px = np.abs(project(move, corners_px) - project(best, corners_px)).max()
        needed = LEAST_GAIN + min(GAIN_PER_PX * shift_px, best_explained)  # Twice as good is enough, however far.
        if (explained := landmarks.explained(move)) > best_explained + needed:
            best, best_explained = move, explained
    return best


def _moves(landmarks: Landmarks, to_picture: Homography) -> Iterator[Homography]:
    """Yield the best fit of each kind: the camera swung or rolled, the board slid or turned, and any at all."""
    was, now, _ = landmarks
    scale = float(np.hypot(*np.ptp(project(to_picture, was), axis=0)) / np.hypot(*np.ptp(was, axis=0)))
    for space, agrees_px in ((to_picture, AGREES_PX * scale), (NO_MOVE, AGREES_PX)):
        similar, _ = cv2.estimateAffinePartial2D(
            project(space, was), project(space, now), ransacReprojThreshold=agrees_px, maxIters=MOST_TRIES
        )
        if similar is not None:
            yield np.linalg.inv(space) @ np.vstack([similar, (0, 0, 1)]) @ space
    free, _ = cv2.findHomography(was, now, cv2.RANSAC, AGREES_PX, maxIters=MOST_TRIES)
    if free is not None:
        yield free
