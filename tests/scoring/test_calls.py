import pytest

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.text.typed_games import read_game
from tests.scoring.table import bed, go_on, play, position, said, won_by


def test_demanded_points_join_the_last_board():
    match = play(bed(1, 4) + "white striker foul", "icf")
    assert "B may demand two more points" in said(match)
    state = go_on(match, "demand 1 | demand 1").state
    assert (state.boards, state.score, state.demand) == ((("B", 5),), (0, 5), None)


def test_a_demanded_point_can_win_the_game():
    match = play(won_by("B", 12) + won_by("B", 9) + bed(1, 4) + "white striker", "icf")
    assert (match.state.score, match.state.games) == ((0, 24), (0, 0))
    assert go_on(match, "demand 1").state.games == (0, 1)


def test_a_point_can_be_demanded_after_the_match():
    assert play(bed(1, 4) + "white striker | demand 1", target_points=5).state.score == (0, 8)


def test_a_waiver_clears_what_is_owed():
    assert play("striker foul | waive A").state.board.owed == (0, 0)


def test_a_waiver_leaves_down_the_due_but_not_the_coin_that_fell_with_the_striker():
    assert play("white white | white striker | waive A").state.board.white == 7


def test_a_technical_foul_costs_a_coin_but_not_the_turn():
    match = play("white | technical_foul A | technical_foul B")
    assert (position(match), match.state.board.owed) == (("A", 9, 9, "on_board"), (0, 1))


def test_a_queen_left_down_counts_as_covered():
    assert play(bed(1, 4) + "queen | - | queen_covered A | - | white").state.boards == (("A", 7),)


@pytest.mark.parametrize(("rules", "queen", "points"), [("icf", "yes", 8), ("club", "B", 5), ("home", "yes", 1)])
def test_a_forfeit_costs_the_offenders_coins_and_a_queen_on_the_board(rules, queen, points):
    assert play(bed(5, 2, queen) + "forfeit A", rules).state.boards == (("B", points),)


def test_a_replayed_board_starts_again():
    assert play(won_by("A", 4) + "white | striker | replay").state == play(won_by("A", 4)).state


def test_conceding():
    state = play("white | concede_game A", "icf").state
    assert (state.games, state.winner, state.board.turn, state.board.white) == ((0, 1), None, "B", 9)
    assert play("concede_game A").state.winner == play("concede_match A", "icf").state.winner == "B"
    assert play("concede_game B", "home").state.score == (1, 0)


def test_the_toss_gives_the_break_of_an_extra_board():
    board = play((won_by("A", 4) + won_by("B", 4)) * 2 + "toss B").state.board
    assert (board.turn, board.white_side) == ("B", "B")


@pytest.mark.parametrize(
    ("plays", "why"),
    [
        ("demand 1", "No point can be demanded"),
        (bed(1, 4) + "white | demand 1", "No point can be demanded"),
        (bed(1, 4) + "white striker | - | demand 1", "No point can be demanded"),
        (bed(1, 4) + "white striker | demand 2", "at most 1"),
        ("waive A", "no due"),
        ("queen_covered A", "before the break"),
        ("queen white | queen_covered B", "already"),
        ("- | toss B", "has begun"),
        ("resync white=10 black=1 queen=yes", "from 0 to 9"),
        ("resync white=0 black=0 queen=no", "empty bed"),
        ("resync white=1 black=1 queen=yes covered_by=A", "both on the bed and covered"),
        ("concede_match A | -", "match is over"),
        ("queen | queen", "queen is not on the bed"),
        ("striker jumped_striker", "only one striker"),
        ("short white", "moves no coin"),
        ("no_contact jumped_queen", "moves no coin"),
        (bed(1, 4) + "white jumped_white", "a bed that has 1"),
    ],
)
def test_an_impossible_play_says_why(plays, why):
    with pytest.raises(ImpossiblePlayError, match=why):
        play(plays)


@pytest.mark.parametrize(("edition", "winner"), [(1, None), (2, "A")])
def test_time_up_between_boards_ends_the_game_but_not_a_first_editions(edition, winner):
    assert read_game(f"edition: {edition}\nforfeit B\ntime_up").state.winner == winner


def test_a_game_that_is_level_when_time_is_up_gets_one_more_board():
    level = "forfeit B\nforfeit A\ntime_up\n"
    assert [read_game(text).state.winner for text in (level, level + "forfeit A")] == [None, "B"]


@pytest.mark.parametrize(
    ("lines", "winner"), [("forfeit A", "B"), ("white", "draw"), ("rules: icf\nconcede_game B", "A")]
)
def test_a_match_that_is_ended_goes_to_its_leader(lines, winner):
    assert read_game(f"{lines}\nend_match").state.winner == winner
