"""Counts a solo practice round from what the camera sees. There are no turns to go by, so each stroke stands alone."""

from typing import cast

from carromcam.referee.outcomes import Outcomes
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.practice import FULL_BOARD, Round
from carromcam.scoring.terms import Kind
from carromcam.vision.evidence.episode import Episode

FULL_RACK = 0.99  # A smaller rack is less likely than this.
SEEN_WHOLE = 0.3  # With a greater chance of a coin unseen, the bed is not counted.


class PracticeCounter:
    """The scorer of a practice round. Call its methods while holding the desk's lock."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._last: tuple[Episode, Round, Round] | None = None  # A stroke, and the round before and after it.
        self._surplus = 0

    def add_episode(self, episode: Episode) -> None:
        outcomes, last = Outcomes(episode), self._last
        if last and last[0].number == episode.number:
            played = last[1] if last[2] == self._desk.practice else None  # Else a person has put it right.
        elif sum(flick.chance for flick in episode.flicks) > 0.5 and not (last and episode.time_s < last[0].rest_s):
            played = self._round_for(episode, sum(outcomes.before.likeliest))
        else:
            return
        if played:
            pocketed = outcomes.of(outcomes.before.likeliest)[0].pocketed
            coins = min(played.left, sum(kind is not Kind.STRIKER for kind in pocketed))
            self._last = episode, played, played.with_stroke(coins, Kind.STRIKER in pocketed)
            self._desk.set_round(self._last[2])

    def _round_for(self, episode: Episode, left: int) -> Round | None:
        """The round that this stroke belongs to, if any. One starts only from a full rack, so that bests compare."""
        played, racked = self._desk.practice, episode.before.racked > FULL_RACK
        if not isinstance(played, Round):
            return None
        if racked and played.left < FULL_BOARD - 2:
            self._desk.start_round(played.player)
            return cast(Round, self._desk.practice)
        if not played.steps:
            return played if racked else None
        seen_whole = episode.before.unseen[:3].max() < SEEN_WHOLE
        return None if played.cleared else self._following(played, left if seen_whole else played.left)

    def _following(self, played: Round, left: int) -> Round:
        """The round, recounted if two counts in a row show the same difference from it.

        One count alone may have missed a coin on the artwork.
        """
        suspected, self._surplus = self._surplus, left - played.left
        if self._surplus and self._surplus == suspected and 0 < left <= FULL_BOARD:
            self._surplus = 0
            return played.recounted(left)
        return played
