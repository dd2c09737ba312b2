"""What the rules decided, why, and what the players must do next. `scoring.text.wording` puts it into words."""

from enum import StrEnum, auto
from typing import NamedTuple

from carromcam.scoring.rules.state import BoardResult, Winner
from carromcam.scoring.terms import Kind, Side


class Reason(StrEnum):
    """Why the rules decided as they did."""

    # A stroke.
    MISSED = auto()
    POCKETED = auto()
    OPPOSING_COIN = auto()
    SHORT = auto()
    BREAK_AGAIN = auto()
    BREAK_FAILED = auto()
    COLOURS_OPEN = auto()
    STRIKER = auto()
    FOUL = auto()
    STRIKER_AND_FOUL = auto()
    # The queen.
    QUEEN_PENDING = auto()
    QUEEN_COVERED = auto()
    QUEEN_NOT_COVERED = auto()
    QUEEN_TOO_EARLY = auto()
    QUEEN_WHILE_OWING = auto()
    QUEEN_WITH_OPPOSING_COIN = auto()
    # A last coin.
    CLEARED = auto()
    LAST_COIN_BEFORE_QUEEN = auto()
    OPPOSING_LAST_COIN = auto()
    BOTH_LAST_COINS = auto()
    BOTH_LAST_COINS_WITH_PENALTY = auto()
    # A call.
    RESYNCHRONISED = auto()
    JOINED_MID_BOARD = auto()
    SET_COUNTED = auto()
    DEMANDED = auto()
    SEATED = auto()
    WAIVED = auto()
    TECHNICAL_FOUL = auto()
    FORFEITED = auto()
    GAME_CONCEDED = auto()
    MATCH_CONCEDED = auto()
    TOSS = auto()
    REPLAYED = auto()
    VOID = auto()
    TIME_UP = auto()
    ON_TURN = auto()
    ENDED = auto()
    # A paper card.
    PAPER_BOARD = auto()
    PAPER_RESULT = auto()


class Place(StrEnum):
    """Where a piece is put back."""

    CENTRE_SPOT = auto()
    CIRCLE = auto()
    CIRCLE_OFF_SPOT = auto()


class PutBack(NamedTuple):
    """Pieces that must return by hand. `by` is None where anyone may do it."""

    kind: Kind
    number: int
    place: Place
    by: Side | None = None


class Ruling(NamedTuple):
    """What the rules decided about one play.

    `side` played the stroke or is named by the call or the card. `put_back` is in the order of placing.
    """

    reason: Reason
    side: Side
    put_back: tuple[PutBack, ...] = ()
    turn_kept: bool = False
    out_of_turn: bool = False
    empty_seat: bool = False  # The stroke came from where nobody sits, and was given to the side on turn.
    took_colour: Kind | None = None
    board_result: BoardResult | None = None
    game_winner: Winner | None = None
    change_sides: bool = False
