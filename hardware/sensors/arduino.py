"""Turns one Arduino's messages into beams: each interruption once, on the frames' clock. It counts those lost."""

from collections import deque

from carromcam.hardware.beam import Beam
from carromcam.hardware.clock import ClockAligner
from carromcam.hardware.sensors.protocol import (
    BEAMS,
    CLOCK_WRAP_US,
    COUNT_WRAP,
    BeamDrop,
    Heartbeat,
    Hello,
    LineReader,
    OtherVersion,
)

RECENT_DROPS = 64  # Twice the sketch's queue, so that a repeat is always known for one.
LONGEST_STEP_US = 10_000_000  # Heartbeats come far more often, so a longer step means that it has restarted.


class Arduino:
    """What is known of the Arduino on one connection. `feed` it the bytes that arrive."""

    def __init__(self) -> None:
        self.heard_s: float | None = None  # When the last sound line came.
        self.other_version: int | None = None
        self.stuck: frozenset[int] = frozenset()
        self.lost_drops = 0  # Drops of which neither copy arrived.
        self._reader, self._aligner = LineReader(), ClockAligner()
        self._recent: deque[tuple[int, int, int]] = deque(maxlen=RECENT_DROPS)
        self._last: Hello | BeamDrop | Heartbeat | None = None
        self._counts: tuple[int, ...] | None = None  # At the last heartbeat.
        self._received: list[set[int]] = [set() for _ in range(BEAMS)]  # Each beam's `nth`s, until they are checked.
        self._due: list[range] = [range(0)] * BEAMS  # Those that the last heartbeat counted; repeats may still come.

    def feed(self, arrived: bytes, now_s: float) -> list[Beam]:
        """The new interruptions that these bytes report."""
        beams = []
        for message in self._reader.feed(arrived):
            self.heard_s = now_s
            if isinstance(message, OtherVersion):
                self.other_version = message.version
                continue
            sent_s = self._sent_s(message, now_s)
            if isinstance(message, Heartbeat):
                self._count_lost_drops(message)
            elif (
                isinstance(message, BeamDrop)
                and (key := (message.beam, message.nth, message.cleared_us)) not in self._recent
            ):
                self._recent.append(key)
                self._received[message.beam].add(message.nth)
                ago_us = (message.now_us - message.cleared_us) % CLOCK_WRAP_US + message.blocked_us
                beams.append(Beam(message.beam, sent_s - ago_us / 1e6, message.blocked_us / 1e6))
        return beams

    def _sent_s(self, message: Hello | BeamDrop | Heartbeat, now_s: float) -> float:
        """When the line was sent, on the frames' clock. If the Arduino has restarted, its counts are forgotten."""
        last, self._last, self.other_version = self._last, message, None
        if last and not isinstance(message, Hello):
            step_us, skipped = (
                (message.now_us - last.now_us) % CLOCK_WRAP_US,
                (message.line - last.line - 1) % COUNT_WRAP,
            )
            if step_us < LONGEST_STEP_US and skipped < COUNT_WRAP // 2:
                return self._aligner.sent_s(step_us / 1e6, now_s)
        self._counts, self._due, self.stuck = None, [range(0)] * BEAMS, frozenset()
        self._received = [set() for _ in range(BEAMS)]
        self._recent.clear()
        return self._aligner.sent_s(None, now_s)

    def _count_lost_drops(self, heartbeat: Heartbeat) -> None:
        """Count the drops that the last heartbeat had counted, but whose own lines have still not come."""
        for beam, (before, now) in enumerate(zip(self._counts or heartbeat.counts, heartbeat.counts, strict=True)):
            due = {nth % COUNT_WRAP for nth in self._due[beam]}
            self.lost_drops += len(due - self._received[beam])
            self._received[beam] -= due
            self._due[beam] = range(before + 1, before + 1 + (now - before) % COUNT_WRAP)
        self._counts, self.stuck = heartbeat.counts, heartbeat.stuck
