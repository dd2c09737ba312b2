"""Everything that can happen at the table: strokes, the calls that settle a score, and what a paper card says.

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
    """A recount of what is really on the bed: the coins of each colour, and whether the queen is.

    `mid_board` says that the record starts here, so that nobody knows yet who has white. The last three fields are for
    a person who knows more than the count shows.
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
    """A call that the set has this many coins, on this board and the next ones. Those that are down stay down."""

    white: int
    black: int


@dataclass(frozen=True, slots=True)
class Demand:
    """A demand by the last board's winner, of points for the striker or foul that lost it."""

    points: int


@dataclass(frozen=True, slots=True)
class Seated:
    """A call that the player on turn sits here, for when the players or the camera have moved."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class OnTurn:
    """A call that it is this player's turn, or break. Players count from 1, in the order of the turn."""

    player: int


@dataclass(frozen=True, slots=True)
class SideCall:
    """A call about one side."""

    side: Side


class Waive(SideCall):
    """A call that this side's dues are waived in full, or have lapsed."""


class TechnicalFoul(SideCall):
    """A call that this side fouled before its first stroke of the turn, or off turn."""


class QueenCovered(SideCall):
    """A call that the queen was left down, and counts as covered by this side."""


class Forfeit(SideCall):
    """A call that this side forfeits the board."""


class ConcedeGame(SideCall):
    """A call that this side concedes the game."""


class ConcedeMatch(SideCall):
    """A call that this side concedes the match."""


class Toss(SideCall):
    """A call that, by the toss, this side breaks the board that is about to start."""


@dataclass(frozen=True, slots=True)
class Replay:
    """A call that the board starts again, with the same breaker."""


@dataclass(frozen=True, slots=True)
class Void:
    """A call that the coins were racked again before the board had ended. Anyone may break the next."""


@dataclass(frozen=True, slots=True)
class TimeUp:
    """A call that the game's time has run out.

    The board in play is the game's last. Between boards the game ends, unless it is level.
    """


@dataclass(frozen=True, slots=True)
class EndMatch:
    """A call that the match ends as it stands. The side that leads has won."""


@dataclass(frozen=True, slots=True)
class PaperBoard:
    """A whole board as a paper card has it. It finishes the board in play.

    It gives either the winner's `points`, or the `coins` that the loser had left and who covered the `queen`, from
    which the match's rules work the points out.
    """

    winner: Side
    points: int | None = None
    coins: int | None = None
    queen: Side | None = None


@dataclass(frozen=True, slots=True)
class PaperResult:
    """One game's final score as a paper card has it. It finishes the game in play."""

    points_a: int
    points_b: int


Call = Resync | CoinSet | Demand | Seated | OnTurn | SideCall | Replay | Void | TimeUp | EndMatch
PaperEntry = PaperBoard | PaperResult
Play = Stroke | Call | PaperEntry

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
    "board": PaperBoard,
    "result": PaperResult,
}
