"""Keeps open pages up to date, by server-sent events."""

import json
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

MAX_STREAMS = 280  # Each holds a thread of the server. Pages beyond these poll.
KEPT_FOR_PAIRED = 64  # So that a crowd cannot shut out the television and the scorer.
STREAMS_EACH = 6  # For one address that is not paired. It is as many as a browser opens.
HEARTBEAT_S = 2.0  # It also frees the thread of a page that has gone. The page takes three missed for a lost link.
BED_GAP_S = 0.005  # For each onlooker, their drawings wait this much longer, so a crowd costs no more than a few.


@dataclass(eq=False)
class Viewer:
    """One open stream, and the parts that it asked for."""

    parts: Collection[str]
    address: str | None  # None for one who is paired.
    awaits_bed: bool = False
    news: threading.Event = field(default_factory=threading.Event)

    def wants(self, name: str) -> bool:
        """Whether it is sent this event. A part may come in pieces, each named "part/piece"."""
        return name in self.parts or name.partition("/")[0] in self.parts

    @cached_property
    def bed(self) -> str | None:
        """The name of the bed that it is sent, if any."""
        return next((name for name in self.parts if _is_a("bed", name)), None)


class Streams:
    """A server's open event streams, and the latest event of each part.

    A stream always sends the latest of each part, never a backlog, so a viewer that stops reading slows nobody.

    Whoever makes a change writes its events, once, under `lock`. Streams share no lock: a hundred threads that passed
    one along would each have to win the interpreter back from the camera while holding it.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._viewers: tuple[Viewer, ...] = ()
        self._closed = False
        self._events: dict[str, str] = {}  # Replaced whole, never changed.

    def admit(self, parts: Collection[str], address: str | None) -> Viewer | None:
        """A place for another stream, or None if there is none. Call `leave` when the stream has ended."""
        with self.lock:
            onlookers = [viewer.address for viewer in self._viewers if viewer.address is not None]
            crowded = len(onlookers) >= MAX_STREAMS - KEPT_FOR_PAIRED or onlookers.count(address or "") >= STREAMS_EACH
            if self._closed or len(self._viewers) >= MAX_STREAMS or (address is not None and crowded):
                return None
            self._viewers += (Viewer(parts, address),)
            return self._viewers[-1]

    def leave(self, viewer: Viewer) -> None:
        with self.lock:
            self._viewers = tuple(other for other in self._viewers if other is not viewer)

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        for viewer in self._viewers:
            viewer.news.set()

    def stream(self, viewer: Viewer) -> Iterator[bytes]:
        """The time, then an event for each part at the start, and again whenever that part changes."""
        sent = {name: text for name, text in self._events.items() if _is_a("cue", name)}  # Those are past.
        beat_s = -HEARTBEAT_S
        while True:
            viewer.news.clear()
            if self._closed:
                return
            events = self._events
            changed = {name: text for name, text in events.items() if viewer.wants(name) and text != sent.get(name)}
            sent |= changed
            texts = list(changed.values())
            if time.monotonic() - beat_s >= HEARTBEAT_S:
                beat_s = time.monotonic()
                texts.insert(0, event_text("time", time.time()))
            if texts:
                yield "".join(texts).encode()
            self._wait(viewer, events, rest=viewer.bed in changed, until_s=beat_s + HEARTBEAT_S)

    def _wait(self, viewer: Viewer, sent: dict[str, str], *, rest: bool, until_s: float) -> None:
        viewer.awaits_bed = False
        if rest and viewer.address is not None and viewer.news.wait(BED_GAP_S * len(self._viewers)):
            return
        viewer.awaits_bed = viewer.bed is not None
        if not (viewer.bed and self._events.get(viewer.bed) != sent.get(viewer.bed)):
            viewer.news.wait(max(0.0, until_s - time.monotonic()))

    def wanted(self) -> set[str]:
        """The parts that any open stream has asked for."""
        return {name for viewer in self._viewers for name in viewer.parts}

    def publish(self, events: dict[str, str]) -> None:
        """Send these events, by name, to the streams that want them. Call it while holding `lock`."""
        news = {name for name, text in events.items() if text != self._events.get(name)}
        self._events = self._events | events
        urgent = [name for name in news if not _is_a("bed", name)]
        for viewer in self._viewers if news else ():
            if any(map(viewer.wants, urgent)) or (viewer.awaits_bed and viewer.bed in news):
                viewer.news.set()


def _is_a(part: str, name: str) -> bool:
    return name.partition("/")[0] == part


def event_text(name: str, value: object) -> str:
    return f"event: {name}\ndata: {json.dumps(value, separators=(',', ':'))}\n\n"
