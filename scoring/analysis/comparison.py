"""Compares the camera's strokes with those of a game that a person wrote down.

A typed game has no times, so the two are lined up as a diff lines up texts: with the fewest differences.
"""

from collections import Counter
from collections.abc import Sequence, Set
from enum import StrEnum, auto
from itertools import accumulate
from typing import Any, NamedTuple

from carromcam.scoring.errors import ScoringError
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import PaperEntry, PaperResult, Stroke
from carromcam.scoring.rules.state import MatchState, PerSide
from carromcam.scoring.terms import Flag
from carromcam.scoring.text.notation import write_play

MAX_STROKES = 3000  # Some ten hours of play. Lining up takes time by the square.
_GAP, _OTHER_PIECES, _OTHER_SIDE = 10, 12, 2  # A misreading costs less than a missed stroke and an extra one.
_IDLE_GAP = 4  # People do not write down a short stroke, or a try at the break.


class Agreement(StrEnum):
    """How the camera's reading of a stroke compares with the written one."""

    RIGHT = auto()
    WRONG = auto()
    MISSED = auto()  # Only in the game.
    EXTRA = auto()  # Only seen by the camera.
    UNWRITTEN = auto()  # Only seen by the camera, but too short to be a stroke, or a try at the break.
    ON_PAPER = auto()  # Only seen by the camera, where the game has a whole board or a final score.


class NumberedStroke(NamedTuple):
    """A stroke on one of the two sheets, and its number there."""

    number: int
    row: Row
    stroke: Stroke

    @property
    def pieces(self) -> tuple[list[str], list[str]]:
        """What was pocketed and what jumped, each sorted, as people do not write them in order."""
        return sorted(self.stroke.pocketed), sorted(self.stroke.jumped)

    @property
    def idle(self) -> bool:
        return bool(self.stroke.flags & {Flag.SHORT, Flag.NO_CONTACT}) and not self.stroke.pocketed

    @property
    def line(self) -> str:
        return write_play(Stroke(self.stroke.pocketed, self.stroke.jumped, self.stroke.flags, seat=self.stroke.seat))


class Pair(NamedTuple):
    """A written stroke and the camera's stroke that lines up with it. Either may be missing."""

    true: NumberedStroke | None
    seen: NumberedStroke | None
    on_paper: bool = False  # It falls where the game has a paper entry.

    @property
    def outcome(self) -> Agreement:
        if self.seen is None:
            return Agreement.MISSED
        if self.true is None and self.on_paper:
            return Agreement.ON_PAPER
        if self.true is None:
            return Agreement.UNWRITTEN if self.seen.idle else Agreement.EXTRA
        same_seat = self.true.stroke.seat in {None, self.seen.stroke.seat}
        return Agreement.RIGHT if same_seat and self.true.pieces == self.seen.pieces else Agreement.WRONG

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.value,
            "number": self.true and self.true.number,
            "game": self.true and self.true.line,
            "camera": self.seen and self.seen.line,
            "time": self.seen and self.seen.row.entry.event.video_s,
            "doubtful": bool(self.seen and self.seen.row.doubtful),
        }


def strokes_of(sheets: Sequence[Sheet]) -> list[NumberedStroke]:
    """The sheets' strokes, numbered from 1. Raises `ScoringError` if there are too many to compare."""
    strokes = [(row, row.play) for sheet in sheets for row in sheet.rows if isinstance(row.play, Stroke)]
    if len(strokes) > MAX_STROKES:
        raise ScoringError(f"At most {MAX_STROKES:,} strokes can be compared: take the video in parts.")
    return [NumberedStroke(number, *stroke) for number, stroke in enumerate(strokes, 1)]


def compare(game: Sheet, seen: Sequence[Sheet]) -> dict[str, Any]:
    """What `carromcam evaluate --json` prints."""
    pairs = _lined_up(strokes_of([game]), strokes_of(seen), _paper_places(game))
    counts = Counter(pair.outcome for pair in pairs)
    faults = [pair.to_json() for pair in pairs if pair.outcome in {Agreement.WRONG, Agreement.MISSED, Agreement.EXTRA}]
    true_state, seen_state = game.state.to_json(), seen[-1].state.to_json()
    return {
        "strokes": sum(pair.true is not None for pair in pairs),
        **{outcome.value: counts[outcome] for outcome in Agreement},
        "doubtful": sum(pair.seen is not None and pair.seen.row.doubtful for pair in pairs),
        "unmarked": sum(not fault["doubtful"] for fault in faults),
        "same_result": _same_result(game, seen[-1].state),
        "declared_fouls": sum(pair.true is not None and pair.true.stroke.foul for pair in pairs),
        "differences": faults,
        "game_state": true_state,
        "camera_state": seen_state,
    }


def _same_result(game: Sheet, seen: MatchState) -> bool:
    """Whether the results agree. A game's final score from a card lists no boards, and may stop at the target."""
    true, scores = game.state, {seen.score}
    if not any(isinstance(row.play, PaperResult) for row in game.rows):
        if true.boards != seen.boards:
            return False
    elif target := true.rules.target_points:
        scores.add(PerSide(*(min(points, target) for points in seen.score)))
    return true.score in scores and (true.games, true.winner) == (seen.games, seen.winner)


def _paper_places(game: Sheet) -> set[int]:
    """How many strokes come before each paper entry."""
    strokes = accumulate(int(isinstance(row.play, Stroke)) for row in game.rows)
    return {before for before, row in zip(strokes, game.rows, strict=True) if isinstance(row.play, PaperEntry)}


def _lined_up(true: Sequence[NumberedStroke], seen: Sequence[NumberedStroke], paper_places: Set[int]) -> list[Pair]:
    """The pairs with the fewest differences. At a paper entry, any number of the camera's strokes cost nothing."""
    keys = [(each.pieces, each.row.ruling and each.row.ruling.side) for each in seen]
    gaps = [_IDLE_GAP if each.idle else _GAP for each in seen]
    no_gaps = [0] * len(seen)
    costs = [0, *accumulate(no_gaps if 0 in paper_places else gaps)]
    moves = [bytes([2]) * len(costs)]  # How each cell was reached: 0 a pair, 1 a missed stroke, 2 an extra one.
    for written in true:
        pieces, side = written.pieces, written.row.ruling and written.row.ruling.side
        row, extra = [(costs[0] + _GAP, 1)], no_gaps if written.number in paper_places else gaps
        for index, (seen_pieces, seen_side) in enumerate(keys):
            apart = _OTHER_PIECES * (pieces != seen_pieces) + _OTHER_SIDE * (side != seen_side)
            apart += written.idle != (gaps[index] == _IDLE_GAP)
            row.append(min((costs[index] + apart, 0), (costs[index + 1] + _GAP, 1), (row[-1][0] + extra[index], 2)))
        costs = [cost for cost, _ in row]
        moves.append(bytes(move for _, move in row))
    pairs, down, across = [], len(true), len(seen)
    while down or across:
        move = moves[down][across]
        down, across = down - (move != 2), across - (move != 1)
        pairs.append(Pair(true[down] if move != 2 else None, seen[across] if move != 1 else None, down in paper_places))
    return pairs[::-1]
