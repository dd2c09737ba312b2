"""A table that goes on from an older backup takes nothing from the hall."""

import pytest

from carromcam.hall.publisher import HEARTBEAT_S
from tests.app.hall.evening import results
from tests.dashboard.tables import FOUR, ONE, THREE, TWO


def change(pub, match_id="current", **body):
    answer = pub.client().post(f"/api/matches/{match_id}/log", json=body)
    assert answer.status_code == 200, answer.text
    return pub


def restored(evening, pub, name="1", folder="backup"):
    evening.settle(), evening.cut(pub)
    return evening.table(name, folder)


def versions(evening, hall):
    """The winner of each, the one that counts first."""
    evening.settle(HEARTBEAT_S)
    listed = sorted(hall.get("/api/matches")["matches"], key=lambda match: match["other_version"])
    assert [match["other_version"] for match in listed] == [False] + [True] * (len(listed) - 1)
    assert all(match.items() <= hall.get(f"/api/matches/{match['id']}").items() for match in listed)
    return [match["winner"] for match in listed]


def ladder(hall):
    return [(line["name"], line["won"], line["lost"]) for line in hall.get("/api/club")["ladder"]]


@pytest.mark.parametrize("name", ["1", "another name"])
def test_a_finished_match_stands_whatever_the_restored_table_does_with_it(evening, name):
    hall, pub = evening.hall(), evening.table("1")
    evening.copy(pub.start(ONE, TWO).win_board("A"), "backup")
    route = f"/api/matches/{pub.win_match('A').desk.match.id}"
    again = change(restored(evening, pub, name), do="pause")
    assert versions(evening, hall) == ["A", None]
    assert "the earlier one counts" in hall.notices[0]
    change(again, do="resume").win_match("B")
    assert versions(evening, hall) == ["A", "B"]
    assert hall.get(route) == pub.client().get(route).json
    assert ladder(hall) == [(ONE, 1, 0), (TWO, 0, 1)]
    assert [match["winner"] for match in hall.get("/api/view")["club"]["results"]] == ["A"]
    evening.cut(hall), hall.store.close()
    assert versions(evening, evening.hall()) == ["A", "B"]


def test_a_finished_match_counts_though_the_hall_heard_the_restored_table_first(evening):
    pub = evening.table("1")
    evening.copy(pub.start(ONE, TWO).win_board("A"), "backup")
    again = restored(evening, pub.win_match("A")).play("-")
    hall = evening.hall()
    evening.cut(again), evening.connect(pub)
    assert (versions(evening, hall), results(hall)) == (["A", None], results(pub))


def test_a_match_that_was_unfinished_follows_the_table_that_plays_on(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.copy(pub.start(ONE, TWO).play("-"), "backup")
    again = restored(evening, pub.win_board("A")).play("black")
    assert (versions(evening, hall), results(hall)) == ([None, None], results(again))
    assert (again.win_match("B") and versions(evening, hall), results(hall)) == (["B", None], results(again))
    evening.cut(again), evening.connect(pub.win_match("A"))
    assert (versions(evening, hall), results(hall)) == (["B", "A"], results(again))


@pytest.mark.parametrize("finished", [True, False])
def test_mended_names_do_not_go_back(evening, finished):
    hall, pub = evening.hall(), evening.table("1").start("Plyer One", TWO).play("white")
    evening.copy(pub.win_match() if finished else pub, "backup")
    again = change(restored(evening, change(pub, do="set_up", players=[ONE, TWO])), do="pause")
    change(again, do="set_up", players=["Plyer One", FOUR])
    assert len(versions(evening, hall)) == 2
    assert results(hall) == results(pub)
    change(again, do="set_up", players=[THREE, FOUR])
    assert len(versions(evening, hall)) == 2
    assert results(hall) == results(again)


def test_games_won_at_home_rules_stand_until_the_restored_table_has_them_and_more(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.copy(pub.start(ONE, TWO, rules="home").play("-"), "backup")
    again = restored(evening, pub.play("concede_game B")).play("-")
    assert versions(evening, hall) == ["A", None]
    again.play("concede_game B", "concede_game A")
    assert versions(evening, hall) == ["draw", "A"]


def test_only_the_halls_computer_chooses_which_version_counts(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.copy(pub.start(ONE, TWO).play("-"), "backup")
    again = restored(evening, pub.win_match("A")).win_match("B")
    assert versions(evening, hall) == ["A", "B"]
    other, client = hall.get("/api/matches")["matches"][0]["id"], hall.app.test_client()
    route = f"/api/matches/{other}/count"
    assert client.post(route, json={}, environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 401
    assert client.post("/api/matches/nonsense/count", json={}).status_code == 404
    tip = {"after": hall.get(f"/api/matches/{other}")["last_event"]}
    assert client.post(route, json=tip).json == {"match": again.desk.match.id}
    assert client.post(route, json=tip).status_code == 409
    assert (versions(evening, hall), ladder(hall)) == (["B", "A"], [(TWO, 1, 0), (ONE, 0, 1)])
    assert hall.get("/api/view")["club"]["ladder"][0]["name"] == TWO
    change(again, do="set_up", players=[THREE, FOUR])
    assert (versions(evening, hall), results(hall)) == (["B", "A"], results(again))


def test_a_practice_best_stands_and_one_that_was_undone_stays_gone(evening):
    hall, pub = evening.hall(), evening.table("1")

    def practise(table, *changes):
        for each in changes:
            assert table.client().post("/api/practice", json=each).status_code == 200
            evening.settle()
        return [best["strokes"] for best in hall.get("/api/club")["bests"]]

    miss, clear, undo = {"do": "stroke"}, {"do": "stroke", "coins": 19}, {"do": "undo"}
    practise(pub, {"do": "start", "player": ONE}, miss)
    evening.copy(pub, "backup")
    assert practise(pub, clear) == [2]
    evening.copy(pub, "later backup")
    again = restored(evening, pub)
    assert [practise(again, each) for each in (miss, clear, undo)] == [[2]] * 3
    evening.cut(again), evening.connect(pub)
    assert practise(pub, undo) == []
    assert practise(restored(evening, pub, folder="later backup")) == []
