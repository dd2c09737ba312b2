"""Several tables on one computer, their labels, and a pub's queue."""

import pytest

from carromcam.scoring.club import desk, pub_queue
from carromcam.scoring.log.events import Amend
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source
from tests.dashboard.tables import FOUR, ONE, THREE, TWO, Pub

WHITE = {"do": "play", "play": "white"}


@pytest.fixture
def pub(tmp_path, monkeypatch):
    monkeypatch.setattr(pub_queue, "RESULT_SHOWN_S", 0)
    with Pub(tmp_path) as pub:
        yield pub


def names(pub):
    return [table["name"] for table in pub.client().get("/api/tables").json["tables"]]


def test_tables_keep_their_own_matches_and_names_over_a_restart(tmp_path):
    with Pub(tmp_path, tables=2) as pub:
        pub.client().post("/api/tables", json={"name": "By the bar"})
        pub.start(ONE, TWO).play("white")
        pub.at(3).start(THREE, FOUR).play("black", "black")
        assert "Another table" in pub.client().put("/api/tables?table=2", json={"name": "by the BAR"}).json["error"]
        assert "match in play" in pub.client().delete("/api/tables?table=3").json["error"]
    with Pub(tmp_path) as pub:
        assert names(pub) == ["By the bar", "Table 1", "Table 2"]
        strokes = [
            len(pub.client().get(f"/api/state{it}").json["strokes"]) for it in ("", "?table=2", "?table=by the bar")
        ]
        assert strokes == [1, 0, 2]
        pub.client().delete("/api/tables?table=2")
        assert pub.client().get("/api/state?table=2").status_code == 404


def test_a_label_leads_to_its_table_only_until_it_is_voided(tmp_path):
    with Pub(tmp_path, tables=2) as pub:
        other = pub.start(ONE, TWO).desk.match
        phone, link = pub.client("192.0.2.7"), pub.client().get("/api/labels").json["labels"][1]["link"]
        assert phone.post("/api/pairing", json={"label": link.partition("#label=")[2]}).json["table"] == 2
        assert phone.post("/api/matches/current/log", json=WHITE).status_code == 200
        for url in ("/api/matches/current/log?table=1", f"/api/matches/{other.id}/log"):
            assert phone.post(url, json=WHITE).status_code == 403
        assert (len(other.sheet.rows), len(pub.at(2).desk.match.sheet.rows)) == (0, 1)
        pub.client().delete("/api/labels")
        assert phone.post("/api/matches/current/log", json=WHITE).status_code == 401
        assert phone.post("/api/pairing", json={"label": link.partition("#label=")[2]}).status_code == 403


def queued(pub, *waiting):
    pub.client().put("/api/queue", json={"on": True})
    for name in waiting:
        assert pub.player().post("/api/queue", json={"names": [name]}).status_code == 200


def players(pub):
    pub.venue.follow()
    return pub.desk.match.sheet.set_up.players


def test_the_winner_stays_on_until_they_step_down(pub):
    queued(pub, ONE, TWO, THREE, FOUR)
    assert players(pub) == (ONE, TWO)
    assert players(pub.play("result A=3 B=25")) == (THREE, TWO)
    assert players(pub.play("result A=25 B=3")) == (FOUR, THREE)
    assert players(pub.play("result A=25 B=3")) == (FOUR, THREE)
    assert pub.client().get("/api/queue").json["staying"] == [{"table": 1, "side": "A", "name": FOUR}]
    pub.player().post("/api/queue/step_down", json={"side": "A"})
    queued(pub, TWO, ONE)
    assert players(pub) == (TWO, ONE)


def test_somebody_who_has_gone_home_is_passed_over(pub):
    queued(pub, ONE, TWO, THREE)
    pub.player().post("/api/queue/step_down", json={"side": "A"})
    assert players(pub) == (TWO, THREE)


def test_those_who_were_called_to_a_table_that_is_removed_are_first_in_the_queue_again(tmp_path):
    with Pub(tmp_path, tables=2) as pub:
        pub.start("A visitor", "Another")
        queued(pub, ONE, TWO, THREE)
        pub.venue.follow()
        assert pub.client().delete("/api/tables?table=2").status_code == 200
        assert [it["name"] for it in pub.client().get("/api/queue").json["waiting"]] == [ONE, TWO, THREE]


def test_a_phone_takes_only_its_own_name_off_a_queue_that_outlasts_a_restart(tmp_path):
    with Pub(tmp_path) as pub:
        pub.start(THREE, FOUR)
        queued(pub, ONE)
        phone = pub.player()
        assert "in the queue already" in phone.post("/api/queue", json={"names": [ONE.upper()]}).json["error"]
        first, second = phone.post("/api/queue", json={"names": [TWO]}).json["waiting"]
        assert [phone.delete(f"/api/queue/{it['id']}").status_code for it in (first, second)] == [403, 200]
    with Pub(tmp_path) as pub:
        assert pub.client().get("/api/queue").json["waiting"] == [first]


def test_a_table_whose_result_the_camera_doubts_is_not_given_away_until_that_is_settled_or_old(pub, monkeypatch):
    match = pub.start().win_match().desk.match
    last = match.sheet.rows[-1]
    match.record(Amend(last.id, Stroke(last.play.pocketed, doubtful=True)), source=Source.CAMERA)
    assert (bool(match.state.winner), pub.desk.is_free) == (True, False)
    with monkeypatch.context() as later:
        later.setattr(desk, "DOUBT_WAIT_S", 0)
        assert pub.desk.is_free
    match.record(Amend(last.id, last.play))
    assert pub.desk.is_free
