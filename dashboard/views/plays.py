"""One play, for whoever lists it, shows it or corrects it."""

from collections.abc import Iterator
from typing import Any

from carromcam.dashboard.views.scoreboard_types import CorrectablePlayJson, StrokeJson
from carromcam.scoring.analysis.stroke_kinds import hit_of
from carromcam.scoring.analysis.trails import trails_by_id
from carromcam.scoring.club.drills import drill_from
from carromcam.scoring.log.evidence import stored_evidence
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import PaperBoard, PaperResult, Play, Stroke
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe, describe_marks, describe_reading, ruling_text

_KINDS: dict[type[Play], str] = {Stroke: "Stroke", PaperBoard: "Whole board", PaperResult: "Final score"}


def kind_of(play: Play) -> str:
    return _KINDS.get(type(play), "Call")


def board_name(state: MatchState) -> str:
    """What the board in play is called, such as "Game 2, board 3"."""
    if FIXED_RULES[state.rules.name].board_is_a_game:
        return f"Game {len(state.boards) + 1}"
    board = f"Board {state.boards_in_game + 1}"
    return f"Game {state.games_played + 1}, {board.lower()}" if state.rules.games_per_match > 1 else board


def part_name(row: Row) -> str:
    """The heading that a play is listed under: its board, or for a final score the boards that it stands for."""
    state = row.before
    if not isinstance(row.play, PaperResult):
        return board_name(state)
    if state.boards_in_game or state.board.begun:
        return f"From {board_name(state).lower()}"
    return f"Game {state.games_played + 1}" if state.rules.games_per_match > 1 else "Whole match"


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
        part=part_name(row),
        at=row.entry.reading.wall_s,
        title=f"Stroke {number}" if stroke else kind_of(row.play),
        by=names.player(shooter(row)) if stroke else None,
        ruling=describe(row, names),
        call=ruling_text(row, names).call,
        play=write_play(row.play),
        stroke=_stroke_json(stroke) if stroke else None,
        doubtful=row.doubtful,
        scored=row.ruling is not None,
        followed=bool(stroke and stored_evidence(row.entry)),
    )


def stroke_drawing_json(sheet: Sheet, play_id: str) -> dict[str, Any] | None:
    """One stroke with its paths and its kind, to be drawn by itself. None if the sheet has no such stroke."""
    for number, row in enumerate(sheet.stroke_rows, 1):
        if row.id == play_id:
            trails = trails_by_id(sheet.rows)[play_id]
            hit, may_drill = hit_of(row, trails), drill_from(row, trails) is not None
            drawn = {"trails": [vars(it) for it in trails], "kind": hit and hit.kind.words, "may_drill": may_drill}
            player = "".join(sheet.set_up.players[shooter(row) :][:1])
            return {**play_json(number, row, Names.of(sheet.set_up)), **drawn, "player": player}
    return None


def _stroke_json(stroke: Stroke) -> StrokeJson:
    return StrokeJson(
        words=describe_reading(stroke),
        pocketed=list(stroke.pocketed),
        jumped=list(stroke.jumped),
        flags=sorted(stroke.flags),
        foul=stroke.foul,
        marks=describe_marks(stroke),
    )
