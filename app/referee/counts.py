"""How likely each count of coins is, in one rest state or from one to the next.

A table of counts has an axis for white, black and the queen; and some have one more, for the striker.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.evidence.episode import RestState
from carromcam.vision.geometry import Array

SHAPE = (10, 10, 2)
SAME_BELIEF = 0.3  # A thing whose chance of being there has changed by more than this has come or gone.
UNSEEN_LEAVES = 0.25  # Beside the chance that an unseen piece stays where it is.
FURTHER_UNSEEN = 0.15  # The least chance of one more unseen piece, given one.
OUTCOMES_KEPT, LEAST_STAYING = 8, 1e-4
NEGLIGIBLE = 1e-4
_ONE_MORE = [((*[slice(None)] * axis, slice(1, None)), (*[slice(None)] * axis, slice(-1))) for axis in range(4)]
_EXTRA = np.subtract.outer(np.arange(10.0), np.arange(10.0))


class CoinCount(NamedTuple):
    white: int
    black: int
    queen: int


def counted(chances: Iterable[Array], unseen: Array, axes: int = 3) -> Array:
    """The chance of each count of these pieces, and of the unseen ones. With three axes, a striker is no piece."""
    table = np.zeros((*SHAPE, 2)[:axes])
    table[(0,) * axes] = 1
    for row in chances:
        kinds = row[:axes].tolist()
        more = table * (1 - sum(kinds))
        for (later, earlier), chance in zip(_ONE_MORE, kinds, strict=False):
            if chance > NEGLIGIBLE:
                more[later] += table[earlier] * chance
        if axes > STRIKER:
            more[..., 1] += table[..., 1] * kinds[STRIKER]  # Players may have a striker each.
        table = more
    for axis, chance in enumerate(unseen[:axes].tolist()):
        extra = _EXTRA[: table.shape[axis], : table.shape[axis]]
        weights = np.where(
            extra > 0, chance * max(chance / 2, FURTHER_UNSEEN) ** (extra - 1), (extra == 0) * (1 - chance)
        )
        if axis == STRIKER:
            weights[1, 1] = 1
        table = (table.swapaxes(axis, -1) @ weights.T).swapaxes(axis, -1)
    return table + 1e-30


class SeenCounts:
    """One rest state's counts."""

    def __init__(self, state: RestState) -> None:
        self.state = state

    @cached_property
    def table(self) -> Array:
        """Beside the likeliest count's 1."""
        table = counted(self.state.chances, self.state.unseen)
        return np.asarray(table / table.max())

    @cached_property
    def likeliest(self) -> CoinCount:
        return likeliest(self.table, 1)[0]


class CountChange:
    """From one rest state to a later one. What stayed where it was is no news, however unsure it is."""

    def __init__(self, before: RestState, after: RestState, *, stroke: bool) -> None:
        """In a `stroke` the striker is followed too."""
        self._before, self._after, self._stroke = before, after, stroke
        rows = {key: row for row, key in enumerate(after.keys)}
        was, now = before.chances[:, :STRIKER].sum(axis=1), after.chances[:, :STRIKER].sum(axis=1)
        self._stayed, self._arrived = np.zeros(len(was), bool), np.ones(len(now), bool)
        gone = np.ones(len(was), bool)
        for index, row in ((index, rows[key]) for index, key in enumerate(before.keys) if key in rows):
            gone[index] = False
            if abs(was[index] - now[row]) < SAME_BELIEF and not (stroke and after.unconfirmed[row]):
                self._stayed[index], self._arrived[row] = True, False
        apart_mm = np.abs((before.at_mm @ (1, 1j))[:, None] - after.at_mm[now > 0.3] @ (1, 1j))
        self.moved = float(
            was[gone & (apart_mm.min(axis=1, initial=np.inf) > 8)].sum()
        )  # Coins that left their places.
        self.moved_share = self.moved / max(float(was.sum()), 1)
        self._tables: dict[CoinCount, Array] = {}

    @cached_property
    def _parts(self) -> tuple[Array, Array, Array]:
        before, after = self._before, self._after
        unseen = np.minimum(before.unseen, 0.3)
        return (
            counted(before.chances[self._stayed], unseen),
            counted(before.chances[~self._stayed], unseen * UNSEEN_LEAVES),
            counted(after.chances[self._arrived], after.unseen, 3 + self._stroke),
        )

    def table(self, count: CoinCount) -> Array:
        """The chance of each later count, if this was the earlier. Between strokes, beside the likeliest's 1."""
        if count not in self._tables:
            stayed, left, arrived = self._parts
            white, black, queen = count
            staying = stayed[: white + 1, : black + 1, : queen + 1] * left[white::-1, black::-1, queen::-1]
            staying, table = staying / staying.sum(), np.full(arrived.shape, 1e-30)
            for at in likeliest(staying, OUTCOMES_KEPT, LEAST_STAYING):
                room = tuple(slice(None, size - start) for size, start in zip(SHAPE, at, strict=True))
                table[at.white :, at.black :, at.queen :] += arrived[room] * staying[at]
            self._tables[count] = table if self._stroke else table / table.max()
        return self._tables[count]


def likeliest(table: Array, most: int, least: float = 0.0) -> list[CoinCount]:
    values, (_, blacks, queens) = table.ravel(), table.shape
    places = (-values).argsort()[:most].tolist()
    return [
        CoinCount(at // queens // blacks, at // queens % blacks, at % queens) for at in places if values[at] > least
    ]
