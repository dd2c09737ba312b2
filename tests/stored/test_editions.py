"""A match keeps the rulings that it was played under.

`icf-edition-1/` was written by the program that knew only that edition, at commit ea8c32c. In its table's match A
pockets three coins and then fouls with the striker: two dues leave 8 white, where one would leave 7. In its upload A
fouls so with no coin down.
"""

import json
import shutil
from pathlib import Path

import pytest

from carromcam.backup.restoring import restore_backup
from carromcam.scoring.errors import RulesError
from carromcam.scoring.rules.settings import ICF
from carromcam.scoring.text.typed_games import read_game
from tests.app.hall.evening import Evening
from tests.app.report.club import club_with_reports
from tests.dashboard.tables import ONE, THREE, Pub

FROZEN = Path(__file__).with_name("icf-edition-1")
LOG = (FROZEN / "log.json").read_bytes()
LOG_TOPIC = "carromcam/v1/tables/table-1/log"
MATCH = json.loads(LOG)["entries"][0]["event"]["match"]
PLAYS = ("white white white", "striker foul")
THEN, NOW = 8, 7


@pytest.fixture(params=["as it lay", "restored"])
def data(request, tmp_path):
    if request.param == "restored":
        restore_backup(FROZEN / "backup.zip", tmp_path, replace=False)
    else:
        shutil.unpack_archive(FROZEN / "backup.zip", tmp_path)
    return tmp_path


@pytest.fixture
def pub(data):
    with club_with_reports(data) as pub:
        yield pub


def whites(party, match_id):
    return party.app.test_client().get(f"/api/matches/{match_id}").json["state"]["on_board"]["white"]


def post(pub, route, **body):
    answer = pub.client().post(route, json=body)
    assert answer.status_code == 200, answer.text
    return answer.json


def test_the_tables_match_keeps_its_ruling_and_its_name(pub):
    assert whites(pub, MATCH) == THEN
    assert "ICF laws" in pub.client().get("/api/view").text
    assert "ICF laws" in pub.client().get(f"/replay/matches/{MATCH}/page/data.js").text
    assert pub.play("black black black", "striker foul").desk.match.state.board.black == THEN


def test_only_choosing_its_rules_again_scores_it_anew(pub):
    log = f"/api/matches/{MATCH}/log"
    post(pub, log, do="set_up", players=[ONE, THREE])
    assert whites(pub, MATCH) == THEN
    post(pub, log, do="set_up", rules="icf")
    assert whites(pub, MATCH) == NOW
    post(pub, log, do="undo")
    assert whites(pub, MATCH) == THEN


def test_a_rematch_gets_the_corrected_ruling(pub):
    offered = pub.client().get("/api/rules").json
    assert (offered["next"], set(offered["choices"])) == ("icf", {"home", "club", "icf"})
    rematch = post(pub, "/api/matches", breaker="B")["match"]
    assert pub.play(*PLAYS).desk.match.state.rules == ICF
    assert (whites(pub, MATCH), whites(pub, rematch)) == (THEN, NOW)


def test_asking_for_icf_at_the_start_goes_on_with_the_unfinished_match(pub):
    assert not pub.desk.ask_for(ICF, None)
    assert (pub.desk.match.id, pub.desk.next_set_up.rules) == (MATCH, ICF)


def test_an_upload_keeps_its_ruling_when_it_is_renamed_and_added_to_the_history(pub):
    (video,) = pub.client().get("/replay/videos/").json["videos"]
    url = f"/replay/videos/{video['id']}"
    post(pub, f"{url}/matches/0", do="set_up", players=[ONE, THREE])
    post(pub, f"{url}/matches/0/history")
    export = pub.client().get(f"{url}/match.json").json
    assert (export["rules"], export["edition"], export["house_rules"], export["state"]["owed"]["A"]) == (
        "icf",
        1,
        {},
        2,
    )
    (adopted,) = set(pub.store.match_ids()) - {MATCH}
    assert pub.store.match(adopted).state.board.owed.A == 2


def test_a_new_export_names_the_edition_and_an_old_one_can_be_told(pub):
    exported = pub.client().get(f"/replay/matches/{MATCH}/match.txt").text
    old = (FROZEN / "match.txt").read_text()
    assert [read_game(text).state.board.white for text in (exported, f"edition: 1\n{old}", old)] == [THEN, THEN, NOW]


@pytest.mark.parametrize("text", ["edition: 3\nrules: icf", "edition: 3", "edition: 0", "edition: first"])
def test_a_typed_game_of_an_unknown_edition_is_refused(text):
    with pytest.raises(RulesError, match=r"line 1: .* no edition .*: give 1"):
        read_game(text)


def test_the_halls_match_keeps_its_ruling(data):
    with Evening(data) as evening:
        assert whites(evening.hall("."), MATCH) == THEN


def test_a_new_hall_takes_both_editions_from_an_upgraded_table_and_keeps_them(data):
    with Evening(data) as evening:
        evening.hall()
        rematch = evening.table("Table 1", ".").start(rules="icf").play(*PLAYS).desk.match.id
        evening.settle(30)
    with Evening(data) as evening:
        hall = evening.hall()
        assert (whites(hall, MATCH), whites(hall, rematch)) == (THEN, NOW)


def test_a_hall_scores_an_older_tables_log_as_that_table_did(tmp_path):
    with Evening(tmp_path) as evening:
        hall = evening.hall()
        evening.publish(LOG_TOPIC, LOG)
        evening.settle()
        assert whites(hall, MATCH) == THEN


def test_a_hall_takes_no_match_of_an_edition_that_it_does_not_know(tmp_path):
    with Evening(tmp_path) as evening:
        hall = evening.hall()
        evening.publish(LOG_TOPIC, LOG.replace(b'"name":"icf"', b'"name":"icf","edition":3'))
        evening.settle()
        assert not hall.store.has_match(MATCH)
        assert "unknown" in str(hall.notices)


def test_stores_that_name_editions_are_still_read(tmp_path):
    """`both-editions.zip` is the same table and hall after an upgrade and a rematch."""
    restore_backup(FROZEN.with_name("both-editions.zip"), tmp_path, replace=False)
    with Pub(tmp_path) as pub, Evening(tmp_path) as evening:
        for party in (pub, evening.hall(".")):
            assert [whites(party, match_id) for match_id in pub.store.match_ids()] == [NOW, THEN]
