"""The frames at one address of a network camera. Whatever goes wrong is raised as a `StreamError`."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from io import BufferedIOBase
from typing import NamedTuple
from urllib.parse import SplitResult

import av
from av.container import InputContainer

from carromcam.hardware.cameras.connections import Terms, connect, explained, open_http, open_tcp
from carromcam.hardware.cameras.faults import Fault, StreamError, fault_of_status
from carromcam.hardware.cameras.jpegs import START, JpegDecoder, jpegs_in
from carromcam.hardware.clock import Clock, ClockAligner
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.frame_maker import FrameMaker
from carromcam.hardware.video.opening import DECODER_LIMITS, open_input

PIECE_BYTES = 2**18
_UNTIMED_FORMATS = {"h264", "hevc"}  # FFmpeg invents their times.
_OPTIONS = {
    # No playlists, which could open files or other addresses.
    "protocol_whitelist": "tcp,tls,rtp,udp",
    "format_whitelist": "rtsp,mpegts,h264,hevc,matroska,mov,flv",
    "analyzeduration": "200000",  # Microseconds of the stream spent on opening it.
}
_RTSP_OPTIONS = {
    "rtsp_transport": "tcp+udp",
    "rtsp_flags": "prefer_tcp",  # A lost UDP packet smears the picture, which looks like motion.
    "buffer_size": "4000000",  # For UDP: a key frame comes as one burst.
    "allowed_media_types": "video",
}
_STATUSES = {
    av.HTTPUnauthorizedError: 401,
    av.HTTPForbiddenError: 403,
    av.HTTPClientError: 404,
    av.HTTPServerError: 500,
}


class StreamedFrame(NamedTuple):
    """A frame, and whether its codec sends each picture whole."""

    frame: Frame
    is_jpeg: bool


def frames_at(address: SplitResult, terms: Terms, clock: Clock) -> Generator[StreamedFrame]:
    """One connection's frames. They end only with `StreamError`."""
    with explained():
        if address.scheme.startswith("rtsp"):
            yield from _decoded(_open_rtsp(address, terms, clock), clock)
        else:
            with (open_tcp if address.scheme == "tcp" else open_http)(address, terms) as stream:
                kind = stream.headers.get_content_maintype() if isinstance(stream, HTTPResponse) else ""
                head = stream.peek()[:3]
                if kind == "multipart" or (head and START.startswith(head)) or head.startswith(b"--"):
                    yield from _pictures(stream, clock, may_be_still=kind not in {"multipart", ""})
                elif head:
                    yield from _decoded(_open_bytes(stream), clock)
    raise StreamError(Fault.STOPPED)


def _pictures(stream: BufferedIOBase, clock: Clock, *, may_be_still: bool) -> Iterator[StreamedFrame]:
    """JPEGs have no times, so they are stamped on arrival."""
    decoder, jpegs = JpegDecoder(), jpegs_in(lambda: stream.read1(PIECE_BYTES))
    if may_be_still and not (next(jpegs, None) and next(jpegs, None)):
        raise StreamError(Fault.STILL)
    for jpeg in jpegs:
        if frame := decoder.frame(clock.now_s(), jpeg):
            yield StreamedFrame(frame, is_jpeg=True)


class _Arriving:
    """A stream as FFmpeg should read it: with no seeking, and no waiting for a bufferful."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream

    def read(self, size_bytes: int) -> bytes:
        with suppress(OSError, HTTPException):  # PyAV would print the error, and ask again.
            return self._stream.read1(size_bytes)
        return b""


def _open_bytes(stream: BufferedIOBase) -> InputContainer:
    try:
        return open_input(_Arriving(stream), _OPTIONS)
    except av.FFmpegError:
        raise StreamError(Fault.NOT_VIDEO) from None


def _open_rtsp(address: SplitResult, terms: Terms, clock: Clock) -> InputContainer:
    options = _OPTIONS | _RTSP_OPTIONS
    if address.scheme == "rtsps":
        connect(address, terms).close()  # It checks the certificate.
        options |= {"tls_verify": "0"} if terms.trusted else {}
    began_s = clock.now_s()
    try:
        return open_input(address.geturl(), options, (terms.open_s, terms.read_s))
    except av.FFmpegError as error:
        if clock.now_s() - began_s >= terms.open_s:  # FFmpeg reports that as invalid data.
            raise StreamError(Fault.SILENT) from None
        if status := next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), None):
            raise StreamError(fault_of_status(status)) from None
        connect(address, terms).close()  # If the cause is in the network, this names it.
        raise StreamError(Fault.OTHER_PROTOCOL) from None


def _decoded(container: InputContainer, clock: Clock) -> Iterator[StreamedFrame]:
    """A stream's frames, spaced by the camera's own times where it gives them, as Wi-Fi delivers them in bunches."""
    with container, suppress(av.FFmpegError):
        if (stream := next((stream for stream in container.streams.video if stream.codec_context), None)) is None:
            raise StreamError(Fault.NOT_VIDEO)
        stream.codec_context.thread_count = 1  # Each further thread holds a frame back.
        stream.codec_context.options = dict(DECODER_LIMITS)
        maker, aligner = FrameMaker(stream.sample_aspect_ratio), ClockAligner()
        tick_s = 0.0 if container.format.name in _UNTIMED_FORMATS else float(stream.time_base or 0)
        last_ticks: int | None = None
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):  # The next key frame mends it.
                for decoded in packet.decode():
                    ticks = decoded.pts
                    step_s = None if ticks is None or last_ticks is None else (ticks - last_ticks) * tick_s
                    time_s, last_ticks = aligner.sent_s(step_s or None, clock.now_s()), ticks
                    if not (decoded.is_corrupt or packet.is_corrupt):  # Half a picture would look like an arm's sweep.
                        yield StreamedFrame(maker.frame(time_s, decoded), stream.codec_context.name == "mjpeg")
