import re
from dataclasses import replace

import numpy as np
import pytest

from carromcam.hardware.cameras.camera import Camera
from carromcam.vision import aiming
from carromcam.vision.aiming import Grade
from carromcam.vision.geometry import POCKETS_MM, project, shift, zoom
from carromcam.vision.photo import PhotoReader
from tests.app.conftest import write_video
from tests.hardware.peers import PretendArduino
from tests.waiting import wait_until

GOOD, FAIR, BAD = Grade


@pytest.fixture(autouse=True)
def no_frame_is_dropped(monkeypatch):
    """A video plays in real time, and on a busy machine it would otherwise seem to have fewer frames."""
    pass_on = Camera._pass_on

    def pass_on_in_turn(camera, frame):
        wait_until(lambda: not camera._waiting or camera._closing.is_set())
        pass_on(camera, frame)

    monkeypatch.setattr(Camera, "_pass_on", pass_on_in_turn)


@pytest.fixture(scope="module")
def board(rosette):
    return PhotoReader().read(rosette)


def grades(printed):
    return {subject.strip(): grade for grade, subject in re.findall(r"^(ok|warn|FAIL) +(.{11})", printed, re.MULTILINE)}


def test_a_good_view_passes(carromcam, short_video, tmp_path):
    result = carromcam("doctor", "--camera", short_video)
    found = grades(result.stdout)
    assert {found[subject] for subject in ("Camera", "Pockets", "Angle", "Coin size", "Light", "Glare", "Colour")} == {
        GOOD
    }
    assert ("Frame rate" in found, "9 white, 9 black, 1 queen" in result.stdout) == (True, True)
    assert list(tmp_path.iterdir()) == []


def test_no_board_and_no_camera_fail(carromcam, wall_video):
    wall, missing = carromcam("doctor", "--camera", wall_video), carromcam("doctor", "--camera", 97)
    assert (wall.exit_code, grades(wall.stdout)["Pockets"]) == (1, BAD)
    assert (missing.exit_code, grades(missing.stdout)) == (1, {"Camera": BAD})


def test_each_beam_is_tried(start, tmp_path):
    with PretendArduino() as arduino:
        arduino.stuck = 0b0010
        doctor = start("doctor", "--camera", "none", "--sensors", arduino.port, "--data", tmp_path, "--wait", 3600)
        next(line for line in doctor.process.stdout if line.startswith("Drop a coin"))
        for beam, blocked_us in [(2, 1500)] * 25 + [(0, 9000), (3, 600_000)]:
            arduino.drop(beam, blocked_us)
        printed = doctor.process.stdout.read()
    assert grades(printed) == {"Beam 1": GOOD, "Beam 2": BAD, "Beam 3": BAD, "Beam 4": FAIR}
    assert ("Stays blocked" in printed, "Chatters" in printed, doctor.process.wait()) == (True, True, 1)


def test_a_beam_that_feels_nothing_is_named_with_its_pin(carromcam):
    with PretendArduino() as arduino:
        result = carromcam("doctor", "--camera", "none", "--sensors", arduino.port, "--wait", 1)
    assert (result.exit_code, result.stdout.count("Felt nothing"), "pin D5" in result.stdout) == (1, 4, True)


@pytest.mark.parametrize(("fps", "pause_s", "grade"), [(30, 0, GOOD), (30, 0.4, FAIR), (15, 0, FAIR), (8, 0, BAD)])
def test_frame_rate(fps, pause_s, grade):
    assert aiming.frame_rate([n / fps + pause_s * (n > 40) for n in range(90)]).grade is grade


def test_the_frame_rate_is_that_of_new_pictures(carromcam, rosette, tmp_path):
    rng, small = np.random.default_rng(1), rosette[::2, ::2].clip(5, 250)
    grainy = [small - 4 + rng.integers(9, size=(*small.shape[:2], 1), dtype=np.uint8) for _ in range(12)]
    video = write_video(tmp_path / "dim.mp4", [picture for picture in grainy for _ in range(3)], qp="0")
    printed = carromcam("doctor", "--camera", video).stdout
    assert (grades(printed)["Frame rate"], "10 new pictures a second" in printed) == (BAD, True)


def test_night_mode_is_pointed_out(carromcam, rosette, tmp_path):
    video = write_video(tmp_path / "night.mp4", [rosette[..., [1, 1, 1]].copy()] * 6)
    assert grades(carromcam("doctor", "--camera", video).stdout)["Colour"] == FAIR


def test_flicker_is_told_from_a_passing_arm_and_from_a_frozen_picture():
    assert aiming.flicker([120, 125] * 30).grade is FAIR
    assert aiming.flicker([120, 120.1] * 20 + [110, 100, 95, 100, 110] * 2).grade is GOOD
    assert "did not change" in aiming.flicker([120] * 60).seen


def test_a_view_that_is_cut_small_or_steep(board, rosette):
    leaning = np.array([[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]) @ board.pose  # So that one pocket is plainly leftmost.
    left_px = project(leaning, POCKETS_MM)[0, 0]
    for margin_px, grade in ((5, FAIR), (-5, BAD)):
        found = aiming.view_of_pockets(replace(board, pose=shift(margin_px - left_px, 0) @ leaning), rosette.shape)
        assert (found.grade, found.seen.endswith(": top-left.")) == (grade, True)
    sizes = [aiming.coin_size(replace(board, pose=zoom(px / 31.8))) for px in (20, 10, 6)]
    assert [(size.grade, int(size.seen.split()[0])) for size in sizes] == [(GOOD, 20), (FAIR, 10), (BAD, 6)]
    for degrees, grade in ((60, GOOD), (65, FAIR), (70, BAD)):
        steep = aiming.angle(replace(board, pose=np.diag([1, np.cos(np.radians(degrees)), 1])))
        assert (steep.grade, f"{degrees} degrees" in steep.seen) == (grade, True)


def test_light_and_glare(board, rosette):
    bed = aiming.bed_of(rosette, board)

    def lit(gain, added=0):
        return np.clip(bed * gain + added, 0, 255).astype(np.uint8)

    level = np.median(bed.mean(axis=2))
    assert [aiming.light(lit(to / level)).grade for to in (20, 50, 130, 900)] == [BAD, FAIR, GOOD, BAD]
    assert "left has under half" in aiming.light(lit(np.linspace(0.2, 1.2, aiming.BED_PX)[:, None])).seen
    y, x = np.indices(bed.shape[:2])
    shine = aiming.glare(lit(1, 220 * np.exp(-((x - 105) ** 2 + (y - 20) ** 2) / 300)[..., None]), board)
    assert (shine.grade, shine.seen.endswith("top right.")) == (FAIR, True)
