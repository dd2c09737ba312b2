"""The hall's history comes level with the tables', whatever has happened to either."""

import random

import pytest

from carromcam.hall.messages import MAX_EVENTS
from carromcam.hall.publisher import HEARTBEAT_S
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.events import ClockJump, Delete, Remove, SetUp, Undo
from carromcam.scoring.rules.settings import CLUB
from tests.app.hall.evening import results
from tests.dashboard.tables import FOUR, ONE, THREE, TWO


def correct(pub, match, action):
    with pub.desk.changing():
        match.record(action)


def test_two_tables_make_one_ladder_and_corrections_to_old_matches_reach_it(evening):
    hall, first, second = evening.hall(), evening.table("1", "1"), evening.table("2", "2")
    old = first.start(ONE, TWO).win_match("A").desk.match
    first.start(TWO, FOUR).play("white")
    second.start(THREE, ONE).win_match("B")
    evening.settle()
    assert results(hall) == results(first, second)
    assert [line["won"] for line in hall.get("/api/club")["ladder"]] == [2, 0, 0]
    correct(first, old, SetUp(CLUB, False, (FOUR, TWO)))
    correct(second, second.desk.match, Undo())
    evening.settle(), evening.settle(HEARTBEAT_S)
    assert results(hall) == results(first, second)
    assert [line["name"] for line in hall.get("/api/view")["club"]["ladder"]] == [FOUR, TWO]
    assert hall.get(f"/api/matches/{old.id}") == first.client().get(f"/api/matches/{old.id}").json
    assert hall.notices == []


def test_a_hall_that_is_new_or_wiped_fetches_everything_once(evening):
    pub = evening.table("1")
    while pub.store.last_position < 2.5 * MAX_EVENTS:
        pub.start(ONE, TWO).win_match().start(ONE, TWO).play(*["-"] * 30)
    evening.settle()
    for folder in ("new", "wiped"):
        evening.sent.clear()
        hall = evening.hall(folder)
        assert results(hall) == results(pub)
        assert sum(len(log["entries"]) for log in evening.said("log")) == pub.store.last_position
        evening.cut(hall)


def test_a_stroke_or_a_reconnection_costs_the_same_after_a_long_history(evening):
    hall, pub, costs = evening.hall(), evening.table("1"), []
    for _ in range(2):
        pub.start(ONE, TWO).play("-")
        evening.settle()
        evening.sent.clear()
        steps = []
        for store in (hall.store, pub.store):
            store._database.set_progress_handler(lambda steps=steps: steps.append(1), 1)
        pub.play("white")
        evening.cut(pub), evening.connect(pub)
        costs.append((len(steps), sum(len(payload) for _, payload in evening.sent)))
        for _ in range(15):
            pub.start(ONE, TWO).win_match()
        evening.settle(HEARTBEAT_S)
    assert all(later < 1.5 * first for first, later in zip(*costs, strict=True)), costs


@pytest.mark.parametrize("seed", range(3))
def test_any_messages_may_be_lost_or_repeated(evening, seed):
    rng, hall, pub = random.Random(seed), evening.hall(), evening.table("1")
    evening.loses = lambda _: rng.random() < 0.4
    for _ in range(4):
        pub.start(ONE, TWO)
        while not pub.desk.match.state.winner:
            pub.win_board(rng.choice("AB"))
            evening.publish(*rng.choice(evening.sent))
            evening.settle(rng.random() * 2)
    evening.loses = lambda _: False
    evening.settle(HEARTBEAT_S)
    assert results(hall) == results(pub)
    assert hall.tables["1"]["state"] == pub.client().get("/api/state").json["state"]


def test_a_hall_that_was_away_asks_for_little_more_than_it_missed(evening):
    hall, pub = evening.hall(), evening.table("1")
    pub.start(ONE, TWO).play(*["-"] * 150)
    evening.settle()
    evening.cut(hall), hall.store.close()
    pub.play(*["-"] * 9)
    evening.settle()
    evening.sent.clear()
    assert results(evening.hall()) == results(pub)
    assert sum(len(log["entries"]) for log in evening.said("log")) <= 2 * 9


def test_a_renamed_table_has_its_matches_once(evening):
    hall, pub = evening.hall(), evening.table("Old")
    pub.start(ONE, TWO).win_board()
    evening.settle(), evening.cut(pub)
    renamed = evening.table("New").win_match()
    evening.settle()
    assert results(hall) == results(renamed)
    assert {name: table["online"] for name, table in hall.tables.items()} == {"New": True, "Old": False}


def test_the_hall_keeps_the_matches_that_a_restored_table_lost(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.copy(pub.start(ONE, TWO).win_match("A"), "backup")
    lost = pub.start(THREE, FOUR).win_match().desk.club.results()[0]
    evening.settle(), evening.cut(pub)
    restored = evening.table("1", "backup")
    assert results(hall) == results(pub)
    restored.start(ONE, FOUR).win_match()
    evening.settle()
    assert results(hall) == sorted([*results(restored), lost[1:]], key=repr)
    assert hall.notices == []


@pytest.mark.parametrize("name", ["2", "1"])
def test_a_copied_table_shares_its_past_and_has_its_own_future(evening, name):
    hall, pub = evening.hall(), evening.table("1")
    past = pub.start(THREE, FOUR).win_match().desk.match
    evening.copy(pub, "copy")
    evening.settle(1)
    clone = evening.table(name, "copy")
    for each, side in ((pub, "A"), (clone, "B")):
        each.start(ONE, TWO).win_match(side)
        evening.settle(1)
    assert results(hall) == sorted(set(results(pub, clone)), key=repr)
    assert len(results(hall)) == 3
    for each, players in ((pub, (ONE, FOUR)), (clone, (TWO, FOUR))):
        correct(each, each.store.match(past.id), SetUp(CLUB, False, players))
        evening.settle()
    assert (len(results(hall)), hall.get(f"/api/matches/{past.id}")["players"]) == (3, [TWO, FOUR])
    evening.cut(hall)
    assert len(results(evening.hall("another"))) == 3


def test_a_damaged_event_at_a_table_holds_up_only_its_own_match(evening):
    pub = evening.table("1").start(ONE, TWO).play("white", "white")
    pub.store.run("DROP TRIGGER no_update"), pub.store.run("UPDATE events SET checksum = 0 WHERE position = 2")
    sound = pub.start(THREE, FOUR).win_match().desk.match
    hall = evening.hall()
    assert [match["id"] for match in hall.get("/api/matches")["matches"]] == [sound.id]
    assert "damaged" in hall.notices[0]


def test_a_full_disk_stops_the_history_and_not_the_wall_and_loses_nothing(evening, monkeypatch):
    hall, pub = evening.hall(), evening.table("1")
    pub.start(ONE, TWO).play("white")
    evening.settle()

    def fail(*_, **__):
        raise StoreError(f"{hall.store.path} cannot grow.")

    with monkeypatch.context() as patch:
        patch.setattr(hall.store, "_write", fail)
        pub.play("white")
        evening.settle()
        assert hall.tables["1"]["state"]["on_board"]["white"] == 7
        assert hall.notices == ["The hall's store cannot grow."]
    correct(pub, pub.desk.match, Delete(pub.desk.match.sheet.rows[0].id))
    evening.settle(HEARTBEAT_S)
    assert results(hall) == results(pub)


def test_practice_bests_reach_the_hall_and_go_when_undone(evening):
    hall, pub = evening.hall(), evening.table("1")

    def practise(**change):
        assert pub.client().post("/api/practice", json=change).status_code == 200
        evening.settle()
        return [(best["name"], best["strokes"]) for best in hall.get("/api/club")["bests"]]

    practise(do="start", player=ONE), practise(do="stroke", coins=9)
    assert practise(do="stroke", coins=10) == [(ONE, 2)]
    assert practise(do="undo") == []


def test_events_are_announced_in_order_after_an_outage_and_a_restart_but_not_those_of_before(evening):
    pub = evening.table("1")
    evening.cut(pub.start(ONE, TWO).play("white"))
    pub.store.keep("announced", None)
    pub = evening.table("1").play("black")
    evening.settle(), evening.cut(pub)
    pub.play("queen", "striker")
    evening.table("1")
    assert [news["action"]["pocketed"] for news in evening.said("events")] == [["black"], ["queen"], ["striker"]]


def test_a_slow_broker_is_given_nothing_more_and_then_only_the_latest_view(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.sent.clear()
    evening.wires[pub.member].idle = False
    for _ in range(5):
        pub.play("white")
        evening.settle(1)
    assert evening.sent == []
    evening.wires[pub.member].idle = True
    evening.settle()
    assert (len(evening.said("view")), len(evening.said("events")), results(hall)) == (1, 6, results(pub))


def test_a_removal_a_clock_jump_and_an_undo_of_an_earlier_change_reach_the_hall(evening):
    hall, pub = evening.hall(), evening.table("1").start(ONE, TWO).play("white", "white", "concede_match B")
    match = pub.desk.match
    for action in (ClockJump(-3600.0), Undo(match.events[1].id), Remove(removed=True)):
        correct(pub, match, action)
    evening.settle(), evening.settle(HEARTBEAT_S)
    for route in (f"/api/matches/{match.id}", "/api/matches", "/api/club"):
        assert hall.get(route) == pub.client().get(route).json
    assert (len(hall.get("/api/matches", removed=1)["matches"]), hall.get("/api/view")["club"]["ladder"]) == (1, [])


def test_a_newer_tables_matches_wait_until_the_hall_is_upgraded(evening, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("carromcam.hall.log_sync.MIGRATIONS", [()])
        hall, pub = evening.hall(), evening.table("1").start(ONE, TWO).win_match()
        evening.settle(HEARTBEAT_S)
        assert (results(hall), list(hall.tables)) == ([], ["1"])
        assert "upgrade the hall" in hall.notices[0]
    evening.settle(HEARTBEAT_S)
    assert results(hall) == results(pub)
    assert not any("marks" in log for log in evening.said("log"))  # Which halls that know of no versions insist on.
