"""Finds whether a video file stops in the middle of one of its own parts.

A recording that is written as it goes declares no length, so FFmpeg takes whatever is there for the whole.
"""

import os
from pathlib import Path
from typing import BinaryIO

_TS_PACKET_BYTES = (188, 192, 204)
_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"  # The Matroska elements that may have no stated size.


def stops_short(path: Path, family: str) -> bool:
    """Whether the file was cut off. False if its container's `family` gives no way to tell."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if family == "mpegts":
            return all(size % packet_bytes for packet_bytes in _TS_PACKET_BYTES)
        if family == "mov":
            return _boxes_end(file, size) > size
        return family == "matroska" and _elements_end(file, size) > size


def _boxes_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end + 8 <= size:
        file.seek(end)
        head = file.read(16)
        length = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4])
        if length < 8 or (end + length > size and head[4:8] not in {b"moof", b"mdat"}):
            return size  # It runs to the file's end, or is a maker's own trailer.
        end += length
    return end


def _elements_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size:
        file.seek(end)
        head = file.read(17).ljust(17, b"\x80")
        name_bytes = 9 - head[0].bit_length()
        length_bytes = 9 - head[name_bytes].bit_length()
        if name_bytes > 4 or length_bytes > 8:
            return size  # Padding, or damage that the decoder will report.
        unstated = 2 ** (7 * length_bytes) - 1
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unstated
        enters = length == unstated and head[:name_bytes] in {_SEGMENT, _CLUSTER}
        end += name_bytes + length_bytes + (0 if enters else length)
    return end
