"""Keeps a hall's copy of every table's log in one SQLite file.

An event names the one that it follows, so the events of a match form a tree. It is a plain line unless a table was
restored from a backup, or copied to another computer, and then played on. Each tip of that tree is a version
of the match. All are kept, and one counts.
"""

import json
import time
from collections import OrderedDict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from carromcam.scoring.errors import LogError, MovedOnError, ScoringError, StoreError, quoted
from carromcam.scoring.log.codec import action_from_json, action_to_json, checksum
from carromcam.scoring.log.events import Event, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import ListedMatch, Result
from carromcam.scoring.storage.database import DAMAGED
from carromcam.scoring.storage.hall_schema import FORMAT
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.storage.schema import row_sum
from carromcam.scoring.storage.store import LogMark, StoredEvent, data_folder
from carromcam.scoring.storage.versions import shared_events, supersedes
from carromcam.scoring.terms import Source

FILE_NAME = "hall.sqlite3"
MAX_EVENTS_IN_A_MATCH = 20_000  # A long match has some 700.
MATCHES_IN_MEMORY = 256  # More than there can be tables, so that a stroke never has its match read and scored again.
WRONG_CLOCK_S = 600  # A table's clock that is further than this from the hall's is not believed.


_LINE = """
    WITH RECURSIVE line AS (
        SELECT * FROM events WHERE id = ?
        UNION ALL SELECT events.* FROM events JOIN line ON events.id = line.follows AND events.sequence < line.sequence
    ) SELECT * FROM line ORDER BY sequence
"""
_NEXT_POSITION = "(SELECT coalesce(max(position), 0) + 1 FROM matches)"


class TakenEvents(NamedTuple):
    """What came of taking in a stretch of a table's log.

    `finished` says whether a match with a result was touched; `notices` are sentences about what was odd.
    """

    finished: bool
    notices: list[str]


class _Version(NamedTuple):
    """One of the logs that a hall has of a match. `tip` is the id of its last event."""

    id: str
    tip: str
    order_s: float
    other_version: bool


class _DamagedError(StoreError):
    """An error in reading one match's events."""


class HallStore(MatchRecords):
    """A hall's copy of every table's matches, and of what each table last showed."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(data_folder(folder) / FILE_NAME, FORMAT)
        self._recent: OrderedDict[str, MatchLog] = OrderedDict()
        # A power cut may then undo the last moments, but only whole, and the tables are asked for those again.
        self.run("PRAGMA synchronous = NORMAL")

    def has(self, mark: LogMark) -> bool:
        return bool(self.run("SELECT 1 FROM marks WHERE position = ? AND event_id = ?", mark))

    def take(self, entries: Sequence[StoredEvent], after: LogMark | None, sent_s: float | None) -> TakenEvents:
        """Add the stretch of a table's log that comes after a mark that is here. Events already here do nothing.

        If the table's log ends with this stretch, `sent_s` is the time by its clock.
        """
        finished, notices = False, list[str]()
        stretches = [list(it) for _, it in groupby(entries, key=lambda entry: entry.event and entry.event.match_id)]
        try:
            with self._transaction():
                order_s = self._order_s_at(after)
                for stretch in stretches:
                    if (first := stretch[0].event) and first.sequence == 0:
                        order_s = self._order_s_of(first, order_s, sent_s if stretch is stretches[-1] else None)
                    marks = [(*entry.mark, order_s) for entry in stretch]
                    self._database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", marks)
                    if news := [entry for entry in stretch if not self._has_event(entry.mark.event_id)]:
                        finished |= self._add_or_say_why_not(news, order_s, notices)
        except BaseException:
            with self._lock:
                self._recent.clear()  # They may be ahead of the file.
            raise
        return TakenEvents(finished, notices)

    def adopt(self, events: Sequence[Event]) -> None:
        earlier = [None, *(event.id for event in events)]
        stretch = [StoredEvent(LogMark(0, it.id), follows, it) for follows, it in zip(earlier, events, strict=False)]
        with self._transaction():
            if not self.has_match(events[0].match_id):
                order_s = max(time.time(), self._latest_order_s())
                self._write(stretch, MatchLog(events), order_s, other_version=False)

    def has_match(self, match_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM matches WHERE id = ?", (match_id,)))

    def match(self, match_id: str) -> MatchLog:
        """A match's log, only for reading: corrections are made at the table."""
        with self._lock:
            if match_id not in self._recent:
                if not (tips := self.run("SELECT tip FROM matches WHERE id = ?", (match_id,))):
                    raise StoreError(f"{self.path} has no match {quoted(match_id)}: check the id.")
                return self._remember(MatchLog(self._line(tips[0][0], match_id)))
            return self._remember(self._recent[match_id])

    def matches_changed_after(self, position: int) -> list[ListedMatch]:
        query = (
            "SELECT id, position, CAST(order_s AS REAL), CAST(arrival AS INTEGER), other_version"
            " FROM matches WHERE position > ?"
        )
        found = [
            ListedMatch(match_id, changed, (order_s or 0.0, arrival or 0), bool(other_version))
            for match_id, changed, order_s, arrival, other_version in self.run(query, (position,))
        ]
        return sorted(found, key=lambda listed: listed.order)

    def is_other_version(self, match_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM matches WHERE id = ? AND other_version", (match_id,)))

    def count_version(self, match_id: str, last_event: str | None) -> str:
        """Have this version count in place of the one that does. Returns the id that it has from now on.

        Raises `MovedOnError` if `last_event` is given, and the version no longer ends with it.
        """
        with self._transaction():
            if last_event not in (None, self.match(match_id).events[-1].id):
                raise MovedOnError("This match changed just before your tap, so nothing was done. Look again.")
            if not self.is_other_version(match_id):
                return match_id
            ((origin,),) = self.run("SELECT origin FROM matches WHERE id = ?", (match_id,))
            counted = self._counted_beside(self.match(match_id), self._versions(origin))
            self._exchange(match_id, counted.id)
            return counted.id

    def views(self) -> dict[str, bytes | None]:
        """Each table's last view message, by the table's key. A forgotten table has None."""
        return dict(self.run("SELECT key, view FROM tables"))

    def keep_view(self, table_key: str, view: bytes | None) -> None:
        self.run("INSERT OR REPLACE INTO tables VALUES (?, ?)", (table_key, view))

    def _has_event(self, event_id: str) -> bool:
        return bool(self.run("SELECT 1 FROM events WHERE id = ?", (event_id,)))

    def _order_s_at(self, mark: LogMark | None) -> float:
        if mark is None:
            return 0.0
        query = "SELECT CAST(order_s AS REAL) FROM marks WHERE position = ? AND event_id = ? AND order_s NOT NULL"
        return next((float(order_s) for (order_s,) in self.run(query, mark)), self._latest_order_s())

    def _latest_order_s(self) -> float:
        return float(self.run("SELECT CAST(coalesce(max(order_s), 0) AS REAL) FROM matches")[0][0])

    def _order_s_of(self, opening: Event, previous_s: float, sent_s: float | None) -> float:
        """The time by which a match is placed among all tables' matches: never before the previous one of its own log.

        That is when it began, unless its table's clock cannot have been right. Then the table's latest match, which has
        a `sent_s`, goes after all the others, and an older one straight after the previous.
        """
        if versions := self._versions(opening.match_id):
            return max(previous_s, versions[0].order_s)
        now_s = max(time.time(), self._latest_order_s())  # The hall's own clock may be behind.
        is_behind = sent_s is not None and sent_s < time.time() - WRONG_CLOCK_S
        if previous_s <= opening.wall_s <= now_s + WRONG_CLOCK_S and not is_behind:
            return opening.wall_s
        return previous_s if sent_s is None else max(previous_s, now_s)

    def _versions(self, origin: str) -> list[_Version]:
        query = "SELECT id, tip, CAST(order_s AS REAL), other_version FROM matches WHERE origin = ? ORDER BY arrival"
        return [_Version(*row) for row in self.run(query, (origin,))]

    def _add_or_say_why_not(self, stretch: list[StoredEvent], order_s: float, notices: list[str]) -> bool:
        try:
            return self._add(stretch, order_s, notices)
        except _DamagedError:
            notices.append(
                "has gone on with a match that is damaged in the hall's store: restore the hall from a backup,"
                " and it fetches the rest again."
            )
        except StoreError:
            raise
        except ScoringError as error:
            notices.append(f"sent part of a match that cannot be scored, which was left out. {error}")
        return False

    def _add(self, stretch: list[StoredEvent], order_s: float, notices: list[str]) -> bool:
        """Add new events of one match, and return whether it has or had a result. It raises before it writes."""
        events, follows = self._in_line(stretch), stretch[0].follows
        versions = self._versions(events[0].match_id)
        continued = next((version for version in versions if version.tip == follows), None)
        if follows is None and versions:
            raise LogError("It has been started twice.")
        if follows is None:
            match = MatchLog(events)
            self._write(stretch, match, order_s, other_version=False)
            return bool(Result.of(match).winner)
        if continued and not continued.other_version:
            match = self.match(continued.id)
            had_result = bool(Result.of(match).winner)
            match.catch_up([*match.events, *events])
            self._write(stretch, match, order_s, other_version=False)
            return had_result or bool(Result.of(match).winner)
        match = MatchLog([*self._line(follows, continued.id if continued else events[0].id), *events])
        counted = self._counted_beside(match, versions)
        is_to_count = supersedes(match, counted, len(events))
        self._write(stretch, match, versions[0].order_s, other_version=True)
        if is_to_count:
            self._exchange(match.id, counted.id)
        if is_to_count or not continued:
            notices.append(
                "has gone on from an earlier point of a match, as after a restore. The history has both versions,"
                f" and the {'new' if is_to_count else 'earlier'} one counts."
            )
        return True

    def _counted_beside(self, other: MatchLog, versions: list[_Version]) -> MatchLog:
        """The version that counts. A store from before format 3 may count two: then the one most like the other."""
        if not (counted := [self.match(version.id) for version in versions if not version.other_version]):
            raise _DamagedError(f"{self.path} {DAMAGED}")
        return max(counted, key=lambda match: shared_events(match, other))

    def _exchange(self, match_id: str, other_id: str) -> None:
        """Swap two versions' logs, so that the one that counts always has the id that the match has at its table."""
        tips = [self.match(each).events[-1].id for each in (other_id, match_id)]
        for each, tip in zip((match_id, other_id), tips, strict=True):
            self._recent.pop(each, None)
            self.run(f"UPDATE matches SET tip = ?, position = {_NEXT_POSITION} WHERE id = ?", (tip, each))

    def _in_line(self, stretch: list[StoredEvent]) -> list[Event]:
        """The stretch's events. Raises `LogError` unless they follow one another, from an opening or an event here."""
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

    def _write(self, stretch: list[StoredEvent], match: MatchLog, order_s: float, *, other_version: bool) -> None:
        """Save the stretch, and list its match. One that is listed already keeps its place."""
        rows = []
        for _, follows, event in stretch:
            assert event
            where = (event.id, follows, event.match_id, event.sequence)
            row = (*where, json.dumps(action_to_json(event.action)), event.source.value, event.wall_s, event.video_s)
            rows.append((*row, row_sum(*row)))
        self._database.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?,?,?)", rows)
        self._database.execute(
            f"INSERT INTO matches VALUES (?, ?, ?, {_NEXT_POSITION}, ?, {_NEXT_POSITION}, ?)"
            " ON CONFLICT (id) DO UPDATE SET tip = excluded.tip, position = excluded.position",
            (match.id, rows[-1][2], rows[-1][0], order_s, other_version),
        )
        self._remember(match)

    def _line(self, tip: str, match_id: str) -> list[Event]:
        """The events from the opening to this one."""
        events: list[Event] = []
        try:
            for *row, kept_sum in self.run(_LINE, (tip,)):
                event_id, _, _, sequence, action, source, wall_s, video_s = row
                # Before version 3 a checksum was of only two columns.
                is_sound = kept_sum == row_sum(*row) or kept_sum == checksum(f"{event_id}{action}")
                if sequence != len(events) or not is_sound:
                    raise ValueError("an event is missing or altered")
                done = action_from_json(json.loads(action))
                events.append(Event(event_id, match_id, sequence, event_id, done, Source(source), wall_s, video_s))
        except ValueError:
            events.clear()
        if not events:
            raise _DamagedError(f"{self.path} {DAMAGED}")
        return events

    def _remember(self, match: MatchLog) -> MatchLog:
        self._recent[match.id], match.naming = match, lambda: self.naming
        self._recent.move_to_end(match.id)
        if len(self._recent) > MATCHES_IN_MEMORY:
            self._recent.popitem(last=False)
        return match
