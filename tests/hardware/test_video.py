import wave
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorRange, Colorspace

from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video

ORANGE = (30, 120, 220)


def film(path, stamps_ms=range(0, 400, 100), codec="libx264", layout="yuv420p", prepare=None, colour=None, **options):
    """Write a video of noise, 100 by 64, with an orange top left corner."""
    random = np.random.default_rng(0)
    with av.open(f"file:{path}", "w", container_options=options) as container:
        stream = container.add_stream(codec, rate=10, width=100, height=64, pix_fmt=layout, bit_rate=10**7)
        if path.suffix != ".avi":
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for stamp_ms in stamps_ms:
            bgr = random.integers(0, 60, (64, 100, 3), np.uint8)
            bgr[:32, :32] = ORANGE
            frame = av.VideoFrame.from_ndarray(bgr, "bgr24").reformat(format=layout, **(colour or {}))
            frame.pts, frame.time_base = stamp_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def film_with_latin_1_tags(path):
    def name(stream):
        stream.container.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "Cafe night"

    content = film(path, prepare=name).read_bytes()
    assert content.count(b"Cafe night") >= 2
    path.write_bytes(content.replace(b"Cafe night", "Café night".encode("latin-1")))
    return path


def read(path):
    with Video(path) as video:
        return list(video), video


def is_orange(pixel):
    return np.abs(pixel.astype(int) - ORANGE).max() <= 6


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_tags_need_not_be_utf_8(tmp_path, name):
    assert len(read(film_with_latin_1_tags(tmp_path / name))[0]) == 4


@pytest.mark.parametrize(
    ("name", "codec", "layout"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mov", "libx264", "yuv420p10le"),
        ("a.mkv", "libx264", "yuv444p"),
        ("a.ts", "libx264", "yuv420p"),
        ("a.avi", "mjpeg", "yuvj420p"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
    ],
)
def test_each_container_gives_its_frames(tmp_path, name, codec, layout):
    frames, video = read(film(tmp_path / name, codec=codec, layout=layout))
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3])
    assert video.warning is None
    assert video.duration_s == pytest.approx(0.4, abs=0.11)
    last = frames[-1]
    assert (last.grey.shape, last.bgr.shape, last.bgr.flags.c_contiguous) == ((64, 100), (64, 100, 3), True)
    assert is_orange(last.bgr[8, 8])
    assert last.grey[8, 8] > 120 > last.grey[50, 80]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_time_follows_the_stamps_from_zero(tmp_path, name):
    frames, video = read(film(tmp_path / name, stamps_ms=[5000, 5030, 5200, 5240]))
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.03, 0.2, 0.24])
    assert video.warning is None


def test_time_runs_on_where_two_recordings_were_joined(tmp_path):
    part = film(tmp_path / "part.ts").read_bytes()
    (tmp_path / "both.ts").write_bytes(part * 2)
    times = [frame.time_s for frame in read(tmp_path / "both.ts")[0]]
    assert times == pytest.approx(np.arange(8) / 10)


@pytest.mark.parametrize(("degrees", "corner"), [(90, (-8, 8)), (180, (-8, -8)), (-90, (8, -8))])
def test_rotation_is_applied_to_both_views(tmp_path, degrees, corner):
    frame = read(film(tmp_path / "a.mp4", prepare=lambda stream: stream.set_display_rotation(degrees)))[0][0]
    assert frame.grey.shape == frame.bgr.shape[:2] == ((64, 100) if degrees == 180 else (100, 64))
    assert is_orange(frame.bgr[corner])
    assert frame.grey[corner] > 120


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    frame = read(film(tmp_path / "a.mp4", prepare=widen))[0][0]
    assert frame.grey.shape == frame.bgr.shape[:2] == (64, 150)
    assert is_orange(frame.bgr[8, 40])


@pytest.mark.parametrize("colour_range", [ColorRange.MPEG, ColorRange.JPEG])
def test_the_colour_matrix_and_range_are_honoured(tmp_path, colour_range):
    def tag(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = 1, colour_range

    colour = {"dst_colorspace": Colorspace.ITU709, "dst_color_range": colour_range}
    assert is_orange(read(film(tmp_path / "a.mp4", prepare=tag, colour=colour))[0][0].bgr[8, 8])


def test_grey_is_the_decoders_own_memory(tmp_path):
    frame = read(film(tmp_path / "a.mp4"))[0][0]
    assert frame.grey.strides[0] > 100  # The decoder pads its rows; a copy would not.
    assert frame.grey is frame.grey


def test_a_frame_from_a_camera_has_both_views():
    frame = Frame.from_bgr(1.5, np.full((4, 12, 3), ORANGE, np.uint8)[:, ::2])
    assert (frame.time_s, frame.grey.shape, frame.grey[0, 0], frame.bgr.flags.c_contiguous) == (1.5, (4, 6), 140, True)


@pytest.mark.parametrize("name", ["club:night.mp4", "100%d.mp4", "ক্যারম a.mp4"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    film(tmp_path / "a.mp4").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(read(Path(name))[0]) == 4


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n"),
        ("list.mp4", "ffconcat version 1.0\nfile a.ts\n"),
    ],
)
def test_a_playlist_is_not_followed(tmp_path, name, text):
    film(tmp_path / "a.ts")
    (tmp_path / name).write_text(text)
    with pytest.raises(MediaError, match="is not a video"):
        Video(tmp_path / name)


def record_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (Path.touch, "is empty"),
        (Path.mkdir, "is a folder"),
        (lambda path: path.symlink_to(path), "cannot be read"),
        (lambda path: path.write_text("just words\n" * 100), "is not a video"),
        (record_sound, "holds only sound"),
        (cv2.imencode(".jpg", np.zeros((8, 8), np.uint8))[1].tofile, "is a still picture"),
        (lambda path: film(path, stamps_ms=[0]), "is a still picture"),
        (lambda path: path.write_bytes(film(path).read_bytes()[:1000]), "is truncated or damaged, and has lost"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, make, cause):
    make(tmp_path / "a.mp4")
    with pytest.raises(MediaError, match=rf"a\.mp4 {cause}.*: \w+"):
        Video(tmp_path / "a.mp4")


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})])
def test_a_truncated_file_is_read_as_far_as_it_goes(tmp_path, name, options):
    path = film(tmp_path / name, range(0, 6000, 100), "mpeg4", **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    frames, video = read(path)
    assert 15 < len(frames) < 50
    assert f"{name} is truncated: reading stopped at {frames[-1].time_s:.1f} s of 6.0 s" in video.warning


def test_reading_goes_on_past_damage(tmp_path):
    path = film(tmp_path / "a.mp4", range(0, 6000, 100), "mjpeg", "yuvj420p")
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 4000] = bytes(4000)
    path.write_bytes(content)
    frames, video = read(path)
    assert frames[-1].time_s == pytest.approx(5.9)
    assert "is damaged at" in video.warning
    assert "it was read to its end" in video.warning
