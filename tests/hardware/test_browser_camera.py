from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from carromcam.hardware.cameras import browser
from carromcam.hardware.cameras.browser import HEAD, BrowserCamera, ReplacedError
from carromcam.hardware.cameras.camera import Camera
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from tests.waiting import wait_until

SIZE = (64, 48)


def batch(*times_ms, size=SIZE):
    jpegs = [cv2.imencode(".jpg", np.full((*size[::-1], 3), ms % 200, np.uint8))[1].tobytes() for ms in times_ms]
    return b"".join(HEAD.pack(ms, len(jpeg)) + jpeg for ms, jpeg in zip(times_ms, jpegs, strict=True))


def test_frames_keep_the_times_when_they_were_taken_however_late_they_come(monkeypatch):
    now, phone = SimpleNamespace(s=0.0), BrowserCamera()
    monkeypatch.setattr(browser, "time", SimpleNamespace(monotonic=lambda: now.s))
    frames, times_s = phone.frames(SimpleNamespace(now_s=lambda: now.s)), []
    for now.s, sender, taken_ms in (
        (10.0, "a", (5000, 5030, 5100)),
        (10.6, "a", (5140, 5200)),  # Held up.
        (10.61, "a", (5700,)),
        (40.0, "a", (5730, 5760)),  # Its clock stood still while it slept.
        (41.0, "b", (10, 50)),  # Reloaded.
    ):
        phone.receive(sender, SIZE, batch(*taken_ms))
        times_s += [frame.time_s for frame in islice(frames, len(taken_ms))]
    assert times_s == pytest.approx([9.9, 9.93, 10, 10.04, 10.1, 10.6, 39.97, 40, 40.96, 41], abs=0.007)


def test_a_bunch_is_scored_whole_but_no_queue_builds():
    with Camera(phone := BrowserCamera(), Clock()) as camera:
        phone.receive("a", SIZE, batch(*range(0, 1980, 33)))
        wait_until(lambda: camera.picture and abs(camera.picture.bgr.mean() - 1947 % 200) < 2)
        waiting = list(iter(lambda: camera.newest(0), None))
    assert len(waiting) == int(BrowserCamera.backlog_s / 0.033) + 1


def test_a_smaller_picture_comes_at_the_full_size_and_a_damaged_one_is_left_out():
    phone = BrowserCamera()
    phone.receive("a", SIZE, HEAD.pack(1, 4) + b"junk" + batch(2, size=(4000, 1000)) + batch(50, size=(32, 24)))
    frame = next(phone.frames(Clock()))
    assert (frame.grey.shape, frame.bgr.shape, round(frame.bgr.mean())) == ((48, 64), (48, 64, 3), 50)


@pytest.mark.parametrize(
    ("size", "content"),
    [
        (SIZE, batch(1)[:-1]),
        (SIZE, b"x"),
        (SIZE, batch(*range(61))),
        (SIZE, HEAD.pack(float("nan"), 0)),
        ((9999, 48), b""),
    ],
    ids=["cut short", "no head", "too many", "no time", "too large"],
)
def test_what_is_no_batch_is_refused(size, content):
    with pytest.raises(MediaError, match="reload the page"):
        BrowserCamera().receive("a", size, content)


def test_only_the_newest_page_is_the_camera_and_silence_is_explained(monkeypatch):
    phone = BrowserCamera()
    monkeypatch.setattr(browser, "SILENT_S", 0)
    with pytest.raises(MediaError, match="No phone is sending"):
        next(phone.frames(Clock()))
    phone.receive("old", SIZE, b"")
    phone.receive("new", SIZE, b"")
    with pytest.raises(ReplacedError):
        phone.receive("old", SIZE, batch(1))
    with pytest.raises(MediaError, match="wake it"):
        next(phone.frames(Clock()))
