"""The club sheet: one game, to 25 points or four boards."""

from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.sets.fixed_rules import FixedRules
from carromcam.scoring.rules.shot import FLAT_POINTS, Ending, Shot, Verdict, opposing_last_coin
from carromcam.scoring.terms import Queen


def ending(shot: Shot) -> Ending | None:
    if shot.opposing_left == 0:
        return opposing_last_coin(shot, FLAT_POINTS + shot.own_left)
    if shot.queen_still_on_board:
        return Ending(Reason.LAST_COIN_BEFORE_QUEEN, shot.side.opponent, FLAT_POINTS + shot.opposing_left)
    if shot.penalties:
        return None
    has_queen = shot.queen_at_stake or shot.board.covered_by is shot.side
    return Ending(Reason.CLEARED, shot.side, shot.opposing_left + (shot.queen_points(shot.side) if has_queen else 0))


def penalty(shot: Shot) -> Verdict:
    shoots_again = not shot.foul and shot.earns_another
    queen = Queen.PENDING if shoots_again and shot.queen_pending else Queen.ON_BOARD
    return Verdict(shot.penalty_reason, shoots_again, queen, returns=shot.own, owes=shot.penalties)


FIXED = FixedRules(ending, penalty)
