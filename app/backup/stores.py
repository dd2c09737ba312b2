"""Copies a table's or a hall's store, which may be in use or on a failing disk, without ever writing to it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from carromcam.hardware.files import size_bytes
from carromcam.scoring.errors import StoreError
from carromcam.scoring.storage import hall_schema, hall_store, schema
from carromcam.scoring.storage import store as table_store
from carromcam.scoring.storage.database import DAMAGED, EMPTY, SMALLEST_BYTES
from carromcam.scoring.storage.records import MatchRecords

PATIENCE_S = 10.0
_PIECE_BYTES = 2**20


class StoreKind(NamedTuple):
    """What differs between a table's store and a hall's. `match_column` holds the match's id in `events`."""

    owner: str
    command: Literal["live", "hall"]
    file_format: schema.Format
    open_in: Callable[[Path], MatchRecords]
    match_column: str


TABLE = StoreKind("table", "live", schema.FORMAT, table_store.Store, "match_id")
HALL = StoreKind("hall", "hall", hall_schema.FORMAT, hall_store.HallStore, "origin")
# By file name. A computer that is both a table and the hall has both in one folder.
STORES = {table_store.FILE_NAME: TABLE, hall_store.FILE_NAME: HALL}


class RuinedStoreError(StoreError):
    """The error for a store that is empty, or so damaged that nothing in it can be found."""


def snapshot(store: Path, copy: Path) -> None:
    """Copy the store as it is at one instant, with its write-ahead log. Only the copy's disk raises `OSError`."""
    if size_bytes(store) < SMALLEST_BYTES:  # Even a reader would delete its log.
        raise RuinedStoreError(f"{store} {DAMAGED if size_bytes(store) else EMPTY}")
    try:
        address = f"{store.absolute().as_uri()}?mode=ro"
        with (
            closing(sqlite3.connect(address, PATIENCE_S, isolation_level=None, uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.execute("BEGIN")  # One reader's view, which no writer waits for.
            source.execute("SELECT count(*) FROM sqlite_master")
            source.backup(target)
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        # Even a reader makes files beside a store, which it cannot on a disk that is full or has gone read-only.
        _copy_files(store, copy)
    check_format(copy, known_as=store)


def check_format(copy: Path, *, known_as: Path) -> None:
    """Raises `StoreError` unless its header is that of a store which this release can read."""
    file_format = STORES[copy.name].file_format
    try:
        with opened_leniently(copy) as database:
            (application_id,), version = (
                database.execute("PRAGMA application_id").fetchone(),
                schema.version_of(database),
            )
    except sqlite3.DatabaseError:
        raise RuinedStoreError(f"{known_as} {DAMAGED}") from None
    if application_id != file_format.application_id and (application_id or size_bytes(copy) > 4096):
        raise StoreError(f"{known_as} is another program's database: choose another folder with --data.")
    if version <= 0:
        raise RuinedStoreError(f"{known_as} {EMPTY}")
    if version > len(file_format.migrations):
        raise StoreError(f"{known_as} was written by a newer carromcam: upgrade to use it.")


@contextmanager
def opened_leniently(copy: Path) -> Iterator[sqlite3.Connection]:
    """A connection that reads past a damaged schema, a missing end or bad text. A failing disk raises `OSError`."""
    try:
        with closing(sqlite3.connect(copy, isolation_level=None)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("PRAGMA writable_schema = ON")
            yield database
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}:
            raise OSError(None, str(error)) from None
        raise


def _copy_files(store: Path, copy: Path) -> None:
    """Copy a store's files as bytes, which is sound only while nothing writes. Opening the copy folds in its log."""
    for left in copy.parent.glob(f"{copy.name}*"):
        left.unlink()
    endings = ("", "-wal", "-journal")
    stamps = [_stamp(Path(f"{store}{ending}")) for ending in endings]
    for ending, stamp in zip(endings, stamps, strict=True):
        if stamp:
            with Path(f"{copy}{ending}").open("wb") as target:
                target.writelines(_pieces(Path(f"{store}{ending}")))
    if stamps != [_stamp(Path(f"{store}{ending}")) for ending in endings]:
        raise StoreError(f"{store} changed while it was being copied: stop the program that uses it, and try again.")


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        return (status := path.stat()).st_size, status.st_mtime_ns
    return None


def _pieces(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(_PIECE_BYTES), b"")
    except OSError as error:
        raise StoreError(f"{path} cannot be read ({error.strerror}): check its permissions and its disk.") from None
