"""Whole boards and final scores from a paper card."""

import random
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from carromcam.scoring.analysis.comparison import compare
from carromcam.scoring.analysis.exports import match_json, strokes_csv
from carromcam.scoring.club.hand_over import hand_over
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.events import Amend, Insert
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Demand, Forfeit, PaperBoard, PaperResult, Stroke, TimeUp
from carromcam.scoring.rules.progress import is_under_way
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.rules.state import PerSide
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.storage.same_game import is_same_game
from carromcam.scoring.terms import Side
from carromcam.scoring.text.typed_games import read_game, write_game
from tests.scoring.table import bed, go_on, play, said
from tests.scoring.test_properties import some_rules, some_stroke

SLAM = "white | queen white | " + "white " * 7


@pytest.mark.parametrize(
    ("rules", "settings", "plays", "points"),
    [
        ("club", {}, "board A coins=4 queen=A", 7),
        ("club", {}, "board A coins=4 queen=B", 4),
        ("club", {}, "board A coins=0 queen=B", 3),
        ("club", {}, "board A 12 | board A 9 | board A coins=4 queen=A", 7),
        ("club", {}, "board A 12 | board A 10 | board A coins=4 queen=A", 4),
        ("club", {}, "board A 12 | board A 10 | board A coins=4", 4),
        ("club", {}, "queen white | board A coins=4", 7),
        ("club", {}, "queen white | board A coins=4 queen=B", 4),
        ("club", {}, "board A 14", 14),
        ("club", {"queen_points": 5}, "board A coins=9 queen=A", 14),
        ("icf", {}, "board A coins=0 queen=A", 3),
        ("icf", {}, "board A coins=0 queen=B", 1),
        ("icf", {"white_coins": 5}, "board A coins=9 queen=A", 12),
        ("home", {}, "board A", 1),
        ("home", {}, "board A coins=6 queen=A", 1),
        ("home", {"queen_points": 3}, "board A queen=A", 4),
    ],
)
def test_a_boards_points_follow_the_matchs_rules(rules, settings, plays, points):
    assert play(plays, rules, **settings).state.boards[-1] == ("A", points)


@pytest.mark.parametrize(
    ("rules", "settings", "plays", "reason"),
    [
        ("club", {}, "board A 0", "worth 1 to 14 points, not 0"),
        ("club", {}, "board A 15", "worth 1 to 14 points, not 15"),
        ("club", {"queen_points": 20}, "board A 17", "1 to 14 or 21 to 29 points"),
        ("icf", {}, "board A 13", "worth 1 to 12 points"),
        ("icf", {}, "board A 12 | board A 10 | board A 12", "queen counts for nothing from a score of 22"),
        ("icf", {"black_coins": 5}, "board A 9", "worth 1 to 8 points"),
        ("icf", {"black_coins": 5}, "board A coins=6 queen=A", "from 0 to 5 coins left"),
        ("home", {}, "board A 2", "worth 1 point, not 2"),
        ("club", {}, "board A", "add them"),
        ("club", {}, "board A coins=4", "who covered the queen"),
        ("club", {}, "result A=25 B=13 | board A 7", "match is over"),
        ("club", {}, "result A=0 B=0", "not played"),
        ("club", {"draw_when_level": True}, "result A=0 B=0", "not played"),
        ("club", {}, "result A=12 B=12", "another board"),
        ("club", {}, "result A=26 B=25", "both cannot"),
        ("club", {"draw_when_level": True}, "result A=25 B=25", "both cannot"),
        ("club", {}, "result A=39 B=0", "ends as soon as a side has 25"),
        ("icf", {}, "result A=36 B=0", "ends as soon as a side has 25"),
        ("club", {}, "board B 7 | result A=25 B=6", "stands at 0.7 already"),
        ("club", {}, "board A 1 | board A 1 | board A 1 | result A=25 B=0", "at least 5 boards, and this game has 4"),
        ("club", {"board_limit": 1}, "result A=7 B=5", "at least 2 boards"),
        ("club", {"board_limit": 2, "draw_when_level": True}, "result A=20 B=10", "at least 3 boards"),
        (
            "club",
            {"board_limit": 2},
            "board A 5 | board B 5 | result A=9 B=6",
            "at least 4 boards, and this game has 3",
        ),
        ("icf", {"board_limit": 3}, "result A=25 B=13", "at least 5 boards"),
        ("home", {"target_points": 3}, "result A=4 B=1", "ends as soon as a side has 3"),
        ("home", {}, "result A=10000 B=1", "No game reaches"),
    ],
)
def test_an_impossible_score_is_refused_with_the_reason(rules, settings, plays, reason):
    *earlier, last = plays.split("|")
    match = play("|".join(earlier), rules, **settings)
    with pytest.raises(ImpossiblePlayError, match=reason):
        go_on(match, last)


@pytest.mark.parametrize(
    ("rules", "settings", "plays", "winner"),
    [
        ("club", {}, "result A=25 B=24", "A"),
        ("club", {}, "result A=0 B=38", "B"),
        ("club", {}, "result A=12 B=9", "A"),
        ("club", {}, "result A=0 B=1", "B"),
        ("club", {}, "board A 7 | white | result A=7 B=0", "A"),
        ("club", {"target_points": 29}, "result A=25 B=13", "A"),
        ("club", {"draw_when_level": True}, "result A=12 B=12", "draw"),
        ("club", {"board_limit": 2}, "result A=20 B=10", "A"),
        ("club", {"board_limit": 2}, "board A 5 | board B 5 | result A=5 B=9", "B"),
        ("icf", {}, "result A=35 B=24 | result A=25 B=0", "A"),
        ("home", {}, "result A=3 B=3", "draw"),
        ("home", {"queen_points": 3, "target_points": 3, "board_limit": 1}, "result A=3 B=0", "A"),
    ],
)
def test_a_card_that_players_could_write_is_taken(rules, settings, plays, winner):
    assert play(plays, rules, **settings).state.winner == winner


def test_a_board_cannot_have_both_points_and_coins():
    with pytest.raises(ImpossiblePlayError, match="leave one out"):
        play().record(PaperBoard(Side.A, 7, coins=4))


def test_three_games_go_on_with_the_right_breakers_and_seats():
    match = play("white from_bottom | result A=25 B=13", "icf")
    state = match.state
    assert (state.score, state.board.turn, state.seat_on_turn, state.board.white) == ((0, 0), "B", "bottom", 9)
    assert said(match) == "Final score: A 25, B 13. A wins the game. Change sides. B to break."
    assert is_under_way(state)
    state = go_on(match, "board B coins=4 queen=B | result A=9 B=25 | board A 12 | board B 3 | board A 1").state
    assert (state.games, state.board.turn, match.sheet.rows[-1].ruling.change_sides) == ((1, 1), "B", True)
    state = go_on(match, "result A=20 B=22").state
    assert (state.winner, state.game_scores, len(state.boards)) == ("B", ((25, 13), (9, 25), (20, 22)), 4)


@pytest.mark.parametrize(
    ("plays", "scores"),
    [
        ("board A 7 | concede_match A", [(7, 0)]),
        ("result A=25 B=3 | board B 4 | end_match", [(25, 3), (0, 4)]),
        ("result A=25 B=3 | end_match", [(25, 3)]),
        ("board A 7 | concede_game A | board B 2", [(7, 0)]),
        ("board B 12 | board B 10 |" + bed(2, 1, "A") + "black striker | demand 1", [(0, 25)]),
    ],
)
def test_each_finished_game_keeps_its_score(plays, scores):
    assert list(play(plays, "icf").state.game_scores) == scores


@pytest.mark.parametrize(("late_rounds", "changes_after"), [(False, 4), (True, 5)])
def test_from_the_quarter_finals_on_sides_change_only_at_13(late_rounds, changes_after):
    boards = "board A 3 | board B 3 | board A 3 | board B 3 | board A 7 | board B 7"
    match = play(f"result A=25 B=0 | result A=0 B=25 | {boards}", "icf", sides_change_only_at_half_target=late_rounds)
    assert [n for n, row in enumerate(match.sheet.rows[2:], 1) if row.ruling.change_sides] == [changes_after]
    assert match.state.rules.title == "ICF laws"


def test_a_correction_works_out_later_boards_again():
    match = play("board A 12 | board A 9 | board A coins=2 queen=A", target_points=29)
    match.record(Amend(match.sheet.rows[1].id, PaperBoard(Side.A, 10)))
    assert match.state.score == (24, 0)
    go_on(match, "result A=29 B=0").record(Insert(match.sheet.rows[0].id, PaperBoard(Side.B, 3)))
    assert match.sheet.rows[-1].problem


def test_time_waits_for_the_paper_board_in_play(monkeypatch):
    match, wall, monotonic = play("board A 7", time_limit_minutes=10), time.time, time.monotonic
    monkeypatch.setattr(time, "time", lambda: wall() + 601)
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 601)
    assert not match.call_time()
    assert not go_on(match, "toss A").call_time()
    assert go_on(match, "board B 9").call_time()
    assert match.state.winner == read_game(write_game(match.sheet)).state.winner == "B"
    match.take_back()
    assert (match.state.winner, match.state.score) == (None, (7, 0))


def test_statistics_count_only_the_strokes_that_were_seen():
    seen = "white | white white | queen white"
    partly = match_json(play(f"{seen} | board A 12 | board B coins=3 queen=B | result A=25 B=9").sheet)
    assert partly["players"] == match_json(play(seen).sheet)["players"]
    entries = [(it["line"], it["partly_seen"], it["score"]["B"]) for it in partly["paper_entries"]]
    assert entries == [("board A 12", True, 0), ("board B coins=3 queen=B", False, 6), ("result A=25 B=9", False, 9)]
    assert strokes_csv(play("board A 7").sheet).count("\n") == 1


def test_a_board_joined_half_way_after_a_final_score_is_no_slam():
    joined = "resync white=1 black=9 queen=no covered_by=B white_side=B turn=B | white"
    match = play(f"white | result A=25 B=0 | {joined}", "icf")
    assert (match.state.boards, match_json(match.sheet)["players"][1]["white_slams"]) == ((("B", 12),), 0)


@pytest.mark.parametrize(
    "game", [f"board A 12 | {SLAM} | board A 12 | board B 12", f"{SLAM} | white | result A=24 B=24"]
)
def test_the_cameras_strokes_on_paper_boards_are_not_compared(game):
    seen, true = (play(plays, draw_when_level=True).sheet for plays in ("|".join([SLAM] * 4), game))
    answer = compare(true, [seen])
    assert (answer["differences"], answer["right"] + answer["on_paper"], answer["same_result"]) == ([], 12, True)


@pytest.mark.parametrize(("points", "same"), [(25, True), (33, True), (26, False)])
def test_a_card_that_stops_at_the_target_agrees_with_the_camera(points, same):
    seen = play("board A 12 | board A 9 | board A 12").sheet
    assert compare(play(f"- | result A={points} B=0").sheet, [seen])["same_result"] is same


def test_a_game_is_recognised_across_a_paper_board_but_not_by_its_score():
    rng, whole = random.Random(1), play(target_points=None, board_limit=3)
    while not whole.state.winner:
        go_on(whole, rng.choice(["white", "black", "-"]))
    mixed = MatchLog.start(whole.state.rules)
    for row in whole.sheet.rows:
        if len(row.before.boards) != 1:
            mixed.record(row.play)
        elif row.ruling.board_result:
            mixed.record(PaperBoard(*row.ruling.board_result))
    assert is_same_game(mixed.sheet, whole.sheet)
    assert not is_same_game(*(play("result A=25 B=13").sheet for _ in range(2)))


def test_new_players_take_their_paper_entries_with_them():
    old, new = play("board A 1 | board B coins=4 queen=B | white | result A=13 B=25"), play()
    hand_over(old.sheet.rows[1:], old, new)
    assert (old.state.score, new.state.boards, new.state.score) == ((1, 0), (("A", 7),), (25, 13))


def played_out(name, seed):
    """For each board of a random match, some state before its end, and the state after it and any demand."""
    rng = random.Random(f"paper {name} {seed}")
    rules = replace(some_rules(name, rng), time_limit_minutes=None) if seed % 3 else RULE_SETS[name]
    state = MatchLog.start(rules, doubles=seed % 2 == 0).state
    while not state.winner and len(state.boards) < 30:
        states = [state]
        while len(state.boards) == len(states[0].boards):
            rare = rng.choice([Forfeit(rng.choice(list(Side))), Stroke(foul=True)])
            with suppress(ImpossiblePlayError):
                state = rule(state, rare if rng.random() < 0.03 else some_stroke(rng, seated=False))[0]
                states.append(state)
        if state.demand and not FIXED_RULES[name].board_is_a_game:
            state = rule(state, Demand(state.demand.points))[0]
        state = state._replace(demand=None)
        yield rng.choice(states[:-1]), state


@pytest.mark.parametrize("name", RULE_SETS)
@pytest.mark.parametrize("seed", range(25))
def test_whatever_strokes_give_is_taken_from_a_card_and_leads_to_the_same_state(name, seed):
    in_this_game = []
    for earlier, ended in played_out(name, seed):
        assert rule(earlier, PaperBoard(*ended.boards[-1]))[0] == ended
        in_this_game = [*(it for it in in_this_game if it.games_played == earlier.games_played), earlier]
        # If the game goes on, the room's clock may end it here, unless it is level.
        after = rule(ended, TimeUp())[0] if ended.games_played == earlier.games_played else ended
        if after.games_played > earlier.games_played:
            final = after.game_scores[-1]
            capped = PerSide(*(min(points, after.rules.target_points or points) for points in final))
            for start in in_this_game:
                assert rule(start, PaperResult(*capped))[0].games == after.games
                by_card = rule(start, PaperResult(*final))[0]
                unknown = {"boards", "changed_mid_game", *(("board", "boards_in_game") if after.winner else ())}
                assert by_card._replace(**{key: getattr(after, key) for key in unknown}) == after
