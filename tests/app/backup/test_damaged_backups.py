"""Backup and restore name what is damaged, and save all the rest."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from carromcam.hall.publisher import HEARTBEAT_S
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.rules.settings import CLUB, with_settings
from carromcam.scoring.storage import hall_store
from carromcam.scoring.storage.store import FILE_NAME, Store
from tests.app.backup.test_backup import logs
from tests.app.hall.evening import Evening, results
from tests.scoring.table import go_on

STORE = Path("table", FILE_NAME)
PAGE_BYTES = 4096


@pytest.fixture(autouse=True)
def whole(carromcam):
    """Three finished matches, newest first, over several pages."""
    with Store(STORE.parent) as store:
        for name, last in (("Asha", "concede_match B"), ("Bilal", "concede_match A"), ("Chitra", "concede_match B")):
            go_on(store.start_match(players=(name, "Dev")), f"white | {'- | ' * 12}{last}")
        desk = Desk(store)
        desk.next_match.keep_house_rules(with_settings(CLUB, {"target_points": 29}))
        desk.start_round("Esi")
        desk.set_round(desk.practice.with_stroke(19, striker=False))
    return logs("table")


def change_a_byte(path, text):
    content = path.read_bytes()
    at = content.rindex(text) + len(text) - 1
    path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])


def there_and_back(carromcam, folder="table", to="new"):
    Path("b.zip").unlink(missing_ok=True)
    return carromcam("backup", "b.zip", "--data", folder), carromcam("restore", "b.zip", "--data", to)


@pytest.mark.parametrize(("spoilt", "name"), [(0, "Chitra"), (1, "Bilal")], ids=["the latest", "an earlier one"])
@pytest.mark.parametrize(
    "change",
    ["action = replace(action, 'concede', 'concedf')", "wall_s = wall_s + 1", "match_id = match_id || '0'"],
)
def test_a_changed_event_is_named_and_its_match_left_out(carromcam, whole, spoilt, name, change):
    last = whole[spoilt][-1]
    if change.startswith("match_id"):  # In the row and not in its indexes, as a bad disk would.
        change_a_byte(STORE, f"{last.id}{last.match_id}".encode())
    else:
        with closing(sqlite3.connect(STORE)) as database:
            ((guard,),) = database.execute("SELECT sql FROM sqlite_master WHERE name = 'no_update'")
            database.executescript(
                f"DROP TRIGGER no_update; UPDATE events SET {change} WHERE id = '{last.id}'; {guard}"
            )
    for result in there_and_back(carromcam, to="table"):
        assert (result.exit_code, "table's 2 matches" in result.stdout) == (1, True)
        assert f"('{name}', 'Dev')." in result.stderr
    assert logs("table") == [log for log in whole if log is not whole[spoilt]]
    with Store(STORE.parent) as store:
        assert len(Desk(store).club.results()) == 2
    assert [(it.exit_code, it.stderr) for it in there_and_back(carromcam)] == [(0, "")] * 2


def test_a_damaged_match_does_not_replace_the_same_one_whole(carromcam, whole):
    shutil.copytree("table", "new")
    change_a_byte(STORE, b'"side": "A')
    _, restored = there_and_back(carromcam)
    assert (restored.exit_code, "play in 1 of its matches" in restored.stderr, logs("new")) == (1, True, whole)


def test_changed_results_are_named_and_worked_out_again(carromcam, whole):
    with Store(STORE.parent) as store:
        right = Desk(store).club.results()
    change_a_byte(STORE, b'"winner": "B')
    for result in there_and_back(carromcam):
        assert (result.exit_code, "damaged in its cached results" in result.stderr) == (0, True)
    with Store(Path("new")) as store:
        assert Desk(store).club.results() == right


@pytest.mark.parametrize(
    ("text", "named"), [(b"Esi", "1 practice round"), (b'house_rules{"rules": "club', "the house rules")]
)
def test_other_damage_is_named(carromcam, whole, text, named):
    change_a_byte(STORE, text)
    assert [(it.exit_code, named in it.stderr) for it in there_and_back(carromcam)] == [(1, True)] * 2
    assert logs("new") == whole


def test_whichever_page_is_lost_each_match_comes_back_whole_or_is_missed_aloud(carromcam, whole):
    content, kept = STORE.read_bytes(), set()
    for at in range(PAGE_BYTES, len(content), PAGE_BYTES):
        Path(folder := str(at)).mkdir()
        Path(folder, FILE_NAME).write_bytes(content[:at] + bytes(PAGE_BYTES) + content[at + PAGE_BYTES :])
        saved, restored = there_and_back(carromcam, folder, to=folder)
        back = logs(folder)
        assert (saved.exit_code, all(log in whole for log in back)) == (1, True)
        assert back == whole or (restored.exit_code, "left out" in restored.stderr) == (1, True)
        kept.add(len(back))
    assert kept >= {2, 3}


def test_a_hall_fetches_a_damaged_match_again(carromcam):
    with Evening(Path()) as evening:
        hall = evening.hall()
        evening.table("1")
        evening.settle(HEARTBEAT_S)
        right = results(hall)
    change_a_byte(Path("hall", hall_store.FILE_NAME), b'"side": "A')
    assert [(it.exit_code, "'Bilal'" in it.stderr) for it in there_and_back(carromcam, "hall")] == [(1, True)] * 2
    with Evening(Path()) as evening:
        hall = evening.hall("new")
        assert len(results(hall)) == 2
        evening.table("1")
        evening.settle(HEARTBEAT_S)
        assert results(hall) == right


def test_an_emptied_store_is_neither_played_on_nor_saved_and_a_backup_brings_it_back(carromcam, whole):
    carromcam("backup", "good.zip", "--data", "table")
    STORE.write_bytes(b"")
    for words in (("live", "--camera", "none", "--port", 0, "--no-browser"), ("backup", "b.zip")):
        result = carromcam(*words, "--data", "table")
        assert (result.exit_code, result.stderr.startswith(f"{STORE} is empty")) == (1, True)
    assert (STORE.read_bytes(), Path("b.zip").exists()) == (b"", False)
    assert (carromcam("restore", "good.zip", "--data", "table").exit_code, logs("table")) == (0, whole)


def test_an_emptied_store_does_not_stop_the_other_being_saved(carromcam, whole):
    Path("table", hall_store.FILE_NAME).touch()
    saved, restored = there_and_back(carromcam)
    assert (saved.exit_code, "hall.sqlite3 is empty" in saved.stderr) == (1, True)
    assert (restored.exit_code, logs("new")) == (0, whole)
