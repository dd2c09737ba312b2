"""Writes one file of a recording, so that a kill at any moment leaves all but its last half second readable."""

import json
import os
from contextlib import ExitStack
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from carromcam.hardware.frame import Frame
from carromcam.hardware.recording.notes import FOLDER, FORMAT, VERSION, Points, notes_path, recordings, serial_number
from carromcam.hardware.video.writer import Encoding, H264Writer

SYNC_EVERY_S = 5.0  # What a power cut may lose. Shorter wears an SD card.

_ENCODING = Encoding(
    # A higher crf makes smaller files, whose strokes differ more often from those that were scored live.
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "maxrate": "8M", "bufsize": "16M", "g": "120"},
    # An ordinary MP4 gets its index only when it is closed. This one is a chain of small fragments, each with its own.
    {"movflags": "frag_keyframe+empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"},
    tick_s=Fraction(1, 10_000),
)


class ScoringSetUp(NamedTuple):
    """What the scoring of a frame depends on, besides the pictures and the beams."""

    pockets_px: Points | None
    beam_pockets: dict[int, str]
    deaf: frozenset[int]


class RecordingWriter:
    """A new recording in a data folder. Its methods raise `OSError` or `av.FFmpegError` when the disk fails."""

    def __init__(self, data: Path, first: Frame, set_up: ScoringSetUp) -> None:
        number, now = max(map(serial_number, recordings(data)), default=0) + 1, datetime.now().astimezone()
        self.path = data / FOLDER / f"{number:06}_{now:%Y-%m-%d_%H%M}.mp4"
        self.began_s = self._synced_s = first.time_s
        self.shape, self.pockets_px = first.grey.shape, set_up.pockets_px
        self._deaf: frozenset[int] = frozenset()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as opened:
            self._file = opened.enter_context(self.path.open("xb", buffering=0))
            head = {FORMAT: VERSION, "began": now.isoformat(timespec="seconds")}
            append_note(self.path, head | {"pockets": self.pockets_px, "beam_pockets": set_up.beam_pockets})
            self._video = opened.enter_context(H264Writer(self._file, _ENCODING))
            self._opened = opened.pop_all()

    @property
    def size_bytes(self) -> int:
        return self._file.tell()

    def add(self, frame: Frame, deaf: frozenset[int]) -> None:
        if deaf != self._deaf:
            self._deaf = deaf
            append_note(self.path, {"deaf": sorted(deaf), "time": round(frame.time_s - self.began_s, 4)})
        self._video.add(frame.time_s - self.began_s, frame.bgr)
        if frame.time_s - self._synced_s >= SYNC_EVERY_S:
            self._synced_s = frame.time_s
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._opened.close()


def append_note(video: Path, note: dict[str, Any]) -> None:
    """Add a line to a video's notes, after ending any line that a kill cut short."""
    with notes_path(video).open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * cut_short + json.dumps(note).encode() + b"\n")
