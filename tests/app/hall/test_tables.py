"""The wall's list of tables: who is online, who needs a person, and what bad messages and names do to it."""

import json
import re

import pytest

from carromcam.dashboard.table import CameraStatus, EquipmentHealth
from carromcam.dashboard.wall.names import table_key
from carromcam.hall import collector
from carromcam.hall.known_tables import SILENCE_S
from carromcam.hall.messages import MAX_MESSAGE_BYTES, MODELS
from carromcam.hall.notices import LIFE_S, MOST
from carromcam.hall.publisher import HEARTBEAT_S
from carromcam.hall.topics import topic_of
from carromcam.scoring.rules.settings import ICF, with_settings
from tests.app.hall.evening import results
from tests.dashboard.tables import AWKWARD, BED, EVIDENCE, MOVED, ONE, TWO, WATCHING
from tests.dashboard.test_streams import events

NAMES = ["a/b", "+", "#", "..", "$SYS", "%2F", "மேசை ௧", "मेज़ 2", "<b>&table=x", "W" * 100, "Table 10", "Table 9"]
GARBAGE = [b"\xff\xfe", b"null", b"[]", b"{}", b'{"name": 7}', b"[" * 100_000, b'"' + b'\\"' * 200_000, b" " * 600_000]


def test_a_table_is_listed_with_its_own_state_and_retained_for_other_programs(evening):
    hall, pub = evening.hall(), evening.table("Table 1").start(ONE, TWO).win_board().play("white")
    evening.settle()
    state = pub.client().get("/api/state").json["state"]
    assert hall.get("/api/tables") == {
        "tables": [{"name": "Table 1", "online": True, "needs": [], "state": state}],
        "broker": {"connected": True, "trouble": None},
        "notices": [],
    }
    kept = {topic.removeprefix("carromcam/v1/tables/table-1/"): json.loads(m) for topic, m in evening.retained.items()}
    assert (kept["state"]["state"], kept["state"]["players"]) == (state, [ONE, TWO])
    assert (kept["status"]["online"], kept["health"]["camera"]) == (True, "none")


def test_the_full_view_is_the_tables_own_in_every_phase(evening):
    hall, pub = evening.hall(), evening.table("1")

    def compare():
        evening.settle(1)
        own, shown = pub.client().get("/api/view").json, hall.get("/api/view", table="1")
        assert shown["scoreboard"]["heading"].pop(0) == "1"
        for play in [own["scoreboard"]["last"], *own["scoreboard"]["latest"]]:
            for only_for_phones in ("at", "board", "doubtful", "followed", "part", "play", "scored"):
                play.pop(only_for_phones, None)
        assert (shown["scoreboard"], shown["bed"]) == (own["scoreboard"], own["bed"])

    compare()
    pub.start(*AWKWARD, rules=with_settings(ICF, {"time_limit_minutes": 30})).show(health=WATCHING, bed=BED)
    pub.play("white from_bottom", evidence=EVIDENCE), compare()
    pub.play("queen", "white black striker foul jumped_black off_baseline").show(reminders=(MOVED,)), compare()
    pub.play("coin_set 8 7"), compare()
    pub.play("concede_match A"), compare()
    pub.client().post("/api/practice", json={"do": "start"}), compare()
    assert hall.notices == []


def test_what_needs_a_person_is_marked_until_it_is_put_right(evening):
    hall, pub = evening.hall(), evening.table("1")
    pub.start(ONE, TWO).play("white doubtful", "-").show(
        health=EquipmentHealth(CameraStatus.LOST, warnings=("a\udcff",))
    )
    evening.settle()
    assert hall.tables["1"]["needs"] == ["Camera lost", "Doubtful call", "Check set-up"]
    change = pub.view("control")["doubts"][0]["answers"][0]["change"]
    pub.show(health=WATCHING).client().post("/api/matches/current/log", json=change)
    evening.settle()
    assert hall.tables["1"]["needs"] == []


def test_a_wrong_clock_is_marked_and_the_shot_clock_is_by_the_halls(evening):
    hall, pub = evening.hall(), evening.table("1")
    pub.start(ONE, TWO, rules="icf").play("white")
    evening.settle()
    view = evening.said("view")[-1]
    evening.publish(topic_of("1", "view"), json.dumps(view | {"time": view["time"] - 3600}).encode())
    evening.settle()
    shot_ends = hall.get("/api/view", table="1")["scoreboard"]["clocks"]["shot_ends"]
    assert hall.tables["1"]["needs"] == ["Clock is wrong"]
    assert shot_ends - view["scoreboard"]["clocks"]["shot_ends"] == pytest.approx(3600, abs=120)


@pytest.mark.parametrize("will", [True, False])
def test_a_table_is_offline_by_its_will_or_its_silence_whatever_the_broker_retains(evening, will):
    hall, pub = evening.hall(), evening.table("1").play("white")
    evening.settle()
    evening.cut(pub, will=will)
    assert hall.tables["1"]["online"] is not will
    evening.settle(SILENCE_S)
    for each in (hall, evening.hall("another")):
        assert (each.tables["1"]["online"], each.tables["1"]["state"]["on_board"]["white"]) == (False, 8)
    assert hall.get("/api/view", table="1")["scoreboard"]["camera"]["words"] == "Table offline"


def test_an_old_score_never_passes_for_the_latest(evening):
    hall, pub = evening.hall(), evening.table("1")
    old = evening.retained[topic_of("1", "view")]
    pub.play("white"), evening.settle()
    evening.publish(topic_of("1", "view"), old), evening.settle()
    assert hall.tables["1"]["state"]["on_board"]["white"] == 8
    evening.loses = lambda topic: topic.endswith("/view")
    pub.play("white"), evening.settle(), evening.settle(HEARTBEAT_S)
    assert not hall.tables["1"]["online"]
    evening.loses = lambda _: False
    evening.settle(HEARTBEAT_S)
    assert (hall.tables["1"]["online"], hall.tables["1"]["state"]["on_board"]["white"]) == (True, 7)


def test_the_wall_says_that_it_has_lost_the_broker_and_remembers_its_tables(evening):
    hall, pub = evening.hall(), evening.table("1").play("white")
    evening.settle(), evening.cut(hall), evening.cut(pub), hall.store.close()
    assert hall.wall.hall_json()["broker"] == {"connected": False, "trouble": "The broker is gone."}
    assert not hall.wall.tables["1"].online
    evening.retained.clear()
    assert evening.hall().tables["1"]["state"]["on_board"]["white"] == 8


def test_a_second_table_of_one_name_is_reported_and_takes_nothing_from_the_first(evening, capsys):
    hall, first = evening.hall(), evening.table("Table 1").play("white")
    evening.settle(60)
    second = evening.table("TABLE-1", "second").play("black", "black")
    evening.settle(HEARTBEAT_S)
    for each in (hall, evening.hall("another")):
        evening.settle(HEARTBEAT_S)
        (table,) = each.tables.values()
        assert (table["name"], table["needs"], table["state"]["on_board"]["white"]) == (
            "Table 1",
            ["Name used twice"],
            8,
        )
        assert "Two tables are called 'Table 1'" in each.notices[0]
        assert results(each) == results(first, second)
    assert capsys.readouterr().err.count("Another table is also called") == 2
    evening.cut(second)
    assert (hall.tables["Table 1"]["online"], hall.tables["Table 1"]["needs"]) == (True, [])
    assert {json.loads(kept)["run"] for kept in evening.retained.values()} == {first.member.run}


def test_three_tables_of_one_name_each_warn_and_fall_quiet(evening, capsys):
    hall = evening.hall()  # As when one memory card is copied for every table.
    pubs = [evening.table("1", folder).play("white") for folder in "abc"]
    evening.settle(HEARTBEAT_S)
    assert (hall.tables["1"]["needs"], results(hall)) == (["Name used twice"], results(*pubs))
    assert capsys.readouterr().err.count("Another table is also called") == 3 * 2


def test_a_table_that_is_back_before_its_will_is_no_duplicate(evening):
    hall, pub = evening.hall(), evening.table("1")
    evening.cut(pub, will=False), evening.settle(1)
    evening.table("1").play("white")
    evening.settle(HEARTBEAT_S)
    evening.publish(*pub.member.will, retain=True), evening.settle()
    assert (hall.tables["1"]["online"], hall.tables["1"]["state"]["on_board"]["white"], hall.notices) == (True, 8, [])
    assert evening.said("status")[-1]["online"]


def test_any_name_is_safe_in_a_topic_and_an_address(evening):
    hall = evening.hall()
    for number, name in enumerate(NAMES):
        evening.table(name, str(number))
        assert hall.get("/api/view", table=name.upper())["scoreboard"]["heading"][0] == name
    assert all(re.fullmatch(r"carromcam/v1/tables/[\w%.~-]+/[a-z]+", topic, re.ASCII) for topic in evening.retained)
    listed = list(hall.tables)
    assert (sorted(listed), listed.index("Table 10") - listed.index("Table 9")) == (sorted(NAMES), 1)


@pytest.mark.parametrize("leaf", MODELS)
def test_garbage_is_reported_and_harms_nothing(evening, leaf):
    hall, pub = evening.hall(), evening.table("1").start(ONE, TWO).play("white")
    evening.settle()
    before = hall.tables
    for payload in GARBAGE:
        evening.settle(LIFE_S)
        assert hall.notices == []
        evening.publish(topic_of("1", leaf), payload), evening.settle()
        assert hall.notices[0].startswith(f"A message on '1/{leaf}' was ignored, as it ")
    assert f"over {MAX_MESSAGE_BYTES // 1000} KB" in hall.notices[0]
    assert (hall.tables, results(hall)) == (before, results(pub))


def mutations(value):
    """The value with one part, at any depth, replaced or left out."""
    yield from (None, -1, 10**30, float("nan"), "x y", [], {})
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for other in mutations(value[key]):
            changed = value.copy()
            changed[key] = other
            yield changed


@pytest.mark.parametrize("leaf", ["view", "bed", "log"])
def test_no_change_to_a_real_message_breaks_the_hall_or_keeps_the_truth_out(evening, leaf):
    pub = evening.table("1").start(ONE, TWO).play("resync white=5 black=5 queen=yes")
    pub.play("white", evidence=EVIDENCE).show(health=WATCHING, bed=BED)
    evening.settle(1)
    message = max(evening.said(leaf), key=lambda said: len(str(said)))
    evening.cut(pub)
    hall = evening.hall()
    for number, changed in enumerate(mutations(message)):
        text = json.dumps(changed)
        for event in pub.desk.match.events:  # Each is a match of its own, or all but the first would be repeats.
            text = text.replace(event.id, f"{event.id}{number}")
        evening.publish(topic_of("1", leaf), text.replace(pub.desk.match.id, f"m{number}").encode()), evening.settle()
    json.dumps([hall.get(route) for route in ("/api/view", "/api/club", "/api/matches")], allow_nan=False)
    assert all(hall.get(f"/api/matches/{result.match_id}")["plays"] for result in hall.club.results())
    assert len(hall.notices) == MOST + 1
    evening.settle(SILENCE_S), evening.connect(pub)
    assert hall.tables["1"]["state"] == hall.get(f"/api/matches/{pub.desk.match.id}")["state"]


def test_other_versions_names_and_too_many_tables_are_reported(evening, monkeypatch):
    monkeypatch.setattr(collector, "MAX_TABLES", 1)
    hall = evening.hall()
    evening.table("1"), evening.publish("carromcam/v2/tables/1/view", b"{}")
    evening.publish(topic_of("3", "view"), evening.retained[topic_of("1", "view")])
    evening.publish(topic_of("1", "added-later"), b"{}"), evening.table("2", "2")
    assert list(hall.tables) == ["1"]
    assert [
        words in notice
        for words, notice in zip(["upgrade", "names another", "one table more"], hall.notices, strict=False)
    ] == [True] * 3


def test_only_this_computer_forgets_a_table_and_only_an_offline_one(evening):
    hall, pub = evening.hall(), evening.table("a/b").start(ONE, TWO).win_match()
    evening.settle()

    def forget(name="a/b", **options):
        return hall.app.test_client().delete("/api/tables", query_string={"table": name}, **options).status_code

    assert (forget(), forget("nobody")) == (400, 404)
    evening.cut(pub), evening.cut(hall)
    assert forget(environ_base={"REMOTE_ADDR": "192.0.2.7"}) == 401
    assert forget(headers={"Origin": "http://other.example"}) == 403
    assert forget(headers={"Host": "other.example"}) == 421
    assert (forget(), hall.tables) == (200, {})
    assert hall.app.test_client().get("/scoreboard?table=a/b").location == "/"
    hall.store.close()
    hall = evening.hall()
    assert (hall.tables, evening.retained, results(hall)) == ({}, {}, results(pub))
    evening.connect(pub)
    assert hall.tables["a/b"]["online"]


def test_a_stroke_streams_only_its_own_tile_and_a_full_view_only_its_own_table(evening):
    hall, first, second = evening.hall(), evening.table("1", "1"), evening.table("a/b", "2")
    wall = hall.app.test_client().get("/api/events").response
    full = hall.app.test_client().get("/api/events?table=A%2FB").response
    assert (events(wall)["hall"]["keys"], events(full).keys()) == (
        ["1", table_key("a/b")],
        {"scoreboard", "bed", "club", "news"},
    )
    first.play("white"), evening.settle()
    assert [tile["name"] for tile in events(wall)["tiles"]] == ["1"]
    second.show(bed=BED), evening.settle(1)
    assert events(full).keys() == {"bed", "news"}  # The news is that the first table's match is in the history.
