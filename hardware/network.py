"""A network camera, through FFmpeg. Its address may hold a password, so no error ever repeats more than the host."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress

import av

from hardware.decoded import FrameMaker
from hardware.files import MediaError
from hardware.frame import Frame

SCHEMES = ("rtsp", "rtsps", "http", "https", "tcp")
OPEN_TIMEOUT_S = 15.0  # Opening waits for a key frame, which some cameras send only every few seconds.
READ_TIMEOUT_S = 5.0

_SILENT = "no answer in time"
_OPEN_OPTIONS = {
    # No playlists, which could open files or other addresses.
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "format_whitelist": "rtsp,mpjpeg,mjpeg,mpegts,h264,hevc,matroska,mov,flv",
    "rtsp_transport": "tcp",  # A lost UDP packet smears the picture, which looks like motion.
    "http_proxy": "",  # A camera is on the local network, and its password is no business of a proxy's.
    "analyzeduration": "1000000",  # Microseconds of the stream spent on opening it.
}


class NetworkCamera:
    """Frames are stamped on arrival, as MJPEG's own stamps are invented. Opening and reading raise `MediaError`."""

    def __init__(self, address: str) -> None:
        scheme, _, rest = address.partition("://")
        if (scheme := scheme.lower()) not in SCHEMES or not address.isprintable():
            starts = ", ".join(f"{each}://" for each in SCHEMES)
            raise MediaError(f"The camera given is neither a file nor an address: an address starts with {starts}.")
        self._name = f"The camera at {scheme}://{_host(rest)}"
        began_s = time.perf_counter()
        try:
            self._container = av.open(
                f"{scheme}://{rest}",
                container_options=_OPEN_OPTIONS,
                timeout=(OPEN_TIMEOUT_S, READ_TIMEOUT_S),
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            # RTSP reports a silent camera as invalid data.
            cause = _cause(error) if time.perf_counter() - began_s < OPEN_TIMEOUT_S else _SILENT
            cure = "check that it is switched on, and its address and password"
            raise MediaError(f"{self._name} cannot be opened ({cause}): {cure}.") from None
        if not any(stream.codec_context for stream in self._container.streams.video):
            self.close()
            raise MediaError(f"{self._name} sends no video that can be read: give the address of its video stream.")

    def __iter__(self) -> Iterator[Frame]:
        stream = next(stream for stream in self._container.streams.video if stream.codec_context)
        stream.codec_context.thread_count = 1  # Each further thread holds a frame back.
        maker, began_s, cause = FrameMaker(stream.sample_aspect_ratio), time.perf_counter(), "the stream ended"
        try:
            for packet in self._container.demux(stream):
                with suppress(av.InvalidDataError):  # The next key frame mends it.
                    for decoded in packet.decode():
                        yield maker.frame(time.perf_counter() - began_s, decoded)
        except av.FFmpegError as error:
            cause = _cause(error)
        raise MediaError(f"{self._name} has stopped sending pictures ({cause}): check it, and start again.")

    def close(self) -> None:
        self._container.close()


def _host(after_scheme: str) -> str:
    """Nothing where a stray @ leaves it unclear which part is the password. The path and query may hold one too."""
    plain = re.fullmatch(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.%]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?", after_scheme)
    return plain[1] if plain else "..."


def _cause(error: av.FFmpegError) -> str:
    """Never `str(error)`, which quotes the address."""
    return _SILENT if isinstance(error, av.ExitError) else str(error.strerror)
