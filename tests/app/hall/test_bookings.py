"""A hall's tournament, on tables that are other computers."""

import pytest

from carromcam.hall.bookings import LAPSE_S, REPEAT_S
from carromcam.scoring.club import director
from tests.dashboard.manager import Manager
from tests.dashboard.tables import FIVE, FOUR, ONE, SIX, THREE, TWO


@pytest.fixture
def room(evening, monkeypatch):
    monkeypatch.setattr(director, "RESULT_SHOWN_S", 0)
    hall, pubs = evening.hall(), [evening.table(name, name) for name in ("Near", "Far")]

    def settle():
        for _ in range(3):
            evening.settle(REPEAT_S)

    return hall, pubs, Manager(hall.app.test_client(), (ONE, TWO, THREE, FOUR, FIVE, SIX), settle)


def at_tables(pubs):
    return [pub.desk.match and pub.desk.match.sheet.set_up.players for pub in pubs]


def test_a_round_is_played_in_sittings_and_a_card_takes_a_match_off_its_table(room):
    hall, (near, far), manager = room
    manager.do("pair", "start", "start_countdown")
    assert at_tables([near, far]) == [(ONE, FOUR), (FIVE, TWO)]
    assert near.view()["clocks"]["game_ends"] == pytest.approx(manager.shown["countdown"]["ends_s"], abs=30)
    far.play("result A=3 B=25")
    manager.settle()
    assert (at_tables([far]), manager.points[TWO]) == ([(THREE, SIX)], 2)
    manager.card(manager.fixtures[0], (25, 9))
    assert (near.desk.match, near.desk.booking) == (None, None)
    assert {line["name"] for line in hall.get("/api/club")["ladder"] if line["won"]} == {ONE, TWO}
    assert hall.get("/api/view")["news"]["tournament"] == manager.shown["id"]
    assert hall.notices == []


def test_a_booking_that_was_lost_is_said_again_and_starts_one_match(room, evening):
    _, pubs, manager = room
    evening.loses = lambda topic: topic.endswith("/booking")
    manager.do("pair", "start")
    assert at_tables(pubs) == [None, None]
    evening.loses = lambda _: False
    manager.settle()
    assert (at_tables(pubs), len(pubs[0].store.match_ids())) == ([(ONE, FOUR), (FIVE, TWO)], 1)


def test_a_table_that_loses_its_hall_plays_on_and_its_result_arrives_later(room, evening):
    hall, (near, _), manager = room
    manager.do("pair", "start")
    evening.cut(hall)
    evening.settle(LAPSE_S + 1)
    assert (at_tables([near]), near.desk.booking) == ([(ONE, FOUR)], None)
    near.play("result A=25 B=3")
    evening.connect(hall)
    manager.settle()
    assert (manager.points[ONE], at_tables([near])) == (2, [(THREE, SIX)])
