"""The camera finds how many coins the set has, and does not take a full set for a small one."""

from dataclasses import replace

import pytest

from scoring.events import Delete
from scoring.plays import CoinSet, Resync, Stroke, Void
from scoring.settings import CLUB
from scoring.words import FULL_SET, Coins
from simulator.grading import grade_strokes
from simulator.play.film import Film
from simulator.play.script import Script
from tests.carromcam.test_pipeline import filmed, watch
from tests.carromcam.test_umpire import RACKED, bed, heard, plays, seen


def rack(white, black):
    """As the camera tells it: 15 coins or more pass for a full set."""
    return replace(RACKED if white + black >= 15 else bed(white, black), rack=Coins(white, black))


def misses(*beds):
    """After a break in which nothing dropped."""
    return [seen(each, seat=("top", "bottom")[number % 2]) for number, each in enumerate(beds)]


def set_of(umpire):
    return umpire.match.state.board.coin_set


def test_a_small_rack_is_scored_with_its_coins_and_asked_about_once():
    umpire = heard(seen(rack(6, 6), "queen", *["white"] * 6), seen(rack(6, 5), seat="top"))
    assert plays(umpire) == [CoinSet, Stroke, Stroke]
    assert (umpire.match.state.boards, set_of(umpire)) == ((("A", 6 + 3),), (6, 6))
    assert [row.doubtful for row in umpire.match.sheet.rows] == [True, True, False]


def test_a_coin_misnamed_in_a_small_rack_does_not_make_it_uneven():
    assert set_of(heard(seen(rack(7, 5)))) == (6, 6)


def test_a_cluster_with_far_more_of_one_colour_is_a_board_under_way():
    umpire = heard(seen(rack(8, 3)))
    assert (plays(umpire), set_of(umpire)) == ([Resync, Stroke], FULL_SET)


def test_a_cluster_seen_after_a_gap_is_no_new_rack():
    umpire = heard(seen(RACKED), seen(replace(rack(6, 6), after_gap=True), seat="top"))
    assert (plays(umpire), set_of(umpire)) == ([Stroke, Resync, Stroke], FULL_SET)


def test_a_small_set_racked_again_voids_the_board_but_a_weak_break_does_not():
    assert Void in plays(heard(seen(rack(6, 6)), *misses(bed(6, 6), rack(6, 6))))
    assert Void not in plays(heard(seen(rack(6, 6)), *misses(rack(6, 6))))


@pytest.mark.parametrize("coins", [(8, 9), (8, 8), (7, 9), (8, 7)])
def test_a_full_set_with_coins_unseen_in_the_rack_stays_full(coins):
    umpire = heard(seen(rack(*coins)), *misses(*[bed(9, 9)] * 4))
    assert plays(umpire) == [Stroke] * 5


def test_coins_unseen_in_a_cluster_are_not_taken_for_lost():
    assert set_of(heard(seen(rack(8, 9)), *misses(*[replace(bed(8, 9), clustered=True)] * 8))) == FULL_SET


@pytest.mark.parametrize(("racked", "first"), [((9, 9), (8, 9)), ((8, 9), (9, 9))])
def test_a_coin_that_was_seen_once_is_not_taken_for_lost(racked, first):
    assert set_of(heard(seen(rack(*racked)), *misses(bed(*first), *[bed(8, 9)] * 5))) == FULL_SET


@pytest.mark.parametrize("coins", [(8, 9), (8, 8)])
def test_a_lost_coin_is_found_by_the_views_after_the_break(coins):
    assert set_of(heard(seen(rack(*coins)), *misses(*[bed(*coins)] * 2))) == FULL_SET
    umpire = heard(seen(rack(*coins)), *misses(*[bed(*coins)] * 3))
    assert (plays(umpire)[3:], set_of(umpire)) == ([CoinSet, Stroke], coins)
    assert umpire.match.sheet.rows[-1].doubtful


def test_a_cluster_does_not_keep_a_board_with_a_lost_coin_from_ending():
    def left(white):
        return replace(bed(white, 9, 0), clustered=True)

    strokes = [seen(left(white), "white") for white in (4, 3, 2, 1)]
    assert heard(seen(rack(8, 9), "queen", *["white"] * 4), *strokes).match.state.boards == (("A", 9 + 3),)


@pytest.mark.parametrize(("coins", "void"), [((8, 9), False), ((9, 9), True)])
def test_a_short_rack_shows_that_the_last_board_was_cleared(coins, void):
    umpire = heard(seen(rack(9, 9), "queen", *["white"] * 8), seen(rack(*coins), seat="top"))
    assert (Void in plays(umpire), set_of(umpire)) == (void, coins)
    assert umpire.match.state.boards == (() if void else (("A", 9 + 3),))
    assert umpire.match.sheet.rows[1].doubtful


def test_a_person_has_the_last_word_on_a_lost_coin():
    strokes = misses(*[bed(8, 9)] * 7)
    for correct in (lambda rows: Delete(rows[3].id), lambda _: CoinSet(9, 9)):
        umpire = heard(seen(rack(8, 9)), *strokes[:3])
        umpire.match.record(correct(umpire.match.sheet.rows))
        for stroke in strokes[3:]:
            umpire.hear(stroke)
        assert set_of(umpire) == FULL_SET


def test_a_set_from_the_house_rules_needs_no_question():
    umpire = heard(seen(rack(8, 8)), *misses(bed(8, 9)), rules=replace(CLUB, white_coins=8))
    assert plays(umpire) == [Stroke, Stroke]


def test_more_coins_than_the_rack_showed_put_the_set_right_and_leave_the_break_alone():
    umpire = heard(seen(rack(7, 7), "black"), seen(bed(9, 8), seat="top"))
    assert (plays(umpire), set_of(umpire)) == ([CoinSet, Stroke, CoinSet, Stroke], FULL_SET)
    assert umpire.match.sheet.rows[1].play.pocketed == ("black",)
    assert umpire.match.sheet.rows[-1].doubtful


def test_what_may_be_print_does_not_make_a_set_larger():
    assert set_of(heard(seen(rack(6, 6)), *misses(replace(bed(7, 6), faint=1)))) == (6, 6)


def test_a_full_rack_after_a_small_one_is_a_full_set():
    assert set_of(heard(seen(rack(6, 6), "queen", *["white"] * 6), seen(rack(9, 8), seat="top"))) == FULL_SET


@pytest.mark.parametrize(("gained", "boards"), [((0, 0, 0), 0), ((1, 0, 0), 1)])
def test_a_board_goes_on_if_a_coin_was_left_but_not_if_one_was_put_back(gained, boards):
    umpire = heard(seen(rack(6, 6), "queen", *["white"] * 6), seen(replace(bed(1, 6, 0), gained=gained)))
    assert len(umpire.match.state.boards) == boards


def test_a_film_of_a_small_set_is_scored_as_it_was_played():
    film = Film(Script(1, ("",) * 3, coin_set=Coins(6, 6)))
    said = watch(filmed(film)).to_json()
    counts, faults = grade_strokes(film.truth(), said)
    assert said["state"]["coin_set"] == {"white": 6, "black": 6}
    assert (counts["right"], counts["final states right"]) == (3, 1), faults
