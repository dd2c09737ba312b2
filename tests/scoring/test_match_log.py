from concurrent.futures import ThreadPoolExecutor

import pytest

from carromcam.scoring.errors import ImpossiblePlayError, LogError
from carromcam.scoring.log.events import Amend, Delete, Insert, Redo, SetUp, Undo
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.settings import ICF
from carromcam.scoring.text.notation import read_play
from carromcam.scoring.text.typed_games import write_game
from carromcam.scoring.text.wording import REASONS
from tests.scoring.table import go_on, play, position


def test_undo_and_redo_erase_nothing():
    match = play("white | black")
    match.record(Undo())
    assert position(match) == ("A", 8, 9, "on_board")
    match.record(Redo())
    assert position(match) == ("B", 8, 8, "on_board")
    assert [event.sequence for event in match.events] == [0, 1, 2, 3, 4]
    assert len({event.id for event in match.events}) == 5


def test_a_new_play_ends_the_chance_to_redo():
    match = play("white")
    match.record(Undo())
    assert (match.undoable, match.can_redo) == (None, True)
    with pytest.raises(LogError, match="nothing to undo"):
        match.record(Undo())
    with pytest.raises(LogError, match="nothing to redo"):
        go_on(match, "-").record(Redo())


@pytest.mark.parametrize(
    ("correction", "meant"),
    [
        (lambda first: Amend(first, Stroke()), "- | white | queen"),
        (lambda first: Insert(first, read_play("striker")), "striker | white | white | queen"),
        (Delete, "white | queen"),
    ],
)
def test_a_correction_re_scores_all_that_follows_and_can_be_undone(correction, meant):
    match = play("white | white | queen")
    before = match.state
    match.record(correction(match.sheet.rows[0].id))
    assert match.state == play(meant).state != before
    match.record(Undo())
    assert match.state == before


def test_a_stroke_made_impossible_is_kept_marked_and_can_recover():
    match = play("white | queen | white")
    first = match.sheet.rows[0].id
    match.record(Amend(first, read_play("queen white")))
    assert [row.problem is not None for row in match.sheet.rows] == [False, True, False]
    assert "# queen: The queen is not on the bed" in write_game(match.sheet)
    match.record(Amend(first, read_play("white")))
    assert not any(row.problem for row in match.sheet.rows)


def test_a_refused_change_leaves_the_log_as_it_was():
    match = play("queen white | -")
    events, sheet = match.events, match.sheet
    with pytest.raises(ImpossiblePlayError):
        match.record(Amend(sheet.rows[1].id, read_play("queen")))
    with pytest.raises(LogError, match="no play 'nonsense'"):
        match.record(Delete("nonsense"))
    assert (match.events, match.sheet) == (events, sheet)


def test_a_match_can_be_re_scored_under_other_rules():
    match = play("white black")
    match.record(SetUp(ICF, doubles=False))
    assert match.state == play("white black", "icf").state


def test_a_repeated_key_changes_nothing_even_from_many_threads():
    match = play()
    with ThreadPoolExecutor(8) as pool:
        events = list(pool.map(lambda n: match.record(Stroke(), key=f"tap {n // 8}"), range(400)))
    assert len({event.id for event in events}) == len(match.sheet.rows) == 50
    assert [event.sequence for event in match.events] == list(range(51))


def test_evidence_is_copied():
    evidence = {"pockets": [2]}
    event = play().record(Stroke(), evidence=evidence)
    evidence["pockets"].clear()
    assert event.evidence == {"pockets": [2]}


@pytest.mark.parametrize(
    "details",
    [{"evidence": {1j}}, {"evidence": float("nan")}, {"evidence": "x" * 10**6}, {"key": ""}, {"video_s": float("inf")}],
    ids=["set", "nan", "large", "key", "time"],
)
def test_details_that_could_not_be_stored_are_refused(details):
    with pytest.raises(LogError):
        play().record(Stroke(), **details)


def test_every_reason_has_words():
    assert set(REASONS) == set(Reason) - {Reason.PAPER_BOARD, Reason.PAPER_RESULT}  # Those are worded by their scores.
