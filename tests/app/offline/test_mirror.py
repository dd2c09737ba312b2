"""A mirrored picture, in which the turn passes clockwise."""

import pytest

from carromcam.dashboard.report.corrections import Correction
from carromcam.hall.messages import MatchEvent
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee, start_in_memory
from carromcam.scoring.log.codec import action_from_json, action_to_json
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.terms import Seat
from carromcam.scoring.text.typed_games import read_game, write_game
from carromcam.vision.notices import MIRRORED
from carromcam.vision.observation import Observation
from tests.app.referee.bed import Bed
from tests.dashboard.tables import FOUR, ONE, THREE, TWO, Pub

NAMES = [ONE, TWO, THREE, FOUR]


def played(seats, start_match=start_in_memory):
    """A stroke that pockets nothing from each seat in turn."""
    bed, pipeline = Bed(), Pipeline(Referee(SetUp(CLUB, doubles=True), start_match))
    for seat in seats.split():
        pipeline.watcher.update = lambda _, seat=seat: [bed.stroke(seat)]
        pipeline.update(Observation(bed.time_s, bed.time_s, None))
    return pipeline


@pytest.mark.parametrize(
    ("seats", "out_of_turn", "mirrored"),
    [
        ("bottom right top left bottom", [], False),
        ("bottom left top right bottom", [], True),
        ("bottom left top right top right", [4], True),
        ("bottom left top top right", [3], True),
        ("bottom left bottom left top", [2], True),
        ("bottom left bottom right top", [1], False),
        ("bottom right top right top", [3], False),
    ],
)
def test_the_way_round_is_found_from_the_play_and_the_wrong_player_is_still_flagged(seats, out_of_turn, mirrored):
    pipeline = played(seats)
    strokes = pipeline.referee.match.sheet.to_json()["strokes"]
    assert [number for number, stroke in enumerate(strokes) if stroke["flags"]] == out_of_turn
    assert [stroke["seat"] for stroke in strokes] == seats.split()
    assert (MIRRORED in pipeline.notices, MIRRORED in pipeline.all_notices) == (mirrored, mirrored)


def test_it_is_kept_in_the_typed_game_at_the_hall_and_through_a_correction():
    match = played("bottom left").referee.match
    assert read_game(write_game(match.sheet)).state == match.state
    assert MatchLog(MatchEvent.of(event).event() for event in match.events).state == match.state
    Correction(do="set_up", doubles=True, players=NAMES).apply(match, {}, [])
    assert match.state.seat_on_turn is Seat.TOP
    assert match.state.seat_of(1) is Seat.LEFT


def test_renaming_the_players_keeps_it(tmp_path):
    with Pub(tmp_path) as pub:
        with pub.desk.changing():
            played("bottom left", pub.desk.start_match)
        pub.client().post("/api/matches/current/log", json={"do": "set_up", "players": NAMES})
        assert (pub.desk.match.sheet.set_up.players[0], pub.desk.match.state.mirrored) == (ONE, True)


def test_a_set_up_stored_without_the_word_is_not_mirrored():
    stored = action_to_json(SetUp(CLUB, doubles=True, mirrored=True))
    del stored["mirrored"]
    assert action_from_json(stored) == SetUp(CLUB, doubles=True, mirrored=False)
