"""`live` against real servers. FULL=1 gives the long forms, which `make test-streams` runs.

A camera does not wait, so these run in real time, and need most of a core to themselves.
"""

import os
import random
import signal
import threading
import time
from contextlib import contextmanager
from itertools import pairwise

import pytest

import carromcam
from carromcam.hardware.recording.notes import recordings
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.storage.store import Store
from simulator.trials import truth_of
from tests.app.live.broadcast import MjpegCamera, RtspCamera, Scene
from tests.waiting import wait_until

pytestmark = pytest.mark.system

FULL = bool(os.environ.get("FULL"))
SAMPLE = SAMPLES / "whole-board.mp4"
CAMERAS = pytest.mark.parametrize("sort", [RtspCamera, MjpegCamera])
QUIETLY = ("--port", 0, "--no-browser")


@contextmanager
def table(sort, folder):
    with Scene(SAMPLE) as scene:
        camera = sort(scene, folder)
        camera.start()
        try:
            yield scene, camera
        finally:
            camera.kill()


@pytest.fixture(scope="module")
def analysed():
    """The short forms take the sample's truth, which other tests hold `analyse` to."""
    return carromcam.analyse(SAMPLE) if FULL else truth_of(SAMPLE)


def strokes(live):
    return live.get("/api/state")["strokes"]


def calls(some):
    """Two coins that drop within a frame of each other may be put in either order."""
    return [(each["seat"], sorted(each["pocketed"]), each["jumped"], each["flags"]) for each in some]


def kept(data):
    with Store(data) as store:
        matches = [store.match(id_) for id_ in reversed(store.match_ids())]
    assert all(match.state.winner for match in matches[:-1])
    return [row for match in matches for row in match.sheet.rows if isinstance(row.play, Stroke)]


def latest_flick_s(row, scene):
    """In the scene's time: when the stroke was entered, less how long it had rolled."""
    event = row.entry.event
    return event.wall_s - scene.began_wall_s - (evidence_of(row.entry).rest_s - event.video_s)


def flicks_s(rows, scene):
    """For one run's rows. A stroke may be entered only once the next shows it, so the promptest sets the clock."""
    began_s = min((latest_flick_s(row, scene) - row.entry.event.video_s for row in rows), default=0)
    return [began_s + row.entry.event.video_s for row in rows]


def overhear(live):
    """Standard error's lines, as they come."""
    said = []
    threading.Thread(target=said.extend, args=[live.process.stderr], daemon=True).start()
    return said


@CAMERAS
def test_a_stream_is_scored_as_the_file_is(sort, analysed, start, tmp_path):
    if not FULL and os.getloadavg()[0] > 1.5 * os.cpu_count():
        pytest.skip("The machine is too busy to watch a camera in real time.")
    expected = analysed["strokes"][: None if FULL else 3]
    recording = ["--record"] if FULL and sort is RtspCamera else []
    with table(sort, tmp_path) as (scene, camera):
        live = start("live", "--camera", camera.address, "--data", tmp_path, *recording, *QUIETLY)
        live.wait_for_camera("watching")
        scene.play()
        wait_until(lambda: scene.time_s > min(expected[-1]["time"] + 3.5, scene.length_s - 0.3))
        scored = live.get("/api/state")
        live.end(signal.SIGTERM)
    assert calls(scored["strokes"]) == calls(expected)
    assert not FULL or scored["state"] == analysed["state"]
    if recording:
        assert calls(carromcam.analyse(recordings(tmp_path)[0])["strokes"]) == calls(expected)


@CAMERAS
def test_a_camera_that_is_killed_or_stalls_comes_back_with_no_phantom_stroke(sort, start, tmp_path):
    chance, backs_s = random.Random(2), []
    with table(sort, tmp_path) as (scene, camera):
        live = start("live", "--camera", camera.address, "--data", tmp_path, *QUIETLY)
        said = overhear(live)
        live.wait_for_camera("watching")
        scene.play()
        live.wait_until(lambda: strokes(live))
        for fail, mend in [(camera.kill, camera.start), (camera.stall, camera.resume)] * (5 if FULL else 1):
            time.sleep(chance.uniform(0, 5) if FULL else 0)
            heard = len(said)
            fail()
            live.wait_until(lambda: "Trying again" in "".join(said[heard:]))  # noqa: B023
            time.sleep(chance.uniform(0, 6) if FULL else 0)
            mend()
            returned_s = time.monotonic()
            live.wait_until(lambda: "The camera is back.\n" in said[heard:])  # noqa: B023
            backs_s.append(time.monotonic() - returned_s)
        so_far = len(strokes(live))
        live.wait_until(lambda: len(strokes(live)) > so_far)
        live.process.terminate()
        assert live.process.wait() == 0
    rows, played = kept(tmp_path), scene.strokes_until(scene.time_s)
    print(f"{len(rows)} of {len(played)} strokes; back after", ", ".join(f"{back_s:.1f}" for back_s in backs_s), "s")
    # The stroke that was entered most promptly says how the frames' clock stands to the scene's.
    ahead_s = max(row.entry.event.video_s - latest_flick_s(row, scene) for row in rows)
    flicks_s = [row.entry.event.video_s - ahead_s for row in rows]
    real = [next((s["time"] for s in played if -0.5 < flick_s - s["time"] < 2), None) for flick_s in flicks_s]
    assert None not in real
    assert len(set(real)) == len(real)
    assert "s3cr" not in "".join(said)
    assert not FULL or max(backs_s) < 5


def test_killing_live_loses_no_stroke_that_was_shown_and_counts_none_twice(start, tmp_path):
    chance, shown, last_shown, kills = random.Random(4), set(), set(), 20 if FULL else 2
    killed_wall_s = [0.0]
    with table(RtspCamera, tmp_path) as (scene, camera):
        for kill in range(kills):
            live = start("live", "--camera", camera.address, "--data", tmp_path, *QUIETLY)
            assert last_shown <= {stroke["id"] for stroke in strokes(live)}
            live.wait_for_camera("watching")
            scene.play()
            # Half the kills follow a new stroke at once; the others fall anywhere in the next few.
            live.wait_until(lambda: {stroke["id"] for stroke in strokes(live)} - shown)  # noqa: B023
            time.sleep(chance.uniform(0, 5 if FULL else 1) * (kill % 2))
            shown |= (last_shown := {stroke["id"] for stroke in strokes(live)})
            assert live.end(signal.SIGKILL)[0] == -signal.SIGKILL
            killed_wall_s.append(time.time())
    rows, played = kept(tmp_path), scene.strokes_until(scene.time_s)
    print(f"{kills} kills: {len(played)} strokes played, {len(shown)} shown, {len(rows)} kept")
    assert shown <= {row.id for row in rows}
    runs = ([row for row in rows if a < row.entry.event.wall_s <= b] for a, b in pairwise(killed_wall_s))
    times_s = [time_s for run in runs for time_s in flicks_s(run, scene)]
    real = {max(s["time"] for s in played if s["time"] < time_s + 0.5) for time_s in times_s}
    assert len(real) == len(rows)
