"""Solo practice: clear a full board, in any order, in as few strokes as you can. A pocketed striker costs a stroke."""

from typing import NamedTuple

from carromcam.scoring.errors import ImpossiblePlayError, LogError
from carromcam.scoring.terms import COINS_PER_COLOUR

FULL_BOARD = 2 * COINS_PER_COLOUR + 1


class PracticeStep(NamedTuple):
    """A stroke, or with no `strokes` a recount: what it cost, and how many coins lay on the bed after it."""

    strokes: int
    left: int


class Round(NamedTuple):
    """One player's round of solo practice."""

    id: str
    player: str
    started_s: float
    steps: tuple[PracticeStep, ...] = ()
    player_id: str = ""  # Empty if it follows from the name.

    @property
    def strokes(self) -> int:
        return sum(step.strokes for step in self.steps)

    @property
    def left(self) -> int:
        return self.steps[-1].left if self.steps else FULL_BOARD

    @property
    def cleared(self) -> bool:
        return self.left == 0

    def with_stroke(self, coins: int, striker: bool) -> "Round":
        if self.cleared:
            raise ImpossiblePlayError("The board is clear: start another round.")
        if not 0 <= coins <= self.left:
            raise ImpossiblePlayError(f"{coins} coins cannot leave a bed that has {self.left}: count again.")
        return self._replace(steps=(*self.steps, PracticeStep(1 + striker, self.left - coins)))

    def recounted(self, left: int) -> "Round":
        if not self.steps:
            raise ImpossiblePlayError("A round starts with a full board: play a stroke first.")
        if not 0 <= left <= FULL_BOARD:
            raise ImpossiblePlayError(f"The bed has from 0 to {FULL_BOARD} coins: count again.")
        return self._replace(steps=(*self.steps, PracticeStep(0, left)))

    def undone(self) -> "Round":
        if not self.steps:
            raise LogError("There is nothing to undo.")
        return self._replace(steps=self.steps[:-1])
