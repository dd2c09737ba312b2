"""Photos, read and written as 8-bit BGR."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.files import MediaError, is_heic, read_head
from carromcam.hardware.frame import Picture
from carromcam.hardware.photo_limits import MAX_FILE_BYTES, MAX_MEGAPIXELS, can_be_halved


class Photo(NamedTuple):
    """A decoded photo. `bgr` has the shape (height, width, 3), and is `scale` times smaller a side than the file's."""

    bgr: Picture
    scale: int


def read_photo(path: Path | str) -> Photo:
    """Read a photo as it is displayed. Transparency is ignored. Raises `MediaError`."""
    path = Path(path)
    if is_heic(read_head(path, "photo")):
        raise MediaError(f"{path} is a HEIC photo, which cannot be read: export it as a JPEG.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise MediaError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB: give a smaller photo, such as a JPEG.")
    content = path.read_bytes()  # OpenCV cannot open every file name on every system.
    for scale in (1, 2) if can_be_halved(content) else (1,):
        with suppress(cv2.error):  # It is over the limit. Other faults give None.
            flags = cv2.IMREAD_COLOR if scale == 1 else cv2.IMREAD_REDUCED_COLOR_2
            if (picture := cv2.imdecode(np.frombuffer(content, np.uint8), flags)) is None:
                raise MediaError(f"{path} is not a photo, or is damaged: give a JPEG, PNG, WebP or TIFF file.")
            return Photo(np.asarray(picture, np.uint8), scale)
    raise MediaError(f"{path} is over {MAX_MEGAPIXELS} megapixels: scale it down.")


def write_picture(path: Path | str, bgr: Picture) -> None:
    """Save a picture as a new file, in the format that the name's ending gives. Raises `MediaError`."""
    path = Path(path)
    if not (path.suffix.isascii() and cv2.haveImageWriter(path.suffix)):
        raise MediaError(f"{path} does not name a picture format: end the name with .jpg or .png.")
    encoded, content = cv2.imencode(path.suffix, bgr)
    if not encoded:
        raise MediaError(f"{path} names a format that cannot hold this picture: end the name with .png.")
    try:
        with path.open("xb") as file:
            file.write(content.tobytes())
    except OSError as error:
        raise MediaError(f"{path} cannot be written ({error.strerror}): choose another name or folder.") from None
