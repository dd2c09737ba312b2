"""Rests and flights."""

import pickle

import numpy as np
import pytest

from carromcam.vision.tracking.tracker import Tracker
from tests.vision.sketch import Disc, lying, observations, slide


def tracked(*sketch, **options):
    tracker = Tracker()
    for seen in observations(*sketch, **options):
        tracker.update(seen)
    return tracker


def test_a_piece_keeps_its_identity_from_one_rest_to_the_next():
    tracker = tracked([Disc("black", [(0, 0, 0), *slide(1, (0, 0), (200, -100), 0.8), (9, 200, -100)])])
    (was,), (now,) = tracker.ended_rests, tracker.resting
    assert (now.piece_id, was.departure.landed) == (was.piece_id, now)
    assert 200 < now.approach.slid_mm < 230


def test_two_pieces_that_cross_keep_theirs():
    ways = {"black": ((-200, 0), (200, 10)), "white": ((200, 45), (-200, 55))}
    tracker = tracked([Disc(kind, [(0, *a), *slide(1, a, b, 0.7), (9, *b)]) for kind, (a, b) in ways.items()])
    starts = {rest.piece_id: rest.at_mm[0] for rest in tracker.ended_rests}
    assert [np.sign(rest.at_mm[0] * starts[rest.piece_id]) for rest in tracker.resting] == [-1, -1]


def test_a_coin_under_an_arm_is_hidden_and_not_gone():
    tracker = tracked([lying("white", 0, 200)], [Disc("white", [(1, 0, 100), (9, 0, 100)])])
    assert ([rest.hidden for rest in tracker.resting], tracker.ended_rests) == ([True], [])


def test_a_coin_that_the_net_loses_stays_while_its_place_looks_the_same():
    tracker = tracked([lying("black", 50, 50, undetected_s=(1, 9))])
    assert (len(tracker.resting), tracker.ended_rests) == (1, [])


def test_print_that_the_net_takes_for_a_coin_only_later_is_not_believed():
    print_, coin = (
        lying("queen", 0, 0, confidence=0.55, undetected_s=(-1, 2)),
        Disc("queen", [(2, 99, 0), (9, 99, 0)], 0.55),
    )
    assert [rest.belief > 0.5 for rest in tracked([print_, coin]).resting] == [False, True]


def test_nothing_writes_into_the_observations():
    seen = list(observations([Disc("black", [(0, 0, 0), *slide(1, (0, 0), (200, 0), 0.5), (9, 200, 0)])], seconds=2))
    before, tracker = pickle.dumps([(it.scene.detections, it.patches, it.scene.clearance_mm) for it in seen]), Tracker()
    for each in seen:
        tracker.update(each)
    assert pickle.dumps([(it.scene.detections, it.patches, it.scene.clearance_mm) for it in seen]) == before


def test_a_coin_put_on_print_that_passed_for_one_is_another_piece():
    discs = [Disc("queen", [(0, 0, 0), (2, 0, 0)], 0.3), Disc("white", [(2.01, 1, 1), (9, 1, 1)])]
    (rest,) = tracked(discs).resting
    assert (rest.born_s, rest.pooled.logs.argmax()) == (pytest.approx(2, abs=0.05), 0)
