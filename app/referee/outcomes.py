"""Works out what may have left the bed in an episode, if it was a stroke, from both the movement and the count."""

from collections import Counter
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from math import prod
from typing import NamedTuple

import numpy as np

from carromcam.referee import priors
from carromcam.referee.counts import SHAPE, CoinCount, CountChange, SeenCounts
from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Numbers, Row
from carromcam.vision.detection.detections import KINDS, STRIKER
from carromcam.vision.evidence.episode import Episode
from carromcam.vision.geometry import POCKET_NAMES

ANOTHER_ALIKE = 0.12  # The most that the odds can be of a second piece of one kind in one pocket, given the first.
ANOTHER_JUMP = 0.02  # The same for a second piece of one kind going over the frame.
# A count whose outcomes weigh over PLAIN_FIT in all fits well. A worse one keeps at least LEAST_FIT of its weight.
PLAIN_FIT, LEAST_FIT = 0.1, 0.01
OUTCOMES_KEPT = 10
LEAST_SHARE = 1e-4  # Of the likeliest outcome's weight.
LEAST_IN_A_POCKET = 1e-6  # Of the weight of one pocket's likeliest contents.
_IN_A_POCKET = np.indices((4, 4, 2, 2)).sum(axis=0).clip(0, 2)  # For each number of each kind: none, one or more.
# The kinds that may go over the frame together: up to two pieces, but never two queens or two strikers.
_JUMPS = [
    kinds
    for number in range(3)
    for kinds in combinations_with_replacement(range(4), number)
    if kinds not in ((2, 2), (3, 3))
]
# For each of those, the slices that take it off a table of counts.
_JUMPED = [tuple(slice(kinds.count(kind), None) for kind in range(4)) for kinds in _JUMPS]


class Drop(NamedTuple):
    """One piece that fell into a pocket."""

    time_s: float
    kind: Kind
    pocket: str


class Outcome(NamedTuple):
    """One set of pieces that a stroke may have pocketed or sent over the frame, with its weight."""

    weight: float
    drops: tuple[Drop, ...]  # In order.
    jumped: tuple[Kind, ...]
    left: CoinCount  # Still on the bed, before anything goes back.

    @property
    def pocketed(self) -> tuple[Kind, ...]:
        return tuple(drop.kind for drop in self.drops)


class Outcomes:
    """The possible outcomes of one episode, for any count of coins that a hypothesis has before it."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.before, self.after = episode, SeenCounts(episode.before), SeenCounts(episode.after)
        self._change = CountChange(episode.before, episode.after, stroke=True)
        self._tables: dict[CoinCount, Numbers] = {}
        self._known: dict[CoinCount, list[Outcome]] = {}
        self._drops: dict[tuple[int, ...], tuple[Drop, ...]] = {}

    def of(self, count: CoinCount) -> list[Outcome]:
        """The likeliest outcomes, best first, if the bed had these coins at the flick."""
        if count not in self._known:
            self._known[count] = self._ranked(count)
        return self._known[count]

    def _weights(self, count: CoinCount) -> Numbers:
        """The weight of every outcome, indexed by its place in `_JUMPS` and the number of each kind pocketed."""
        if count not in self._tables:
            # By how many of each kind are off the bed, the striker too.
            by_count = self._change.table(count)[count.white :: -1, count.black :: -1, count.queen :: -1, ::-1]
            weights = self._tables[count] = np.zeros((len(_JUMPS), *by_count.shape))
            for index, (chance, beyond) in enumerate(zip(self._jumped, _JUMPED, strict=True)):
                rest = by_count[beyond]
                room = tuple(map(slice, rest.shape))
                weights[index][room] = rest * self._pocketed[room] * chance
        return self._tables[count]

    @cached_property
    def _best_fit(self) -> float:
        """The total weight of the count that was seen, or of that with one coin unseen if that is greater.

        Other counts are judged beside this, so that a poor view does not count against there having been a stroke.
        """
        seen = self.before.likeliest
        counts = {seen, *(CoinCount(*np.minimum(seen + more, (9, 9, 1)).tolist()) for more in np.eye(3, dtype=int))}
        return max(float(self._weights(count).sum()) for count in counts)

    def _ranked(self, count: CoinCount) -> list[Outcome]:
        weights = self._weights(count)
        fit = float(weights.sum())
        weights = (
            weights / fit * (1 if fit > PLAIN_FIT else min(max(fit / min(self._best_fit, PLAIN_FIT), LEAST_FIT), 1))
        )
        best = np.flatnonzero(weights > LEAST_SHARE * weights.max())
        best = best[np.argsort(-weights.ravel()[best])[:OUTCOMES_KEPT]]
        outcomes = []
        for index, *dropped in zip(*(axis.tolist() for axis in np.unravel_index(best, weights.shape)), strict=True):
            left = CoinCount(*(count[kind] - dropped[kind] - _JUMPS[index].count(kind) for kind in range(STRIKER)))
            jumped = tuple(KINDS[kind] for kind in _JUMPS[index])
            outcomes.append(Outcome(float(weights[index, *dropped]), self._drops_of(*dropped), jumped, left))
        return outcomes

    @cached_property
    def _jumped(self) -> list[float]:
        """The chance of each of `_JUMPS`."""
        chances = self.episode.jumps.tolist()
        none = prod(1 - chance for chance in chances)
        odds = [prod(chances[kind] / (1 - chances[kind]) for kind in set(kinds)) for kinds in _JUMPS]
        return [
            none * it * ANOTHER_JUMP ** (len(kinds) - len(set(kinds))) for it, kinds in zip(odds, _JUMPS, strict=True)
        ]

    @cached_property
    def _pocketed(self) -> Numbers:
        """The chance of each number of each kind in the pockets, by the movement and the beams."""
        table = np.zeros((*SHAPE, 2))
        table[0, 0, 0, 0] = 1
        for chances, beam_drops in zip(self.episode.drops.tolist(), self.episode.beam_drops, strict=True):
            one = reduce(
                np.multiply.outer, (_numbers(it, size) for it, size in zip(chances, _IN_A_POCKET.shape, strict=True))
            )
            one, more = one * _beam_weights(beam_drops)[_IN_A_POCKET], np.zeros_like(table)
            for numbers in np.argwhere(one > LEAST_IN_A_POCKET * one.max()).tolist():
                room = tuple(slice(size - number) for size, number in zip(table.shape, numbers, strict=True))
                more[tuple(slice(number, None) for number in numbers)] += table[room] * one[*numbers]
            table = more / more.sum()
        return table

    def _drops_of(self, *numbers: int) -> tuple[Drop, ...]:
        """The drops for these numbers of each kind, in order of time. Each piece is given its likeliest pocket."""
        if numbers not in self._drops:
            chances, taken, drops = self.episode.drops, Counter[tuple[int, int]](), []
            by_beams = [weights[1] / weights[0] for weights in map(_beam_weights, self.episode.beam_drops)]
            for kind in (kind for kind, number in enumerate(numbers) for _ in range(number)):
                odds = chances[:, kind] / (1 - chances[:, kind]) * by_beams
                pocket = max(range(4), key=lambda at: ANOTHER_ALIKE ** taken[at, kind] if taken[at, kind] else odds[at])
                taken[pocket, kind] += 1
                drops.append(Drop(float(self.episode.drop_times_s[pocket, kind]), KINDS[kind], POCKET_NAMES[pocket]))
            self._drops[numbers] = tuple(sorted(drops))
        return self._drops[numbers]


def _numbers(chance: float, size: int) -> Row:
    """The chance of each number of one kind in one pocket, given the `chance` of at least one."""
    return np.array([1 - chance, *(chance * ANOTHER_ALIKE ** np.arange(size - 1))])


def _beam_weights(beam_drops: int | None) -> Row:
    """The weights of no piece in a pocket, one, and more, given how many drops its beam counted."""
    return np.ones(3) if beam_drops is None else np.array(priors.BEAM_WEIGHTS[min(beam_drops, 2)])
