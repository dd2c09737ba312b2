"""The camera's picture on the scoreboard: who gets it, what it shows, and what it costs."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore
from types import SimpleNamespace
from urllib.request import urlopen

import cv2
import numpy as np
import pytest

from carromcam.dashboard.server import live_pictures
from carromcam.dashboard.server.live_pictures import MAX_WAITING, LivePictures
from carromcam.dashboard.table import LivePicture
from carromcam.hardware.cameras.camera import CameraState
from carromcam.hardware.frame import Frame
from carromcam.live import viewfinder
from carromcam.scoring.terms import Kind
from carromcam.vision.geometry import pose_from_pockets, project
from carromcam.vision.results import DetectedBoard, Piece
from tests.dashboard.tables import STRANGER, FilmRig, Pub, first_frame, plain_frame
from tests.waiting import PATIENCE_S

LIVE = "/api/equipment/live.jpg"


@pytest.fixture
def pub(tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        yield pub


@pytest.fixture
def clock(monkeypatch):
    """The viewfinder's, which moves only when it is told to."""
    clock = SimpleNamespace(now_s=0.0, monotonic=lambda: clock.now_s)
    monkeypatch.setattr(viewfinder, "time", clock)
    return clock


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_only_a_paired_screen_gets_the_picture_and_only_until_it_is_unpaired(pub):
    pub.table.watch(plain_frame(0, 200))
    phone = pub.client(STRANGER, paired=True)
    assert [client.get(LIVE).mimetype for client in (pub.client(), phone)] == ["image/jpeg"] * 2
    assert phone.get(LIVE).headers["Cache-Control"] == "no-store"
    assert pub.client(STRANGER).get(LIVE).status_code == 401
    assert pub.client().get(LIVE, headers={"X-Forwarded-For": STRANGER}).status_code == 401
    pub.client().delete("/api/phones")
    assert phone.get(LIVE).status_code == 401


def test_there_is_a_picture_while_the_camera_works_and_after_a_file_has_ended(pub, clock):
    def asked(after=""):
        clock.now_s += 1
        return pub.client().get(LIVE, query_string={"after": after})

    assert asked().status_code == 204
    pub.table.watch(plain_frame(0, 200))
    first = asked("not a number")
    assert decoded(first.data).mean() == pytest.approx(200, abs=2)
    assert first.headers["Board-Box"] == "0.0000,0.0000,1.0000,1.0000"
    assert asked(first.headers["Picture-Number"]).status_code == 204
    for pub.rig.health in (CameraState.LOST, CameraState.FROZEN, CameraState.NONE):
        pub.table.tick()
        assert asked().status_code == 204
    pub.rig.health = CameraState.ENDED
    pub.table.watch(plain_frame(0.1, 60))
    pub.table.finish()
    assert decoded(asked(first.headers["Picture-Number"]).data).mean() == pytest.approx(60, abs=2)


def test_pictures_are_made_only_when_asked_for_and_are_shared_and_rationed(pub, clock, monkeypatch):
    made, making_s = [], 0.1

    def slow_jpeg(picture, _quality):
        clock.now_s += making_s
        made.append(picture.max())
        return b""

    monkeypatch.setattr(viewfinder, "jpeg", slow_jpeg)
    for number in range(3):
        pub.table.watch(plain_frame(number / 30, number))
    assert made == []
    assert [pub.equipment.live_picture().number for _ in range(3)] == [1, 1, 1]
    pub.table.watch(plain_frame(0.2, 9))
    clock.now_s += making_s
    assert pub.equipment.live_picture().number == 1
    clock.now_s += 2 * making_s
    assert pub.equipment.live_picture().number == 2
    clock.now_s += 60
    assert (pub.equipment.live_picture().number, made) == (2, [2, 9])


@pytest.mark.parametrize(
    ("size_px", "pockets_px"),
    [
        ((640, 480), [(150, 60), (500, 60), (500, 410), (150, 410)]),
        ((1080, 1920), [(100, 900), (980, 900), (980, 1780), (100, 1780)]),
        ((3840, 2160), [(2300, 1200), (3200, 1200), (3550, 1800), (1950, 1800)]),
        ((1280, 720), [(640, 150), (1400, 380), (640, 800), (60, 380)]),
    ],
    ids=["small", "portrait", "oblique and far off", "from a corner, with pockets out of view"],
)
def test_a_mark_lies_on_its_piece_in_any_picture(pub, size_px, pockets_px):
    pub.table.watch(first_frame())
    pose, at_mm = pose_from_pockets(pockets_px), (120, 90)
    bgr = np.full((*size_px[::-1], 3), 128, np.uint8)
    turn = np.linspace(0, 2 * np.pi, 40)
    rim_px = project(pose, at_mm + 40 * np.stack([np.cos(turn), np.sin(turn)], axis=1))
    cv2.fillPoly(bgr, [rim_px.round().astype(np.int32)], (255, 0, 0))
    board = DetectedBoard(pose, pub.table.board.layout, (Piece(1, Kind.STRIKER, at_mm, 20),))
    pub.table.sight = Frame.from_bgr(1, bgr), board
    picture = pub.equipment.live_picture()
    shown = decoded(picture.jpeg)
    blue, green, red = shown.transpose(2, 0, 1).astype(int)
    piece_px, mark_px = (
        np.argwhere(where)[:, ::-1] for where in (blue - red > 150, np.minimum(red, green) - blue > 120)
    )
    assert np.abs(piece_px.mean(axis=0) - mark_px.mean(axis=0)).max() < 2
    assert max(shown.shape) <= viewfinder.LONGEST_PX
    box_px = np.reshape(picture.board_box, (2, 2)) * shown.shape[1::-1]
    outlines_px = np.argwhere(green - np.maximum(red, blue) > 80)[:, ::-1]
    assert (box_px[0] <= outlines_px).all()
    assert (outlines_px <= box_px[1]).all()
    assert np.ptp(outlines_px[:, 0]) > shown.shape[1] / 2


def test_a_screen_waits_for_the_next_picture(monkeypatch):
    monkeypatch.setattr(live_pictures, "PATIENCE_S", PATIENCE_S)
    old, new = (LivePicture(number, b"", ()) for number in (1, 2))
    assert LivePictures(iter([None, old, old, new]).__next__).after(1) == (new, False)


def test_a_crowd_of_screens_leaves_threads_for_the_score(pub, monkeypatch):
    waiting, released = Semaphore(0), Event()

    def hold(_seconds):
        waiting.release()
        released.wait(PATIENCE_S)

    def ask():
        with urlopen(address + LIVE, timeout=PATIENCE_S) as answer:
            return answer.status, answer.headers["Retry-After"]

    monkeypatch.setattr(live_pictures, "time", SimpleNamespace(monotonic=lambda: 0, sleep=hold))
    pub.table.watch(plain_frame(0, 200))
    with pub.served() as address, ThreadPoolExecutor(MAX_WAITING) as crowd:
        seated = [crowd.submit(ask) for _ in range(MAX_WAITING)]
        try:
            assert all(waiting.acquire(timeout=PATIENCE_S) for _ in seated)
            assert ask() == (200, "1")
            with urlopen(f"{address}/api/state", timeout=PATIENCE_S) as answer:
                assert json.load(answer)["strokes"] == []
        finally:
            released.set()
        assert [*(each.result() for each in seated), ask()] == [(200, None)] * (MAX_WAITING + 1)
