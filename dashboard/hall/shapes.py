"""The shape of what a table shows. A hall holds each message against it, so that its pages are given nothing else."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from carromcam.dashboard.table import CameraStatus
from carromcam.scoring.rules.ruling import Place
from carromcam.scoring.terms import COINS_PER_COLOUR, Flag, Kind, Queen, Seat, Side

Text = Annotated[str, Field(max_length=5000)]
Count = Annotated[int, Field(ge=0, lt=10**12)]
Time = Annotated[float, Field(ge=0, lt=1e11)]
Texts = Annotated[list[Text], Field(max_length=100)]
Pocket = Literal["top-left", "top-right", "bottom-right", "bottom-left"]


class Shape(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)


class Tally(Shape):
    A: int
    B: int


class Coins(Shape):
    white: int
    black: int


class BoardResult(Shape):
    winner: Side
    points: int


class State(Shape):
    score: Tally
    boards: list[BoardResult]
    winner: Literal["A", "B", "draw"] | None
    games: Tally
    turn: Side
    white: Side | None
    on_board: Coins
    coin_set: Coins = Coins(white=COINS_PER_COLOUR, black=COINS_PER_COLOUR)
    queen: Queen
    owed: Tally
    seat: Seat | None


class Camera(Shape):
    status: CameraStatus
    words: Text
    detail: Text


class Sensors(Shape):
    well: bool
    words: Text


class Player(Shape):
    name: Text
    on_turn: bool


class Seated(Player):
    seat: Seat


class SideRow(Shape):
    name: Text
    players: Annotated[list[Player], Field(max_length=2)]
    score: int
    games: int | None
    lit: bool
    status: Text | None
    colour: Kind | None
    coins: int | None
    of: Annotated[int, Field(ge=0, le=100)] = COINS_PER_COLOUR  # A table of the first release does not say.
    dues: Text | None


class BoardColumn(Shape):
    number: int
    winner: Side | None
    points: int | None


class QueenBox(Shape):
    status: Queen
    covered_by: Side | None
    words: Text


class Clocks(Shape):
    shot_seconds: float | None
    shot_ends: float | None
    game_ends: float | None


class Stroke(Shape):
    words: Text
    pocketed: list[Kind]
    jumped: list[Kind]
    flags: list[Flag]
    foul: bool
    marks: Texts


class Play(Shape):
    id: Text | None
    title: Text
    by: Text | None
    call: Text
    ruling: Text
    stroke: Stroke | None


class Trail(Shape):
    kind: Kind
    points: list[tuple[float, float, float]]


class Return(Shape):
    kind: Kind
    number: int
    place: Place


class LastPlay(Play):
    sequel: Text
    doubt: Text | None
    awaited: bool
    put_back: Texts
    returns: list[Return]
    paths: list[Trail]
    pockets: list[Pocket]


class Moment(Shape):
    kind: Literal["queen", "board", "game", "match", "practice"]
    title: Text
    name: Text
    detail: Text
    at: float


class Practice(Shape):
    player: Text
    strokes: int
    left: int
    of: Annotated[int, Field(ge=0, le=100)]
    best: int | None


class Scoreboard(Shape):
    phase: Literal["waiting", "ready", "playing", "over", "practice"]
    paused: bool
    heading: Texts
    camera: Camera
    sensors: Sensors | None
    recording: bool
    troubles: Texts
    sides: tuple[SideRow, SideRow]
    seats: Annotated[list[Seated], Field(max_length=4)]
    boards: Annotated[list[BoardColumn], Field(max_length=100)]
    queen: QueenBox | None
    clocks: Clocks
    last: LastPlay
    latest: Annotated[list[Play], Field(max_length=100)]
    warnings: Texts
    revisions: Texts = []  # An older table sends none.
    moment: Moment | None
    practice: Practice | None
