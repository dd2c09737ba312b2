"""The score sheet: the plays that stand, each with its ruling and the state after it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.history import Entry, MatchClock
from carromcam.scoring.rules.plays import PaperBoard, PaperEntry, Play, Resync, Stroke
from carromcam.scoring.rules.progress import is_between_boards, opening
from carromcam.scoring.rules.resync import leaves_colours_unknown
from carromcam.scoring.rules.ruling import Ruling
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Flag, Source

COLOUR_FIT_PLAYS = 60  # How far ahead to look for who has which colour. A board has some 30 strokes.
MISFIT_IN_COINS = 3  # A stroke out of turn says more about the colours than one opposing coin does.


class Row(NamedTuple):
    """One play. If it is impossible where it stands, it has no `ruling`, changes nothing, and `problem` says why."""

    entry: Entry
    play: Play  # The entry's, with who has white filled in where that had to be guessed.
    before: MatchState
    after: MatchState
    ruling: Ruling | None
    problem: str | None
    doubtful: bool
    game_s: float  # How long the game had run, where there is a time limit.

    @property
    def id(self) -> str:
        """What `amend`, `insert` and `delete` take. It stays the same through amendments."""
        return self.entry.event.id


class Sheet(NamedTuple):
    """A match at one moment. It never changes, so any thread may read it."""

    set_up: SetUp
    rows: tuple[Row, ...] = ()

    @property
    def state(self) -> MatchState:
        if self.rows:
            return self.rows[-1].after
        return opening(self.set_up.rules, self.set_up.doubles)._replace(mirrored=self.set_up.mirrored)

    @property
    def stroke_rows(self) -> list[Row]:
        """The rows that are strokes, without the calls."""
        return [row for row in self.rows if isinstance(row.play, Stroke)]

    @property
    def paper_rows(self) -> list[Row]:
        """The boards and final scores from a paper card that are scored."""
        return [row for row in self.rows if row.ruling and isinstance(row.play, PaperEntry)]

    @property
    def last_ending(self) -> Row | None:
        """The latest row that ended a board or a game."""
        rows = reversed(self.rows)
        return next((row for row in rows if row.ruling and (row.ruling.board_result or row.ruling.game_winner)), None)

    def time_left_s(self, clock: MatchClock, video_s: float | None = None) -> float | None:
        """The time left in the game at this later time. None unless its clock is running."""
        state, limit_minutes = self.state, self.set_up.rules.time_limit_minutes
        if limit_minutes and not state.winner and (state.boards_in_game or state.board.begun):
            return limit_minutes * 60 - _game_s(self.rows[-1], clock, video_s)
        return None

    def time_must_be_called(self, clock: MatchClock, video_s: float | None = None) -> bool:
        """Whether time has run out between two boards, where no stroke will come to show it.

        After a paper board the next may be in play unseen, so the game goes on until one is entered out of time.
        """
        state, left_s = self.state, self.time_left_s(clock, video_s)
        ran_out = left_s is not None and left_s <= 0 and not state.time_up
        if not (ran_out and is_between_boards(state) and state.rules.edition > 1):
            return False
        last, limit_s = self.last_ending, 60 * (state.rules.time_limit_minutes or 0)
        return not (last and isinstance(last.play, PaperBoard) and last.game_s < limit_s)

    def rescored(self, set_up: SetUp, entries: Sequence[Entry]) -> "Sheet":
        """The sheet of these entries. Rows before the first difference are kept."""
        same = 0
        if set_up == self.set_up:
            for row, entry in zip(self.rows, entries, strict=False):
                if row.entry.reading is not entry.reading:
                    break
                same += 1
        return Sheet(set_up, self.rows[:same]).extended(entries[same:])

    def extended(self, entries: Sequence[Entry]) -> "Sheet":
        """The sheet with these entries after its own."""
        start = self._first_row_that_looks_ahead()
        entries = [*(row.entry for row in self.rows[start:]), *entries]
        rows = list(self.rows[:start])
        state = Sheet(self.set_up, self.rows[:start]).state
        for index, entry in enumerate(entries):
            play = entry.play
            if isinstance(play, Resync) and leaves_colours_unknown(play, state.board):
                play = _fit_colours(state, play, entries[index + 1 : index + 1 + COLOUR_FIT_PLAYS])
            rows.append(_row(entry, play, state, rows[-1] if rows else None))
            state = rows[-1].after
        return Sheet(self.set_up, tuple(rows))

    def to_json(self) -> dict[str, Any]:
        """The strokes and the state, as other programs read them."""
        strokes = [_stroke_json(row, row.play) for row in self.rows if isinstance(row.play, Stroke)]
        return {"strokes": strokes, "state": self.state.to_json()}

    def _first_row_that_looks_ahead(self) -> int:
        recent = range(max(0, len(self.rows) - COLOUR_FIT_PLAYS), len(self.rows))
        return next((i for i in recent if self.rows[i].play is not self.rows[i].entry.play), len(self.rows))


def _row(entry: Entry, play: Play, state: MatchState, last: Row | None) -> Row:
    game_s = 0.0
    if last and (limit_minutes := state.rules.time_limit_minutes):
        # An insertion is entered long after.
        in_order = entry.event.sequence > last.entry.event.sequence and isinstance(entry.event.action, Play)
        game_s = _game_s(last, entry.clock if in_order else last.entry.clock, entry.event.video_s)
        in_play = not state.winner and (state.board.begun or state.rules.edition == 1)
        if game_s >= limit_minutes * 60 and in_play and isinstance(play, Stroke):
            state = state._replace(time_up=True)
    try:
        after, ruling = rule(state, play)
    except ImpossiblePlayError as error:
        unchanged = last.after if last else state
        return Row(entry, play, unchanged, unchanged, None, str(error), True, game_s)
    return Row(entry, play, state, after, ruling, None, _is_doubtful(entry, ruling, last), game_s)


def _game_s(last: Row, clock: MatchClock, video_s: float | None) -> float:
    """How long the game has run, from its first stroke. It follows the frames wherever they have a time."""
    state, earlier = last.after, last.entry
    if not (state.boards_in_game or state.board.begun):
        return 0.0
    passed_s = clock.time_s - earlier.clock.time_s
    from_s = earlier.event.video_s if clock.jumps == earlier.clock.jumps else None  # Frames come off the table too.
    if video_s is not None and from_s is not None and video_s >= from_s:
        passed_s = video_s - from_s
    return last.game_s + max(0.0, passed_s - (clock.paused_s - earlier.clock.paused_s))


def _is_doubtful(entry: Entry, ruling: Ruling, last: Row | None) -> bool:
    """Whether a play needs checking.

    A call that no person made is doubtful, and so is the stroke after it, as only strokes are listed in JSON.
    """
    unconfirmed = entry.reading.source not in {Source.PERSON, Source.CLOCK}
    if not isinstance(entry.play, Stroke):
        return unconfirmed
    follows_a_guess = last is not None and last.doubtful and not isinstance(last.play, Stroke)
    return entry.play.doubtful or (unconfirmed and (ruling.empty_seat or follows_a_guess))


def _fit_colours(state: MatchState, count: Resync, later: Sequence[Entry]) -> Resync:
    """Give white to the side that the rest of the board fits best; with nothing to go on, the side on turn."""
    guesses = [replace(count, white_side=side) for side in (state.board.turn, state.board.turn.opponent)]
    return min(guesses, key=lambda guess: _misfit(state, [guess, *(entry.play for entry in later)]))


def _misfit(state: MatchState, plays: Sequence[Play]) -> int:
    misfit = 0
    for play in plays:
        board = state.board
        try:
            state, ruling = rule(state, play)
        except ImpossiblePlayError:
            misfit += MISFIT_IN_COINS
            continue
        if isinstance(play, Stroke):
            misfit += MISFIT_IN_COINS * ruling.out_of_turn + play.pocketed.count(board.colour_of(ruling.side.opponent))
        if not state.board.begun:
            break
    return misfit


def _stroke_json(row: Row, stroke: Stroke) -> dict[str, Any]:
    flags = stroke.flags | {Flag.OUT_OF_TURN} if row.ruling and row.ruling.out_of_turn else stroke.flags
    seat, evidence = stroke.seat or row.before.seat_on_turn, evidence_of(row.entry)
    return {
        "id": row.id,
        "time": row.entry.event.video_s if row.entry.reading.video_s is None else row.entry.reading.video_s,
        "seat": seat and seat.value,
        "side": row.ruling and row.ruling.side.value,
        "pocketed": [kind.value for kind in stroke.pocketed],
        "drops": [drop.to_json() for drop in evidence.drops],
        "jumped": [kind.value for kind in stroke.jumped],
        "flags": [flag.value for flag in Flag if flag in flags],
        "foul": stroke.foul,
        "doubtful": row.doubtful,
        "confidence": evidence.confidence,
        "problem": row.problem,
    }
