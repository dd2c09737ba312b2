"""A network camera, through FFmpeg. Its address may hold a password, so no error ever repeats more than the host."""

from collections.abc import Generator, Iterator
from contextlib import suppress

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from carromcam.hardware.cameras.addresses import without_secrets
from carromcam.hardware.clock import Clock, ClockAligner
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.frame_maker import FrameMaker
from carromcam.hardware.video.opening import DECODER_LIMITS, open_input

OPEN_TIMEOUT_S = 15.0  # Some cameras start their encoder only when asked.
# A camera that has answered promptly before gets only this, as one that comes back may ignore the call that is waiting.
REOPEN_TIMEOUT_S = 2.0
HASTY_TRIES = 15  # Then it gets the long wait once, in case it has become slow.
READ_TIMEOUT_S = 2.5

_SILENT = "no answer in time"
_UNTIMED_FORMATS = {"mpjpeg", "mjpeg", "h264", "hevc"}  # FFmpeg invents their times.
_OPEN_OPTIONS = {
    # No playlists, which could open files or other addresses.
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "format_whitelist": "rtsp,mpjpeg,mjpeg,mpegts,h264,hevc,matroska,mov,flv",
    "analyzeduration": "200000",  # Microseconds of the stream spent on opening it.
}
_RTSP_OPTIONS = {
    "rtsp_transport": "tcp",  # A lost UDP packet smears the picture, which looks like motion.
    "allowed_media_types": "video",
}
_HTTP_OPTIONS = {"http_proxy": ""}  # A camera is on the local network, and its password is no business of a proxy's.
# Each gets only its own options, as PyAV warns of any that go unused.
SCHEMES = {"rtsp": _RTSP_OPTIONS, "rtsps": _RTSP_OPTIONS, "http": _HTTP_OPTIONS, "https": _HTTP_OPTIONS, "tcp": {}}


class NetworkCamera:
    """A `Device` for a stream at an address. Raises `MediaError` for an address that can never work."""

    def __init__(self, address: str) -> None:
        scheme, _, rest = address.partition("://")
        if (scheme := scheme.lower()) not in SCHEMES or not address.isprintable() or not rest:
            starts = ", ".join(f"{each}://" for each in SCHEMES)
            raise MediaError(f"The camera given is neither a file nor an address: an address starts with {starts}.")
        self._address, self._options = f"{scheme}://{rest}", _OPEN_OPTIONS | SCHEMES[scheme]
        self.label = without_secrets(address)
        self.frozen_s = 5.0
        self._opened_in_s: float | None = None
        self._unanswered = 0

    def frames(self, clock: Clock) -> Generator[Frame]:
        cause = "the stream ended"
        with self._open(clock) as container:
            stream = next((stream for stream in container.streams.video if stream.codec_context), None)
            if stream is None:
                cure = "give the address of its video stream"
                raise MediaError(f"The camera at {self.label} sends no video that can be read: {cure}.")
            # Other codecs repeat a still picture exactly until their next key frame.
            self.frozen_s = 5.0 if stream.codec_context.name == "mjpeg" else 20.0
            try:
                yield from _decode(container, stream, clock)
            except av.FFmpegError as error:
                cause = _cause(error)
        cure = "check its power and its network"
        raise MediaError(f"The camera at {self.label} has stopped sending pictures ({cause}): {cure}.")

    def _open(self, clock: Clock) -> InputContainer:
        began_s, patience_s = clock.now_s(), OPEN_TIMEOUT_S
        if self._opened_in_s is not None and self._unanswered % (HASTY_TRIES + 1) < HASTY_TRIES:
            patience_s = min(max(REOPEN_TIMEOUT_S, 1.5 * self._opened_in_s), OPEN_TIMEOUT_S)
        try:
            container = open_input(self._address, self._options, (patience_s, READ_TIMEOUT_S))
        except av.FFmpegError as error:
            silent = clock.now_s() - began_s >= patience_s  # RTSP reports that as invalid data.
            self._unanswered += silent
            cause = _SILENT if silent else _cause(error)
            cure = "check that it is on, the password, and that this is the address of its video stream"
            raise MediaError(f"The camera at {self.label} cannot be opened ({cause}): {cure}.") from None
        self._opened_in_s, self._unanswered = clock.now_s() - began_s, 0
        return container


def _decode(container: InputContainer, stream: VideoStream, clock: Clock) -> Iterator[Frame]:
    """A stream's frames, spaced by the camera's own times where it gives them, as Wi-Fi delivers them in bunches."""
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
                if not (decoded.is_corrupt or packet.is_corrupt):  # Half a picture would look like a sweep of the arm.
                    yield maker.frame(time_s, decoded)


def _cause(error: av.FFmpegError) -> str:
    """An error's cause in words. It is never `str(error)`, which quotes the address."""
    return _SILENT if isinstance(error, av.ExitError) else str(error.strerror)
