"""What a table streams to its pages."""

import logging
import time
from collections.abc import Callable, Iterator

from carromcam.dashboard.server.streams import Streams, Viewer, event_text
from carromcam.dashboard.table import Table, TableView
from carromcam.dashboard.views.club import lobby_json
from carromcam.dashboard.views.control import control_json
from carromcam.dashboard.views.scoreboard import bed_json, scoreboard_json

PARTS: dict[str, Callable[[TableView], object]] = {
    "scoreboard": scoreboard_json,
    "bed": lambda view: bed_json(view.bed),  # Apart, as it changes many times a second.
    "club": lambda view: lobby_json(view.desk.club),
    "control": control_json,
}


class Updates(Streams):
    """The event streams of one table. Only the parts that somebody wants are written."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._sources: dict[str, object] = {}  # What each part's event was written from.
        table.on_change(self._write)

    def cue(self, name: str) -> None:
        """Ask the screens that are open now to do something, such as replay the last stroke."""
        with self._lock:
            self._publish({"cue": event_text("cue", {"do": name, "at": time.time()})})

    def stream(self, viewer: Viewer) -> Iterator[bytes]:
        self._write()  # Nobody may have wanted these parts until now.
        yield from super().stream(viewer)

    def _write(self) -> None:
        """Publish each part that somebody wants, if what it is made from has changed."""
        with self._lock:
            view, wanted = self._table.view, {name for viewer in self._viewers for name in viewer.parts}
            own: dict[str, object] = {"bed": view.bed, "club": view.desk.club}
            sources = {name: own.get(name, view._replace(bed=None)) for name in wanted}
            stale = [name for name in wanted if name not in self._sources or self._sources[name] != sources[name]]
            try:
                self._publish({name: event_text(name, PARTS[name](view)) for name in stale})
                self._sources = sources
            except Exception:  # The scoring must go on, and no screen may take an old score for the latest.
                logging.getLogger(__name__).exception("The live streams have stopped, so the pages will poll.")
                self.close()
