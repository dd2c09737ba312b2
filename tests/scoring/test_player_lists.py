import gzip
import io
import zipfile

import pytest

from carromcam.scoring.club.exchange.listed import MAX_LIST_BYTES, ListError
from carromcam.scoring.club.exchange.lists import read_lists

NAMES = ["Player One", "Zoë O'Two", "Player Three"]


def read(content, doubles=False):
    (found,) = read_lists(content.encode() if isinstance(content, str) else content, doubles=doubles)
    return found


def names(content, doubles=False):
    return [" & ".join(player.name for player in entry.players) for entry in read(content, doubles).entries]


@pytest.mark.parametrize(
    "text",
    [
        "Player One\nZoë O'Two\nPlayer Three",
        "1. Player One\r\r2) Zoë  O'Two \r- Player Three\r",
        "Player One, Zoë O'Two, Player Three",
        "Players\nName\nPlayer One\nZoë O'Two\nPlayer Three\n3 players\n",
        "1\tPlayer One\tone@example.org\n2\tZoë O'Two\t\n3\tPlayer Three\t0123 456\n",
        'sep=;\r\n"Name";"Paid"\r\n"Player One";"yes"\r\n;\r\n"Zoë O\'Two";"no"\r\n"Player Three";\r\nTotal;2\r\n',
        "Players,,\n,,\nNo.,Surname,First Name\n1,One,Player\n2,O'Two,Zoë\n3,Three,Player\n",
        "Name\tSurname\nPlayer\tOne\nZoë\tO'Two\nName\tSurname\nPlayer\tThree\n",
        "Club,Player,Club name\nEast,Player One,x\nWest,Zoë O'Two,x\nEast,Player Three,x\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_as_people_save_it(text, encoding):
    assert names(text.encode(encoding)) == NAMES


def test_a_name_with_a_comma_or_a_number_stays_whole():
    assert names('Name,Club\n"One, Player",East\n') == ["One, Player"]
    assert names("Player 1\nPlayer 2\nPlayer 3") == ["Player 1", "Player 2", "Player 3"]


def test_ratings_in_any_country():
    found = read("Name;Rating\nA;1.612\nB;1 580,5\nC;1,499.5\nD;none yet\nE;1.612E+03")
    assert [entry.rating for entry in found.entries] == [1612, 1580.5, 1499.5, None, 1612]
    assert "Line 5" in found.notes[0]


@pytest.mark.parametrize(
    "text", ["A & B\nC / D", "A and B\nC + D", "A,B\nC,D", "Player 1,Player 2\nA,B\nC,D", "Partner;Name\nB;A\nD;C"]
)
def test_pairs(text):
    assert names(text, doubles=True) == ["A & B", "C & D"]


def test_somebody_listed_twice_is_taken_once_and_named():
    found = read("Player One\nPlayer Two\nplayer one")
    assert (len(found.entries), "line 3 again" in found.notes[0]) == (2, True)


def workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("One, P.\nTwo, P.", "Line 1.*headings"),
        ("Name,Club\nOne, P.,East", "Line 2 has more cells"),
        ("Name\n" + "x" * 101, "Line 2.*too long"),
        ("\n\n", "No name"),
        (workbook(), "save it as CSV"),
        (gzip.compress(b"x" * 5 * MAX_LIST_BYTES, mtime=0), "over 2 MB"),
        (gzip.compress(b"Player One" * 99, mtime=0)[:30], "damaged"),
        ("x\n" * 6000, "over 5,000 lines"),
        ('[{"players": [' + "[" * 100_000, "from SoL, but cannot be read"),
        ('[{"players": []}, {"competitors": [{"players": [4]}]}]', "from SoL, but cannot be read"),
    ],
    ids=range(10),
)
def test_what_is_unclear_is_refused_with_its_cause(content, words):
    with pytest.raises(ListError, match=words):
        read(content)
