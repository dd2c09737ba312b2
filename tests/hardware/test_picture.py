import struct
import zlib

import cv2
import numpy as np
import pytest

from carromcam.hardware.files import MediaError
from carromcam.hardware.photo import read_photo, write_picture
from carromcam.hardware.photo_limits import MAX_FILE_BYTES


def marked():
    """Black, with an orange top left corner."""
    bgr = np.zeros((32, 64, 3), np.uint8)
    bgr[:16, :16] = (0, 128, 255)
    return bgr


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.webp", "a.tiff", "ক্যারম 100%: a.png"])
def test_a_written_picture_reads_back(tmp_path, name):
    write_picture(tmp_path / name, marked())
    assert np.abs(read_photo(tmp_path / name).bgr.astype(int) - marked()).mean() < 2


def test_exif_rotation_is_applied(tmp_path):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    jpeg = cv2.imencode(".jpg", marked())[1].tobytes()
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    upright = read_photo(tmp_path / "a.jpg").bgr
    assert upright.shape == (64, 32, 3)
    assert upright[4, -4, 2] > 240


@pytest.mark.parametrize(
    ("stored", "corner"),
    [
        (cv2.cvtColor(marked(), cv2.COLOR_BGR2BGRA), [0, 128, 255]),
        (marked()[..., 1], [128, 128, 128]),
        (marked().astype(np.uint16) * 257, [0, 128, 255]),
    ],
    ids=["alpha", "greyscale", "16-bit"],
)
def test_every_depth_becomes_8_bit_bgr(tmp_path, stored, corner):
    cv2.imwrite(str(tmp_path / "a.png"), stored)
    bgr = read_photo(tmp_path / "a.png").bgr
    assert (bgr.dtype, bgr[0, 0].tolist()) == (np.uint8, corner)


def png_claiming(side_px):
    png = cv2.imencode(".png", marked())[1].tobytes()
    header = b"IHDR" + struct.pack(">II", side_px, side_px) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"just words", "is not a photo"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*JPEG"),
        (png_claiming(60_000), "megapixels"),
    ],
    ids=["empty", "text", "heic", "huge"],
)
def test_a_bad_photo_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(MediaError, match=rf"a\.jpg .*{cause}"):
        read_photo(tmp_path / "a.jpg")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(MediaError, match="over 200 MB"):
        read_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("name", "cause"), [("a.txt", "picture format"), ("a", "picture format"), ("missing/a.png", "cannot be written")]
)
def test_a_bad_destination_is_named(tmp_path, name, cause):
    with pytest.raises(MediaError, match=cause):
        write_picture(tmp_path / name, marked())
