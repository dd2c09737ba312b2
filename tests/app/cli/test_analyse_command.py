import json
import os
import shutil
import signal
from pathlib import Path

import pytest

import carromcam as api
from carromcam.cli.printout import print_sheets
from carromcam.offline.analysis import AnalysisResult
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.log.events import Amend
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play
from tests.paths import ROOT

SAMPLE = SAMPLES / "whole-board.mp4"
DROP = {"kind": "white", "time": 64.9, "pocket": "top-left"}


def played(*lines, evidence=None):
    match = MatchLog.start()
    for line in lines:
        match.record(read_play(line), source=Source.CAMERA, video_s=64.25, evidence=evidence)
    return match


def test_json_and_tracks(carromcam, short_video, pockets, sample_truth):
    result = carromcam("analyse", short_video, "--json", "--rules", "home", "--pockets", pockets, "--tracks", "t.jsonl")
    answer = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert (answer.keys(), answer["warning"], answer["state"]["white"]) == ({"strokes", "state", "warning"}, None, None)
    assert api.analyse(short_video, "home", pockets=sample_truth["pockets"]) == answer
    frames = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    assert [frame["time"] for frame in frames] == pytest.approx([number / 30 for number in range(45)], abs=0.001)
    assert frames[-1]["pieces"][0].keys() == {"id", "kind", "x", "y"}


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "is empty"), (b"white\nblack\n" * 50, "is not a video")]
)
def test_a_bad_file_is_a_sentence(carromcam, content, cause):
    if content is not None:
        Path("game.mp4").write_bytes(content)
    result = carromcam("analyse", "game.mp4", "--json", "--tracks", "t.jsonl")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"game.mp4 {cause}")
    assert not Path("t.jsonl").exists()


def test_a_video_with_no_board_is_an_error(carromcam, wall_video):
    result = carromcam("analyse", wall_video, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"No carrom board found in {wall_video}")


@pytest.mark.parametrize(
    ("pockets_px", "cause"),
    [(None, "No carrom board"), ([(1, 2)], "not four points"), ([(0, 0), (900, 0), (900, 900), (0, 900)], "outside")],
)
def test_python_gets_one_kind_of_error(wall_video, pockets_px, cause):
    with pytest.raises(api.MediaError, match=cause):
        api.analyse(wall_video, pockets=pockets_px)


def test_a_truncated_video_is_scored_with_a_warning(carromcam, short_video, pockets):
    Path("cut.mp4").write_bytes(short_video.read_bytes()[: short_video.stat().st_size // 2])
    result = carromcam("analyse", "cut.mp4", "--json", "--pockets", pockets)
    assert result.exit_code == 0
    assert result.stderr.startswith("cut.mp4 is truncated")
    assert json.loads(result.stdout)["warning"] == result.stderr.strip()


def test_tracks_never_overwrite_the_video(carromcam, short_video):
    shutil.copy(short_video, "game.mp4")
    Path("link").symlink_to("game.mp4")
    result = carromcam("analyse", "game.mp4", "--tracks", "link")
    assert (result.exit_code, "holds something other than tracks" in result.stderr) == (1, True)
    assert Path("game.mp4").read_bytes() == short_video.read_bytes()


TRACKS = b'{"time": 0.0, "pieces": []}\n{"time": 0.1, "pieces": [{"id": 3, "kind": "white", "x": -1.5, "y": 9.0}]}\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("part1.mp4", SAMPLE.read_bytes()[:200_000]),
        ("matches.sqlite3", (ROOT / "tests/stored/matches-v2.sqlite3").read_bytes()),
        ("matches.sqlite3-wal", b""),
        ("settings.json", b'{"time": 4}'),
        ("mine.jsonl", TRACKS + b'{"time": 0.2, "pieces": [], "note": "checked"}\n' + TRACKS),
        ("notes.txt", TRACKS + b"These were checked."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_tracks_replace_no_file_that_holds_anything_else(carromcam, short_video, name, content):
    Path(name).write_bytes(content)
    result = carromcam("analyse", "--tracks", name, short_video)
    assert (result.exit_code, result.stderr.startswith(f"{name} holds something other than tracks")) == (1, True)
    assert Path(name).read_bytes() == content


def test_tracks_replace_their_own_even_if_cut_short(carromcam, short_video, pockets):
    words = ("analyse", short_video, "--end", 0.2, "--pockets", pockets, "--tracks", "t")
    Path("t").touch()
    assert carromcam(*words).exit_code == 0
    written = Path("t").read_bytes()
    assert b"queen" in written
    for earlier in (written, written[:-25]):
        Path("t").write_bytes(earlier)
        assert (carromcam(*words).exit_code, Path("t").read_bytes()) == (0, written)


def test_what_a_killed_report_left_is_cleared_by_the_next(carromcam, start, short_video, pockets):
    killed = start("analyse", SAMPLE, "--pockets", pockets, "--out", "out", "--tracks", "t")
    killed.wait_until(Path("t").exists)
    killed.end(signal.SIGKILL)
    (left,) = Path("out").iterdir()
    assert carromcam("analyse", short_video, "--end", 0.2, "--pockets", pockets, "--out", "out").exit_code == 0
    assert (left.exists(), Path("out/index.html").exists()) == (False, True)


def test_tracks_that_cannot_be_written_are_a_sentence(carromcam, short_video):
    result = carromcam("analyse", short_video, "--tracks", "nowhere/t.jsonl")
    assert (result.exit_code, result.stderr.startswith("nowhere/t.jsonl cannot be written")) == (1, True)


def test_ctrl_c_keeps_what_is_done_and_a_terminal_sees_progress(start, tmp_path, pockets):
    tracks, terminal = tmp_path / "t.jsonl", os.environ | {"TTY_COMPATIBLE": "1", "TERM": "xterm"}
    running = start("analyse", SAMPLE, "--json", "--pockets", pockets, "--tracks", tracks, env=terminal)
    running.wait_until(lambda: tracks.exists() and tracks.stat().st_size)
    status, out, error = running.end(signal.SIGINT)
    last_frame = json.loads(tracks.read_text().splitlines()[-1])
    assert status == 130
    assert json.loads(out)["warning"].startswith(f"Interrupted at {last_frame['time']:.1f} s")
    assert ("Watching" in error, "Interrupted" in error, "Traceback" in error) == (True, True, False)


def test_several_matches_are_all_listed():
    first, second = played("white", "concede_match B").sheet, played("black", "-").sheet
    answer = AnalysisResult([first, second], None).to_json()
    assert [len(match["strokes"]) for match in answer["matches"]] == [1, 2]
    assert (answer["matches"][0]["state"]["winner"], answer["strokes"]) == ("A", answer["matches"][1]["strokes"])


def test_drops_are_given_for_as_long_as_they_agree_with_the_stroke():
    match = played("white", evidence={"drops": [DROP]})
    for amended, drops in (("white foul", [DROP]), ("black", [])):
        match.record(Amend(match.sheet.rows[0].id, read_play(amended)))
        assert match.sheet.to_json()["strokes"][0]["drops"] == drops


def test_the_table_gives_rulings_doubts_and_the_score(capsys):
    match = played("white from_left", "striker jumped_black doubtful", evidence={"doubts": ["[A hand.]"]})
    print_sheets([match.sheet])
    printed = " ".join(capsys.readouterr().out.split())
    assert "1 1:04.2 A left white A pockets. A plays again. 0-0 2 ? 1:04.2 A striker; black jumped Striker" in printed
    assert (printed.count("hand.]"), "? marks a doubtful call" in printed) == (1, True)
    assert printed.endswith("B to play black.")
