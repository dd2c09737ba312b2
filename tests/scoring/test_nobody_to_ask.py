"""What the engine makes of a camera's reports when no person is there to settle them."""

from functools import partial

from carromcam.scoring.log.events import Amend, Undo
from carromcam.scoring.rules.plays import Resync, Stroke
from carromcam.scoring.terms import Kind, Source
from carromcam.scoring.text.typed_games import write_game
from tests.scoring import table
from tests.scoring.table import bed, position, said, won_by

watch = partial(table.play, source=Source.CAMERA)
watch_on = partial(table.go_on, source=Source.CAMERA)


def listed(match, key):
    return [stroke[key] for stroke in match.sheet.to_json()["strokes"]]


def test_the_first_shooters_seat_is_side_a():
    match = watch("white from_left | - from_left")
    assert (listed(match, "side"), listed(match, "flags")) == (["A", "A"], [[], []])
    assert match.state.to_json()["seat"] == "right"


def test_a_stroke_from_the_wrong_seat_counts_for_who_sits_there():
    match = watch("white from_bottom | black from_top | - from_top")
    assert (listed(match, "side"), listed(match, "flags")) == (["A", "B", "B"], [[], ["out_of_turn"], []])
    assert position(match) == ("A", 8, 8, "on_board")


def test_play_goes_on_from_a_partner_who_shot_out_of_turn():
    match = watch("- from_bottom | - from_left", doubles=True)
    assert (listed(match, "flags")[1], match.state.seat_on_turn) == (["out_of_turn"], "bottom")


def test_the_other_side_cannot_cover_a_pending_queen():
    assert position(watch("queen from_bottom | black from_top")) == ("B", 9, 8, "on_board")


def test_a_stroke_from_an_empty_seat_goes_to_the_side_on_turn_and_is_marked():
    match = watch("- from_bottom | black from_left")
    assert (listed(match, "side"), listed(match, "doubtful")) == (["A", "B"], [False, True])


def test_whoever_really_breaks_plays_white():
    match = watch("seated bottom |" + won_by("A", 4) + "white from_bottom")
    assert (match.state.board.white_side, listed(match, "flags")[-1]) == ("A", ["out_of_turn"])


def test_seats_follow_a_change_of_sides():
    match = watch("- from_bottom | concede_game B | - from_bottom", "icf")
    assert (listed(match, "side"), listed(match, "flags")) == (["A", "B"], [[], []])


def test_a_warning_changes_no_score():
    match = watch("white off_baseline")
    assert (position(match), listed(match, "flags")) == (("A", 8, 9, "on_board"), [["off_baseline"]])


def test_a_doubtful_stroke_is_scored_and_a_person_may_pick_an_alternative():
    match = watch()
    doubtful = Stroke((Kind.WHITE,), doubtful=True, alternatives=(Stroke(jumped=(Kind.WHITE,)),))
    event = match.record(doubtful, source=Source.CAMERA, video_s=4.2, evidence={"confidence": 0.6})
    assert (position(match), listed(match, "doubtful")) == (("A", 8, 9, "on_board"), [True])
    match.record(Amend(event.id, doubtful.alternatives[0]))
    assert (position(match), listed(match, "doubtful")) == (("B", 9, 9, "on_board"), [False])
    assert (listed(match, "time"), match.sheet.rows[0].entry.event.evidence) == ([4.2], {"confidence": 0.6})


def test_a_stroke_that_the_log_makes_impossible_resynchronises_it():
    match = watch("queen white | queen")
    assert (position(match), listed(match, "doubtful")) == (("A", 8, 9, "pending"), [False, True])
    assert match.sheet.rows[1].play == Resync(8, 9, queen=True)


def test_a_stroke_that_no_count_allows_is_kept_and_marked():
    match = watch("concede_match B | white")
    assert (listed(match, "doubtful"), len(match.sheet.rows)) == ([True], 2)
    assert said(match).startswith("Not scored. The match is over")


def test_a_due_that_never_came_back_is_resynchronised_and_marked():
    match = watch("white | striker")
    match.record(Resync(8, 9, queen=True), source=Source.CAMERA)
    watch_on(match, "black | -")
    assert (position(match), listed(match, "doubtful")) == (("A", 8, 8, "on_board"), [False, False, True, False])


def test_a_queen_that_never_came_back_is_out_of_play():
    match = watch(bed(1, 4) + "queen | -")
    match.record(Resync(1, 4, queen=False), source=Source.CAMERA)
    assert watch_on(match, "- | white").state.boards == (("A", 4),)


def test_a_last_coin_that_fell_unseen_ends_the_board():
    match = watch(bed(3, 2, "B"))
    match.record(Resync(3, 0, queen=False), source=Source.CAMERA)
    assert match.state.boards == (("B", 6),)


def test_a_start_mid_board_takes_the_colours_that_later_play_fits():
    match = watch("resync white=6 black=5 queen=yes mid_board=yes | - from_top")
    assert match.state.board.white_side == "A"
    watch_on(match, "white from_bottom | - from_bottom")
    assert (match.state.board.white_side, position(match)) == ("B", ("A", 5, 5, "on_board"))
    assert (listed(match, "flags"), listed(match, "doubtful")) == ([[], [], []], [True, False, False])
    assert "white_side=B" in write_game(match.sheet)
    match.record(Undo())
    match.record(Undo())
    assert match.state.board.white_side == "A"


def test_an_early_re_rack_voids_the_board_and_anyone_may_break():
    match = watch("white white from_bottom | void | white from_top")
    assert (match.state.boards, match.state.board.white_side, position(match)) == ((), "B", ("B", 8, 9, "on_board"))
    assert (listed(match, "flags"), listed(match, "doubtful")) == ([[], []], [False, True])
