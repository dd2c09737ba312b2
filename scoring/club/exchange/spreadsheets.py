"""Reads players from rows of text, as a spreadsheet saves them or as somebody types or pastes them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from carromcam.scoring.club.exchange.listed import MAX_LISTED, Entry, ListError, PlayerList
from carromcam.scoring.club.players.roster import Player
from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.text.names import clean_name, name_key

HEADINGS_WITHIN = 20  # Rows. A title and a few notes may stand above the headings.
_PERSON = "(players?|members?|competitors?|entrants?|participants?)"
# Each is matched against a heading's letters and digits. A 2, or "partner", makes it the partner's column.
_HEADINGS = {
    "first": f"{_PERSON}?(first|given|fore|christian)(names?)?",
    "last": f"{_PERSON}?((last|family)(names?)?|surnames?)",
    "name": f"{_PERSON}?(full)?names?(of{_PERSON})?",
    "player": f"{_PERSON}|pairs?|",
    "rating": "ratings?|rate|elo",
}
_NUMBERING = re.compile(r"(\d{1,4}\s*[.):]|\d{1,4}\s+[-\u2013]|[-*\u2022\u2013])\s*")
_BETWEEN_PARTNERS = re.compile(r"\s*[&/+]\s*|\s+and\s+")
_FOOTER = re.compile(r"(grand )?(total|count|sum)\b.*|\d+ \w+", re.IGNORECASE)
_NO_VALUE = {"", "-", "\u2013", "\u2014", "?", "n/a", "#n/a", "null", "none", "tbc", "tbd"}


class _Row(NamedTuple):
    """The cells of one row, and the number of the line that it ends on."""

    line: int
    cells: list[str]


_Columns = dict[tuple[int, str], int]  # By which partner, from 0, and what of theirs.


def read_rows(text: str, *, doubles: bool) -> PlayerList:
    """The players, or with `doubles` the pairs, in this text. Somebody who is listed twice is taken once."""
    notes: list[str] = []
    rows, columns = _table(text)
    entries: dict[frozenset[str], Entry] = {}
    for row in rows:
        try:
            players = list(_headed_players(row, columns) if columns else _bare_players(row, doubles=doubles))
        except LogError as error:
            raise ListError(f"Line {row.line}: {error}") from None
        if not players or (row is rows[-1] and _FOOTER.fullmatch(players[0].name)):
            notes.append(f"Line {row.line} has no player, and was left out.")
            continue
        if doubles and len(players) == 1:
            players = [Player("", name) for name in _BETWEEN_PARTNERS.split(players[0].name) if name]
        if doubles and len(players) != 2:
            raise ListError(f"Line {row.line} is not a pair: give two partners, with & between them.")
        rating = _rating(typed := _cell(row, columns.get((0, "rating"))))
        if typed and rating is None:
            notes.append(f"Line {row.line} has {quoted(typed)} for a rating, which is no number, so it has none.")
        for each in [players] if doubles else [[player] for player in players]:
            if (key := frozenset(name_key(player.name) for player in each)) in entries:
                notes.append(f"{each[0].name} is on line {row.line} again. If they are two people, add an initial.")
            entries.setdefault(key, Entry(tuple(each), rating))
    if not entries:
        raise ListError("No name was found: give one player on each line.")
    return PlayerList("", list(entries.values()), notes)


def _table(text: str) -> tuple[list[_Row], _Columns]:
    """The rows of players, and which column is which if they have headings."""
    text = re.sub(r'^"?sep=."?', "", text)  # Excel's own hint.
    readings = [_split(text, separator) for separator in "\t;,|"]
    headed = [
        (_likeness_to_headings(row.cells), -at, rows[at + 1 :], row.cells)
        for rows in readings
        for at, row in enumerate(rows[:HEADINGS_WITHIN])
        if _columns(row.cells)
    ]
    if headed:
        *_, rows, headings = max(headed, key=lambda it: it[:2])
        rows = [row for row in rows if row.cells != headings and not _is_heading(row.cells)]
        if wide := next((row for row in rows if any(row.cells[len(headings) :])), None):
            raise ListError(f"Line {wide.line} has more cells than headings: put a name with a comma in quotes.")
        return rows, _columns(headings)
    rows = max(readings, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
    if len(rows) == 1 and len(rows[0].cells) > 2:  # All on one line, as in a message.
        return [_Row(rows[0].line, [cell]) for cell in rows[0].cells if cell], {}
    return rows, {}


def _split(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t")
    rows = []
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not cells[0].lstrip().startswith("# "):
                rows.append(_Row(reader.line_num, [" ".join(cell.split()) for cell in cells]))
            if len(rows) > MAX_LISTED + HEADINGS_WITHIN:
                raise ListError(f"The list has over {MAX_LISTED:,} lines: split it in two.")
    except csv.Error:
        raise ListError(f"Line {reader.line_num} is far too long: look for a quote that is never closed.") from None
    return rows


def _likeness_to_headings(cells: Sequence[str]) -> tuple[bool, bool, int]:
    """A title has one cell, and "Player" alone is less surely a heading than "Name" is."""
    return sum(map(bool, cells)) > 1, any(what != "player" for _, what in _columns(cells)), len(cells)


def _is_heading(cells: Sequence[str]) -> bool:
    """Whether a row below the headings is more of them, as when a list's title is "Players"."""
    return len(cells) == 1 and bool(_columns(cells)) and not any(map(str.isdigit, cells[0]))


def _columns(cells: Sequence[str]) -> _Columns:
    found: _Columns = {}
    for at, cell in enumerate(cells):
        heading = re.sub(r"\(.*\)|[\W_]", "", cell.casefold())
        rest, partner = re.subn("partners?|2", "", heading)
        if len(cells) > 1:  # Alone in its row, "Player 1" is somebody's name.
            heading = rest.replace("1", "")
        for what, pattern in _HEADINGS.items():
            if (heading or partner) and re.fullmatch(pattern, heading):
                found.setdefault((min(partner, 1), what), at)
                break
    return found if any((0, what) in found for what in ("first", "last", "name", "player")) else {}


def _headed_players(row: _Row, columns: _Columns) -> Iterator[Player]:
    for partner in range(2):
        first, last, name, player = (
            clean_name(_cell(row, columns.get((partner, what)))) for what in ("first", "last", "name", "player")
        )
        if (partner, "first") not in columns and last and name_key(last) not in name_key(name).split():
            first, name = name, ""  # "Name" beside "Surname" is the first name.
        if (partner, "last") not in columns and first and name_key(first) not in name_key(name).split():
            last, name = name, ""
        if any(map(str.isalpha, whole := name or clean_name(f"{first} {last}") or player)):
            yield Player("", whole, first, last)


def _bare_players(row: _Row, *, doubles: bool) -> Iterator[Player]:
    """With no headings, a name is a cell of words. Numbers, dates and addresses beside it are passed over."""
    cells = [cell[numbering.end() :] if (numbering := _NUMBERING.match(cell)) else cell for cell in row.cells]
    names = [
        cell for cell in cells if any(map(str.isalpha, cell)) and "@" not in cell and cell.lower() not in _NO_VALUE
    ]
    if len(names) > 1 + doubles:
        raise LogError(
            f"{quoted(', '.join(names))} has several parts. "
            'Put one name on each line, or add a first row of headings, such as "Last name, First name".'
        )
    return (Player("", clean_name(name)) for name in names)


def _cell(row: _Row, at: int | None) -> str:
    cell = row.cells[at] if at is not None and at < len(row.cells) else ""
    return "" if cell.lower() in _NO_VALUE else cell


def _rating(cell: str) -> float | None:
    """Ratings are in the hundreds and thousands, so three digits after a mark are no decimals."""
    digits = re.sub(r"[\s']|[.,](?=\d{3}(?![\dEe]))", "", cell).replace(",", ".")
    return float(digits) if re.fullmatch(r"\d{1,6}(\.\d+)?([Ee]\+?0?\d)?", digits) else None
