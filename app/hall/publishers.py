"""Publishes each of a computer's tables under its own name, as tables come and go."""

from collections.abc import Mapping
from contextlib import ExitStack

from carromcam.dashboard.table import Table
from carromcam.dashboard.wall.names import table_key
from carromcam.hall.broker import Broker
from carromcam.hall.link import Link
from carromcam.hall.publisher import Publisher
from carromcam.hall.topics import topic_of
from carromcam.system.terminal import say


class Publishers:
    """A link to the broker for each table. With no broker there are none. Use it from one thread."""

    def __init__(self, broker: Broker | None) -> None:
        self._broker = broker
        self._links: dict[tuple[str, Table], ExitStack] = {}

    def follow(self, tables: Mapping[str, Table]) -> None:
        """Publish these tables, by name, and no others."""
        for gone in self._links.keys() - tables.items():
            self._links.pop(gone).close()
        for name, table in tables.items():
            if self._broker and (name, table) not in self._links:
                say(f"Publishing to {self._broker}, under {topic_of(table_key(name), '')}")
                self._links[name, table] = ExitStack()
                self._links[name, table].enter_context(Link(self._broker, Publisher(name, table)))

    def close(self) -> None:
        self.follow({})
