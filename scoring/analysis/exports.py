"""A match as tables for a spreadsheet, and as JSON with its statistics."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from carromcam.scoring.analysis.statistics import statistics_of
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.settings import house_settings
from carromcam.scoring.rules.state import PerSide
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe

STROKE_COLUMNS = (
    *("stroke", "time_s", "game", "board", "player", "side", "seat", "pocketed", "jumped", "flags", "foul"),
    *("doubtful", "speed_mm_per_s", "score_a", "score_b", "ruling"),
)


def match_json(sheet: Sheet) -> dict[str, Any]:
    """What `analyse --json` gives, with the set-up, each stroke's speed and ruling, paper entries and statistics."""
    answer, names, rules = sheet.to_json(), Names.of(sheet.set_up, whole=True), sheet.set_up.rules
    for stroke, row in zip(answer["strokes"], sheet.stroke_rows, strict=True):
        stroke["player"] = shooter(row) if row.ruling else None
        stroke |= {"speed_mm_per_s": evidence_of(row.entry).speed_mm_per_s, "ruling": describe(row, names)}
    set_up = {"rules": rules.name, "edition": rules.edition, "house_rules": house_settings(rules)}
    set_up |= {"doubles": sheet.set_up.doubles, "mirrored": sheet.set_up.mirrored}
    answer["game_scores"] = [score._asdict() for score in sheet.state.game_scores]
    answer["paper_entries"] = [_paper_json(row, names) for row in sheet.paper_rows]
    return {"version": 1, **set_up, "players": _players(sheet), **answer}


def strokes_csv(sheet: Sheet) -> str:
    return as_csv([STROKE_COLUMNS, *_stroke_lines(sheet)])


def players_csv(sheet: Sheet) -> str:
    players = _players(sheet)
    return as_csv([players[0].keys(), *(player.values() for player in players)])


def _players(sheet: Sheet) -> list[dict[str, Any]]:
    names = Names.of(sheet.set_up)
    return [player.figures() | {"name": names.given(number)} for number, player in enumerate(statistics_of(sheet))]


def _paper_json(row: Row, names: Names) -> dict[str, Any]:
    return {
        "id": row.id,
        "game": row.before.games_played + 1,
        "board": row.before.boards_in_game + 1,
        "partly_seen": row.before.board.begun,
        "line": write_play(row.play),
        "score": score_after(row)._asdict(),
        "ruling": describe(row, names),
    }


def _stroke_lines(sheet: Sheet) -> Iterator[tuple[object, ...]]:
    names = Names.of(sheet.set_up)
    for number, (stroke, row) in enumerate(zip(match_json(sheet)["strokes"], sheet.stroke_rows, strict=True), 1):
        yield (
            *(number, stroke["time"], row.before.games_played + 1, row.before.boards_in_game + 1),
            *(row.ruling and names.given(stroke["player"]), stroke["side"], stroke["seat"]),
            *(" ".join(stroke[key]) for key in ("pocketed", "jumped", "flags")),
            *("yes" if stroke[key] else "no" for key in ("foul", "doubtful")),
            *(stroke["speed_mm_per_s"], *score_after(row), stroke["ruling"]),
        )


def score_after(row: Row) -> PerSide:
    """This game's score. After a game's last play the state has already moved on to the next game's."""
    return row.after.game_scores[-1] if row.ruling and row.ruling.game_winner else row.after.score


def as_csv(lines: Iterable[Iterable[object]]) -> str:
    """The lines as CSV, with a byte order mark, without which Excel garbles other scripts."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in line] for line in lines)
    return "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    """The cell, made safe from being run as a formula. A spreadsheet that splits at semicolons runs its parts too."""
    if not isinstance(cell, str):
        return cell
    parts = cell.split(";")
    return ";".join(f"'{part}" if _starts_a_formula(part) else part for part in parts)


def _starts_a_formula(text: str) -> bool:
    return text.startswith(("\t", "\r")) or unicodedata.normalize("NFKC", text).lstrip(' "').startswith(tuple("=+-@"))
