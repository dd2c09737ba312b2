"""How much of the disk a table's recordings may take."""

import math
from pathlib import Path

from carromcam.hardware.recording.notes import recording_bytes, recordings
from carromcam.live.rig.remembered import recall
from carromcam.system.terminal import warn

FIRST_QUOTA_BYTES = 10 * 10**9
_OVERRUN_BYTES = 20_000_000  # The recorder may have stopped just past its quota, which must not raise it.


def choose_quota(folder: Path, asked_gb: float | None) -> int:
    """The quota in bytes: as asked, or else as last time.

    Unless it was asked for, it is raised to hold the recordings that are there, as after a restore.
    """
    used_bytes = sum(map(recording_bytes, recordings(folder)))
    if asked_gb is None:
        quota_bytes = recall(folder).record_bytes or FIRST_QUOTA_BYTES
        if used_bytes > quota_bytes + _OVERRUN_BYTES:
            quota_bytes = math.ceil((used_bytes + _OVERRUN_BYTES) / 1e9) * 10**9
    else:
        quota_bytes = round(asked_gb * 1e9)
    warn(f"Recordings take {_in_gb(used_bytes)}. The oldest are deleted to stay under {_in_gb(quota_bytes)}.")
    return quota_bytes


def _in_gb(size_bytes: int) -> str:
    return f"{round(size_bytes / 1e9, 2):g} GB"
