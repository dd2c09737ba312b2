"""No mistyped command repeats a password. None of these gets as far as opening a connection."""

from pathlib import Path

import pytest

from carromcam.hardware.cameras.sources import device_named

CAMERA, BROKER = "rtsp://admin:hunter2@127.0.0.1/stream", "mqtt://club:hunter2@127.0.0.1"
KEYED = "http://127.0.0.1/video.cgi?user=admin&pwd=hunter2"


@pytest.mark.parametrize(
    "typed",
    [
        CAMERA,
        f"live {CAMERA}",
        f"live {KEYED}",
        f"live camera={CAMERA}",
        f"live --camera:{CAMERA}",
        f"live --camra={CAMERA}",
        f"live --sensors {CAMERA}",
        f"live --rules {CAMERA}",
        f"live --port={CAMERA}",
        f"live --data {CAMERA}",
        f"live --table {BROKER}",
        f"live --camera none --record-gb {CAMERA}",
        "live --camera rtsp://127.0.0.1/stream hunter2",
        "live --camera rtsp://admin:my hunter2@127.0.0.1",
        "live --camera rtsp//admin;hunter2@127.0.0.1/stream",
        "live --camera admin/hunter2@127.0.0.1/stream",
        "live --camera rstp://admin:hunter2@127.0.0.1",
        f"live --camera {BROKER}",
        f"live --table 1 --mqtt {CAMERA}",
        f"demo {CAMERA}",
        f"doctor {CAMERA}",
        f"hall {BROKER}",
        f"hall --mqtt mqtt://127.0.0.1 --mqtt-ca {BROKER}",
        "hall --mqtt mqtt://club@127.0.0.1 --mqtt-password-file hunter2",
        "hall --mqtt mqtt://club@127.0.0.1 --mqtt-password hunter2",
        f"analyse {CAMERA}",
        "analyse admin:hunter2@127.0.0.1/stream",
        "analyse rtsp://127.0.0.1/hunter2",
        f"evaluate {CAMERA} game.txt",
        f"detect {KEYED} --json",
        f"score {CAMERA} --json",
        f"backup {BROKER}",
        f"restore {BROKER}",
    ],
)
def test_a_mistyped_command_is_refused_without_its_password(carromcam, typed):
    result = carromcam(*typed.split())
    assert (result.exit_code in {1, 2}, "hunter2" in result.output) == (True, False), result.output
    assert list(Path().iterdir()) == []


def test_the_refusal_says_which_word_and_where_it_goes(carromcam):
    error = carromcam("live", "--lan", CAMERA).stderr
    assert ("Word 3 after" in error, "goes after --camera" in error) == (True, True)


def test_an_address_that_the_shell_cut_short_does_not_show_its_password_as_a_port():
    assert device_named("rtsp://admin:12345").label == "rtsp://..."
    assert device_named("rtsp://cam:8554/board").label == "rtsp://cam:8554"


def test_a_file_whose_name_is_like_an_address_is_still_read(carromcam):
    Path("20:00@club.txt").write_text("white")
    assert carromcam("score", "20:00@club.txt").exit_code == 0
