"""Writes files safely: checks for room, finds unused names, and flushes what must outlive a power cut."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import IO

from carromcam.scoring.errors import StoreError

SPARE_BYTES = 20_000_000  # A match that is being played on the same disk must still be saved.


def check_room(folder: Path, needed_bytes: int) -> None:
    """Raise `StoreError` unless the folder's disk has room for so many bytes, and some to spare."""
    if (short_bytes := needed_bytes + SPARE_BYTES - shutil.disk_usage(folder).free) > 0:
        short_mb = short_bytes // 10**6 + 1
        raise StoreError(f"The disk of {folder} is {short_mb:,} MB too full: make room, or choose another.")


def dated(stem: str) -> str:
    return f"{stem}-{datetime.now().astimezone():%Y-%m-%d-%H%M}"


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """A path in the folder that does not exist yet. It gets a number if the plain name is taken."""
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that only its owner may read. It is flushed to the disk when the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    """Write a small file, all or nothing even in a power cut. Only its owner may read it. Raises `StoreError`."""
    draft = path.with_name(f"{path.name}.new")
    try:
        with new_file(draft) as file:
            file.write(content)
        draft.replace(path)
    except OSError as error:
        raise StoreError(f"{path} cannot be written ({error.strerror}): check the disk.") from None


def flush_names(folder: Path) -> None:
    """Make a file's new name outlive a power cut, or a stick that is pulled out. Windows has no way to ask."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
