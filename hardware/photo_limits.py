"""How large a photo may be. A small file can hold a picture that would fill the memory."""

import os

MAX_FILE_BYTES = 200_000_000
MAX_MEGAPIXELS = 65  # Some 450 MB to decode. The largest phone cameras take 200, as a JPEG, which is read at half size.
_MOST_JPEG_SEGMENTS = 4000  # Of 64 KB each. A depth map takes some dozens.


def limit_photo_decoders() -> None:
    """Have OpenCV refuse a photo from its header. Call it before OpenCV loads, as it reads its limit once."""
    os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = str(MAX_MEGAPIXELS * 10**6)


def can_be_halved(content: bytes) -> bool:
    """Whether a photo can be decoded at half size without ever being held at its full size.

    That is so only for a JPEG of one scan, as cameras write it. A progressive one has several.
    """
    at, colours = 2, None
    for _ in range(_MOST_JPEG_SEGMENTS if content.startswith(b"\xff\xd8") else 0):
        marker = content[at : at + 2]
        if marker in {b"\xff\xc0", b"\xff\xc1"}:  # The head of a frame that is not progressive.
            colours = content[at + 9 : at + 10]
        elif marker == b"\xff\xda":  # The first scan.
            return content[at + 4 : at + 5] == colours
        at += 2 + int.from_bytes(content[at + 2 : at + 4])
    return False
