"""How much of the disk a computer's recordings may take."""

import math
from pathlib import Path

from carromcam.hardware.recording.notes import recording_bytes, recordings
from carromcam.live.rig.remembered import recall

FIRST_QUOTA_BYTES = 10 * 10**9
_OVERRUN_BYTES = 20_000_000  # The recorder may have stopped just past its quota, which must not raise it.


def used_bytes(folder: Path) -> int:
    return sum(map(recording_bytes, recordings(folder)))


def choose_quota(folder: Path, asked_gb: float | None) -> int:
    """The quota in bytes: as asked, or else as last time.

    Unless it was asked for, it is raised to hold the recordings that are there, as after a restore.
    """
    if asked_gb is not None:
        return round(asked_gb * 1e9)
    quota_bytes, used = recall(folder).record_bytes or FIRST_QUOTA_BYTES, used_bytes(folder)
    return math.ceil((used + _OVERRUN_BYTES) / 1e9) * 10**9 if used > quota_bytes + _OVERRUN_BYTES else quota_bytes


def quota_in_words(folder: Path, quota_bytes: int) -> str:
    return f"Recordings take {_in_gb(used_bytes(folder))}. The oldest are deleted to stay under {_in_gb(quota_bytes)}."


def _in_gb(size_bytes: int) -> str:
    return f"{round(size_bytes / 1e9, 2):g} GB"
