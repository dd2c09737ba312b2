"""A video file, read as timestamped frames."""

from collections.abc import Hashable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import av

from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.containers import (
    declared_duration_s,
    family_of,
    go_towards,
    moving_pictures,
    open_container,
    still_picture,
)
from carromcam.hardware.video.frame_maker import FrameMaker
from carromcam.hardware.video.hdr import is_hdr
from carromcam.hardware.video.interlacing import Timed, progressive
from carromcam.hardware.video.opening import DECODER_LIMITS, MAX_SIDE_PX
from carromcam.hardware.video.truncation import stops_short

# A file that ends this long before its declared end was cut. Lower mistakes rounding and padded sound for a cut.
CUT_SHORT_S = 0.5
WORTH_A_JUMP_S = 5.0  # A nearer start is reached by decoding.


class Video:
    """A video file: open it in a `with` block, and iterate over it once, from `start_s` after its first frame.

    Opening raises `MediaError` unless the file holds moving pictures. A truncated or damaged file is read as far as
    it goes; afterwards `warning` says so. `duration_s` is the length that the file declares, or None if it declares
    none, as an interrupted recording may. Decoding begins at least `early_s` before the start, as the frames just after
    a key frame may lean on those before it.
    """

    def __init__(self, path: Path | str, start_s: float = 0.0, early_s: float = 1.0) -> None:
        self.path = Path(path)
        self.origin_s = 0.0  # The first frame's own timestamp.
        self.reached_s = 0.0
        self.gap_s = 0.0  # Between the last two frames.
        self._start_s, self._early_s = start_s, early_s
        self._coding: Hashable | None = None
        self._damaged_at_s: float | None = None
        self._cut_short = self._restamped = False
        self._container = open_container(self.path)
        try:
            self._stream = moving_pictures(self._container, self.path)
            self.duration_s = declared_duration_s(self._container, self._stream)
            self._frames = self._start()
        except BaseException:
            self.close()
            raise

    @property
    def warning(self) -> str | None:
        """After the last frame: a sentence about what could not be read, or None if the file was whole."""
        stopped = f"reading stopped at {self.reached_s:.1f} s"
        cure = "Copy it again from the camera if you can."
        end_is_missing = (self.duration_s or 0) - self.reached_s > CUT_SHORT_S
        if self._cut_short:
            whole = f" of {self.duration_s:.1f} s" if end_is_missing else ""
            return f"{self.path} is truncated: {stopped}{whole}. {cure}"
        if self._damaged_at_s is None:
            return None
        read = stopped if end_is_missing or not self.duration_s else "it was read to its end"
        return f"{self.path} is damaged at {self._damaged_at_s:.1f} s, so frames may be missing; {read}. {cure}"

    @property
    def plain_coding(self) -> Hashable | None:
        """How the pictures read so far are coded, if any browser would show them the same from an MP4. Else None.

        Files with equal values can be joined without encoding them again.
        """
        whole = self._damaged_at_s is None or (self._cut_short and self.reached_s - self._damaged_at_s < CUT_SHORT_S)
        return self._coding if whole else None

    @property
    def is_sound(self) -> bool:
        """Whether what has been read is undamaged, and a jump into it would give the same times."""
        return self._damaged_at_s is None and not self._restamped

    def close(self) -> None:
        """Release the file. Frames that were already read stay usable."""
        self._frames = iter(())
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Frame:
        return next(self._frames)

    def _start(self) -> Iterator[Frame]:
        """Decode two frames now, so that a file with fewer is refused on opening."""
        self._stream.codec_context.thread_count = 1  # More threads cost more CPU time in all, and hide errors.
        self._stream.codec_context.options = dict(DECODER_LIMITS)
        pictures = self._timed(after_a_jump=False)
        first = list(islice(pictures, 2))
        if len(first) == 1 and self.warning is None:
            raise still_picture(self.path)
        if not first and not self._stream.codec_context.width:
            raise MediaError(f"{self.path} is damaged, or over {MAX_SIDE_PX} pixels a side: copy or scale it again.")
        if not first:
            raise MediaError(f"{self.path} is damaged, and none of it can be read: copy it again from the camera.")
        jump_s = self.origin_s + min(self._start_s, self.duration_s or self._start_s) - self._early_s
        jumped = self._start_s > WORTH_A_JUMP_S and go_towards(self._container, self._stream, jump_s)
        if jumped:
            self._stream.codec_context.flush_buffers()
            self.reached_s = -1.0
        pictures = self._timed(after_a_jump=True) if jumped else chain(first, pictures)
        maker = FrameMaker(self._stream.sample_aspect_ratio)
        wanted = (timed for timed in pictures if timed[0] >= self._start_s - 1e-6)
        return (maker.frame(*timed) for timed in progressive(wanted))

    def _timed(self, *, after_a_jump: bool) -> Iterator[Timed]:
        tick_s = float(self._stream.time_base or 0)
        usual_gap_s = 1 / float(self._stream.guessed_rate or 30)
        origin_s = self.origin_s if after_a_jump else None
        for decoded in self._decode():
            ticks, last_s = decoded.best_effort_timestamp, self.reached_s
            stamp_s = None if ticks is None else ticks * tick_s
            if origin_s is None:
                self.origin_s = origin_s = stamp_s or 0.0
                self._coding = self._coding_of(decoded)
            elif stamp_s is not None and stamp_s - origin_s > self.reached_s:
                self.reached_s = stamp_s - origin_s
            else:  # No stamp, or one that goes back, as where two recordings were joined.
                self.reached_s += usual_gap_s
                origin_s = origin_s if stamp_s is None else stamp_s - self.reached_s
                self._coding, self._restamped = None, True
            self.gap_s = self.reached_s - last_s or usual_gap_s
            if self._coding and self._coding != self._coding_of(decoded):
                self._coding = None
            if decoded.is_corrupt:
                self._note_damage()
            yield self.reached_s, decoded

    def _coding_of(self, decoded: av.VideoFrame) -> Hashable | None:
        plain = (
            self._stream.codec_context.name == "h264"
            and family_of(self._container) in {"mov", "matroska", "mpegts"}  # AVI does not say when to show a frame.
            and decoded.format.name in {"yuv420p", "yuvj420p"}
            and (self._stream.sample_aspect_ratio or 1) == 1
            and not (decoded.interlaced_frame or is_hdr(decoded) or decoded.rotation % 90)
        )
        return (
            (self._stream.codec_context.extradata, decoded.width, decoded.height, decoded.rotation) if plain else None
        )

    def _decode(self) -> Iterator[av.VideoFrame]:
        for packet in chain(self._packets(), [None]):  # None drains the decoder.
            try:
                yield from self._stream.codec_context.decode(packet)
            except av.FFmpegError:
                self._note_damage()

    def _packets(self) -> Iterator["av.Packet[Any]"]:
        # Where only the whole file declares a length, sound that outlasts the pictures counts towards it.
        measured = [self._stream] if self._stream.duration else list(self._container.streams)
        reached_s = 0.0
        try:
            for packet in self._container.demux(measured):
                ticks = packet.dts if packet.pts is None else packet.pts
                if ticks is not None and packet.time_base:
                    reached_s = max(reached_s, (ticks + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is self._stream and packet.size:
                    if packet.is_corrupt:
                        self._note_damage()
                    yield packet
        except av.FFmpegError:
            self._note_damage()
        start_s = float((self._stream.start_time or 0) * (self._stream.time_base or 0)) if self._stream.duration else 0
        early = reached_s < start_s + (self.duration_s or 0) - CUT_SHORT_S
        self._cut_short = early or stops_short(self.path, family_of(self._container))

    def _note_damage(self) -> None:
        if self._damaged_at_s is None and self.reached_s >= self._start_s - CUT_SHORT_S:
            self._damaged_at_s = max(self.reached_s, 0)
