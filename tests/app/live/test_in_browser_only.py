"""What a manager does with no terminal: recording, starting at boot, and backups."""

import json
import os
import plistlib
import shlex
import signal
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from carromcam.hardware.recording.notes import recordings
from carromcam.live.choices import recall_choices
from carromcam.system.boot import Boot
from tests.hardware.peers import Phone
from tests.hardware.test_camera import jpeg
from tests.waiting import PATIENCE_S

LIVE = ("live", "--port", 0, "--no-browser", "--data")


def call(live, method, route, body=None):
    """The answer's JSON or bytes, even of a refusal."""
    live.port or live.get("/api/state")
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    data = body if isinstance(body, bytes) or method == "GET" else json.dumps(body or {}).encode()
    request = Request(f"http://127.0.0.1:{live.port}/api/{route}", data, {"Content-Type": kind}, method=method)
    try:
        answer = urlopen(request, timeout=PATIENCE_S)
    except HTTPError as refusal:
        answer = refusal
    with answer:
        return json.load(answer) if answer.headers.get_content_type() == "application/json" else answer.read()


def test_recording_is_switched_while_it_runs_on_every_table_and_is_remembered(start, tmp_path):
    with Phone(jpeg) as one, Phone(jpeg) as two:
        live = start(*LIVE, tmp_path, "--camera", one.address, "--camera", two.address)
        live.wait_for_camera("looking")
        assert recordings(tmp_path) == []
        assert call(live, "PUT", "computer/recording", {"on": True, "quota_gb": 3})["recording"]
        live.wait_until(lambda: len(recordings(tmp_path)) == 2)
        assert live.end(signal.SIGTERM)[0] == 0
        again = start(*LIVE, tmp_path, "--camera", one.address)
        again.wait_until(lambda: len(recordings(tmp_path)) == 3)
        now = call(again, "PUT", "computer/recording", {"on": False})
        assert (now["recording"], now["quota_gb"], again.get("/api/equipment")["recording"]) == (False, 3, "off")
    assert not recall_choices(tmp_path).recording


def test_the_entry_for_boot_starts_the_same_table(start, tmp_path):
    (programs := tmp_path / "bin").mkdir()
    for name in ("systemctl", "loginctl"):  # So that the real ones are not asked.
        (programs / name).write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/asked"; echo Linger=yes\n')
        (programs / name).chmod(0o755)
    env = os.environ | {"PATH": str(programs), "XDG_CONFIG_HOME": str(tmp_path / "config")}
    live = start(*LIVE, 'the "club" 100%', "--camera", "none", cwd=tmp_path, env=env)
    call(live, "POST", "matches/current/log", {"do": "play", "play": "white"})
    assert live.get("/api/computer")["at_boot"] is False
    now = call(live, "PUT", "computer/boot", {"on": True})
    assert (now["at_boot"], now["waits_for_log_in"], "enable-linger" in (tmp_path / "asked").read_text()) == (
        True,
        False,
        True,
    )
    live.end(signal.SIGTERM)
    unit = tmp_path / "config/systemd/user/default.target.wants/carromcam.service"
    program, *words = shlex.split(unit.read_text().partition("ExecStart=")[2].splitlines()[0].replace("%%", "%"))
    booted = start(*words, "--port", 0, program=program, env=env)
    assert (len(booted.get("/api/state")["strokes"]), booted.get("/api/equipment")["camera"]) == (1, None)
    assert (call(booted, "PUT", "computer/boot", {"on": False})["at_boot"], unit.is_symlink()) == (False, False)


def test_the_entries_of_macos_and_windows(tmp_path, monkeypatch):
    for name in ("HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    for system in ("darwin", "win32"):
        Boot(["live", "--data", "a & 5%"], system).turn(on=True)
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/carromcam.plist").read_bytes())
    assert (agent["ProgramArguments"][::6], agent["RunAtLoad"]) == ([sys.executable, "a & 5%"], True)
    assert next(tmp_path.rglob("Startup/carromcam.cmd")).read_text().endswith('"live" "--data" "a & 5%%"\n')


@pytest.fixture
def live(start, tmp_path):
    return start(*LIVE, tmp_path, "--camera", "none")


def test_a_backup_is_downloaded_and_restored_and_later_play_is_set_aside(live, tmp_path):
    call(live, "POST", "matches/current/log", {"do": "play", "play": "white"})
    assert call(live, "POST", "backup")["matches"] == 1
    content = call(live, "GET", "backup")
    call(live, "POST", "matches/current/log", {"do": "play", "play": "white"})
    assert "choose the file again" in call(live, "POST", "restore")["error"]
    for offset in (0, 0, 1000):
        assert call(live, "PUT", f"restore/file?offset={offset}", content[offset : offset * 1000 + 1000]) == {}
    preview = call(live, "POST", "restore/preview")
    assert (preview["matches"], len(preview["set_aside"]), len(live.get("/api/state")["strokes"])) == (1, 1, 2)
    assert call(live, "POST", "restore") == {"last": None}
    assert "Scoreboard" in live.process.stdout.readline()
    assert (live.get("/api/restore")["last"]["matches"], len(live.get("/api/state")["strokes"])) == (1, 1)
    assert [path.name for path in tmp_path.glob("before-restore-*/matches.sqlite3")] == ["matches.sqlite3"]
    assert (live.end(signal.SIGTERM)[0], list(tmp_path.glob(".*"))) == (0, [])


@pytest.mark.parametrize(("content", "cause"), [(b"a photo", "not a carromcam backup"), (b"PK\3\4", "cut short")])
def test_a_file_that_is_no_backup_is_refused_in_the_pages_words(live, content, cause):
    call(live, "PUT", "restore/file?offset=0", content)
    said = call(live, "POST", "restore/preview")["error"]
    assert (said.startswith("That file"), cause in said, "`" in said) == (True, True, False)
    assert "error" in call(live, "POST", "restore")
