import numpy as np
import pytest

from vision.flick import flickers, stays_in_hand
from vision.track import Step


@pytest.mark.parametrize(
    ("gaps_mm", "step_mm", "carried"),
    [
        ([70, -11, -4, -4, -4, -1, -4, -5], 42, True),  # The net found the hand a frame late.
        ([3, 4, 17, 50, 79, 111, 138, 156], 42, False),
        ([-4] * 6 + [40] * 6, 42, False),  # A back shot passes under the arm.
        ([0] * 8, 4, False),  # A short stroke stops at the finger.
    ],
)
def test_a_striker_that_a_hand_keeps_up_with_is_carried(gaps_mm, step_mm, carried):
    path = [Step(frame / 30, np.array([200.0 - frame * step_mm, 0]), gap) for frame, gap in enumerate(gaps_mm)]
    assert stays_in_hand(path) == carried


@pytest.mark.parametrize(
    ("places_mm", "flickering"),
    [([0, 7, 21, 20, 2, 11, 21, 3, 10], True), ([0, 12, 21, 27, 30, 31, 30, 31], False), ([0, 150, 20, 90], False)],
    ids=["print", "the end of a slide", "rebounds"],
)
def test_going_to_and_fro_in_one_place_is_no_slide(places_mm, flickering):
    assert flickers([Step(frame / 30, np.array([x, 300.0]), 250) for frame, x in enumerate(places_mm)]) == flickering
