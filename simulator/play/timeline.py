"""Where every piece and arm is at every moment of a film."""

from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from carromcam.scoring.terms import Seat
from simulator.draw.people import Grip, Person
from simulator.draw.pieces import PieceAppearance

OUT_OF_SIGHT = -100.0  # A lift that means off the table, or deep in a pocket.
# Multiply by this to turn the bottom seat's coordinates into a seat's.
SEAT_TURN = {Seat.BOTTOM: 1 + 0j, Seat.RIGHT: -1j, Seat.TOP: -1 + 0j, Seat.LEFT: 1j}


def opposite(seat: Seat) -> Seat:
    return list(Seat)[(list(Seat).index(seat) + 2) % 4]


class Keyframe(NamedTuple):
    """The place of a piece or an arm at one time."""

    time_s: float
    at: complex
    lift_mm: float = 0.0
    on_edge: bool = False


@dataclass(eq=False)
class Mover:
    """A thing that moves in straight lines between keyframes, which come in order of time."""

    keyframes: list[Keyframe]

    @property
    def last(self) -> Keyframe:
        return self.keyframes[-1]

    def at(self, time_s: float) -> Keyframe:
        if time_s >= self.keyframes[-1].time_s:
            return self.keyframes[-1]
        index = bisect_right(self.keyframes, time_s, key=itemgetter(0))
        a, b = self.keyframes[max(index - 1, 0)], self.keyframes[index]
        if a[1:] == b[1:] or OUT_OF_SIGHT in (a.lift_mm, b.lift_mm):
            return a
        share = (time_s - a.time_s) / (b.time_s - a.time_s)
        return Keyframe(time_s, a.at + (b.at - a.at) * share, a.lift_mm + (b.lift_mm - a.lift_mm) * share, a.on_edge)

    def glide(self, start_s: float, end_s: float, to: complex, lift_mm: float | None = None) -> None:
        """Ease to a place from wherever it is at `start_s`, as a hand does. Later keyframes are dropped."""
        start = self.at(start_s)
        self.keyframes = [key for key in self.keyframes if key.time_s < start_s]
        lift_mm = start.lift_mm if lift_mm is None else lift_mm
        for step in range(13):
            share = (step / 12) ** 2 * (3 - 2 * step / 12)
            lift = start.lift_mm + (lift_mm - start.lift_mm) * share
            self.keyframes.append(
                Keyframe(start_s + (end_s - start_s) * step / 12, start.at + (to - start.at) * share, lift)
            )


@dataclass(eq=False)
class MovingPiece(Mover):
    """A piece in a film."""

    appearance: PieceAppearance
    place: str = "bed"  # Where its last keyframe leaves it: bed, pocket, frame or away.
    touched_s: list[float] = field(default_factory=list)  # When a hand or another piece set it moving.


@dataclass(eq=False)
class Arm(Mover):
    """An arm, or a head, in a film. Its keyframes are those of the fingertip, or of the head's middle."""

    person: Person
    grip: Grip | None  # None for a head.
    shoulder: complex
    home: complex
    left: bool = False

    def behind(self, at: complex, distance_mm: float) -> complex:
        """The point this far from `at`, towards the shoulder."""
        return at + (self.shoulder - at) / abs(self.shoulder - at) * distance_mm
