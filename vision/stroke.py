"""What the camera says of one stroke."""

from dataclasses import dataclass

from scoring.words import Coins, Kind, Seat
from vision.layout import BaseLine

DOUBTFUL_BELOW = 0.8  # Higher asks a person more often, and is silently wrong less often.


@dataclass(frozen=True)
class Exit:
    """A piece that left the bed."""

    kind: Kind
    time_s: float
    pocket: str | None  # One of POCKET_NAMES; None for a jump over the frame.


@dataclass(frozen=True)
class Reading:
    """One account of what left the bed, in order, and how likely it is."""

    exits: tuple[Exit, ...]
    chance: float

    @property
    def pocketed(self) -> tuple[Kind, ...]:
        return tuple(e.kind for e in self.exits if e.pocket)

    @property
    def jumped(self) -> tuple[Kind, ...]:
        return tuple(e.kind for e in self.exits if not e.pocket)


@dataclass(frozen=True)
class Census:
    """The coins on the bed, those under a hand included."""

    white: int
    black: int
    queen: int
    racked: bool  # A full set, or nearly, lies in the centre as a board opens. The counts are then a full set's.
    sure: bool  # The whole bed has been seen since the stroke before.
    faint: int = 0  # How many of them may be print.
    gained: tuple[int, int, int] = (0, 0, 0)  # White, black and queen that plainly came, less went, since that stroke.
    centred: frozenset[Kind] = frozenset()  # The kinds that have come to lie on or beside the centre spot since then.
    after_gap: bool = False  # The camera has not watched all the time since then.
    rack: Coins | None = None  # The coins that were really seen, if they lie as a rack of any size.
    clustered: bool = False  # Some lie so close together that another may be among them unseen.


@dataclass(frozen=True)
class Path:
    """Where a piece went: seconds, and x and y in board mm."""

    kind: Kind
    points: tuple[tuple[float, float, float], ...]


@dataclass(frozen=True)
class Scene:
    """The board at the flick, for drawing the stroke again."""

    coins: tuple[tuple[Kind, float, float], ...]  # With x and y in board mm; those under a hand too.
    pose: tuple[tuple[float, ...], ...]  # From board mm to shares of the picture's width and height.
    base_line: BaseLine  # The shooter's.


@dataclass(frozen=True)
class SeenStroke:
    """A later view may tell the same stroke again, corrected, under the same number."""

    number: int
    time_s: float  # The flick.
    rest_s: float
    seat: Seat
    from_mm: tuple[float, float]
    readings: tuple[Reading, ...]  # The likeliest first.
    contact: bool  # A coin moved.
    lines_left: int  # How many of the two base lines the striker left.
    off_baseline: bool
    oversize_striker: bool
    before: Census
    doubts: tuple[str, ...]  # What the camera could not see, in words.
    paths: tuple[Path, ...]
    other_seat: Seat | None = None  # One that fits nearly as well, as at a corner.
    scene: Scene | None = None
    speed_mm_per_s: float | None = None  # Of the striker as it left the finger, if the pictures show it.

    @property
    def reading(self) -> Reading:
        return self.readings[0]

    @property
    def doubtful(self) -> bool:
        return bool(self.doubts or self.reading.chance < DOUBTFUL_BELOW)
