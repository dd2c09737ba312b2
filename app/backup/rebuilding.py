"""Rebuilds a copy of a store whose pages are damaged, from the rows that can still be read."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from carromcam.backup.stores import STORES, TABLE, opened_leniently
from carromcam.scoring.storage import schema
from carromcam.system.disk import new_file

_WORKED_OUT_AGAIN = {"results", "marks"}
_ROWS_A_PAGE = 300  # At most. Past so many that cannot be read, the search goes on in ever longer steps.
_INDEXES_BY_MATCH = ("sqlite_autoindex_events_2", "sqlite_autoindex_events_3")
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)  # SQLite may quote damaged bytes in its message.


class Rebuilt(NamedTuple):
    """What a rebuild lost: the tables with rows that could not be read, and the matches known to lack an event."""

    short_tables: set[str]
    short_matches: set[str]
    strays: set[str]  # Damaged ids, which name no match but which an event of a short match bears.


def rebuild_if_damaged(copy: Path) -> Rebuilt | None:
    """Rebuild the copy at its own version of the format; None if it is whole. A failing disk raises `OSError`."""
    kind = STORES[copy.name]
    with opened_leniently(copy) as old, closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        file_format = kind.file_format._replace(migrations=kind.file_format.migrations[: schema.version_of(old)])
        schema.migrate(model, file_format)
        if _is_whole(copy, model):
            return None
        _describe_like(model, old)
    with new_file(fresh := copy.with_name("rebuilt")):
        pass
    with opened_leniently(copy) as old, opened_leniently(fresh) as new:
        schema.migrate(new, file_format)
        tables = {name for (name,) in new.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        new.execute("BEGIN")
        short_tables = {table for table in tables - _WORKED_OUT_AGAIN if not _copy_rows(table, old, new)}
        new.execute("COMMIT")
        short, strays = _short_matches(old, new, "events" in short_tables) if kind is TABLE else (set(), set())
    for left in copy.parent.glob(f"{copy.name}-*"):
        left.unlink()
    fresh.replace(copy)
    return Rebuilt(short_tables, short, strays)


def _is_whole(copy: Path, model: sqlite3.Connection) -> bool:
    with suppress(*_UNREADABLE), closing(sqlite3.connect(copy)) as database:
        found, wanted = _parts(database), _parts(model)
        is_alike = wanted <= found and all(kind != "trigger" for kind, *_ in found - wanted)
        return is_alike and database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    return False


def _parts(database: sqlite3.Connection) -> set[tuple[str, ...]]:
    columns = "pragma_table_info(iif(part.type = 'table', part.name, '')) AS field"
    query = f"SELECT part.type, part.name, field.name, field.type FROM sqlite_master AS part LEFT JOIN {columns}"
    return set(database.execute(query))


def _describe_like(model: sqlite3.Connection, old: sqlite3.Connection) -> None:
    """Give `old` the model's CREATE statements. A table's rows cannot be read while its statement is damaged."""
    for name, statement in model.execute("SELECT name, sql FROM sqlite_master"):
        with suppress(*_UNREADABLE):
            old.execute("UPDATE sqlite_master SET sql = ? WHERE name = ?", (statement, name))


def _copy_rows(table: str, old: sqlite3.Connection, new: sqlite3.Connection) -> bool:
    """Copy a table's readable rows. Returns False if some were lost."""
    is_whole, width = True, len(new.execute(f"PRAGMA table_info({table})").fetchall())
    for row in _rows(old, table):
        fits = row is not None and len(row) == width
        is_whole &= fits and bool(
            new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width)})", row or ()).rowcount
        )
    return is_whole


def _rows(database: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...] | None]:
    """A table's rows, with None wherever some cannot be read."""
    query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT ?"
    start, misses = 0, 0
    while start < 2**62:
        began = start
        try:
            for limit in (1, -1):  # Python reads a row ahead, so the last before a damaged one only comes alone.
                for number, *row in database.execute(query, (start, limit)):
                    start, misses = min(max(start, number) + 1, 2**62), 0
                    yield tuple(row)
        except _UNREADABLE:
            yield None
            misses += 1
            start += 2 ** max(misses - _ROWS_A_PAGE, 0) if start == began else 0
        else:
            return


def _short_matches(old: sqlite3.Connection, new: sqlite3.Connection, rows_were_lost: bool) -> tuple[set[str], set[str]]:
    """Returns the `short_matches` and the `strays` of `Rebuilt`.

    A match that has lost its last events would pass for an unfinished one, but two indexes still list them. While every
    row could be read it takes both, as one of them may be what is damaged.
    """
    listed: Counter[tuple[str, int]] = Counter()
    for index in _INDEXES_BY_MATCH:
        with suppress(*_UNREADABLE):
            for event in old.execute(f"SELECT match_id, position FROM events INDEXED BY {index}"):
                if not new.execute("SELECT 1 FROM events WHERE match_id = ? AND position = ?", event).fetchall():
                    listed[event] += 1
    missing = [event for event, times in listed.items() if times > 1 or rows_were_lost]
    strays = (new.execute("SELECT match_id FROM events WHERE position = ?", (at,)).fetchall() for _, at in missing)
    short = {match_id for match_id, _ in missing}
    return short, {match_id for rows in strays for (match_id,) in rows if not rows_were_lost} - short
