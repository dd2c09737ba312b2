"""Cameras that send one JPEG after another: finds the pictures among the bytes, and decodes them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import av

from carromcam.hardware.frame import Frame
from carromcam.hardware.video.frame_maker import FrameMaker
from carromcam.hardware.video.opening import DECODER_LIMITS

START = b"\xff\xd8\xff"
LARGEST_BYTES = 20_000_000  # Of one picture, and of whatever lies between two.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # Nothing in a picture's coded pixels looks like one.
_FIRST, _LAST = 0xD8, 0xD9


def jpegs_in(read: Callable[[], bytes]) -> Iterator[bytes]:
    """Each whole JPEG in a stream, as soon as it has come.

    Whatever lies between them is passed over, as cameras write a multipart's boundaries in many wrong ways.
    """
    held, at, in_picture, unused_bytes = bytearray(), 0, False, 0
    while unused_bytes < LARGEST_BYTES and (piece := read()):
        held += piece
        unused_bytes += len(piece)
        while True:
            if not in_picture:
                start = held.find(START)
                del held[: start if start >= 0 else -2]
                at, in_picture = 2, start >= 0
            if not in_picture or (marker := _MARKER.search(held, at)) is None:
                at = max(at, len(held) - 1)
                break
            at, kind = marker.start(), held[marker.start() + 1]
            if kind == _LAST:
                yield bytes(held[: at + 2])
                unused_bytes = 0
            if kind in {_FIRST, _LAST}:  # A picture that starts within another shows that the other was cut short.
                del held[:at]
                in_picture = False
            elif len(held) < at + 4:
                break
            else:  # A segment says its length, and may hold a thumbnail.
                at += 2 + int.from_bytes(held[at + 2 : at + 4])


class JpegDecoder:
    """A decoder of one camera's pictures. FFmpeg gives their brightness without the work of converting colours."""

    def __init__(self, limits: dict[str, str] = DECODER_LIMITS) -> None:
        self._codec, self._maker = av.CodecContext.create("mjpeg", "r"), FrameMaker(None)
        self._codec.options, self._codec.thread_count = dict(limits), 1

    def frame(self, time_s: float, jpeg: bytes) -> Frame | None:
        """None for a damaged picture, half of which would look like a sweep of the arm."""
        with suppress(av.FFmpegError):
            for decoded in self._codec.decode(av.Packet(jpeg)) if jpeg else ():
                return None if decoded.is_corrupt else self._maker.frame(time_s, decoded)
        return None
