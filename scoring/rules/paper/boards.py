"""Gives the ruling on a whole board from a paper card."""

from collections.abc import Set
from itertools import groupby

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.paper.board_points import Stakes, possible_points, usual_points
from carromcam.scoring.rules.plays import PaperBoard
from carromcam.scoring.rules.progress import close_board
from carromcam.scoring.rules.ruling import Reason, Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import BoardResult, MatchState
from carromcam.scoring.terms import Coins, Side


def rule_paper_board(state: MatchState, card: PaperBoard) -> tuple[MatchState, Ruling]:
    """Finish the board in play. Strokes that were entered on it set no bounds, as dues may have brought coins back."""
    board, winner = state.board, card.winner
    coin_set = Coins(*(board.coins_of(side) + board.down_of(side) for side in (winner, winner.opponent)))
    stakes = Stakes.of(state.rules, coin_set, state.score.of(winner))
    if card.points is None:
        points = _worked_out(stakes, card, card.queen or board.covered_by)
    elif card.coins is None and card.queen is None:
        points = _checked(stakes, card.points)
    else:
        raise ImpossiblePlayError("A board has either its points, or its coins left and the queen: leave one out.")
    return close_board(state, Ruling(Reason.PAPER_BOARD, winner), BoardResult(winner, points))


def _worked_out(stakes: Stakes, card: PaperBoard, covered_by: Side | None) -> int:
    coins, most = card.coins, stakes.coin_set.black
    if coins is None and not FIXED_RULES[stakes.rules.name].board_is_a_game:
        raise ImpossiblePlayError(f"These rules give points for a board: add them, like: board {card.winner} 7")
    if coins is not None and not 0 <= coins <= most:
        raise ImpossiblePlayError(f"The loser has from 0 to {most} coins left, not {coins}: count them again.")
    without, with_queen = (usual_points(stakes, coins or 0, with_queen=covered) for covered in (False, True))
    if covered_by is None and without != with_queen:
        raise ImpossiblePlayError("The points depend on who covered the queen: add queen=A or queen=B.")
    return with_queen if covered_by is card.winner else without


def _checked(stakes: Stakes, points: int) -> int:
    if points in (possible := possible_points(stakes)):
        return points
    if points in possible_points(stakes._replace(past_cutoff=False)):
        why = f"The queen counts for nothing from a score of {stakes.rules.queen_cutoff}, so this board"
    else:
        why = "By this match's rules a board"
    worth = "1 point" if possible == {1} else f"{_in_runs(possible)} points"
    raise ImpossiblePlayError(f"{why} is worth {worth}, not {points}: check the card, and which rules were played.")


def _in_runs(numbers: Set[int]) -> str:
    """The numbers in words such as "1 to 14 or 21 to 29"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return " or ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
