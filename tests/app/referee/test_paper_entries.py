"""A board or a final score that a person enters while the camera watches."""

import pytest

from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.plays import PaperBoard, PaperResult, Resync, Stroke, Toss
from carromcam.scoring.rules.settings import CLUB, ICF
from carromcam.scoring.terms import Side
from tests.app.referee.bed import Table
from tests.app.referee.test_boards import down_to_one

BOARD, RESULT = PaperBoard(Side.A, 7), PaperResult(25, 13)


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("entries", [[BOARD], [RESULT], [BOARD, Toss(Side.B)]])
def test_coins_that_are_played_out_afterwards_add_nothing_and_the_next_break_counts(entries, restarted):
    table = Table(rules=ICF).play("bottom", "white").misses("bottom top")
    for entry in entries:
        table.match.record(entry)
    if restarted:
        table.referee = Referee(SetUp(ICF, doubles=False), match=table.match)
    rows = table.rows
    table.play("bottom", "white").misses("bottom top bottom").play("top", "black").misses("top bottom").look()
    assert table.rows == rows
    table.lay().look().play(table.match.state.seat_on_turn, "white")
    assert (table.plays[len(rows) :], table.marked, table.match.state.board.white) == ([Stroke], [], 8)


def test_play_after_the_final_score_starts_no_match_until_a_break():
    table = Table().play("bottom", "white")
    (match := table.match).record(RESULT)
    assert table.misses("bottom top bottom top bottom top").match is match
    assert (table.lay().play("top").match is match, match.state.score, len(match.sheet.rows)) == (False, (25, 13), 2)


def test_the_board_is_not_counted_twice_when_later_play_shows_that_its_last_coin_dropped():
    table = down_to_one().play("bottom", "white", drops={"white": 0.1}, jumps={"white": 0.8})
    assert table.match.state.boards == ()
    table.match.record(BOARD)
    assert table.lay().look().play("top").misses("bottom top").match.state.boards == (("A", 7),)


def test_the_next_board_is_joined_if_its_break_was_missed():
    table = Table(rules=CLUB).play("bottom", "white").play("bottom", "white", "white").play("bottom", "white", "white")
    table.match.record(BOARD)
    table.lay(racked=False).misses("bottom top bottom")
    assert table.plays[3:] == [PaperBoard, Resync, Stroke, Stroke, Stroke]


def test_after_an_undo_the_camera_goes_on_with_the_board():
    table = Table().play("bottom", "white")
    table.match.record(BOARD)
    table.look().match.take_back()
    assert (table.play("bottom", "white").pocketed, table.marked) == (["white", "white"], [])
