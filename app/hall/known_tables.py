"""Which tables a hall knows, which of them are online, and which speaks for a name that two of them have."""

import time
from dataclasses import dataclass, field

from carromcam.dashboard.table import Bed
from carromcam.dashboard.wall.wall import HeardTable
from carromcam.hall.log_sync import ASK_AGAIN_S
from carromcam.hall.messages import ViewMessage

SILENCE_S = 16.0  # Three heartbeats. A table that dies while the broker is down leaves no will.
MAX_NAMESAKES = 8


@dataclass
class Run:
    """One table's program, from its start until it stops or goes silent. Times are this computer's monotonic ones."""

    first_heard_s: float
    heard_s: float
    view: ViewMessage | None = None
    bed: Bed | None = None
    started_s: float = 0.0
    behind_s: float = 0.0  # How far its clock is behind the hall's.
    asked_s: float | None = None

    def update(self, view: ViewMessage, now_s: float) -> None:
        if self.view is None:
            self.started_s = now_s - view.up_s
        elif view.serial < self.view.serial and self.asked_s is None:
            return  # A repeat.
        if abs((behind_s := time.time() - view.time) - self.behind_s) > 1:  # Less is the message's time on the way.
            self.behind_s = behind_s
        self.view, self.asked_s = view, None

    def has_missed(self, serial: int, now_s: float) -> bool:
        """Whether to ask for the view with this serial number, which the broker may have dropped."""
        waiting = self.asked_s is not None and now_s - self.asked_s < ASK_AGAIN_S
        if waiting or (self.view and self.view.serial == serial):
            return False
        if self.asked_s is not None:  # Asking did not help, and an old score must not pass for the latest.
            self.view = None
        self.asked_s = now_s
        return True


@dataclass
class Listing:
    """One name on the wall. `view` is the last that was shown for it."""

    view: ViewMessage | None = None
    runs: dict[str, Run] = field(default_factory=dict)

    def run_heard(self, run_id: str, now_s: float) -> Run | None:
        if run_id not in self.runs and len(self.runs) >= MAX_NAMESAKES:
            return None
        run = self.runs.setdefault(run_id, Run(now_s, now_s))
        run.heard_s = now_s
        return run

    def recall(self, view: ViewMessage) -> None:
        """Take a view that the broker retained. It does not show that the table is online."""
        if not self._speaker and not (self.view and self.view.run == view.run and self.view.serial > view.serial):
            self.view = view

    def drop_silent(self, now_s: float) -> None:
        self.runs = {run_id: run for run_id, run in self.runs.items() if now_s - run.heard_s < SILENCE_S}

    def settle(self) -> HeardTable | None:
        """What the wall should show now."""
        run = self._speaker
        if (view := run.view if run else self.view) is None:
            return None
        self.view = view
        table = HeardTable(view.name, view.state, view.scoreboard, view.needs)
        if run is None:
            return table
        return table._replace(online=True, bed=run.bed, behind_s=run.behind_s, duplicate=self._is_duplicate())

    @property
    def _speaker(self) -> Run | None:
        """The run that is shown under this name: the oldest, so that a newcomer never takes a table's place."""
        return min((run for run in self.runs.values() if run.view), key=lambda run: run.started_s, default=None)

    def _is_duplicate(self) -> bool:
        """Whether two tables have this name: each was heard after the other began.

        Until then, they may be one table before and after a power cut.
        """
        runs = list(self.runs.values())
        return any(a is not b and a.heard_s > b.first_heard_s >= a.first_heard_s for a in runs for b in runs)
