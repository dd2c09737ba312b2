import socket
import threading
import time
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from hardware import network
from hardware.camera import Camera, open_camera
from hardware.files import MediaError
from hardware.frame import Frame
from tests.hardware.test_video import film

PATIENCE_S = 60
PICTURE = np.full((48, 64, 3), (30, 120, 220), np.uint8)


class Phone(BaseHTTPRequestHandler):
    """Streams MJPEG until told to stop, then hangs up or falls silent."""

    def do_GET(self):
        if self.headers["Authorization"] != "Basic Y2x1YjpzM2NyZXQ=":  # club:s3cret
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="phone"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", PICTURE)[1].tobytes()
        with suppress(ConnectionError):
            while not self.server.stop.wait(0.005):
                self.wfile.write(
                    b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
                )
            if self.path == "/stalls":
                self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def phone():
    with ThreadingHTTPServer(("127.0.0.1", 0), Phone) as server:
        server.stop, server.host = threading.Event(), f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.stop.set()
        server.shutdown()


def drain(camera):
    frames = []
    while not camera.ended:
        frames += filter(None, [camera.newest(PATIENCE_S)])
    return frames


def told(error):
    return "".join(traceback.format_exception(error, limit=0))


def test_a_file_is_not_played_faster_than_it_was_filmed(tmp_path):
    camera, began_s = open_camera(str(film(tmp_path / "a:b@c.mp4"))), time.perf_counter()
    with camera:
        assert drain(camera)[-1].time_s == pytest.approx(0.3)
    assert time.perf_counter() - began_s > 0.29


def test_a_slow_reader_gets_the_newest_frame_and_then_the_failure():
    class Faulty:
        closed = threading.Event()

        def __iter__(self):
            yield from (Frame.from_bgr(time_s, PICTURE) for time_s in range(5))
            raise ZeroDivisionError

        def close(self):
            self.closed.set()

    with Camera(Faulty()) as camera:
        assert Faulty.closed.wait(PATIENCE_S)
        assert camera.newest(0).time_s == 4
        with pytest.raises(ZeroDivisionError):
            drain(camera)


def test_a_usb_camera_is_asked_for_mjpg_and_its_end_is_a_failure(tmp_path, monkeypatch):
    asked, capture = {}, cv2.VideoCapture(str(film(tmp_path / "a.avi", codec="mjpeg", layout="yuvj420p")))

    class Device:
        isOpened, read, release, set = capture.isOpened, capture.read, capture.release, asked.__setitem__  # noqa: N815

    monkeypatch.setattr(cv2, "VideoCapture", {2: Device()}.get)
    with open_camera("2") as camera:
        assert camera.newest(PATIENCE_S).bgr.shape == (64, 100, 3)
        with pytest.raises(MediaError, match="Camera 2 has stopped"):
            drain(camera)
    assert asked[cv2.CAP_PROP_FOURCC].to_bytes(4, "little") == b"MJPG"


@pytest.mark.parametrize("route", ["ends", "stalls"])
def test_a_stream_is_read_and_its_loss_is_reported(phone, route, monkeypatch):
    monkeypatch.setattr(network, "READ_TIMEOUT_S", 1.0)
    with open_camera(f"http://club:s3cret@{phone.host}/{route}") as camera:
        first, second = camera.newest(PATIENCE_S), camera.newest(PATIENCE_S)
        assert np.abs(first.bgr.astype(int) - PICTURE).max() < 8
        assert second.time_s > first.time_s
        phone.stop.set()
        with pytest.raises(MediaError, match=f"http://{phone.host} has stopped sending") as raised:
            drain(camera)
    assert "s3cret" not in told(raised.value)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://club:hunter2@HOST/video", "401"),
        ("http://club:hun@ter2@HOST/video", "401"),
        ("http://HOST/video?password=hunter2", "401"),
        ("http://HOST/video?password=hun@ter2", "401"),
        ("htp://club:hunter2@HOST/video", "an address starts with"),
        ("http:/club:hunter2@HOST/video", "an address starts with"),
        ("club:hunter2@HOST/video", "an address starts with"),
    ],
)
def test_a_password_is_never_repeated(phone, address, cause):
    with pytest.raises(MediaError, match=cause) as raised:
        open_camera(address.replace("HOST", phone.host))
    assert "ter2" not in told(raised.value)


def test_a_camera_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(network, "OPEN_TIMEOUT_S", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(MediaError, match="no answer in time"):
        open_camera(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/table")
