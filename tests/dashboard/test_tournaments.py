"""Tournaments on one computer's tables."""

import time

import pytest

from carromcam.backup.making import make_backup
from carromcam.backup.restoring import restore_backup
from carromcam.scoring.club import director
from tests.dashboard.manager import Manager
from tests.dashboard.tables import FIVE, FOUR, ONE, SIX, THREE, TWO, Pub

NAMES = (ONE, TWO, THREE, FOUR, FIVE, SIX)


@pytest.fixture
def pub(tmp_path, monkeypatch):
    monkeypatch.setattr(director, "RESULT_SHOWN_S", 0)
    with Pub(tmp_path / "data", tables=2) as pub:
        yield pub


@pytest.fixture
def manager(pub):
    return Manager(pub.client(), NAMES, pub.venue.follow).do("pair", "start")


def at_tables(pub):
    return [desk.match and list(desk.match.sheet.set_up.players) for desk in pub.venue.desks.values()]


def change(pub, table, **body):
    return pub.client().post(f"/api/matches/current/log?table={table}", json=body)


def played(pub):
    return {line["name"]: (line["won"], line["lost"]) for line in pub.client().get("/api/club").json["ladder"]}


def test_matches_go_to_free_tables_in_sittings_and_their_names_appear_there(pub, manager):
    assert at_tables(pub) == [[ONE, FOUR], [FIVE, TWO]]
    assert pub.view()["heading"][:3] == ["Table 1", "Night", "Round 1"]
    assert [(it["state"], it["table"]) for it in manager.fixtures][1:] == [("playing", "Table 2"), ("waiting", None)]
    change(pub, 2, do="play", play="result A=11 B=25")
    assert at_tables(pub) == [[ONE, FOUR], [THREE, SIX]]
    assert (manager.points[TWO], manager.points[FIVE]) == (2, 0)
    assert {it["table"] for it in pub.client().get("/api/matches").json["matches"]} == {"Table 2"}


def test_a_result_stays_on_its_table_long_enough_to_be_undone(pub, manager, monkeypatch):
    monkeypatch.setattr(director, "RESULT_SHOWN_S", 3600)
    change(pub, 2, do="play", play="result A=11 B=25")
    assert (at_tables(pub)[1], manager.points[TWO]) == ([FIVE, TWO], 2)
    change(pub, 2, do="undo")
    assert (manager.fixtures[1]["state"], manager.points[TWO], pub.at(2).desk.is_booked) == ("playing", 0, True)


def test_a_table_in_use_and_its_players_are_left_alone(pub):
    pub.start(ONE, "A visitor").play("white")
    manager = Manager(pub.client(), NAMES).do("pair", "start")
    assert at_tables(pub) == [[ONE, "A visitor"], [FIVE, TWO]]
    change(pub, 2, do="play", play="result A=11 B=25")
    assert [it["state"] for it in manager.fixtures] == ["waiting", "played", "playing"]


def test_nothing_else_can_be_started_on_a_booked_table(pub, manager):
    for url, body in (("/api/matches", {}), ("/api/practice", {"do": "start"})):
        assert "tournament's match" in pub.client().post(url, json=body).json["error"]
    assert pub.client().delete("/api/tables?table=2").status_code == 400


def test_names_that_were_swapped_at_the_table_take_their_scores_with_them(pub, manager):
    change(pub, 1, do="set_up", players=[FOUR, ONE])
    change(pub, 1, do="play", play="result A=25 B=3")
    assert (manager.fixtures[0]["score"], manager.points[FOUR]) == ([3, 25], 2)


@pytest.mark.parametrize("asked", [{"rules": "home"}, {"friendly": True}, {"players": [ONE, "A visitor"]}])
def test_the_rules_and_the_players_of_a_tournaments_match_cannot_be_changed_at_the_table(pub, manager, asked):
    before = pub.desk.match.sheet.set_up
    assert "tournament's match" in change(pub, 1, do="set_up", **asked).json["error"]
    assert pub.desk.match.sheet.set_up == before


def test_a_table_that_keeps_fixtures_waiting_is_named_and_can_be_cleared(pub):
    warm_up = pub.start("A visitor", "Another").play("white").desk.match
    manager = Manager(pub.client(), NAMES, pub.venue.follow).do("pair", "start")
    assert manager.shown["other_play"] == ["Table 1"]
    assert pub.client().post("/api/tables/clear?table=2", json={}).status_code == 400
    manager.post("/api/tables/clear?table=Table 1")
    assert (manager.shown["other_play"], pub.desk.is_booked, warm_up.removed) == ([], True, False)


@pytest.mark.parametrize(("table", "name"), [(2, "Window"), (1, "Bar")])
def test_a_plan_follows_its_table_to_another_name(pub, table, name):
    manager = Manager(pub.client(), NAMES, pub.venue.follow, tables=["Table 2"])
    pub.client().put(f"/api/tables?table={table}", json={"name": name})
    manager.do("pair", "start")
    assert at_tables(pub) == [None, [ONE, FOUR]]
    assert "tournament's match" in pub.client().put(f"/api/tables?table={table}", json={"name": "X"}).json["error"]


def test_a_tournament_on_paper_takes_no_table(pub):
    Manager(pub.client(), NAMES, pub.venue.follow, on_paper=True).do("pair", "start")
    assert at_tables(pub) == [None, None]


def test_a_deleted_tournament_stays_so_once_two_of_its_entrants_are_merged(pub, manager):
    ids = {it["name"]: it["id"] for it in pub.client().get("/api/players").json["players"]}
    manager.do("delete").post(f"/api/players/{ids[ONE]}/merge", into=ids[THREE])
    assert "have been merged" in pub.client().post(manager.url, json={"do": "bring_back"}).json["error"]


def test_a_card_takes_the_place_of_the_match_and_a_repeat_counts_once(pub, manager):
    first = manager.fixtures[0]
    pub.play("white")
    manager.card(first, (25, 3), key="once").card(first, (25, 3), key="once")
    assert (played(pub), at_tables(pub)[0]) == ({ONE: (1, 0), FOUR: (0, 1)}, [THREE, SIX])
    manager.card(first, (3, 25))
    assert (played(pub), manager.points[FOUR]) == ({FOUR: (1, 0), ONE: (0, 1)}, 2)
    assert [it["superseded"] for it in pub.client().get("/api/matches").json["matches"]] == [False, True, True]


@pytest.mark.parametrize("games", [[], [(7, 7)], [(90, 0)], [(25, 0), (25, 0)]])
def test_an_impossible_card_changes_nothing(manager, games):
    before = manager.shown
    answer = manager.client.post(manager.url, json={"do": "card", "fixture": manager.fixtures[0]["id"], "games": games})
    assert (answer.status_code, manager.shown) == (400, before)


def test_a_correction_reworks_the_standings_and_says_that_the_next_pairing_stands(pub):
    manager = Manager(pub.client(), NAMES).play_round()
    first, second = manager.fixtures[0], manager.do("pair", "start").fixtures
    match = pub.client().get(f"/api/matches/{first['match']}").json
    amend = {"do": "amend", "target": match["plays"][0]["id"], "play": "result A=7 B=25"}
    manager.post(f"/api/matches/{first['match']}/log", **amend)
    assert (manager.points[ONE], manager.points[FOUR], manager.fixtures) == (0, 2, second)
    assert [it["words"] for it in manager.shown["outdated"]] == [
        f"The result of {ONE} v {FOUR} changed after the pairing of Round 2, which stands."
    ]


def test_a_withdrawal_frees_the_table_and_a_removed_match_is_missed(pub, manager):
    manager.do("withdraw", entrant=manager.shown["entrants"][0]["id"])
    assert (manager.fixtures[0]["state"], manager.points[FOUR], at_tables(pub)[0]) == ("walkover", 2, [THREE, SIX])
    manager.post(f"/api/matches/{manager.fixtures[1]['match']}/remove")
    assert manager.fixtures[1]["state"] == "lost"
    manager.do("reopen", fixture=manager.fixtures[1]["id"])
    assert at_tables(pub)[1] == [FIVE, TWO]


def test_the_countdown_is_on_every_table_and_makes_the_board_in_play_the_last(pub, manager):
    manager.do("start_countdown")
    assert pub.view()["clocks"]["game_ends"] == manager.shown["countdown"]["ends_s"] > time.time() + 2600
    pub.play("white")
    manager.do("set_countdown", minutes=0)
    pub.desk.tick()
    assert pub.win_board("A").desk.match.state.winner == "A"
    pub.venue.follow()
    assert (at_tables(pub)[0], pub.view()["clocks"]["game_ends"]) == ([THREE, SIX], None)


def test_a_rename_shows_in_the_tournament_and_two_entrants_cannot_be_merged(pub, manager):
    ids = {it["name"]: it["id"] for it in pub.client().get("/api/players").json["players"]}
    manager.post(f"/api/players/{ids[ONE]}/rename", name="Player Uno")
    assert manager.fixtures[0]["names"] == at_tables(pub)[0] == ["Player Uno", FOUR]
    refused = pub.client().post(f"/api/players/{ids[TWO]}/merge", json={"into": ids[THREE]})
    assert "Both are entered" in refused.json["error"]
    again = pub.client().post(f"{manager.url}/entries", json={"entries": [{"players": [{"name": "player uno"}]}]})
    assert "entered already" in again.json["error"]


def test_a_tournament_that_was_left_lets_go_of_its_tables_until_a_manager_goes_on(pub, manager, monkeypatch):
    match = pub.play("white").desk.match
    with monkeypatch.context() as later:
        later.setattr(director, "RESTING_AFTER_S", -1)
        pub.venue.follow()
        assert (manager.shown["state"], at_tables(pub)) == ("resting", [None, None])
    assert (manager.do("carry_on").shown["state"], pub.desk.match) == ("playing", match)


def test_it_goes_on_from_a_backup(pub, manager, tmp_path):
    manager.card(manager.fixtures[0], (25, 3))
    change(pub, 2, do="play", play="board A 7")
    make_backup(tmp_path / "data", str(tmp_path / "club.zip"), with_videos=False)
    restore_backup(tmp_path / "club.zip", tmp_path / "new", replace=False)
    with Pub(tmp_path / "new") as restored:
        assert (restored.client().get(manager.url).json, at_tables(restored)) == (manager.shown, at_tables(pub))
        assert (restored.at(2).desk.match.state.score.A, restored.at(2).desk.is_booked) == (7, True)


def test_doubles_at_icf_rules_to_a_champion(pub):
    names = [f"Player {n}" for n in range(8)]
    manager = Manager(pub.client(), names, doubles=True, rules="icf", system="knock_out").do("pair", "start")
    assert at_tables(pub)[0] == [names[0], names[6], names[1], names[7]]
    assert "finish it first" in pub.client().get(f"{manager.url}/sol").json["error"]
    manager.do("unpair", round=1, confirmed=True).play_round().play_round().do("finish")
    assert (manager.shown["champion"], manager.fixtures[0]["score"]) == ("Player 0 & Player 1", [2, 0])
    assert pub.client().get(f"{manager.url}/sol").json[1]["system"] == "knockout"
