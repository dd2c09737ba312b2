"""What a sum of matches' counts says of a player: their figures, and their strongest and weakest kinds of stroke."""

from collections import Counter
from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

from carromcam.scoring.terms import StrokeKind

FEWEST_OF_A_KIND = 20  # Strokes. With fewer, a rate says more of luck than of the player.
CLEARLY_APART = 2.0  # Standard errors. Nearer than this, two kinds' rates may well be the same.


class Figure(NamedTuple):
    """One figure of a season. Its `value` is None while there is nothing to count it by."""

    name: str
    label: str
    value: Callable[[Counter[str]], float | None]
    is_share: bool = False


def _rate(part: str, whole: str, times: int = 1) -> Callable[[Counter[str]], float | None]:
    return lambda counts: round(times * counts[part] / counts[whole], 3) if counts[whole] else None


def _longest_run(counts: Counter[str]) -> int | None:
    return max((int(key[4:]) for key in counts if key.startswith("run ")), default=0) if counts["strokes"] else None


FIGURES = (
    Figure("pocketing_rate", "Pocketing rate", _rate("scoring_strokes", "strokes"), is_share=True),
    Figure("coins_a_turn", "Coins a turn", _rate("coins", "turns")),
    Figure("longest_run", "Longest run", _longest_run),
    Figure("break_rate", "Breaks that scored", _rate("scoring_breaks", "breaks"), is_share=True),
    Figure("cover_rate", "Queens covered", _rate("queens_covered", "queens_pocketed"), is_share=True),
    Figure("fouls_in_100", "Fouls in 100 strokes", _rate("fouls", "strokes", 100)),
)


class KindRecord(NamedTuple):
    """How many strokes of one kind were played, and how many of them scored."""

    kind: StrokeKind
    strokes: int
    made: int

    @property
    def rate(self) -> float:
        return self.made / max(self.strokes, 1)


def kind_records(counts: Counter[str]) -> list[KindRecord]:
    """The simplest kind first."""
    made = {kind: counts[f"{kind} made"] for kind in reversed(StrokeKind)}
    return [KindRecord(kind, number + counts[f"{kind} missed"], number) for kind, number in made.items()]


def strongest_and_weakest(counts: Counter[str]) -> tuple[StrokeKind, StrokeKind] | None:
    """None unless there are enough strokes to tell the two apart."""
    known = sorted((it for it in kind_records(counts) if it.strokes >= FEWEST_OF_A_KIND), key=lambda it: it.rate)
    if len(known) < 2:
        return None
    worst, best = known[0], known[-1]
    pooled = (worst.made + best.made) / (worst.strokes + best.strokes)
    error = sqrt(pooled * (1 - pooled) * (1 / worst.strokes + 1 / best.strokes))
    return (best.kind, worst.kind) if best.rate - worst.rate > CLEARLY_APART * error else None
