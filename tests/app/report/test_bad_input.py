"""What `analyse` does with files that are cut, damaged or no video, and with a folder that is not its own."""

import json
import signal
from pathlib import Path

import av
import numpy as np
import pytest

from carromcam.dashboard.report.pages import value_in
from carromcam.hardware.recording import notes
from carromcam.hardware.video.reader import Video
from carromcam.offline import analysis
from tests.app.report.forms import SAMPLE, STROKE, pictures, write

WALL = [(number / 10, np.full((64, 96, 3), 90, np.uint8)) for number in range(30)]


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refused(result, words):
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


@pytest.mark.parametrize("fault", ["truncated", "damaged"])
def test_a_spoilt_file_is_scored_as_far_as_it_goes_and_every_page_says_so(carromcam, clip, fault):
    content = bytearray(clip.read_bytes())
    with av.open(str(clip)) as container:
        place = [packet.pos for packet in container.demux(video=0) if packet.size][-6]
    content[place + 1 :] = b"" if fault == "truncated" else b"\xff" * 40 + content[place + 41 :]
    Path("videos").mkdir()
    Path("videos/a.mp4").write_bytes(content)
    result = carromcam("analyse", "videos/a.mp4", "--json", "--out", "out")
    answer = json.loads(result.stdout)
    assert [stroke["pocketed"] for stroke in answer["strokes"]] == [STROKE["pocketed"]]
    assert answer["warning"].startswith(f"videos/a.mp4 is {fault}")
    assert {"truncated": "reading stopped at", "damaged": "read to its end"}[fault] in answer["warning"]
    warning = answer["warning"].removeprefix("videos/")
    assert value_in(Path("out/page/data.js").read_text())["warning"] == warning
    assert json.loads(Path("out/match.json").read_text())["warning"] == warning
    for name in ("card.html", "match.txt"):
        assert warning in Path("out", name).read_text()
    with Video("out/video.mp4") as video:
        assert (len(list(video)) > len(pictures()) - 10, video.warning) == (True, None)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.ts", {}), ("a.mkv", {"live": "1"}), ("a.mp4", {"movflags": "frag_keyframe+empty_moov"})],
    ids=["ts", "streamed mkv", "fragmented mp4"],
)
def test_a_cut_is_noticed_in_a_file_that_declares_no_length(tmp_path, name, options):
    path = write(tmp_path / name, pictures()[:30], options=options)
    for keep, said in ((1, None), (0.9, "is truncated")):
        path.write_bytes(path.read_bytes()[: int(path.stat().st_size * keep) | (keep < 1)])
        with Video(path) as video:
            assert len(list(video)) > 10
            assert said in video.warning if said else video.warning is None


def test_a_bad_second_file_is_refused_before_any_work(carromcam, clip):
    Path("b.mp4").write_bytes(write(Path("whole.mp4"), WALL).read_bytes()[:600])
    refused(
        carromcam("analyse", clip, "b.mp4", "--out", "out"), "b.mp4 is truncated or damaged, and has lost its index"
    )
    assert not Path("out").exists()


def test_no_board_is_refused_without_reading_a_long_video_to_its_end(carromcam, monkeypatch):
    monkeypatch.setattr(analysis, "LONGEST_LEAD_IN_S", 1.2)
    refused(carromcam("analyse", write(Path("a.mp4"), WALL), "--out", "out"), "in the first 0.02 minutes of a.mp4")
    assert not Path("out").exists()


def test_a_picture_past_the_limit_is_refused(carromcam):
    wide = [(time_s, np.zeros((16, 8200, 3), np.uint8)) for time_s in (0, 0.1)]
    refused(carromcam("analyse", write(Path("a.mp4"), wide)), "scale it to at most 8192")


def test_a_start_past_the_end_is_refused(carromcam, clip):
    refused(carromcam("analyse", clip, "--start", "1:00"), "before 60 s: give an earlier start")


@pytest.mark.parametrize(
    "words",
    [("--start", "soon"), ("--start", "1:75"), ("--start", "-1"), ("--start", "9", "--end", "5"), ("--highlights",)],
)
def test_bad_options_are_bad_usage(carromcam, clip, words):
    assert carromcam("analyse", clip, *words).exit_code == 2


def test_a_report_replaces_its_own_files_and_leaves_the_rest(carromcam, clip, report):
    (report / "notes.txt").write_text("mine")
    assert carromcam("analyse", clip, "--end", "0.3", "--out", report).exit_code == 0
    assert (report / "notes.txt").read_text() == "mine"
    assert json.loads((report / "match.json").read_text())["strokes"] == []
    assert not (report / "highlights.mp4").exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda out: (out / ".carromcam-report.json").unlink(), "was not written by carromcam"),
        (lambda out: (out / ".carromcam-report.json").write_text("[]"), "is not a list that this carromcam wrote"),
        (lambda out: (out / "match.txt").write_text("white\n"), "match.txt has been changed"),
        (lambda out: (out / "match-2.txt").write_text("white\n"), "match-2.txt was not written by carromcam"),
        (lambda out: (out / "page").rename(out / "mine") and (out / "page").symlink_to("mine"), "was not written"),
    ],
)
def test_a_report_overwrites_nothing_that_it_did_not_write(carromcam, clip, report, spoil, cause):
    spoil(report)
    before = snapshot(report)
    refused(carromcam("analyse", clip, "--out", report), cause)
    assert snapshot(report) == before


def test_a_report_never_replaces_its_source_or_a_file(carromcam, report):
    refused(carromcam("analyse", report / "video.mp4", "--out", report), "is the video itself")
    refused(carromcam("analyse", report / "video.mp4", "--out", report / "match.txt"), "cannot be written")


def test_a_folder_that_cannot_even_be_looked_for_is_refused(carromcam, clip):
    refused(carromcam("analyse", clip, "--out", "a" * 300), "cannot be written")


def test_tracks_never_replace_the_notes_of_a_recording(carromcam):
    lines = [{notes.FORMAT: notes.VERSION}, {"stroke": "one", "time": 1.0}]
    write(Path("a.mp4"), WALL)
    Path("a.jsonl").write_text("".join(json.dumps(note) + "\n" for note in lines))
    before = snapshot(".")
    refused(carromcam("analyse", "a.mp4", "--tracks", "a.jsonl"), "give --tracks another name")
    assert snapshot(".") == before


def test_ctrl_c_leaves_a_report_of_what_is_done(start, tmp_path):
    tracks, out = tmp_path / "t.jsonl", tmp_path / "out"
    running = start("analyse", SAMPLE, "--out", out, "--annotated", "--tracks", tracks)
    running.wait_until(lambda: tracks.exists() and tracks.stat().st_size)
    status, _, error = running.end(signal.SIGINT)
    last_s = json.loads(tracks.read_text().splitlines()[-1])["time"]
    assert (status, "annotated.mp4 was not made" in error) == (130, True)
    assert value_in((out / "page/data.js").read_text())["warning"].startswith(f"Interrupted at {last_s:.1f} s")
    assert sorted(path.name for path in out.glob("*.mp4")) == ["video.mp4"]
    with Video(out / "video.mp4") as video:
        assert last_s - 0.01 < max(frame.time_s for frame in video) < last_s + 0.5
