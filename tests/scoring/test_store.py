import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.codec import ACTIONS
from carromcam.scoring.log.events import Amend, Pause, Undo
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import ICF, with_settings
from carromcam.scoring.storage import schema
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.scoring.terms import Flag, Kind, Seat, Source
from tests.scoring.table import LATER_ACTIONS, go_on, position

VERSION_1 = Path(__file__).parents[1] / "stored" / "matches-v1.sqlite3"


@pytest.fixture
def old_store(tmp_path):
    return Path(shutil.copyfile(VERSION_1, tmp_path / FILE_NAME))


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_match_comes_back_exactly(tmp_path):
    with Store(tmp_path / "new folder? 100%") as store:
        assert store.latest_match() is None
        first = store.start_match()
        match = store.start_match(with_settings(ICF, {"target_points": 29}), doubles=True)
        seen = Stroke((Kind.WHITE,), (Kind.QUEEN,), frozenset({Flag.OFF_BASELINE}), False, Seat.TOP, True, (Stroke(),))
        event = match.record(seen, source=Source.SENSOR, video_s=4.2, key="'); DROP TABLE events;", evidence=["ক", 1])
        match.record(Amend(event.id, Stroke()))
        go_on(match, "striker").record(Undo())
    with Store(tmp_path / "new folder? 100%") as store:
        again = store.latest_match()
        assert (again.events, again.sheet, store.match_ids()) == (match.events, match.sheet, [match.id, first.id])
        assert again.record(seen, key=event.key) == event
        assert again.can_redo


def test_the_users_data_folder_is_the_default(tmp_path, monkeypatch):
    monkeypatch.setattr("carromcam.scoring.storage.store.user_data_path", lambda name, appauthor: tmp_path / name)
    with Store() as store:
        assert store.path == tmp_path / "carromcam" / FILE_NAME


def test_the_first_format_is_still_read(old_store):
    with Store(old_store.parent) as store:
        match = store.latest_match()
        assert {type(event.action) for event in match.events} == {
            ACTIONS[name] for name in ACTIONS.keys() - LATER_ACTIONS
        } - {Pause}
        assert match.state.boards == (("B", 4), ("B", 12))
        assert (match.state.winner, match.state.rules.target_points) == ("A", 29)
        assert not any(row.problem for row in match.sheet.rows)


def test_a_migration_runs_once_and_wholly_or_not_at_all(old_store, monkeypatch):
    step = ("CREATE TABLE notes (text)",)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step, ("not a statement",)])
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT._replace(migrations=schema.MIGRATIONS))
    with pytest.raises(StoreError):
        Store(old_store.parent)
    schema.MIGRATIONS.pop()
    for _ in range(2):
        with Store(old_store.parent) as store:
            assert store.latest_match().state.winner == "A"


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer carromcam"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "another program's"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"S"), "is damaged"),
        (lambda path: (path.unlink(), execute(path, "PRAGMA journal_mode = WAL")), "is empty"),
        (lambda path: path.write_text("not a database at all\n" * 100), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"points": 1', b'"points": 2')), "is damaged"),
        *((lambda path, page=page: overwrite(path, 4096 * page, b"\xff" * 4096), "is damaged") for page in range(6)),
    ],
)
def test_a_newer_or_damaged_store_is_refused_and_left_untouched(old_store, spoil, complaint):
    spoil(old_store)
    content = old_store.read_bytes()
    with pytest.raises(StoreError, match=f"{FILE_NAME} .*{complaint}"), Store(old_store.parent) as store:
        store.latest_match()
    assert old_store.read_bytes() == content


def test_a_full_disk_is_reported_and_play_can_go_on_afterwards(tmp_path):
    with Store(tmp_path) as store:
        match = go_on(store.start_match(), "white")
        store._database.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
        with pytest.raises(StoreError, match="disk is full"):
            match.record(Stroke(), evidence="x" * 50_000)
        assert position(match) == ("A", 8, 9, "on_board")
        store._database.execute("PRAGMA max_page_count = 1000")
        go_on(match, "black")
    with Store(tmp_path) as store:
        assert store.latest_match().events == match.events


def test_a_file_is_not_a_data_folder(old_store):
    with pytest.raises(StoreError, match="cannot be the data folder"):
        Store(old_store)


def test_an_unknown_match_is_named(tmp_path):
    with Store(tmp_path) as store, pytest.raises(StoreError, match="no match 'nonsense'"):
        store.match("nonsense")


def test_nothing_can_erase_an_event(old_store):
    with pytest.raises(sqlite3.IntegrityError, match="never change"):
        execute(old_store, "DELETE FROM events")


def test_a_second_writer_cannot_fork_a_match(tmp_path):
    with Store(tmp_path) as one, Store(tmp_path) as other:
        match = one.start_match()
        stale = other.latest_match()
        match.record(Stroke())
        with pytest.raises(StoreError, match="another program"):
            stale.record(Stroke())


def test_threads_share_one_match(tmp_path):
    with Store(tmp_path) as store, ThreadPoolExecutor(4) as pool:
        store.start_match()
        list(pool.map(lambda _: store.latest_match().record(Stroke()), range(40)))
    with Store(tmp_path) as store:
        assert len(store.latest_match().sheet.rows) == 40
