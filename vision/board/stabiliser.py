"""Keeps the board's pose right while the camera or the board moves."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, SoftMask
from carromcam.vision.board.landmark_move import AGREES_PX, NO_MOVE, Landmarks, plainest_move
from carromcam.vision.geometry import POCKETS_MM, VIEW, VIEW_PX, Flattener, project, zoom

THUMBNAIL = zoom(0.5) @ VIEW  # A thumbnail is the flat view in grey, at half size.
THUMBNAIL_PX = VIEW_PX // 2
FEWEST_LANDMARKS = 8
_POCKETS_PX = project(THUMBNAIL, POCKETS_MM)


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
        corners, strengths = cv2.goodFeaturesToTrackWithQuality(self._key, 44, 0.01, 17, allowed, blockSize=5)
        self._landmarks = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        # The strongest come first. Far weaker ones may be only the camera's noise.
        strengths = np.ones(0) if corners is None else strengths.ravel()
        self._clearness = np.minimum(strengths / strengths[:FEWEST_LANDMARKS].min(initial=np.inf), 1) ** 0.5
        self.inlier_share = 1.0  # The share of the landmarks, by clearness, that agreed when last followed.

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
            kept = status.ravel() == 1
            if kept.sum() < FEWEST_LANDMARKS:
                continue
            landmarks = Landmarks(self._landmarks[kept], found[kept], self._clearness[kept])
            move = plainest_move(landmarks, self.pose @ np.linalg.inv(THUMBNAIL), _POCKETS_PX)
            agree = landmarks.errors_px(move) < AGREES_PX
            share = float(landmarks.clearness[agree].sum() / self._clearness.sum())
            if agree.sum() < FEWEST_LANDMARKS or share < 0.4:
                continue
            self.inlier_share = share
            if move is NO_MOVE:
                return False
            self._set_pose(self.pose @ np.linalg.inv(THUMBNAIL) @ move @ THUMBNAIL)
            return True
        return False


def _detail(thumbnail: Picture) -> Picture:
    """Each pixel's contrast with its surroundings, which a change of light leaves alone."""
    return cv2.divide(cv2.GaussianBlur(thumbnail, (3, 3), 0), cv2.add(cv2.blur(thumbnail, (21, 21)), 12), scale=128)
