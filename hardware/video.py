"""A video file, read as timestamped frames."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import av
import cv2
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from hardware.decoded import FrameMaker
from hardware.files import MediaError, is_heic, is_mp4_family, read_head
from hardware.frame import Frame

MAX_SIDE_PX = 8192  # 8K video passes.
# A file that ends this long before its declared end was cut. Lower mistakes rounding and padded sound for a cut.
CUT_SHORT_S = 0.5

# Only containers that hold their own pictures: a playlist could open other files or addresses.
# The sound formats are here so that they get their own message.
_OPEN_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,nut,ivf,yuv4mpegpipe,wav,mp3,flac,aac",
}


class Video:
    """A video file: open it in a `with` block, and iterate over it once.

    Opening raises `MediaError` unless the file holds moving pictures. A truncated or damaged file is read as far as
    it goes; afterwards `warning` says so. `duration_s` is the length that the file declares, or None if it declares
    none, as an interrupted recording may.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._time_s = 0.0
        self._damaged_at_s: float | None = None
        self._cut_short = False
        self._container = _open(self.path)
        try:
            self._stream = _moving_pictures(self._container, self.path)
            self.duration_s = _declared_duration_s(self._container, self._stream)
            self._frames = self._start()
        except BaseException:
            self.close()
            raise

    @property
    def warning(self) -> str | None:
        """After the last frame: a sentence about what could not be read, or None if the file was whole."""
        stopped = f"reading stopped at {self._time_s:.1f} s"
        cure = "Copy it again from the camera if you can."
        if self._cut_short:
            return f"{self.path} is truncated: {stopped} of {self.duration_s:.1f} s. {cure}"
        if self._damaged_at_s is not None:
            return f"{self.path} is damaged from {self._damaged_at_s:.1f} s, and {stopped}. {cure}"
        return None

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
        frames = self._timed_frames()
        first = list(islice(frames, 2))
        if len(first) == 1 and self.warning is None:
            raise _still_picture(self.path)
        if not first:
            raise MediaError(f"{self.path} is damaged, and none of it can be read: copy it again from the camera.")
        return chain(first, frames)

    def _timed_frames(self) -> Iterator[Frame]:
        maker = FrameMaker(self._stream.sample_aspect_ratio)
        tick_s = float(self._stream.time_base or 0)
        usual_gap_s = 1 / float(self._stream.guessed_rate or 30)
        origin_s: float | None = None
        for decoded in self._decode():
            ticks = decoded.best_effort_timestamp
            stamp_s = None if ticks is None else ticks * tick_s
            if origin_s is None:
                origin_s = stamp_s or 0.0
            elif stamp_s is not None and stamp_s - origin_s > self._time_s:
                self._time_s = stamp_s - origin_s
            else:  # No stamp, or one that goes back, as where two recordings were joined.
                self._time_s += usual_gap_s
                origin_s = origin_s if stamp_s is None else stamp_s - self._time_s
            if decoded.is_corrupt:
                self._note_damage()
            yield maker.frame(self._time_s, decoded)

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
        self._cut_short = reached_s < start_s + (self.duration_s or 0) - CUT_SHORT_S

    def _note_damage(self) -> None:
        if self._damaged_at_s is None:
            self._damaged_at_s = self._time_s


def _open(path: Path) -> InputContainer:
    head = read_head(path, "video")
    if is_heic(head):
        raise _still_picture(path)
    try:
        # The prefix keeps a name with a colon from being taken for an address.
        return av.open(f"file:{path.absolute()}", container_options=_OPEN_OPTIONS, metadata_errors="replace")
    except av.FFmpegError:
        if str(path).isprintable() and cv2.haveImageReader(str(path)):  # OpenCV crashes on undecodable names.
            raise _still_picture(path) from None
        if is_mp4_family(head):
            raise MediaError(
                f"{path} is truncated or damaged, and has lost its index: copy it again from the camera."
            ) from None
        raise MediaError(f"{path} is not a video: give an MP4, MOV, MKV, WebM, AVI or MPEG-TS file.") from None


def _moving_pictures(container: InputContainer, path: Path) -> VideoStream:
    streams = [stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition]
    if not streams:
        holds = "only sound" if container.streams.audio else "no pictures"
        raise MediaError(f"{path} holds {holds}: give a video of the board.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise MediaError(f"{path} uses a codec that cannot be decoded: convert it to H.264.")
    # A cover picture or a preview may come first, and is not always marked as one.
    stream = max(streams, key=lambda stream: (stream.frames != 1, stream.width * stream.height))
    width = round(stream.width * (stream.sample_aspect_ratio or 1))
    if max(width, stream.width, stream.height) > MAX_SIDE_PX:
        raise MediaError(f"{path} is {width} by {stream.height} pixels: scale it to at most {MAX_SIDE_PX} a side.")
    return stream


def _declared_duration_s(container: InputContainer, stream: VideoStream) -> float | None:
    # FFmpeg shortens a cut AVI's duration to fit, but leaves its count of ticks.
    ticks = stream.frames if container.format.name == "avi" else stream.duration
    if ticks and stream.time_base:
        return float(ticks * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def _still_picture(path: Path) -> MediaError:
    return MediaError(f"{path} is a still picture: give a video, or use `carromcam detect` for photos.")
