import csv
import io
import json

import numpy as np
import pytest

from carromcam.dashboard.report.pages import Report
from carromcam.dashboard.report.segments import Segment, on_one_segment
from carromcam.hardware.video.reader import Video
from carromcam.report.painting import Caption, caption_band
from carromcam.scoring.analysis.exports import players_csv, strokes_csv
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.text.typed_games import read_game, read_game_file
from tests.app.report.forms import FLICK_S, SIZE_PX, STROKE, pictures, sound_begins_s

SLAM = "white\nqueen\n" + "white\n" * 8


def test_the_exports_tell_the_same_match(report):
    answer = json.loads((report / "match.json").read_text())
    assert read_game_file(report / "match.txt").state.to_json() == answer["state"]
    (line,) = csv.DictReader(io.StringIO((report / "strokes.csv").read_text("utf-8-sig")))
    assert (line["pocketed"], line["seat"]) == (" ".join(STROKE["pocketed"]), STROKE["seat"])
    assert int(line["speed_mm_per_s"]) == answer["players"][0]["top_speed_mm_per_s"]
    assert int(line["speed_mm_per_s"]) == pytest.approx(STROKE["speed_mm_per_s"], rel=0.1)
    card = (report / "card.html").read_text("utf-8")
    assert ("=1+1&lt;img src=x&gt;" in card, "<img" in card, "খেলোয়াড়" in card) == (True, False, True)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d1+1", "x;=1+1", 'x;"=1+1'])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula(name, separator):
    match = read_game("white\nstriker")
    match.record(SetUp(match.state.rules, doubles=False, players=(name, 'a,"b"')))
    for text in (strokes_csv(match.sheet), players_csv(match.sheet)):
        cells = [cell for line in csv.reader(io.StringIO(text), delimiter=separator) for cell in line]
        assert any(name[-2:] in cell for cell in cells)
        assert [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))] == []


def test_a_games_last_stroke_has_that_games_score():
    lines = list(
        csv.DictReader(io.StringIO(strokes_csv(read_game("rules: icf\ntarget_points: 5\n" + SLAM + "-").sheet)))
    )
    assert [(line["game"], line["score_a"]) for line in lines[-2:]] == [("1", "12"), ("2", "0")]


def test_each_of_several_matches_has_its_own_files():
    files = Report("t", [on_one_segment(read_game(text).sheet, Segment(None)) for text in ("white", "black")]).files()
    assert [files[name]().split()[-1] for name in ("match-1.txt", "match-2.txt")] == ["white", "black"]


@pytest.mark.parametrize("name", ["annotated.mp4", "highlights.mp4"])
def test_a_film_has_the_paths_the_score_and_the_sound(report, name):
    with Video(report / name) as video:
        frames = list(video)
        assert (video.plain_coding is not None, video.warning) == (True, None)
    assert len(frames) == len(pictures())
    height = round(frames[0].bgr.shape[1] * SIZE_PX[1] / SIZE_PX[0])
    blue = [
        int((np.abs(it.bgr[:height] - np.array([255, 170, 60])).max(axis=2) < 45).sum())
        for it in (frames[0], frames[-1])
    ]
    assert blue[1] > blue[0] + 200
    assert np.abs(frames[0].bgr[height:] - frames[-1].bgr[height:].astype(int)).max() > 150  # The ruling has come.
    assert sound_begins_s(report / name) == pytest.approx(FLICK_S, abs=0.06)


def band(name):
    return caption_band(Caption((name, "Zoë"), (0, 0), None, "", f"{name} pockets."), 640, 16)


@pytest.mark.system  # It needs the system's fonts.
@pytest.mark.parametrize("names", [("খেলোয়াড়", "খেলোয়াড়ি"), ("முதலாமவர்", "இரண்டாமவர்"), ("الأول", "الثاني")])
def test_a_film_writes_names_in_their_own_script(names):
    assert len({band(name).tobytes() for name in (*names, "Side A")}) == 3


def test_a_name_that_every_font_lacks_is_not_drawn_as_question_marks():
    assert np.array_equal(band("\U000e1000\U000e1001"), band("Side A"))
    assert not np.array_equal(band("Игрок"), band("Side A"))
