import csv
import io

import pytest

from carromcam.scoring.analysis.exports import match_json, players_csv, strokes_csv
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.short_names import SAID_LETTERS
from tests.scoring.table import go_on

ALIKE = [
    ("Venkatanarasimha Rajuvaripeta Senior", "Venkatanarasimha Rajuvaripeta Junior"),
    ("x" * 99 + "1", "x" * 99 + "2"),
    ("Venkatanarasimha Rajuvaripeta", "Venkatanarasimha Rajuvaripeta II"),
    ("عبد الرحمن بن محمد بن خلدون الأول", "عبد الرحمن بن محمد بن خلدون الثاني"),
]


def column(text, name):
    return [line[name] for line in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))]


@pytest.mark.parametrize("players", ALIKE)
def test_the_exports_have_names_exactly_as_they_were_entered(players):
    sheet = go_on(MatchLog.start(players=players), "- | white").sheet
    assert column(strokes_csv(sheet), "player") == column(players_csv(sheet), "name") == list(players)
    assert [player["name"] for player in match_json(sheet)["players"]] == list(players)
    assert players[1] in match_json(sheet)["strokes"][1]["ruling"]
    assert players[1] in column(strokes_csv(sheet), "ruling")[1]


@pytest.mark.parametrize("players", ALIKE)
def test_names_that_a_screen_cuts_short_stay_different(players):
    said = {Names(players).player(number).strip("\u2068\u2069") for number in range(2)}
    assert (len(said), max(len(it.replace(" … ", " ")) for it in said) <= SAID_LETTERS) == (2, True)
