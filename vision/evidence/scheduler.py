"""Runs the tracker over the observations, and says when each movement should be measured."""

from collections import deque

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.detection.occlusion import CELLS_MM, cells_of
from carromcam.vision.evidence.movements import Movement, MovementFinder
from carromcam.vision.geometry import POCKETS_MM
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.tracking.pixel_search import search_bed, search_lips
from carromcam.vision.tracking.tracker import Tracker

# How long after its end a movement is measured. Hands lift from what they hid, and a coin may yet fall from a lip.
DELAYS_S = (0.0, 0.8, 1.8, 4.0)
EARLIER_S = 2.5  # A piece is put back within about this long before a flick.
HAND_GONE_S = 0.25
_CENTRE = np.linalg.norm(CELLS_MM, axis=2) < 80

Spell = tuple[Movement, ...]  # A spell of sliding: a movement for each moment at which a stroke may have begun.


class EpisodeScheduler:
    """A tracker and a movement finder, with the times at which each spell of sliding is to be measured."""

    def __init__(self, *, patient: bool = False, delays_s: tuple[float, ...] = DELAYS_S) -> None:
        """A `patient` one measures each spell only after the last of the delays."""
        self.tracker, self.movements = Tracker(), MovementFinder()
        self._delays_s = delays_s[-1:] if patient else delays_s
        self._waiting: dict[Spell, list[float]] = {}  # The times at which each is yet to be measured.
        self._pictures: deque[tuple[float, Picture]] = deque(maxlen=30)
        self._centre: Picture | None = None  # The picture when no hand was last there.
        self._centre_s = self._hand_at_centre_s = -np.inf
        self._pocket_cells = cells_of(POCKETS_MM)

    def update(self, observation: Observation) -> list[Spell]:
        """Take in one observation. Returns the spells that are due to be measured now."""
        self.tracker.update(observation, search_due=bool(self.movements.under_way))
        if spell := tuple(self.movements.update(observation, self.tracker, self._pocket_cells)):
            self._waiting[spell] = [spell[-1].sliding_s + wait_s for wait_s in self._delays_s]
            first = spell[0]
            if first.sliding_s - first.start_s > 0.1 and not self.movements.under_way:
                search_lips(self.tracker, first.flick_s, first.sliding_s, first.picture)
                search_bed(self.tracker, first.flick_s, first.sliding_s, first.picture, first.scene.clearance_mm)
            if spell[-1].end_picture is not None:
                self._pictures.append((spell[-1].sliding_s, spell[-1].end_picture))
        if observation.scene and observation.looked:
            self._watch_centre(observation.time_s, observation.scene)
        due = [spell for spell, times_s in self._waiting.items() if times_s[0] <= observation.time_s]
        for spell in due:
            self._waiting[spell] = [time_s for time_s in self._waiting[spell] if time_s > observation.time_s]
            if not self._waiting[spell]:
                del self._waiting[spell]
        return due

    def _watch_centre(self, now_s: float, scene: Scene) -> None:
        """Search the centre's pixels after each hand. Coins go back on its artwork, where the net can miss them."""
        if scene.clearance_mm[_CENTRE].min() < 30:
            self._hand_at_centre_s = now_s
        elif now_s - self._hand_at_centre_s > HAND_GONE_S and now_s - self._centre_s > HAND_GONE_S:
            if self._centre is not None and self._hand_at_centre_s > self._centre_s:
                search_bed(self.tracker, self._centre_s, now_s, self._centre, _CENTRE * 255, by_hand=True)
            self._centre_s, self._centre = now_s, self.tracker.background.picture.copy()

    def will_measure_again(self, spell: Spell) -> bool:
        """Whether this spell will be measured again."""
        return spell in self._waiting

    def finish(self) -> list[Spell]:
        """The spells that were still waiting or under way when the picture ended."""
        due, self._waiting = [*self._waiting, tuple(self.movements.under_way)], {}
        self.movements.under_way = []
        return list(filter(None, due))

    def picture_before(self, time_s: float) -> Picture | None:
        """The board's picture as an earlier movement left it, some seconds before this time."""
        return next((picture for at_s, picture in reversed(self._pictures) if at_s < time_s - EARLIER_S), None)

    def pause(self) -> Movement | None:
        """An empty movement, a moment ago, by which to measure the bed as it lies now."""
        tracker = self.tracker
        if tracker.scene is None:
            return None
        time_s, picture = tracker.time_s - 0.15, tracker.background.picture
        return Movement(0, time_s, 0.0, 0.0, tracker.scene, picture, self.movements.lost_s, time_s, [])
