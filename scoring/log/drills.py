"""A drill, and one player's round of it. Places are board mm, with the player's own cushion at the bottom."""

from typing import NamedTuple

from carromcam.scoring.errors import ImpossiblePlayError, LogError
from carromcam.scoring.terms import Seat, StrokeKind

ATTEMPTS = 10

Place = tuple[float, float]


class Drill(NamedTuple):
    """A position to play again and again. The first of its `coins` is for the `pocket`; the rest are in the way."""

    name: str
    title: str
    kind: StrokeKind | None
    coins: tuple[Place, ...]
    pocket: Place
    striker: Place  # Only a suggestion.
    hint: str


class DrillRound(NamedTuple):
    """One player's attempts at a drill. Its `steps` say whether each was made, and `seat` is the last one's."""

    id: str
    player: str
    started_s: float
    drill: Drill
    steps: tuple[bool, ...] = ()
    player_id: str = ""  # Empty if it follows from the name.
    seat: Seat = Seat.BOTTOM

    @property
    def made(self) -> int:
        return sum(self.steps)

    @property
    def left(self) -> int:
        """How many attempts there are still to play."""
        return ATTEMPTS - len(self.steps)

    @property
    def cleared(self) -> bool:
        return self.left <= 0

    def with_attempt(self, made: bool, seat: Seat | None = None) -> "DrillRound":
        if self.cleared:
            raise ImpossiblePlayError(f"All {ATTEMPTS} attempts are played: start another round.")
        return self._replace(steps=(*self.steps, made), seat=seat or self.seat)

    def undone(self) -> "DrillRound":
        if not self.steps:
            raise LogError("There is nothing to undo.")
        return self._replace(steps=self.steps[:-1])
