import pytest

from carromcam.scoring.errors import ImpossiblePlayError, NotationError, RulesError
from carromcam.scoring.text.typed_games import MAX_LINES_OF_PLAY, read_game, read_game_file, write_game

GAME = "rules: icf\nformat: doubles\nno_contact\nwhite white\nqueen\n-\nblack striker foul\n"


@pytest.mark.parametrize(
    "text",
    [
        GAME.upper(),
        GAME.replace("white white", "White,  Brown,").replace("queen", "red."),
        GAME.replace("\n", "  # note\r\n\r\n"),
        GAME.replace("\n", "\r"),
        GAME.replace("\n", ",,\n,,\n"),
        GAME.replace(" ", "\xa0").replace("queen", "\u200bqueen"),
        GAME.replace("no_contact", "No contact"),
        GAME.replace("no_contact", "no\u2011contact"),
        GAME.replace("rules: icf\nformat: doubles", "Format = Doubles\nRules:ICF"),
        *(GAME.replace("-", dash) for dash in ("--", "\u2010", "\u2013", "\u2014", "\u2212", "\uff0d")),
    ],
)
def test_a_game_is_read_as_people_type_it(text):
    assert write_game(read_game(text).sheet) == GAME


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_game_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "game.txt").write_bytes(GAME.replace("-", "\u2013").encode(encoding))
    assert write_game(read_game_file(tmp_path / "game.txt").sheet) == GAME


def test_headers_are_optional():
    assert write_game(read_game("white").sheet) == "rules: club\nformat: singles\nwhite\n"


@pytest.mark.parametrize(
    ("text", "error", "complaint"),
    [
        ("white\n\n# note\nwhtie", NotationError, "line 4: Unknown word 'whtie'. Did you mean 'white'"),
        ("2 white", NotationError, "line 1: Unknown word '2'"),
        ("white jumped black", NotationError, "line 1: Unknown word 'jumped'. Did you mean 'jumped_"),
        ("white\n-----", NotationError, "line 2: A dash means"),
        ("white - black", NotationError, "line 1: A dash means"),
        ("white replay", NotationError, "line 1: 'replay' is not part of a stroke"),
        ("- from_top from_left", NotationError, "line 1: A stroke comes from one seat"),
        ("forfeit", NotationError, "line 1: After 'forfeit', write a side"),
        ("demand one", NotationError, "line 1: After 'demand', write a number"),
        ("resync white=3", NotationError, "line 1: A resync needs"),
        ("resync white=3 black=x", NotationError, "line 1: 'black=x' does not belong"),
        ("white\nrules: icf", NotationError, "line 2: 'rules' comes after the first stroke"),
        ("rules: icf\nrules: home", NotationError, "line 2: 'rules' was already set on line 1"),
        ("rule: icf", NotationError, "line 1: Unknown header 'rule'.*'rules'"),
        ("format: double", NotationError, "line 1: .*Did you mean 'doubles'"),
        ("\nrules: ifc", RulesError, "line 2: .*Did you mean 'icf'"),
        ("queen_points: 50", RulesError, "line 1: .*The nearest is 20"),
        ("queen\nqueen", ImpossiblePlayError, "line 2: The queen is not on the bed"),
        ("\x1b[2j", NotationError, r"line 1: Unknown word '\\x1b"),
        pytest.param("-\n" * (MAX_LINES_OF_PLAY + 1), NotationError, "line 10001: A game has at most", id="long"),
    ],
)
def test_an_error_gives_the_line_and_why(text, error, complaint):
    with pytest.raises(error, match=complaint):
        read_game(text)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"\x89PNG\0\0\0\0\x81", "not a text file"), (b"#" * 1_000_001, "over 1 MB"), (b"\n", "empty")],
    ids=len,
)
def test_a_file_that_is_no_game_is_refused(tmp_path, content, complaint):
    (tmp_path / "game.txt").write_bytes(content)
    with pytest.raises(NotationError, match=rf"game\.txt is {complaint}"):
        read_game_file(tmp_path / "game.txt")
