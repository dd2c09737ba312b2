"""A hidden folder for output that is not finished yet. One that a killed command left is cleared by the next."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock

PREFIX = ".carromcam-unfinished-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """An empty folder on the disk of `parent`, which is gone when the block ends. A failing disk raises `OSError`."""
    _clear_abandoned(parent)
    outer = Path(mkdtemp(prefix=PREFIX, dir=parent))
    with ExitStack() as opened:
        opened.callback(shutil.rmtree, outer, ignore_errors=True)
        with suppress(OSError):  # On a network disk with no locks, no other command can lock it either.
            opened.enter_context(FileLock(outer / "lock", timeout=0))
        (draft := outer / "draft").mkdir()
        yield draft


def _clear_abandoned(parent: Path) -> None:
    for outer in parent.glob(f"{PREFIX}{'?' * 8}"):
        with suppress(OSError):  # A command that is still running holds its lock.
            if not outer.is_symlink():
                with FileLock(outer / "lock", timeout=0):
                    pass
                shutil.rmtree(outer, ignore_errors=True)
