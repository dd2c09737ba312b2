"""Judging white and black by the set's own two shades."""

from dataclasses import replace

import numpy as np
import pytest

from carromcam.vision.detection.detections import BLACK, WHITE, normalised
from carromcam.vision.tracking.tracker import Tracker
from tests.vision.sketch import lying, observations

WHITES = [lying("white", 70 * n - 150, -100) for n in range(5)]
BLACKS = [lying("black", 70 * n - 150, 100) for n in range(5)]


def tracked(discs, unsure_of=None):
    """The net takes the coins of one kind for the other, narrowly."""
    tracker = Tracker()
    for seen in observations(discs, seconds=2):
        logs = seen.scene.detections.kind_logs.copy()
        if unsure_of is not None:
            logs[logs.argmax(axis=1) == unsure_of, WHITE + BLACK - unsure_of] = 0.5
        detections = replace(seen.scene.detections, kind_logs=normalised(logs))
        tracker.update(replace(seen, scene=replace(seen.scene, detections=detections)))
    return tracker


@pytest.mark.parametrize("unsure_of", [WHITE, BLACK])
def test_coins_that_the_net_is_unsure_of_are_named_by_their_shade(unsure_of):
    resting = tracked(WHITES + BLACKS, unsure_of).resting
    assert len(resting) == 10
    assert all(rest.pooled.chances[WHITE if rest.at_mm[1] < 0 else BLACK] > 0.8 for rest in resting)


def test_a_net_that_is_sure_is_left_alone_and_so_is_a_set_of_one_colour():
    leans = [tracked(*case).set_appearance.white_lean for case in ((WHITES + BLACKS,), (WHITES, WHITE))]
    assert not np.any(leans)
