"""Paper cards and the players' names, as people type them."""

import random

import pytest

import carromcam
from carromcam.scoring.errors import LogError, NotationError, ScoringError
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.text.names import clean_players
from carromcam.scoring.text.typed_games import read_game, write_game

ONE, TWO, THREE, FOUR = PLAYERS = tuple(f"Player {number}" for number in ("One", "Two", "Three", "Four"))


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("board A 7", ["Board a 7", "board A=7", "board: A 7.", "board,A,7,,", "board A +7 points", "BOARD A \uff17"]),
        ("board B coins=4 queen=A", ["board b queen = a, coins = 4", "Board B coins: 4; queen: A"]),
        (
            "result A=25 B=13",
            ["result A = 25, B = 13", "result B=13 A=25", "Result: A 25 \u2013 B 13", "result a25 b13"],
        ),
        ("board_limit: 2", ["board limit: 2", "Board-limit = 2"]),
    ],
)
def test_a_card_is_read_as_people_type_it(written, typed):
    assert {write_game(read_game(line).sheet).splitlines()[-1] for line in [written, *typed]} == {written}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("result 13-25", "name the sides, like: result A=13 B=25"),
        ("result: 25:13", "name the sides"),
        ("result A=25 A=13", "After 'result'"),
        ("result A=25", "After 'result'"),
        ("result A=25 B=-3", "After 'result'"),
        ("result A=25 B=13 A=25 B=9", "in one game"),
        ("board 1: A 7", "After 'board'"),
        ("board A 7.5", "After 'board'"),
        ("board A 4 queen", "either the points or the coins left"),
        ("board A coins=4 coins=5", "After 'board'"),
        ("board C 7", "A or B"),
        ("baord A 7", "Did you mean 'board'"),
        ("player: One v Two", "Did you mean 'players'"),
    ],
)
def test_an_unclear_line_says_how_to_write_it(line, complaint):
    with pytest.raises(NotationError, match=f"line 1: .*{complaint}"):
        read_game(line)


@pytest.mark.parametrize(
    ("header", "players"),
    [
        *(
            (f"Players: {ONE}{between}{TWO}  # a note", (ONE, TWO))
            for between in (", ", ";", "\t", " v ", " vs ", " Vs. ", " VS ", " V ", " v/s ", " & ", " and ", " - ")
        ),
        (f"players:,{ONE},{TWO},,", (ONE, TWO)),
        (f'"players: {ONE}, {TWO}",,', (ONE, TWO)),
        (f"PLAYERS = \u201c{ONE}\u201d v '{TWO}'", (ONE, TWO)),
        ("players: One V, V Two", ("One V", "V Two")),
        ("players: Player V One v Player V. Two", ("Player V One", "Player V. Two")),
        ("players: Player #1, Player #2 # a note", ("Player #1", "Player #2")),
        ("players: O'One, O'Two", ("O'One", "O'Two")),
        ('players: "One, Player" v Player "2"', ("One, Player", 'Player "2"')),
        ("players\uff1a選手一\u3001வீரர்", ("選手一", "வீரர்")),
        (f'players: "" v {TWO}', ("", TWO)),
        ("players:", ()),
        (f"players: {ONE} & {THREE} v {TWO} & {FOUR}", PLAYERS),
        (f"players: {ONE}/{THREE}, {TWO}/{FOUR}", PLAYERS),
        (f"players: {ONE}, {THREE} vs {TWO}, {FOUR}\nformat: doubles", PLAYERS),
        (f"players: {ONE}, {TWO}, {THREE}, {FOUR}", PLAYERS),
    ],
)
def test_the_players_are_read_as_people_type_them(header, players):
    set_up = read_game(f"{header}\nwhite").sheet.set_up
    assert (set_up.players, set_up.doubles) == (players, len(players) == 4)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("players: One", "who plays whom"),
        ("players: One, Two, Three", "who plays whom"),
        ("players: One,,Two,Three", "who plays whom"),
        ("players: One v Two & Three", "who plays whom"),
        ("players: One, Player v Two, Player", "who plays whom"),
        ("players: One v one", "Two players are called"),
        ("players: One v Two\nformat: doubles", "Doubles takes 4 names"),
        ("format: singles\nplayers: One & Three v Two & Four", "Singles takes 2 names"),
        ("white\nplayers: One v Two", "comes after the first stroke"),
        pytest.param("players: " + "x" * 3000, "over 2,000 characters", id="long"),
    ],
)
def test_unclear_players_are_refused(text, complaint):
    with pytest.raises(ScoringError, match=complaint):
        read_game(text)


def test_any_names_are_written_so_that_they_come_back():
    rng, tried = random.Random(0), 0
    signs = [*"\"'#&,;:=/+-\u201c\u201d\u2019\uff03\ufdfaaV1ع", " ", " v ", " vs ", " and ", " # ", "\ufdfa" * 30]
    for _ in range(600):
        doubles = rng.random() < 0.5
        try:
            names = ["".join(rng.choices(signs, k=rng.randint(0, 5))) for _ in range(4 if doubles else 2)]
            players = clean_players(names, doubles)
        except LogError:
            continue
        tried += 1
        sheet = MatchLog.start(doubles=doubles, players=players).sheet
        assert read_game(write_game(sheet)).sheet.set_up == sheet.set_up
    assert tried > 500
    assert f"players: {ONE} & {THREE} v {TWO} & {FOUR}\n" in write_game(
        MatchLog.start(doubles=True, players=PLAYERS).sheet
    )


def test_the_python_api_takes_a_card():
    match = carromcam.Match()
    assert match.play("board B coins=4 queen=B") == (
        "B wins the board with seven points. Four coins left. Queen covered by B. B to break."
    )
    match.play("result A=25 B=13")
    assert (match.state["winner"], match.state["score"]) == ("A", {"A": 25, "B": 13})
