"""Notices a camera that goes on sending the same picture."""

import numpy as np

from carromcam.hardware.frame import Frame, Picture

LONGEST_FROZEN_S = 60.0  # A dark room looks frozen all night, so the wait before each new connection doubles to this.


class FreezeDetector:
    """A test for a frozen picture. A working camera's noise changes some pixel in every frame."""

    def __init__(self) -> None:
        self._sample: Picture | None = None
        self._since_s = self._retry_s = self._pause_s = 0.0

    def lasted_s(self, frame: Frame) -> float:
        """How long the picture has been exactly as it is in this frame."""
        sample = frame.grey[::4, ::4].copy()
        if self._sample is None or not np.array_equal(sample, self._sample):
            self._sample, self._since_s, self._retry_s, self._pause_s = sample, frame.time_s, 0.0, 0.0
        return frame.time_s - self._since_s

    def time_to_retry(self, now_s: float, first_pause_s: float) -> bool:
        """Whether to reconnect a frozen camera now. The pause between tries doubles."""
        if now_s < self._retry_s:
            return False
        self._pause_s = min(max(first_pause_s, 2 * self._pause_s), LONGEST_FROZEN_S)
        self._retry_s = now_s + self._pause_s
        return True
