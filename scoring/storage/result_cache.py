"""Each match's result, kept in its store only to save reading its log. Whatever fails a check is worked out again."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.results import Result
from carromcam.scoring.storage.database import Database
from carromcam.scoring.storage.schema import row_sum

# In every row's checksum, so that rows of another shape fail it. Raise the number when a field changes its meaning.
SHAPE = ("1", *Result._fields)
ROWS_A_STATEMENT = 200  # SQLite may take as few as 999 values.
_TABLE = "results (match_id TEXT PRIMARY KEY, position INTEGER NOT NULL, result TEXT NOT NULL, checksum INTEGER)"


class CachedResult(NamedTuple):
    """A result as of the change at `position`."""

    position: int
    result: Result


def cached_results(store: Database) -> dict[str, CachedResult]:
    """The cached results that pass their checksums, by match. The others are deleted."""
    try:
        rows = store.run("SELECT match_id, position, result, checksum FROM results")
    except StoreError:
        rows = []
    sound = {
        match_id: CachedResult(position, Result.from_json(json.loads(text)))
        for match_id, position, text, kept_sum in rows
        if kept_sum == row_sum(*SHAPE, match_id, position, text)
    }
    if len(sound) < len(rows) or not _is_whole(store, "results"):
        with suppress(StoreError):
            _empty(store)
        cache_results(store, list(sound.values()))
    return sound


def cache_results(store: Database, results: Sequence[CachedResult]) -> None:
    """Save these results. Any that a full disk refuses are worked out again at the next start."""
    for start in range(0, len(results), ROWS_A_STATEMENT):
        rows = [
            (result.match_id, position, json.dumps(result.to_json()))
            for position, result in results[start : start + ROWS_A_STATEMENT]
        ]
        with suppress(StoreError):
            store.run(
                f"INSERT OR REPLACE INTO results VALUES {','.join(['(?,?,?,?)'] * len(rows))}",
                [value for row in rows for value in (*row, row_sum(*SHAPE, *row))],
            )


def _is_whole(store: Database, table: str) -> bool:
    try:
        return store.run(f"PRAGMA integrity_check({table})") == [("ok",)]
    except StoreError:
        return False


def _empty(store: Database) -> None:
    """Empty the table of results.

    One whose pages are damaged cannot be emptied or dropped. So it is struck from the schema, and VACUUM then discards
    its pages.
    """
    if _is_whole(store, "results"):
        store.run("DELETE FROM results")
        return
    if not _is_whole(store, "events"):  # A damaged log is left untouched.
        return
    store.run("PRAGMA writable_schema = ON")
    try:
        store.run("DELETE FROM sqlite_master WHERE tbl_name = 'results'")
    finally:
        store.run("PRAGMA writable_schema = RESET")
    store.run(f"CREATE TABLE {_TABLE}")
    store.run("VACUUM")
