"""What the dashboard needs of the computer that it runs on. Any thread may ask, and a refusal is a `ScoringError`."""

from pathlib import Path
from typing import Any, Protocol


class Computer(Protocol):
    """The choices that hold for all of a computer's tables. Each is remembered."""

    def to_json(self) -> dict[str, Any]: ...

    def use_network(self, on: bool) -> None: ...

    def use_recording(self, on: bool, quota_gb: float | None) -> None: ...

    def start_at_boot(self, on: bool) -> None: ...

    def end_first_run(self) -> None: ...


class Backups(Protocol):
    """Backups that go to a browser, and come from one."""

    @property
    def made(self) -> Path | None:
        """The file that `make` made, for as long as it is kept."""

    @property
    def last_restore(self) -> dict[str, Any] | None:
        """How the last restore since the program started has ended."""

    def make(self, *, with_videos: bool) -> dict[str, Any]: ...

    def receive(self, offset: int, content: bytes) -> None:
        """Take a piece of a backup to restore. The one at offset 0 begins another."""

    def preview(self) -> dict[str, Any]:
        """What the received backup holds, and what restoring it would set aside."""

    def restore(self) -> None:
        """Have the scoreboard stop, restore the backup that was previewed, and start again."""
