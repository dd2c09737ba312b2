import json

import pytest
from typer.testing import CliRunner

from carromcam.cli.main import app


@pytest.fixture
def score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.txt").write_text("queen white\nwhite black\nstriker\n")
    (tmp_path / "bad.txt").write_text("white\npurple\n")
    (tmp_path / "house.toml").write_text("both_colours_keep_turn = true\n")
    return lambda *words: CliRunner().invoke(app, ["score", *words], catch_exceptions=False)


def test_json_has_a_line_for_each_file_in_order(score):
    result = score("bad.txt", "./good.txt", "missing.txt", ".", "--json")
    bad, good, missing, folder = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert bad["error"].startswith("bad.txt, line 2: Unknown word 'purple'")
    assert ("does not exist" in missing["error"], "cannot be read" in folder["error"]) == (True, True)
    assert good == {
        "file": "./good.txt",
        "state": {
            "score": {"A": 0, "B": 0},
            "boards": [],
            "winner": None,
            "games": {"A": 0, "B": 0},
            "turn": "A",
            "white": "A",
            "on_board": {"white": 7, "black": 9},
            "coin_set": {"white": 9, "black": 9},
            "queen": "covered",
            "owed": {"A": 0, "B": 0},
            "seat": None,
        },
    }


def test_the_state_is_put_into_words(score):
    result = score("good.txt")
    assert result.exit_code == 0
    assert "7 white, 9 black; queen covered\n  A to play white." in result.stdout


def test_a_paper_card_is_printed_with_the_players_names(score, tmp_path):
    card = "rules: icf\nplayers: Player One v Player Two\nboard B 7\nresult A=25 B=13\nresult A=12 B=9\n"
    (tmp_path / "card.txt").write_text(card)
    assert [line.strip() for line in score("card.txt").stdout.splitlines()[1:]] == [
        "Score: Player One 12, Player Two 9",
        "Games: Player One 2, Player Two 0",
        "Game scores: 25-13, 12-9",
        "Boards: Player Two 7",
        "Player One wins the match.",
    ]


def test_other_rules_can_be_chosen(score):
    assert "B to play black" in score("good.txt", "--rules", "house.toml").stdout


def test_bad_input_is_a_sentence_on_standard_error(score):
    result = score("good.txt", "--rules", "clubb", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == "There is no rule set or house-rules file 'clubb'. Did you mean 'club'?\n"


def test_bad_usage_is_status_2(score):
    assert score().exit_code == 2


def test_a_files_name_cannot_steer_the_terminal(score):
    assert score("\x1b]0;title\x07.txt").stderr.startswith(r"\x1b]0;title\x07.txt does not exist")
