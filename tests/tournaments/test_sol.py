import json
import zipfile
from dataclasses import replace

import pytest

from carromcam.scoring.club import tournament as t
from carromcam.scoring.club.exchange.lists import read_lists
from carromcam.scoring.club.exchange.sol_export import sol_dump
from carromcam.scoring.club.players.roster import Roster
from tests.dashboard.manager import Manager
from tests.dashboard.tables import AWKWARD, Pub
from tests.scoring.tournaments import Played, seeded
from tests.tournaments.sol import assert_same_standings, loaded_by_sol, run

pytestmark = pytest.mark.system


def exported(played, path):
    path.write_text(sol_dump(played.now, played.outcomes, Roster()), "utf-8")
    return path


def test_sol_has_our_standings_for_fifty_tournaments_with_byes_and_draws(tmp_path):
    all_played = list(map(seeded, range(50)))
    loaded = loaded_by_sol(*(exported(played, tmp_path / f"{n}.sol") for n, played in enumerate(all_played)))
    lines = []
    for played, stages in zip(all_played, loaded, strict=True):
        tables = t.standings(played.now, played.outcomes)
        assert len(stages) == len(tables) + played.now.plan.has_knock_out
        for theirs, ours in zip(stages, tables, strict=False):
            lines += ours
            assert_same_standings(
                theirs, [it._asdict() | {"name": played.now.entrants[it.entrant_id].name} for it in ours]
            )
        for stage in stages[len(tables) :]:
            assert stage["worked_out"] == stage["sent"]
    assert min(sum(it.byes for it in lines), sum(it.drawn for it in lines)) > 50


def test_a_rematch_loads_and_a_third_meeting_is_refused(tmp_path):
    assert loaded_by_sol(exported(Played(0, 4, swiss_rounds=6).play(mishaps=False), tmp_path / "twice.sol"))
    with pytest.raises(t.TournamentError, match="three times"):
        exported(Played(0, 2, swiss_rounds=3).play(mishaps=False), tmp_path / "thrice.sol")


def test_pairs_come_back_from_a_dump_that_sol_wrote(tmp_path):
    played = Played(0, 4, doubles=True, swiss_rounds=2).play(mishaps=False)
    dump = json.loads(sol_dump(played.now, played.outcomes, Roster()))
    dump[0]["players"] = [it | {"agreedprivacy": "A"} for it in dump[0]["players"]]
    (tmp_path / "pairs.sol").write_text(json.dumps(dump))
    loaded_by_sol(tmp_path / "pairs.sol")
    (found,) = read_lists((tmp_path / "pairs.sol.gz").read_bytes(), doubles=True)
    pairs = {replace(played.now.entrants["e1"], players=entry.players).name.lower() for entry in found.entries}
    assert (found.title, found.notes) == ("Night 0, 2027-01-08", [])
    assert pairs == {it.name.lower() for it in played.now.entrants.values()}


def test_names_that_sol_scrambles_for_privacy_are_pointed_out(tmp_path):
    dump = json.loads(sol_dump((played := Played(0, 2, swiss_rounds=1).play()).now, played.outcomes, Roster()))
    dump[0]["players"][0]["agreedprivacy"] = "N"
    (tmp_path / "private.sol").write_text(json.dumps(dump))
    loaded_by_sol(tmp_path / "private.sol")
    assert "scrambles" in read_lists((tmp_path / "private.sol.gz").read_bytes(), doubles=False)[0].notes[0]


def test_awkward_names_go_through_soladmin_and_its_guids_go_back_to_it(tmp_path):
    with Pub(tmp_path / "first") as pub:
        manager = Manager(pub.client(), (*AWKWARD, "W" * 99, "No"), swiss_rounds=1).play_round().do("finish")
        with zipfile.ZipFile(tmp_path / "ours.zip", "w") as archive:
            archive.writestr("everything.sol", pub.client().get(f"{manager.url}/sol").data)
    run("soladmin", "create-config", "-p", "only-for-this-test", "-d", tmp_path, "sol.ini", folder=tmp_path)
    run("soladmin", "initialize-db", "--use-default-alembic-dir", "sol.ini", folder=tmp_path)
    run("soladmin", "restore", "sol.ini", tmp_path / "ours.zip", folder=tmp_path)
    run("soladmin", "backup", "sol.ini", tmp_path / "theirs.zip", folder=tmp_path)
    with Pub(tmp_path / "second") as pub:
        sent = {"data": (tmp_path / "theirs.zip").read_bytes(), "content_type": "application/octet-stream"}
        entries = [
            {"players": it["players"]}
            for it in pub.client().post("/api/players/lists", **sent).json["lists"][0]["entries"]
        ]
        manager = Manager(pub.client(), (), swiss_rounds=1)
        manager.post(f"{manager.url}/entries", entries=entries)
        header = pub.client().get(f"{manager.play_round().do('finish').url}/sol").json[0]
    assert len(entries) == 6
    assert "No" in {it["players"][0]["name"] for it in entries}
    assert {it["guid"] for it in header["players"]} == {it["players"][0]["sol_guid"] for it in entries}
