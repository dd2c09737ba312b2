"""The roster, seasons and friendlies."""

from tests.dashboard.tables import ONE, THREE, TWO, Pub

MISSPELT = "Playr One"


def win(pub, winner, loser):
    pub.start(winner, loser).play("result A=25 B=3")


def ladder(pub, **query):
    return {line["name"]: line["won"] for line in pub.client().get("/api/club", query_string=query).json["ladder"]}


def edit(pub, who, what, **body):
    ids = {it["name"]: it["id"] for it in pub.client().get("/api/players").json["players"]}
    body |= {"into": ids[body["into"]]} if "into" in body else {}
    return pub.client().post(f"/api/players/{ids[who]}/{what}", json=body).json


def practise(pub, name):
    for body in ({"do": "start", "player": name}, {"do": "stroke", "coins": 19}, {"do": "stop"}):
        assert pub.client().post("/api/practice", json=body).status_code == 200


def test_a_merge_shows_everywhere_outlasts_a_restart_and_can_be_undone(tmp_path):
    with Pub(tmp_path) as pub:
        win(pub, ONE, TWO), win(pub, MISSPELT, TWO), practise(pub, MISSPELT)
        assert pub.client().get("/api/players/like?name=one, player").json["names"][:2] == [ONE, MISSPELT]
        (change,) = edit(pub, MISSPELT, "merge", into=ONE)["changes"]
    with Pub(tmp_path) as pub:
        assert (ladder(pub), pub.view()["sides"][0]["name"]) == ({ONE: 2, TWO: 0}, ONE)
        assert [best["name"] for best in pub.client().get("/api/club").json["bests"]] == [ONE]
        pub.client().post(f"/api/players/changes/{change['id']}/undo", json={})
        assert ladder(pub) == {ONE: 1, MISSPELT: 1, TWO: 0}


def test_two_who_have_met_are_two_and_a_name_that_was_given_up_is_a_newcomers(pub):
    win(pub, ONE, TWO)
    assert "two people" in edit(pub, ONE, "merge", into=TWO)["error"]
    assert "Another player" in edit(pub, ONE, "rename", name=TWO.lower())["error"]
    edit(pub, ONE, "rename", name=THREE)
    win(pub, ONE, TWO)
    assert ladder(pub) == {THREE: 1, ONE: 1, TWO: 0}


def test_a_removed_name_is_shown_to_no_visitor_and_changes_no_rating(pub):
    win(pub, ONE, TWO)
    (_, before), match = pub.client().get("/api/club").json["ladder"], pub.desk.match
    edit(pub, ONE, "remove")
    assert pub.client().get("/api/club").json["ladder"] == [before | {"place": 1}]
    for url in ("club", "players", "matches", f"matches/{match.id}", "view", "tables"):
        assert ONE not in pub.client("192.0.2.7").get(f"/api/{url}").text


def test_a_list_is_looked_over_before_it_is_added(pub):
    win(pub, ONE, TWO)
    text = f"{MISSPELT}\n{TWO.upper()}\nSomebody Else"
    (found,) = pub.client().post("/api/players/lists", data=text, content_type="application/octet-stream").json["lists"]
    assert [(it["is_new"], it["like"]) for it in found["entries"]] == [(True, [ONE]), (False, []), (True, [])]
    entries = [{"players": it["players"]} for it in found["entries"][1:]]
    added = pub.client().post("/api/players/import", json={"entries": entries}).json
    assert [it["name"] for it in added["players"]] == [ONE, TWO, "Somebody Else"]


def test_a_season_has_a_ladder_of_its_own_and_a_friendly_is_on_none(pub):
    win(pub, ONE, TWO)
    pub.client().post("/api/seasons", json={"name": "Spring"})
    win(pub, TWO, THREE)
    pub.client().post("/api/matches", json={"players": [ONE, TWO], "friendly": True})
    pub.play("result A=25 B=3")
    assert (ladder(pub), ladder(pub, season="")) == ({TWO: 1, THREE: 0}, {ONE: 1, TWO: 1, THREE: 0})
    assert [it["friendly"] for it in pub.client().get("/api/matches").json["matches"]] == [True, False, False]
