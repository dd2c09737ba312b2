"""There is no camera to test with, so OpenCV's is replaced by one that behaves as their documents say."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from carromcam.hardware.cameras import usb
from carromcam.hardware.cameras.sources import camera_choices, camera_listing
from carromcam.hardware.cameras.usb import UsbCamera
from carromcam.hardware.files import MediaError

SCENE = np.random.default_rng(1).uniform(0.6, 1.4, (12, 16)).repeat(4, axis=0).repeat(4, axis=1)
AUTO_EXPOSURE, AUTOFOCUS = cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS


class Webcam:
    """A stand-in for OpenCV's camera. It is its own clock too, at a tenth of a second a frame."""

    def __init__(self, name, hides=None):
        self.name, self.hides, self.light, self.time_s = name, hides, 1.0, 0.0
        self.settings = {AUTO_EXPOSURE: 1, AUTOFOCUS: 0, cv2.CAP_PROP_EXPOSURE: 5, cv2.CAP_PROP_FOCUS: 0}
        self.plugged, self.open = True, False

    @property
    def locks(self):
        return self.settings[AUTO_EXPOSURE] == 1, self.settings[AUTOFOCUS] == 0

    def now_s(self):
        return self.time_s

    def isOpened(self):  # noqa: N802
        self.open = True
        return True

    def release(self):
        self.open = False

    def get(self, setting):
        return 0 if setting == self.hides else self.settings[setting]

    def set(self, setting, value):
        self.settings[setting] = value
        return True

    def read(self):
        self.time_s += 0.1
        if self.settings[AUTO_EXPOSURE] == 3:
            self.settings[cv2.CAP_PROP_EXPOSURE] = 120 / self.light
        if self.settings[AUTOFOCUS]:
            self.settings[cv2.CAP_PROP_FOCUS] = 40
        scene = SCENE if self.settings[cv2.CAP_PROP_FOCUS] == 40 else cv2.blur(SCENE, (5, 5))
        grey = np.clip(scene * self.light * self.settings[cv2.CAP_PROP_EXPOSURE], 0, 255).astype(np.uint8)
        return self.plugged, cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


@pytest.fixture
def sockets(monkeypatch):
    """Number to camera."""
    plugged, nothing = {}, SimpleNamespace(isOpened=lambda: False, release=lambda: None)
    monkeypatch.setattr(usb, "BACKEND", cv2.CAP_V4L2)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, _: plugged.get(number, nothing))
    monkeypatch.setattr(
        usb, "enumerate_cameras", lambda _: [SimpleNamespace(index=n, name=c.name) for n, c in plugged.items()]
    )
    return plugged


def brightness_after(frames, seconds):
    return list(islice(frames, seconds * 10))[-1].grey.mean()


def test_it_asks_for_mjpg_locks_the_lens_follows_new_light_and_leaves_it_unlocked(sockets):
    webcam = sockets[2] = Webcam("C920")
    frames = UsbCamera("2").frames(webcam)
    next(frames)
    assert webcam.settings[cv2.CAP_PROP_FOURCC].to_bytes(4, "little") == b"MJPG"
    assert webcam.locks == (False, False)
    usual = brightness_after(frames, 6)
    assert webcam.locks == (True, True)
    webcam.light = 0.5  # Somebody leans over.
    assert brightness_after(frames, 2) < 0.6 * usual
    webcam.light = 1
    brightness_after(frames, 1)
    webcam.light = 0.3  # The sun sets.
    assert brightness_after(frames, 12) == pytest.approx(usual, abs=2)
    assert webcam.locks == (True, True)
    frames.close()
    assert (webcam.locks, webcam.open) == ((False, False), False)


@pytest.mark.parametrize(
    ("hides", "locks"), [(cv2.CAP_PROP_EXPOSURE, (False, True)), (cv2.CAP_PROP_FOCUS, (True, False))]
)
def test_a_lock_that_spoils_the_picture_is_taken_off(sockets, hides, locks):
    webcam = sockets[0] = Webcam("cheap", hides)
    frames = UsbCamera("0").frames(webcam)
    assert brightness_after(frames, 15) == pytest.approx(120, abs=5)
    assert webcam.locks == locks


@pytest.mark.parametrize("wanted", ["1", "/dev/video1", "c920"])
def test_it_comes_back_under_a_new_number_and_is_set_up_again(sockets, wanted):
    sockets.update({0: Webcam("Built-in"), 1: (first := Webcam("HD Pro Webcam C920"))})
    camera = UsbCamera(wanted)
    next(frames := camera.frames(first))
    first.plugged, sockets[1] = False, Webcam("Another")
    with pytest.raises(MediaError, match="has stopped sending"):
        next(frames)
    with pytest.raises(MediaError, match=r"is not plugged in.*Built-in, Another"):
        next(camera.frames(first))
    again = sockets[4] = Webcam("HD Pro Webcam C920")
    brightness_after(frames := camera.frames(again), 6)
    assert (again.locks, again.settings[cv2.CAP_PROP_FRAME_HEIGHT], first.open) == ((True, True), 720, False)


def test_twins_are_chosen_by_number(sockets):
    sockets.update({0: Webcam("Built-in"), 2: Webcam("USB Camera"), 4: Webcam("USB Camera")})
    assert [choice.name for choice in camera_choices()] == ["Built-in", "2", "4"]
    assert camera_listing() == ["USB cameras:", "  0: Built-in", "  2: USB Camera", "  4: USB Camera"]
    with pytest.raises(MediaError, match="Several cameras"):
        next(UsbCamera("usb").frames(sockets[0]))
    with pytest.raises(MediaError, match="Camera 7 cannot be opened"):
        next(UsbCamera("7").frames(sockets[0]))


def test_the_next_tables_twin_is_not_taken_for_one_that_was_unplugged(sockets):
    sockets.update({0: Webcam("C920"), 2: Webcam("C920")})
    camera = UsbCamera("2")
    next(camera.frames(ours := sockets[2]))
    del sockets[2]
    with pytest.raises(MediaError, match="is not plugged in"):
        next(camera.frames(ours))
    sockets[4] = ours
    next(frames := camera.frames(ours))
    assert (ours.open, sockets[0].open) == (True, False)
    frames.close()


def test_a_link_is_followed_when_twins_swap_numbers(sockets, monkeypatch):
    links = {"/dev/v4l/by-path/left": "/dev/video0"}
    monkeypatch.setattr(usb, "realpath", links.get)
    sockets.update({0: (ours := Webcam("C920")), 2: (theirs := Webcam("C920"))})
    camera = UsbCamera("/dev/v4l/by-path/left")
    next(camera.frames(ours))
    sockets.update({0: theirs, 2: ours})
    links["/dev/v4l/by-path/left"] = "/dev/video2"
    next(frames := camera.frames(ours))
    assert (ours.open, theirs.open) == (True, False)
    frames.close()


def test_on_macos_the_permission_is_asked_for_on_the_main_thread(sockets, monkeypatch):
    sockets[0], prompts, open_camera = Webcam("FaceTime"), [], cv2.VideoCapture

    def as_on_macos(number, backend):
        allowed = bool(prompts)
        prompts.extend([number] * (threading.current_thread() is threading.main_thread()))
        return open_camera(number if allowed else None, backend)

    monkeypatch.setattr(usb.sys, "platform", "darwin")
    monkeypatch.setattr(cv2, "VideoCapture", as_on_macos)
    camera = UsbCamera("0")
    with ThreadPoolExecutor(1) as reader:
        for _ in range(2):
            with pytest.raises(MediaError, match="allow it when macOS asks"):
                reader.submit(next, camera.frames(sockets[0])).result()
        usb.ask_for_permission()
        assert (prompts, reader.submit(next, camera.frames(sockets[0])).result().bgr.shape) == ([0], (48, 64, 3))
