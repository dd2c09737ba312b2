"""Everything that can happen at the table: strokes, and the calls that settle a score.

The names in `PLAYS` and the names of the fields are stored and typed, so they never change.
"""

from dataclasses import dataclass

from carromcam.scoring.terms import Flag, Kind, Seat, Side


@dataclass(frozen=True, slots=True)
class Stroke:
    """One flick. `pocketed` is in order of dropping, and `foul` is one that a person declared.

    With no `seat`, it is played by whoever is on turn. `alternatives` are other likely readings, best first.
    """

    pocketed: tuple[Kind, ...] = ()
    jumped: tuple[Kind, ...] = ()
    flags: frozenset[Flag] = frozenset()
    foul: bool = False
    seat: Seat | None = None
    doubtful: bool = False
    alternatives: tuple["Stroke", ...] = ()


@dataclass(frozen=True, slots=True)
class Resync:
    """What is really on the bed: the coins of each colour, and whether the queen is.

    `mid_board` says that the record starts here, so that nobody knows yet who has white. The last three
    fields are for a person who knows more than the count shows.
    """

    white: int
    black: int
    queen: bool
    mid_board: bool = False
    white_side: Side | None = None
    covered_by: Side | None = None
    turn: Side | None = None


@dataclass(frozen=True, slots=True)
class CoinSet:
    """The set has this many coins, on this board and the next ones. Those that are down stay down."""

    white: int
    black: int


@dataclass(frozen=True, slots=True)
class Demand:
    """The winner of the last board demands points for the striker or foul that lost it."""

    points: int


@dataclass(frozen=True, slots=True)
class Seated:
    """The player on turn sits here: for when the players or the camera have moved."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class OnTurn:
    """It is this player's turn, or break. They are numbered from 1, as people count, in the order of the turn."""

    player: int


@dataclass(frozen=True, slots=True)
class SideCall:
    """A call about one side."""

    side: Side


class Waive(SideCall):
    """This side's dues are waived in full, or have lapsed."""


class TechnicalFoul(SideCall):
    """This side fouled before its first stroke of the turn, or off turn."""


class QueenCovered(SideCall):
    """The queen was left down, and counts as covered by this side."""


class Forfeit(SideCall):
    """This side forfeits the board."""


class ConcedeGame(SideCall):
    """This side concedes the game."""


class ConcedeMatch(SideCall):
    """This side concedes the match."""


class Toss(SideCall):
    """By the toss, this side breaks the board that is about to start."""


@dataclass(frozen=True, slots=True)
class Replay:
    """The board starts again, with the same breaker."""


@dataclass(frozen=True, slots=True)
class Void:
    """The coins were racked again before the board had ended. Anyone may break the next."""


@dataclass(frozen=True, slots=True)
class TimeUp:
    """The game's time has run out: the board in play is its last. Between boards it ends, unless it is level."""


@dataclass(frozen=True, slots=True)
class EndMatch:
    """The match ends as it stands, and the side that leads has won."""


Call = Resync | CoinSet | Demand | Seated | OnTurn | SideCall | Replay | Void | TimeUp | EndMatch
Play = Stroke | Call

PLAYS: dict[str, type[Play]] = {
    "stroke": Stroke,
    "resync": Resync,
    "coin_set": CoinSet,
    "demand": Demand,
    "seated": Seated,
    "on_turn": OnTurn,
    "waive": Waive,
    "technical_foul": TechnicalFoul,
    "queen_covered": QueenCovered,
    "forfeit": Forfeit,
    "concede_game": ConcedeGame,
    "concede_match": ConcedeMatch,
    "toss": Toss,
    "replay": Replay,
    "void": Void,
    "time_up": TimeUp,
    "end_match": EndMatch,
}
