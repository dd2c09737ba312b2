"""A camera of any sort, read on a thread of its own so that only the newest frame is ever waiting."""

import re
import threading
import time
from collections.abc import Iterator
from os.path import exists
from typing import Protocol, Self

from hardware.frame import Frame
from hardware.network import NetworkCamera
from hardware.usb import UsbCamera
from hardware.video import Video

CLOSING_S = 1.0  # How long to wait for a read that may be stuck. Its thread does not keep the program alive.


class Feed(Protocol):
    """Frames as they come. Only a file ends: a device that stops raises `MediaError`."""

    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


def open_camera(name: str) -> "Camera":
    """What `--camera` means: a USB camera's index, an address, or a video file. Raises `MediaError`."""
    if re.fullmatch(r"[0-9]{1,4}", name):
        return Camera(UsbCamera(int(name)))
    # A mistyped address must not be taken for a file, whose errors would repeat its password.
    if re.search(r"\w\w:/|:.*@|\?.*=", name) and not exists(name):  # noqa: PTH110, as Path raises on odd names
        return Camera(NetworkCamera(name))
    return Camera(Video(name))


class Camera:
    """Reads within a `with` block. A file is played at its own speed."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._news = threading.Condition()
        self._frame: Frame | None = None
        self._failure: Exception | None = None
        self._done = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._read, name="camera", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(CLOSING_S)

    @property
    def ended(self) -> bool:
        """The file is over, and its last frame has been taken."""
        with self._news:
            return self._done and self._frame is None and self._failure is None

    @property
    def warning(self) -> str | None:
        """Once ended: a sentence if the file was truncated or damaged."""
        return self._feed.warning if isinstance(self._feed, Video) else None

    def newest(self, timeout_s: float) -> Frame | None:
        """A frame not given before, or None if none comes in time. Raises whatever stopped the reading."""
        with self._news:
            self._news.wait_for(lambda: self._frame or self._done, timeout_s)
            frame, self._frame = self._frame, None
            if frame is None and self._failure:
                raise self._failure
            return frame

    def _read(self) -> None:
        try:
            self._pass_frames_on()
        except Exception as failure:  # noqa: BLE001, as `newest` raises it again
            self._failure = failure
        with self._news:
            self._done = True
            self._news.notify_all()

    def _pass_frames_on(self) -> None:
        began_s, paced = time.perf_counter(), isinstance(self._feed, Video)
        try:
            for frame in self._feed:
                if self._closing.wait(began_s + frame.time_s - time.perf_counter() if paced else 0):
                    return
                with self._news:
                    self._frame = frame
                    self._news.notify_all()
        finally:
            self._feed.close()  # On this thread, because closing during a read would crash the decoder.
