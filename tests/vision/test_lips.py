"""A dark coin on a dark pocket's lip, which the net takes for part of the pocket."""

import cv2
import numpy as np
import pytest

from carromcam.referee.counts import SeenCounts
from carromcam.vision.geometry import POCKETS_MM, project
from carromcam.vision.tracking.lips import new_on_lips
from tests.vision.sketch import HALF, LAYOUT, Disc, observations, slide
from tests.vision.test_evidence import STOPS, WAITS, episodes

POCKET_MM = POCKETS_MM[1]
LIP_MM = POCKET_MM + np.array([-17, 17])


def bare_bed():
    return next(observations([])).patches[0].pixels


def px(at_mm):
    return project(HALF, at_mm).round().astype(int).tolist()


def test_a_coin_that_hangs_unseen_by_the_net_is_not_pocketed():
    coin = Disc("black", [*WAITS, *slide(1.66, (128, -12), LIP_MM, 0.8), (99, *LIP_MM)], undetected_s=(2.2, 99))
    episode = max(episodes([Disc("striker", STOPS), coin]), key=lambda it: it.flicks[0].chance)
    assert SeenCounts(episode.after).likeliest == SeenCounts(episode.before).likeliest == (2, 2, 1)
    assert episode.drops.max() < 0.2


@pytest.mark.parametrize("way", [(-24, 3), (-17, 17), (-3, 24)])
def test_it_is_found_anywhere_on_the_lip(way):
    now = next(observations([Disc("black", [(0, *POCKET_MM + way)])])).patches[0].pixels
    (found_mm,) = new_on_lips(now, bare_bed(), LAYOUT, 15.5)
    assert found_mm == pytest.approx(POCKET_MM + way, abs=7)
    assert not list(new_on_lips(now, now, LAYOUT, 15.5))


def test_a_finger_and_a_pocket_that_has_slipped_are_no_coins():
    finger = cv2.line(bare_bed(), px(POCKET_MM), px(POCKET_MM * 0.8), (30, 30, 30), 4)
    slipped = cv2.circle(bare_bed(), px(POCKET_MM), 9, (20, 20, 20), -1)
    assert not [at for now in (finger, slipped) for at in new_on_lips(now, bare_bed(), LAYOUT, 15.5)]


def test_one_that_falls_a_moment_later_is_pocketed_by_that_stroke():
    coin = Disc("black", [*WAITS, *slide(1.66, (128, -12), LIP_MM, 0.8), (3.8, *LIP_MM)], undetected_s=(2.2, 99))
    episode = max(episodes([Disc("striker", STOPS), coin]), key=lambda it: it.flicks[0].chance)
    assert SeenCounts(episode.after).likeliest == (2, 1, 1)
