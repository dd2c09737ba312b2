"""The lattice and the counts, against sums that can be done by hand or by brute force."""

from itertools import product
from math import prod

import numpy as np
import pytest

from carromcam.referee.counts import CoinCount, CountChange, counted
from carromcam.referee.search.lattice import Lattice
from tests.app.referee.bed import Bed


def test_the_best_path_and_each_steps_chance_are_those_of_all_paths():
    weights = np.random.default_rng(3).uniform(0.05, 1, (4, 3, 3))
    lattice = Lattice({0: 1.0})
    for step in weights:
        lattice.extend(lambda node, _, step=step: [(end, step[node, end], end) for end in range(3)])
    paths = {
        path: prod(weights[n, a, b] for n, (a, b) in enumerate(zip((0, *path), path, strict=False)))
        for path in product(range(3), repeat=4)
    }
    assert tuple(edge.label for edge in lattice.best_path()) == max(paths, key=paths.get)
    for number, step in enumerate(lattice.chances()):
        through = sum(weight for path, weight in paths.items() if path[number] == 1) / sum(paths.values())
        assert sum(chance for edge, chance in step if edge.label == 1) == pytest.approx(through)


def test_counts_are_the_sums_of_independent_pieces():
    table = counted([np.array([0.9, 0.1, 0, 0]), np.array([0.5, 0, 0, 0.2])], np.zeros(4))
    assert [table[at] for at in ((2, 0, 0), (1, 1, 0), (1, 0, 0), (0, 1, 0))] == pytest.approx([0.45, 0.05, 0.45, 0.05])


def test_an_unsure_coin_that_stays_where_it_is_says_nothing_of_a_change():
    bed = Bed(3, 3, 0).put("white", chance=0.5)
    change = CountChange(bed.view(), bed.view(), stroke=False)
    for white in (3, 4):
        table = change.table(CoinCount(white, 3, 0))
        assert (table[white, 3, 0], table[7 - white, 3, 0] < 0.01) == (1, True)


def test_a_coin_that_the_score_has_and_the_camera_lacks_may_well_come_into_view():
    bed = Bed(3, 3, 0)
    change = CountChange(bed.view(), bed.put("white").view(), stroke=False)
    assert change.table(CoinCount(4, 3, 0))[4, 3, 0] > 50 * change.table(CoinCount(3, 3, 0))[3, 3, 0]
