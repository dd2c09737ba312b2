"""A tournament's claim on a table."""

import time
from typing import NamedTuple

from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke, TimeUp
from carromcam.scoring.terms import Source

RESULT_SHOWN_S = 15.0  # A table keeps a result for this long before its next match, so that a slip can be undone.


class Booking(NamedTuple):
    """The match that a table is to play next, or is playing, for a tournament. Its set-up has the ticket.

    `heading` is for the table's screens. `ends_s` is when the room's countdown runs out, in Unix time.
    """

    set_up: SetUp
    heading: tuple[str, ...]
    ends_s: float | None = None

    @property
    def ticket(self) -> str:
        return self.set_up.ticket

    def ends_for(self, match: MatchLog) -> float | None:
        """When the countdown ends this match. One of a later sitting, begun after it ran out, is not timed by it."""
        rows = match.sheet.rows
        began_s = rows[0].entry.event.wall_s if rows else time.time()
        return self.ends_s if self.ends_s and began_s < self.ends_s else None

    def call_time(self, match: MatchLog) -> None:
        """Once the countdown has run out, make the board in play the game's last.

        Nothing is called on a match that is scored on paper, as nobody knows which board it has reached.
        """
        rows, state, ends_s = match.sheet.rows, match.state, self.ends_for(match)
        if not (ends_s and ends_s <= time.time() and rows) or state.winner or state.time_up:
            return
        if isinstance(rows[-1].play, Stroke):
            match.record(TimeUp(), source=Source.CLOCK, key="countdown")
