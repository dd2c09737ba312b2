"""Keeps a data folder to one table and one hall. A second `live` would count every stroke again."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal

from carromcam.scoring.errors import StoreError

PATIENCE_S = 1.0  # One that was just killed may need a moment to be gone.


class AlreadyLiveError(StoreError):
    """Another process has the folder."""


@contextmanager
def locked(path: Path, patience_s: float) -> Iterator[None]:
    """SQLite's lock works alike on every system, and dies with its process. Raises `sqlite3.Error`."""
    with closing(sqlite3.connect(path, patience_s, isolation_level=None)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def only_one(command: Literal["live", "hall"], folder: Path) -> Iterator[None]:
    path, cure = folder / f"{command}.lock", "choose another with --data"
    with ExitStack() as opened:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            opened.enter_context(locked(path, PATIENCE_S))
        except OSError as error:
            raise StoreError(f"{folder} cannot be the data folder ({error.strerror}): {cure}.") from None
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                cure = "stop it, or give this one a folder of its own with --data"
                raise AlreadyLiveError(f"Another carromcam is running on {folder}: {cure}.") from None
            cure = f"check that the folder can be written and delete that file, or {cure}"
            raise StoreError(f"{path} cannot be locked ({error}): {cure}.") from None
        yield


def is_live_in(folder: Path) -> bool:
    try:
        if (folder / "live.lock").exists():
            with only_one("live", folder):
                pass
    except (StoreError, OSError) as error:
        return isinstance(error, AlreadyLiveError)
    return False
