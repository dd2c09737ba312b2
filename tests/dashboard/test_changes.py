import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from carromcam.dashboard.api import playing
from carromcam.scoring.terms import Source
from tests.dashboard.tables import FOUR, ONE, THREE, TWO, Pub
from tests.paths import ROOT

LOG = "/api/matches/current/log"
WHITE = {"do": "play", "play": "white"}


def post(pub, path=LOG, **body):
    return pub.client().post(path, json=body)


def pocketed(pub):
    return [stroke["pocketed"] for stroke in pub.client().get("/api/state").json["strokes"]]


def test_whoever_breaks_is_side_a_and_the_turn_goes_the_same_way_round(pub):
    def order(breaker):
        post(pub, "/api/matches", players=[f" {ONE} ", TWO, THREE, FOUR], rules="icf", breaker=breaker)
        return tuple(pub.view("control")["players"])

    assert (order("A"), order("B")) == ((ONE, TWO, THREE, FOUR), (TWO, THREE, FOUR, ONE))
    assert order(4) == (FOUR, ONE, TWO, THREE)
    assert {order("toss") for _ in range(30)} == {order("A"), order("B")}
    assert pub.view()["heading"][0] == "ICF laws"


def test_every_correction(pub):
    pub.start(ONE, TWO).play("white", "-", "black")
    first, second, _ = (play["id"] for play in pub.view()["latest"])
    for change, strokes in [
        ({"do": "amend", "target": first, "play": "white white"}, [["white"] * 2, [], ["black"]]),
        ({"do": "insert", "target": second, "play": "queen"}, [["white"] * 2, ["queen"], [], ["black"]]),
        ({"do": "delete", "target": first}, [["queen"], [], ["black"]]),
        ({"do": "pause"}, [["queen"], [], ["black"]]),
        ({"do": "undo"}, [["white"] * 2, ["queen"], [], ["black"]]),
        ({"do": "redo"}, [["queen"], [], ["black"]]),
    ]:
        assert (post(pub, **change).status_code, pocketed(pub)) == (200, strokes)
    post(pub, do="set_up", players=[THREE, ""], rules="home")
    assert [side["name"] for side in pub.view()["sides"]] == [THREE, "Side B"]
    assert (pub.view()["heading"][0], pub.view()["paused"]) == ("Home rules", True)


def test_a_change_sent_again_is_made_once_even_across_a_restart(tmp_path):
    with Pub(tmp_path) as pub:
        started = [post(pub, "/api/matches", key="new", after="none").json for _ in range(2)]
        assert (started[0], len(pub.store.match_ids())) == (started[1], 1)
        tap = WHITE | {"key": "tap", "after": started[0]["version"]}
        entered = post(pub, **tap).json
    with Pub(tmp_path) as pub:
        assert (post(pub, **tap).json, pocketed(pub)) == (entered, [["white"]])


def test_of_many_phones_that_tap_at_once_one_is_heard(pub):
    phones = [pub.client(f"192.0.2.{number}", paired=True) for number in range(8)]
    tap = WHITE | {"after": pub.start().view("control")["version"]}
    with ThreadPoolExecutor(len(phones)) as pool:
        statuses = sorted(pool.map(lambda phone: phone.post(LOG, json=tap).status_code, phones))
    assert (statuses, pocketed(pub)) == ([200] + [409] * 7, [["white"]])


def test_a_second_scorer_a_moment_later_means_the_same_stroke(pub, monkeypatch):
    monkeypatch.setattr(playing, "SAME_STROKE_S", 600)
    first, second = (pub.client(f"192.0.2.{number}", paired=True) for number in range(2))
    assert [phone.post(LOG, json=WHITE).status_code for phone in (first, second, first)] == [200, 409, 200]
    pub.play("white", source=Source.CAMERA)
    assert first.post(LOG, json=WHITE).json["error"].startswith("The camera has just entered a stroke")
    monkeypatch.setattr(playing, "SAME_STROKE_S", 0)
    assert second.post(LOG, json=WHITE).status_code == 200


def test_a_missed_stroke_that_two_phones_add_is_added_once(pub):
    first, second = (pub.client(f"192.0.2.{number}", paired=True) for number in range(2))
    missed = {"do": "insert", "target": pub.play("-").view()["last"]["id"], "play": "white"}
    assert [phone.post(LOG, json=missed).status_code for phone in (first, second, first)] == [200, 409, 200]
    assert second.post(LOG, json=missed | {"play": "black"}).status_code == 200
    assert pocketed(pub) == [["white"], ["white"], ["black"], []]


def test_an_impossible_first_play_starts_no_match(pub):
    assert (post(pub, do="play", play="demand 1").status_code, pub.store.match_ids()) == (400, [])


def test_a_past_match_can_be_corrected_and_the_ladder_follows(pub):
    past = pub.start(ONE, TWO).play("white", "concede_match A").desk.match.id
    pub.start(THREE, FOUR).play("-")
    plays = pub.client().get(f"/api/matches/{past}").json["plays"]
    post(pub, f"/api/matches/{past}/log", do="amend", target=plays[1]["id"], play="concede_match B")
    club = pub.client().get("/api/club").json
    assert [(line["name"], line["rating"]) for line in club["ladder"]] == [(ONE, 1516), (TWO, 1484)]
    assert (club["players"], pocketed(pub)) == ([THREE, FOUR, ONE, TWO], [[]])
    player = pub.client().get("/api/club/player?name=player+ONE").json
    assert player["head_to_head"] == [{"name": TWO, "won": 1, "drawn": 0, "lost": 0}]
    assert [match["id"] for match in pub.client().get(f"/api/matches?player={TWO}").json["matches"]] == [past]


def test_house_rules_are_remembered_and_are_the_next_matchs(tmp_path):
    with Pub(tmp_path) as pub:
        pub.start().play("white")
        pub.client().put("/api/rules/house", json={"rules": "club", "settings": {"target_points": "29"}})
        assert pub.view()["heading"][-1] == "First to 25"
    with Pub(tmp_path) as pub:
        assert pub.client().get("/api/rules").json["next"] == "house"
        post(pub, "/api/matches")
        assert pub.view()["heading"] == ["House rules", "Board 1 of 4", "First to 29"]
        post(pub, "/api/matches", rules="icf")
        assert pub.client().get("/api/rules").json["next"] == "icf"


def test_practice_by_hand_outlasts_a_restart_and_leaves_the_match_alone(tmp_path):
    def practise(**body):
        assert post(pub, "/api/practice", **body).status_code == 200
        return [(pub.view()["practice"] or {}).get(key) for key in ("strokes", "left", "best")]

    with Pub(tmp_path) as pub:
        pub.play("white")
        assert practise(do="start", player=ONE) == [0, 19, None]
        assert practise(do="stroke", coins=9, striker=True) == [2, 10, None]
        assert "practising" in post(pub, **WHITE).json["error"]
    with Pub(tmp_path) as pub:
        assert practise(do="recount", coins=3) == [2, 3, None]
        assert practise(do="stroke", coins=3) == [3, 0, 3]
        assert pub.view()["moment"]["title"] == "Personal best"
        assert practise(do="undo") == [2, 3, None]
        assert (practise(do="stop"), pub.view()["phase"], pocketed(pub)) == ([None] * 3, "playing", [["white"]])


@pytest.mark.parametrize(
    ("request_line", "body", "status", "words"),
    [
        (f"POST {LOG}", "{", 400, "not understood"),
        (f"POST {LOG}", "[" * 5000, 400, "not understood"),
        (f"POST {LOG}", '{"do": "play", "play": "\\ud800"}', 400, "not understood"),
        (f"POST {LOG}", '{"do": "play", "paly": "-"}', 400, "'paly'"),
        (f"POST {LOG}", '{"do": "amend", "play": "-"}', 400, "needs 'target'"),
        (f"POST {LOG}", '{"do": "play", "play": "whte"}', 400, "Did you mean 'white'"),
        (f"POST {LOG}", '{"do": "play", "play": "queen queen"}', 400, "only one queen"),
        (f"POST {LOG}", '{"do": "delete", "target": "x"}', 400, "no play 'x'"),
        (f"POST {LOG}", '{"do": "redo"}', 400, "nothing to redo"),
        ("POST /api/matches/x/log", '{"do": "undo"}', 404, "no match 'x'"),
        ("POST /api/matches", '{"players": ["x", "y", "z"]}', 400, "takes 2 names"),
        ("POST /api/matches", '{"players": ["x", "X "]}', 400, "Two players are called"),
        ("POST /api/matches", '{"rules": "/etc/house.toml"}', 400, "no rule set"),
        ("POST /api/practice", '{"do": "undo"}', 400, "Nobody is practising"),
        ("PUT /api/rules/house", '{"rules": "club", "settings": {"queen_points": 99}}', 400, "from 0 to 20"),
        ("PUT /api/equipment/camera", '{"camera": "match.mp4"}', 400, "file"),
        ("PUT /api/equipment/pockets", '{"pockets": [[1, 1], [9, 1], [9, 9], [1, 9]]}', 400, "no picture"),
        ("DELETE /api/phones/x", "", 404, "none was unpaired"),
        ("GET /api/matches?skip=-1", "", 400, "skip cannot be"),
        ("GET /api/pictures/..%5Cx/after.jpg", "", 404, "no picture"),
    ],
)
def test_bad_input_is_a_sentence_and_changes_nothing(pub, request_line, body, status, words):
    before, (method, path) = pub.play("white").table.view, request_line.split()
    answer = pub.client().open(path, method=method, data=body, content_type="application/json")
    assert (answer.status_code, words in answer.json["error"]) == (status, True), answer.json
    assert pub.table.view == before


def test_a_full_disk_is_a_sentence_and_play_goes_on_afterwards(pub):
    pub.play("white").store.run("PRAGMA max_page_count = 1")
    refusal = next(answer for _ in range(99) if (answer := post(pub, do="play", play="-")).status_code != 200)
    assert (refusal.status_code, "disk is full" in refusal.json["error"]) == (503, True)
    pub.store.run("PRAGMA max_page_count = 1000")
    assert post(pub, **WHITE).status_code == 200


def test_the_manual_lists_every_route(pub):
    manual = (ROOT / "docs/reference/http-api.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([A-Z]+ /api/[^`?]*)", manual, re.MULTILINE))
    rules = [rule for rule in pub.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    paths = [(rule, re.sub("<.*?>", "ID", re.sub("<any.*?>", "WHEN", rule.rule))) for rule in rules]
    paths = [it for it in paths if not it[1].startswith(("/api/camera/", "/api/restore", "/api/computer/first-run"))]
    assert documented == {f"{method} {path}" for rule, path in paths for method in rule.methods - {"HEAD", "OPTIONS"}}


@pytest.mark.parametrize("key", ["", "\n", "k" * 201])
def test_a_bad_key_starts_no_match(pub, key):
    answer = pub.client().post("/api/matches/current/log", json={"do": "play", "play": "white", "key": key})
    assert (answer.status_code, "printable characters" in answer.json["error"], pub.store.match_ids()) == (
        400,
        True,
        [],
    )
