"""Sorting strokes in which a piece turns between two frames."""

import numpy as np
import pytest

from carromcam.scoring.analysis.stroke_kinds import hit_of
from carromcam.scoring.analysis.trails import Trail
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import CLUB
from tests.scoring.table import go_on


def trail(kind, from_s, places):
    return Trail(kind, [(from_s + number / 30, x, y) for number, (x, y) in enumerate(places)])


@pytest.mark.parametrize(
    ("striker", "coin", "leg", "kind"),
    [
        ([(20, 251), (-155, -300)], (-162, -335), [(-180, -280), (-346, 346)], "double"),
        ([(20, 251), (-155, -300)], (-162, -335), [(-180, -280), (-250, -16)], "straight"),
        ([(-190, 251), (-322, -60)], (-330, -95), [(-334, -130), (-353, -330)], "straight"),
    ],
    ids=["back to a pocket", "stops half-way back", "along the cushion"],
)
def test_a_coin_that_is_first_seen_after_its_cushion(striker, coin, leg, kind):
    row = go_on(MatchLog.start(CLUB), "white from_bottom | - from_bottom").sheet.rows[-1]
    trails = [trail("striker", 0, np.linspace(*striker, 6)), trail("white", 5 / 30, [coin, *np.linspace(*leg, 9)])]
    assert hit_of(row, trails).kind == kind


def test_a_thin_cut_is_no_rebound_though_the_striker_is_first_seen_after_it():
    row = go_on(MatchLog.start(CLUB), "white from_bottom | - from_bottom").sheet.rows[-1]
    striker = trail("striker", 0, [(0, 251), *np.linspace((-35, 30), (-135, -330), 4)])
    assert hit_of(row, [striker, trail("white", 0, np.linspace((32, 120), (250, 0), 9))]).kind == "cut"
