"""Fails when the camera gets worse. Nothing was trained on these boards, or fitted to them."""

from collections import Counter

import pytest

from tools.accuracy.tracks import measure

# For each film, every stroke that is wrong, marked or wrongly flagged. Take one out when it is mended.
KNOWN_FAULTS = {
    300: [],
    301: [],
    302: [],
    303: [],
}


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    return {seed: measure(seed, folder) for seed in KNOWN_FAULTS}


@pytest.fixture
def counts(films):
    return sum((counts for counts, _ in films.values()), Counter())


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


@pytest.mark.parametrize("seed", KNOWN_FAULTS)
def test_no_stroke_has_a_new_fault(films, seed):
    counts, faults = films[seed]
    assert set(faults) <= set(KNOWN_FAULTS[seed])
    assert (counts["silent"], counts["final states right"]) == (0, 1)
