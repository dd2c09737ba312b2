"""A person's entry stands, but a count that stays at odds with the bed is questioned."""

from dataclasses import replace

import pytest

from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import Amend, Delete, Insert, SetUp
from carromcam.scoring.rules.plays import CoinSet, Resync, Stroke, TechnicalFoul
from carromcam.scoring.rules.settings import CLUB, ICF
from carromcam.scoring.terms import FULL_SET, Kind, Side, Source
from tests.app.referee.bed import Table
from tests.app.referee.test_boards import down_to_one


def test_a_later_view_does_not_overrule_a_person():
    table = Table()
    table.referee.add_episode(first := table.stroke("bottom", "white"))
    table.match.record(Amend(table.rows[0].id, Stroke((Kind.BLACK,), seat=first.flicks[0].seat)))
    table.referee.add_episode(replace(first, contact=0.99))
    assert table.misses("bottom top").rows[0].play.pocketed == (Kind.BLACK,)


@pytest.mark.parametrize("slip", ["undo", "delete", "amend", "add"])
def test_a_count_left_wrong_by_a_person_is_questioned_within_two_strokes(slip):
    table = Table().play("bottom").play("top", "black")
    last = table.rows[-1]
    if slip == "undo":
        table.match.take_back()
    else:
        actions = {"delete": Delete(last.id), "amend": Amend(last.id, Stroke()), "add": Stroke((Kind.BLACK,))}
        table.match.record(actions[slip])
    kept = table.pocketed
    table.misses("top bottom")
    assert table.pocketed == [*kept, "", ""]
    assert (table.match.state.board.black, Resync in table.plays, bool(table.marked)) == (8, True, True)


def test_a_right_correction_is_followed_by_no_question():
    table = Table().play("bottom").play("top", "black", drops={}, unseen={"black": 0.9})
    table.match.record(Amend(table.rows[-1].id, Stroke((Kind.BLACK,))))
    assert (table.misses("top bottom").plays, table.marked) == ([Stroke] * 4, [])


def test_other_doubts_are_still_withdrawn_after_a_person_has_entered_something():
    table = Table().play("bottom", "white").play("bottom", "white", drops={"white": 0.3}, jumps={"white": 0.3})
    table.match.record(Amend(table.rows[0].id, table.rows[0].play))
    assert (table.marked, table.misses("bottom top").marked) == ([1], [])


def test_a_persons_calls_and_inserted_strokes_keep_their_places():
    table = Table(rules=ICF).play("bottom").play("top")
    table.match.record(Insert(table.rows[1].id, TechnicalFoul(Side.A)))
    table.match.record(Stroke())
    table.misses("top bottom")
    assert table.plays == [Stroke, TechnicalFoul, *[Stroke] * 4]
    assert [row.entry.event.source is Source.PERSON for row in table.rows] == [False, True, False, True, False, False]
    assert not any(row.ruling.out_of_turn for row in table.rows)


@pytest.mark.parametrize("correct", [lambda rows: Delete(rows[0].id), lambda _: CoinSet(9, 9)])
def test_a_person_has_the_last_word_on_the_size_of_the_set(correct):
    table = Table(8, 9).misses("bottom top bottom top")
    table.match.record(correct(table.rows))
    assert table.misses("bottom top bottom").match.state.board.coin_set == FULL_SET


def test_an_undo_takes_back_the_last_stroke_shown_whatever_the_camera_has_revised():
    table = Table().play("bottom", "white").play("bottom").play("top", contact=0.002)
    table.referee.add_episode(
        replace(table.referee.last_stroke, flicks=(replace(table.referee.last_stroke.flicks[0], chance=0.01),))
    )
    assert table.pocketed == ["white", ""]
    table.match.take_back()
    assert table.pocketed == ["white"]
    table.match.bring_back()
    assert table.pocketed == ["white", ""]


def test_new_rules_for_the_match_rescore_the_open_strokes():
    table = Table().play("bottom", "white", "black")
    table.match.record(SetUp(ICF, doubles=False))
    assert not table.play("bottom").rows[-1].ruling.out_of_turn


def test_a_new_referee_goes_on_with_a_stored_match():
    table = Table().play("bottom", "white")
    table.referee = Referee(SetUp(CLUB, doubles=False), match=table.match)
    assert (table.play("bottom", "white").pocketed, table.marked) == (["white", "white"], [])


def test_a_revision_does_not_give_a_persons_stroke_to_the_other_side():
    table = Table().misses("bottom top").play("bottom", "white", drops={"white": 0.3}, jumps={"white": 0.5})
    table.match.record(Stroke((Kind.BLACK,)))
    assert table.rows[3].ruling.side is Side.B
    row = next(it for it in table.take("black").play("top").rows if it.entry.event.source is Source.PERSON)
    assert (row.ruling.side, bool(table.marked)) == (Side.B, True)


def test_a_revision_does_not_make_a_persons_stroke_impossible():
    table = down_to_one(Table(rules=replace(CLUB, target_points=5)))
    match = table.play("bottom", "white", drops={"white": 0.1}, jumps={"white": 0.8}).match
    match.record(Stroke((Kind.BLACK,)))
    table.lay().play("top")
    assert (match.state.boards, [row.problem for row in match.sheet.rows if row.problem]) == ((("A", 11),), [])


def test_a_recount_that_was_taken_out_costs_no_stroke_and_is_asked_again_later():
    table = Table().play("bottom", "white").misses("bottom top bottom top").take("black").misses("bottom top")
    table.match.record(Delete(next(row.id for row in table.rows if isinstance(row.play, Resync))))
    assert table.misses("bottom top bottom top").plays == [Stroke] * 11
    table.misses("bottom top")
    assert (table.plays.count(Stroke), table.match.state.board.black, bool(table.marked)) == (13, 8, True)


def test_an_undo_can_be_redone_until_the_next_stroke():
    table = Table().play("bottom", "white").play("bottom", "white", drops={"white": 0.3}, jumps={"white": 0.5})
    was = table.play("bottom", "white").pocketed
    table.match.take_back()
    table.look().play("top", chance=0.002, contact=0.002).look().match.bring_back()
    assert table.play("bottom").pocketed == [*was, ""]


@pytest.mark.parametrize("strokes_after", [0, 1])
def test_a_wrong_correction_just_before_the_video_ends_does_not_lose_the_board(strokes_after):
    table = Table().play("bottom", "queen", "white")
    for _ in range(8 - strokes_after):
        table.play("bottom", "white")
    table.match.record(Amend(table.rows[-1].id, Stroke(seat=table.rows[-1].play.seat)))
    for _ in range(strokes_after):
        table.play("bottom", "white")
    assert (table.look(final=True).match.state.boards, any(row.doubtful for row in table.rows)) == ((("A", 12),), True)


@pytest.mark.parametrize("seat", ["top", "bottom"])
def test_play_that_goes_on_after_a_person_has_ended_the_board_is_questioned(seat):
    table = down_to_one().play("bottom")
    table.match.record(Amend(table.rows[-1].id, Stroke((Kind.WHITE,), seat=table.rows[-1].play.seat)))
    assert (table.play(seat, "black").plays[-2:], table.rows[-1].doubtful) == ([Resync, Stroke], True)
