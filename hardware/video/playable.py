"""A copy of footage that any browser plays, with each frame at the time that it was read at."""

import math
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import av

from carromcam.hardware.video.footage import Cut, Footage
from carromcam.hardware.video.splice import splice
from carromcam.hardware.video.writer import H264Writer


class PlayableCopy:
    """A copy of footage that is being made for browsers.

    In a `with` block, `keep_up` with the footage as it passes; close the footage, then `finish`.

    Plain H.264 is only copied. Anything else is encoded in step, so that little is left to do after an interruption.
    """

    def __init__(self, footage: Footage, target: Path) -> None:
        self._footage, self._target = footage, target
        self._silent = target.with_name(f"silent-{target.name}")
        self._opened = ExitStack()
        self._opened.callback(self._silent.unlink, missing_ok=True)
        self._encoding: tuple[Footage, H264Writer] | None = None
        self._first_s: float | None = None
        self._encoded_s = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def keep_up(self, time_s: float) -> None:
        """Encode up to the frame at this time, if the footage cannot simply be copied."""
        if not self._footage.is_plain:
            self._encode_to(time_s)

    def finish(self) -> float:
        """Complete the copy. Returns the footage's time at the copy's start."""
        cuts = self._footage.cuts
        if self._footage.is_plain:
            try:
                return splice(self._target, cuts, cuts)
            except av.FFmpegError as error:
                if isinstance(error, OSError):
                    raise
        self._encode_to(self._footage.last_s).close()
        return splice(self._target, [Cut(self._silent, cuts[0].from_s, cuts[0].from_s, math.inf)], cuts)

    def _encode_to(self, time_s: float) -> H264Writer:
        if self._encoding is None:
            again = self._opened.enter_context(Footage(self._footage.paths, self._footage.start_s))
            self._encoding = again, self._opened.enter_context(H264Writer(self._silent))
        again, writer = self._encoding
        while self._encoded_s < time_s - 1e-4 and (frame := next(iter(again), None)):
            self._first_s, self._encoded_s = frame.time_s if self._first_s is None else self._first_s, frame.time_s
            writer.add(frame.time_s - self._first_s, frame.bgr)
        return writer
