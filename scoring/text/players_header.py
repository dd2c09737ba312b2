"""A typed game's `players:` header, both ways. Unlike the rest of the notation, names keep their case and signs."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple

from carromcam.scoring.errors import NotationError, ScoringError
from carromcam.scoring.text.names import MAX_NAME_CHARACTERS, clean_players
from carromcam.scoring.text.notation import plain

MAX_HEADER_CHARACTERS = 20 * MAX_NAME_CHARACTERS  # Four names in quotes, and a note.

_COLON = re.compile("[:=\uff1a\uff1d]")
_QUOTED = re.compile(r""""(?:[^"]|"")*"|\u201c[^\u201d]*\u201d|(?<!\w)['\u2018][^'\u2019]*['\u2019](?!\w)""")
_NOTE = re.compile(r"(?<![^\s\0])[#\uff03](?!\d)")  # "Player #2" is a name.
_COMMAS = ",;\t\uff0c\u3001\u060c"
_COMMA = re.compile(f"[{_COMMAS}]")
_AND = re.compile(r"[&+/\uff06]|\s(?i:and)\s")
_VERSUS = re.compile(r"\s(?:vs?\.?|Vs\.?|(?i:versus|v/s))(?=\s)")
_VERSUS_OR_INITIALS = re.compile(r"\s(?:VS?\.?|[-\u2013\u2014])(?=\s)")


class _Text(NamedTuple):
    """A part of the header, and a copy in which whatever is quoted is blanked out, so that it parts no names."""

    typed: str
    masked: str

    def cut(self, start: int, end: int) -> "_Text":
        return _Text(self.typed[start:end], self.masked[start:end])

    def parts(self, separator: re.Pattern[str]) -> list["_Text"]:
        edges = [0, *(edge for found in separator.finditer(self.masked) for edge in found.span()), len(self.typed)]
        return [self.cut(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    @property
    def name(self) -> str:
        name = self.typed.strip()
        if not _QUOTED.fullmatch(name):
            return name
        return name[1:-1].replace('""', '"') if name[0] == '"' else name[1:-1]


def players_in(line: str) -> str | None:
    """What follows the colon, as it was typed, if the line is this header."""
    key, *rest = _COLON.split(line, maxsplit=1)
    if not rest or plain(key) != "players":
        return None
    if len(line) > MAX_HEADER_CHARACTERS:
        raise NotationError(f"It is over {MAX_HEADER_CHARACTERS:,} characters. Write only the players' names.")
    if key.startswith('"'):  # A spreadsheet has quoted the whole cell.
        return _COLON.split(",".join(next(csv.reader([line]))), maxsplit=1)[1]
    return rest[0]


def read_players(typed: str, doubles: bool | None) -> tuple[str, ...]:
    """The names in the order of the turn. `doubles` is None where no header gives the format: the names then do."""
    text = _Text(typed, _QUOTED.sub(lambda quote: "\0" * len(quote[0]), typed)).parts(_NOTE)[0]
    # A spreadsheet adds its empty cells.
    blank = f" \xa0{_COMMAS}"
    text = text.cut(len(text.masked) - len(text.masked.lstrip(blank)), len(text.masked.rstrip(blank)))
    if not text.typed:
        return ()
    if not ((names := _in_turn_order(text, doubles)) and all(name.typed.strip() for name in names)):
        raise NotationError(
            "It is not clear who plays whom: write One v Two, or in doubles One & Three v Two & Four, "
            'with "quotes" round a name that holds a comma, &, v or #.'
        )
    return clean_players([each.name for each in names], len(names) == 4 if doubles is None else doubles)


def write_players(players: tuple[str, ...]) -> str:
    """The header's value, side against side. The names are quoted only if they would be misread otherwise."""
    bare = _side_against_side(list(players))
    with suppress(ScoringError):
        if read_players(bare, None) == players:
            return bare
    return _side_against_side(['"' + name.replace('"', '""') + '"' for name in players])


def _side_against_side(names: list[str]) -> str:
    return " v ".join(" & ".join(names[side::2]) for side in (0, 1))


def _in_turn_order(text: _Text, doubles: bool | None) -> list[_Text] | None:
    if len(sides := text.parts(_VERSUS)) > 1:
        if not _COMMA.search(text.masked):
            return _paired(sides, _AND)
        return _paired(sides, _COMMA) if doubles else None  # "One, Player" may be a pair, or one name turned round.
    if len(listed := text.parts(_COMMA)) > 1:
        return listed if len(listed) == 4 else _paired(listed, _AND)
    return _paired(text.parts(_VERSUS_OR_INITIALS), _AND) or _paired(text.parts(_AND), _AND)


def _paired(sides: list[_Text], between_partners: re.Pattern[str]) -> list[_Text] | None:
    """The players in the order of the turn, if these are two sides of one player each, or of two."""
    partners = [side.parts(between_partners) for side in sides]
    if [len(side) for side in partners] not in ([1, 1], [2, 2]):
        return None
    return [player for opponents in zip(*partners, strict=True) for player in opponents]
