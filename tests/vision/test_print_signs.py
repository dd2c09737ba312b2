"""The signs that tell the bed's print from a piece, on sketches."""

import numpy as np
import pytest

from carromcam.vision.evidence.print_signs import PrintSigns
from carromcam.vision.evidence.scheduler import EpisodeScheduler
from tests.vision.sketch import Disc, lying, observations, slide

HERE = (150, 90)


def signs_here(discs):
    scheduler = EpisodeScheduler()
    for seen in observations(discs, seconds=9):
        scheduler.update(seen)
    rest = min(scheduler.tracker.resting, key=lambda it: np.hypot(*np.subtract(it.at_mm, HERE)))
    return PrintSigns(scheduler.tracker, seen.patches[0].pixels).of(rest)


def test_print_is_the_same_from_every_seat_and_a_coin_is_not():
    x, y = HERE
    printed = signs_here([lying("queen", *at) for at in ((x, y), (-y, x), (-x, -y), (y, -x))])
    assert 5 * printed["unlike_turned"] < signs_here([lying("queen", x, y)])["unlike_nearest_turn"]


def test_a_striker_slides_over_print_and_only_past_a_coin():
    def run_over(y):
        return signs_here([lying("white", *HERE), Disc("striker", slide(1, (-250, y), (300, y), 1.5))])["run_over"]

    assert run_over(HERE[1] + 8) < 1
    assert run_over(HERE[1] + 40) == 2


def test_print_is_found_again_where_it_faded():
    earlier, again = (Disc("white", [(since_s, *HERE), (until_s, *HERE)]) for since_s, until_s in ((0, 1), (8, 10)))
    assert (signs_here([earlier, again])["faded_here"], signs_here([again])["faded_here"]) == (1, 0)


def test_a_coin_lies_through_a_later_stroke_and_not_through_its_own():
    def lay_through_mm(at_s):
        striker = Disc("striker", slide(at_s, (-250, -90), (300, -90), 1.5))
        return signs_here([lying("white", *HERE), striker])["lay_through_mm"]

    assert (lay_through_mm(0.5), lay_through_mm(5)) == (0, pytest.approx(550, abs=50))
