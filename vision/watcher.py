"""Turns observations into the board as it is now, episodes and notices. Deciding strokes is the referee's job."""

from carromcam.vision.detection.detections import KINDS
from carromcam.vision.evidence.episode import Episode
from carromcam.vision.evidence.episodes import EpisodeFinder
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.picture_check import PictureCheck
from carromcam.vision.results import DetectedBoard, Piece
from carromcam.vision.tracking.tracks import TOUCH_MM, Flight, Rest

SHOWN_BELIEF = 0.35  # Lower shows faint coins sooner, and print too.


class Watcher:
    """A watcher of one board. Give it each observation in turn, from one thread."""

    def __init__(self, *, patient: bool = False) -> None:
        self.episodes, self.picture_check = EpisodeFinder(patient=patient), PictureCheck()
        self.found_a_board = False
        self.first_lost_s: float | None = None  # When a board that had been found first went out of view.
        self._scene: Scene | None = None

    @property
    def board(self) -> DetectedBoard | None:
        """The board and the pieces in view on its bed, as of the last frame; None while none is in view."""
        if self._scene is None:
            return None
        tracker = self.episodes.scheduler.tracker
        resting = [it for it in tracker.resting if it.belief > SHOWN_BELIEF and not it.hidden]
        flying = [it for it in tracker.flying if it.steps[-1].time_s == tracker.time_s and _is_worth_showing(it)]
        return DetectedBoard(self._scene.pose, self._scene.layout, (*map(_piece_of, resting), *map(_piece_of, flying)))

    @property
    def moving(self) -> bool:
        """Whether something is sliding on the bed."""
        return any(it.sliding_s > it.start_s for it in self.episodes.scheduler.movements.under_way)

    def update(self, observation: Observation) -> list[Episode]:
        """Take in one observation. Returns the episodes that it ends, and earlier ones that it revises."""
        if self._scene and observation.scene is None and self.first_lost_s is None:
            self.first_lost_s = observation.held_s
        self._scene = observation.scene
        self.found_a_board |= observation.scene is not None
        episodes = self.episodes.update(observation)
        picture = self.episodes.scheduler.tracker.background.picture
        stroke_found = any(episode.flicks[0].chance > 0.5 for episode in episodes)
        self.picture_check.note(observation, picture, stroke_found=stroke_found)
        return episodes


def _is_worth_showing(flight: Flight) -> bool:
    """Whether a flight is clear enough to show. A first detection next to a hand is most often a fingertip."""
    return flight.pooled.weight > 0.3 and (len(flight.steps) > 1 or flight.steps[-1].gap_mm > TOUCH_MM)


def _piece_of(track: Rest | Flight) -> Piece:
    x, y = (track.at_mm if isinstance(track, Rest) else track.steps[-1].at_mm).tolist()
    return Piece(track.piece_id, KINDS[int(track.pooled.logs.argmax())], (x, y), track.pooled.radius_mm)
