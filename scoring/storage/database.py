"""Opens one of our SQLite files without harming it, brings it up to date, and explains its failures."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from carromcam.scoring.errors import StoreError
from carromcam.scoring.storage import schema

DAMAGED = "is damaged, and was left untouched: restore a backup, or move it away to start afresh."
EMPTY = "is empty, as after a copy that failed, and was left untouched: restore a backup, or delete it to start afresh."
SMALLEST_BYTES = 100  # SQLite's header.
_NOT_WRITABLE = "cannot be opened for writing: check the folder's permissions, or choose another with --data."
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full: free some space and try again. Nothing earlier is lost.",
    sqlite3.SQLITE_IOERR: "cannot be read or written: check that the disk is connected and not full.",
    sqlite3.SQLITE_BUSY: "is held by another program: close that one and try again.",
    sqlite3.SQLITE_CONSTRAINT: "has newer events of this match from another program: close that one and start again.",
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_PERM: _NOT_WRITABLE,
}


class Database:
    """An open SQLite file. Safe to use from several threads. Every method raises `StoreError` when the file fails."""

    def __init__(self, path: Path, file_format: schema.Format) -> None:
        self.path, self._format = path, file_format
        self._lock = threading.RLock()
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # It lies there while the store is being made, to tell a kill at that moment from a store that was emptied.
            unmade = path.with_name(f"{path.name}-new")
            if not path.exists():
                unmade.touch()
            self._is_new = unmade.exists()
            self._inspect_without_touching()
            self._database = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            try:
                self._inspect(self._database)
                self._database.execute("PRAGMA journal_mode = WAL")
                self._database.execute("PRAGMA synchronous = FULL")
                schema.migrate(self._database, file_format)
                unmade.unlink(missing_ok=True)
            except BaseException:
                self._database.close()
                raise

    def run(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        """Run one SQL statement as a transaction of its own, and return its rows."""
        with self._explained():
            return self._database.execute(statement, values).fetchall()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _inspect_without_touching(self) -> None:
        """Check the file read-only, because a writer tidies it on closing even if it wrote nothing."""
        if not self._is_new and self.path.stat().st_size < SMALLEST_BYTES:  # Even a reader would delete its log.
            raise StoreError(f"{self.path} {DAMAGED if self.path.stat().st_size else EMPTY}")
        # A rollback journal is left only by a kill while the store was being created, and takes a writer to clear.
        if self.path.exists() and not self.path.with_name(f"{self.path.name}-journal").exists():
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=ro", uri=True)) as database:
                self._inspect(database)

    def _inspect(self, database: sqlite3.Connection) -> None:
        if not schema.is_ours(database, self._format):
            raise StoreError(f"{self.path} is another program's database: choose another folder with --data.")
        if not (self._is_new or schema.version_of(database)):
            raise StoreError(f"{self.path} {EMPTY}")
        if schema.version_of(database) > len(self._format.migrations):
            raise StoreError(
                f"{self.path} was written by a newer carromcam, and was left untouched: upgrade to use it."
            )

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Hold the lock, and turn any failure into a sentence."""
        with self._lock:
            try:
                yield
            except sqlite3.ProgrammingError as error:
                raise StoreError(f"{self.path} cannot be used: {error}") from error
            except sqlite3.DatabaseError as error:
                primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                raise StoreError(f"{self.path} {_TROUBLES.get(primary_code, DAMAGED)}") from error
            except UnicodeDecodeError as error:  # SQLite quoted the damaged bytes in its own message.
                raise StoreError(f"{self.path} {DAMAGED}") from error
            except OSError as error:
                raise StoreError(
                    f"{self.path.parent} cannot be the data folder ({error.strerror}): choose another with --data."
                ) from error
