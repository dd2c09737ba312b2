"""One play, for whoever lists it, shows it or corrects it."""

from collections.abc import Iterator

from carromcam.dashboard.views.scoreboard_types import CorrectablePlayJson, StrokeJson
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe, describe_marks, describe_reading, ruling_text


def numbered(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    """Each row, and how many strokes there have been, up to and with it."""
    strokes = 0
    for row in sheet.rows:
        strokes += isinstance(row.play, Stroke)
        yield strokes, row


def play_json(number: int, row: Row, names: Names) -> CorrectablePlayJson:
    """One play in words. `number` is how many strokes there have been, up to and with it."""
    stroke = row.play if isinstance(row.play, Stroke) else None
    return CorrectablePlayJson(
        id=row.id,
        board=len(row.before.boards) + 1,
        at=row.entry.reading.wall_s,
        title=f"Stroke {number}" if stroke else "Call",
        by=names.player(shooter(row)) if stroke else None,
        ruling=describe(row, names),
        call=ruling_text(row, names).call,
        play=write_play(row.play),
        stroke=_stroke_json(stroke) if stroke else None,
        doubtful=row.doubtful,
        scored=row.ruling is not None,
    )


def _stroke_json(stroke: Stroke) -> StrokeJson:
    return StrokeJson(
        words=describe_reading(stroke),
        pocketed=list(stroke.pocketed),
        jumped=list(stroke.jumped),
        flags=sorted(stroke.flags),
        foul=stroke.foul,
        marks=describe_marks(stroke),
    )
