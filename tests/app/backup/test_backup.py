import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from carromcam.backup.archive import MANIFEST_NAME
from carromcam.dashboard.report.segments import Segment
from carromcam.dashboard.report.uploads import Analysed, Part, Uploads
from carromcam.dashboard.server.pairing import Pairing
from carromcam.hall.publisher import HEARTBEAT_S
from carromcam.hardware.recording.notes import recordings
from carromcam.live.rig.remembered import Remembered, keep, recall
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import CLUB, with_settings
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.system.lock import only_one
from tests.app.hall.evening import Evening, results
from tests.scoring.table import go_on

ADDRESS = "rtsp://club:hunter2@192.0.2.7/stream"
# `backup` lowers its own priority, and a busy machine would then all but stop it.
AT_NORMAL_PRIORITY = "import os; os.nice = lambda _: 0; from carromcam.cli.main import app; app()"
RECORDING = "recordings/000001_2026-01-01_2000.mp4"


def logs(folder):
    with Store(Path(folder)) as store:
        return [store.match(match_id).events for match_id in store.match_ids()]


def contents(folder):
    """But for the lock, and the empty files that any reader leaves beside a store."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not path.name.endswith(("-shm", ".lock")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.stat().st_size}


def play_on(folder):
    with Store(Path(folder)) as store:
        store.latest_match().record(Stroke())


@pytest.fixture
def table(carromcam):
    with Store(Path("table")) as store:
        go_on(store.start_match(players=("Player One", "খেলোয়াড়")), "white")
        go_on(store.start_match(), "black")
    keep(Path("table"), Remembered(camera="C920", beam_pockets={0: "top-left"}))
    return Path("table")


@pytest.fixture
def backup(carromcam, table):
    assert carromcam("backup", "b.zip", "--data", table).stdout == "Saved the table's 2 matches from table as b.zip\n"
    return Path("b.zip")


def test_a_backup_comes_back_whole(carromcam, table, backup):
    result = carromcam("restore", backup, "--data", "new/folder")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith(f"Restored the table's 2 matches to {Path('new/folder')}, as of 20")
    assert (logs("new/folder"), recall(Path("new/folder"))) == (logs(table), recall(table))


def test_a_folder_gets_a_dated_file_and_nothing_is_overwritten(carromcam, table, backup):
    before = backup.read_bytes()
    result = carromcam("backup", backup, "--data", table)
    assert (result.exit_code, "exists already" in result.stderr, backup.read_bytes()) == (1, True, before)
    assert [carromcam("backup", "--data", table).exit_code for _ in range(2)] == [0, 0]
    assert len(list(Path().glob("carromcam-20*.zip"))) == 2


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("stick/", "--data", "table"), "There is no folder stick"),
        (("stick/b.zip", "--data", "table"), "There is no folder stick"),
        (("x" * 300, "--data", "table"), "No backup was made"),
        (("--data", "elsewhere"), "elsewhere holds no matches"),
    ],
)
def test_a_wrong_place_is_a_sentence(carromcam, table, words, complaint):
    result = carromcam("backup", *words)
    assert (result.exit_code, complaint in result.stderr, list(Path().iterdir())) == (1, True, [table])


def test_a_backup_during_play_has_every_stroke_that_was_acknowledged(carromcam, table):
    stop = threading.Event()

    def play():
        while not stop.wait(0.001):
            match.record(Stroke(), evidence="x" * 5000)

    with Store(table) as store:
        match, player, seen = store.start_match(), threading.Thread(target=play), []
        player.start()
        try:
            for number in range(5):
                seen.append(len(match.events))
                assert carromcam("backup", f"{number}.zip", "--data", table).exit_code == 0
            assert player.is_alive()
        finally:
            stop.set()
            player.join()
    for number, at_least in enumerate(seen):
        assert carromcam("restore", f"{number}.zip", "--data", number).exit_code == 0
        restored = logs(str(number))[0]
        assert (restored, len(restored) >= at_least) == (match.events[: len(restored)], True)


def test_a_running_table_is_backed_up_but_not_restored_over_and_a_killed_one_loses_nothing(carromcam, start, table):
    live = start("live", "--camera", "none", "--data", table, "--port", 0, "--no-browser")
    live.get("/api/state")
    assert carromcam("backup", "b.zip", "--data", table).exit_code == 0
    result = carromcam("restore", "b.zip", "--data", table, "--replace")
    assert (result.exit_code, "is running on table, so nothing was restored" in result.stderr) == (1, True)
    earlier = logs(table)
    play_on(table)  # This stays in the write-ahead log, as `live` has the store open.
    later = logs(table)
    live.end(signal.SIGKILL)
    assert (table / f"{FILE_NAME}-wal").stat().st_size
    assert carromcam("restore", "b.zip", "--data", table, "--replace").exit_code == 0
    assert (logs(table), logs(*table.glob("before-restore-*"))) == (earlier, later)


def test_a_hall_is_saved_and_restored_alone_or_beside_a_table(carromcam, table):
    with Evening(Path()) as evening:
        hall, pub = evening.hall(), evening.table("1")
        evening.settle(HEARTBEAT_S)
        assert carromcam("backup", "b.zip", "--data", "hall").stdout.startswith("Saved the hall's 2 matches from")
        saved = results(hall)
        pub.play("white")
        evening.settle()
    with only_one("hall", Path("hall")):
        assert "is running" in carromcam("restore", "b.zip", "--data", "hall").stderr
    assert "in 1 of its matches" in carromcam("restore", "b.zip", "--data", "hall").stderr
    own = logs(table)
    assert (carromcam("restore", "b.zip", "--data", table).exit_code, logs(table)) == (0, own)
    assert carromcam("backup", "both.zip", "--data", table).exit_code == 0
    assert "the table's 2 matches and the hall's 2" in carromcam("restore", "both.zip", "--data", "new").stdout
    with Evening(Path()) as evening:
        hall = evening.hall("new")
        assert results(hall) == saved
        pub = evening.table("1", "new")
        evening.settle(HEARTBEAT_S)
        assert results(hall) == results(pub) != saved


def test_later_play_is_replaced_only_when_asked(carromcam, table, backup):
    play_on(table)
    before = contents(table)
    result = carromcam("restore", backup, "--data", table)
    assert (result.exit_code, "in 1 of its matches" in result.stderr, contents(table)) == (1, True, before)
    result = carromcam("restore", backup, "--data", table, "--replace")
    (aside,) = table.glob("before-restore-*")
    assert (result.exit_code, str(aside) in result.stderr, contents(aside)) == (0, True, before)


def practise(folder):
    with Store(folder) as store:
        desk = Desk(store)
        desk.start_round("Player One")
        desk.set_round(desk.practice.with_stroke(19, striker=False))


def set_house_rules(folder):
    with Store(folder) as store:
        Desk(store).next_match.keep_house_rules(with_settings(CLUB, {"target_points": 29}))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (practise, "1 practice round"),
        (set_house_rules, "house rules"),
        (lambda folder: (folder / FILE_NAME).write_bytes(newer_store()), "that this carromcam cannot read"),
    ],
)
def test_whatever_else_a_restore_would_set_aside_is_named_first(carromcam, table, backup, change, named):
    change(table)
    before = contents(table)
    result = carromcam("restore", backup, "--data", table)
    assert (result.exit_code, named in result.stderr, contents(table)) == (1, True, before)
    result = carromcam("restore", backup, "--data", table, "--replace")
    assert (result.exit_code, named in result.stderr, contents(*table.glob("before-restore-*"))) == (0, True, before)


def test_a_backup_that_has_all_of_the_folder_and_more_is_restored_unasked(carromcam, table):
    practise(table)
    set_house_rules(table)
    shutil.copytree(table, "older")
    practise(table)
    play_on(table)
    keep(Path("older"), Remembered(record_bytes=50 * 10**9))
    carromcam("backup", "b.zip", "--data", table)
    result = carromcam("restore", "b.zip", "--data", "older")
    assert (result.exit_code, "set up as in the backup" in result.stderr, logs("older")) == (0, True, logs(table))
    assert recall(Path("older")) == recall(table).model_copy(update={"record_bytes": 50 * 10**9})


def test_what_a_killed_backup_left_is_cleared_but_not_what_a_running_one_has(carromcam, start, table):
    Path("stick").mkdir()
    hang = "import signal; from carromcam.backup.archive import Packer\n"
    hang += "Packer.finish = lambda *_: (print(flush=True), signal.pause())\n"
    stopped = start("-Pc", hang + AT_NORMAL_PRIORITY, "backup", "stick", "--data", table, program=sys.executable)
    assert stopped.process.stdout.readline() == "\n"
    (draft,) = Path("stick").iterdir()
    assert (carromcam("backup", "stick/a.zip", "--data", table).exit_code, draft.exists()) == (0, True)
    stopped.end(signal.SIGKILL)
    assert carromcam("backup", "stick/b.zip", "--data", table).exit_code == 0
    assert sorted(path.name for path in Path("stick").iterdir()) == ["a.zip", "b.zip"]


@pytest.mark.parametrize("trouble", ["cat /dev/zero > disk/filler", "mount -o remount,ro disk"])
def test_a_disk_that_is_full_or_read_only_is_backed_up_with_its_log(carromcam, table, trouble):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*own_mounts, "true"], check=False).returncode:
        pytest.skip("It needs a mount namespace, for a small disk of its own.")
    with Store(table) as store:
        store.latest_match().record(Stroke())
        shutil.copytree(table, "killed", ignore=shutil.ignore_patterns("*-shm"))
    Path("disk").mkdir()
    script = f'mount -t tmpfs -o size=1m none disk && cp killed/* disk && ({trouble}; "$0" "$@")'
    command = [sys.executable, "-Pc", AT_NORMAL_PRIORITY, "backup", "b.zip", "--data", "disk"]
    saved = subprocess.run([*own_mounts, "sh", "-c", script, *command], check=False, capture_output=True, text=True)
    assert saved.returncode == 0, saved.stderr
    assert (carromcam("restore", "b.zip", "--data", "new").exit_code, logs("new")) == (0, logs(table))


def test_a_damaged_store_is_kept_when_restored_over(carromcam, table, backup):
    whole, content = logs(table), (table / FILE_NAME).read_bytes()
    (table / FILE_NAME).write_bytes(damaged := content[:8192] + b"\xff" * 4096 + content[12288:])
    assert carromcam("restore", backup, "--data", table).exit_code == 0
    assert (logs(table), next(table.glob(f"before-restore-*/{FILE_NAME}")).read_bytes()) == (whole, damaged)


def test_a_damaged_set_up_does_not_stop_the_matches_being_saved(carromcam, table):
    (table / "rig.json").write_text("{")
    result = carromcam("backup", "b.zip", "--data", table)
    assert (result.exit_code, "The set-up is left out" in result.stderr) == (0, True)


def test_no_secret_is_saved_and_those_in_the_folder_stay(carromcam, table):
    keep(table, Remembered(camera=ADDRESS))
    pairing = Pairing(table)
    token = pairing.pair(pairing.code(), "192.0.2.8", "Phone")
    said = carromcam("backup", "b.zip", "--data", table).output
    with zipfile.ZipFile("b.zip") as zip_file:
        assert zip_file.namelist() == [FILE_NAME, "rig.json", MANIFEST_NAME]
        assert b"hunter2" not in b"".join(map(zip_file.read, zip_file.namelist())) + said.encode()
    assert "rtsp://192.0.2.7 is not in the backup" in carromcam("restore", "b.zip", "--data", "new").stderr
    assert carromcam("restore", "b.zip", "--data", table).exit_code == 0
    assert (recall(Path("new")).camera, recall(table).camera) == ("none", ADDRESS)
    assert Pairing(table).phone_with(token)


def test_videos_go_only_when_asked_for_and_never_replace_any(carromcam, table):
    (table / "recordings").mkdir()
    (table / RECORDING).write_bytes(b"film")
    uploads = [Uploads(table).add([Part("a.mp4", 4)], SetUp(CLUB, doubles=False)) for _ in range(2)]
    with Store(uploads[0].folder) as store:
        uploads[0].note(
            analysed=Analysed(segment=Segment("video.mp4"), warning=None, match_ids=[store.start_match().id])
        )
    assert "1 MB of video is left out" in carromcam("backup", "small.zip", "--data", table).stderr
    assert carromcam("backup", "all.zip", "--data", table, "--videos").stderr == ""
    assert carromcam("restore", "small.zip", "--data", "new").exit_code == 0
    assert recordings(Path("new")) == []

    Path("new/recordings").mkdir()
    Path("new/recordings/000001_2026-02-02_2000.mp4").write_bytes(b"of the same serial number")
    assert carromcam("restore", "all.zip", "--data", "new").exit_code == 0
    (upload,) = Uploads(Path("new")).all()
    assert (logs(upload.folder), len(recordings(Path("new")))) == (logs(uploads[0].folder), 2)

    play_on(upload.folder)
    Path("new", RECORDING).write_bytes(b"film that went on")
    assert carromcam("restore", "all.zip", "--data", "new").exit_code == 0
    assert (len(logs(upload.folder)[0]), Path("new", RECORDING).read_bytes()) == (2, b"film that went on")


def rezip(path, change=lambda files: files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path) as zip_file:
        files = {name: zip_file.read(name) for name in zip_file.namelist()}
    with zipfile.ZipFile(path, "w", method) as zip_file:
        for name, content in change(files).items():
            zip_file.writestr(name, content)


def relist(path, files=(), **fields):
    """Put files in, with a manifest that agrees with them."""

    def change(before):
        manifest = json.loads(before[MANIFEST_NAME]) | fields
        for name, content in dict(files).items():
            manifest["files"][name] = {"bytes": len(content), "sha256": sha256(content).hexdigest()}
        return before | dict(files) | {MANIFEST_NAME: json.dumps(manifest)}

    rezip(path, change)


def newer_store():
    shutil.copyfile(f"table/{FILE_NAME}", "newer")
    with closing(sqlite3.connect("newer")) as database:
        database.execute("PRAGMA user_version = 99")
    return Path("newer").read_bytes()


def unzip(path):
    shutil.unpack_archive(path, "unzipped")
    path.unlink()
    Path("unzipped").rename(path)


@pytest.mark.parametrize(
    "handle",
    [
        unzip,
        lambda path: rezip(path, method=zipfile.ZIP_STORED),
        lambda path: rezip(path, lambda files: {f"My backup\\{name}": files[name] for name in reversed(files)}),
        lambda path: rezip(
            path,
            lambda files: (
                {f"b/{name}": content for name, content in files.items()}
                | {"b/": "", "b/.DS_Store": "x", f"__MACOSX/b/._{MANIFEST_NAME}": "x"}
            ),
        ),
    ],
)
def test_one_that_was_unzipped_or_zipped_again_is_the_same(carromcam, table, backup, handle):
    handle(backup)
    assert carromcam("restore", backup, "--data", "new").exit_code == 0
    assert (logs("new"), set(contents("new"))) == (logs(table), {FILE_NAME, "rig.json"})


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (Path.unlink, "does not exist"),
        (lambda path: path.write_bytes(b""), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:-30]), "cut short"),
        (lambda path: path.write_text("a letter"), "not a carromcam backup"),
        (lambda path: (path.unlink(), os.mkfifo(path)), "not a carromcam backup"),
        (lambda path: rezip(path, lambda _: {"letter.txt": "x"}), "not a carromcam backup"),
        (lambda path: rezip(path, lambda files: files | {f"b/{MANIFEST_NAME}": "{}"}), "several backups"),
        (lambda path: rezip(path, lambda files: files | {MANIFEST_NAME: "[" * 100_000}), "damaged"),
        (lambda path: rezip(path, lambda files: {MANIFEST_NAME: files[MANIFEST_NAME]}), "has lost its matches"),
        (lambda path: rezip(path, lambda files: files | {"rig.json": "{}"}), "has had its rig.json changed"),
        (lambda path: rezip(path, method=zipfile.ZIP_LZMA), "unzip it"),
        (lambda path: relist(path, carromcam_backup=2), "newer carromcam"),
        (lambda path: relist(path, {FILE_NAME: newer_store()}), "its matches.sqlite3 was written by a newer"),
        (lambda path: relist(path, {FILE_NAME: b"not a store" * 100}), "its matches.sqlite3 is damaged"),
        (lambda path: relist(path, {"rig.json": b'{"version": 2}'}), "its rig.json was written by a newer"),
        (lambda path: relist(path, {"../outside": b"x"}), "not a backup's"),
        (lambda path: relist(path, {RECORDING: bytes(20_000_000)}), "times its size"),
    ],
)
def test_a_bad_backup_is_one_sentence_and_changes_nothing(carromcam, table, backup, spoil, complaint):
    spoil(backup)
    before = contents(table)
    result = carromcam("restore", backup, "--data", table, "--replace")
    assert (result.exit_code, result.stdout, contents(table)) == (1, "", before)
    assert (result.stderr.startswith("b.zip "), complaint in result.stderr) == (True, True), result.stderr


def test_no_flipped_byte_is_restored_as_something_else(carromcam, table, backup):
    whole, content = logs(table), backup.read_bytes()
    for at in range(0, len(content), 13):
        backup.write_bytes(content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :])
        if carromcam("restore", backup, "--data", at).exit_code == 0:
            assert logs(str(at)) == whole
        else:
            assert contents(str(at)) == {}


@pytest.mark.parametrize("words", [("backup", "new.zip"), ("restore", "b.zip", "--replace")])
def test_a_full_disk_changes_nothing(carromcam, start, table, backup, monkeypatch, words):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    before = contents(".")
    status, _, error = start(*words, "--data", table, preexec_fn=fill_up).end()
    assert (status, "disk" in error, len(error.splitlines()), contents(".")) == (1, True, 1, before)
    monkeypatch.setattr(shutil, "disk_usage", lambda _, full=shutil.disk_usage(".")._replace(free=1000): full)  # noqa: B008
    result = carromcam(*words, "--data", table)
    assert (result.exit_code, "21 MB too full" in result.stderr, contents(".")) == (1, True, before)
