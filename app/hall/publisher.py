"""A table's side of club night: tells the broker what the table shows, and sends its log to any hall that asks.

It reads the table from the link's thread, and has no queue. What is behind is in the match log, and is read from there.
"""

import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from carromcam.dashboard.table import Table, TableView
from carromcam.dashboard.views.scoreboard import scoreboard_json
from carromcam.dashboard.wall.names import table_key
from carromcam.dashboard.wall.needs import needs_of
from carromcam.hall.bookings import BookingTaker
from carromcam.hall.link import Line
from carromcam.hall.messages import (
    MAX_EVENTS,
    MAX_MESSAGE_BYTES,
    MAX_ROUNDS,
    BookingMessage,
    LogRequest,
    MatchEvent,
    MessageError,
    StatusMessage,
    decode,
    encode,
)
from carromcam.hall.topics import RETAINED, ROLL_CALL, topic_of
from carromcam.scoring.club.venue import table_use
from carromcam.scoring.errors import StoreError, quoted
from carromcam.scoring.storage.schema import MIGRATIONS
from carromcam.scoring.storage.store import StoredEvent
from carromcam.system.terminal import warn

HEARTBEAT_S = 5.0
BED_GAP_S = 0.2  # Shorter is smoother in a table's full view, and costs the hall more for every table.
MAX_ASKS = 8  # More halls than this must ask again.
NAMESAKES_REMEMBERED = 256  # Each is answered once, or three would answer one another for ever.
_ANNOUNCED = "announced"  # In the store: how far the `events` topic has got.


class Publisher:
    """A table's end of the link: it publishes the table's view and log."""

    def __init__(self, name: str, table: Table, clock: Callable[[], float] = time.monotonic) -> None:
        self.run, self.wake, self._clock = uuid.uuid4().hex, threading.Event(), clock
        self._name, self._key, self._table, self._store = name, table_key(name), table, table.desk.store
        self.listens_to = [ROLL_CALL, *(topic_of(self._key, leaf) for leaf in ("ask", "status", "booking"))]
        self._bookings = BookingTaker(table.desk)
        self._booking: BookingMessage | None = None  # The latest that has yet to be taken.
        self._announced_as = table.desk.own_setting(_ANNOUNCED)
        self.will = topic_of(self._key, "status"), self._encode({"online": False})
        self._started_s = self._clock()
        self._repeat = threading.Event()
        self._asks: list[int] = []
        self._namesakes: deque[str] = deque(maxlen=NAMESAKES_REMEMBERED)  # Their runs.
        self._sent: dict[str, object] = {}  # What each topic's last message was made from.
        self._serial = 0
        self._beat_s = self._bed_s = self._kept_s = -HEARTBEAT_S
        self._logged = self._store.last_position
        # Matches from before a table first had a broker are history, not news.
        if (kept := self._store.recall(self._announced_as)) is None:
            self._store.keep(self._announced_as, kept := str(self._logged))
        self._announced = self._acknowledged = self._kept = min(int(kept), self._logged)
        table.on_change(self.wake.set)

    def join(self, _line: Line) -> None:
        self._announced, self._logged = self._acknowledged, self._store.last_position
        self._repeat.set()

    def part(self, _trouble: str) -> None:
        self._keep_place()

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        with suppress(MessageError):  # The hall reports those.
            if topic == ROLL_CALL:
                self._repeat.set()
            elif topic.endswith("/status") and not retained:
                self._hear_status(decode(StatusMessage, payload) if payload else None)
            elif topic.endswith("/booking") and not retained:
                self._booking = booking if (booking := decode(BookingMessage, payload)).run == self.run else None
            elif topic.endswith("/ask") and (ask := decode(LogRequest, payload)).run == self.run:
                if ask.after is None:
                    self._repeat.set()
                elif len(self._asks) < MAX_ASKS and ask.after not in self._asks:
                    self._asks.append(ask.after)
        self.wake.set()

    def work(self, line: Line) -> None:
        """Send what has changed, once the broker has taken the last. So a slow broker is given only the latest."""
        if not line.idle:
            return
        self._acknowledged, now_s = self._announced, self._clock()
        if self._repeat.is_set():
            self._repeat.clear()
            self._sent, self._beat_s = {}, now_s - HEARTBEAT_S
        self._take_booking(now_s)
        self._show(line, self._table.view, now_s)
        last = self._store.last_position
        if last > self._logged or now_s - self._beat_s >= HEARTBEAT_S:
            self._logged, self._beat_s = self._send_log(line, self._logged), now_s
        while self._asks:
            self._send_log(line, min(self._asks.pop(0), last))
        if last > self._announced:
            self._announce(line)
        if now_s - self._kept_s >= HEARTBEAT_S:
            self._kept_s = now_s
            self._keep_place()

    def _take_booking(self, now_s: float) -> None:
        booking, self._booking = self._booking, None
        with suppress(MessageError, StoreError):  # The hall will say it again.
            if booking:
                self._bookings.take(booking, now_s)
            self._bookings.lapse(now_s)

    def _hear_status(self, status: StatusMessage | None) -> None:
        """React to a status under this table's name: another table's, or this one's own will.

        Either has replaced what the broker retains for the name, so everything is sent again.
        """
        if status is None or not status.online:
            self._repeat.set()
        elif status.run != self.run and status.run not in self._namesakes:
            self._namesakes.append(status.run)
            self._repeat.set()  # So that the other is told too.
            warn(f"Another table is also called {quoted(self._name)}: start one of them with another --table.")

    def _show(self, line: Line, view: TableView, now_s: float) -> None:
        self._send_news(line, "status", {"online": True})
        if self._is_news("view", view._replace(bed=None)):
            self._send_view(line, view)
        if now_s - self._bed_s >= BED_GAP_S and self._send_news(line, "bed", {"bed": view.bed}):
            self._bed_s = now_s
        if self._is_news("rounds", view.desk.club.bests):
            bests, taken_back = self._table.desk.club.finishes(MAX_ROUNDS)
            rounds = [
                {"id": finish, "player": best.name, "started_s": best.started_s, "strokes": best.strokes, "left": 0}
                for finish, best in bests.items()
            ]
            self._send(line, "rounds", {"rounds": rounds, "taken_back": taken_back})

    def _send_view(self, line: Line, view: TableView) -> None:
        scoreboard, health, desk = scoreboard_json(view), view.health, view.desk
        shared = {"needs": needs_of(view), "state": view.sheet.state.to_json()}
        self._serial += 1
        fields = shared | {"serial": self._serial, "time": time.time(), "up_s": self._clock() - self._started_s}
        if len(encode(scoreboard)) > MAX_MESSAGE_BYTES // 2:
            scoreboard["last"]["paths"] = []
        use, by_hall = table_use(self._name, desk), self._bookings.has_booking
        is_free = use.is_free and (by_hall or not desk.booking)
        fields |= {"is_free": is_free, "is_booked_by_hall": by_hall, "playing": use.players}
        self._send(line, "view", fields | {"scoreboard": scoreboard})
        playing = {"players": view.sheet.set_up.players, "phase": scoreboard["phase"], "paused": desk.paused}
        self._send_news(line, "state", {"match": desk.match_id, **playing, **shared})
        equipment = {"camera": health.camera, "sensors": health.sensors, "recording": health.recording}
        self._send_news(
            line, "health", equipment | {"warnings": [*filter(None, [health.camera_text]), *health.warnings]}
        )

    def _send_log(self, line: Line, after: int) -> int:
        """Send the stretch of log after this position, and return the position that it reached."""
        stretch = self._store.events_after(after, MAX_EVENTS)
        fields = {"after": self._store.marks(after), "entries": list(map(_entry, stretch)), "serial": self._serial}
        ours = {"last": self._store.last_position, "time": time.time(), "store_version": len(MIGRATIONS)}
        self._send(line, "log", fields | ours)
        return stretch[-1].mark.position if stretch else after

    def _announce(self, line: Line) -> None:
        for mark, _, event in self._store.events_after(self._announced, MAX_EVENTS):
            if event and self._table.desk.answers_for(event.match_id):
                self._send(line, "events", vars(MatchEvent.of(event)))
            self._announced = mark.position

    def _keep_place(self) -> None:
        """Save how far events have been announced. A crash before this only has a few announced twice."""
        if (place := self._acknowledged) != self._kept:
            self._store.keep(self._announced_as, str(place))
            self._kept = place

    def _is_news(self, leaf: str, source: object) -> bool:
        news, self._sent[leaf] = leaf not in self._sent or self._sent[leaf] != source, source
        return news

    def _send_news(self, line: Line, leaf: str, fields: dict[str, Any]) -> bool:
        if news := self._is_news(leaf, fields):
            self._send(line, leaf, fields)
        return news

    def _send(self, line: Line, leaf: str, fields: dict[str, Any]) -> None:
        line.send(topic_of(self._key, leaf), self._encode(fields), retain=leaf in RETAINED)

    def _encode(self, fields: dict[str, Any]) -> bytes:
        return encode({"name": self._name, "run": self.run, **fields})


def _entry(logged: StoredEvent) -> dict[str, Any]:
    (position, event_id), follows, event = logged
    return {"position": position, "id": event_id, "follows": follows, "event": event and vars(MatchEvent.of(event))}
