"""How long a match or a practice round has lain with nobody at it."""

import time

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source

ABANDONED_S = 30 * 60  # A break after so long is other players'.


class Idleness:
    def __init__(self, latest: object, wall_s: float) -> None:
        """`latest` is the last thing that anybody did. Before a restart only the wall clock knows when."""
        self._latest, self._since_s = latest, time.monotonic() - max(time.time() - wall_s, 0)

    def note(self, latest: object) -> None:
        if latest != self._latest:
            self._latest, self._since_s = latest, time.monotonic()

    @property
    def is_long(self) -> bool:
        return time.monotonic() - self._since_s > ABANDONED_S


def last_deed(match: MatchLog | None) -> tuple[str | None, float]:
    """The id and the time of its last stroke or person's change. The camera's second thoughts are no sign of life."""
    events = reversed(match.events) if match else ()
    deeds = (it for it in events if it.source is Source.PERSON or isinstance(it.action, Stroke) or not it.sequence)
    return next(((it.id, it.wall_s) for it in deeds), (None, 0.0))
