"""Frames in, a scored match out. `analyse`, `live` and `demo` all run this."""

from carromcam.reminders import reminders
from carromcam.umpire import Umpire
from hardware.frame import Frame
from scoring.plays import Stroke
from vision.geometry import Array
from vision.photo import Board
from vision.watcher import Watcher


class Pipeline:
    """Use it from one thread. What it returns never changes, so it may be handed to others."""

    def __init__(self, umpire: Umpire, pockets_px: Array | None = None) -> None:
        self.umpire = umpire
        self._watcher = Watcher(pockets_px)

    def update(self, frame: Frame) -> None:
        """Frames come in order of time; any may be left out. Raises NoBoardError if the given pockets are wrong."""
        for seen in self._watcher.update(frame):
            self.umpire.hear(seen)

    def finish(self) -> None:
        """The video has ended: score a stroke that was still being watched."""
        for seen in self._watcher.finish():
            self.umpire.hear(seen)

    @property
    def board(self) -> Board | None:
        """The board and its pieces in the last frame; None until a board has been found."""
        return self._watcher.board

    @property
    def reminders(self) -> tuple[str, ...]:
        """What the players have yet to put back, or have put wrong, in words."""
        match, board, handwork = self.umpire.match, self.board, self._watcher.handwork
        rows = match.sheet.rows if match else ()
        if board is None or handwork is None or not rows or not isinstance(rows[-1].play, Stroke):
            return ()
        return reminders(rows[-1], handwork, board)
