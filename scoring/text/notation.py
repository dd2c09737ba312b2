"""One play as one line of text, both ways."""

import re
import unicodedata
from dataclasses import astuple, fields
from functools import lru_cache
from typing import Any

from carromcam.scoring.errors import NotationError, did_you_mean, quoted
from carromcam.scoring.rules.plays import (
    PLAYS,
    CoinSet,
    Demand,
    OnTurn,
    PaperEntry,
    Play,
    Resync,
    Seated,
    SideCall,
    Stroke,
)
from carromcam.scoring.rules.settings import TRUTH
from carromcam.scoring.terms import Flag, Kind, Seat, Side
from carromcam.scoring.text.paper_lines import read_paper_board, read_paper_result, write_paper_entry

PIECES = {kind.value: kind for kind in Kind} | {"red": Kind.QUEEN, "brown": Kind.WHITE}
JUMPED = {f"jumped_{word}": kind for word, kind in PIECES.items()}
SEATS = {f"from_{seat}": seat for seat in Seat}
FLAGS = {flag.value: flag for flag in Flag}
STROKE_WORDS = (*PIECES, "foul", *FLAGS, *JUMPED, *SEATS, "doubtful")
CALLS = {name: play_type for name, play_type in PLAYS.items() if play_type is not Stroke}

MAX_LINE_CHARACTERS = 1000  # Without its comment. A stroke in which every piece jumps has under 400.

_COMMENT = re.compile("[#\ufe5f\uff03]")
_PAPER_LINE = re.compile(r"(board|result)\b(.*)")
_SIDES = {side.lower(): side for side in Side}
_NUMBERS = {str(number): number for number in range(100)}
_RESYNC_VALUES: dict[str, dict[str, Any]] = {
    "white": _NUMBERS,
    "black": _NUMBERS,
    "queen": TRUTH,
    "mid_board": TRUTH,
    "white_side": _SIDES,
    "covered_by": _SIDES,
    "turn": _SIDES,
}
# "no contact" is "no_contact". A jump must be joined to its piece: "white jumped black" could mean either.
_PHRASES = re.compile(
    "|".join(rf"\b{word.replace('_', '[ -]+')}\b" for word in (*FLAGS, *SEATS, *CALLS) if "_" in word) + r"|\bjumped-"
)


def plain(line: str) -> str:
    """The line in lower case, with no comment, and with ordinary dashes and single spaces between its words."""
    line = " ".join(_COMMENT.split(line, maxsplit=1)[0].split())
    # Before it is normalised, which takes the square of a run of accents; and after, as a character may become 18.
    if len(line) > MAX_LINE_CHARACTERS or len(line := unicodedata.normalize("NFKC", line)) > MAX_LINE_CHARACTERS:
        raise NotationError(f"It is over {MAX_LINE_CHARACTERS:,} characters. Write a play a line, and a note after #.")
    line = line.lower()
    if not line.isascii():
        line = "".join(map(_plain_character, line))
    return " ".join(re.sub(r"[,;\"']", " ", line).split())


@lru_cache(maxsize=1024)
def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Pd" or character in "\u2212\u2043":
        return "-"
    return {"Cf": "", "Pi": " ", "Pf": " "}.get(category, character)  # Invisible marks, and curly quotes.


def read_play(line: str) -> Play:
    """The play on one line. Raises `NotationError`, which does not know the line's number."""
    if len(line.strip().splitlines()) > 1:
        raise NotationError("That is more than one line. Give one play at a time.")
    text = plain(line).rstrip(". ")
    if not text:
        raise NotationError("There is no play. Write - for a stroke in which nothing dropped.")
    if paper := _PAPER_LINE.fullmatch(text):
        return read_paper_board(paper[2]) if paper[1] == "board" else read_paper_result(paper[2])
    words = _PHRASES.sub(lambda phrase: re.sub("[ -]+", "_", phrase[0]), text).split()
    if words[0] in CALLS:
        return _read_call(words[0], words[1:])
    # Two hyphens are a typed dash; more are a ruled line, which must not pass for a stroke.
    return _read_stroke(words[1:] if words[0] in {"-", "--"} else words)


def write_play(play: Play) -> str:
    if isinstance(play, Stroke):
        return _write_stroke(play)
    if isinstance(play, PaperEntry):
        return write_paper_entry(play)
    name = next(name for name, play_type in CALLS.items() if play_type is type(play))
    if not isinstance(play, Resync):
        return " ".join([name, *map(str, astuple(play))])
    given = {field.name: value for field in fields(play) if (value := getattr(play, field.name)) != field.default}
    return " ".join([name, *(f"{key}={write_value(value)}" for key, value in given.items())])


def write_value(value: object) -> str:
    return "none" if value is None else "yes" if value is True else "no" if value is False else str(value)


def _read_stroke(words: list[str]) -> Stroke:
    for word in words:
        if not word.strip("-"):
            raise NotationError("A dash means that nothing dropped. Write a single one, on a line of its own.")
        if word in CALLS:
            raise NotationError(f"'{word}' is not part of a stroke. Start a new line with it.")
        if word not in STROKE_WORDS:
            raise NotationError(f"Unknown word {quoted(word)}. {did_you_mean(word, (*STROKE_WORDS, *CALLS))}")
    seats = {SEATS[word] for word in words if word in SEATS}
    if len(seats) > 1:
        raise NotationError("A stroke comes from one seat. Keep one of them.")
    return Stroke(
        pocketed=tuple(PIECES[word] for word in words if word in PIECES),
        jumped=tuple(JUMPED[word] for word in words if word in JUMPED),
        flags=frozenset(FLAGS[word] for word in words if word in FLAGS),
        foul="foul" in words,
        seat=next(iter(seats), None),
        doubtful="doubtful" in words,
    )


def _write_stroke(stroke: Stroke) -> str:
    words: list[str] = [*stroke.pocketed, *(f"jumped_{kind}" for kind in stroke.jumped)]
    words += [flag for flag in Flag if flag in stroke.flags]
    words += ["foul"] * stroke.foul
    words = words or ["-"]
    words += [f"from_{stroke.seat}"] * (stroke.seat is not None) + ["doubtful"] * stroke.doubtful
    return " ".join(words)


def _read_call(name: str, words: list[str]) -> Play:
    call: Any = CALLS[name]
    if call is Resync:
        return _read_resync(words)
    values: dict[str, Any]
    if call is Demand:
        values, wanted = _NUMBERS, "a number of points"
    elif call is CoinSet:
        values, wanted = _NUMBERS, "the numbers of white and of black coins, like: coin_set 8 9"
    elif call is OnTurn:
        values, wanted = _NUMBERS, "a player's number, from 1, in the order of play"
    elif call is Seated:
        values, wanted = {seat.value: seat for seat in Seat}, "a seat: bottom, right, top or left"
    elif issubclass(call, SideCall):
        values, wanted = _SIDES, "a side: A or B"
    else:
        values, wanted = {}, "nothing"
    if len(words) != len(fields(call)) or any(word not in values for word in words):
        raise NotationError(f"After '{name}', write {wanted}.")
    play: Play = call(*(values[word] for word in words))
    return play


def _read_resync(words: list[str]) -> Resync:
    example = "Write it like: resync white=7 black=6 queen=yes"
    given: dict[str, Any] = {}
    for word in re.sub(" ?= ?", "=", " ".join(words)).split():
        key, _, value = word.partition("=")
        if key in given or value not in _RESYNC_VALUES.get(key, {}):
            raise NotationError(f"{quoted(word)} does not belong in this resync. {example}")
        given[key] = _RESYNC_VALUES[key][value]
    if not {"white", "black", "queen"} <= given.keys():
        raise NotationError(f"A resync needs white, black and queen. {example}")
    return Resync(**given)
