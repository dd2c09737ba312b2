"""Gives the ruling on a game's final score from a paper card.

A card may stop counting at the target, and a room's clock may end a game after any board. So a score is refused only
if no run of boards leads to it.
"""

from collections.abc import Iterator
from math import inf

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.paper.board_points import Stakes, possible_points
from carromcam.scoring.rules.plays import PaperResult
from carromcam.scoring.rules.progress import close_game, rack
from carromcam.scoring.rules.ruling import Reason, Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState, PerSide
from carromcam.scoring.terms import Coins, Side

MOST_POINTS = 9999  # Where the rules set no target, this bounds the search.


def rule_paper_result(state: MatchState, card: PaperResult) -> tuple[MatchState, Ruling]:
    """Finish the game in play. Its unseen boards are not listed, as the card does not say how they went."""
    final = PerSide(card.points_a, card.points_b)
    if problem := _misfit(state, final) or _out_of_reach(state, final):
        raise ImpossiblePlayError(problem)
    winner = final.leader
    ruling = Ruling(Reason.PAPER_RESULT, state.board.turn if winner == "draw" else winner)
    return close_game(state._replace(score=final, board=rack(state, state.board.breaker)), ruling, winner)


def _misfit(state: MatchState, final: PerSide) -> str | None:
    """Why no game can end so, however many boards it has."""
    rules, target = state.rules, state.rules.target_points
    if max(final) > MOST_POINTS:
        return f"No game reaches {max(final)} points: check the card."
    if final.A < state.score.A or final.B < state.score.B:
        return (
            f"The game stands at {_said(state.score)} already, so it cannot end {_said(final)}: "
            "check which side is which, or correct the earlier entries first."
        )
    if not any(final):
        return f"Every board gives points, so {_said(final)} is a game that was not played: concede it instead."
    if target and min(final) >= target:
        return f"A game ends when one side has {target} points, so both cannot have as many: check the card."
    # Where boards are games and nothing ends the match, players stop when they like.
    may_stop_level = FIXED_RULES[rules.name].board_is_a_game and not (target or rules.board_limit)
    if final.leader == "draw" and not (rules.draw_when_level or may_stop_level):
        return (
            f"By this match's rules a game that is level at {_said(final)} goes on to another board: "
            "enter the score after it, or allow draws in the house rules."
        )
    return None


def _out_of_reach(state: MatchState, final: PerSide) -> str | None:
    """Why the boards that are left cannot give this score."""
    limit = state.rules.board_limit
    needed = [_fewest_boards(state, state.score.of(side), final.of(side)) for side in Side]
    if inf in needed:
        points, target = final[needed.index(inf)], state.rules.target_points
        why = f"A game ends as soon as a side has {target}, so no" if target and points > target else "No"
        return f"{why} run of boards gives one side {points} points: check the card, and which rules were played."
    if limit is None:
        return None
    left = max(limit - state.boards_in_game, 0)
    if sum(needed) <= left or _won_on_an_extra_board(state, final, left):
        return None
    return (
        f"A score of {_said(final)} takes at least {state.boards_in_game + int(sum(needed))} boards, "
        f"and this game has {max(limit, state.boards_in_game + 1)}: check the card, and which rules were played."
    )


def _won_on_an_extra_board(state: MatchState, final: PerSide, boards_left: int) -> bool:
    """Whether the game can have been level at the loser's score, and then been decided by one more board."""
    level = min(final)
    if state.rules.draw_when_level or level < max(state.score):
        return False
    to_level = sum(_fewest_boards(state, points, level) for points in state.score)
    return to_level <= boards_left and _fewest_boards(state, level, max(final)) == 1


def _fewest_boards(state: MatchState, start: int, end: int) -> float:
    """How many boards one side must win to go from one score to the other. Infinite if no number will do."""
    scores, seen, boards = {start}, {start}, 0
    while scores and end not in scores:
        scores = {after for score in scores for after in _after_a_win(state, score) if after <= end} - seen
        seen |= scores
        boards += 1
    return boards if scores else inf


def _after_a_win(state: MatchState, score: int) -> Iterator[int]:
    """Each score that a card may show once a side has won one more board."""
    target, most_coins = state.rules.target_points or MOST_POINTS, max(state.board.coin_set)
    if score < target:
        for points in possible_points(Stakes.of(state.rules, Coins(most_coins, most_coins), score)):
            yield from (score + points, min(score + points, target))


def _said(score: PerSide) -> str:
    return f"{score.A}\u2013{score.B}"
