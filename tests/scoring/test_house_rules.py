import pytest

from carromcam.scoring.errors import RulesError
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import ICF, with_settings
from carromcam.scoring.text.typed_games import read_game, write_game
from tests.scoring.table import bed, go_on, play, position, won_by

HOUSE = 'rules = "icf"\ntarget_points = 29 # as in the league\nboard_limit = "none"\ndues_carry = false\n'


@pytest.mark.parametrize(
    "content",
    [
        HOUSE.encode(),
        HOUSE.encode("utf-8-sig"),
        HOUSE.replace("\n", "\r\n").encode("utf-16"),
        HOUSE.replace('"icf"', "\u201cICF\u201d").replace("target_points", "Target-Points").encode("cp1252"),
    ],
)
def test_a_file_changes_a_rule_set(tmp_path, content):
    (tmp_path / "house.toml").write_bytes(content)
    rules = load_rules(tmp_path / "house.toml")
    assert (rules.name, rules.target_points, rules.board_limit, rules.dues_carry) == ("icf", 29, None, False)
    assert rules.games_per_match == 3


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("target_pionts = 29", "'target_pionts'. Did you mean 'target_points'"),
        ('rules = "clbu"', "Did you mean 'club'"),
        ("queen_points = -1", "queen_points cannot be '-1'.*The nearest is 0"),
        ("target_points = 28.7", "The nearest is 29"),
        ("target_points = inf", "The nearest is 1000"),
        ("target_points = nan", "whole number"),
        ("target_points = true", "whole number"),
        ('games_per_match = "none"', "whole number from 1 to 99"),
        ('dues_carry = "flase"', "Did you mean 'false'"),
        ("target_points = 29\nTARGET_POINTS = 25", "set twice"),
        ("[settings]\ntarget_points = 29", "section"),
        ("\ntarget_points: 29", "line 2"),
        pytest.param("a = " + "[\n" * 5000, "nested too deeply", id="nested"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_valid_thing(tmp_path, text, complaint):
    (tmp_path / "house.toml").write_text(text)
    with pytest.raises(RulesError, match=rf"house\.toml: .*{complaint}"):
        load_rules(tmp_path / "house.toml")


def test_a_name_is_a_rule_set_in_any_case():
    assert load_rules("ICF") == ICF
    with pytest.raises(RulesError, match="Did you mean 'home'"):
        load_rules("hoem")


def test_target_points():
    assert play(won_by("A", 12) * 2 + won_by("A", 4), target_points=29).state.winner is None
    assert play((bed(1, 1, "A") + "white |") * 2, "home", target_points=2).state.winner == "A"


def test_board_limit():
    assert play(won_by("A", 4) * 5, board_limit="none").state.winner is None


def test_games_per_match():
    match = play(won_by("A", 4) * 2 + won_by("B", 4), games_per_match=5, board_limit=1)
    assert (match.state.games, match.state.winner) == ((2, 1), None)
    assert go_on(match, won_by("A", 4)).state.winner == "A"


def test_queen_points_and_cutoff():
    board = bed(1, 6, "A") + "white |"
    assert play(board * 3, queen_points=5, queen_cutoff=24).state.score.A == 33
    assert play(board * 3, queen_points=5).state.score.A == 28


def test_draw_when_level():
    assert play((won_by("A", 4) + won_by("B", 4)) * 2, draw_when_level=True).state.to_json()["winner"] == "draw"


@pytest.mark.parametrize(("last_stroke_s", "winner"), [(699, None), (700, "A")])
def test_time_limit_makes_the_board_in_play_the_last(last_stroke_s, winner):
    match = play(time_limit_minutes=10)
    match.record(Stroke(("white",) * 8), video_s=100)
    match.record(Stroke(("queen", "white")), video_s=last_stroke_s)
    assert match.state.winner == read_game(write_game(match.sheet)).state.winner == winner


@pytest.mark.parametrize(
    ("rules", "setting", "plays", "expected"),
    [
        ("club", {"both_colours_keep_turn": True}, "white black", ("A", 8, 8, "on_board")),
        ("icf", {"both_colours_keep_turn": False}, "white black", ("B", 8, 8, "on_board")),
        ("club", {"queen_covered_at_once": False}, "queen white", ("A", 8, 9, "pending")),
        ("home", {"queen_covered_at_once": True}, "queen white", ("A", 8, 9, "covered")),
        ("club", {"queen_needs_earlier_coin": True}, "queen", ("B", 9, 9, "on_board")),
        ("icf", {"queen_needs_earlier_coin": False}, "queen", ("A", 9, 9, "pending")),
        ("club", {"dues_carry": False}, "striker | - | white", ("A", 8, 9, "on_board")),
        ("home", {"dues_carry": True}, "black | - | striker | - | white", ("B", 9, 8, "on_board")),
    ],
)
def test_a_switch_changes_the_stroke(rules, setting, plays, expected):
    assert position(play(plays, rules, **setting)) == expected != position(play(plays, rules))


@pytest.mark.parametrize("rules", ["home", "club", "icf"])
def test_last_coin_costs_flat_3(rules):
    assert play(bed(5, 1, "A") + "black", rules, last_coin_costs_flat_3=True).state.boards == (("B", 3),)


def test_the_shot_clock_is_a_setting():
    assert with_settings(ICF, {"shot_clock_seconds": "off"}).shot_clock_seconds is None
