import itertools
import re
import socket
import threading
import time

import cv2
import numpy as np
import pytest

from carromcam.hardware.cameras import network
from carromcam.hardware.cameras.camera import MOST_STUCK, Camera, CameraState
from carromcam.hardware.cameras.network import NetworkCamera
from carromcam.hardware.cameras.sources import device_named, source_named
from carromcam.hardware.cameras.usb import UsbCamera
from carromcam.hardware.clock import Clock, ClockAligner
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from tests.hardware.peers import Phone
from tests.hardware.test_video import film, film_with_latin_1_tags
from tests.waiting import PATIENCE_S, wait_until

COLOUR = (30, 120, 220)
SHADES = itertools.cycle(range(0, 240, 8))


def picture():
    """Each differs from the last, as a working camera's do."""
    time.sleep(0.005)
    bgr = np.full((48, 64, 3), COLOUR, np.uint8)
    bgr[:16, :16] = next(SHADES)
    return bgr


def jpeg():
    return cv2.imencode(".jpg", picture())[1].tobytes()


@pytest.fixture
def phone():
    with Phone(jpeg) as phone:
        yield phone


@pytest.fixture(autouse=True)
def haste(monkeypatch):
    monkeypatch.setattr("carromcam.hardware.cameras.camera.RETRY_S", 0.01)


class Scripted:
    """A device whose connections are these generator functions in turn; the last is used for all later ones."""

    label, frozen_s, backlog_s = "scripted", 0.2, 0.0

    def __init__(self, *connections):
        self.connections, self.made = connections, 0

    def frames(self, clock):
        self.made += 1
        for bgr in self.connections[min(self.made, len(self.connections)) - 1]():
            yield Frame.from_bgr(clock.now_s(), bgr)


def working():
    while True:
        yield picture()


def becomes(camera, health):
    return wait_until(lambda: (condition := camera.condition).health is health and condition.text)


def test_a_file_is_not_played_faster_than_it_was_filmed(tmp_path):
    camera, began_s, last = Camera(source_named(str(film(tmp_path / "a:b@c.mp4"))), Clock()), time.perf_counter(), None
    with camera:
        while not camera.ended:
            last = camera.newest(0.05) or last
    assert last.time_s == pytest.approx(0.3)
    assert time.perf_counter() - began_s > 0.29


def test_a_slow_reader_gets_only_the_newest_frame():
    pictures, sent = [picture() for _ in range(5)], threading.Event()

    def five():
        yield from pictures
        sent.set()
        raise MediaError

    def none():
        raise MediaError

    with Camera(Scripted(five, none), Clock()) as camera:
        assert sent.wait(PATIENCE_S)
        assert np.array_equal(camera.newest(0).bgr, pictures[-1])
        assert camera.newest(0) is None


def test_a_bug_on_the_cameras_thread_is_not_swallowed():
    with Camera(Scripted(lambda: 1 / 0), Clock()) as camera, pytest.raises(ZeroDivisionError):
        camera.newest(PATIENCE_S)


def test_a_read_that_never_returns_is_left_behind_and_its_late_frame_is_ignored(monkeypatch):
    monkeypatch.setattr("carromcam.hardware.cameras.camera.STUCK_S", 0.3)
    released, mended, closed = threading.Event(), threading.Event(), threading.Event()

    def stuck():
        try:
            yield picture()
            released.wait(PATIENCE_S)
            yield np.zeros((2, 2, 3), np.uint8)
        finally:
            closed.set()

    def later():
        mended.wait(PATIENCE_S)
        yield from working()

    with Camera(Scripted(stuck, later), Clock()) as camera:
        first = camera.newest(PATIENCE_S)
        becomes(camera, CameraState.STALLED)
        released.set()
        assert closed.wait(PATIENCE_S)
        assert camera.newest(0) is None
        mended.set()
        assert camera.newest(PATIENCE_S).time_s > first.time_s + 0.3


def test_stuck_reads_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("carromcam.hardware.cameras.camera.STUCK_OPENING_S", 0.0)
    released = threading.Event()

    def stuck():
        released.wait(PATIENCE_S)
        yield from working()

    with Camera(device := Scripted(stuck), Clock()) as camera:
        wait_until(lambda: device.made == MOST_STUCK)
        assert camera.newest(0.5) is None
        assert device.made == MOST_STUCK
        monkeypatch.setattr("carromcam.hardware.cameras.camera.STUCK_OPENING_S", PATIENCE_S)
        released.set()
        assert camera.newest(PATIENCE_S)


def test_a_frozen_picture_is_held_back_and_the_camera_is_opened_afresh():
    still, thawed = picture(), threading.Event()

    def frozen():
        while True:
            fresh = picture()
            yield fresh if thawed.is_set() else still

    with Camera(device := Scripted(frozen), Clock()) as camera:
        becomes(camera, CameraState.FROZEN)
        last = camera.newest(0)
        wait_until(lambda: device.made >= 3)
        assert (camera.newest(0), camera.condition.health) == (None, CameraState.FROZEN)
        thawed.set()
        assert camera.newest(PATIENCE_S).time_s > last.time_s + device.frozen_s
        becomes(camera, CameraState.LIVE)


@pytest.mark.parametrize("mood", ["hangs up", "stalls"])
def test_a_stream_that_is_lost_is_reported_and_taken_up_again(phone, mood, monkeypatch):
    monkeypatch.setattr(network, "READ_TIMEOUT_S", 0.5)
    monkeypatch.setattr(network, "REOPEN_TIMEOUT_S", 0.5)
    with Camera(source_named(phone.address), Clock()) as camera:
        first = camera.newest(PATIENCE_S)
        assert np.abs(first.bgr[24:, 24:].astype(int) - COLOUR).max() < 8
        phone.mood, calls = mood, phone.calls
        wait_until(lambda: phone.calls > calls + 1)
        said = becomes(camera, CameraState.LOST)
        assert (f"http://{phone.host} " in said, "s3cret" in said + camera.label) == (True, False)
        camera.newest(0)
        phone.mood = "streams"
        assert camera.newest(PATIENCE_S).time_s > first.time_s
        becomes(camera, CameraState.LIVE)


def test_a_camera_that_has_become_slow_to_answer_is_given_longer(phone, monkeypatch):
    monkeypatch.setattr(network, "HASTY_TRIES", 2)
    monkeypatch.setattr(network, "REOPEN_TIMEOUT_S", 0.1)
    device, clock = NetworkCamera(phone.address), Clock()
    next(device.frames(clock))
    phone.wakes_s = 0.3 + 2 * clock.now_s()
    with Camera(device, clock) as camera:
        assert camera.newest(PATIENCE_S)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://club:hunter2@HOST/video", "refused the name or the password"),
        ("http://club:hun@ter2@HOST/video", "refused the name or the password"),
        ("http://HOST/video?password=hunter2", "refused the name or the password"),
        ("http://HOST/video?password=hun@ter2", "refused the name or the password"),
        ("http://club:s3cr%65t@HOST/about", "something that is not video"),
        ("http://club:s3cret@HOST/shot.jpg", "one still picture"),
        ("htp://club:hunter2@HOST/video", "neither a file nor an address"),
        ("http:/club:hunter2@HOST/video", "neither a file nor an address"),
        ("club:hunter2@HOST/video", "refused the name or the password"),
        ("HOST/user=club&password=hunter2", "refused the name or the password"),
        ("http://club:hun/ter2@HOST/video", "write / as %2F"),
        ("camera/user=club_password=hunter2", "neither a file nor an address"),
    ],
)
def test_a_password_is_never_repeated(phone, address, cause):
    with pytest.raises(MediaError, match=cause) as raised:
        next(device_named(address.replace("HOST", phone.host)).frames(Clock()))
    assert not re.search("ter2|s3cr", str(raised.value))
    assert raised.value.__context__ is None or raised.value.__suppress_context__


def test_a_streams_tags_need_not_be_utf_8(tmp_path):
    content = film_with_latin_1_tags(tmp_path / "a.mkv").read_bytes()

    def send():
        with server.accept()[0] as connection:
            connection.sendall(content)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=send, daemon=True).start()
        frame = next(NetworkCamera(f"tcp://127.0.0.1:{server.getsockname()[1]}").frames(Clock()))
    assert frame.bgr.shape == (64, 100, 3)


def test_a_camera_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(network, "OPEN_TIMEOUT_S", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(MediaError, match="no answer in time"):
        next(NetworkCamera(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/table").frames(Clock()))


@pytest.mark.parametrize(
    ("name", "sort"),
    [
        *((name, UsbCamera) for name in ("0", " 2 ", "C920", "USB2.0 HD UVC WebCam: USB2.0 HD", "/dev/video2")),
        ("046d:0825", UsbCamera),
        *((name, type(None)) for name in ("match.mp4", "films/match", r"C:\films\match.MOV", "1.2.3.4.mp4")),
        (" RTSP://127.0.0.1/table ", NetworkCamera),
    ],
)
def test_what_a_name_means(name, sort):
    assert type(device_named(name)) is sort


@pytest.mark.parametrize("name", ["127.0.0.1", "127.0.0.1:8080 ", "127.0.0.1:8080/video", "localhost:8080", "a.local"])
def test_an_address_without_its_start_is_not_waited_for_as_a_usb_camera(name):
    assert type(device_named(name)) is NetworkCamera


def test_frames_that_come_in_a_bunch_keep_their_spacing():
    aligner = ClockAligner()
    arrivals_s = [0.0, 0.1, 0.45, 0.451, 0.452, 0.5]
    assert [aligner.sent_s(0.1, at_s) for at_s in arrivals_s] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4, 0.5], abs=0.005)
    assert aligner.sent_s(-500, 0.6) == 0.6
    assert aligner.sent_s(0.1, 60) >= 59
