"""One play, for whoever lists it, shows it or corrects it."""

from collections.abc import Iterator
from typing import Any

from carromcam.scoring.log.evidence import drops_of, evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe, describe_marks, describe_reading, tell


def numbered(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    """Each row, and how many strokes there have been, up to and with it."""
    strokes = 0
    for row in sheet.rows:
        strokes += isinstance(row.play, Stroke)
        yield strokes, row


def play_json(number: int, row: Row, names: Names) -> dict[str, Any]:
    play = row.play
    shown = {
        "id": row.id,
        "board": len(row.before.boards) + 1,
        "at": row.entry.reading.wall_s,
        "title": "Call",
        "by": None,
        "ruling": describe(row, names),
        "call": tell(row, names).call,
        "play": write_play(play),
        "stroke": None,
        "doubtful": row.doubtful,
        "scored": row.ruling is not None,
    }
    if not isinstance(play, Stroke):
        return shown
    stroke = {
        "words": describe_reading(play),
        "pocketed": play.pocketed,
        "jumped": play.jumped,
        "flags": sorted(play.flags),
        "foul": play.foul,
        "marks": describe_marks(play),
    }
    return shown | {"title": f"Stroke {number}", "by": names.player(shooter(row)), "stroke": stroke}


def drawing_json(row: Row) -> dict[str, Any]:
    """Where its pieces went, as rows of seconds, x and y; where they dropped; and what must come back."""
    put_back = row.ruling.put_back if row.ruling else ()
    return {
        "paths": evidence_of(row.entry).get("paths", []),
        "pockets": [drop["pocket"] for drop in drops_of(row.entry)],
        "returns": [{"kind": each.kind, "number": each.number, "place": each.place} for each in put_back],
    }
