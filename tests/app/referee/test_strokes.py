"""What is entered for each stroke, and how later play revises it."""

from dataclasses import replace

import pytest

from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.rules.plays import Resync, Stroke
from carromcam.scoring.rules.settings import CLUB, HOME, ICF
from carromcam.scoring.terms import Flag, Kind, Seat
from tests.app.referee.bed import Table


def broken(**options):
    """The break has missed, and the top seat is on turn with black."""
    return Table(**options).play("bottom")


def test_plain_play_is_entered_as_it_comes_and_nothing_is_marked():
    table = Table().play("left", "white").play("left").play("right", "black", "queen")
    assert (table.pocketed, table.marked) == (["white", "", "black queen"], [])
    assert table.match.state.seat_of(0) is Seat.LEFT
    assert len(table.match.events) == 4


def test_the_first_coin_to_drop_gives_the_colour_at_home():
    assert Table(rules=HOME).play("bottom", "black", "white").match.state.board.white_side == "B"


@pytest.mark.parametrize(
    ("rules", "lines_left", "flag"), [(CLUB, 1, Flag.SHORT), (ICF, 1, Flag.NO_CONTACT), (ICF, 0, Flag.SHORT)]
)
def test_how_short_is_short_depends_on_the_rules(rules, lines_left, flag):
    assert Table(rules=rules).play(contact=0.002, lines_left=lines_left).rows[0].play.flags == {flag}


def test_a_coin_gone_from_a_bed_in_full_view_is_never_a_sure_nothing():
    table = broken().play("top", "black", drops={})
    assert table.rows[-1].doubtful or table.pocketed[-1] == "black"
    assert (table.play("top").pocketed, table.marked) == (["", "black", ""], [])


def test_a_coin_that_stays_out_of_sight_keeps_the_mark_though_the_turn_passes():
    table = broken().play("top", lost="black", drops={"black": 0.05}, unseen={"black": 0.05}).play("bottom")
    evidence = evidence_of(table.rows[1].entry)
    assert (table.pocketed[1], table.marked, evidence.confidence > 0.9) == ("", [1], True)
    assert "A coin that should be on the board is out of sight." in evidence.doubts


def test_a_drop_that_was_seen_is_not_overruled_by_the_count_without_a_mark():
    table = broken().play("top", drops={"black": 0.92}, moved=12)
    assert (table.pocketed[1], table.marked) == ("", [1])
    assert "A piece seemed to drop that was not scored." in evidence_of(table.rows[1].entry).doubts
    assert evidence_of(table.rows[1].entry).confidence > 0.9


def test_a_clearer_view_amends_the_stroke():
    table = broken()
    table.referee.add_episode(first := table.stroke("top", "black", drops={"black": 0.02}, unseen={"black": 0.9}))
    assert table.pocketed == ["", ""]
    table.referee.add_episode(replace(first, after=replace(first.after, unseen=first.before.unseen)))
    assert table.pocketed == ["", "black"]
    assert table.referee.take_news() == ["Stroke 2 is now “black”, not “nothing”: a clearer view shows it."]


def test_the_next_player_settles_a_doubt_and_the_mark_is_withdrawn():
    table = broken().play("top", "black", drops={"black": 0.3}, jumps={"black": 0.3})
    assert table.marked == [1]
    assert (table.play("top").pocketed[1], table.marked) == ("black", [])


@pytest.mark.parametrize(("at_mm", "jumped"), [((0, 10), (Kind.BLACK,)), ((200, -100), ())])
def test_where_a_vanished_coin_turns_up_tells_a_jump_from_a_coin_that_was_unseen(at_mm, jumped):
    table = broken().play("top", "black", jumps={"black": 0.01}, unseen={"black": 0.05})
    table.put("black", at_mm=at_mm).play("bottom")
    assert (table.rows[1].play.pocketed, table.rows[1].play.jumped) == ((), jumped)


def test_a_coin_put_on_the_centre_spot_shows_that_it_jumped():
    table = broken().play("top", "black", drops={"black": 0.8}, jumps={"black": 0.1})
    assert table.pocketed[1] == "black"
    table.put("black", at_mm=(0, 0)).play("bottom")
    assert (table.rows[1].play.pocketed, table.rows[1].play.jumped, table.marked) == ((), (Kind.BLACK,), [])


def test_a_due_put_back_shows_that_a_striker_which_vanished_was_pocketed():
    table = Table().play("bottom", "white").play("bottom", "striker", drops={"striker": 0.1}, unseen={"striker": 0.6})
    assert table.pocketed[1] == ""
    assert (table.put("white").play("top").pocketed[1], table.marked) == ("striker", [])


def test_a_striker_caught_while_it_slides_is_no_foul():
    table = broken().play("top", caught=True, unseen={"striker": 0.8})
    assert (table.pocketed, table.marked) == (["", ""], [])


def test_a_coin_that_stays_unseen_counts_against_the_score_only_once():
    table = broken().play("top", lost="white", unseen={"white": 0.2})
    table.misses("bottom top " * 2)
    assert (table.plays, table.match.state.board.white) == ([Stroke] * 6, 9)


def test_a_missed_stroke_is_inserted_once_the_next_shows_it():
    table = broken().play("top", chance=0.02, moved=1)
    assert table.pocketed == [""]
    table.play("bottom")
    assert [row.play.seat for row in table.rows] == ["bottom", "top", "bottom"]
    assert table.referee.take_news() == ["Stroke 2 was added: later play shows that it had been missed."]


@pytest.mark.parametrize(("chance", "marked"), [(0.002, []), (0.15, [0])])
def test_the_last_stroke_of_a_video_is_marked_if_another_may_have_followed(chance, marked):
    table = broken().play("top", chance=chance, moved=0)
    assert (table.pocketed, table.marked) == ([""], [])
    assert (table.look(final=True).pocketed, table.marked) == ([""], marked)
    assert evidence_of(table.rows[0].entry).doubts == ["A stroke may have been missed after it."] * len(marked)


def test_a_practice_flick_is_taken_out_when_the_same_player_plays():
    table = broken().play("top", contact=0.002)
    assert (table.pocketed, table.marked) == (["", ""], [1])
    assert (table.play("top", "black").pocketed, table.marked) == (["", "black"], [])
    assert "taken out" in table.referee.take_news()[0]


def test_a_flick_that_touches_nothing_stays_a_stroke_when_the_other_side_plays():
    table = broken().play("top", contact=0.002).play("bottom")
    assert (len(table.rows), table.marked) == (3, [])


def test_the_striker_sent_across_is_no_stroke():
    assert broken().play("bottom", contact=0.002).plays == [Stroke]


def test_real_play_out_of_turn_is_flagged_and_not_explained_away():
    table = broken().play("bottom", "white").misses("bottom top")
    strokes = table.match.sheet.to_json()["strokes"]
    assert [stroke["flags"] for stroke in strokes] == [[], ["out_of_turn"], [], []]
    assert table.pocketed == ["", "white", "", ""]


def test_a_flick_from_a_corner_is_given_to_the_player_on_turn():
    table = broken()
    episode = table.stroke("left", chance=0.6)
    other = replace(episode.flicks[0], seat=Seat.TOP, chance=0.39)
    table.referee.add_episode(replace(episode, flicks=(*episode.flicks, other)))
    assert (table.rows[-1].play.seat, table.marked) == (Seat.TOP, [])


def test_a_due_that_was_not_put_back_is_resynchronised_once_play_goes_on():
    table = Table().play("bottom", "white").play("bottom", "striker").misses("top bottom top")
    assert (table.plays[2:4], table.match.state.board.white, table.marked) == ([Resync, Stroke], 8, [2])


def test_a_coin_taken_off_between_strokes_is_believed_and_marked():
    table = broken().misses("top bottom").take("white").misses("top bottom top")
    assert (table.match.state.board.white, bool(table.marked)) == (8, True)


def test_after_a_gap_the_board_is_believed_and_the_last_stroke_is_not_blamed():
    table = broken().lose_picture().take("black").shuffle(4).play("bottom")
    assert (table.plays, table.marked, table.match.state.board.black) == ([Stroke, Resync, Stroke], [1], 8)
    assert not table.rows[-1].ruling.out_of_turn


@pytest.mark.parametrize(("beam_drops", "pocketed"), [(None, ""), (1, "striker"), (0, "")])
def test_a_beam_tells_a_striker_that_dropped_under_a_hand_from_one_that_was_picked_up(beam_drops, pocketed):
    table = broken().play(
        "top", "striker", drops={"striker": 0.2}, unseen={"striker": 0.5}, beam_drops=(beam_drops, *[None] * 3)
    )
    assert (table.pocketed[1], table.marked) == (pocketed, [1] * (beam_drops is None))


def test_a_beam_never_scores_by_itself_and_one_drop_explains_it():
    assert broken().play("top", beam_drops=(1, 1, 0, 0)).pocketed[1] == ""
    hidden = {"drops": {"black": 0.9, "striker": 0.05}, "unseen": {"striker": 0.7}, "caught": True}
    assert broken().play("top", "black", beam_drops=(1, 0, 0, 0), **hidden).pocketed[1] == "black"


def test_a_doubt_that_cannot_change_the_score_says_so():
    table = broken().play("top", "striker", jumps={"striker": 0.4}, unseen={"striker": 0.4})
    assert (table.marked, table.rows[-1].entry.reading.evidence["score_is_sure"]) == ([1], True)


def test_a_change_that_the_next_flick_brings_is_put_down_to_later_play():
    table = Table().play("bottom", "white").play("bottom", "white", drops={"white": 0.3}, jumps={"white": 0.5})
    (news,) = table.play("bottom", "white").referee.take_news()
    assert news.endswith("later play shows it.")
