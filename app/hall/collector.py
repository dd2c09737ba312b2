"""A hall's side of club night: sorts what the broker brings between the wall and the history.

Views go to the wall as they are heard. Logs wait for the link's other thread, so that the disk delays no score.
"""

import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from carromcam.dashboard.views.news import club_news_json
from carromcam.dashboard.wall.names import table_key
from carromcam.dashboard.wall.wall import Wall
from carromcam.hall.bookings import BookingSender
from carromcam.hall.known_tables import Listing
from carromcam.hall.link import Line
from carromcam.hall.log_sync import LogSync
from carromcam.hall.messages import (
    MODELS,
    LogMessage,
    Message,
    MessageError,
    PiecesMessage,
    RoundsMessage,
    StatusMessage,
    ViewMessage,
    decode,
    encode,
)
from carromcam.hall.notices import HallNotices
from carromcam.hall.topics import EVERYTHING, RETAINED, ROLL_CALL, ROOT, split_topic, topic_of
from carromcam.scoring.club.director import Director
from carromcam.scoring.errors import ScoringError, StoreError, quoted
from carromcam.scoring.storage.hall_store import HallStore

MAX_TABLES = 128
MAX_WAITING = 2 * MAX_TABLES  # Logs beyond these are dropped, and asked for again.
SWEEP_S = 1.0  # How often silent tables are noticed, views are saved, and the screens' ladder is brought up to date.


class Collector:
    """A hall's end of the link: it shows the tables' views on the wall, and copies their logs into the history."""

    listens_to = (EVERYTHING,)
    will = None

    def __init__(
        self, store: HallStore, director: Director, wall: Wall, clock: Callable[[], float] = time.monotonic
    ) -> None:
        club, self._director, self._bookings = director.club, director, BookingSender(director)
        self.run, self.wake = uuid.uuid4().hex, threading.Event()
        self._store, self._club, self._wall, self._clock = store, club, wall, clock
        self._log_sync, self._notices = LogSync(store, club), HallNotices()
        self._lock = threading.RLock()
        self._keeping = threading.Lock()  # Taken first. A view being saved must not bring a forgotten table back.
        self._listings: dict[str, Listing] = {}
        self._forgotten: set[str] = set()
        self._to_clear: set[str] = set()
        self._to_repeat: set[tuple[str, str]] = set()  # Each a table's key and run.
        self._waiting: deque[tuple[str, LogMessage | RoundsMessage]] = deque(maxlen=MAX_WAITING)
        self._kept: dict[str, ViewMessage] = {}
        self._swept_s, self._club_changed = -SWEEP_S, True
        self._fetching = False  # A table has sent part of a long log since the last sweep.
        self._trouble: str | None = "Connecting to the broker."
        self._recall()

    def join(self, line: Line) -> None:
        self._log_sync.start_afresh()
        with self._lock:
            self._trouble = None
        line.send(ROLL_CALL, b"{}")

    def part(self, trouble: str) -> None:
        with self._lock:
            self._trouble = trouble
            for listing in self._listings.values():
                listing.runs.clear()
        self._sweep()

    def receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if not topic.startswith(f"{ROOT}/"):
            self._report(f"A message on {quoted(topic)} was ignored: if a newer carromcam sent it, upgrade the hall.")
        elif payload and (place := split_topic(topic)) and place[1] in MODELS:  # An empty one clears a retained one.
            key, leaf = place
            try:
                if isinstance(message := decode(MODELS[leaf], payload), Message):
                    if table_key(message.name) != key:
                        raise MessageError("names another table")
                    with self._lock:
                        self._hear(key, message, retained)
            except MessageError as error:
                self._report_message(key, leaf, error)

    def work(self, line: Line) -> None:
        for _ in range(len(self._waiting)):
            self._write(lambda: self._take_in(line, *self._waiting.popleft()))
        with self._lock:
            while self._to_repeat:
                _ask(line, *self._to_repeat.pop(), after=None)
            while self._to_clear:
                key = self._to_clear.pop()
                for leaf in RETAINED:
                    line.send(topic_of(key, leaf), b"", retain=True)
            self._show_hall()
        if self._clock() - self._swept_s >= SWEEP_S:
            self._swept_s = self._clock()
            with self._lock:
                online = {key: it.view for key, it in self._listings.items() if it.view and it.view.run in it.runs}
            self._write(lambda: self._bookings.send(line, online, self._clock()))
            self._sweep()

    def forget(self, name: str) -> None:
        """Take a retired table off the wall, until it is heard again. Its matches stay."""
        key = table_key(name)
        with self._keeping, self._lock:
            if key in self._listings and self._listings[key].runs:
                raise ScoringError(f"Table {quoted(name)} is online, so it would come straight back: stop it first.")
            self._store.keep_view(key, None)
            self._listings.pop(key, None)
            self._kept.pop(key, None)
            self._forgotten.add(key)
            self._to_clear.add(key)
            self._wall.show_table(key, None)
        self.wake.set()

    def _sweep(self) -> None:
        with self._lock:
            for key, listing in list(self._listings.items()):
                listing.drop_silent(self._clock())
                self._show(key)
                if not (listing.view or listing.runs):
                    del self._listings[key]
            self._show_hall()
        self._write(self._keep)

    def _keep(self) -> None:
        with self._keeping:
            with self._lock:
                views = {key: listing.view for key, listing in self._listings.items()}
            for key, view in views.items():
                if view and view is not self._kept.get(key):
                    self._store.keep_view(key, view.model_dump_json().encode())
                    self._kept[key] = view
        fetching, self._fetching = self._fetching, False
        if fetching:  # Its matches go in among the other tables', so the ladder would start over at every sweep.
            self._club.catch_up()
        elif self._club_changed:
            self._club_changed = False
            self._wall.show_club(self._club.memory())
        with self._club.lock:
            self._wall.show_news(club_news_json(self._director))

    def _recall(self) -> None:
        for key, payload in self._store.views().items():
            if payload is None:
                self._forgotten.add(key)
            else:
                with suppress(MessageError):  # The table will send another.
                    self._kept[key] = view = decode(ViewMessage, payload)
                    self._listings[key] = Listing(view)
        self._sweep()

    def _hear(self, key: str, message: Message, retained: bool) -> None:
        if retained and key in self._forgotten:  # It was forgotten while the broker was away.
            self._to_clear.add(key)
        elif isinstance(message, StatusMessage):
            if not (message.online or retained) and key in self._listings:
                self._listings[key].runs.pop(message.run, None)
                self._show(key)
        elif retained:
            if isinstance(message, ViewMessage):
                self._listing(key).recall(message)
                self._show(key)
        elif isinstance(message, ViewMessage | PiecesMessage | LogMessage | RoundsMessage):
            self._hear_live(key, message)

    def _hear_live(self, key: str, message: ViewMessage | PiecesMessage | LogMessage | RoundsMessage) -> None:
        listing, now_s = self._listing(key), self._clock()
        self._forgotten.discard(key)
        self._to_clear.discard(key)
        run = listing.run_heard(message.run, now_s)
        if isinstance(message, LogMessage | RoundsMessage):
            self._waiting.append((key, message))
            if run and isinstance(message, LogMessage) and run.has_missed(message.serial, now_s):
                self._to_repeat.add((key, message.run))
            self.wake.set()
        elif run and isinstance(message, ViewMessage):
            run.update(message, now_s)
        elif run and isinstance(message, PiecesMessage):
            run.bed = message.bed
        self._show(key)

    def _listing(self, key: str) -> Listing:
        if key not in self._listings and len(self._listings) >= MAX_TABLES:
            raise MessageError(f"is from one table more than the {MAX_TABLES} that a hall takes")
        return self._listings.setdefault(key, Listing())

    def _take_in(self, line: Line, key: str, message: LogMessage | RoundsMessage) -> None:
        if isinstance(message, RoundsMessage):
            self._log_sync.take_rounds(message)
            self._club_changed = True
            return
        try:
            taken, after = self._log_sync.take_log(message, self._clock())
        except MessageError as error:
            self._report_message(key, "log", error)
            return
        self._club_changed |= taken.finished
        for notice in taken.notices:
            self._report(f"Table {quoted(message.name)} {notice}")
        if after is not None:
            self._fetching |= taken.finished
            _ask(line, key, message.run, after)

    def _write(self, writing: Callable[[], None]) -> None:
        """Write to the store, and report a failure. A full disk stops the history, and not the wall."""
        try:
            writing()
        except StoreError as error:
            self._report(str(error).replace(str(self._store.path), "The hall's store"))  # Anyone may read the wall.

    def _report_message(self, key: str, leaf: str, error: MessageError) -> None:
        self._report(f"A message on {quoted(f'{key}/{leaf}')} was ignored, as it {error}.")

    def _report(self, sentence: str) -> None:
        with self._lock:
            self._notices.add(sentence, self._clock())
        self.wake.set()

    def _show(self, key: str) -> None:
        table = self._listings[key].settle()
        if table and table.duplicate:
            twice = f"Two tables are called {quoted(table.name)}, and only the first is shown: rename one with --table."
            self._notices.add(twice, self._clock())
        self._wall.show_table(key, table)

    def _show_hall(self) -> None:
        self._wall.show_hall(self._trouble, self._notices.standing(self._clock()))


def _ask(line: Line, key: str, run: str, after: int | None) -> None:
    line.send(topic_of(key, "ask"), encode({"run": run, "after": after}))
