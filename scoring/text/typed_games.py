"""A whole match as text, both ways: header lines, then a play a line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from carromcam.scoring.errors import NotationError, ScoringError, did_you_mean, quoted
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.house_rules import setting_key
from carromcam.scoring.rules.plays import TimeUp
from carromcam.scoring.rules.settings import (
    CLUB,
    SETTINGS,
    Rules,
    house_settings,
    in_edition,
    latest_edition,
    rule_set,
    with_settings,
)
from carromcam.scoring.text.notation import plain, read_play, write_play, write_value
from carromcam.scoring.text.players_header import players_in, read_players, write_players
from carromcam.scoring.text_files import read_text

MAX_LINES_OF_PLAY = 10_000  # A long match has some 700.
FORMATS = {"singles": False, "doubles": True}
PICTURES = {"plain": False, "mirrored": True}
HEADERS = ("rules", "edition", "format", "players", "picture", *SETTINGS)
_HEADER = re.compile(r"([\w -]+)[:=](.*)")
_PLAY_WITH_VALUES = re.compile(r"(resync|result|board(?![ -]+limit))\b")


def read_game_file(path: Path, rules: Rules | None = None) -> MatchLog:
    """`read_game` on a file, whose name every error carries."""
    text = read_text(path, NotationError)
    try:
        return read_game(text, rules)
    except ScoringError as error:
        raise type(error)(f"{path}, {error}") from None


def read_game(text: str, rules: Rules | None = None) -> MatchLog:
    """Score a typed game, under `rules` if given and otherwise its own. Errors start with "line N"."""
    headers: dict[str, tuple[int, str]] = {}
    lines: list[tuple[int, str]] = []
    for number, typed in filter(itemgetter(1), enumerate(text.splitlines(), 1)):
        with _on_line(number):
            if (players := players_in(typed)) is not None:
                headers[_new_header("players", headers, after_a_play=bool(lines))] = number, players
            elif (header := _HEADER.fullmatch(line := plain(typed))) and not _PLAY_WITH_VALUES.match(line):
                key = _new_header(setting_key(header[1]), headers, after_a_play=bool(lines))
                headers[key] = number, header[2].strip()
            elif line:
                lines.append((number, line))
            if len(lines) > MAX_LINES_OF_PLAY:
                raise NotationError(f"A game has at most {MAX_LINES_OF_PLAY:,} plays. Split it into several files.")
    own = _read_headers(headers)
    match = MatchLog.start(rules or own.rules, own.doubles, players=own.players)
    if own.mirrored:
        match.record(replace(match.sheet.set_up, mirrored=True))
    for number, line in lines:
        with _on_line(number):
            match.record(read_play(line))
    return match


def write_game(sheet: Sheet) -> str:
    """Text that `read_game` scores to the same state. A play that is impossible becomes a comment."""
    rules, state = sheet.set_up.rules, Sheet(sheet.set_up).state
    lines = [f"rules: {rules.name}", f"format: {'doubles' if sheet.set_up.doubles else 'singles'}"]
    if any(players := sheet.set_up.players):
        lines.append(f"players: {write_players(players)}")
    if rules != latest_edition(rules):
        lines.append(f"edition: {rules.edition}")
    lines += ["picture: mirrored"] * sheet.set_up.mirrored
    lines += [f"{key}: {write_value(value)}" for key, value in house_settings(rules).items()]
    for row in sheet.rows:
        if row.before.time_up and not state.time_up:  # The text has no clock, so it says when time ran out.
            lines.append(write_play(TimeUp()))
        lines.append(f"# {write_play(row.play)}: {row.problem}" if row.problem else write_play(row.play))
        state = row.after
    return "\n".join(lines) + "\n"


def _new_header(key: str, headers: dict[str, tuple[int, str]], after_a_play: bool) -> str:
    if key not in HEADERS:
        raise NotationError(f"Unknown header {quoted(key)}; a note starts with #. {did_you_mean(key, HEADERS)}")
    if after_a_play:
        raise NotationError(f"'{key}' comes after the first stroke. Move it to the top, or start another file.")
    if key in headers:
        raise NotationError(f"'{key}' was already set on line {headers[key][0]}. Keep one.")
    return key


def _read_headers(headers: dict[str, tuple[int, str]]) -> SetUp:
    rules, doubles, mirrored = CLUB, False, False
    players: tuple[str, ...] = ()
    for key in sorted(headers, key=HEADERS.index):  # The rule set first: the settings change it.
        number, value = headers[key]
        with _on_line(number):
            if key == "rules":
                rules = rule_set(value)
            elif key == "edition":
                rules = in_edition(rules, value)
            elif key == "format":
                doubles = _chosen(key, value, FORMATS)
            elif key == "players":
                players = read_players(value, doubles if "format" in headers else None)
                doubles = doubles or len(players) == 4
            elif key == "picture":
                mirrored = _chosen(key, value, PICTURES)
            else:
                rules = with_settings(rules, {key: value})
    return SetUp(rules, doubles, players, mirrored)


def _chosen(key: str, value: str, choices: dict[str, bool]) -> bool:
    if value not in choices:
        raise NotationError(f"Unknown {key} {quoted(value)}. {did_you_mean(value, choices)}")
    return choices[value]


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except ScoringError as error:
        raise type(error)(f"line {number}: {error}") from None
