"""Small files that would take much memory or time. Each command runs under a cap on both."""

import json
import os
import resource
import struct
import sys
import zipfile
import zlib
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from carromcam.backup.archive import MANIFEST_NAME
from carromcam.report.folder import LIST_NAME

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts all of a process's memory.")

MEMORY_BYTES, CPU_S = 400_000_000, 20
MARKS = "\u0301" * 240_000 + "\u0316" * 240_000


@pytest.fixture
def capped(carromcam, start):
    def capped(*words, memory_bytes=MEMORY_BYTES):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))

        return start(*words, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}).end()

    return capped


def assert_refused(ended, cause):
    status, out, error = ended
    assert (status, out, len(error.splitlines()), len(error) < 400, cause in error) == (1, "", 1, True, True), error


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "a." * 100_000 + "a = 1", "Line 1 is over 1,000"),
        (lambda: 'x = { y = """\n#""", ' + "a." * 100_000 + "a = 1 }", "Line 2 is over 1,000"),
        (lambda: "".join(f"k{n}{'.a' * 490} = 1\n" for n in range(1000)), "over 20,000"),
        (lambda: "target_points = 0x" + "f" * 5000, "Line 1 is over 1,000"),
        (lambda: "target_points = 0x" + "f" * 900, "from 1 to 1000"),
    ],
)
def test_house_rules(capped, make, cause):
    Path("house.toml").write_text(make())
    assert_refused(capped("score", "game.txt", "--rules", "house.toml"), cause)


def test_accents_in_a_typed_game(capped):
    Path("game.txt").write_text(f"white\nblack{MARKS}", "utf-8")
    assert_refused(capped("score", "game.txt"), "line 2: It is over 1,000 characters")
    Path("game.txt").write_text(f"white # {MARKS}", "utf-8")
    assert capped("score", "game.txt")[0] == 0


def huge_png(side_px=14_000):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    head = b"IHDR" + struct.pack(">IIBBBBB", side_px, side_px, 1, 3, 0, 0, 0)
    rows = zlib.compress(bytes(side_px * (1 + side_px // 8)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (head, b"PLTE" + bytes(6), b"IDAT" + rows, b"IEND")))


def test_a_png_of_196_megapixels_alone_or_in_a_video(capped):
    Path("a.png").write_bytes(png := huge_png())
    assert_refused(capped("detect", "a.png"), "a.png is over 65 megapixels")
    with av.open("a.mov", "w") as container:
        stream = container.add_stream("png", 30, width=64, height=64, pix_fmt="rgb24")
        for number in range(2):
            packet = av.Packet(png)
            packet.stream, packet.pts, packet.dts = stream, number, number
            container.mux(packet)
    assert_refused(capped("analyse", "a.mov"), "over 8192 pixels a side")


def test_a_large_jpeg_is_read_at_half_size_unless_it_is_progressive(capped, rosette, sample_truth):
    scale = (66e6 / rosette[..., 0].size) ** 0.5
    cv2.imwrite("a.jpg", cv2.resize(rosette, None, fx=scale, fy=scale))
    status, out, _ = capped("detect", "a.jpg", "--json")
    answer = json.loads(out)
    assert (status, np.abs(np.divide(answer["pockets"], scale) - sample_truth["pockets"]).max() < 15) == (0, True)
    middle_px = np.median([(piece["x"], piece["y"]) for piece in answer["pieces"]], axis=0)
    assert np.abs(middle_px - np.mean(answer["pockets"], axis=0)).max() < 40 * scale
    cv2.imwrite("b.jpg", np.zeros((8200, 8200), np.uint8), [cv2.IMWRITE_JPEG_PROGRESSIVE, 1])
    assert_refused(capped("detect", "b.jpg"), "b.jpg is over 65 megapixels")


def test_the_list_of_an_earlier_report(capped, short_video):
    Path(LIST_NAME).write_text(f"[{'[],' * 10_000_000}[]]")
    assert_refused(capped("analyse", short_video, "--out", "."), "is not a list that this carromcam wrote")


@pytest.mark.parametrize(
    "make",
    [
        lambda: f"[{'[],' * 9_990_000}[]]",
        lambda: '{"carromcam_backup": 1, "files": {' + "".join(f'"{n}": 0,' for n in range(590_000)) + '"": 0}}',
        lambda: '{"carromcam_backup": 1, "made": "\U0001f600' + "x" * 29_000_000 + '"}',
    ],
)
def test_a_backups_manifest(capped, make):
    with zipfile.ZipFile("b.zip", "w", zipfile.ZIP_DEFLATED) as zip_file:
        zip_file.writestr(MANIFEST_NAME, make())
    assert_refused(capped("restore", "b.zip"), "b.zip is damaged")


def test_a_zip_of_a_million_files(capped):
    directory = struct.pack("<4s24xH16x1s", b"PK\x01\x02", 1, b"a") * 1_500_000
    Path("b.zip").write_bytes(directory + struct.pack("<4s8xI6x", b"PK\x05\x06", len(directory)))
    assert_refused(capped("restore", "b.zip"), "b.zip is not a carromcam backup")
