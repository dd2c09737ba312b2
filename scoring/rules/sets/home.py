"""The rules that come in the box: first to clear their coins wins."""

from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.sets.fixed_rules import FixedRules
from carromcam.scoring.rules.shot import Ending, Shot, Verdict, opposing_last_coin
from carromcam.scoring.terms import Queen, Side


def ending(shot: Shot) -> Ending | None:
    if shot.own_left == 0 and not shot.penalties and not shot.queen_still_on_board:
        return Ending(Reason.CLEARED, shot.side, _points(shot, shot.side, covers_now=shot.queen_at_stake))
    if shot.opposing_left == 0 and (shot.board.queen is Queen.COVERED or _covers(shot)):
        return opposing_last_coin(shot, _points(shot, shot.side.opponent, covers_now=False))
    return None


def penalty(shot: Shot) -> Verdict:
    return Verdict(shot.penalty_reason, returns=shot.own if shot.foul else 0, owes=1)


def _covers(shot: Shot) -> bool:
    at_once = shot.queen and shot.rules.queen_covered_at_once and not shot.penalties
    return shot.own > 0 and (shot.queen_pending or at_once)


def _points(shot: Shot, winner: Side, covers_now: bool) -> int:
    """What a board is worth: one, unless a house rule gives the queen a value."""
    return 1 + (shot.queen_points(winner) if covers_now or shot.board.covered_by is winner else 0)


FIXED = FixedRules(
    ending, penalty, break_tries=0, breaker_has_white=False, board_is_a_game=True, opponent_places_dues=False
)
