"""What a table streams to its pages, and to the wall."""

import logging
import time
from collections.abc import Callable, Iterable

from carromcam.dashboard.server.streams import event_text
from carromcam.dashboard.table import Table, TableView
from carromcam.dashboard.views.club import lobby_json
from carromcam.dashboard.views.control import control_json
from carromcam.dashboard.views.scoreboard import bed_json, scoreboard_json
from carromcam.dashboard.wall.needs import needs_of
from carromcam.dashboard.wall.wall import HeardTable, Wall

PARTS: dict[str, Callable[[TableView], object]] = {
    "scoreboard": scoreboard_json,
    "bed": lambda view: bed_json(view.bed),  # Apart, as it changes many times a second.
    "club": lambda view: lobby_json(view.desk.club),
    "control": control_json,
}


class Updates:
    """The events of one table. Only the parts that somebody wants are written."""

    def __init__(self, table: Table, wall: Wall) -> None:
        self._table, self._wall, self._key = table, wall, str(table.desk.number)
        self._sources: dict[str, object] = {}  # What each part's event was written from.
        self._on_wall: TableView | None = None
        self._closed = False
        table.on_change(self.write)

    def streamed(self, parts: Iterable[str]) -> list[str]:
        """The names under which this table's parts are streamed."""
        return [f"{part}/{self._key}" for part in parts]

    def cue(self, name: str) -> None:
        """Ask the screens that are open now to do something, such as replay the last stroke."""
        with self._wall.lock:
            self._wall.publish({f"cue/{self._key}": event_text("cue", {"do": name, "at": time.time()})})

    def write(self) -> None:
        """Publish each part that somebody wants, if what it is made from has changed."""
        with self._wall.lock:
            view, streamed = self._table.view, self._wall.wanted()
            wanted = [name for name in PARTS if f"{name}/{self._key}" in streamed]
            own: dict[str, object] = {"bed": view.bed, "club": view.desk.club}
            sources = {name: own.get(name, view._replace(bed=None)) for name in wanted}
            stale = [name for name in wanted if name not in self._sources or self._sources[name] != sources[name]]
            try:
                if streamed & {"tiles", "hall"}:
                    self.show_on_wall()
                self._wall.publish({f"{name}/{self._key}": event_text(name, PARTS[name](view)) for name in stale})
                self._sources = sources
            except Exception:  # The scoring must go on, and no screen may take an old score for the latest.
                logging.getLogger(__name__).exception("The live streams have stopped, so the pages will poll.")
                self._wall.close()

    def show_on_wall(self) -> None:
        with self._wall.lock:
            if (view := self._table.view._replace(bed=None)) != self._on_wall and not self._closed:
                self._on_wall, number = view, self._table.desk.number
                shown = (view.sheet.state.to_json(), scoreboard_json(view), needs_of(view))
                heard = HeardTable(view.desk.table or f"Table {number}", *shown, online=True, number=number)  # type: ignore[arg-type]
                self._wall.show_table(self._key, heard)

    def close(self) -> None:
        with self._wall.lock:
            self._closed = True
            self._wall.show_table(self._key, None)
