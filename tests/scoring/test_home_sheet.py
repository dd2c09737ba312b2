"""Each scoring rule of the home sheet. How to sit, flick and place the striker is a person's call."""

from functools import partial

from tests.scoring import table
from tests.scoring.table import bed, position, said

play = partial(table.play, rules="home")


def test_a_break_that_pockets_nothing_passes_the_turn():
    assert play("-").state.board.turn == play("no_contact").state.board.turn == "B"


def test_the_first_coin_pocketed_gives_the_colours():
    assert play("- | -").state.board.white_side is None
    assert play("- | white").state.board.white_side == "B"
    assert play("black white").state.board.white_side == "B"


def test_nothing_stays_down_while_colours_are_open():
    match = play("queen white striker")
    assert (position(match), match.state.board.white_side) == (("B", 9, 9, "on_board"), None)
    assert "Put the queen on the centre spot. A puts one white coin inside" in said(match)


def test_a_pocketed_coin_earns_another_stroke():
    assert [play(plays).state.board.turn for plays in ("white", "white | white", "white | -")] == ["A", "A", "B"]


def test_four_players_take_turns_counter_clockwise():
    seats = [play("- from_left" + "| -" * more, doubles=True).state.seat_on_turn for more in range(4)]
    assert seats == ["bottom", "right", "top", "left"]


def test_the_queen_needs_a_coin_of_your_colour_first():
    assert position(play("white | - | queen")) == ("A", 8, 9, "on_board")
    assert position(play("white | queen")) == ("A", 8, 9, "pending")


def test_the_queen_is_covered_by_the_next_shot():
    assert position(play("white | queen white")) == ("A", 7, 9, "pending")
    assert position(play("white | queen | white")) == ("A", 7, 9, "covered")


def test_an_uncovered_queen_returns_and_the_turn_ends():
    assert position(play("white | queen | -")) == ("B", 8, 9, "on_board")


def test_the_striker_returns_a_pocketed_coin():
    match = play("white white | striker")
    assert position(match) == ("B", 8, 9, "on_board")
    assert "A puts one white coin" in said(match)


def test_a_due_that_cannot_be_paid_is_dropped():
    assert play("white | - | striker").state.board.owed == (0, 0)


def test_an_opposing_coin_ends_the_turn_and_stays_down():
    assert position(play("white | white black")) == ("B", 7, 8, "on_board")


def test_the_first_to_pocket_all_their_coins_wins_whoever_covered_the_queen():
    state = play(bed(1, 5, "B") + "white").state
    assert (state.boards, state.winner) == ((("A", 1),), None)


def test_nobody_wins_while_the_queen_is_in_play():
    assert position(play(bed(1, 5) + "white")) == ("B", 1, 5, "on_board")
    assert position(play(bed(5, 1) + "black")) == ("B", 5, 1, "on_board")
