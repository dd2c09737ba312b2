"""Writes one file of a recording, so that a kill at any moment leaves all but its last half second readable."""

import json
import os
from contextlib import ExitStack
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import cv2
import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.hardware.recording.notes import FOLDER, FORMAT, VERSION, Points, notes_path, recordings, serial_number

TICKS_PER_S = 10_000
SYNC_EVERY_S = 5.0  # What a power cut may lose. Shorter wears an SD card.
BT_601 = 6  # FFmpeg's number for the colours that OpenCV converts to. Untagged, a browser would assume others.

# An ordinary MP4 gets its index only when it is closed. This one is a chain of small fragments, each with its own.
_CONTAINER = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "frag_duration": "500000", "flush_packets": "1"}
# A higher crf makes smaller files, whose strokes differ more often from those that were called live.
_ENCODER = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "maxrate": "8M", "bufsize": "16M", "g": "120"}


class ScoringSetUp(NamedTuple):
    """What the scoring of a frame depends on, besides the pictures and the beams."""

    pockets_px: Points | None
    beam_pockets: dict[int, str]
    deaf: frozenset[int]


class RecordingWriter:
    """The next recording in a data folder. Its methods raise `OSError` or `av.FFmpegError` when the disk fails."""

    def __init__(self, data: Path, first: Frame, setting: ScoringSetUp) -> None:
        number, now = max(map(serial_number, recordings(data)), default=0) + 1, datetime.now().astimezone()
        self.path = data / FOLDER / f"{number:06}_{now:%Y-%m-%d_%H%M}.mp4"
        self.began_s = self._synced_s = first.time_s
        self.shape, self.pockets_px = first.grey.shape, setting.pockets_px
        self._ticks = -1
        self._deaf: frozenset[int] = frozenset()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as opened:
            self._file = opened.enter_context(self.path.open("xb", buffering=0))
            head = {FORMAT: VERSION, "began": now.isoformat(timespec="seconds")}
            append_note(self.path, head | {"pockets": self.pockets_px, "beam_pockets": setting.beam_pockets})
            self._container = opened.enter_context(av.open(self._file, "w", "mp4", container_options=_CONTAINER))
            self._stream = self._container.add_stream("libx264", 30, _ENCODER)
            codec = self._stream.codec_context
            codec.height, codec.width = (side - side % 2 for side in self.shape)
            codec.time_base = self._stream.time_base = Fraction(1, TICKS_PER_S)
            codec.thread_count, codec.colorspace = 1, BT_601
            self._opened = opened.pop_all()

    @property
    def size_bytes(self) -> int:
        return self._file.tell()

    def add(self, frame: Frame, deaf: frozenset[int]) -> None:
        if deaf != self._deaf:
            self._deaf = deaf
            append_note(self.path, {"deaf": sorted(deaf), "time": round(frame.time_s - self.began_s, 4)})
        codec = self._stream.codec_context
        even = frame.bgr[: codec.height, : codec.width]
        planes = np.asarray(cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), np.uint8)
        picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        self._ticks = max(self._ticks + 1, round((frame.time_s - self.began_s) * TICKS_PER_S))
        picture.pts, picture.time_base = self._ticks, Fraction(1, TICKS_PER_S)
        self._container.mux(self._stream.encode(picture))
        if frame.time_s - self._synced_s >= SYNC_EVERY_S:
            self._synced_s = frame.time_s
            os.fsync(self._file.fileno())

    def close(self) -> None:
        with self._opened:
            self._container.mux(self._stream.encode())


def append_note(video: Path, note: dict[str, Any]) -> None:
    with notes_path(video).open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * cut_short + json.dumps(note).encode() + b"\n")
