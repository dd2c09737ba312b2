"""A phone's browser as a camera. Its page sends a few JPEGs at a time, each with the time when it was taken."""

import math
import struct
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import NamedTuple

from carromcam.hardware.cameras.jpegs import JpegDecoder
from carromcam.hardware.clock import LONGEST_DELAY_S, Clock, ClockAligner
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.writer import resized

NAME = "browser"  # As `--camera` takes it.
SILENT_S = 2.0
MOST_FRAMES = 60  # In one batch.
MOST_BATCHES = 4  # That wait to be decoded.
LONGEST_SIDE_PX = 1920
HEAD = struct.Struct("<dI")  # Before each JPEG: when it was taken, in ms by the phone's clock, and its length.


class ReplacedError(MediaError):
    """The error for a page that goes on sending after another has become the camera."""


class Battery(NamedTuple):
    """A phone's battery."""

    percent: int
    charging: bool


class _Batch(NamedTuple):
    sender: str
    size_px: tuple[int, int]
    arrived_s: float  # By `time.monotonic`.
    jpegs: list[tuple[float, bytes]]  # In order, each with its time in seconds by the phone's clock.


class BrowserCamera:
    """A `Device` whose frames are handed to it, from any thread."""

    label = "a phone"
    frozen_s = 5.0
    backlog_s = 0.6

    def __init__(self) -> None:
        self.battery: Battery | None = None
        self._arrived = threading.Condition()
        self._batches: deque[_Batch] = deque(maxlen=MOST_BATCHES)
        self._senders: deque[str] = deque(maxlen=100)  # Only the newest counts.

    def receive(self, sender: str, size_px: tuple[int, int], content: bytes, battery: Battery | None = None) -> None:
        """Take a batch from the page that calls itself `sender`. Raises `MediaError`, or `ReplacedError`.

        On poor Wi-Fi its pictures are smaller than `size_px`. They are scaled back, so that the board keeps its place.
        """
        if not all(16 <= side_px <= LONGEST_SIDE_PX for side_px in size_px):
            raise MediaError(f"A picture's sides must be from 16 to {LONGEST_SIDE_PX} pixels: reload the page.")
        batch = _Batch(sender, size_px, time.monotonic(), sorted(_jpegs(content)))
        with self._arrived:
            if sender not in self._senders:
                self._senders.append(sender)
            if sender != self._senders[-1]:
                raise ReplacedError("Another page is this table's camera now.")
            self.battery = battery
            self._batches += [batch] if batch.jpegs else []
            self._arrived.notify_all()

    def frames(self, clock: Clock) -> Generator[Frame]:
        decoder, aligner = JpegDecoder({"max_pixels": str(LONGEST_SIDE_PX**2)}), ClockAligner()
        last: _Batch | None = None
        while batch := self._next_batch():
            taken_s = batch.jpegs[-1][0]
            goes_on = last and last.sender == batch.sender and batch.arrived_s - last.arrived_s < LONGEST_DELAY_S
            step_s = taken_s - last.jpegs[-1][0] if last and goes_on else None
            newest_s, last = aligner.sent_s(step_s, clock.now_s() - time.monotonic() + batch.arrived_s), batch
            for time_s, jpeg in batch.jpegs:
                if frame := decoder.frame(newest_s - (taken_s - time_s), jpeg):
                    yield _at_size(frame, batch.size_px)
        if self._senders:
            raise MediaError("The phone has stopped sending pictures: wake it, and keep its camera page open.")
        raise MediaError("No phone is sending pictures: open its camera page, or scan the camera's code in Set-up.")

    def _next_batch(self) -> _Batch | None:
        with self._arrived:
            return self._batches.popleft() if self._arrived.wait_for(lambda: self._batches, SILENT_S) else None


def _jpegs(content: bytes) -> Iterator[tuple[float, bytes]]:
    at = 0
    for _ in range(MOST_FRAMES):
        if len(content) < at + HEAD.size:
            break
        time_ms, size_bytes = HEAD.unpack_from(content, at)
        if not math.isfinite(time_ms):
            break
        at += HEAD.size + size_bytes
        yield time_ms / 1000, content[at - size_bytes : at]
    if at != len(content):
        raise MediaError("Those are not the camera page's pictures: reload the page.")


def _at_size(frame: Frame, size_px: tuple[int, int]) -> Frame:
    return Frame(frame.time_s, lambda: resized(frame.grey, size_px), lambda: resized(frame.bgr, size_px))
