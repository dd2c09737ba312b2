"""Keeps a data folder to one table and one hall. A second `live` would count every stroke again."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from carromcam.scoring.errors import StoreError

PATIENCE_S = 1.0  # A process that was just killed may need a moment to be gone.


class AlreadyLiveError(StoreError):
    """The error for a data folder that another process has locked."""


@contextmanager
def only_one(command: Literal["live", "hall"], folder: Path) -> Iterator[None]:
    """Lock the folder for this command, until the block or the process ends. Raises `StoreError`."""
    path, cure = folder / f"{command}.lock", "choose another with --data"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"{folder} cannot be the data folder ({error.strerror}): {cure}.") from None
    with ExitStack() as opened:
        try:
            opened.enter_context(FileLock(path, timeout=PATIENCE_S))
        except Timeout:
            cure = "stop it, or give this one a folder of its own with --data"
            raise AlreadyLiveError(f"Another carromcam is running on {folder}: {cure}.") from None
        except OSError as error:
            cure = f"check that the folder can be written and delete that file, or {cure}"
            raise StoreError(f"{path} cannot be locked ({error.strerror}): {cure}.") from None
        yield


def is_live_in(folder: Path) -> bool:
    """Whether `live` is running on the folder. Asking creates no file."""
    try:
        if (folder / "live.lock").exists():
            with only_one("live", folder):
                pass
    except (StoreError, OSError) as error:
        return isinstance(error, AlreadyLiveError)
    return False
