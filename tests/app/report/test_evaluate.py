import json
from pathlib import Path

import pytest

from carromcam.scoring.analysis.comparison import compare
from carromcam.scoring.text.typed_games import read_game
from tests.app.report.forms import STROKE

GAME = "white\nwhite black\n-\nqueen\nwhite\n-\nblack black\n-"


@pytest.mark.parametrize(
    ("seen", "differences"),
    [
        (GAME.replace("white black", "black white"), []),
        ("no_contact\n" + GAME.replace("queen", "short\nqueen"), []),
        (GAME.replace("black black", "black doubtful"), [("wrong", 7, True)]),
        (GAME.replace("queen\n", ""), [("missed", 4, False)]),
        (GAME.replace("queen\n", "queen\nwhite jumped_black\n"), [("extra", None, False)]),
    ],
    ids=["another order", "strokes that nobody writes down", "wrong", "missed", "extra"],
)
def test_one_difference_does_not_spread(seen, differences):
    answer = compare(read_game(GAME).sheet, [read_game(seen).sheet])
    assert [(it["outcome"], it["number"], it["doubtful"]) for it in answer["differences"]] == differences
    assert answer["right"] == 8 - sum(outcome != "extra" for outcome, *_ in differences)
    assert answer["unmarked"] == sum(not doubtful for *_, doubtful in differences)


def test_a_seat_counts_only_where_the_game_gives_it():
    seen = [read_game("white from_top").sheet]
    assert [compare(read_game(game).sheet, seen)["right"] for game in ("white", "white from_left")] == [1, 0]


def test_a_reports_own_game_agrees_and_a_corrected_one_shows_the_fault(carromcam, clip, report):
    answer = json.loads(carromcam("evaluate", clip, report / "match.txt", "--json").stdout)
    assert (answer["strokes"], answer["right"], answer["same_result"], answer["differences"]) == (1, 1, True, [])
    Path("game.txt").write_text("striker foul\n")
    result = carromcam("evaluate", clip, "game.txt")
    assert f"wrong striker {STROKE['pocketed'][0]}" in " ".join(result.stdout.split())
    assert (result.exit_code, "0 of 1 strokes right" in result.stdout, "no camera sees: 1" in result.stdout) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.txt", "purple", "line 1: Unknown word"),
        ("g.txt", "rules: icf", "has no strokes"),
        ("m.json", "{}", "match.txt"),
    ],
)
def test_a_bad_game_is_refused_before_the_video_is_read(carromcam, name, text, cause):
    Path(name).write_text(text)
    result = carromcam("evaluate", "absent.mp4", name)
    assert (result.exit_code, cause in result.stderr) == (1, True)
