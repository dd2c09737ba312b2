"""A camera of any sort, read on a thread of its own so that only the newest frames are ever waiting.

A watchdog drops a connection that has stalled or frozen, and connects again for as long as it takes.
"""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing
from enum import StrEnum, auto
from typing import NamedTuple, Self

from carromcam.hardware.cameras.freeze import FreezeDetector
from carromcam.hardware.cameras.sources import Device
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video

STALLED_S = 1.5  # Silence after which the screens warn. Shorter flashes a warning at every hiccup of the Wi-Fi.
STUCK_S = 3.0  # Silence after which a connection is abandoned: a driver's read may never return.
STUCK_OPENING_S = 25.0  # The same before its first frame. Some USB cameras take 12 s.
MOST_STUCK = 4  # Abandoned connections. Each holds a thread.
RETRY_S = 0.4
CLOSING_S = 1.0  # How long to wait for a read that may be stuck. Its thread does not keep the program alive.


class CameraState(StrEnum):
    """Whether a camera is giving pictures, and if not, why."""

    NONE = auto()
    CONNECTING = auto()
    LIVE = auto()
    STALLED = auto()
    FROZEN = auto()
    LOST = auto()
    ENDED = auto()


class CameraCondition(NamedTuple):
    """A camera's state, with a sentence about it."""

    health: CameraState
    text: str  # A sentence.


class Camera:
    """A camera or a video file, read on a thread within a `with` block.

    A file is played once, at its own speed, and keeps its own times.
    """

    def __init__(self, source: Device | Video, clock: Clock) -> None:
        self.source, self._clock = source, clock
        self._backlog_s = 0.0 if isinstance(source, Video) else source.backlog_s
        self._changed = threading.Condition()
        self._waiting: deque[Frame] = deque()
        self._trouble: CameraCondition | None = CameraCondition(CameraState.CONNECTING, "Connecting to the camera.")
        self._bug: Exception | None = None
        self._reader: threading.Thread | None = None  # The only one whose frames count.
        self._tried_s = 0.0  # When that one began its connection,
        self._last_frame_s: float | None = None  # and when it last had a frame from it.
        self._freeze = FreezeDetector()
        self._closing = threading.Event()
        self._thread = self._guarded(self._run, "camera watchdog")
        self.picture: Frame | None = None  # The newest frame, whether or not it was taken.

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        for thread in (self._thread, self._reader):
            if thread and thread.is_alive():
                thread.join(CLOSING_S)

    @property
    def label(self) -> str:
        return self.source.path.name if isinstance(self.source, Video) else self.source.label

    @property
    def condition(self) -> CameraCondition:
        with self._changed:
            if self._trouble and (self._trouble.health is not CameraState.ENDED or not self._waiting):
                return self._trouble
            if self._last_frame_s is not None and self._clock.now_s() - self._last_frame_s > STALLED_S:
                return _STALLED
            return CameraCondition(CameraState.LIVE, "The camera is working.")

    @property
    def ended(self) -> bool:
        """Whether the file is over, and its last frame has been taken."""
        return self.condition.health is CameraState.ENDED

    @property
    def warning(self) -> str | None:
        """Once ended: a sentence if the file was truncated or damaged."""
        return self.source.warning if isinstance(self.source, Video) else None

    def newest(self, timeout_s: float) -> Frame | None:
        """A frame not given before, or None if none comes in time."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._bug, timeout_s)
            if self._bug:
                raise self._bug
            return self._waiting.popleft() if self._waiting else None

    def _guarded(self, work: Callable[[], None], name: str) -> threading.Thread:
        """A thread for this work. If the work raises, `newest` raises the same error."""

        def run() -> None:
            try:
                work()
            except Exception as bug:  # noqa: BLE001, as `newest` raises it again
                with self._changed:
                    self._bug = bug
                    self._changed.notify_all()

        return threading.Thread(target=run, name=name, daemon=True)

    def _run(self) -> None:
        if isinstance(self.source, Video):
            self._play(self.source)
        else:
            self._keep_connected(self.source)

    def _play(self, video: Video) -> None:
        with video:  # Closed on this thread, because closing during a read would crash the decoder.
            for frame in video:
                if self._closing.wait(frame.time_s - self._clock.now_s()):
                    return
                self._pass_on(frame)
        self._trouble = CameraCondition(CameraState.ENDED, "The video has ended.")

    def _keep_connected(self, device: Device) -> None:
        """Start a reader thread, and another whenever it sticks.

        A reader makes every connection until then, as each new thread would leave a pool of memory behind.
        """
        readers: list[threading.Thread] = []
        while not self._closing.is_set():
            readers = [reader for reader in readers if reader.is_alive()]
            with self._changed:
                now_s = self._clock.now_s()
                given_up_s = (
                    self._tried_s + STUCK_OPENING_S if self._last_frame_s is None else self._last_frame_s + STUCK_S
                )
                if self._reader and now_s > given_up_s:
                    self._reader, self._trouble = None, _STALLED
                if self._reader is None and len(readers) < MOST_STUCK:
                    self._reader = self._guarded(lambda: self._read(device), "camera")
                    self._tried_s, self._last_frame_s = now_s, None
                    readers.append(self._reader)
                    self._reader.start()
            self._closing.wait(0.1)

    def _read(self, device: Device) -> None:
        while True:
            self._connect(device)
            with self._changed:
                if not self._is_reader():
                    return
                self._tried_s, self._last_frame_s = self._clock.now_s(), None
            if self._closing.wait(RETRY_S):
                return

    def _connect(self, device: Device) -> None:
        try:
            with closing(device.frames(self._clock)) as frames:
                for frame in frames:
                    with self._changed:
                        if not (self._is_reader() and self._accept(frame, device)):
                            return
        except MediaError as error:
            with self._changed:
                if self._is_reader():
                    self._trouble = CameraCondition(CameraState.LOST, str(error))

    def _is_reader(self) -> bool:
        return self._reader is threading.current_thread() and not self._closing.is_set()

    def _accept(self, frame: Frame, device: Device) -> bool:
        """Pass a frame on, unless it is frozen and should show as a gap. Returns False when it is time to reconnect."""
        self._last_frame_s = self._clock.now_s()
        if self._freeze.lasted_s(frame) < device.frozen_s:
            self._pass_on(frame)
            return True
        self._trouble = _FROZEN
        return not self._freeze.time_to_retry(frame.time_s, device.frozen_s)

    def _pass_on(self, frame: Frame) -> None:
        with self._changed:
            if self.picture is None or frame.time_s > self.picture.time_s:
                self.picture = frame
                self._waiting.append(frame)
                while self._waiting[0].time_s < frame.time_s - self._backlog_s:
                    self._waiting.popleft()
                self._trouble = None
                self._changed.notify_all()


_STALLED = CameraCondition(
    CameraState.STALLED, "The camera has stopped sending pictures: check that it is on, and still connected."
)
_FROZEN = CameraCondition(
    CameraState.FROZEN, "The camera's picture has stopped changing: it is frozen, covered or in the dark."
)
