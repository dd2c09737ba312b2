"""Enters what the camera saw in the match log with nobody to ask: the likeliest reading, marked if doubtful."""

from collections.abc import Callable
from dataclasses import replace

from carromcam.hindsight import Hindsight, Surplus, borne_out, out_of_turn, surplus_of
from carromcam.mirror import better_set_up
from carromcam.readings import as_evidence, stroke_of
from carromcam.set_count import SetCount, opens_a_board, set_if_cleared, set_if_not_cleared
from scoring.events import Amend, Insert
from scoring.match import Match
from scoring.plays import CoinSet, Resync, Void
from scoring.rules.resync import on_the_bed
from scoring.sheet import Row
from scoring.state import State
from scoring.words import Source
from vision.stroke import Census, SeenStroke

FRESH_BOARD_SHARE = 0.8  # With this much of the set on the bed, a new board is under way even if no rack was seen.


class Umpire:
    def __init__(self, start_match: Callable[[], Match], match: Match | None = None) -> None:
        """`start_match` is called when play begins with no match under way. `match` is one to go on with."""
        self._start_match, self.match = start_match, match
        self._entered: tuple[SeenStroke, Match, str] | None = None  # The last stroke, and its id in the log.
        self._heard = 0
        self._suspected: Surplus | None = None
        self._set = SetCount()

    @property
    def last_play_id(self) -> str | None:
        """The log's id for the last flick that was seen; None if that was no stroke."""
        return self._entered[2] if self._entered and self._entered[0].number == self._heard else None

    def hear(self, seen: SeenStroke) -> None:
        """Take a new stroke, or a corrected telling of the last one."""
        self._heard = seen.number
        if self._entered and self._entered[0].number == seen.number:
            self._amend(seen)
        elif (match := self._match_for(seen)) and not _passes_striker(seen, match.state):
            if set_up := better_set_up(match.sheet, seen):
                match.record(set_up, source=Source.CAMERA)
            boards = len(match.state.boards)
            self._check_board(match, seen)
            if len(match.state.boards) == boards:  # Else the count showed that the board had ended before this flick.
                stroke, time_s = stroke_of(seen, match.state), round(seen.time_s, 3)
                event = match.record(stroke, source=Source.CAMERA, video_s=time_s, evidence=as_evidence(seen))
                self._entered = seen, match, event.id

    def _match_for(self, seen: SeenStroke) -> Match | None:
        """None for a flick while no board is under way."""
        match, before = self.match, seen.before
        playing = seen.contact and not seen.off_baseline and before.white > 0 and before.black > 0
        racked = opens_a_board(before, match.state.board if match and not match.state.winner else None)
        if match is None or not match.sheet.rows:
            if not (racked or playing):
                return None
            return match or self._new_match()
        if (racked or playing) and (coins := (set_if_cleared if racked else set_if_not_cleared)(before, match.sheet)):
            last = match.sheet.rows[-1]
            match.record(Insert(last.id, CoinSet(*coins)), source=Source.CAMERA, video_s=last.entry.event.video_s)
        if match.state.board.begun and not match.state.winner:
            return match
        if racked or (playing and before.white + before.black >= FRESH_BOARD_SHARE * sum(match.state.board.coin_set)):
            return self._new_match() if match.state.winner else match
        return None

    def _new_match(self) -> Match:
        self.match = self._start_match()
        return self.match

    def _check_board(self, match: Match, seen: SeenStroke) -> None:
        """Hold the coins that lay on the bed at this flick against the book."""
        board, before = match.state.board, seen.before
        suspected, self._suspected = self._suspected, None
        if opens_a_board(before, board):
            # A weak break leaves the rosette standing; one that comes back was racked again.
            scattered = self._entered is not None and not opens_a_board(self._entered[0].before, None)
            if board.broken and (scattered or on_the_bed(board) != Resync(*board.coin_set, queen=True)):
                match.record(Void(), source=Source.CAMERA, video_s=seen.time_s)
            if coins := self._set.at_rack(before, match.state.board):
                match.record(CoinSet(*coins), source=Source.CAMERA, video_s=seen.time_s)
        elif not board.begun:  # The video starts mid-board, or the break was missed.
            self._set = SetCount()
            match.record(replace(_count(before), mid_board=True), source=Source.CAMERA, video_s=seen.time_s)
        elif before.sure and (coins := self._set.in_play(before, match.sheet)):
            match.record(CoinSet(*coins), source=Source.CAMERA, video_s=seen.time_s)
        elif before.sure and on_the_bed(board) != _count(before):
            self._reconcile(match, seen, suspected)
        elif out_of_turn(seen, match.state):
            self._look_back(match, seen, Hindsight.for_the_wrong_side)
        elif before.sure:
            self._look_back(match, seen, Hindsight.confirmed)

    def _reconcile(self, match: Match, seen: SeenStroke, suspected: Surplus | None) -> None:
        """The bed differs from the book. `suspected` is how it differed at the last flick, if that was let pass."""
        before, surplus = seen.before, surplus_of(seen.before, match.state)
        too_many = max(surplus) > before.faint
        plain = borne_out(surplus, before, match.sheet.rows[-1]) or (too_many and surplus == suspected)
        if self._look_back(match, seen, lambda view: view.reread(0.0 if plain or too_many else 0.1)):
            self._look_back(match, seen, Hindsight.confirmed)
        elif plain:
            doubt = "The coins on the board at the next stroke did not agree."
            self._look_back(match, seen, lambda view: view.questioned(doubt))
            match.see(_count(before), video_s=seen.time_s)
        else:
            self._suspected = surplus
            if out_of_turn(seen, match.state):
                self._look_back(match, seen, Hindsight.for_the_wrong_side)

    def _look_back(self, match: Match, now: SeenStroke, retell: Callable[[Hindsight], SeenStroke | None]) -> bool:
        """Amend the last stroke, if the camera has watched ever since and nobody has entered anything. True if done."""
        row, rows = self._own_row(), match.sheet.rows
        if now.before.after_gap or not (self._entered and row and rows and row.id == rows[-1].id):
            return False
        if retold := retell(Hindsight(match.sheet, self._entered[0], now)):
            self._amend(retold)
        return retold is not None

    def _own_row(self) -> Row | None:
        """The last stroke's row, unless a person has since corrected or removed it."""
        if self._entered is None:
            return None
        _, match, play_id = self._entered
        row = next((row for row in reversed(match.sheet.rows) if row.id == play_id), None)
        return row if row and row.entry.reading.source is Source.CAMERA else None

    def _amend(self, seen: SeenStroke) -> None:
        if self._entered and (row := self._own_row()):
            _, match, play_id = self._entered
            match.record(Amend(play_id, stroke_of(seen, row.before)), source=Source.CAMERA, evidence=as_evidence(seen))
            self._entered = seen, match, play_id


def _passes_striker(seen: SeenStroke, state: State) -> bool:
    """A flick that touches nothing, by somebody who is not on turn, is the striker being sent across."""
    return not seen.contact and not seen.reading.exits and out_of_turn(seen, state)


def _count(census: Census) -> Resync:
    return Resync(census.white, census.black, census.queen > 0)
