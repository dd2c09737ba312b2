"""Score sheets as tables for the terminal."""

from collections.abc import Sequence
from itertools import count

from rich import box
from rich.console import Console
from rich.table import Column, Table

from scoring.evidence import evidence_of
from scoring.plays import Stroke
from scoring.sheet import Row, Sheet
from scoring.wording import describe, describe_marks, describe_state

PIPED_COLUMNS = 120


def print_sheets(sheets: Sequence[Sheet]) -> None:
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = PIPED_COLUMNS
    for number, sheet in enumerate(sheets, 1):
        if len(sheets) > 1:
            console.print(f"\nMatch {number} of {len(sheets)}", style="bold")
        console.print(_table(sheet) if sheet.rows else "No strokes were seen.")
        if any(row.doubtful for row in sheet.rows):
            console.print("? marks a doubtful call: check it against the video.\n", style="yellow")
        console.print(describe_state(sheet.state))


def _table(sheet: Sheet) -> Table:
    number, time, score = (Column(title, justify="right", no_wrap=True) for title in ("#", "Time", "A-B"))
    by = Column("By", no_wrap=True)
    table = Table(number, "", time, by, "Pocketed", "Ruling", score, box=box.SIMPLE_HEAD, collapse_padding=True)
    numbers = count(1)
    for row in sheet.rows:
        stroke = row.play if isinstance(row.play, Stroke) else None
        doubts = evidence_of(row.entry).get("doubts", []) if row.doubtful else []
        table.add_row(
            str(next(numbers)) if stroke else "",
            "?" if row.doubtful else "",
            _clock(row),
            " ".join(filter(None, [row.ruling and row.ruling.side, stroke.seat])) if stroke else "",
            "; ".join([", ".join(stroke.pocketed) or "nothing", *describe_marks(stroke)]) if stroke else "",
            " ".join([describe(row), *(f"({doubt})" for doubt in doubts)]),
            f"{row.after.score.A}-{row.after.score.B}",
            style="yellow" if row.doubtful else None,
        )
    return table


def _clock(row: Row) -> str:
    if row.entry.event.video_s is None:
        return ""
    minutes, tenths = divmod(round(row.entry.event.video_s * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
