"""Keeps open pages up to date, by server-sent events."""

import json
import threading
from collections.abc import Iterator

from dashboard.scoreboard import bed_json, scoreboard_json
from dashboard.table import Table, TableView

MAX_STREAMS = 120  # Each holds a thread of the server. Pages beyond these poll.
HEARTBEAT_S = 2.0  # It also frees the thread of a page that has gone. The page takes three missed for a lost link.


class Updates:
    """A stream always sends the latest view, never a backlog, so a viewer that stops reading slows nobody."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._news = threading.Condition()
        self._places = threading.BoundedSemaphore(MAX_STREAMS)
        self._closed = False
        self._written: tuple[TableView, dict[str, str]] | None = None
        table.on_change(self._wake)

    def take_place(self) -> bool:
        """Whether another stream may start. If so, call `free_place` when it has ended."""
        return not self._closed and self._places.acquire(blocking=False)

    def free_place(self) -> None:
        self._places.release()

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        self._wake()

    def stream(self) -> Iterator[str]:
        """An event for each part of the page at the start, and again whenever that part changes."""
        view, sent = self._table.view, dict[str, str]()
        while not self._closed:
            parts = self._parts(view)
            changed = "".join(_event(name, text) for name, text in parts.items() if sent.get(name) != text)
            yield changed or _event("heartbeat", "null")
            view, sent = self._next_view(view), parts

    def _next_view(self, view: TableView) -> TableView:
        with self._news:
            self._news.wait_for(lambda: self._closed or self._table.view is not view, HEARTBEAT_S)
        return self._table.view

    def _parts(self, view: TableView) -> dict[str, str]:
        """Written once for all viewers. Two threads that race merely both write it."""
        written = self._written
        if written is None or written[0] is not view:
            written = self._written = view, {name: json.dumps(part) for name, part in page_parts(view).items()}
        return written[1]

    def _wake(self) -> None:
        with self._news:
            self._news.notify_all()


def page_parts(view: TableView) -> dict[str, object]:
    """The bed is apart, as it changes many times a second."""
    return {"bed": bed_json(view.bed), "scoreboard": scoreboard_json(view)}


def _event(name: str, text: str) -> str:
    return f"event: {name}\ndata: {text}\n\n"
