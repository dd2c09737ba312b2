"""What a board that nobody saw can be worth.

The rule sets' own endings are asked, by playing last strokes on made-up boards, so no ruling is written down twice.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.rules.state import BoardState, MatchState, PerSide
from carromcam.scoring.rules.strokes import rule_stroke
from carromcam.scoring.terms import Coins, Kind, Queen, Side

_LAST_COINS = ((Kind.WHITE,), (Kind.BLACK,), (Kind.WHITE, Kind.BLACK))
_LAST_STROKES = (*map(Stroke, _LAST_COINS), *(Stroke((*coins, Kind.STRIKER), foul=True) for coins in _LAST_COINS))


class Stakes(NamedTuple):
    """All that a board's worth depends on before it is played. On the made-up boards, side A has white and wins."""

    rules: Rules
    coin_set: Coins  # The winner's coins as white, and the loser's as black.
    past_cutoff: bool

    @classmethod
    def of(cls, rules: Rules, coin_set: Coins, winners_score: int) -> "Stakes":
        return cls(rules, coin_set, rules.queen_cutoff is not None and winners_score >= rules.queen_cutoff)


@lru_cache(maxsize=64)
def possible_points(stakes: Stakes) -> frozenset[int]:
    """Every number of points that the winner can get, with any that are demanded. A game is not worth more for that."""
    white, black = stakes.coin_set
    beds = {*(Coins(left, 1) for left in range(1, white + 1)), *(Coins(1, left) for left in range(1, black + 1))}
    demands_count = not FIXED_RULES[stakes.rules.name].board_is_a_game
    return frozenset(
        points + demanded
        for bed, covered_by, stroke in product(beds, (None, *Side), _LAST_STROKES)
        for points, may_demand in _wins(stakes, bed, covered_by, stroke)
        for demanded in range(may_demand * demands_count + 1)
    )


def usual_points(stakes: Stakes, coins_left: int, *, with_queen: bool) -> int:
    """What the winner gets for clearing the board, while the loser has so many coins left and the queen is covered."""
    stroke = Stroke((Kind.WHITE,) if coins_left else (Kind.WHITE, Kind.BLACK))
    points, _ = next(_wins(stakes, Coins(1, coins_left or 1), Side.A if with_queen else Side.B, stroke))
    return points


def _wins(stakes: Stakes, bed: Coins, covered_by: Side | None, stroke: Stroke) -> Iterator[tuple[int, int]]:
    """Side A's points, and how many more it may demand, if A or else B plays this stroke and A wins by it."""
    queen = Queen.COVERED if covered_by else Queen.ON_BOARD
    score = PerSide((stakes.rules.queen_cutoff or 0) * stakes.past_cutoff)
    for player in (0, 1):
        board = BoardState(0, player, Side.A, *bed, queen, covered_by, broken=True, coin_set=stakes.coin_set)
        after, ruling = rule_stroke(MatchState(stakes.rules, False, board, score), stroke)
        if ruling.board_result and ruling.board_result.winner is Side.A:
            yield ruling.board_result.points, after.demand.points if after.demand else 0
