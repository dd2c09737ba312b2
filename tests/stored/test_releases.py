"""What each release stored still opens whole. The examples are never edited."""

import json
import shutil
from pathlib import Path

import pytest

from carromcam.backup.restoring import restore_backup
from carromcam.dashboard.server.pairing import FILE_NAME, Pairing, Role
from carromcam.report.folder import LIST_NAME, report_folder
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.text.typed_games import read_game_file
from tests.stored.reading import reading_of

pytestmark = pytest.mark.parametrize(
    "release", sorted(path.parent for path in Path(__file__).parent.glob("*/reading.json")), ids=lambda path: path.name
)


def frozen_reading(release):
    return json.loads((release / "reading.json").read_text())


def without_new_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


@pytest.mark.parametrize("restored", [False, True], ids=["as it lay", "restored"])
def test_a_data_folder(release, restored, tmp_path):
    if restored:
        assert restore_backup(release / "backup.zip", tmp_path, replace=False).notes == []
    else:
        shutil.unpack_archive(release / "backup.zip", tmp_path)
    then = frozen_reading(release)["data"]
    assert all(then.values())
    assert without_new_keys(reading_of(tmp_path), then) == then


def test_a_phone_stays_paired_as_a_player(release, tmp_path):
    shutil.copyfile(release / FILE_NAME, tmp_path / FILE_NAME)
    pairing = Pairing(tmp_path)
    (phone,) = pairing.phones()
    assert pairing.phone_with(frozen_reading(release)["token"]) == phone
    assert (phone.label, phone.role) == ("Android at 192.0.2.1", Role.PLAYER)


def test_a_typed_game_and_its_house_rules(release):
    state, then = read_game_file(release / "match.txt").state, frozen_reading(release)["game"]
    assert (without_new_keys(state.to_json(), then), state.rules) == (then, load_rules(release / "house.toml"))
    assert state.rules.target_points == 29


def test_a_report_is_known_as_ours_and_replaced(release, tmp_path):
    for name in (LIST_NAME, "match.txt"):
        shutil.copyfile(release / name, tmp_path / name)
    with report_folder(tmp_path, []) as draft:
        (draft / "match.txt").write_text("-")
    assert (tmp_path / "match.txt").read_text() == "-"
