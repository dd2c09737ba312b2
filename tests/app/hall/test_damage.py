"""A changed byte in a table's store or a hall's is noticed, and what can be worked out again is."""

import json
import sqlite3
from contextlib import closing

import pytest

from carromcam.hall.publisher import HEARTBEAT_S
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.practice import Round
from carromcam.scoring.rules.settings import ICF
from carromcam.scoring.storage.store import Store
from tests.dashboard.tables import FOUR, ONE, THREE, TWO
from tests.scoring.test_club import played


@pytest.fixture(params=["table", "hall"])
def shut(request, evening):
    """A store that has been closed, with two matches and a best."""
    hall, pub = evening.hall(), evening.table("1")
    pub.start(ONE, TWO).win_match("A").start(ONE, THREE).win_match("A")
    with pub.desk.changing():
        pub.desk.club.keep_round(Round("round", ONE, 1.0).with_stroke(19, striker=True))
    evening.settle(HEARTBEAT_S)
    assert hall.club.memory() == pub.desk.club.memory()
    hall.store.close(), pub.store.close()
    return hall.store if request.param == "hall" else pub.store


def execute(store, script):
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(f"DROP TRIGGER IF EXISTS no_update; {script}")


def reopened(store):
    return type(store)(store.path.parent)


def remembered(store):
    with reopened(store) as again:
        return Club(again).memory()


def page_of(store, name):
    with closing(sqlite3.connect(store.path)) as database:
        return 4096 * (database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()[0] - 1)


def overwrite(store, offset, content):
    with store.path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def rename_a_result(store):
    content = store.path.read_bytes()
    match_id = remembered(store).recent[0].match_id.encode()
    overwrite(store, content.index(match_id, page_of(store, "results")), b"!")


SPOILT_RESULTS = {
    "the loser wins": """UPDATE results SET result = replace(result, '"winner": "A"', '"winner": "B"')""",
    "no JSON": "UPDATE results SET result = substr(result, 2)",
    "no text": "UPDATE results SET result = CAST(x'ff' || result AS TEXT)",
    "from the future": "UPDATE results SET position = 99999",
    "a row is gone": "DELETE FROM results WHERE position = (SELECT min(position) FROM results)",
    "an older shape": "UPDATE results SET result = json_remove(result, '$.removed'), checksum = NULL",
    "its index differs": rename_a_result,
    "its page is lost": lambda store: overwrite(store, page_of(store, "results"), b"\xff" * 4096),
}


def test_cached_results_are_rebuilt_from_the_log(shut, monkeypatch):
    right = remembered(shut)
    for name, spoil in SPOILT_RESULTS.items():
        spoil(shut) if callable(spoil) else execute(shut, spoil)
        assert remembered(shut) == right, name
        with monkeypatch.context() as patch, reopened(shut) as store:
            patch.setattr(store, "match", None)
            assert (Club(store).memory(), store.run("PRAGMA integrity_check")) == (right, [("ok",)]), name


def test_every_column_of_an_event_is_checked(shut):
    match_id, sound = remembered(shut).recent[0].match_id, shut.path.read_bytes()
    changes = ["wall_s = wall_s + 1", "video_s = 4.3", "source = 'camera'", "action = x'00'", "wall_s = 'now'"]
    for change in changes + ["key = 'k'", "position = -position", "evidence = '1'"] * isinstance(shut, Store):
        shut.path.write_bytes(sound)
        execute(shut, f"UPDATE events SET {change} WHERE sequence = 1")
        with reopened(shut) as store, pytest.raises(StoreError, match="is damaged"):
            store.match(match_id)


def test_a_damaged_round_is_no_best(shut):
    sound = shut.path.read_bytes()
    assert remembered(shut).bests == ((ONE, 2, 1.0),)
    for change in ("cleared_in = 1", "steps = '[[2'", "player = 'x'", "started_s = 'x'"):
        shut.path.write_bytes(sound)
        execute(shut, f"UPDATE rounds SET {change}")
        assert remembered(shut).bests == (), change


def test_a_damaged_setting_is_forgotten(tmp_path):
    with Store(tmp_path) as store:
        store.keep("house_rules", json.dumps({"rules": ICF.name, "settings": {"queen_points": 5}}))
        assert "house" in Desk(store).next_match.rule_choices
        store.run("UPDATE kept SET value = substr(value, 2)")
        assert "house" not in Desk(store).next_match.rule_choices


def test_a_match_that_is_damaged_at_the_hall_holds_up_no_other(evening):
    hall, pub = evening.hall(), evening.table("1").start(ONE, TWO).play("white")
    evening.settle(), evening.cut(hall), hall.store.close()
    execute(hall.store, "UPDATE events SET wall_s = 0")
    pub.play("white").start(THREE, FOUR).win_match()
    hall = evening.hall()
    assert hall.club.results()[0] == pub.desk.club.results()[0]
    assert "damaged in the hall's store" in hall.notices[0]


def test_a_damaged_index_does_not_hide_the_end_of_a_match(tmp_path):
    with Store(tmp_path) as store:
        match = played(ONE, TWO, store=store)
        right = Club(store).memory()
    page = page_of(store, "sqlite_autoindex_events_2")
    overwrite(store, store.path.read_bytes().index(match.id.encode(), page), b"z")  # The last event's entry.
    assert remembered(store) == right
    with reopened(store) as again, pytest.raises(StoreError, match="is damaged"):
        again.match(match.id)
