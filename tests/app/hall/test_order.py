"""A table's matches keep their order whatever its clock does, and a hall merges several tables' by their clocks."""

import time
from dataclasses import replace

import pytest

from carromcam.hall.publisher import HEARTBEAT_S
from tests.scoring.test_club import played

DAY_S = 86_400


def play_at(pub, days_ago, winner):
    pub.store.adopt([replace(event, wall_s=event.wall_s - days_ago * DAY_S) for event in played(winner, "z").events])


def winners(party):
    return "".join(match["players"][0] for match in party.app.test_client().get("/api/matches").json["matches"])[::-1]


@pytest.mark.parametrize("heard", ["live", "afterwards"])
@pytest.mark.parametrize("days_ago", [(3, 9000, 9000, 1), (3, -9000, 2, 1), (1, 2, 3, 4)], ids=str)
def test_one_tables_matches_keep_their_order(evening, days_ago, heard):
    pub, hall = evening.table("1"), evening.hall()
    if heard == "afterwards":
        evening.cut(hall)
    for days, winner in zip(days_ago, "abcd", strict=True):
        play_at(pub, days, winner)
        evening.settle(HEARTBEAT_S)
    evening.connect(hall)
    assert winners(pub) == winners(hall) == "abcd"
    assert hall.get("/api/club") == pub.client().get("/api/club").json


def test_tables_are_merged_by_time_and_a_jump_moves_only_its_own_match(evening):
    first, second = evening.table("1", "1"), evening.table("2", "2")
    for pub, days_ago, winner in [(first, 6, "a"), (first, -9000, "b"), (second, 5, "c"), (first, 4, "d")]:
        play_at(pub, days_ago, winner)
    for pub, days_ago, winner in [(second, 3, "e"), (second, 9000, "f"), (first, 2, "g"), (second, 1, "h")]:
        play_at(pub, days_ago, winner)
    evening.settle()
    assert winners(evening.hall()) == "abcdefgh"


def test_a_match_at_a_table_whose_clock_was_never_set_is_the_newest(evening, monkeypatch):
    hall, first, second = evening.hall(), evening.table("1", "1"), evening.table("2", "2")
    play_at(first, 1, "a")
    evening.settle(HEARTBEAT_S)
    monkeypatch.setattr(
        "carromcam.hall.publisher.time", type("Clock", (), {"time": lambda: time.time() - 9000 * DAY_S})
    )
    play_at(second, 9000, "b")
    evening.settle(HEARTBEAT_S)
    assert winners(hall) == "ab"
