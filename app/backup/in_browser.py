"""Backups that a manager downloads and restores in the browser, while the scoreboard runs."""

import re
import shutil
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from carromcam.backup.making import make_backup
from carromcam.backup.restoring import Restored, preview_backup, restore_backup
from carromcam.dashboard.errors import SetUpError
from carromcam.hardware.files import size_bytes
from carromcam.scoring.errors import StoreError
from carromcam.system.disk import check_room

FOLDER = ".transfers"  # In the data folder, as the system's own may be too small for videos.
KEPT_S = 3600.0  # Then a backup that was made or received gives its room back.


class BrowserBackups:
    """The dashboard's `Backups`. Ask `restore_is_due` often; then stop the scoreboard, and call `restore_now`."""

    def __init__(self, data: Path) -> None:
        self._data, self._folder = data, data.absolute() / FOLDER
        self._received = self._folder / "received.zip"
        self._lock = threading.Lock()
        self._tidy_s: float | None = 0.0  # What an earlier run left goes at once.
        self._previewed = self._due = False
        self.made: Path | None = None
        self.last_restore: dict[str, Any] | None = None

    def make(self, *, with_videos: bool) -> dict[str, Any]:
        with self._working():
            if self.made:
                self.made.unlink(missing_ok=True)
            made = make_backup(self._data, str(self._folder), with_videos=with_videos)
            self.made = made.path
        notes = [note.partition(": --videos")[0].removesuffix(".") + "." for note in made.notes]
        return {"name": made.path.name, "matches": sum(made.matches.values()), "notes": notes, "damage": made.damage}

    def receive(self, offset: int, content: bytes) -> None:
        with self._working():
            if self._due or not 0 <= offset <= size_bytes(self._received):
                raise SetUpError("A piece of the backup came out of order: choose the file again.")
            check_room(self._folder, len(content))
            self._previewed = False
            with self._received.open("ab") as file:
                file.truncate(offset)
                file.write(content)

    def preview(self) -> dict[str, Any]:
        with self._working():
            found, later = preview_backup(self._received, self._data)
            if "table" not in found.matches:
                raise SetUpError("That is a hall's backup, and this is a table: choose one that was made at a table.")
            self._previewed = True
            return self._to_json(found) | {"set_aside": later}

    def restore(self) -> None:
        with self._working():
            if not self._previewed:
                raise SetUpError("No backup is waiting to be restored: choose the file again.")
            self._due = True

    def restore_is_due(self) -> bool:
        """It also deletes the files that have been kept long enough."""
        if self._tidy_s is not None and time.monotonic() > self._tidy_s and self._lock.acquire(blocking=False):
            self.tidy()
            self._lock.release()
        return self._due

    def restore_now(self) -> None:
        """Call it while the scoreboard is stopped. A restore that fails leaves the data as it was."""
        try:
            with self._working():
                ending = self._to_json(restore_backup(self._received, self._data, replace=True))
        except SetUpError as error:
            ending = {"error": str(error)}
        self._due, self.last_restore = False, ending | {"id": uuid.uuid4().hex}
        self.tidy()

    def tidy(self) -> None:
        self.made, self._tidy_s, self._previewed = None, None, False
        shutil.rmtree(self._folder, ignore_errors=True)

    def _to_json(self, restored: Restored) -> dict[str, Any]:
        damage = list(map(self._for_the_page, restored.damage))
        counted = {"made_s": restored.made.timestamp(), "matches": sum(restored.matches.values())}
        return counted | {"notes": restored.notes, "damage": damage}

    def _for_the_page(self, words: str) -> str:
        words = re.sub("`carromcam backup` made", "carromcam made", words.replace(": name a file", ": choose a file"))
        return words.replace(str(self._received), "That file")

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock:
            try:
                if self._tidy_s == 0:
                    self.tidy()
                self._folder.mkdir(mode=0o700, exist_ok=True)
                yield
            except OSError as error:
                raise SetUpError(f"{self._folder} cannot be written ({error.strerror}): check the disk.") from None
            except StoreError as error:
                raise SetUpError(self._for_the_page(str(error))) from None
            finally:
                self._tidy_s = time.monotonic() + KEPT_S
