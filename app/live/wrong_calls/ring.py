"""The ring of a table's latest pictures, cropped to the board. It is never written to the disk."""

import threading
from collections import deque
from typing import NamedTuple

import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.hardware.video.writer import fitted_size, resized
from carromcam.live.stroke_pictures import jpeg
from carromcam.vision.arrays import Homography
from carromcam.vision.detection.detections import Detections
from carromcam.vision.geometry import POCKETS_MM, project, shift, zoom
from carromcam.vision.observation import Observation

KEPT_S, KEPT_BYTES = 300.0, 80_000_000  # Whichever is reached first. Busy play fills the bytes in some three minutes.
STILL_GAP_S = 0.25  # While nothing moves on the bed, pictures are kept only so often.
LONG_SIDE_PX, QUALITY = 600, 75
REACH = 1.35  # As a multiple of the pockets' places: the frame, and the strip beyond it where a jump is seen.
SLACK = 0.03  # The crop stays as it is until the board has moved by this share of it.
LEAST_PX = 32

Box = tuple[int, int, int, int]  # Left, top, right and bottom.


class KeptFrame(NamedTuple):
    """One picture in the ring. `pose` leads from the board to its pixels."""

    time_s: float
    jpeg: bytes
    box_px: Box  # What it shows of the camera's picture.
    pose: Homography
    detections: Detections


class Ring:
    """The latest pictures of the board. Feed it from one thread; it may be read from any."""

    def __init__(self) -> None:
        self._frames: deque[KeptFrame] = deque()
        self._bytes = 0
        self._lock = threading.Lock()

    @property
    def first_s(self) -> float | None:
        with self._lock:
            return self._frames[0].time_s if self._frames else None

    def add(self, frame: Frame, seen: Observation) -> None:
        last, busy = (
            self._frames[-1] if self._frames else None,
            seen.changed or seen.sliding or seen.pockets is not None,
        )
        if seen.scene is None or not seen.looked or (last and not busy and frame.time_s - last.time_s < STILL_GAP_S):
            return
        corners_px = project(seen.scene.pose, REACH * POCKETS_MM)
        wanted_px = np.clip([corners_px.min(axis=0), corners_px.max(axis=0)], 0, seen.scene.size_px).ravel()
        stays = last and np.abs(wanted_px - last.box_px).max() < SLACK * (last.box_px[2] - last.box_px[0])
        left, top, right, bottom = last.box_px if last and stays else map(int, wanted_px)
        if min((part := frame.bgr[top:bottom, left:right]).shape[:2]) < LEAST_PX:
            return
        small = resized(part, fitted_size(part, LONG_SIDE_PX))
        pose = zoom(small.shape[1] / part.shape[1]) @ shift(-left, -top) @ seen.scene.pose
        kept = KeptFrame(frame.time_s, jpeg(small, QUALITY), (left, top, right, bottom), pose, seen.scene.detections)
        with self._lock:
            self._frames.append(kept)
            self._bytes += len(kept.jpeg)
            while self._bytes > KEPT_BYTES or self._frames[0].time_s < frame.time_s - KEPT_S:
                self._bytes -= len(self._frames.popleft().jpeg)

    def between(self, start_s: float, end_s: float) -> list[KeptFrame]:
        with self._lock:
            return [frame for frame in self._frames if start_s <= frame.time_s <= end_s]
