"""A stroke from the shooter's point of view, and the two kinds of answer that a rule set gives about it."""

from typing import NamedTuple

from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.rules.state import BoardState, MatchState, PerSide
from carromcam.scoring.terms import Kind, Queen, Side

FLAT_POINTS = 3  # The price of a wrong last coin. It is not the queen's value, and does not follow that setting.


class Shot(NamedTuple):
    """A stroke as the shooter's own and opposing coins, with the questions that the rules ask about it.

    `board` and `score` are as they were before the stroke.
    """

    rules: Rules
    board: BoardState
    score: PerSide
    side: Side
    own: int
    opposing: int
    own_left: int  # Before anything returns.
    opposing_left: int
    queen: bool
    striker: bool
    foul: bool

    @classmethod
    def of(cls, stroke: Stroke, state: MatchState) -> "Shot":
        board, dropped = state.board, stroke.pocketed
        side = board.turn
        own, opposing = dropped.count(Kind.WHITE), dropped.count(Kind.BLACK)
        own_left, opposing_left = board.white - own, board.black - opposing
        if side is not board.white_side:
            own, opposing, own_left, opposing_left = opposing, own, opposing_left, own_left
        queen, striker = Kind.QUEEN in dropped, Kind.STRIKER in dropped
        return cls(
            state.rules, board, state.score, side, own, opposing, own_left, opposing_left, queen, striker, stroke.foul
        )

    @property
    def penalties(self) -> int:
        return self.striker + self.foul

    @property
    def penalty_reason(self) -> Reason:
        return Reason.STRIKER_AND_FOUL if self.penalties == 2 else Reason.FOUL if self.foul else Reason.STRIKER

    @property
    def queen_pending(self) -> bool:
        return self.board.queen is Queen.PENDING

    @property
    def queen_at_stake(self) -> bool:
        return self.queen or self.queen_pending

    @property
    def queen_still_on_board(self) -> bool:
        return self.board.queen is Queen.ON_BOARD and not self.queen

    @property
    def owing(self) -> bool:
        return self.board.owed.of(self.side) > 0

    @property
    def had_a_coin(self) -> bool:
        return self.board.colour_of(self.side) in self.board.had

    @property
    def none_was_down(self) -> bool:
        """Whether the shooter had no coin down. The laws say that "all nine" were on the board."""
        return self.board.down_of(self.side) == 0

    @property
    def spoilt(self) -> bool:
        """Whether an opposing coin went down, with no own coin to excuse it."""
        return self.opposing > 0 and not (self.own and self.rules.both_colours_keep_turn)

    @property
    def earns_another(self) -> bool:
        return self.own > 0 and not self.spoilt

    def queen_points(self, winner: Side) -> int:
        return queen_points(self.rules, self.score.of(winner))


class Verdict(NamedTuple):
    """What a stroke does to a board that goes on. `queen` is where she ends up if she is at stake."""

    reason: Reason
    turn_kept: bool = False
    queen: Queen = Queen.ON_BOARD
    returns: int = 0
    owes: int = 0


class Ending(NamedTuple):
    """How a stroke ends the board."""

    reason: Reason
    winner: Side
    points: int


def queen_points(rules: Rules, score_before: int) -> int:
    """What the queen is worth to a side with this score."""
    return rules.queen_points if rules.queen_cutoff is None or score_before < rules.queen_cutoff else 0


def opposing_last_coin(shot: Shot, usual_points: int) -> Ending:
    points = FLAT_POINTS if shot.rules.last_coin_costs_flat_3 else usual_points
    return Ending(Reason.OPPOSING_LAST_COIN, shot.side.opponent, points)
