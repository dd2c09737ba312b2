"""Score sheets as tables for the terminal."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.wording import describe, describe_marks, describe_state

PIPED_COLUMNS = 120


def print_sheets(sheets: Sequence[Sheet]) -> None:
    console = _console()
    for number, sheet in enumerate(sheets, 1):
        if len(sheets) > 1:
            console.print(f"\nMatch {number} of {len(sheets)}", style="bold")
        console.print(_table(sheet) if sheet.rows else "No strokes were seen.")
        if any(row.doubtful for row in sheet.rows):
            console.print("? marks a doubtful call: check it against the video.\n", style="yellow")
        console.print(describe_state(sheet.state, Names.of(sheet.set_up, whole=True)))


def print_comparison(answer: dict[str, Any]) -> None:
    """Print what `scoring.analysis.comparison.compare` found."""
    console, strokes = _console(), answer["strokes"]
    number, time = (Column(title, justify="right", no_wrap=True) for title in ("#", "Time"))
    table = Table(number, time, "", "The game", "The camera", "Marked doubtful", box=box.SIMPLE_HEAD)
    for fault in answer["differences"]:
        cells = (fault["number"], _clock(fault["time"]), fault["outcome"], fault["game"], fault["camera"])
        table.add_row(*(str(cell or "") for cell in cells), "yes" if fault["doubtful"] else "no")
    if answer["differences"]:
        console.print(table)
    console.print(f"{answer['right']} of {strokes} strokes right ({answer['right'] / strokes:.1%}).", style="bold")
    console.print(
        "Wrong: {wrong}. Missed: {missed}. Extra: {extra}. Of those, not marked doubtful: {unmarked}.".format(**answer)
    )
    console.print(f"Marked doubtful in all: {answer['doubtful']}.")
    if answer["unwritten"]:
        console.print(f"Short strokes and tries at the break that the game leaves out: {answer['unwritten']}.")
    if answer["on_paper"]:
        console.print(f"Strokes not compared, as the game has only their board or its score: {answer['on_paper']}.")
    game, camera = ("A {A}, B {B}".format(**answer[key]["score"]) for key in ("game_state", "camera_state"))
    agreed = f"The results agree: {game}."
    console.print(agreed if answer["same_result"] else f"The results differ. The game: {game}. The camera: {camera}.")
    if answer["declared_fouls"]:
        console.print(f"Fouls that a person declared, which no camera sees: {answer['declared_fouls']}.")


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPED_COLUMNS
    return console


def _table(sheet: Sheet) -> Table:
    number, time, score = (Column(title, justify="right", no_wrap=True) for title in ("#", "Time", "A-B"))
    by = Column("By", no_wrap=True)
    table = Table(number, "", time, by, "Pocketed", "Ruling", score, box=box.SIMPLE_HEAD, collapse_padding=True)
    numbers = count(1)
    for row in sheet.rows:
        stroke = row.play if isinstance(row.play, Stroke) else None
        doubts = evidence_of(row.entry).doubts if row.doubtful else ()
        table.add_row(
            str(next(numbers)) if stroke else "",
            "?" if row.doubtful else "",
            _clock(row.entry.event.video_s),
            " ".join(filter(None, [row.ruling and row.ruling.side, stroke.seat])) if stroke else "",
            "; ".join([", ".join(stroke.pocketed) or "nothing", *describe_marks(stroke)]) if stroke else "",
            " ".join([describe(row, Names.of(sheet.set_up)), *(f"({doubt})" for doubt in doubts)]),
            f"{row.after.score.A}-{row.after.score.B}",
            style="yellow" if row.doubtful else None,
        )
    return table


def _clock(time_s: float | None) -> str:
    if time_s is None:
        return ""
    minutes, tenths = divmod(round(time_s * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def wrong_call_line(call: dict[str, Any]) -> str:
    """How a saved wrong call is scored now, in a line."""
    truth, then, now = (words or "no stroke" for words in (call["truth"], call["then"], "; ".join(call["now"])))
    verdict = "right" if call["right"] else "doubtful" if call["doubtful"] else "WRONG"
    return f"{verdict:<9}{call['file']}: it was [{truth}], was called [{then}], and is now [{now}]"
