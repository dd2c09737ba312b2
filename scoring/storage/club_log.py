"""Keeps what a club's managers have done, such as to the roster or a tournament, as lists of changes that only grow."""

import time
import uuid
from collections.abc import Sequence

from carromcam.scoring.storage.database import Database
from carromcam.scoring.storage.schema import row_sum

_COLUMNS = "id, follows, topic, changes, wall_s"


class ClubLog:
    """The changes in a store, as JSON texts by topic. Use it from one thread at a time.

    Each row names the one before it in its topic. So a damaged row ends its topic there, and no later change is applied
    to a state that it was not made for. `damaged` has the row ids of the damaged ones.
    """

    def __init__(self, store: Database) -> None:
        self._store = store
        self._changes: dict[str, list[str]] = {}
        self._last: dict[str, str] = {}
        self._ids: set[str] = set()
        self._changed_s: dict[str, float] = {}
        self.damaged: list[int] = []
        for row_id, *row, kept_sum in store.run(f"SELECT rowid, {_COLUMNS}, checksum FROM club_log ORDER BY rowid"):
            if kept_sum != row_sum(*row):
                self.damaged.append(row_id)
            elif row[1] == self._last.get(row[2], ""):
                self._take(row[0], *row[2:])

    def topics(self, prefix: str) -> list[str]:
        """The topics that start so, the oldest first."""
        return [topic for topic in self._changes if topic.startswith(prefix)]

    def changes(self, topic: str) -> list[str]:
        return list(self._changes.get(topic, ()))

    def changed_s(self, topic: str) -> float:
        """The Unix time of the topic's last change."""
        return self._changed_s.get(topic, 0.0)

    def has_key(self, key: str | None) -> bool:
        return key in self._ids

    def add(self, topic: str, changes: Sequence[str], key: str | None = None) -> None:
        """Save these changes, all or none. Each is one line of JSON."""
        if changes:
            row = (key or uuid.uuid4().hex, self._last.get(topic, ""), topic, "\n".join(changes), time.time())
            self._store.run(f"INSERT INTO club_log ({_COLUMNS}, checksum) VALUES (?,?,?,?,?,?)", (*row, row_sum(*row)))
            self._take(row[0], *row[2:])

    def _take(self, row_id: str, topic: str, lines: str, wall_s: float) -> None:
        self._changed_s[topic] = wall_s
        self._changes.setdefault(topic, []).extend(lines.split("\n"))
        self._last[topic] = row_id
        self._ids.add(row_id)
