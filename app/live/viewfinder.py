"""The camera's picture for the scoreboard, with what was found on it. It is made only when a screen asks."""

import threading
import time
from dataclasses import replace

import cv2
import numpy as np

from carromcam.dashboard.table import CameraStatus, LivePicture
from carromcam.hardware.frame import Frame, Picture
from carromcam.live.stroke_pictures import jpeg
from carromcam.live.table import LiveTable
from carromcam.vision.geometry import POCKETS_MM, project, shift, zoom
from carromcam.vision.markup import marked_up
from carromcam.vision.results import DetectedBoard

LONGEST_PX = 960
LEAST_PX = 16
QUALITY = 70
LINE_MM = 3.6  # Thick enough to be seen from across a room.
LEAST_GAP_S = 0.025  # Every frame of a camera that gives 30 a second, and every other of one that gives 60.
BUSY_SHARE = 1 / 3  # Of the time, at most, goes on making pictures. So a slow or busy computer makes fewer.
FRAME_REACH = 1.25  # The outside of the board's frame, as a multiple of the pockets' places.
SURROUNDINGS = 0.3  # How much is kept on each side of the board, as a share of its size, to fill a wide or tall panel.
PICTURED = {CameraStatus.LOOKING, CameraStatus.WATCHING, CameraStatus.ENDED}


class Viewfinder:
    """The maker of the live picture, which all screens share.

    It works on the thread that asks, so the thread that scores neither works nor waits for it.
    """

    def __init__(self, table: LiveTable) -> None:
        self._table = table
        self._making = threading.Lock()
        self._picture: LivePicture | None = None
        self._frame: Frame | None = None  # What `_picture` was made from.
        self._due_s = 0.0

    def newest(self) -> LivePicture | None:
        """The latest picture. None if there is no camera or it is lost, as an old picture would pass for a live one."""
        with self._making:
            sight, started_s = self._table.sight, time.monotonic()
            if sight is None or self._table.view.health.camera not in PICTURED:
                return None
            frame, board = sight
            if frame is not self._frame and started_s >= self._due_s:
                self._frame = frame
                self._picture = _picture(self._picture.number + 1 if self._picture else 1, frame.bgr, board)
                self._due_s = started_s + max(LEAST_GAP_S, (time.monotonic() - started_s) / BUSY_SHARE)
            return self._picture


def _picture(number: int, bgr: Picture, board: DetectedBoard | None) -> LivePicture:
    if board is None:
        return LivePicture(number, jpeg(_shrunk(bgr), QUALITY), (0, 0, 1, 1))
    corners_px, size_px = project(board.pose, FRAME_REACH * POCKETS_MM), bgr.shape[1::-1]
    box_px = np.array([corners_px.min(axis=0), corners_px.max(axis=0)])
    around_px = SURROUNDINGS * np.ptp(box_px, axis=0).max()
    # Never empty, even if a knock has carried the pose out of the picture.
    left, top = start_px = np.clip(box_px[0] - around_px, 0, np.subtract(size_px, LEAST_PX)).astype(int)
    right, bottom = end_px = np.clip(box_px[1] + around_px, start_px + LEAST_PX, size_px).astype(int)
    part = _shrunk(bgr[top:bottom, left:right])
    pose = zoom(max(part.shape) / max(end_px - start_px)) @ shift(-left, -top) @ board.pose
    shares = np.clip((box_px - start_px) / (end_px - start_px), 0, 1)
    marked = marked_up(part, replace(board, pose=pose), LINE_MM)
    return LivePicture(number, jpeg(marked, QUALITY), tuple(shares.flat))


def _shrunk(bgr: Picture) -> Picture:
    """The picture scaled down to fit. Halving, then scaling linearly, is several times quicker than scaling by area."""
    while (scale := LONGEST_PX / max(bgr.shape)) < 1:
        bgr = cv2.resize(bgr, None, fx=max(scale, 0.5), fy=max(scale, 0.5), interpolation=cv2.INTER_LINEAR)
    return bgr
