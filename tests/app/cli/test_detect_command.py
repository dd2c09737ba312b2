import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from carromcam.hardware.photo import read_photo, write_picture


@pytest.fixture(autouse=True)
def photos(tmp_path, rosette):
    write_picture(tmp_path / "board.png", rosette)
    write_picture(tmp_path / "wall.png", np.full((240, 320, 3), 90, np.uint8))
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("no picture")


def test_each_photo_gets_a_line_and_a_bad_one_stops_nothing(carromcam, sample_truth):
    result = carromcam("detect", "missing.jpg", "empty.jpg", "text.jpg", "wall.png", "./board.png", "--json")
    *bad, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    for answer, cause in zip(bad, ["does not exist", "is empty", "is not a photo", "No carrom board"], strict=True):
        assert answer.keys() == {"file", "error"}
        assert answer["error"].startswith(answer["file"])
        assert cause in answer["error"]
    assert result.stderr.splitlines() == [answer["error"] for answer in bad]
    assert good["file"] == "./board.png"
    assert np.abs(np.subtract(good["pockets"], sample_truth["pockets"])).max() < 15
    assert good["pieces"][0].keys() == {"kind", "x", "y"}
    middle_px = np.median([(piece["x"], piece["y"]) for piece in good["pieces"]], axis=0)
    assert np.abs(middle_px - np.mean(sample_truth["pockets"], axis=0)).max() < 40  # The rosette, in pixels.


def test_given_pockets_are_used_and_printed_as_they_are_typed(carromcam):
    result = carromcam("detect", "wall.png", "--pockets", "260,220,60,20,260,20,60,220")
    assert (result.exit_code, result.stdout) == (0, "wall.png: no pieces; pockets at 60,20,260,20,260,220,60,220\n")


def test_pockets_outside_the_photo_are_named(carromcam, tmp_path, rosette, sample_truth):
    left_px = round(max(sample_truth["pockets"][0][0], sample_truth["pockets"][3][0])) + 9
    write_picture(tmp_path / "cut.png", rosette[:, left_px:].copy())
    whole = carromcam("detect", "board.png", "--json")
    cut = carromcam("detect", "cut.png", "--json")
    assert (json.loads(whole.stdout)["out_of_view"], whole.stderr) == ([], "")
    hidden = [{"pocket": name, "reason": "outside"} for name in ("top-left", "bottom-left")]
    assert (cut.exit_code, json.loads(cut.stdout)["out_of_view"]) == (0, hidden)
    assert cut.stderr.startswith("cut.png: The top-left and bottom-left pockets are outside the picture: move")


@pytest.mark.parametrize("typed", ["1,2,3", "a,b,c,d,e,f,g,h", "nan,2,3,4,5,6,7,8", ""])
def test_pockets_that_are_not_eight_numbers_are_bad_usage(carromcam, typed):
    assert carromcam("detect", "board.png", "--pockets", typed).exit_code == 2


def test_pockets_in_a_row_are_bad_input(carromcam):
    result = carromcam("detect", "board.png", "--pockets", "10,10,20,20,30,30,40,40")
    assert result.exit_code == 1
    assert result.stderr.startswith("board.png: The pockets given are not the four corners")


def test_marking_up_overwrites_nothing(carromcam, pockets, rosette):
    write_picture("board-marked.jpg", rosette)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = carromcam("detect", "board.png", "board-marked.jpg", "--mark", ".", "--pockets", pockets, "--json")
    marked = [json.loads(line)["marked"] for line in result.stdout.splitlines()]
    assert marked == ["board-marked-2.jpg", "board-marked-marked.jpg"]
    assert {path: path.read_bytes() for path in before} == before
    assert (np.abs(read_photo(marked[0]).bgr.astype(int) - read_photo("board-marked.jpg").bgr) > 80).mean() > 0.005


def test_a_file_is_no_folder_for_marked_pictures(carromcam):
    result = carromcam("detect", "board.png", "--mark", "board.png")
    assert result.exit_code == 1
    assert result.stderr.startswith("board.png cannot be a folder")


def test_the_command_line_loads_no_heavy_library_until_a_command_needs_it():
    slow = {"aiohttp", "av", "cv2", "flask", "numpy", "scipy"}
    script = f"import sys, carromcam.cli.main; print(*{slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
