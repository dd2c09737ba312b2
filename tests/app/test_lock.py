import sqlite3
from contextlib import closing

import pytest

from carromcam.scoring.errors import StoreError
from carromcam.system import lock
from carromcam.system.lock import AlreadyLiveError, is_live_in, only_one


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_S", 0)


def test_a_folder_takes_one_table_and_one_hall(tmp_path):
    with only_one("live", tmp_path), only_one("hall", tmp_path):
        with pytest.raises(AlreadyLiveError, match="Another carromcam is running"), only_one("live", tmp_path):
            pass
        assert is_live_in(tmp_path)
    assert not is_live_in(tmp_path)


def test_a_lock_file_that_an_earlier_version_left_does_no_harm(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.lock", isolation_level=None)) as earlier:
        earlier.execute("PRAGMA journal_mode = OFF")
        earlier.execute("BEGIN EXCLUSIVE")
    assert not is_live_in(tmp_path)
    with only_one("live", tmp_path):
        assert is_live_in(tmp_path)


def test_what_cannot_be_locked_gets_a_sentence(tmp_path):
    (tmp_path / "live.lock").mkdir()
    (tmp_path / "file").touch()
    for folder, sentence in (
        (tmp_path, "cannot be locked .*delete that file"),
        (tmp_path / "file", "cannot be the data folder"),
    ):
        with pytest.raises(StoreError, match=sentence), only_one("live", folder):
            pass
        assert not is_live_in(folder)
