"""The evidence of one movement on the bed: chances, and no decision."""

from dataclasses import dataclass

from carromcam.scoring.terms import Seat
from carromcam.vision.arrays import Chosen, Matrix, Points, Row
from carromcam.vision.board.layout import BaseLine
from carromcam.vision.results import PiecePath

CLEAR_DROP = 0.9  # With this chance or more, a piece was seen to drop.


@dataclass(frozen=True, eq=False)
class RestState:
    """The bed at one quiet moment, a row for each thing that may be a piece. It pools all the views of each."""

    time_s: float
    keys: tuple[tuple[int, float], ...]  # The same in another rest state for a thing that has not moved.
    at_mm: Points
    chances: Matrix  # (n, 4): that it is a piece of each Kind, and lies there then. A row sums to at most 1.
    unconfirmed: Chosen  # It has been hidden since before the movement, so it may have been knocked away.
    unseen: Row  # (4,): the chance that a piece of each Kind lies on the bed and has no row.
    racked: float = 0.0  # The chance that the coins lie as a board opens.
    coin_radius_mm: float = 15.5


@dataclass(frozen=True)
class Flick:
    """One way in which a movement may have begun: a flick from this seat, with its chance."""

    seat: Seat
    chance: float
    from_mm: tuple[float, float]
    base_line: BaseLine
    lines_left: int = 2  # How many of the two base lines the striker left.
    off_baseline: bool = False


@dataclass(frozen=True, eq=False)
class Episode:
    """One movement on the bed, with the chances of what happened in it.

    A later view may revise it, in a new episode with the same number. Each array ends in an axis for the Kind.
    """

    number: int
    time_s: float
    rest_s: float
    flicks: tuple[Flick, ...]  # The likeliest first.
    contact: float  # The chance that a coin was touched.
    before: RestState
    after: RestState
    drops: Matrix  # (4, 4): the chance that a piece dropped into each pocket, by the movement alone.
    drop_times_s: Matrix
    jumps: Row  # (4,): that one left over the frame.
    beam_drops: tuple[int | None, ...] = (None,) * 4  # How many each pocket's beam reported; None if not trusted.
    lost_s: float = -float("inf")  # When the picture last came back after a gap.
    troubles: tuple[str, ...] = ()  # What the camera could not see, in words.
    pose: tuple[tuple[float, ...], ...] = ()  # From board mm to shares of the picture's width and height.
    paths: tuple[PiecePath, ...] = ()
    oversize_striker: bool = False
    speed_mm_per_s: float | None = None  # Of the striker as it left the finger, if the pictures show it.

    @property
    def is_at_a_rack(self) -> bool:
        """Whether it is most likely a flick, with the coins racked for a break."""
        return min(self.flicks[0].chance, self.before.racked) > 0.5
