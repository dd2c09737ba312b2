"""Works out how likely each count of coins is, in one rest state or from one to the next.

A table of counts is indexed by the number of white coins, black coins and queens. Some have a fourth axis, for the
striker.
"""

from collections.abc import Iterable
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from carromcam.referee import priors
from carromcam.vision.arrays import Numbers, Row
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.evidence.episode import RestState

SHAPE = (10, 10, 2)  # Of a table: 0 to 9 of each colour, and 0 or 1 queen.
SAME_BELIEF = 0.3  # A thing whose chance of being there has changed by more than this has come or gone.
UNSEEN_LEAVES = 0.25  # The weight of an unseen piece leaving its place, beside 1 for its staying.
FURTHER_UNSEEN = 0.15  # The least chance of one more unseen piece, given one.
OUTCOMES_KEPT, LEAST_STAYING = 8, 1e-4  # How many counts of the coins that stayed are tried, and their least chance.
NEGLIGIBLE = 1e-4
# For each axis, the slices that move a table along by one piece.
_ONE_MORE = [((*[slice(None)] * axis, slice(1, None)), (*[slice(None)] * axis, slice(-1))) for axis in range(4)]
_EXTRA = np.subtract.outer(np.arange(10.0), np.arange(10.0))  # At [all, seen]: how many are unseen.


class CoinCount(NamedTuple):
    """The number of coins of each kind on the bed. It is also an index into a table of counts."""

    white: int
    black: int
    queen: int


def counted(chances: Iterable[Row], unseen: Row, axes: int = 3) -> Numbers:
    """A table of the chance of each count. With three axes, the striker is left out.

    Each row of `chances` is one thing on the bed, with its chance of being each kind. `unseen` has each kind's chance
    of being there with no row.
    """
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
    """The counts that one rest state may show."""

    def __init__(self, state: RestState) -> None:
        self.state = state

    @cached_property
    def table(self) -> Numbers:
        """The weight of each count, beside the likeliest count's 1."""
        table = counted(self.state.chances, self.state.unseen)
        return np.asarray(table / table.max())

    @cached_property
    def likeliest(self) -> CoinCount:
        return likeliest(self.table, 1)[0]


class CountChange:
    """The change in the count from one rest state to a later one.

    Only what has come or gone is weighed. A thing that stayed where it was changes no count, however unsure the camera
    is of it. `moved` is about how many coins left their places, and `moved_share` is their share of all.
    """

    def __init__(self, before: RestState, after: RestState, *, stroke: bool) -> None:
        """Across a `stroke`, the tables have an axis for the striker too."""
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
        self.moved = float(was[gone & (apart_mm.min(axis=1, initial=np.inf) > 8)].sum())
        self.moved_share = self.moved / max(float(was.sum()), 1)
        self._tables: dict[CoinCount, Numbers] = {}

    @cached_property
    def _parts(self) -> tuple[Numbers, Numbers, Numbers]:
        """Tables of the counts that stayed, that left and that arrived."""
        before, after = self._before, self._after
        unseen = np.minimum(before.unseen, 0.3)
        return (
            counted(before.chances[self._stayed], unseen),
            counted(before.chances[~self._stayed], unseen * UNSEEN_LEAVES),
            counted(after.chances[self._arrived], after.unseen, 3 + self._stroke),
        )

    def table(self, count: CoinCount) -> Numbers:
        """The chance of each later count, given the earlier one. Between strokes, scaled so that the best is 1."""
        if count not in self._tables:
            stayed, left, arrived = self._parts
            white, black, queen = count
            staying = stayed[: white + 1, : black + 1, : queen + 1] * left[white::-1, black::-1, queen::-1]
            staying, table = staying / staying.sum(), np.full(arrived.shape, 1e-30)
            for at in likeliest(staying, OUTCOMES_KEPT, LEAST_STAYING):
                room = tuple(slice(None, size - start) for size, start in zip(SHAPE, at, strict=True))
                table[at.white :, at.black :, at.queen :] += arrived[room] * staying[at]
            self._tables[count] = table if self._stroke else table / table.max() * self._by_place(count)
        return self._tables[count]

    @cached_property
    def _gained(self) -> tuple[Row, Row, Row]:
        """About how many coins of each kind were gained: in all, by the centre spot, and far from it."""
        net = _coins_by_place(self._after) - _coins_by_place(self._before)
        in_all, by_the_spot, far_out = net.clip(0, net[0].clip(0))
        return in_all, by_the_spot, far_out

    def _by_place(self, count: CoinCount) -> Numbers:
        """The weight of each later count, by where coins have appeared between two strokes.

        A coin that appears by the centre spot was most likely put back. One far from it most likely lay there unseen.
        """
        weights = []
        for size, earlier, in_all, by_the_spot, far_out in zip(SHAPE, count, *self._gained, strict=True):
            put_back = (np.arange(size) - earlier).clip(0)
            unseen_by_the_spot = (by_the_spot - put_back).clip(0)
            put_back_far_out = (put_back - (in_all - far_out)).clip(0, far_out)
            weights.append(priors.UNSEEN_BY_THE_SPOT**unseen_by_the_spot * priors.PUT_BACK_FAR_OUT**put_back_far_out)
        return np.asarray(reduce(np.multiply.outer, weights))


def _coins_by_place(state: RestState) -> Numbers:
    """About how many coins of each kind lie on the bed, by the centre spot, and far from it: a row for each."""
    out_mm = np.hypot(*state.at_mm.T)
    places = np.array([out_mm >= 0, out_mm < priors.BY_THE_SPOT_MM, out_mm >= priors.FAR_OUT_MM])
    return np.asarray(places @ state.chances[:, :STRIKER])


def likeliest(table: Numbers, most: int, least: float = 0.0) -> list[CoinCount]:
    """Up to `most` counts whose weights in the table are over `least`, the likeliest first."""
    values, (_, blacks, queens) = table.ravel(), table.shape
    places = (-values).argsort()[:most].tolist()
    return [
        CoinCount(at // queens // blacks, at // queens % blacks, at % queens) for at in places if values[at] > least
    ]
