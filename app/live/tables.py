"""The tables of one `live`, each with its own hardware and its own thread that scores."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from carromcam.dashboard.api.tables import OpenTable
from carromcam.dashboard.api.updates import Updates
from carromcam.dashboard.server.live_pictures import LivePictures
from carromcam.dashboard.views.news import venue_news_json
from carromcam.dashboard.wall.wall import Wall
from carromcam.live.equipment import RigEquipment
from carromcam.live.rig.rig import Rig
from carromcam.live.table import LiveTable
from carromcam.scoring.club.venue import Venue

# Scores a table until the event is set.
Work = Callable[[LiveTable, threading.Event], None]


class LiveTables:
    """The dashboard's `Tables`. It opens and closes tables as the venue does."""

    def __init__(self, venue: Venue, rig_for: Callable[[int], Rig]) -> None:
        self.venue, self.wall, self._rig_for = venue, Wall(), rig_for
        self.open: dict[int, OpenTable] = {}  # Replaced whole, never changed.
        self.live: dict[int, LiveTable] = {}  # Likewise.
        self.quota_bytes: int | None = None  # Of the recordings, while they are being made.
        self._work: Work | None = None
        self._stops: dict[int, threading.Event] = {}
        self._threads: list[threading.Thread] = []
        self._failures: SimpleQueue[BaseException] = SimpleQueue()
        self.wall.show_hall(None, [])
        venue.on_news(self._follow_venue)
        venue.follow()

    @contextmanager
    def scoring(self, work: Work) -> Iterator[None]:
        """Run `work` for each table that is open, or opens, until the block ends."""
        try:
            with self.venue.club.lock:
                self._work = work
                self._start_threads()
            yield
        finally:
            with self.venue.club.lock:
                self._work = None
                for stop in self._stops.values():
                    stop.set()
            for thread in self._threads:
                thread.join()

    def record(self, quota_bytes: int | None) -> None:
        """Have every table record its camera, within one quota. With None, they stop."""
        with self.venue.club.lock:
            self.quota_bytes, tables = quota_bytes, list(self.live.values())
        for table in tables:
            table.rig.record(quota_bytes)

    def wait(self, timeout_s: float) -> None:
        """Wait for so long, or raise what a table's thread has failed with."""
        try:
            failure = self._failures.get(timeout=timeout_s)
        except Empty:
            return
        raise failure

    def _follow_venue(self) -> None:
        desks = self.venue.desks
        for number in [number for number, table in self.live.items() if desks.get(number) is not table.desk]:
            self.open[number].updates.close()
            self._stops.pop(number, threading.Event()).set()  # Its thread may be waiting for the lock that is held.
        kept = {number: table for number, table in self.live.items() if desks.get(number) is table.desk}
        self.live = {
            number: kept.get(number) or LiveTable(desk, self._rig_for(number)) for number, desk in desks.items()
        }
        self.open = {n: self.open[n] if n in kept else self._opened(table) for n, table in self.live.items()}
        self._start_threads()
        self.wall.show_news(venue_news_json(self.venue))

    def _opened(self, table: LiveTable) -> OpenTable:
        table.rig.record(self.quota_bytes)
        equipment = RigEquipment(table.rig, table, lambda: [it.rig for it in self.live.values() if it is not table])
        updates = Updates(table, self.wall)
        updates.write()
        return OpenTable(table, equipment, updates, LivePictures(equipment.live_picture))

    def _start_threads(self) -> None:
        for number in self.live.keys() - self._stops.keys() if self._work else ():
            self._stops[number] = threading.Event()
            arguments = (self._work, self.live[number], self._stops[number])
            thread = threading.Thread(target=self._run, args=arguments, name=f"table {number}", daemon=True)
            self._threads = [*(it for it in self._threads if it.is_alive()), thread]
            thread.start()

    def _run(self, work: Work, table: LiveTable, stop: threading.Event) -> None:
        try:
            work(table, stop)
        except BaseException as failure:  # noqa: BLE001, as `wait` raises it again
            self._failures.put(failure)
