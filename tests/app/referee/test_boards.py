"""How boards and matches begin and end, and how many coins the set has."""

from dataclasses import replace

import pytest

from carromcam.referee.referee import Referee, start_in_memory
from carromcam.scoring.log.events import Amend, Delete, Insert, SetUp
from carromcam.scoring.rules.plays import CoinSet, Resync, Stroke, Void
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.terms import FULL_SET
from tests.app.referee.bed import Table


def down_to_one(table=None):
    """The bottom seat has covered the queen, and has one white left."""
    table = (table or Table()).play("bottom", "queen", "white")
    while table.match.state.board.white > 1:
        table.play("bottom", "white")
    return table


def test_flicks_with_no_board_under_way_start_nothing():
    assert Table(0, 0, 0, racked=False).play(contact=0.002).play("top", contact=0.002).match is None


def test_flicks_between_boards_are_ignored_and_the_next_rosette_goes_on():
    table = down_to_one().play("bottom", "white").play("top", "black").lay().play("top")
    assert (table.pocketed[-2:], table.match.state.boards, table.marked) == (["white", ""], (("A", 12),), [])


def test_a_rosette_after_the_match_is_won_starts_another():
    table = down_to_one(Table(rules=replace(CLUB, target_points=5))).play("bottom", "white")
    won = table.match
    table.lay().play("left")
    assert [bool(match.state.winner) for match in (won, table.match)] == [True, False]
    assert (len(won.sheet.rows), table.plays) == (9, [Stroke])


@pytest.mark.parametrize("witness", ["swept up", "racked"])
def test_a_last_coin_read_as_a_jump_is_put_right_by_what_follows(witness):
    table = down_to_one().play("bottom", "white", drops={"white": 0.1}, jumps={"white": 0.8})
    assert table.match.state.boards == ()
    table.shuffle(9).look() if witness == "swept up" else table.lay().play("top")
    assert (table.match.state.boards, table.rows[8].play.pocketed) == ((("A", 12),), ("white",))


def test_a_last_coin_that_nobody_saw_drop_still_wins_the_board_and_is_marked():
    table = down_to_one().lay().play("top")
    assert (table.plays[-2:], table.match.state.boards) == ([Resync, Stroke], (("A", 12),))
    assert table.rows[-1].doubtful


def test_a_colour_gone_when_the_video_ends_settles_the_board():
    table = down_to_one().take("white").shuffle(1).look(final=True)
    assert (table.match.state.boards, table.rows[-1].doubtful) == ((("A", 12),), True)


def test_a_board_is_void_only_if_nobody_can_have_won_it():
    table = Table().play("bottom", "white").play("bottom").lay().play("top")
    assert (table.plays, table.match.state.boards) == ([Stroke, Stroke, Void, Stroke], ())


def test_a_weak_break_leaves_the_rosette_standing_and_the_board_going_on():
    assert Table().play("bottom", moved=0).play("top", "black").plays == [Stroke, Stroke]


def test_a_board_that_was_wrongly_ended_goes_on():
    table = down_to_one().play("bottom", lost="white", drops={"white": 0.9}, unseen={"white": 0.1})
    assert len(table.match.state.boards) == 1
    table.take("white").put("white").misses("top bottom")
    assert (table.match.state.boards, table.pocketed[-3:]) == ((), ["", "", ""])


@pytest.mark.parametrize(("target_points", "rounds"), [(5, 8), (25, 4)], ids=["wins the match", "wins a board"])
def test_a_board_goes_on_though_its_last_coin_was_out_of_sight_for_many_strokes(target_points, rounds):
    table = down_to_one(Table(rules=replace(CLUB, target_points=target_points)))
    table.play("bottom", lost="white", drops={"white": 0.9}, unseen={"white": 0.1}).misses("top bottom " * rounds)
    assert len(table.match.state.boards) == 1
    table.take("white").put("white").misses("top bottom " * rounds)
    assert (table.match.state.boards, table.pocketed[8:]) == ((), [""] * (1 + 4 * rounds))


def test_a_start_mid_board_is_marked_and_later_play_shows_the_colours():
    table = Table(4, 6, 1, racked=False).play("top", "black").play("top", "black").play("top").play("bottom", "white")
    assert (table.plays[:2], table.marked, table.match.state.board.white_side) == ([Resync, Stroke], [0], "B")


def test_a_small_rack_is_scored_with_its_coins_and_asked_about_once():
    table = down_to_one(Table(6, 6)).play("bottom", "white").lay(6, 6).play("top")
    assert (table.plays[:2], table.plays.count(CoinSet), table.marked) == ([CoinSet, Stroke], 1, [0])
    assert (table.match.state.boards, table.match.state.board.coin_set) == ((("A", 6 + 3),), (6, 6))


def test_a_full_rack_after_a_small_one_is_a_full_set():
    assert down_to_one(Table(6, 6)).play("bottom", "white").lay().play("top").match.state.board.coin_set == FULL_SET


def test_a_set_from_the_house_rules_needs_no_question():
    assert Table(8, 9, rules=replace(CLUB, white_coins=8)).misses("bottom top").plays == [Stroke, Stroke]


@pytest.mark.parametrize("unseen", [["white"], ["white", "black"], ["white", "white"]])
def test_a_full_set_with_coins_unseen_in_the_rack_stays_full(unseen):
    table = Table().take(*unseen)
    episode = table.stroke("bottom")
    table.referee.add_episode(replace(episode, after=table.put(*unseen).view(striker=0.998)))
    assert table.misses("top bottom top").plays == [Stroke] * 4


@pytest.mark.parametrize("coins", [(8, 9), (8, 8)])
def test_a_lost_coin_is_found_by_the_views_after_the_break(coins):
    table = Table(*coins).misses("bottom top bottom top")
    assert (table.plays, table.match.state.board.coin_set) == ([CoinSet, *[Stroke] * 4], coins)


def test_a_patient_referee_enters_the_same_boards_with_no_correction():
    def played(referee):
        table = Table(referee=referee).play("bottom", "queen", "white").play("bottom", contact=0.002)
        for _ in range(8):
            table.play("bottom", "white", drops={"white": 0.3}, jumps={"white": 0.4})
        table.lay().misses("top bottom " * 20).look(final=True)
        corrections = [event for event in table.match.events if isinstance(event.action, Amend | Insert | Delete)]
        return table.pocketed, table.match.state, bool(corrections)

    live, patient = (played(Referee(SetUp(CLUB, False), start_in_memory, patient=it)) for it in (False, True))
    assert (live[:2], live[2], patient[2]) == (patient[:2], True, False)


def test_a_game_with_a_time_limit_ends_when_the_sheet_says():
    table = Table(rules=replace(CLUB, time_limit_minutes=1))
    table.play("bottom", "white").time_s += 100
    down_to_one(table).play("bottom", "white")
    won = table.match
    assert (won.state.winner, table.lay().play("top").match is won) == ("A", False)


def matches_of(rules, patient):
    matches = []

    def start(set_up):
        matches.append(start_in_memory(set_up))
        return matches[-1]

    return Table(referee=Referee(SetUp(rules, doubles=False), start, patient=patient)), matches


@pytest.mark.parametrize("patient", [False, True])
@pytest.mark.parametrize("swept", [False, True])
def test_a_matchs_last_coin_that_nobody_saw_drop_still_wins_it(patient, swept):
    table, matches = matches_of(replace(CLUB, target_points=5), patient)
    table.play("bottom", "queen", "white")
    for _ in range(7):
        table.play("bottom", "white")
    if swept:
        table.take("white").shuffle(9).look()
    table.lay().misses("top bottom").look(final=True)
    won, next_one = (match.sheet for match in matches)
    assert (won.state.winner, won.state.boards, won.rows[-1].doubtful) == ("A", (("A", 12),), True)
    assert (len(won.rows), len(next_one.rows)) == (9, 2)


@pytest.mark.parametrize("patient", [False, True])
def test_play_after_time_has_run_out_is_the_next_match(patient):
    table, matches = matches_of(replace(CLUB, time_limit_minutes=1), patient)
    table.play("bottom", "queen", "white").time_s += 100
    for _ in range(8):
        table.play("bottom", "white")
    table.lay().misses("bottom top " * 4).look(final=True)
    assert [(match.state.winner, len(match.sheet.rows)) for match in matches] == [("A", 9), (None, 8)]


def test_one_odd_look_at_the_bed_does_not_take_out_the_break():
    assert Table().play("bottom", "white").take("black").look().pocketed == ["white"]


def test_a_last_coin_sunk_while_the_picture_was_lost_wins_the_board():
    table = down_to_one().lose_picture().take("white").look(final=True)
    assert (table.match.state.boards, table.rows[-1].doubtful) == ((("A", 12),), True)


@pytest.mark.parametrize("patient", [False, True])
def test_a_break_after_time_ran_out_between_boards_is_the_next_matchs(patient):
    table, matches = matches_of(replace(CLUB, time_limit_minutes=2), patient)
    table.play("bottom", "queen", "white").play("bottom", "white", "white")
    for _ in range(6):
        table.play("bottom", "white")
    table.time_s += 120
    table.lay().misses("top bottom " * 4).look(final=True)
    won, next_one = (match.sheet for match in matches)
    assert (won.state.winner, any(row.doubtful for row in won.rows), len(next_one.rows)) == ("A", False, 8)


def test_in_a_video_a_break_after_half_an_hour_is_another_match():
    table, matches = matches_of(CLUB, patient=True)
    table.play("bottom", "white").play("bottom").time_s += 31 * 60
    table.lay().misses("left right left").look(final=True)
    assert [[type(row.play) for row in match.sheet.rows] for match in matches] == [[Stroke] * 2, [Stroke] * 3]
