import http.client
import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from carromcam.cli.main import app
from carromcam.hardware.video.reader import Video
from carromcam.sample_videos import SAMPLES
from tests.hardware.conftest import patient_devices  # noqa: F401
from tests.waiting import PATIENCE_S, wait_until

SAMPLE = SAMPLES / "whole-board.mp4"
PROGRAM = Path(sys.executable).with_name("carromcam")


def write_video(path, pictures, **options):
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", 30, {"preset": "ultrafast", "g": "5", "threads": "1", **options})
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="session")
def sample_truth():
    return json.loads(SAMPLE.with_suffix(".json").read_text())


@pytest.fixture(scope="session")
def pockets(sample_truth):
    """As `--pockets` takes them, so that a test need not depend on the board being found."""
    return ",".join(str(px) for pocket in sample_truth["pockets"] for px in pocket)


@pytest.fixture(scope="session")
def rosette():
    with Video(SAMPLE) as video:
        return next(video).bgr


@pytest.fixture(scope="session")
def short_video(tmp_path_factory):
    """The sample's first second and a half."""
    with Video(SAMPLE) as video:
        return write_video(tmp_path_factory.mktemp("films") / "short.mp4", [frame.bgr for frame in islice(video, 45)])


@pytest.fixture(scope="session")
def wall_video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("films") / "wall.mp4", [np.full((240, 320, 3), 90, np.uint8)] * 6)


@pytest.fixture
def carromcam(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.setattr("os.nice", lambda _: 0)  # It could not be taken back.
    return lambda *words: CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


class Running:
    """A command in a process of its own."""

    def __init__(self, *words, program=PROGRAM, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([program, *map(str, words)], **pipes, **options)
        self.port = None

    def get(self, route):
        if self.port is None:
            announced = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
            assert announced, self.end()
            self.port = int(announced[1])
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        connection.request("GET", route)
        answer = connection.getresponse()
        body = answer.read()
        connection.close()
        assert answer.status == 200
        return json.loads(body) if answer.headers.get_content_type() == "application/json" else body.decode()

    def wait_until(self, happened):
        wait_until(lambda: happened() or (self.process.poll() is not None and pytest.fail(str(self.end()))))

    def wait_for_camera(self, status):
        self.wait_until(lambda: self.get("/api/view")["scoreboard"]["camera"]["status"] == status)

    def end(self, signal=None):
        """The exit status, and the rest of standard output and standard error."""
        if signal:
            self.process.send_signal(signal)
        out, error = self.process.communicate(timeout=PATIENCE_S)
        return self.process.returncode, out, error


@pytest.fixture
def start():
    started = []

    def start(*words, **options):
        started.append(Running(*words, **options))
        return started[-1]

    yield start
    for running in started:
        running.process.kill()
        running.process.wait()
