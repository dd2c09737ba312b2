from functools import partial

import pytest

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import ICF, in_edition
from tests.scoring import table
from tests.scoring.table import bed, go_on, position, said, won_by

play = partial(table.play, rules="icf")


def game_to(side):
    return won_by(side, 12) * 2 + won_by(side, 4)


@pytest.mark.parametrize(
    ("plays", "expected"),
    [
        pytest.param("white black", ("A", 8, 8, "on_board"), id="48 both colours keep the turn"),
        pytest.param("white white | white foul", ("B", 8, 9, "on_board"), id="64 a foul returns the coin and a due"),
        pytest.param("queen", ("B", 9, 9, "on_board"), id="92 the queen needs an earlier coin"),
        pytest.param("striker | - | queen white white", ("B", 8, 9, "on_board"), id="95 not while owing"),
        pytest.param("queen striker", ("B", 9, 9, "on_board"), id="95 queen and striker with nine up"),
        pytest.param("white | queen | black", ("B", 8, 8, "on_board"), id="96 no cover"),
        pytest.param("queen white", ("A", 8, 9, "pending"), id="97 the first coin does not cover"),
        pytest.param("queen white white", ("A", 7, 9, "covered"), id="97 the second does"),
        pytest.param("white | queen striker", ("A", 9, 9, "on_board"), id="99 queen and striker keep the turn"),
        pytest.param("white | queen | white striker", ("A", 9, 9, "pending"), id="101 another try to cover"),
    ],
)
def test_a_stroke(plays, expected):
    assert position(play(plays)) == expected


@pytest.mark.parametrize(
    ("plays", "result"),
    [
        pytest.param(bed(1, 4, "A") + "white", ("A", 7), id="52 cleared with the queen"),
        pytest.param(bed(1, 4, "B") + "white", ("A", 4), id="53 cleared without her"),
        pytest.param(bed(1, 1) + "queen white black", ("A", 3), id="102 both last coins"),
        pytest.param(bed(1, 1, "B") + "white black", ("A", 1), id="104 both, after the opponent's cover"),
        pytest.param(bed(4, 1) + "black", ("B", 7), id="106 the opponent's last coin"),
        pytest.param(bed(1, 4) + "white", ("B", 3), id="107 the last coin before the queen"),
        pytest.param(bed(1, 1, "A") + "white black striker", ("B", 1), id="110 both with the striker"),
        pytest.param(bed(8, 1) + "black striker foul | demand 1", ("B", 12), id="55 twelve at most"),
    ],
)
def test_an_ending(plays, result):
    assert play(plays).state.boards == (result,)


def test_45_a_striker_pocketed_before_the_break_owes_nothing():
    board = play("no_contact striker").state.board
    assert (board.turn, board.owed) == ("B", (0, 0))


def test_49_the_other_side_opens_game_two_and_the_first_opener_game_three():
    assert play(game_to("A"), doubles=True).state.board.breaker == 1
    assert play(game_to("A") + game_to("B"), doubles=True).state.board.breaker == 0


def test_56_eight_boards_end_a_game():
    match = play((won_by("A", 4) + won_by("B", 4)) * 3 + won_by("A", 4))
    assert match.state.games == (0, 0)
    state = go_on(match, won_by("B", 5)).state
    assert (state.games, state.score) == ((0, 1), (0, 0))


def test_57_two_games_win_the_match_and_the_last_score_stays():
    state = play(game_to("B") * 2).state
    assert (state.winner, state.games, state.score) == ("B", (0, 2), (0, 25))


@pytest.mark.parametrize(("doubles", "seat", "words"), [(False, "top", "Change sides"), (True, "right", "one seat")])
def test_58_sides_change_after_a_game(doubles, seat, words):
    match = play("seated bottom |" + game_to("A"), doubles=doubles)
    assert match.state.seat_of(0) == seat
    assert words in said(match)


@pytest.mark.parametrize("half", [won_by("A", 9) + won_by("A", 4), (won_by("A", 4) + won_by("B", 4)) * 2])
def test_60_sides_change_once_half_way_through_game_three(half):
    match = play(game_to("A") + game_to("B") + half)
    assert match.sheet.rows[-1].ruling.change_sides
    go_on(match, won_by("B", 4))
    assert sum(row.ruling.change_sides for row in match.sheet.rows) == 3


@pytest.mark.parametrize(
    ("plays", "dues", "dues_in_edition_1"),
    [
        pytest.param("striker foul", 1, 2, id="72 alone"),
        pytest.param("white striker foul", 1, 2, id="77 with an own coin"),
        pytest.param("queen white | striker foul", 1, 2, id="the queen is covered"),
        pytest.param("queen striker foul", 2, 2, id="99 with the queen"),
        pytest.param("queen | striker foul", 2, 2, id="100 the queen is pending"),
    ],
)
def test_a_foul_with_the_striker_costs_two_dues_only_with_the_queen_at_stake(plays, dues, dues_in_edition_1):
    for rules, expected in ((ICF, dues), (in_edition(ICF, 1), dues_in_edition_1)):
        match = go_on(MatchLog.start(rules), bed(5, 9) + plays)
        before = match.sheet.rows[-1].before.board
        assert position(match)[:2] == ("B", before.white + expected)


def test_89_dues_go_off_the_red_spot():
    assert "B puts one white coin inside the centre circle, off the red spot." in said(play("white | striker"))
