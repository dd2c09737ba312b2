"""Opens a file or a stream for reading, whatever the encoding of its tags."""

from typing import Any, Protocol

import av
from av.container import Container, InputContainer

MAX_SIDE_PX = 8192  # 8K video passes.
DECODER_LIMITS = {"max_pixels": str(MAX_SIDE_PX**2)}  # Opening a file decodes its first picture, to learn its size.

# Old cameras write titles in Latin-1. PyAV 18, the last for Python 3.11, refuses those unless it is told otherwise;
# 19 takes them, and refuses to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if hasattr(Container, "metadata_errors") else {}


class Readable(Protocol):
    """Bytes that can only be read in order."""

    def read(self, size_bytes: int, /) -> bytes: ...


def open_input(
    address: str | Readable, options: dict[str, str], timeouts_s: tuple[float, float] | None = None
) -> InputContainer:
    """Open a file, an address or a stream. The timeouts are for opening, and each read. Raises `av.FFmpegError`."""
    container: InputContainer = av.open(
        address, "r", options=DECODER_LIMITS, container_options=options, timeout=timeouts_s, **_ANY_TAGS
    )
    return container
