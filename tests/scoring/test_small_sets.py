"""Sets with fewer than nine coins a colour."""

import pytest

from carromcam.scoring.errors import ImpossiblePlayError, NotationError, RulesError
from carromcam.scoring.text.typed_games import read_game, write_game
from tests.scoring.table import play, position, said


def test_a_board_ends_when_a_colour_is_cleared_and_the_next_has_the_same_set():
    state = play("coin_set 5 6 | queen white | white white white white").state
    assert state.boards == (("A", 6 + 3),)
    assert state.to_json()["on_board"] == state.to_json()["coin_set"] == {"white": 5, "black": 6}


@pytest.mark.parametrize("call", ["void", "replay", "concede_game A"])
def test_the_set_outlasts_a_board_that_is_given_up(call):
    assert position(play(f"coin_set 6 7 | white | {call}", "icf"))[1:3] == (6, 7)


def test_a_due_is_not_paid_with_a_coin_that_the_set_lacks():
    match = play("striker", white_coins=8)
    assert (match.state.board.white, match.state.board.owed.A) == (8, 1)
    match = play("striker | - | white", white_coins=8)
    assert (match.state.board.white, match.state.board.owed.A) == (8, 0)


def test_all_nine_means_all_of_the_colour():
    assert position(play("queen white", "icf", white_coins=6))[3] == "pending"
    assert position(play("white | queen white", "icf", white_coins=6))[3] == "covered"


def test_an_icf_board_is_worth_at_most_the_losers_coins_and_the_queen():
    lost = "black black black black black black striker"
    state = play(lost, "icf", white_coins=5, black_coins=6).state
    assert (state.boards, state.demand) == ((("B", 5 + 3),), None)


def test_colours_stay_open_at_home_while_the_whole_set_is_on_the_bed():
    board = play("coin_set 6 6 | resync white=6 black=6 queen=yes", "home").state.board
    assert (board.white_side, board.broken) == (None, False)


def test_a_set_counted_in_play_keeps_what_is_down():
    match = play("white white | coin_set 8 9")
    assert position(match) == ("A", 6, 9, "on_board")
    assert said(match).startswith("The set has 8 white and 9 black coins.")


def test_more_coins_on_the_bed_than_the_set_has_make_it_larger():
    assert play("coin_set 6 6 | resync white=7 black=5 queen=yes").state.board.coin_set == (7, 6)


@pytest.mark.parametrize(
    ("plays", "error"),
    [
        ("coin_set 0 6", ImpossiblePlayError),
        ("coin_set 10 9", ImpossiblePlayError),
        ("white white white | coin_set 3 9", ImpossiblePlayError),
        ("coin_set 6", NotationError),
    ],
)
def test_an_impossible_set_is_refused(plays, error):
    with pytest.raises(error):
        play(plays)


def test_a_typed_game_names_its_set_and_an_export_keeps_it():
    match = read_game("white_coins: 6\nblack coins: 7\nwhite\ncoin set 6 6\n")
    assert position(match)[1:3] == (5, 6)
    assert read_game(write_game(match.sheet)).state == match.state
    with pytest.raises(RulesError, match="from 1 to 9"):
        read_game("white_coins: 10")
