"""The game's words, shared by everything that sees or scores it."""

from enum import StrEnum, auto
from typing import NamedTuple


class Kind(StrEnum):
    """What a piece is. White only means the lighter of a set's two colours."""

    WHITE = "white"
    BLACK = "black"
    QUEEN = "queen"
    STRIKER = "striker"


class Seat(StrEnum):
    """Where a player sits as the picture is displayed, in the order that the turn passes unless it is mirrored."""

    BOTTOM = "bottom"
    RIGHT = "right"
    TOP = "top"
    LEFT = "left"


class Flag(StrEnum):
    """Something irregular about a stroke."""

    OFF_BASELINE = "off_baseline"
    NO_CONTACT = "no_contact"
    SHORT = "short"
    OUT_OF_TURN = "out_of_turn"


class Side(StrEnum):
    """A player, or a pair of partners. Side A breaks first."""

    A = "A"
    B = "B"

    @property
    def opponent(self) -> "Side":
        return Side.B if self == "A" else Side.A


class Queen(StrEnum):
    """Where the queen stands. Pending means pocketed, and waiting for her cover."""

    ON_BOARD = "on_board"
    PENDING = "pending"
    COVERED = "covered"


class Source(StrEnum):
    """Who says that something happened."""

    CAMERA = "camera"
    SENSOR = "sensor"
    PERSON = "person"
    CLOCK = "clock"


COINS_PER_COLOUR = 9  # In a full set. No set has more.


class Coins(NamedTuple):
    """A number of coins of each colour."""

    white: int
    black: int


FULL_SET = Coins(COINS_PER_COLOUR, COINS_PER_COLOUR)


class StrokeKind(StrEnum):
    """How a stroke went about its coin. A stroke is the first of these that it fits."""

    BACK_SHOT = auto()  # The striker sets off towards the player's own cushion.
    REBOUND = auto()  # The striker meets a cushion before any coin.
    DOUBLE = auto()  # The coin is sent off a cushion to a pocket.
    CUT = auto()  # The coin goes off at an angle to the striker's line.
    STRAIGHT = auto()

    @property
    def words(self) -> str:
        return self.replace("_", " ")
