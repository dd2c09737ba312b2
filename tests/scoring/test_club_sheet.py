"""The club sheet, rule by rule. Miscellaneous rules 1 to 5 are a person's call, and the manual lists them."""

from carromcam.scoring.rules.ruling import Place, PutBack
from carromcam.scoring.terms import Kind
from tests.scoring.table import bed, go_on, play, position, said, won_by


def test_scoring_1_four_boards_end_the_game():
    match = play(won_by("A", 4) + won_by("B", 5) + won_by("A", 4))
    assert match.state.winner is None
    assert go_on(match, won_by("B", 4)).state.winner == "B"


def test_scoring_1_twenty_five_points_end_the_game():
    state = play(won_by("A", 12) + won_by("A", 9) + won_by("A", 12)).state
    assert (state.winner, state.score) == ("A", (33, 0))


def test_scoring_1_a_level_game_plays_another_board():
    match = play((won_by("A", 4) + won_by("B", 4)) * 2)
    assert match.state.winner is None
    assert go_on(match, won_by("B", 4)).state.winner == "B"


def test_scoring_2_the_queen_may_go_at_any_time_but_needs_a_cover():
    assert position(play("queen")) == ("A", 9, 9, "pending")
    assert position(play("queen | white")) == ("A", 8, 9, "covered")
    assert position(play("queen | -")) == ("B", 9, 9, "on_board")


def test_scoring_3_once_she_is_covered_the_first_to_clear_wins():
    assert play(bed(1, 4, "B") + "white").state.boards[0].winner == "A"


def test_scoring_4_a_point_a_coin_and_three_for_your_own_queen():
    assert play(bed(1, 4, "A") + "white").state.score == (7, 0)
    assert play(bed(1, 4, "B") + "white").state.score == (4, 0)


def test_scoring_5_the_queen_does_not_count_from_22():
    assert play(won_by("A", 12) + won_by("A", 9) + bed(1, 1, "A") + "white").state.score.A == 21 + 4
    assert play(won_by("A", 12) + won_by("A", 10) + bed(1, 1, "A") + "white").state.score.A == 22 + 1


def test_miscellaneous_6_the_break_alternates_from_the_toss():
    assert [play(won_by("A", 4) * boards).state.board.turn for boards in range(4)] == ["A", "B", "A", "B"]
    assert play("toss B |" + won_by("A", 4)).state.board.turn == "A"


def test_miscellaneous_7_the_breaker_plays_white():
    assert play().state.board.white_side == "A"
    assert play(won_by("A", 4)).state.board.white_side == "B"


def test_miscellaneous_8_the_striker_costs_a_coin_and_the_turn():
    assert position(play("white | striker")) == ("B", 9, 9, "on_board")


def test_miscellaneous_8_with_a_coin_two_come_up_and_you_shoot_again():
    match = play("white white | white striker")
    assert position(match) == ("A", 8, 9, "on_board")
    assert match.sheet.rows[-1].ruling.put_back == (PutBack(Kind.WHITE, 2, Place.CIRCLE, "B"),)


def test_miscellaneous_9_the_opponent_places_the_due():
    assert said(play("white | striker")).startswith("Striker pocketed. B puts one white coin inside the centre circle.")


def test_miscellaneous_9_with_no_coin_down_you_owe_one():
    match = play("striker")
    assert (match.state.board.owed, said(match)) == ((1, 0), "Striker pocketed. A owes one coin. B to play black.")
    go_on(match, "- | white")
    assert (match.state.board.owed, position(match)) == ((0, 0), ("A", 9, 9, "on_board"))


def test_miscellaneous_10_the_queen_with_a_coin_is_covered_in_either_order():
    assert position(play("queen white")) == position(play("white queen")) == ("A", 8, 9, "covered")


def test_miscellaneous_11_a_jumped_coin_goes_on_the_centre_spot():
    match = play("white jumped_black jumped_striker")
    assert position(match) == ("A", 8, 9, "on_board")
    assert match.sheet.rows[-1].ruling.put_back == (PutBack(Kind.BLACK, 1, Place.CENTRE_SPOT),)


def test_miscellaneous_12_the_queen_has_the_spot_first_and_then_the_shooters_colour():
    put_back = play("- | queen | jumped_white jumped_black").sheet.rows[-1].ruling.put_back
    assert [(each.kind, each.place) for each in put_back] == [
        (kind, Place.CENTRE_SPOT) for kind in ("queen", "black", "white")
    ]


def test_miscellaneous_13_an_opposing_coin_loses_the_turn():
    assert position(play("white black")) == ("B", 8, 8, "on_board")


def test_miscellaneous_13_their_last_coin_loses_the_board_and_three_points():
    assert play(bed(5, 1, "B") + "black").state.boards == (("B", 3 + 5),)


def test_miscellaneous_14_your_last_coin_before_the_queen_loses_the_board():
    assert play(bed(1, 6) + "white").state.boards == (("B", 3 + 6),)


def test_miscellaneous_15_a_short_stroke_is_taken_again():
    assert position(play("queen | short | short | short")) == ("A", 9, 9, "pending")


def test_miscellaneous_15_three_tries_to_break():
    assert play("short | no_contact").state.board.turn == "A"
    board = play("short | no_contact | short | no_contact | short").state.board
    assert (board.turn, board.white_side) == ("B", "A")
