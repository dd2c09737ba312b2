"""Marks a drill from what the camera sees. A stroke is an attempt only if the coins lay ready for it."""

from carromcam.referee.outcomes import Outcomes
from carromcam.scoring.analysis.trails import POCKETS
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.drills import on_board, placing_of
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.terms import Kind
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.evidence.episode import Episode


class DrillMarker:
    """The scorer of a round of a drill. Call its methods while holding the desk's lock."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._last: tuple[Episode, DrillRound, DrillRound] | None = None  # A stroke, and the round before and after it.

    def add_episode(self, episode: Episode) -> None:
        played, last = self._desk.practice, self._last
        if last and last[0].number == episode.number:
            played = last[1] if last[2] == played else None  # Else a person has put it right.
        elif last and episode.time_s < last[0].rest_s:
            return
        if not isinstance(played, DrillRound) or played.cleared:
            return
        marked = _after(played, episode)
        if marked != played or (last and last[0].number == episode.number):
            self._last = episode, played, marked
            self._desk.set_round(marked)


def _after(played: DrillRound, episode: Episode) -> DrillRound:
    """The round with this episode, if that was an attempt. It is made by a coin in the pocket, with no foul."""
    seat, before = episode.flicks[0].seat, episode.before
    coins = [(x, y) for x, y in before.at_mm[before.chances[:, :STRIKER].sum(axis=1) > 0.5].tolist()]
    if sum(flick.chance for flick in episode.flicks) <= 0.5 or not placing_of(played.drill, seat, coins).is_ready:
        return played
    outcomes = Outcomes(episode)
    drops, pocket = outcomes.of(outcomes.before.likeliest)[0].drops, on_board(seat, played.drill.pocket)
    made = any(POCKETS[drop.pocket] == pocket for drop in drops) and all(it.kind is not Kind.STRIKER for it in drops)
    return played.with_attempt(made, seat)
