"""Records a table within a quota, on a thread of its own. Nothing that goes wrong here stops the scoring."""

import math
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum, auto
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, Self

import av

from carromcam.hardware.beam import Beam
from carromcam.hardware.frame import Frame
from carromcam.hardware.recording.notes import (
    RecordedStroke,
    find_recorded,
    notes_path,
    recording_bytes,
    recordings,
    shows_play,
)
from carromcam.hardware.recording.writer import RecordingWriter, ScoringSetUp, append_note

FILES_IN_QUOTA = 10  # Room is made by deleting a whole file, so more files lose less at a time.
KEEP_FREE_BYTES = 200_000_000  # The match log must always have room.
MOST_FRAMES_WAITING = 30
AFTER_STROKE_S = 1.0  # When to change files: the stroke has settled, and the striker is still being fetched.
CHECK_ROOM_S = 1.0
RETRY_S = 30.0
WARN_OF_SKIPS_S = 10.0
CLOSING_S = 10.0  # How long to wait for a disk that may be stuck.

# The tables of one computer share a folder, its serial numbers and its quota.
_FOLDER_LOCK, _BEING_WRITTEN = threading.Lock(), set[Path]()


class RecordingState(StrEnum):
    """Whether a table is being recorded."""

    OFF = auto()
    ON = auto()
    FAILING = auto()


class NotedStroke(NamedTuple):
    """A stroke as the log has it now. `time_s` is None for one that a person entered."""

    id: str
    time_s: float | None
    reading: dict[str, Any]


class Recorder:
    """A table's recorder, which works within a `with` block. Call its methods from one thread; they return at once."""

    def __init__(self, data: Path, quota_bytes: int) -> None:
        self._data, self.quota_bytes = data, quota_bytes
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._room_for_frames = threading.Semaphore(MOST_FRAMES_WAITING)
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._writer: RecordingWriter | None = None
        self._began_s: dict[
            Path, float
        ] = {}  # Of the last two files, as a stroke may be scored after its file is closed.
        self._time_s, self._cut_s = 0.0, math.inf
        self._retry_s = self._checked_s = self._skipped_s = -math.inf
        self._trouble: str | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(self._close_file)
        self._jobs.put(None)
        self._thread.join(CLOSING_S)

    @property
    def state(self) -> RecordingState:
        return RecordingState.FAILING if self._trouble else RecordingState.ON

    @property
    def warning(self) -> str | None:
        if self._trouble is None and self._time_s - self._skipped_s < WARN_OF_SKIPS_S:
            return "The recording is leaving out frames, as this computer or its disk is too slow for it."
        return self._trouble

    def add_frame(self, frame: Frame, set_up: ScoringSetUp) -> None:
        if self._room_for_frames.acquire(blocking=False):
            self._jobs.put(lambda: self._write_frame(frame, set_up))
        else:
            self._skipped_s = frame.time_s

    def note_beam(self, beam: Beam) -> None:
        self._jobs.put(lambda: self._note_beam(beam))

    def note_stroke(self, stroke: NotedStroke, *, ends_match: bool) -> None:
        """Note a stroke that was just entered."""
        self._jobs.put(lambda: self._note_stroke(stroke, ends_match))

    def note_correction(self, stroke: NotedStroke) -> None:
        """Note a change to a stroke, beside that stroke, even if it is in a recording of an earlier run."""
        self._jobs.put(lambda: self._note_correction(stroke))

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except (OSError, av.FFmpegError) as error:
                self._pause(f"{self._data} cannot be written ({error.strerror}): check the disk")

    def _pause(self, why: str) -> None:
        self._trouble, self._retry_s = f"Recording has stopped, as {why}. Scoring goes on.", self._time_s + RETRY_S
        with suppress(OSError, av.FFmpegError):
            self._close_file()

    def _write_frame(self, frame: Frame, set_up: ScoringSetUp) -> None:
        self._room_for_frames.release()
        self._time_s, writer = frame.time_s, self._writer
        if frame.time_s < self._retry_s:
            return
        if writer and (
            frame.time_s >= self._cut_s
            or (writer.shape, writer.pockets_px) != (frame.grey.shape, set_up.pockets_px)
            or self._fullness(writer) >= 2
        ):
            self._close_file()
        if self._writer is None or frame.time_s - self._checked_s >= CHECK_ROOM_S:
            self._checked_s = frame.time_s
            if not self._make_room():
                self._pause(f"the disk of {self._data} is nearly full: free some space")
                return
        if self._writer is None:
            with _FOLDER_LOCK:
                self._writer, self._cut_s = RecordingWriter(self._data, frame, set_up), math.inf
                _BEING_WRITTEN.add(self._writer.path)
            self._began_s = dict([*self._began_s.items(), (self._writer.path, frame.time_s)][-2:])
        self._writer.add(frame, set_up.deaf)
        self._trouble = None

    def _fullness(self, writer: RecordingWriter) -> float:
        """A file's size over its share of the quota. Past 1 the next stroke ends the file; at 2 it ends anyway."""
        return writer.size_bytes * FILES_IN_QUOTA / self.quota_bytes

    def _close_file(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            _BEING_WRITTEN.discard(writer.path)
            writer.close()

    def _make_room(self) -> bool:
        """Delete to keep the quota: files with no play first, then the oldest. False if the disk is nearly full."""
        sizes = {video: recording_bytes(video) for video in recordings(self._data)}
        # What may be written before the next check has to fit too.
        excess = sum(sizes.values()) + min(4_000_000, self.quota_bytes // FILES_IN_QUOTA) - self.quota_bytes
        if excess > 0:
            with _FOLDER_LOCK:
                closed = [video for video in sizes if video not in _BEING_WRITTEN]
            for video in sorted(closed, key=shows_play):
                with suppress(PermissionError):  # Windows keeps a file that is being watched.
                    video.unlink(missing_ok=True)
                    notes_path(video).unlink(missing_ok=True)
                    excess -= sizes[video]
                if excess <= 0:
                    break
        return shutil.disk_usage(self._data).free >= KEEP_FREE_BYTES

    def _note_beam(self, beam: Beam) -> None:
        if self._writer:
            time_s = round(beam.time_s - self._writer.began_s, 4)
            append_note(self._writer.path, {"beam": beam.number, "time": time_s, "blocked": beam.blocked_s})

    def _note_stroke(self, stroke: NotedStroke, ends_match: bool) -> None:
        if self._writer is None:
            return
        time_s = stroke.time_s
        places = [
            RecordedStroke(v, round(time_s - s, 3))
            for v, s in self._began_s.items()
            if time_s is not None and time_s >= s
        ]
        self._note(stroke, places[-1] if places else None)
        if ends_match or self._fullness(self._writer) >= 1:
            self._cut_s = self._time_s + AFTER_STROKE_S

    def _note_correction(self, stroke: NotedStroke) -> None:
        self._note(stroke, find_recorded(self._data, [stroke.id]).get(stroke.id))

    def _note(self, stroke: NotedStroke, place: RecordedStroke | None) -> None:
        video = place.video if place else self._writer.path if self._writer else None
        if video and video.exists():
            append_note(video, {"stroke": stroke.id, "time": place and place.time_s, **stroke.reading})
