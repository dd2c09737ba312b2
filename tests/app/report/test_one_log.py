"""An uploaded match has one log, counts once, and is changed only by those who may."""

import pytest

from carromcam.dashboard.report.pages import value_in
from carromcam.scoring.log.events import Amend, Delete, Insert, Remove, SetUp
from carromcam.scoring.rules.settings import CLUB, HOME, with_settings
from carromcam.scoring.text.notation import read_play
from carromcam.scoring.text.typed_games import write_game
from tests.app.report.club import own_store, uploaded
from tests.dashboard.tables import ONE, THREE, TWO
from tests.scoring.filmed import filmed, game

GAME = game("uploaded")
ONE_BOARD = with_settings(CLUB, {"board_limit": 1})


def shown(client, url):
    return value_in(client.get(f"{url}page/data.js").text)


def editing(client, url):
    return shown(client, url)["editing"]["matches"][0]


def correct(client, url, **body):
    return client.post(f"{url}matches/0", json=body)


def add(client, url, **body):
    return client.post(f"{url}matches/0/history", json=body)


def history(pub):
    return [match["id"] for match in pub.client().get("/api/matches").json["matches"]]


def added(pub, match, client=None):
    url = uploaded(pub, match, client)
    assert add(pub.client(), url).json == {"same_game": None}
    return url, pub.store.match(match.id)


def test_club_and_replay_correct_show_and_export_one_log_which_outlives_the_upload(pub):
    client, (url, match) = pub.client(), added(pub, filmed(GAME[:6]))
    first, second = (row.id for row in match.sheet.rows[:2])
    client.post(f"/api/matches/{match.id}/log", json={"do": "amend", "target": first, "play": "striker"})
    assert editing(client, url)["undo"] == "the correction of stroke 1"
    assert correct(client, url, do="amend", play=second, line="queen").json == {"consequences": {}}
    assert [row.play.pocketed for row in match.sheet.rows[:2]] == [("striker",), ("queen",)]
    live = f"/replay/matches/{match.id}/"
    for name in ("match.txt", "match.json", "strokes.csv", "players.csv"):
        assert client.get(url + name).text == client.get(live + name).text
    assert client.delete(url).status_code == 200
    assert (history(pub), client.get(f"{live}match.txt").text) == ([match.id], write_game(match.sheet))
    assert client.get(live).status_code == 200


@pytest.mark.parametrize("in_history", [False, True])
def test_a_refusal_changes_nothing_and_a_repeat_counts_once(pub, in_history):
    client, match = pub.client(), filmed(GAME[:6])
    url = added(pub, match)[0] if in_history else uploaded(pub, match)
    version, save = editing(client, url)["version"], {"do": "insert", "time_s": match.events[2].video_s + 1}
    assert correct(client, url, **save, line="queen queen", key="a").status_code == 400
    assert correct(client, url, **save, line="-", key="a", after="an older version").status_code == 409
    assert editing(client, url)["version"] == version
    for _ in range(3):
        assert correct(client, url, **save, line="-", key="a", after=version).status_code == 200
    assert len(shown(client, url)["matches"][0]["plays"]) == 7
    correct(client, url, do="set_up", players=[ONE, TWO])
    for _ in range(3):
        assert correct(client, url, do="undo", key="b").status_code == 200
    assert editing(client, url)["undo"] == "the added stroke 3: nothing"


def test_undo_names_each_change_and_stops_at_the_cameras_strokes(pub):
    client, match = pub.client(), filmed(GAME[:6])
    url, _ = added(pub, match)
    correct(client, url, do="set_up", players=[ONE, TWO])
    correct(client, url, do="delete", play=match.sheet.rows[3].id)
    for words in ("the removal of stroke 4", "the change of names or rules"):
        assert editing(client, url)["undo"] == words
        assert correct(client, url, do="undo").status_code == 200
    assert (editing(client, url)["undo"], correct(client, url, do="undo").status_code) == (None, 400)
    assert client.get(f"{url}match.txt").text == write_game(match.sheet)


def test_a_preview_says_how_the_result_would_change_and_changes_nothing(pub):
    client, (url, match) = pub.client(), added(pub, filmed(GAME, rules=ONE_BOARD))

    def preview(**body):
        return correct(client, url, **body, preview=True).json["consequences"]

    assert preview(do="set_up", players=[ONE, TWO]) == {}
    correct(client, url, do="set_up", players=[ONE, TWO])
    events, winner = match.events, {"A": ONE, "B": TWO}[match.state.winner]
    assert "changes the result" in preview(do="set_up", players=[TWO, ONE])["result"]
    words = preview(do="delete", play=match.sheet.rows[-1].id)["result"]
    assert (f"from “{winner} won" in words, words.endswith("to “unfinished”."), match.events) == (True, True, events)


def test_changes_that_an_older_release_kept_out_of_the_history_are_offered(pub):
    client, (url, match) = pub.client(), added(pub, filmed(GAME[:8]))
    ids = [row.id for row in match.sheet.rows]
    match.record(Amend(ids[0], read_play("striker")))
    with own_store(pub, url) as store:
        own = store.match(match.id)
        own.record(SetUp(CLUB, False, (ONE, THREE))), own.record(Delete(ids[7]))
        for _ in range(2):
            own.record(Amend(ids[1], read_play("queen")))
            own.record(Insert(ids[3], read_play("jumped_white")), video_s=match.events[3].video_s + 1)
    assert client.get(f"{url}match.txt").text == write_game(match.sheet)
    assert client.get(f"{url}matches/0/missed.txt").text == write_game(own.sheet)
    *wanted, unwanted = editing(client, url)["missed"]["changes"]
    assert [change["words"] for change in wanted] == [
        f"Make it singles, by Club rules, with {ONE}, {THREE}",
        "Delete stroke 8",
        "Make stroke 2 “queen”",
    ]
    for change in wanted:
        assert correct(client, url, do="missed", play=change["id"]).status_code == 200
    assert (match.sheet.set_up.players, len(match.sheet.rows)) == ((ONE, THREE), 7)
    assert [row.play.pocketed for row in match.sheet.rows[:2]] == [("striker",), ("queen",)]
    correct(client, url, do="missed", play=unwanted["id"])
    assert (match.sheet.rows[3].play.jumped, editing(client, url)["missed"]) == (("white",), None)
    correct(client, url, do="undo")
    assert editing(client, url)["missed"]["changes"] == [unwanted]
    assert pub.player().delete(f"{url}matches/0/missed").status_code == 403
    client.delete(f"{url}matches/0/missed")
    assert editing(client, url)["missed"] is None


def test_a_game_that_the_table_scored_is_added_again_only_if_the_manager_says_so(pub):
    client, live, copy = pub.client(), filmed(GAME, pub.store.start_match), filmed(GAME[3:], seed=1)
    url = uploaded(pub, copy)
    assert (add(client, url).json["same_game"]["id"], history(pub)) == (live.id, [live.id])
    for choice in ({"anyway": True}, {"anyway": True}, {}):
        assert add(client, url, **choice).json == {"same_game": None}
    assert history(pub) == [copy.id, live.id]


def test_a_copy_may_count_instead_and_a_removed_match_is_brought_back_by_adding_it(pub):
    client, (url, part), whole = pub.client(), added(pub, filmed(GAME[:9])), filmed(GAME, seed=1)
    add(client, uploaded(pub, whole), instead_of=part.id)
    assert (part.removed, editing(client, url)["in_history"]) == (True, False)
    assert (add(client, url).json["same_game"]["id"], part.removed) == (whole.id, True)
    pub.store.match(whole.id).record(Remove(removed=True))
    assert (add(client, url).json, part.removed) == ({"same_game": None}, False)


def test_a_player_changes_only_their_own_upload_and_only_until_it_is_in_the_history(pub):
    owner, other, manager, match = pub.player(), pub.player("192.0.2.10"), pub.manager(), filmed(GAME[:4])
    url, names = uploaded(pub, match, owner), {"do": "set_up", "players": [ONE, TWO]}
    refused = [
        correct(other, url, **names),
        other.delete(url),
        other.delete(f"{url}jobs"),
        other.post(f"{url}jobs/highlights.mp4", json={}),
        other.put(f"{url}parts/0?offset=0", data=b"x"),
        add(owner, url),
    ]
    assert (editing(other, url)["may_change"], editing(other, url)["players"]) == (False, [])
    assert correct(owner, url, **names).status_code == add(manager, url).status_code == 200
    refused += [correct(owner, url, do="undo"), owner.delete(url)]
    assert {(answer.status_code, answer.json["error"][:18]) for answer in refused} == {(403, "Only a manager may")}
    assert pub.store.match(match.id).sheet.set_up.players == (ONE, TWO)
    assert correct(manager, url, do="undo").status_code == manager.delete(url).status_code == 200
    assert owner.delete(uploaded(pub, filmed(GAME[:4]), owner)).status_code == 200


def test_house_rules_are_named_so_and_a_home_game_has_its_winner(pub):
    client, home = pub.client(), filmed(game("at home", rules=HOME))
    assert shown(client, uploaded(pub, filmed(GAME[:2], rules=ONE_BOARD)))["matches"][0]["about"][0] == "House rules"
    url = uploaded(pub, home)
    correct(client, url, do="set_up", rules=HOME.name, players=[ONE, TWO])
    content = shown(client, url)["matches"][0]
    (winner,) = (side["name"] for side in content["sides"] if side["won"] and side["score"] == 1)
    assert (content["result"], content["boards"][0]["name"]) == (f"Won by {winner}", "Game 1")
    assert f"Won by {winner}" in client.get(f"{url}card.html").text


def test_the_card_has_whole_names(pub):
    names = tuple(f"{'Venkatanarasimha ' * 3}{end}" for end in ("Senior", "Junior"))
    card = pub.client().get(f"{uploaded(pub, filmed(GAME, rules=ONE_BOARD, players=names))}card.html").text
    assert (names[0] in card, names[1] in card, "…" in card) == (True, True, False)
