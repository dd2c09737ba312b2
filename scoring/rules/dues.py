"""Coins that come back by hand as a penalty."""

from carromcam.scoring.rules.ruling import PutBack
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.rules.state import BoardState, PerSide
from carromcam.scoring.terms import Side

NOTHING = PerSide()


def pay_dues(rules: Rules, board: BoardState) -> BoardState:
    """The board after each side has put back as many owed coins as it has down. `just_paid` says how many."""
    if board.owed == board.just_paid == NOTHING:
        return board
    paid = PerSide(*(min(board.owed.of(side), board.down_of(side)) for side in Side))
    owed = PerSide(board.owed.A - paid.A, board.owed.B - paid.B) if rules.dues_carry else NOTHING
    white, black = paid if board.white_side is Side.A else reversed(paid)
    return board._replace(white=board.white + white, black=board.black + black, owed=owed, just_paid=paid)


def dues_to_place(rules: Rules, board: BoardState, coins: PerSide, first: Side) -> tuple[PutBack, ...]:
    """Who puts each side's returning coins where."""
    if coins == NOTHING:
        return ()
    fixed = FIXED_RULES[rules.name]
    return tuple(
        PutBack(
            board.colour_of(side), coins.of(side), fixed.dues_go, side.opponent if fixed.opponent_places_dues else side
        )
        for side in (first, first.opponent)
        if coins.of(side)
    )
