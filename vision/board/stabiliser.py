"""Keeps the board's pose right while the camera or the board moves."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, SoftMask
from carromcam.vision.geometry import VIEW, VIEW_PX, Flattener, project, zoom

THUMBNAIL = zoom(0.5) @ VIEW  # A thumbnail is the flat view in grey, at half size.
THUMBNAIL_PX = VIEW_PX // 2
FEWEST_LANDMARKS = 8
STILL_PX = 0.12  # Smaller corrections are noise, and would only shake the flat view.


class Stabiliser:
    """A board's pose, kept right by following landmarks: mostly print and pockets.

    They are followed from one key thumbnail, so that small errors do not add up.
    """

    def __init__(self, pose: Homography, grey: Picture) -> None:
        self._shape = grey.shape
        self._set_pose(pose)
        self.choose_landmarks(self.thumbnail_of(grey), np.ones((THUMBNAIL_PX, THUMBNAIL_PX), np.uint8))

    def _set_pose(self, pose: Homography) -> None:
        self.pose: Homography = pose / pose[2, 2]
        self.thumbnail_of = Flattener(self.pose, THUMBNAIL, (THUMBNAIL_PX, THUMBNAIL_PX), self._shape)

    def choose_landmarks(self, thumbnail: Picture, allowed: SoftMask) -> None:
        """Make this the key thumbnail, and pick landmarks in it. `allowed` is 0 at things that will not stay."""
        self._key = _detail(thumbnail)
        corners = cv2.goodFeaturesToTrack(self._key, 44, 0.01, 17, mask=allowed, blockSize=5)
        self._landmarks = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self.inlier_share = 1.0  # The share of the landmarks that agreed when last followed.

    def may_have_moved(self, changed: Mask) -> bool:
        """Whether so many landmarks lie in changed cells that the whole picture may have moved."""
        x, y = (self._landmarks * (len(changed) / THUMBNAIL_PX)).astype(int).T
        return bool(changed[y, x].sum() > 0.4 * len(x))

    def follow(self, thumbnail: Picture) -> bool:
        """Correct the pose by a thumbnail that was made with it. Returns whether the pose changed."""
        self.inlier_share = 0.0
        if len(self._landmarks) < FEWEST_LANDMARKS:
            return False
        detail = _detail(thumbnail)
        for levels in (1, 3):  # The second, slower try catches a bump.
            found, status, _ = cv2.calcOpticalFlowPyrLK(
                self._key,
                detail,
                self._landmarks,
                self._landmarks.copy(),
                winSize=(11, 11),
                maxLevel=levels,
                criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
            )
            was, now = self._landmarks[status.ravel() == 1], found[status.ravel() == 1]
            if len(was) < FEWEST_LANDMARKS:
                continue
            move, inliers = cv2.findHomography(was, now, cv2.RANSAC, 0.7, maxIters=120)
            if move is None or inliers.sum() < max(FEWEST_LANDMARKS, 0.4 * len(self._landmarks)):
                continue
            self.inlier_share = float(inliers.sum()) / len(self._landmarks)
            if np.abs(project(move, was) - was).mean() < STILL_PX:
                return False
            self._set_pose(self.pose @ np.linalg.inv(THUMBNAIL) @ move @ THUMBNAIL)
            return True
        return False


def _detail(thumbnail: Picture) -> Picture:
    """Each pixel's contrast with its surroundings, which a change of light leaves alone."""
    return cv2.divide(cv2.GaussianBlur(thumbnail, (3, 3), 0), cv2.add(cv2.blur(thumbnail, (21, 21)), 12), scale=128)
