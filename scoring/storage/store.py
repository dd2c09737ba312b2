"""Keeps match logs in one SQLite file. An event that was acknowledged survives a crash or a power cut."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from platformdirs import user_data_path

from carromcam.scoring.errors import LogError, StoreError, quoted
from carromcam.scoring.log.codec import action_from_json, action_to_json, checksum
from carromcam.scoring.log.events import Event, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import ListedMatch
from carromcam.scoring.rules.settings import CLUB, Rules
from carromcam.scoring.storage import schema
from carromcam.scoring.storage.database import DAMAGED
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.terms import Source

FILE_NAME = "matches.sqlite3"
_COLUMNS = "position, id, match_id, sequence, key, action, source, wall_s, video_s, evidence, checksum"


class LogMark(NamedTuple):
    """A place in a table's log, and the event there. A table that is restored fills old places with new events."""

    position: int
    event_id: str


class StoredEvent(NamedTuple):
    """An event and its place in a table's log.

    `follows` is the id of the event before it in its match. `event` is None if it cannot be read.
    """

    mark: LogMark
    follows: str | None
    event: Event | None


def data_folder(given: Path | None = None) -> Path:
    return given or user_data_path("carromcam", appauthor=False)


class Store(MatchRecords):
    """The matches in a data folder: the user's own by default. Safe to use from several threads.

    Everything here, and `record` on the matches that it gives, raises `StoreError` when the file fails.
    """

    def __init__(self, folder: Path | None = None) -> None:
        # One object for each match, or two threads would write rival versions of it.
        self._in_use: WeakValueDictionary[str, MatchLog] = WeakValueDictionary()
        super().__init__(data_folder(folder) / FILE_NAME, schema.FORMAT)

    def start_match(
        self,
        rules: Rules = CLUB,
        doubles: bool = False,
        *,
        players: tuple[str, ...] = (),
        source: Source = Source.PERSON,
    ) -> MatchLog:
        return self.start_as(SetUp(rules, doubles, players), source)

    def start_as(self, set_up: SetUp, source: Source, *, at_first_table: bool = True) -> MatchLog:
        with self._lock:
            set_up = self.naming.to_log(set_up, None) if self.naming else set_up
            opening = MatchLog.set_up_as(set_up, source).events
            if at_first_table:
                self._save(list(opening))
            else:
                self.adopt(opening)
            match = self._in_use[opening[0].match_id] = MatchLog(opening, self._save, lambda: self.naming)
            match.run_clock(True)
            return match

    def adopt(self, events: Sequence[Event]) -> None:
        match_id = events[0].match_id
        with self._lock:
            if not self.has_match(match_id):
                self.run("INSERT OR IGNORE INTO adopted VALUES (?)", (match_id,))
                self._save(list(events))

    def has_match(self, match_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM events WHERE match_id = ? AND sequence = 0", (match_id,)))

    def match(self, match_id: str) -> MatchLog:
        with self._explained():
            if (match := self._in_use.get(match_id)) is None:
                match = self._in_use[match_id] = self._load(self._database, match_id)
            return match

    def latest_match(self) -> MatchLog | None:
        """The match that was started last at the first table, finished or not."""
        query = "SELECT match_id FROM events WHERE sequence = 0 AND match_id NOT IN adopted ORDER BY position DESC"
        return next((self.match(match_id) for (match_id,) in self.run(f"{query} LIMIT 1")), None)

    def match_ids(self, limit: int | None = None) -> list[str]:
        """The matches' ids, newest first."""
        query = "SELECT match_id FROM events WHERE sequence = 0 ORDER BY position DESC LIMIT ?"
        return [match_id for (match_id,) in self.run(query, (-1 if limit is None else limit,))]

    def matches_changed_after(self, position: int) -> list[ListedMatch]:
        """The matches changed since this position, in the order of their openings, whatever the clock said."""
        touched = "AND match_id IN (SELECT match_id FROM events WHERE position > ?)" if position else ""
        query = (
            "SELECT match_id, position,"
            " (SELECT position FROM events WHERE match_id = opening.match_id ORDER BY sequence DESC LIMIT 1)"
            f" FROM events AS opening WHERE sequence = 0 {touched}"
        )
        rows = sorted(self.run(query, (position,) if position else ()), key=lambda row: row[1])
        return [ListedMatch(match_id, last or opened, (opened,)) for match_id, opened, last in rows]

    @property
    def last_position(self) -> int:
        """The number of the last event. Events count from 1 in the order of their saving, across all matches."""
        return int(self.run("SELECT coalesce(max(position), 0) FROM events")[0][0])

    def marks(self, position: int) -> list[LogMark]:
        """The mark at this position, then ever sparser ones before it. A copy that has one has all events before it."""
        positions = [position, *(position - 2**n for n in range(position.bit_length()))]
        query = f"SELECT position, id FROM events WHERE position IN ({','.join('?' * len(positions))})"
        return [LogMark(*row) for row in self.run(f"{query} ORDER BY position DESC", positions)]

    def events_after(self, position: int, most: int) -> list[StoredEvent]:
        query = (
            f"SELECT (SELECT id FROM events WHERE match_id = e.match_id AND sequence = e.sequence - 1),"
            f" {_COLUMNS} FROM events AS e WHERE position > ? ORDER BY position LIMIT ?"
        )
        found = []
        for follows, *row in self.run(query, (position, most)):
            event = None
            with suppress(ValueError):  # A damaged event must not hold up all that come after it.
                event = _from_row(tuple(row), row[3])
            found.append(StoredEvent(LogMark(row[0], row[1]), follows, event))
        return found

    def keep(self, name: str, value: str | None) -> None:
        """Remember one of the table's own settings, or with None forget it."""
        if value is None:
            self.run("DELETE FROM kept WHERE name = ?", (name,))
        else:
            self.run("INSERT OR REPLACE INTO kept VALUES (?, ?, ?)", (name, value, schema.row_sum(name, value)))

    def recall(self, name: str) -> str | None:
        """A setting that `keep` saved. None if there is none, or it is damaged."""
        rows = self.run("SELECT value, checksum FROM kept WHERE name = ?", (name,))
        return next((str(value) for value, kept_sum in rows if kept_sum == schema.row_sum(name, value)), None)

    def _save(self, events: list[Event]) -> None:
        with self._transaction():
            rows = [_to_row(position, event) for position, event in enumerate(events, self.last_position + 1)]
            self._database.executemany(f"INSERT INTO events ({_COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?,?)", rows)

    def _load(self, database: sqlite3.Connection, match_id: str) -> MatchLog:
        query = f"SELECT {_COLUMNS} FROM events WHERE match_id = ? ORDER BY sequence"
        rows = database.execute(query, (match_id,)).fetchall()
        if not rows:
            raise StoreError(f"{self.path} has no match {quoted(match_id)}: check the id.")
        # By way of another index. A damaged one could hide the last events, and no checksum would tell.
        query = "SELECT count(*) FROM events WHERE match_id = ? AND key >= ''"
        if database.execute(query, (match_id,)).fetchone() != (len(rows),):
            raise StoreError(f"{self.path} {DAMAGED}")
        try:
            return MatchLog(
                [_from_row(row, sequence) for sequence, row in enumerate(rows)], self._save, lambda: self.naming
            )
        except (ValueError, LogError):
            raise StoreError(f"{self.path} {DAMAGED}") from None

    def _inspect(self, database: sqlite3.Connection) -> None:
        """Make the checks that take the same time at any size. The rest is checked as each match is read."""
        super()._inspect(database)
        version = schema.version_of(database)
        if version:
            # The last event, by way of every index that the next one will be written to.
            database.execute(
                "SELECT (SELECT position FROM events WHERE id = last.id),"
                " (SELECT position FROM events WHERE match_id = last.match_id AND sequence = last.sequence),"
                " (SELECT position FROM events WHERE match_id = last.match_id AND key = last.key),"
                " (SELECT max(position) FROM events WHERE sequence = 0)"
                " FROM events AS last ORDER BY position DESC LIMIT 1"
            ).fetchall()
        if 0 < version < len(schema.MIGRATIONS):  # A migration writes, so first read what would be read straight after.
            for (match_id,) in database.execute("SELECT match_id FROM events ORDER BY position DESC LIMIT 1"):
                self._load(database, match_id)


def _to_row(position: int, event: Event) -> tuple[Any, ...]:
    action, evidence = json.dumps(action_to_json(event.action)), json.dumps(event.evidence)
    where = (position, event.id, event.match_id, event.sequence, event.key)
    row = (*where, action, event.source.value, event.wall_s, event.video_s, evidence)
    return (*row, schema.row_sum(*row))


def _from_row(row: tuple[Any, ...], expected_sequence: int) -> Event:
    _, event_id, match_id, sequence, key, action, source, wall_s, video_s, evidence, kept_sum = row
    # Before version 4 a checksum was of only three columns.
    is_sound = kept_sum == schema.row_sum(*row[:-1]) or kept_sum == checksum(f"{event_id}{action}{evidence}")
    if sequence != expected_sequence or not is_sound:
        raise ValueError("an event is missing or altered")
    action = action_from_json(json.loads(action))
    return Event(event_id, match_id, sequence, key, action, Source(source), wall_s, video_s, json.loads(evidence))
