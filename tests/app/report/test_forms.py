"""Every form of one clip gives its stroke, and a report whose video shows the same pictures at the same times."""

import json
import struct
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from carromcam.dashboard.report.pages import value_in
from carromcam.hardware.video.reader import Video
from tests.app.report.forms import END_S, FLICK_S, SAMPLE, START_S, STROKE, pictures, sound_begins_s, unevenly, write

TEN_BITS = "yuv420p10le"
FORMS = {
    "h264, aac, an odd name": ("ক্যারম 100%d: a.mp4", {"sound": "aac"}),
    "rotated, uneven, late": ("a.mp4", {"turn": 90, "uneven": True, "first_s": 7.5, "sound": "aac"}),
    "hevc, hlg, upside down": ("a.mov", {"codec": "libx265", "layout": TEN_BITS, "hdr": "hlg", "turn": 180}),
    "hevc, pq": ("a.mkv", {"codec": "libx265", "layout": TEN_BITS, "hdr": "pq"}),
    "h264, a cover first, opus": ("a.mkv", {"cover": "unmarked", "sound": "libopus"}),
    "vp9, late": ("a.webm", {"codec": "libvpx-vp9", "first_s": 100.0, "sound": "libopus"}),
    "av1, a marked cover": ("a.mp4", {"codec": "libsvtav1", "cover": "marked"}),
    "mjpeg": ("a.avi", {"codec": "mjpeg", "layout": "yuvj420p"}),
    "h264, late": ("a.ts", {"first_s": 1000.0, "sound": "aac"}),
    "interlaced, wide pixels": ("a.ts", {"fields": True, "aspect": Fraction(4, 3), "sound": "ac3"}),
}


def analysed(carromcam, *words, flick_s=FLICK_S):
    """The time on the report's clock of its video's first frame."""
    result = carromcam("analyse", *words, "--json", "--out", "out")
    answer = json.loads(result.stdout)
    seen = [(it["seat"], it["pocketed"], it["jumped"], it["time"]) for it in answer["strokes"]]
    assert seen == [(STROKE["seat"], STROKE["pocketed"], [], pytest.approx(flick_s, abs=0.2))]
    assert (answer["warning"], result.exit_code) == (None, 0)
    with av.open("out/video.mp4") as container:
        coder = container.streams.video[0].codec_context
        assert (coder.name, coder.pix_fmt, len(container.streams.video)) == ("h264", "yuv420p", 1)
    return value_in(Path("out/page/data.js").read_text())["matches"][0]["reels"][0]["zero_s"]


def assert_shows(timed, zero_s=0.0):
    with Video("out/video.mp4") as video:
        shown = {round(video.origin_s + frame.time_s + zero_s, 4): frame for frame in video}
        assert video.warning is None
    for time_s, bgr in timed[::7]:
        nearest_s = min(shown, key=lambda shown_s: abs(shown_s - time_s))
        assert nearest_s == pytest.approx(time_s, abs=0.002)
        apart = cv2.absdiff(
            *(cv2.resize(it, (140, 105), interpolation=cv2.INTER_AREA) for it in (shown[nearest_s].bgr, bgr))
        )
        assert (apart.mean() < 5, np.quantile(apart, 0.999) < 45) == (True, True)


@pytest.mark.parametrize("form", FORMS)
def test_each_form(carromcam, monkeypatch, form):
    monkeypatch.setenv("SVT_LOG", "1")
    name, options = FORMS[form]
    timed = unevenly(pictures()) if options.get("uneven") else pictures()
    with ThreadPoolExecutor(1) as pool:  # As root, the AV1 encoder leaves its thread at real-time priority.
        video = pool.submit(write, Path(name), timed, **options).result()
    assert_shows(timed, analysed(carromcam, video))
    if "sound" in options:
        assert sound_begins_s("out/video.mp4") == pytest.approx(FLICK_S, abs=0.06)


@pytest.mark.parametrize("second", [{}, {"codec": "libvpx-vp9", "sound": "libopus"}], ids=["alike", "unlike"])
def test_a_match_in_two_files_that_part_during_a_stroke(carromcam, second):
    timed, cut = pictures(), round((FLICK_S + 0.2) * 30)
    rest = [(time_s - timed[cut][0], bgr) for time_s, bgr in timed[cut:]]
    parts = write(Path("1.mp4"), timed[:cut], sound="aac"), write(Path("2.mp4"), rest, **{"sound": "aac"} | second)
    assert_shows(timed, analysed(carromcam, *parts))
    assert sound_begins_s("out/video.mp4") == pytest.approx(FLICK_S, abs=0.06)


def test_a_lead_in_with_no_board(carromcam):
    ceiling, first = np.full_like(pictures()[0][1], 170), pictures()[0][1]
    lead_in = [(time_s / 5, ceiling if time_s < 9 else first) for time_s in range(15)]
    analysed(carromcam, write(Path("a.mp4"), lead_in + [(3 + t, bgr) for t, bgr in pictures()]), flick_s=3 + FLICK_S)


def test_start_and_end_keep_the_videos_own_times(carromcam):
    stretch = "--start", f"{START_S // 60:.0f}:{START_S % 60:05.2f}", "--end", END_S
    zero_s = analysed(carromcam, SAMPLE, *stretch, flick_s=STROKE["time"])
    with Video(SAMPLE, START_S) as video:
        first_s = next(video).time_s
    assert_shows([(first_s + time_s, bgr) for time_s, bgr in pictures()], zero_s)
    assert Path("out/video.mp4").stat().st_size < SAMPLE.stat().st_size / 4


def test_interlacing_leaves_no_comb(tmp_path):
    def comb(bgr):
        rows = bgr.astype(int)
        return (np.abs(2 * rows[1:-1] - rows[:-2] - rows[2:]).max(axis=2) > 150).sum()

    ground = np.zeros((64, 128, 3), np.uint8)
    timed = [(n / 30, cv2.rectangle(ground.copy(), (12 * n, 8), (12 * n + 20, 56), (255,) * 3, -1)) for n in range(8)]
    path = write(tmp_path / "a.ts", timed, fields=True)
    with av.open(str(path)) as woven, Video(path) as video:
        assert comb(list(woven.decode(video=0))[3].to_ndarray(format="bgr24")) > 900 > 150 > comb(list(video)[3].bgr)


def with_exif_turn(bgr):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    jpeg = cv2.imencode(".jpg", np.rot90(bgr).copy())[1].tobytes()
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


def test_each_form_of_a_photo_gives_the_same_board(carromcam):
    bgr = pictures()[0][1]
    Path("turned.jpg").write_bytes(with_exif_turn(bgr))
    forms = {
        "plain.png": bgr,
        "alpha.png": cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA),
        "deep.png": bgr.astype(np.uint16) * 257,
        "a.webp": bgr,
        "grey.png": cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY),
    }
    for name, picture in forms.items():
        cv2.imwrite(name, picture)
    plain, *others = map(json.loads, carromcam("detect", *forms, "turned.jpg", "--json").stdout.splitlines())
    for other in others:
        assert np.array(other["pockets"]) == pytest.approx(np.array(plain["pockets"]), abs=3)
        if other["file"] != "grey.png":  # There the queen is not red.
            assert sorted(it["kind"] for it in other["pieces"]) == sorted(it["kind"] for it in plain["pieces"])
