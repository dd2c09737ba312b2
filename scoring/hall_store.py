"""Keeps a hall's copy of every table's log in one SQLite file.

An event names the one that it follows, so the events of a match form a tree. It is a plain line unless a table was
restored from a backup, or copied to another computer, and then played on. A match is one tip of that tree.
"""

import json
from collections import OrderedDict
from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scoring.codec import action_from_json, action_to_json, checksum
from scoring.database import DAMAGED, Database
from scoring.errors import LogError, ScoringError, StoreError, quoted
from scoring.events import Event, SetUp
from scoring.match import Match
from scoring.schema import Format
from scoring.store import Logged, Mark, data_folder
from scoring.words import Source

FILE_NAME = "hall.sqlite3"
APPLICATION_ID = 0x43524D48  # "CRMH"
MAX_EVENTS_IN_A_MATCH = 20_000  # A long match has some 700.
MATCHES_IN_MEMORY = 256  # More than there can be tables, so that a stroke never has its match read and scored again.

# Step n takes a store from version n to n + 1. Never edit a step: add one, and a fixture of the new version.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE events (
            id TEXT PRIMARY KEY,
            follows TEXT,
            origin TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            action TEXT NOT NULL,
            source TEXT NOT NULL,
            wall_s REAL NOT NULL,
            video_s REAL,
            checksum INTEGER NOT NULL
        )""",
        "CREATE INDEX branches ON events (origin, sequence)",
        # The places in the tables' logs that have been taken in. Each vouches for all before it in its log.
        "CREATE TABLE marks (position INTEGER, event_id TEXT, PRIMARY KEY (position, event_id)) WITHOUT ROWID",
        # `origin` is the match's id at its table. `position` rises with every change to any match.
        """CREATE TABLE matches (
            id TEXT PRIMARY KEY,
            origin TEXT NOT NULL,
            tip TEXT NOT NULL,
            table_key TEXT NOT NULL,
            run TEXT NOT NULL,
            position INTEGER NOT NULL UNIQUE
        )""",
        "CREATE INDEX versions ON matches (origin)",
        "CREATE TABLE results (match_id TEXT PRIMARY KEY, position INTEGER NOT NULL, result TEXT NOT NULL)",
        """CREATE TABLE rounds (
            id TEXT PRIMARY KEY, player TEXT NOT NULL, started_s REAL NOT NULL, steps TEXT NOT NULL, cleared_in INTEGER
        )""",
        # What each table last showed, as its message. There is none once the table has been forgotten.
        "CREATE TABLE tables (key TEXT PRIMARY KEY, view BLOB)",
    ),
    (),  # A set-up names its rules' edition, as in a table's store.
]
FORMAT = Format(APPLICATION_ID, MIGRATIONS)

_LINE = """
    WITH RECURSIVE line AS (
        SELECT * FROM events WHERE id = ?
        UNION ALL SELECT events.* FROM events JOIN line ON events.id = line.follows AND events.sequence < line.sequence
    ) SELECT id, sequence, action, source, wall_s, video_s, checksum FROM line ORDER BY sequence
"""


class Sender(NamedTuple):
    """A table, this run of its program, and any other runs that are going on under the same name."""

    table_key: str
    run: str
    namesakes: Collection[str] = ()


class Taken(NamedTuple):
    """`finished` says whether a finished match was touched; `notices` are sentences about what was odd."""

    finished: bool
    notices: list[str]


class _Version(NamedTuple):
    id: str
    tip: str
    table_key: str
    run: str


class HallStore(Database):
    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(data_folder(folder) / FILE_NAME, FORMAT)
        self._recent: OrderedDict[str, Match] = OrderedDict()
        # A power cut may then undo the last moments, but only whole, and the tables are asked for those again.
        self.run("PRAGMA synchronous = NORMAL")

    def has(self, mark: Mark) -> bool:
        return bool(self.run("SELECT 1 FROM marks WHERE position = ? AND event_id = ?", mark))

    def take(self, entries: Sequence[Logged], sender: Sender) -> Taken:
        """Add a stretch of a table's log that follows on from what is here. Events that are here already do nothing."""
        finished, notices = False, list[str]()
        try:
            with self._transaction():
                self._database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [e.mark for e in entries])
                news = [entry for entry in entries if not self._has_event(entry.mark.event_id)]
                for _, stretch in groupby(news, key=lambda entry: entry.event and entry.event.match_id):
                    try:
                        finished |= self._add(list(stretch), sender, notices)
                    except StoreError:
                        raise
                    except ScoringError as error:
                        notices.append(f"sent part of a match that cannot be scored, which was left out. {error}")
        except BaseException:
            with self._lock:
                self._recent.clear()  # They may be ahead of the file.
            raise
        return Taken(finished, notices)

    def has_match(self, match_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM matches WHERE id = ?", (match_id,)))

    def match(self, match_id: str) -> Match:
        """Only for reading: corrections are made at the table."""
        with self._lock:
            if match_id not in self._recent:
                if not (tips := self.run("SELECT tip FROM matches WHERE id = ?", (match_id,))):
                    raise StoreError(f"{self.path} has no match {quoted(match_id)}: check the id.")
                return self._remember(Match(self._line(tips[0][0], match_id)))
            return self._remember(self._recent[match_id])

    def matches_changed_after(self, position: int) -> list[tuple[str, int]]:
        return self.run("SELECT id, position FROM matches WHERE position > ? ORDER BY position", (position,))

    def views(self) -> dict[str, bytes | None]:
        """By table. A forgotten one has None."""
        return dict(self.run("SELECT key, view FROM tables"))

    def keep_view(self, table_key: str, view: bytes | None) -> None:
        self.run("INSERT OR REPLACE INTO tables VALUES (?, ?)", (table_key, view))

    def _has_event(self, event_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM events WHERE id = ?", (event_id,)))

    def _add(self, stretch: list[Logged], sender: Sender, notices: list[str]) -> bool:
        """New events of one match. It raises before it writes, and says whether the match is or was finished."""
        events, follows = self._in_line(stretch), stretch[0].follows
        origin = events[0].match_id
        query = "SELECT id, tip, table_key, run FROM matches WHERE origin = ? ORDER BY position DESC"
        versions = [_Version(*row) for row in self.run(query, (origin,))]
        if continued := next((version for version in versions if version.tip == follows), None):
            match = self.match(continued.id)
            was_finished = bool(match.state.winner)
            match.catch_up([*match.events, *events])
        elif follows is None:
            if versions:
                raise LogError("It has been started twice.")
            match, was_finished = Match(events), False
        else:
            match_id = self._replaced_by_fork(versions, events[0], follows, sender) or events[0].id
            match, was_finished = Match([*self._line(follows, match_id), *events]), True
            notices.append(
                "has gone on from an earlier point of a match, as after a restore: the history now has its version."
                if self.has_match(match_id)
                else "has gone on with a match that was copied from another table: the history has both."
            )
        self._write(stretch, match, sender)
        return was_finished or bool(match.state.winner)

    def _in_line(self, stretch: list[Logged]) -> list[Event]:
        """Raises `LogError` unless each event follows the last, and the first is an opening or follows one here."""
        query = "SELECT id, origin, sequence FROM events WHERE id = ?"
        last, events = next(iter(self.run(query, (stretch[0].follows,))), None), []
        for _, follows, event in stretch:
            if event is None:
                raise LogError("An event is damaged in the table's own store.")
            opens = last is None and follows is None and event.sequence == 0 and isinstance(event.action, SetUp)
            if not (opens or last == (follows, event.match_id, event.sequence - 1)):
                raise LogError("An earlier event of it is missing.")
            if event.sequence >= MAX_EVENTS_IN_A_MATCH:
                raise LogError(f"A match has at most {MAX_EVENTS_IN_A_MATCH:,} events: start a new one.")
            last = (event.id, event.match_id, event.sequence)
            events.append(event)
        return events

    def _replaced_by_fork(self, versions: list[_Version], first: Event, follows: str, sender: Sender) -> str | None:
        """The match that a new branch is a retelling of. None if it is another match, played at another table."""
        if Match(self._line(follows, first.match_id)).state.winner:  # Both branches are only corrections.
            return next((v.id for v in versions if any(e.id == follows for e in self.match(v.id).events)), None) or (
                versions[0].id
            )
        query = "SELECT 1 FROM events WHERE origin = ? AND sequence = ? AND follows = ?"
        if not self.run(query, (first.match_id, first.sequence, follows)):
            return None  # A branch that was replaced has grown, so it had a table of its own all along.
        own = (v.id for v in versions if v.table_key == sender.table_key and v.run not in sender.namesakes)
        return next(own, None)

    def _write(self, stretch: list[Logged], match: Match, sender: Sender) -> None:
        rows = []
        for _, follows, event in stretch:
            assert event
            action = json.dumps(action_to_json(event.action))
            where = (event.id, follows, event.match_id, event.sequence)
            rows.append((*where, action, event.source.value, event.wall_s, event.video_s, checksum(event.id, action)))
        self._database.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?,?,?)", rows)
        self._database.execute(
            "INSERT OR REPLACE INTO matches VALUES (?,?,?,?,?, (SELECT coalesce(max(position), 0) + 1 FROM matches))",
            (match.id, rows[-1][2], rows[-1][0], sender.table_key, sender.run),
        )
        self._remember(match)

    def _line(self, tip: str, match_id: str) -> list[Event]:
        """The events from the opening to this one."""
        events: list[Event] = []
        try:
            for event_id, sequence, action, source, wall_s, video_s, kept_sum in self.run(_LINE, (tip,)):
                if sequence != len(events) or kept_sum != checksum(event_id, action):
                    raise ValueError("an event is missing or altered")
                done = action_from_json(json.loads(action))
                events.append(Event(event_id, match_id, sequence, event_id, done, Source(source), wall_s, video_s))
        except ValueError:
            events.clear()
        if not events:
            raise StoreError(f"{self.path} {DAMAGED}")
        return events

    def _remember(self, match: Match) -> Match:
        self._recent[match.id] = match
        self._recent.move_to_end(match.id)
        if len(self._recent) > MATCHES_IN_MEMORY:
            self._recent.popitem(last=False)
        return match
