"""A USB camera, through OpenCV."""

import time
from collections.abc import Iterator

import cv2
import numpy as np

from hardware.files import MediaError
from hardware.frame import Frame

# Wishes, which a camera may ignore. The format comes first: uncompressed, most give 10 frames a second at this size.
_WISHES = {
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
    cv2.CAP_PROP_FPS: 30,
}


class UsbCamera:
    """Frames are stamped on arrival, from 0. Opening and reading raise `MediaError`."""

    def __init__(self, index: int) -> None:
        self._index = index
        self._capture = cv2.VideoCapture(index)
        if not self._capture.isOpened():
            raise MediaError(
                f"Camera {index} cannot be opened: check that it is plugged in and that no other program is using it, "
                "or choose another with --camera."
            )
        for setting, value in _WISHES.items():
            self._capture.set(setting, value)

    def __iter__(self) -> Iterator[Frame]:
        began_s = time.perf_counter()
        while True:
            read, bgr = self._capture.read()
            if not read:
                raise MediaError(
                    f"Camera {self._index} has stopped sending pictures: check its cable, and start again."
                )
            yield Frame.from_bgr(time.perf_counter() - began_s, np.asarray(bgr, np.uint8))

    def close(self) -> None:
        self._capture.release()
