"""The start of a sample video, spoilt as cameras and other programs spoil pictures."""

import json
from itertools import islice, pairwise, takewhile
from math import hypot

import cv2
import numpy as np
import pytest

from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video
from carromcam.live.loop import ScoringLoop
from carromcam.live.rig.rig import Rig
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import CLUB
from carromcam.vision import picture_check
from carromcam.vision.geometry import POCKET_NAMES, POCKETS_MM, pose_from_pockets, project
from carromcam.vision.notices import FEW_FRAMES, FEW_PICTURES, NO_COLOUR, NO_STROKE, TOO_DARK, TURNED
from carromcam.vision.observing.observer import Observer
from carromcam.vision.observing.repeated_frames import RepeatedFrames
from tests.app.conftest import SAMPLE, write_video
from tests.dashboard.tables import Pub

FOULS = SAMPLE.with_name("fouls.mp4")
TRUTH = json.loads(FOULS.with_suffix(".json").read_text())
STROKES = TRUTH["strokes"]
POCKETS_PX = np.array(TRUTH["pockets"])
AFTER_S = [(stroke["rest"] + following["time"]) / 2 for stroke, following in pairwise(STROKES)]  # Each stroke.


def sample(strokes):
    with Video(FOULS) as video:
        yield from takewhile(lambda frame: frame.time_s < AFTER_S[strokes - 1], video)


def spoilt(strokes, spoil, start_s=0.0, end_s=np.inf):
    return (Frame.from_bgr(f.time_s, spoil(f.bgr)) if start_s <= f.time_s < end_s else f for f in sample(strokes))


def repeated(frames, new_per_s, shown_per_s):
    shown = 0
    for frame in frames:
        while shown * new_per_s // shown_per_s / new_per_s < frame.time_s + 1 / 60:
            yield Frame(shown / shown_per_s, lambda frame=frame: frame.grey, lambda frame=frame: frame.bgr)
            shown += 1


def grey(picture):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def watched(frames, pockets_px=None):
    observer, pipeline = Observer(pockets_px), Pipeline(Referee(SetUp(CLUB, doubles=False)))
    for frame in frames:
        pipeline.update(observer.observe(frame))
    pipeline.finish()
    return pipeline


def calls(strokes):
    return [(stroke["seat"], stroke["pocketed"], stroke["flags"]) for stroke in strokes]


def called(pipeline):
    return calls(pipeline.referee.match.sheet.to_json()["strokes"])


@pytest.mark.parametrize(
    ("new_per_s", "shown_per_s", "notices"), [(30, 60, []), (24, 30, []), (10, 30, [FEW_PICTURES])]
)
def test_repeated_frames_hide_no_stroke(new_per_s, shown_per_s, notices):
    pipeline, observer = Pipeline(Referee(SetUp(CLUB, doubles=False))), Observer()
    for frame in repeated(sample(2), new_per_s, shown_per_s):
        pipeline.update(seen := observer.observe(frame))
    pipeline.finish()
    assert (called(pipeline), list(pipeline.all_notices)) == (calls(STROKES[:2]), notices)
    assert 1 / seen.repeat_s == pytest.approx(new_per_s, rel=0.1)


@pytest.mark.parametrize(("one_in", "notices"), [(2, []), (3, [FEW_FRAMES])])
def test_a_slow_camera_or_computer_gets_a_notice(one_in, notices):
    pipeline = watched(islice(sample(3), 0, None, one_in))
    assert (called(pipeline), list(pipeline.notices)) == (calls(STROKES[:3]), notices)


def test_the_notice_of_few_frames_goes_when_the_computer_catches_up():
    pipeline = watched(frame for n, frame in enumerate(sample(6)) if n % 3 == 0 or frame.time_s > AFTER_S[2])
    assert (list(pipeline.all_notices), pipeline.notices) == ([FEW_FRAMES], ())


def test_with_too_few_frames_to_see_a_stroke_the_notice_says_why():
    assert FEW_FRAMES in watched(islice(sample(4), 0, None, 7)).notices


def test_a_brief_stall_marks_its_stroke_and_gives_no_notice():
    pipeline = watched(frame for frame in sample(3) if not 0.2 < frame.time_s - STROKES[1]["time"] < 0.5)
    strokes = pipeline.referee.match.sheet.to_json()["strokes"]
    assert ([stroke["doubtful"] for stroke in strokes], pipeline.all_notices) == ([False, True, False], {})


def test_repeats_that_an_encoder_has_touched_are_left_out_but_have_their_lines_of_tracks(carromcam, tmp_path):
    pictures = [frame.bgr for frame in repeated(sample(1), 15, 30)]
    result = carromcam("analyse", write_video(tmp_path / "a.mp4", pictures), "--json", "--tracks", "tracks")
    assert calls(json.loads(result.stdout)["strokes"]) == calls(STROKES[:1])
    assert len((tmp_path / "tracks").read_text().splitlines()) == len(pictures)


def test_uneven_repeats_get_even_times_and_a_board_at_rest_lets_time_pass():
    def sliding(time_s):
        picture = np.full((80, 80, 3), 90, np.uint8)
        return Frame.from_bgr(time_s, cv2.circle(picture, (round(min(time_s, 2) * 120) % 80, 40), 9, (250,) * 3, -1))

    repeats, pictures = RepeatedFrames(), (sliding(n * 24 // 30 / 24).bgr for n in range(120))
    passed = (repeats.fresh(Frame.from_bgr(n / 30, picture)) for n, picture in enumerate(pictures))
    times_s = np.array([frame.time_s for frame in passed if frame])
    assert np.diff(times_s[(times_s > 1.2) & (times_s < 2)]) == pytest.approx(1 / 24, rel=0.15)
    assert np.diff([*times_s[times_s > 2], 4]).max() < 0.11


def test_an_ordinary_video_loses_no_frame_and_gets_no_notice():
    repeats = RepeatedFrames()
    assert all(repeats.fresh(frame) is frame for frame in sample(4))
    assert watched(sample(2)).all_notices == {}


@pytest.mark.parametrize(("start_s", "end_s"), [(0, np.inf), (AFTER_S[1], np.inf), (AFTER_S[0], AFTER_S[1])])
def test_with_colour_lost_the_strokes_are_right_and_there_is_a_notice(start_s, end_s):
    pipeline = watched(spoilt(4, grey, start_s, end_s))
    assert called(pipeline) == calls(STROKES[:4])
    assert pipeline.all_notices == {NO_COLOUR: pytest.approx(start_s + 1.5, abs=1.5)}
    assert pipeline.notices == ((NO_COLOUR,) if end_s == np.inf else ())


@pytest.mark.parametrize(("light", "notices"), [(0.18, (TOO_DARK,)), (0.45, ())])
def test_a_dark_picture_gets_a_notice(light, notices):
    picture = (next(sample(1)).bgr * light).astype(np.uint8)
    assert watched([Frame.from_bgr(0, picture)], POCKETS_PX).notices == notices


def test_a_night_mode_with_a_tint_has_no_colour_either():
    picture = (grey(next(sample(1)).bgr) * [1, 0.7, 0.9]).astype(np.uint8)
    assert watched([Frame.from_bgr(0, picture)], POCKETS_PX).notices == (NO_COLOUR,)


def test_a_coin_that_seems_to_tremble_far_from_the_striker_was_not_touched():
    pose = pose_from_pockets(POCKETS_PX)
    coins = watched(islice(sample(1), 15)).board.pieces
    outermost_mm = np.array(max((coin.at_mm for coin in coins if hypot(*coin.at_mm) < 90), key=lambda at: hypot(*at)))
    at_px, to_px = project(pose, [outermost_mm, outermost_mm * (1 + 8 / hypot(*outermost_mm))])
    (x, y), (dx, dy) = at_px.round().astype(int), (to_px - at_px).round().astype(int)
    reach = round(1.2 * hypot(*(project(pose, outermost_mm + np.array([16, 0])) - at_px)))
    disc = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) < reach

    def trembled(picture):
        shifted, coin = picture.copy(), picture[y - reach : y + reach + 1, x - reach : x + reach + 1]
        shifted[y + dy - reach : y + dy + reach + 1, x + dx - reach : x + dx + reach + 1][disc] = coin[disc]
        return shifted

    assert called(watched(spoilt(1, trembled, STROKES[0]["time"] + 0.2))) == calls(STROKES[:1])


def with_bars(picture):
    """Turned a quarter within the same picture."""
    height, width = picture.shape[:2]
    move = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 90, min(height, width) / max(height, width))
    return cv2.warpAffine(picture, move, (width, height))


TURNS = {
    "a quarter": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
    "a quarter, with bars": with_bars,
    "a half": lambda picture: cv2.flip(picture, -1),
    "a half, and shifted": lambda picture: np.pad(cv2.flip(picture, -1), ((40, 0), (90, 0), (0, 0)), "edge"),
}


@pytest.mark.parametrize("turn", TURNS)
def test_players_keep_their_seats_when_the_picture_turns(turn):
    pipeline = watched(spoilt(2, TURNS[turn], AFTER_S[0]))
    assert (called(pipeline), list(pipeline.all_notices)) == (calls(STROKES[:2]), [TURNED])


def test_players_keep_their_seats_when_the_camera_is_swung_round():
    def swung(frame):
        degrees = np.clip((frame.time_s - AFTER_S[0] + 0.5) / 0.3, 0, 1) * 90
        move = cv2.getRotationMatrix2D(POCKETS_PX.mean(axis=0), degrees, 1)
        return Frame.from_bgr(frame.time_s, cv2.warpAffine(frame.bgr, move, frame.grey.shape[::-1]))

    assert called(watched(map(swung, sample(2)))) == calls(STROKES[:2])


@pytest.mark.parametrize("quarters", [0, 1, 2])
def test_a_board_that_turns_onto_itself_is_followed(quarters):
    *_, last = sample(2)
    pockets_px = POCKETS_MM * 0.6 + 299.5
    square = cv2.warpPerspective(
        last.bgr, pose_from_pockets(pockets_px) @ np.linalg.inv(pose_from_pockets(POCKETS_PX)), (600, 600)
    )
    pictures = [square] * 10 + [np.rot90(square, -quarters).copy()] * 10
    pipeline = watched((Frame.from_bgr(n / 10, picture) for n, picture in enumerate(pictures)), pockets_px)
    assert pipeline.board.pockets_px == pytest.approx(np.roll(pockets_px, -quarters, axis=0), abs=2)
    assert pipeline.notices == (TURNED,) * bool(quarters)


def time_lapse():
    """Too fast for any piece to be followed."""
    return [frame.bgr for number, frame in enumerate(sample(4)) if number % 20 == 0]


def test_much_movement_and_no_stroke_is_said(carromcam, tmp_path, short_video):
    video = write_video(tmp_path / "lapse.mp4", [picture for picture in time_lapse() for _ in range(9)])
    answer = json.loads(carromcam("analyse", video, "--json").stdout)
    assert (answer["strokes"], NO_STROKE in answer["warning"]) == ([], True)
    assert json.loads(carromcam("analyse", short_video, "--json").stdout)["warning"] is None


def cut_at(pocket):
    """What cuts this pocket off a picture, along a side where nobody sits, and where the pockets then are."""
    _, y = project(pose_from_pockets(POCKETS_PX), POCKETS_MM[POCKET_NAMES.index(pocket)] * 0.8).astype(int)
    top, bottom = (y, None) if "top" in pocket else (0, y)
    return lambda picture: picture[top:bottom], POCKETS_PX - (0, top)


def test_a_pocket_outside_the_picture_is_named_and_no_hand_is_blamed():
    number, drop = next((n, stroke["pocket_events"][0]) for n, stroke in enumerate(STROKES, 1) if stroke["pocketed"])
    cut, pockets_px = cut_at(drop["pocket"])
    pipeline = watched(spoilt(number, cut), pockets_px)
    assert any(drop["pocket"] in notice and "outside the picture" in notice for notice in pipeline.notices)
    row = pipeline.referee.match.sheet.rows[-1]
    doubts = " ".join(row.entry.reading.evidence["doubts"])
    assert (row.doubtful, "outside the picture" in doubts, "hand" in doubts) == (True, True, False)


def test_live_gives_each_notice_once_on_the_terminal_and_on_its_pages(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(picture_check, "MUCH_PLAY_S", 2.0)
    pictures = time_lapse()
    frames = (Frame.from_bgr(number * 0.3, grey(picture)) for number, picture in enumerate(pictures))
    with Pub(tmp_path, Rig(tmp_path, str(FOULS))) as pub:
        monkeypatch.setattr(pub.rig, "next_frame", lambda _: next(frames))
        loop = ScoringLoop(pub.rig, pub.table)
        for _ in pictures:
            loop.step()
        assert pub.view()["troubles"] == pub.client().get("/api/equipment").json["notices"] == [NO_COLOUR, NO_STROKE]
    assert capsys.readouterr().err.splitlines() == [NO_COLOUR, NO_STROKE]
