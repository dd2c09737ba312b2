"""The types of the scoreboard's JSON. A table builds its view with them, and a hall checks each message against them.

The bounds apply only to that check, which also drops the keys that a type does not name.
"""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict  # pydantic cannot check Python 3.11's own.

from carromcam.dashboard.table import CameraStatus
from carromcam.scoring.log.evidence import PocketName
from carromcam.scoring.rules.ruling import Place
from carromcam.scoring.terms import COINS_PER_COLOUR, Flag, Kind, Queen, Seat, Side

Text = Annotated[str, Field(max_length=5000)]
Texts = Annotated[list[Text], Field(max_length=100)]
Phase = Literal["waiting", "ready", "playing", "over", "practice"]
MomentKind = Literal["queen", "board", "game", "match", "practice"]


class CameraJson(TypedDict):
    """How the camera is doing."""

    status: CameraStatus
    words: Text
    detail: Text


class SensorsJson(TypedDict):
    """How the pocket sensors are doing."""

    well: bool
    words: Text


class PlayerJson(TypedDict):
    """A player who gave a name."""

    name: Text
    on_turn: bool


class SeatJson(PlayerJson):
    """A player, and where they sit."""

    seat: Seat


class SideJson(TypedDict):
    """One side's row of the scoreboard. It has `coins` left on the bed, out `of` so many."""

    name: Text
    players: Annotated[list[PlayerJson], Field(max_length=2)]
    score: int
    games: int | None
    lit: bool
    status: Text | None
    colour: Kind | None
    coins: int | None
    of: Annotated[int, Field(COINS_PER_COLOUR, ge=0, le=100)]  # A table of the first release does not say.
    dues: Text | None


class BoardColumnJson(TypedDict):
    """One board's column of the scoreboard. It is empty until the board has been won."""

    number: int
    winner: Side | None
    points: int | None


class QueenJson(TypedDict):
    """Where the queen stands."""

    status: Queen
    covered_by: Side | None
    words: Text


class ClocksJson(TypedDict):
    """The shot clock's length, and the Unix time at which each clock runs out, if it is running."""

    shot_seconds: float | None
    shot_ends: float | None
    game_ends: float | None


class StrokeJson(TypedDict):
    """What a stroke did."""

    words: Text
    pocketed: list[Kind]
    jumped: list[Kind]
    flags: list[Flag]
    foul: bool
    marks: Texts


class PlayJson(TypedDict):
    """A stroke or a call, with its ruling."""

    id: Text | None
    title: Text
    by: Text | None
    call: Text
    ruling: Text
    stroke: StrokeJson | None


class CorrectablePlayJson(PlayJson):
    """A play with what a phone needs to correct it. `play` is in the notation. A hall keeps only the `PlayJson`."""

    board: int
    part: str
    at: float
    play: str
    doubtful: bool
    scored: bool
    followed: bool  # By the camera, so it can be drawn.


class PathJson(TypedDict):
    """A piece's path, as rows of seconds, x and y."""

    kind: Kind
    points: list[tuple[float, float, float]]


class ReturnJson(TypedDict):
    """Pieces that must be put back, and where."""

    kind: Kind
    number: int
    place: Place


class LastPlayJson(PlayJson):
    """The latest play, with what is drawn of it. Before the first play it holds advice, and has no `id`."""

    sequel: Text
    doubt: Text | None
    awaited: bool  # The camera is waiting for pieces to be put back.
    put_back: Texts
    returns: list[ReturnJson]
    paths: list[PathJson]
    pockets: list[PocketName]


class CorrectableLastPlayJson(LastPlayJson, CorrectablePlayJson):
    """The latest play as a table's own pages get it."""


class MomentJson(TypedDict):
    """Something that the screen celebrates. `at` is when it was entered, in Unix time."""

    kind: MomentKind
    title: Text
    name: Text
    detail: Text
    at: float


class DrillJson(TypedDict):
    """A drill as it is to be set up, in the board's mm. Each of `coins` says too whether it has been placed."""

    coins: Annotated[list[tuple[float, float, bool]], Field(max_length=20)]
    pocket: tuple[float, float]
    striker: tuple[float, float]
    marks: Annotated[list[bool], Field(max_length=100)]  # Whether each attempt so far was made.


class PracticeJson(TypedDict):
    """A round of solo practice. `left` coins are on the bed, out `of` so many. In a `drill`, those count attempts."""

    player: Text
    strokes: int
    left: int
    of: Annotated[int, Field(ge=0, le=100)]
    best: int | None
    drill: Annotated[DrillJson | None, Field(None)]  # An older table sends none.


class ScoreboardJson(TypedDict):
    """Everything that a table's scoreboard shows."""

    phase: Phase
    paused: bool
    heading: Texts
    event: Annotated[Texts, Field(default_factory=list)]  # The part of it that names a tournament and its round.
    camera: CameraJson
    sensors: SensorsJson | None
    recording: bool
    troubles: Texts
    sides: tuple[SideJson, SideJson]
    seats: Annotated[list[SeatJson], Field(max_length=4)]
    boards: Annotated[list[BoardColumnJson], Field(max_length=100)]
    queen: QueenJson | None
    clocks: ClocksJson
    last: LastPlayJson
    latest: Annotated[list[PlayJson], Field(max_length=100)]
    warnings: Texts
    revisions: Annotated[Texts, Field(default_factory=list)]  # An older table sends none.
    moment: MomentJson | None
    practice: PracticeJson | None
