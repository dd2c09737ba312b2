"""The International Carrom Federation's Laws of Carrom. Numbers in brackets are its laws."""

from carromcam.scoring.rules.ruling import Place, Reason
from carromcam.scoring.rules.sets import club
from carromcam.scoring.rules.sets.fixed_rules import FixedRules
from carromcam.scoring.rules.shot import Ending, Shot, Verdict, opposing_last_coin
from carromcam.scoring.terms import Queen, Side


def ending(shot: Shot) -> Ending | None:
    shooter, opponent = shot.side, shot.side.opponent
    if shot.own_left == 0 and shot.queen_still_on_board:  # [105, 107, 108]
        return Ending(Reason.LAST_COIN_BEFORE_QUEEN, opponent, _token_points(shot, opponent))
    if shot.own_left == shot.opposing_left == 0:  # [102, 104, 109, 110, 112]
        if shot.penalties:
            return Ending(Reason.BOTH_LAST_COINS_WITH_PENALTY, opponent, _token_points(shot, opponent))
        return Ending(Reason.BOTH_LAST_COINS, shooter, _token_points(shot, shooter))
    if shot.opposing_left == 0:  # [103, 106, 111]
        return opposing_last_coin(shot, shot.own_left + _queen_bonus(shot, opponent))
    if shot.penalties:
        return None
    return Ending(Reason.CLEARED, shooter, shot.opposing_left + _queen_bonus(shot, shooter))  # [52-54]


def penalty(shot: Shot) -> Verdict:
    if shot.queen and not shot.foul:  # [95, 98, 99]
        shoots_again = not (shot.owing or shot.none_was_down or shot.spoilt)
        return Verdict(Reason.STRIKER, shoots_again, returns=shot.own, owes=1)
    verdict = club.penalty(shot)  # [64, 73-76, 98-101]
    if shot.queen_at_stake or shot.rules.edition == 1:
        return verdict
    return verdict._replace(owes=1)  # [72, 77] Even for a foul with the striker.


def queen_exception(shot: Shot) -> Verdict | None:
    if shot.owing:  # [95]
        return Verdict(Reason.QUEEN_WHILE_OWING)
    if shot.own == 1 and shot.none_was_down and not shot.spoilt:  # [97] The first coin only earns the right to her.
        return Verdict(Reason.QUEEN_PENDING, turn_kept=True, queen=Queen.PENDING)
    return None


def _queen_bonus(shot: Shot, winner: Side) -> int:
    return 0 if shot.board.covered_by is winner.opponent else shot.queen_points(winner)


def _token_points(shot: Shot, winner: Side) -> int:
    """What a board that is not won on coins is worth: the queen, or 1 where she does not count."""
    return max(1, _queen_bonus(shot, winner))


FIXED = FixedRules(
    ending,
    penalty,
    queen_exception,
    base_lines_to_clear=1,  # [127]
    break_penalties_owed=False,
    board_points_capped=True,
    changes_sides=True,
    tosses_for_extra_board=True,  # [56]
    dues_go=Place.CIRCLE_OFF_SPOT,
)
