"""USB cameras, through OpenCV: which are plugged in, and the frames of one."""

import re
import sys
from collections.abc import Generator
from os.path import realpath
from queue import SimpleQueue
from typing import NamedTuple

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from carromcam.hardware.cameras.lens import LensLock
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame

# Each backend numbers the cameras in its own way. On Windows, Media Foundation can take 12 s to open one.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)

# A camera may ignore these. Uncompressed, most give 10 frames a second at this size. Video4Linux wants the
# format before the size and DirectShow after it, so it is asked for twice.
_MJPG = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
_SETTINGS = (_MJPG, (cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720), (cv2.CAP_PROP_FPS, 30), _MJPG)
_AWAITING_PERMISSION: SimpleQueue[int] = SimpleQueue()


class PluggedCamera(NamedTuple):
    """A USB camera as the system lists it."""

    number: int
    name: str


def ask_for_permission() -> None:
    """Open any camera that macOS has refused. Call it often from the main thread, as only there does macOS ask."""
    while not _AWAITING_PERMISSION.empty():
        cv2.VideoCapture(_AWAITING_PERMISSION.get(), BACKEND).release()


def plugged_in() -> list[PluggedCamera]:
    try:
        return sorted(
            PluggedCamera(each.index, each.name or f"Camera {each.index}") for each in enumerate_cameras(BACKEND)
        )
    except (OSError, RuntimeError):  # One was pulled out while it was being asked.
        return []


class UsbCamera:
    """A `Device` for a USB camera. `wanted` is a number, a path under /dev, or part of a name.

    Frames are stamped on arrival.
    """

    frozen_s, backlog_s = 5.0, 0.0

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self._asked = False  # For macOS's permission.
        self._last: PluggedCamera | None = None
        self._others: set[PluggedCamera] = set()  # Plugged in beside it, and ever since: none of them can be it.
        self.label = f"Camera {wanted}" if wanted.isdecimal() else wanted

    def frames(self, clock: Clock) -> Generator[Frame]:
        cameras = plugged_in()
        self._others &= set(cameras)
        number = self._number_among(cameras)
        capture = cv2.VideoCapture(number, BACKEND)
        try:
            if not capture.isOpened():
                cure = "check that it is plugged in and that no other program is using it"
                if sys.platform == "darwin" and any(camera.number == number for camera in cameras):
                    cure = "allow it when macOS asks, or under Privacy & Security, Camera"
                    if not self._asked:
                        self._asked = True
                        _AWAITING_PERMISSION.put(number)
                raise MediaError(f"{self._subject} cannot be opened: {cure}.")
            self._last = next((camera for camera in cameras if camera.number == number), None)
            self._others = set(cameras) - {self._last}
            for setting, value in _SETTINGS:
                capture.set(setting, value)
            with LensLock(capture, BACKEND) as lens:
                while (read := capture.read())[0]:
                    frame = Frame.from_bgr(clock.now_s(), np.asarray(read[1], np.uint8))
                    lens.update(frame)
                    yield frame
        except cv2.error:  # A cable pulled in the middle of a picture.
            pass
        finally:
            capture.release()
        raise MediaError(f"{self._subject} has stopped sending pictures: check its cable.")

    @property
    def _subject(self) -> str:
        return self.label if self._wanted.isdecimal() else f"The camera '{self.label}'"

    def _number_among(self, cameras: list[PluggedCamera]) -> int:
        """The camera's number now. After a replug it may be a new one, and another camera may have the old one."""
        if self._wanted.startswith("/dev/v4l/") and (linked := _number_at(self._wanted)) is not None:
            return linked  # The system's own link tells twins apart.
        if self._last in cameras and self._last:
            return self._last.number
        if self._last:
            fitting = [camera for camera in cameras if camera.name == self._last.name and camera not in self._others]
        elif self._wanted.isdecimal():
            return int(self._wanted)
        elif "/" in self._wanted and (number := _number_at(self._wanted)) is not None:
            return number
        else:
            fitting = _called(self._wanted, cameras)
        if not fitting:
            others = ", ".join(camera.name for camera in cameras)
            raise MediaError(f"{self._subject} is not plugged in: check its cable." + (others and f" Found: {others}."))
        return fitting[0].number


def _number_at(path: str) -> int | None:
    device = re.fullmatch(r"/dev/video([0-9]{1,4})", realpath(path))
    return int(device[1]) if device else None


def _called(wanted: str, cameras: list[PluggedCamera]) -> list[PluggedCamera]:
    exactly = [camera for camera in cameras if camera.name.strip().casefold() == wanted.casefold()]
    partly = [camera for camera in cameras if wanted.casefold() in camera.name.casefold()]
    if not exactly and len(partly) > 1:
        numbered = ", ".join(f"{number} is {name}" for number, name in partly)
        raise MediaError(f"Several cameras are called '{wanted}' ({numbered}): give more of the name, or the number.")
    return exactly or partly
