"""Frames in, a scored match out. `analyse`, `live` and `demo` all run this."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from carromcam.reminders import after_a_gap, reminders
from dashboard.table import Reminder
from hardware.beam import Beam
from hardware.frame import Frame
from scoring.match import Match
from vision.condition import SOME_PLAY_S
from vision.geometry import Array
from vision.notices import MIRRORED, NEWS_SHOWN_S, NO_STROKE
from vision.photo import Board
from vision.stroke import SeenStroke
from vision.watcher import Watcher


class Listener(Protocol):
    """The `Umpire`, or whoever stands in for one."""

    @property
    def match(self) -> Match | None: ...

    @property
    def last_play_id(self) -> str | None: ...

    def hear(self, seen: SeenStroke) -> None: ...


Heard = TypeVar("Heard", bound=Listener)


class Pipeline(Generic[Heard]):
    """Use it from one thread. What it returns never changes, so it may be handed to others."""

    def __init__(self, umpire: Heard, pockets_px: Array | None = None) -> None:
        self.umpire = umpire
        self.watcher = Watcher(pockets_px)
        self._time_s = 0.0
        self._mirrored = False

    def update(self, frame: Frame) -> None:
        """Frames come in order of time; any may be left out. Raises NoBoardError if the given pockets are wrong."""
        self._time_s = frame.time_s
        self._tell(self.watcher.update(frame))

    def feel(self, beam: Beam) -> None:
        """Take a pocket sensor's word, as soon as it comes."""
        self.watcher.feel(beam)

    def finish(self) -> None:
        """The video has ended: score a stroke that was still being watched."""
        self._tell(self.watcher.finish())
        condition, match = self.watcher.condition, self.umpire.match
        if condition.moved_s > SOME_PLAY_S and not (match and match.sheet.stroke_rows):
            condition.notices.give([NO_STROKE], self._time_s)

    @property
    def notices(self) -> tuple[str, ...]:
        """What a person should know about the picture now."""
        return self._still_true(self.watcher.condition.notices.standing(self._time_s))

    @property
    def all_notices(self) -> dict[str, float]:
        """Every notice so far, and when it was first given."""
        first_s = self.watcher.condition.notices.first_s
        return {notice: first_s[notice] for notice in self._still_true(first_s)}

    @property
    def board(self) -> Board | None:
        """The board and its pieces in the last frame; None while no board is in view."""
        return self.watcher.board

    @property
    def reminders(self) -> tuple[Reminder, ...]:
        """What the players have yet to put back, or have put wrong."""
        match, board, handwork = self.umpire.match, self.board, self.watcher.handwork
        if match and (recount := self.watcher.recount):
            return after_a_gap(match.state, recount)
        rows = match.sheet.rows if match else ()
        if board is None or handwork is None or not rows or rows[-1].id != self.umpire.last_play_id:
            return ()
        return reminders(rows[-1], handwork, board)

    def _tell(self, strokes: list[SeenStroke]) -> None:
        for seen in strokes:
            self.umpire.hear(seen)
            was, self._mirrored = self._mirrored, bool(self.umpire.match and self.umpire.match.state.mirrored)
            if self._mirrored and not was:
                self.watcher.condition.notices.give([MIRRORED], self._time_s, NEWS_SHOWN_S)

    def _still_true(self, notices: Iterable[str]) -> tuple[str, ...]:
        """Later play may show that the picture was not mirrored after all."""
        return tuple(notice for notice in notices if notice != MIRRORED or self._mirrored)
