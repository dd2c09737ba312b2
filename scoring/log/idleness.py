"""How long a match or a practice round has been left unplayed."""

import time

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source

ABANDONED_S = 30 * 60  # A break after so long is other players'.


class Idleness:
    """A timer of how long nobody has done anything."""

    def __init__(self, latest: object, wall_s: float) -> None:
        """`latest` is the last thing that anybody did. Before a restart only the wall clock knows when."""
        self._latest, self._since_s = latest, time.monotonic() - max(time.time() - wall_s, 0)

    def note(self, latest: object) -> None:
        if latest != self._latest:
            self._latest, self._since_s = latest, time.monotonic()

    @property
    def is_long(self) -> bool:
        return time.monotonic() - self._since_s > ABANDONED_S


def last_activity(match: MatchLog | None) -> tuple[str | None, float]:
    """The id and time of a match's last stroke, or change by a person. The camera's revisions are not activity."""
    events = reversed(match.events) if match else ()
    activity = (it for it in events if it.source is Source.PERSON or isinstance(it.action, Stroke) or not it.sequence)
    return next(((it.id, it.wall_s) for it in activity), (None, 0.0))
