import os
import resource
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from carromcam import analyse
from carromcam.hardware.recording.notes import find_recorded, notes_beside, recordings
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.rules.settings import HOME
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.scoring.text.notation import read_play
from tests.hardware.peers import PretendArduino

JUMPS = SAMPLES / "jumps.mp4"
QUIETLY = ("--port", 0, "--no-browser")


@pytest.fixture
def data(tmp_path):
    """A store whose match, under home rules, has had one stroke."""
    with Store(tmp_path / "data") as store:
        store.start_match(HOME).record(read_play("black"))
    return tmp_path / "data"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_the_opening_state_and_stops_cleanly_under_a_viewer(start, tmp_path, stop):
    live = start("live", "--camera", "none", "--data", tmp_path, *QUIETLY)
    answer = live.get("/api/state")
    assert (answer["strokes"], answer["state"]["on_board"]) == ([], {"white": 9, "black": 9})
    with socket.create_connection(("127.0.0.1", live.port)) as viewer:
        viewer.sendall(b"GET /api/events HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert viewer.recv(15) == b"HTTP/1.1 200 OK"
        assert live.end(stop) == (0, "", "")


def test_it_goes_on_with_the_latest_match(start, data):
    live = start("live", "--camera", "none", "--data", data, *QUIETLY)
    assert [stroke["pocketed"] for stroke in live.get("/api/state")["strokes"]] == [["black"]]
    assert "Going on with the last match" in live.end(signal.SIGTERM)[2]


def test_other_settings_leave_the_latest_match_unfinished(start, data):
    live = start("live", "--camera", "none", "--data", data, "--doubles", *QUIETLY)
    assert live.get("/api/state")["strokes"] == []
    assert live.get("/api/view")["scoreboard"]["heading"][0] == "Home rules"
    assert live.get("/api/view")["control"]["doubles"]
    assert "kept unfinished" in live.end(signal.SIGTERM)[2]


def test_it_goes_on_serving_when_a_file_ends(start, tmp_path, wall_video):
    live = start("live", "--camera", wall_video, "--data", tmp_path, *QUIETLY)
    live.wait_for_camera("ended")
    assert "<title>carromcam</title>" in live.get("/")
    assert "data-opening" not in live.get("/")
    status, _, error = live.end(signal.SIGINT)
    assert (status, "No carrom board was found" in error) == (0, True)


def test_the_demo_opens_a_browser_scores_a_stroke_and_keeps_nothing(start, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    places = {"BROWSER": str(browser), "TMPDIR": str(scratch), "XDG_DATA_HOME": str(scratch)}
    demo = start("demo", "--port", 0, env=os.environ | places)
    demo.wait_until(lambda: demo.get("/api/state")["strokes"])
    assert demo.get("/api/view")["bed"]["pieces"]
    assert '<html data-opening="both" ' in demo.get("/")
    opened = tmp_path / "opened"
    demo.wait_until(lambda: opened.exists() and opened.read_text())
    assert opened.read_text() == f"http://127.0.0.1:{demo.port}/\n"
    assert demo.end(signal.SIGINT)[0] == 0
    assert list(scratch.iterdir()) == []


def test_a_port_in_use_is_a_sentence(carromcam):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = carromcam("demo", "--port", port, "--no-browser")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == f"Port {port} is in use: stop the program that has it, or choose another with --port.\n"


@pytest.mark.parametrize(
    ("camera", "sentence"),
    [("rstp://a/b", "The camera given is neither"), ("missing.mp4", "missing.mp4 does not exist")],
)
def test_a_camera_that_can_never_work_is_one_sentence(start, tmp_path, camera, sentence):
    status, out, error = start("live", "--camera", camera, "--data", tmp_path, *QUIETLY, cwd=tmp_path).end()
    assert (status, out, len(error.splitlines())) == (1, "", 1)
    assert error.startswith(sentence)


def test_a_port_with_no_name_is_one_sentence(carromcam):
    result = carromcam("live", "--camera", "none", "--sensors", "", *QUIETLY)
    assert (result.exit_code, result.stderr.split(":")[0]) == (1, "The sensors' port is empty or cannot be shown")


def test_a_second_live_on_the_same_data_is_refused_until_the_first_is_killed(start, carromcam, data):
    first = start("live", "--camera", "none", "--data", data, *QUIETLY)
    first.get("/api/state")
    second = carromcam("live", "--camera", "none", "--data", data, "--port", first.port, "--no-browser")
    assert (second.exit_code, second.stderr.split(":")[0]) == (1, f"Another carromcam is running on {data}")
    assert "holds the camera" in carromcam("doctor", "--data", data).stderr
    assert len(first.get("/api/state")["strokes"]) == 1
    first.end(signal.SIGKILL)
    assert len(start("live", "--camera", "none", "--data", data, *QUIETLY).get("/api/state")["strokes"]) == 1


def test_a_missing_camera_and_missing_sensors_are_said_once_and_waited_for(start, data):
    live = start("live", "--camera", "97", "--sensors", data / "tty", "--data", data, *QUIETLY)
    said = sorted(live.process.stderr.readline() for _ in range(3))
    assert [line[:18] for line in said] == ["Camera 97 cannot b", "Going on with the ", "The pocket sensors"]
    assert len(live.get("/api/state")["strokes"]) == 1
    assert live.end(signal.SIGTERM) == (0, "", "")


@pytest.mark.system  # It plays in real time, so it must not share the cores with other tests.
def test_a_recording_that_was_killed_is_analysed_to_the_strokes_that_were_shown(start, tmp_path):
    with PretendArduino() as arduino:
        live = start("live", "--camera", JUMPS, "--sensors", arduino.port, "--record", "--data", tmp_path, *QUIETLY)
        live.wait_until(lambda: live.get("/api/state")["strokes"])
        arduino.drop(3, blocked_us=900_000)
        (video,) = recordings(tmp_path)
        live.wait_until(lambda: notes_beside(video).beams)
        size = video.stat().st_size
        for _ in range(3):  # Fragments, of half a second each.
            live.wait_until(lambda: video.stat().st_size > size)  # noqa: B023
            size = video.stat().st_size
        shown = live.get("/api/state")["strokes"][0]
        live.end(signal.SIGKILL)
    replayed = analyse(video)["strokes"][0]
    assert (replayed["seat"], replayed["pocketed"]) == (shown["seat"], shown["pocketed"])
    assert find_recorded(tmp_path, [shown["id"]]) == {shown["id"]: (video, pytest.approx(replayed["time"], abs=0.2))}


def test_a_damaged_store_is_refused_and_left_alone(carromcam):
    Path(FILE_NAME).write_text("not a database" * 100)
    result = carromcam("live", "--camera", "none", "--data", ".", *QUIETLY)
    assert (result.exit_code, "is damaged" in result.stderr) == (1, True)
    assert Path(FILE_NAME).read_text() == "not a database" * 100


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process's files.")
def test_a_disk_that_fills_during_play_ends_it_with_a_sentence(start, data):
    sample = SAMPLES / "whole-board.mp4"
    live = start("live", "--camera", sample, "--data", data, "--rules", "club", *QUIETLY)
    live.get("/api/state")
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, (0, 0))
    status, _, error = live.end()
    assert (status, "full" in error.splitlines()[-1], "Traceback" in error) == (1, True, False)
    with Store(data) as store:
        assert len(store.match(store.match_ids()[-1]).sheet.rows) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Counts threads in /proc.")
def test_the_numeric_libraries_start_no_threads():
    script = (
        "import os; from carromcam.system.process import use_one_thread; use_one_thread();"
        "import cv2, numpy, scipy.linalg;"
        "a = numpy.ones((900, 900)); cv2.GaussianBlur(a @ a, (9, 9), 2); print(len(os.listdir('/proc/self/task')))"
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], text=True, env=environment) == "1\n"
