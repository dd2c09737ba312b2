"""Checks a video or photo file before it is decoded."""

import stat
from pathlib import Path

HEAD_BYTES = 32  # Enough for any format's signature.


class MediaError(Exception):
    """The error for a video, photo, camera or port that cannot be used. Its text names it, the cause and the cure."""


def read_head(path: Path, wanted: str) -> bytes:
    """The first bytes of an ordinary file that is not empty. `wanted` is "video" or "photo", for the errors."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise MediaError(f"{path} is a folder: name a {wanted} inside it.")
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            raise MediaError(f"{path} is a device or a pipe: name a {wanted} file.")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except FileNotFoundError:
        raise MediaError(f"{path} does not exist: check the name and the folder.") from None
    except OSError as error:
        raise MediaError(f"{path} cannot be read ({error.strerror}): check its name and permissions.") from None
    if not head:
        raise MediaError(f"{path} is empty: copy the {wanted} again.")
    return head


def size_bytes(path: Path) -> int:
    """A file's size, or 0 if it is not there."""
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def is_mp4_family(head: bytes) -> bool:
    """Whether a file begins with the box that MP4, MOV, HEIC and AVIF all open with."""
    return head[4:8] == b"ftyp"


def is_heic(head: bytes) -> bool:
    """Whether a file is in the format that iPhones save photos in."""
    return is_mp4_family(head) and head[8:12] in {b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1"}
