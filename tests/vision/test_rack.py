"""A small set's rack, and what only looks like one."""

import numpy as np
import pytest

from carromcam.scoring.terms import FULL_SET, Coins
from carromcam.vision.tracking.rack import is_small_rack, racked_chance
from simulator.rosette import rosette

CENTRE_MM = np.zeros(2)


def coins_mm(coins, radius_mm=15.5):
    return np.array([at for _, at in rosette(radius_mm, 0.4, coins)[1:]])


@pytest.mark.parametrize("radius_mm", [15.5, 31])
@pytest.mark.parametrize("coins", [Coins(4, 4), Coins(5, 5), Coins(6, 6), Coins(6, 7), Coins(7, 7)])
def test_a_loose_rack_is_known_on_a_board_of_any_size(coins, radius_mm):
    loose_mm = 1.1 * coins_mm(coins, radius_mm) + np.random.default_rng(0).normal(0, 0.08 * radius_mm, (sum(coins), 2))
    assert is_small_rack(loose_mm, CENTRE_MM, radius_mm)


def test_an_unseen_queen_must_have_a_gap_to_lie_in():
    assert is_small_rack(coins_mm(Coins(6, 6)), None, 15.5)
    assert not is_small_rack(np.vstack([coins_mm(Coins(6, 6)), CENTRE_MM]), None, 15.5)


def test_what_play_leaves_in_the_middle_is_no_rack():
    rack_mm, full_mm = coins_mm(Coins(6, 6)), coins_mm(FULL_SET)
    assert not is_small_rack(coins_mm(Coins(3, 3)), CENTRE_MM, 15.5), "too few"
    assert not is_small_rack(rack_mm + 40, CENTRE_MM + 40, 15.5), "off the centre"
    assert not is_small_rack(rack_mm * 1.7, CENTRE_MM, 15.5), "apart"
    assert not is_small_rack(full_mm[[0, 3, *range(6, 18)][:-3]], CENTRE_MM, 15.5), "hollow"


def test_a_full_rosette_is_a_rack_with_two_coins_unseen_but_not_with_two_elsewhere():
    at_mm, sure = np.array([at for _, at in rosette(15.5, 0.4)]), np.tile([0.99, 0, 0, 0], (19, 1))
    assert racked_chance(at_mm[:17], sure[:17], 15.5) > 0.99
    assert racked_chance(np.vstack([at_mm[:17], at_mm[17:] + 200]), sure, 15.5) < 0.5
