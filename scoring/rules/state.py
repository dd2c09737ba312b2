"""Where a match stands. Every value is immutable; named tuples, because a re-score copies thousands of them."""

import json
from typing import Any, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict  # pydantic cannot check Python 3.11's own.

from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.terms import COINS_PER_COLOUR, FULL_SET, Coins, Kind, Queen, Seat, Side

Winner = Side | Literal["draw"]

_SIDES = tuple(Side)
_SEATS = tuple(Seat)


class PerSide(NamedTuple):
    """A number for each side."""

    A: int = 0
    B: int = 0

    def of(self, side: Side) -> int:
        return self.A if side == "A" else self.B

    def plus(self, side: Side, amount: int) -> "PerSide":
        return PerSide(self.A + amount, self.B) if side == "A" else PerSide(self.A, self.B + amount)

    @property
    def leader(self) -> Winner:
        return "draw" if self.A == self.B else Side.A if self.A > self.B else Side.B


class BoardState(NamedTuple):
    """One board in play. Players are numbered from 0 in the order of the turn, so side A's are even."""

    breaker: int
    player: int
    white_side: Side | None  # None while colours are open.
    white: int = COINS_PER_COLOUR  # Coins on the bed, once all that must return has returned.
    black: int = COINS_PER_COLOUR
    queen: Queen = Queen.ON_BOARD
    covered_by: Side | None = None  # None too when she was covered out of sight.
    owed: PerSide = PerSide()
    just_paid: PerSide = PerSide()  # The dues in the last ruling, which may yet be waived.
    had: frozenset[Kind] = frozenset()  # The colours that have had a coin down.
    begun: bool = False
    broken: bool = False
    failed_tries: int = 0
    anyone_may_break: bool = False
    coin_set: Coins = FULL_SET  # On the bed and down together.

    @property
    def turn(self) -> Side:
        return side_of(self.player)

    def colour_of(self, side: Side) -> Kind:
        """A side's colour. While colours are open this is black for both, with none down."""
        return Kind.WHITE if side is self.white_side else Kind.BLACK

    def coins_of(self, side: Side) -> int:
        return self.white if side is self.white_side else self.black

    def down_of(self, side: Side) -> int:
        return self.coin_set.white - self.white if side is self.white_side else self.coin_set.black - self.black

    def plus_coins(self, side: Side, count: int) -> "BoardState":
        if side is self.white_side:
            return self._replace(white=self.white + count)
        return self._replace(black=self.black + count)


class BoardResult(NamedTuple):
    """Who won a board, and with how many points."""

    winner: Side
    points: int


class OpenDemand(NamedTuple):
    """Points that the last board's winner may still demand, and the state to close that board from again."""

    points: int
    before: "MatchState"


class PerSideJson(TypedDict):
    """A `PerSide` as JSON."""

    A: int
    B: int


class CoinsJson(TypedDict):
    """`Coins` as JSON."""

    white: int
    black: int


class BoardResultJson(TypedDict):
    """A `BoardResult` as JSON."""

    winner: Side
    points: int


class StateJson(TypedDict):
    """Where a match stands, as other programs read it. A hall checks what tables send against this."""

    score: PerSideJson
    boards: list[BoardResultJson]
    winner: Literal[Side.A, Side.B, "draw"] | None
    games: PerSideJson
    turn: Side
    white: Side | None
    on_board: CoinsJson
    coin_set: NotRequired[CoinsJson]  # A table of the first release sends none.
    queen: Queen
    owed: PerSideJson
    seat: Seat | None


class MatchState(NamedTuple):
    """Where a match stands. When a board ends, `board` is at once the next one's opening."""

    rules: Rules
    doubles: bool
    board: BoardState
    score: PerSide = PerSide()
    games: PerSide = PerSide()
    boards: tuple[BoardResult, ...] = ()
    winner: Winner | None = None
    games_played: int = 0
    boards_in_game: int = 0
    opener: int = 0  # Who broke the match's first board.
    first_seat: Seat | None = None  # Where player 0 sits now; None until a stroke comes with a seat.
    changed_mid_game: bool = False
    time_up: bool = False
    demand: OpenDemand | None = None
    mirrored: bool = False  # The turn passes through the seats in their reverse order.
    game_scores: tuple[PerSide, ...] = ()  # Of each finished game, and of one in which the match was ended or conceded.

    @property
    def players(self) -> int:
        return 4 if self.doubles else 2

    @property
    def seat_on_turn(self) -> Seat | None:
        return self.seat_of(self.board.player)

    def seat_of(self, player: int) -> Seat | None:
        return self.first_seat and self._round_from(self.first_seat, player)

    def player_at(self, seat: Seat) -> int | None:
        """Who sits there. In singles, two seats are empty."""
        return next((player for player in range(self.players) if self.seat_of(player) is seat), None)

    def seating_player_on_turn(self, seat: Seat) -> "MatchState":
        return self._replace(first_seat=self._round_from(seat, -self.board.player))

    def player_after(self, player: int) -> int:
        return (player + 1) % self.players

    def next_player_of(self, side: Side) -> int:
        """The player on turn if of that side, else the one who follows."""
        return self.board.player if self.board.turn is side else self.player_after(self.board.player)

    def to_json(self) -> dict[str, Any]:
        """The state as other programs read it: a `StateJson`, with plain text in place of each enum."""
        board = self.board
        state = StateJson(
            score={"A": self.score.A, "B": self.score.B},
            boards=[{"winner": winner, "points": points} for winner, points in self.boards],
            winner=self.winner,
            games={"A": self.games.A, "B": self.games.B},
            turn=board.turn,
            white=board.white_side,
            on_board={"white": board.white, "black": board.black},
            coin_set={"white": board.coin_set.white, "black": board.coin_set.black},
            queen=board.queen,
            owed={"A": board.owed.A, "B": board.owed.B},
            seat=self.seat_on_turn,
        )
        plain: dict[str, Any] = json.loads(json.dumps(state))
        return plain

    def _round_from(self, seat: Seat, players: int) -> Seat:
        step = 2 if not self.doubles else -1 if self.mirrored else 1
        return _SEATS[(_SEATS.index(seat) + players * step) % 4]


def side_of(player: int) -> Side:
    return _SIDES[player % 2]
