"""From pixels to the score sheet, on the sample videos and on films of one hardship each."""

import cv2
import numpy as np
import pytest

from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.terms import Coins
from carromcam.vision.observing.observer import Observer
from simulator.film.film import Film
from simulator.grading import grade_strokes
from simulator.play.script import Script
from simulator.trials import truth_of

WHOLE_BOARD = SAMPLES / "whole-board.mp4"


def watch(frames, rules="club", each=lambda frame, pipeline: None):
    observer, pipeline = Observer(), Pipeline(Referee(SetUp(RULE_SETS[rules], doubles=False)))
    for frame in frames:
        pipeline.update(observer.observe(frame))
        each(frame, pipeline)
    pipeline.finish()
    return pipeline.referee.match.sheet


def frames_of(path, keep=lambda time_s: True):
    with Video(path) as video:
        yield from (frame for frame in video if keep(frame.time_s))


def filmed(film):
    return (Frame.from_bgr(time_s, film.frame(time_s)[0]) for time_s in np.arange(0, film.game.table.now_s, 1 / 30))


@pytest.mark.parametrize("name", ["whole-board", "fouls", "jumps"])
def test_a_sample_is_scored_as_it_was_played(name):
    truth = truth_of(SAMPLES / f"{name}.mp4")
    counts, faults = grade_strokes(truth, watch(frames_of(SAMPLES / f"{name}.mp4"), truth["rules"]).to_json())
    assert faults == []
    assert counts["final states right"]


def test_strokes_cut_out_of_a_video_do_not_derail_the_rest():
    truth = truth_of(WHOLE_BOARD)
    strokes = truth["strokes"]
    first = next(i for i in range(4, len(strokes)) if {"white", "black"} & set(strokes[i]["pocketed"]))
    start_s, end_s = strokes[first]["time"] - 0.3, strokes[first + 1]["rest"] + 0.3
    said = watch(frames_of(WHOLE_BOARD, lambda time_s: not start_s < time_s < end_s)).to_json()
    del strokes[first : first + 2]
    counts, faults = grade_strokes(truth, said)
    assert (counts["right"], counts["phantom"]) == (len(strokes), 0), faults
    assert said["strokes"][first]["doubtful"]
    assert said["state"]["boards"] == truth["final"]["boards"]


def test_after_a_gap_in_which_a_coin_went_down_the_players_are_asked():
    strokes = truth_of(WHOLE_BOARD)["strokes"]
    cut = next(stroke for stroke in strokes[1:] if {"white", "black"} & set(stroke["pocketed"]))
    start_s, end_s, said = cut["time"] - 0.3, cut["rest"] + 0.1, set()
    frames = frames_of(WHOLE_BOARD, lambda time_s: time_s < start_s or end_s < time_s < end_s + 4)
    watch(frames, each=lambda frame, pipeline: said.update((frame.time_s > end_s, it) for it in pipeline.reminders))
    assert {after for after, it in said if "while the camera was away" in it.text} == {True}


def test_a_stroke_seen_in_fits_and_starts_is_marked():
    first = truth_of(WHOLE_BOARD)["strokes"][0]
    sheet = watch(frames_of(WHOLE_BOARD, lambda t: t < first["rest"] + 1 and not 0.3 < t - first["time"] < 0.6))
    assert [row.doubtful for row in sheet.rows] == [True]


def test_a_video_that_starts_mid_board_is_scored_from_what_is_there():
    strokes = truth_of(WHOLE_BOARD)["strokes"]
    start_s, end_s = strokes[3]["rest"] + 0.2, strokes[7]["rest"] + 1
    said = watch(frames_of(WHOLE_BOARD, lambda time_s: start_s < time_s < end_s)).to_json()
    assert [sorted(s["pocketed"]) for s in said["strokes"]] == [sorted(s["pocketed"]) for s in strokes[4:8]]
    assert said["strokes"][0]["doubtful"]
    assert sum(said["state"]["on_board"].values()) < 18


def test_with_no_rosette_to_learn_from_the_darker_coins_are_still_the_black():
    strokes = truth_of(WHOLE_BOARD)["strokes"]
    true = next(stroke for stroke in strokes[6:] if stroke["pocketed"] == ["black"])
    frames = frames_of(WHOLE_BOARD, lambda time_s: true["time"] - 1.2 < time_s < true["rest"] + 1)
    small = (Frame.from_bgr(f.time_s, cv2.resize(f.bgr, (560, 420), interpolation=cv2.INTER_AREA)) for f in frames)
    assert watch(small).to_json()["strokes"][0]["pocketed"] == ["black"]


@pytest.mark.parametrize(
    "hardships",
    [
        ("late drop", "arm on the bed", "striker snatched"),
        ("bump during the stroke", "practice taps", "lights switched"),
        ("pointing", "head leans in", "pockets emptied"),
    ],
)
def test_hands_and_rooms_make_no_stroke_and_lose_no_coin(hardships):
    film = Film(Script(21, ("", *hardships)))
    truth = film.truth()
    assert [stroke["hardships"] for stroke in truth["strokes"][1:]] == [[hardship] for hardship in hardships]
    counts, _ = grade_strokes(truth, watch(filmed(film)).to_json())
    assert (counts["right"], counts["phantom"], counts["final states right"]) == (4, 0, 1)


def test_a_drop_under_a_hand_is_found_when_the_hand_lifts():
    film = Film(Script(14, ("", "hand hides the drop")))
    sheet = watch(filmed(film))
    assert film.truth()["strokes"][1]["hardships"]
    assert sheet.rows[-1].play.pocketed == film.game.played[1].stroke.pocketed


def test_players_are_reminded_of_what_must_go_back_and_told_of_a_coin_moved_by_hand():
    film = Film(Script(21, ("", "coin jumps", "coin moved by hand")))
    said = []

    def note(frame, pipeline):
        now = " ".join(reminder.text for reminder in pipeline.reminders)
        if pipeline.referee.match and said[-1:] != [now]:
            said.append(now)

    sheet = watch(filmed(film), each=note)
    due = next(i for i, words in enumerate(said) if words.startswith("Still to go back on the centre spot"))
    moved = next(i for i, words in enumerate(said) if words.startswith("Moved by hand"))
    assert "" in said[due:moved]
    assert all(isinstance(row.play, Stroke) for row in sheet.rows)


def test_a_board_that_goes_out_of_view_is_not_shown_until_it_is_back():
    picture = next(frames_of(WHOLE_BOARD)).bgr
    observer, pipeline, pieces = Observer(), Pipeline(Referee(SetUp(RULE_SETS["club"], doubles=False))), []
    for start_s, shown in ((0, picture), (3, picture * 0), (6, picture)):
        for tenth in range(30):
            pipeline.update(observer.observe(Frame.from_bgr(start_s + tenth / 10, shown)))
        pieces.append(pipeline.board and len(pipeline.board.pieces) >= 19)
    assert pieces == [True, None, True]
    assert pipeline.watcher.first_lost_s == pytest.approx(3, abs=0.3)
    assert pipeline.referee.match is None


def test_a_queen_put_back_on_a_centre_spot_of_her_own_red_is_on_the_board(tmp_path):
    film = Film(Script(11, ("",) * 7, coin_set=Coins(8, 8), plain=True))
    film.write(tmp_path / "film.mp4")
    sheet = watch(frames_of(tmp_path / "film.mp4")).to_json()
    assert "queen" in film.truth()["strokes"][4]["pocketed"]
    assert grade_strokes(film.truth(), sheet)[0]["final states right"] == 1
