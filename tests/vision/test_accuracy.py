"""Fails when the tracker gets worse. No net was trained on these boards.

The floors sit just under what it does on these four.
"""

from collections import Counter

import pytest

from benchmarks.tracks import measure


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    return sum((measure(seed, folder) for seed in range(300, 304)), Counter())


def test_resting_pieces_are_in_nearly_every_frame(counts):
    assert counts["resting found"] >= 0.97 * counts["resting"] > 0


def test_moving_pieces_are_in_most_frames(counts):
    assert counts["moving found"] >= 0.89 * counts["moving"] > 0


def test_few_pieces_are_invented(counts):
    assert counts["false"] < 0.05 * counts["said"]


def test_a_piece_that_nothing_touched_keeps_its_identity(counts):
    assert counts["rests"] > 100
    assert counts["renamed"] <= 0.01 * counts["rests"]


def test_pocket_and_order_are_right(counts):
    assert counts["drops right"] >= 0.92 * counts["drops"] > 20


def test_strokes_are_right_and_seldom_doubtful(counts):
    assert counts["right"] >= 0.95 * counts["strokes"]
    assert counts["phantom"] == 0
    assert counts["doubtful"] <= 0.15 * counts["strokes"]
    assert counts["final states right"] >= 2
