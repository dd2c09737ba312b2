"""Keeps the board's pose right while the camera or the board moves."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, SoftMask
from carromcam.vision.geometry import VIEW, VIEW_PX, Flattener, project, zoom

GLANCE = zoom(0.5) @ VIEW  # A glance is the flat view in grey at half the size.
GLANCE_PX = VIEW_PX // 2
FEWEST_LANDMARKS = 8
STILL_PX = 0.12  # Smaller corrections are noise, and would only stir the picture.


class Stabiliser:
    """Follows landmarks, mostly print and pockets, from one key glance, so that small errors do not add up."""

    def __init__(self, pose: Homography, grey: Picture) -> None:
        self._shape = grey.shape
        self._aim(pose)
        self.choose_landmarks(self.glance(grey), np.ones((GLANCE_PX, GLANCE_PX), np.uint8))

    def _aim(self, pose: Homography) -> None:
        self.pose: Homography = pose / pose[2, 2]
        self.glance = Flattener(self.pose, GLANCE, (GLANCE_PX, GLANCE_PX), self._shape)

    def choose_landmarks(self, glance: Picture, allowed: SoftMask) -> None:
        """Make this the key glance. `allowed` is 0 where things are that will not stay."""
        self._key = _detail(glance)
        corners = cv2.goodFeaturesToTrack(self._key, 44, 0.01, 17, mask=allowed, blockSize=5)
        self._landmarks = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self.held = 1.0  # The share of the landmarks that agreed when last followed.

    def stirred(self, changed: Mask) -> bool:
        """Whether so many landmarks changed, in this map of the glance, that the whole picture may have moved."""
        x, y = (self._landmarks * (len(changed) / GLANCE_PX)).astype(int).T
        return bool(changed[y, x].sum() > 0.4 * len(x))

    def follow(self, glance: Picture) -> bool:
        """Correct the pose by a glance taken with it. True if it changed."""
        self.held = 0.0
        if len(self._landmarks) < FEWEST_LANDMARKS:
            return False
        detail = _detail(glance)
        for levels in (1, 3):  # The second, slower try catches a bump.
            found, seen, _ = cv2.calcOpticalFlowPyrLK(
                self._key,
                detail,
                self._landmarks,
                self._landmarks.copy(),
                winSize=(11, 11),
                maxLevel=levels,
                criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
            )
            was, now = self._landmarks[seen.ravel() == 1], found[seen.ravel() == 1]
            if len(was) < FEWEST_LANDMARKS:
                continue
            move, agreed = cv2.findHomography(was, now, cv2.RANSAC, 0.7, maxIters=120)
            if move is None or agreed.sum() < max(FEWEST_LANDMARKS, 0.4 * len(self._landmarks)):
                continue
            self.held = float(agreed.sum()) / len(self._landmarks)
            if np.abs(project(move, was) - was).mean() < STILL_PX:
                return False
            self._aim(self.pose @ np.linalg.inv(GLANCE) @ move @ GLANCE)
            return True
        return False


def _detail(glance: Picture) -> Picture:
    """Contrast with the surroundings, which a change of light leaves alone."""
    return cv2.divide(cv2.GaussianBlur(glance, (3, 3), 0), cv2.add(cv2.blur(glance, (21, 21)), 12), scale=128)
