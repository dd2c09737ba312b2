"""Brings the hall's history level with each table's log, by asking for whatever is missing.

Neither side keeps a cursor. An event's id is random and a log only grows, so if the hall has one of a table's marks, it
has all the events before it. That holds even after the table was restored or copied.
"""

from dataclasses import dataclass
from itertools import takewhile

from carromcam.hall.messages import LogMessage, MessageError, RoundsMessage
from carromcam.scoring.club.club import Club
from carromcam.scoring.log.practice import Round
from carromcam.scoring.storage.hall_store import HallStore, TakenEvents
from carromcam.scoring.storage.schema import MIGRATIONS
from carromcam.scoring.storage.store import LogMark

ASK_AGAIN_S = 3.0
RUNS_REMEMBERED = 1024


@dataclass
class _Progress:
    """How much of one run's log is here, and when more was last asked for."""

    position: int = 0
    asked_s: float | None = None


class LogSync:
    """What copies the tables' logs and practice rounds into a hall's store. Use it from one thread."""

    def __init__(self, store: HallStore, club: Club) -> None:
        self._store, self._club = store, club
        self._progress: dict[str, _Progress] = {}

    def take_log(self, log: LogMessage, now_s: float) -> tuple[TakenEvents, int | None]:
        """Store a stretch of log. Returns what was taken, and the position to ask for more after, if any.

        Raises `MessageError`.
        """
        if log.store_version > len(MIGRATIONS):
            raise MessageError("is from a newer carromcam: upgrade the hall, and it fetches that table's matches")
        marks, entries = [LogMark(*mark) for mark in log.after], [entry.logged() for entry in log.entries]
        after = marks[0].position if marks else 0
        if any(entry.mark.position != position for position, entry in enumerate(entries, after + 1)):
            raise MessageError("holds events out of order")
        progress, taken = self._progress_of(log.run), TakenEvents(False, [])
        missing = list(takewhile(lambda mark: not self._store.has(mark), marks))
        reached = marks[len(missing)].position if len(missing) < len(marks) else 0
        if missing and missing[-1].position <= progress.position:  # That progress came from another run's message.
            progress.position = reached
        if reached == after and entries:
            reached = entries[-1].mark.position
            taken = self._store.take(entries, marks[0] if marks else None, log.time if reached >= log.last else None)
        if reached > progress.position:
            progress.position, progress.asked_s = reached, None
        waiting = progress.asked_s is not None and now_s - progress.asked_s < ASK_AGAIN_S
        if waiting or progress.position >= log.last:
            return taken, None
        progress.asked_s = now_s
        return taken, progress.position

    def take_rounds(self, message: RoundsMessage) -> None:
        finishes = [Round(each.id, each.player, each.started_s, each.steps) for each in message.rounds]
        self._club.merge_finishes(finishes, message.taken_back)

    def start_afresh(self) -> None:
        """Stop waiting for answers, as whatever was asked on another connection will get none."""
        for progress in self._progress.values():
            progress.asked_s = None

    def _progress_of(self, run: str) -> _Progress:
        if run not in self._progress and len(self._progress) >= RUNS_REMEMBERED:
            self._progress.clear()  # The marks tell nearly as much.
        return self._progress.setdefault(run, _Progress())
