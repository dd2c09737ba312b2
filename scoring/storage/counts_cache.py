"""Each match's counts, in a file beside the store. It only saves reading the logs, so a faulty one is dropped."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from carromcam.scoring.storage.schema import row_sum

_TABLE = "CREATE TABLE IF NOT EXISTS counts (match_id TEXT PRIMARY KEY, position INTEGER, text TEXT, checksum INTEGER)"

Cached = tuple[int, str]  # The counts as JSON, and the position of the match's last change when they were made.


def cache_path(store: Path) -> Path:
    return store.with_name(f"counts-3-{store.name}")  # Raise the number with any change to what is counted.


def cached_counts(store: Path) -> dict[str, Cached]:
    """By match."""
    try:
        with closing(sqlite3.connect(cache_path(store))) as cache:
            rows = cache.execute("SELECT * FROM counts")
            return {row[0]: (row[1], row[2]) for *row, kept_sum in rows if kept_sum == row_sum(*row)}
    except sqlite3.Error:
        with suppress(OSError):
            cache_path(store).unlink()
        return {}


def cache_counts(store: Path, counts: Mapping[str, Cached]) -> None:
    rows = [(match_id, *cached, row_sum(match_id, *cached)) for match_id, cached in counts.items()]
    with suppress(sqlite3.Error), closing(sqlite3.connect(cache_path(store))) as cache, cache:
        cache.execute(_TABLE)
        cache.executemany("INSERT OR REPLACE INTO counts VALUES (?,?,?,?)", rows)
