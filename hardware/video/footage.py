"""A match as it was filmed: one video file or several, or a stretch of them, on one clock."""

import math
from collections.abc import Generator, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.containers import key_frame_stamps_s
from carromcam.hardware.video.reader import Video

MAX_FILES = 200  # A security camera may start a new file every minute.


class Cut(NamedTuple):
    """A stretch of one file, from `from_s` to `to_s` on some clock. A timestamp plus `shift_s` is on that clock."""

    path: Path
    shift_s: float
    from_s: float
    to_s: float


class Footage:
    """One video file or several, read as one. Iterate over it once, in a `with` block.

    Time runs from the first file's first frame, and on through the others. Every file is tried on opening, which raises
    `MediaError`. `cuts` and `warnings` cover what has been read, and are complete once the frames have ended or it is
    closed.
    """

    def __init__(self, paths: Sequence[Path], start_s: float = 0.0, end_s: float = math.inf) -> None:
        if not 0 < len(paths) <= MAX_FILES:
            raise MediaError(f"{len(paths)} videos were given: give from 1 to {MAX_FILES}.")
        if not 0 <= start_s < end_s:
            raise MediaError(f"There is nothing from {start_s:g} s to {end_s:g} s: give a start before the end.")
        self.paths, self.start_s, self._end_s = tuple(paths), start_s, end_s
        self.part = self.paths[0], 0.0  # The file that is being read, and when it begins.
        self.cuts: list[Cut] = []
        self.warnings: list[str] = []
        self._codings: set[Hashable | None] = set()
        self.last_s, self._passed = 0.0, False
        durations_s = []
        for path in paths:
            with Video(path) as video:
                durations_s.append(video.duration_s or math.inf)
                self._codings.add(video.plain_coding)
        self._declared_s = sum(durations_s)
        if start_s >= self._declared_s:
            raise self._past_the_end(self._declared_s)
        self._frames = self._read()

    @property
    def name(self) -> str:
        more = len(self.paths) - 1
        return f"{self.paths[0]}{f' and {more} more' if more else ''}"

    @property
    def length_s(self) -> float | None:
        """How many seconds there are to read, if the files say."""
        length_s = min(self._declared_s, self._end_s) - self.start_s
        return length_s if math.isfinite(length_s) else None

    @property
    def is_whole(self) -> bool:
        """Whether all of every file is wanted."""
        return self.start_s == 0 and self._end_s >= self._declared_s

    @property
    def is_plain(self) -> bool:
        """Whether a browser can play its pictures as they are coded. Damage that is met later makes this false."""
        return len(self._codings) == 1 and None not in self._codings

    def key_frames_s(self) -> list[float]:
        """The times of the key frames in the file that is being read, if it has an index to trust."""
        path, offset_s = self.part
        return [offset_s + stamp_s - self._video.origin_s for stamp_s in key_frame_stamps_s(path)]

    def can_pass_to(self, time_s: float) -> bool:
        """Whether `pass_to` could skip to this time, within the file that is being read."""
        return time_s < min(self._end_s, self.part[1] + (self._video.duration_s or 0)) and self._video.is_sound

    def pass_to(self, time_s: float, coding: Hashable | None) -> None:
        """Skip to just after the frame at this time. Another process has read up to it, and found this `coding`."""
        self.last_s, self._passed = time_s, True
        self._codings.add(coding)

    def close(self) -> None:
        self._frames.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    def _read(self) -> Generator[Frame, None, None]:
        offset_s = 0.0
        for path in self.paths:
            if offset_s >= self._end_s:
                break
            self.part = path, offset_s
            yield from self._read_one(path, offset_s)
            offset_s += self._video.reached_s + self._video.gap_s
        if not self.cuts:
            raise self._past_the_end(offset_s)

    def _read_one(self, path: Path, offset_s: float) -> Iterator[Frame]:
        self._video, first_s = Video(path, max(self.start_s - offset_s, 0)), None
        try:
            while frame := next(self._video, None):
                frame.time_s += offset_s
                if frame.time_s >= self._end_s and (self.cuts or first_s is not None):
                    return
                first_s, self.last_s = frame.time_s if first_s is None else first_s, frame.time_s
                yield frame
                if self._passed:
                    self._close_video()
                    self._video, self._passed = Video(path, self.last_s - offset_s + 1e-4), False
        finally:
            self._close_video()
            if first_s is not None:
                self.cuts.append(Cut(path, offset_s - self._video.origin_s, first_s, self.last_s + self._video.gap_s))

    def _close_video(self) -> None:
        self._video.close()
        self._codings.add(self._video.plain_coding)
        self.warnings += filter(None, [self._video.warning])

    def _past_the_end(self, end_s: float) -> MediaError:
        return MediaError(f"{self.name} ends at {end_s:.1f} s, before {self.start_s:g} s: give an earlier start.")
