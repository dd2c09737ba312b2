"""Keeps open pages up to date, by server-sent events."""

import asyncio
import json
import threading
import time
from collections.abc import AsyncGenerator, Collection, Iterable
from contextlib import suppress
from functools import cached_property

from carromcam.dashboard.server.async_body import AsyncBody

MAX_STREAMS = 280  # Each holds a connection. Pages beyond these poll.
KEPT_FOR_PAIRED = 64  # So that a crowd cannot shut out the television and the scorer.
STREAMS_EACH = 6  # For one address that is not paired. It is as many as a browser opens.
HEARTBEAT_S = 2.0  # The page takes three missed for a lost link.
BED_GAP_S = 0.005  # For each onlooker, their drawings wait this much longer, so a crowd costs no more than a few.


class Viewer(AsyncBody):
    """One open stream, and the parts that it asked for."""

    def __init__(self, streams: "Streams", parts: Collection[str], address: str | None) -> None:
        """`address` is None for one who is paired."""
        self._streams, self.parts, self.address = streams, parts, address
        self.awaits_bed = False
        self.news = asyncio.Event()
        self.loop: asyncio.AbstractEventLoop | None = None  # The one that reads it, once that has begun.

    def __aiter__(self) -> AsyncGenerator[bytes]:
        return self._streams.stream(self)

    def close(self) -> None:
        self._streams.leave(self)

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

    Whoever makes a change writes its events, once, under `lock`. The streams read them without it.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._viewers: tuple[Viewer, ...] = ()
        self._closed = False
        self._events: dict[str, str] = {}  # Replaced whole, never changed.

    def admit(self, parts: Collection[str], address: str | None) -> Viewer | None:
        """A place for another stream, or None if there is none. Close it when it has ended."""
        with self.lock:
            onlookers = [viewer.address for viewer in self._viewers if viewer.address is not None]
            crowded = len(onlookers) >= MAX_STREAMS - KEPT_FOR_PAIRED or onlookers.count(address or "") >= STREAMS_EACH
            if self._closed or len(self._viewers) >= MAX_STREAMS or (address is not None and crowded):
                return None
            self._viewers += (Viewer(self, parts, address),)
            return self._viewers[-1]

    def leave(self, viewer: Viewer) -> None:
        with self.lock:
            self._viewers = tuple(other for other in self._viewers if other is not viewer)

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        _wake(self._viewers)

    async def stream(self, viewer: Viewer) -> AsyncGenerator[bytes]:
        """The time, then an event for each part at the start, and again whenever that part changes."""
        sent = {name: text for name, text in self._events.items() if _is_a("cue", name)}  # Those are past.
        viewer.loop = loop = asyncio.get_running_loop()
        beat_due = asyncio.Event()
        rest: asyncio.TimerHandle | None = None

        def beat() -> None:
            beat_due.set()
            viewer.news.set()

        beat()
        while await viewer.news.wait() and not self._closed:
            viewer.news.clear()
            viewer.awaits_bed = viewer.bed is not None  # Before the events are read, so that none is missed.
            changed = {
                name: text for name, text in self._events.items() if viewer.wants(name) and text != sent.get(name)
            }
            sent |= changed
            texts = list(changed.values())
            if beat_due.is_set():
                beat_due.clear()
                texts.insert(0, event_text("time", time.time()))
                loop.call_later(HEARTBEAT_S, beat)
            if viewer.bed in changed and viewer.address is not None:
                if rest:
                    rest.cancel()
                viewer.awaits_bed, rest = False, loop.call_later(BED_GAP_S * len(self._viewers), viewer.news.set)
            if texts:
                yield "".join(texts).encode()

    def wanted(self) -> set[str]:
        """The parts that any open stream has asked for."""
        return {name for viewer in self._viewers for name in viewer.parts}

    def publish(self, events: dict[str, str]) -> None:
        """Send these events, by name, to the streams that want them. Call it while holding `lock`."""
        news = {name for name, text in events.items() if text != self._events.get(name)}
        self._events = self._events | events
        urgent = [name for name in news if not _is_a("bed", name)]
        if news:
            _wake([it for it in self._viewers if any(map(it.wants, urgent)) or (it.awaits_bed and it.bed in news)])


def _wake(viewers: Collection[Viewer]) -> None:
    """Tell these viewers of news, from any thread. It takes one call to their loop, however many they are."""

    def tell(own: Iterable[Viewer]) -> None:
        for viewer in own:
            viewer.news.set()

    for loop in {viewer.loop for viewer in viewers if viewer.loop}:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(tell, [viewer for viewer in viewers if viewer.loop is loop])


def _is_a(part: str, name: str) -> bool:
    return name.partition("/")[0] == part


def event_text(name: str, value: object) -> str:
    return f"event: {name}\ndata: {json.dumps(value, separators=(',', ':'))}\n\n"
