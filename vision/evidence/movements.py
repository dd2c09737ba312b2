"""Notices when something starts to move, and when all is still again. It proposes generously: most are no stroke."""

from collections import deque
from dataclasses import dataclass, field
from math import hypot

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Indices, Numbers, Row
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.observation import Flash, Observation, Scene
from carromcam.vision.tracking.tracker import GAP_S, Tracker
from carromcam.vision.tracking.tracks import Flight, Rest

QUIET_S = 0.2  # With nothing sliding for this long, it is over.
LONGEST_S = 8.0  # A coin can roll on its edge for seconds.
PAUSE_S = 0.15  # After a pause this long, what moves may be a new stroke.
SUDDEN_MM_PER_S = 700.0
TWO_STROKES_S = 2.0  # No flick follows another sooner.
SAME_PLACE_MM = 4.0
FREE_MM = 10.0  # From a piece's rim to the nearest hand.
THUMBNAILS_S = (-0.35, 0.25)  # The pictures that are kept for timing the striker, around the start.


@dataclass(eq=False)
class Movement:
    """One moment at which something began to move, with what was seen from then until all was still."""

    number: int
    start_s: float  # The first frame that showed it.
    frame_s: float
    idle_s: float  # How long nothing had slid before.
    scene: Scene  # A moment before.
    picture: Picture
    lost_s: float
    sliding_s: float  # When something last slid.
    thumbnails: list[tuple[float, Picture]]
    longest_step_s: float = 0.0
    recoloured: bool = False
    pockets: list[tuple[float, Numbers]] = field(default_factory=list)
    pocket_clearances_mm: list[Row] = field(default_factory=list)
    flashes: list[Flash] = field(default_factory=list)
    end_scene: Scene | None = None
    end_picture: Picture | None = None

    @property
    def flick_s(self) -> float:
        """When it most likely began: midway between the first frame that showed it and the one before."""
        return self.start_s - self.frame_s / 2


class MovementFinder:
    """A finder of the starts and ends of movements.

    A striker can be flicked while something else still slides, so one spell of sliding may have several starts.
    """

    def __init__(self) -> None:
        self.under_way: list[Movement] = []
        self.lost_s = -np.inf
        self._earlier: deque[tuple[float, Scene, Picture]] = deque(maxlen=24)
        self._number = 0
        self._frame_s = 1 / 30
        self._paced_s = self._looked_s = self._slid_s = self._fast_s = self._started_s = -np.inf

    def update(
        self, observation: Observation, tracker: Tracker, pocket_cells: tuple[Indices, Indices]
    ) -> list[Movement]:
        """Take in an observation that the tracker has had. Returns the movements of a spell that it ends, if any."""
        now_s, scene = observation.time_s, observation.scene
        if observation.repeat_s is None:
            self._frame_s += 0.1 * (min(now_s - self._paced_s, 0.1) - self._frame_s)
        else:
            self._frame_s = observation.repeat_s
        self._paced_s = now_s
        if scene is None or not observation.looked:
            return []
        step_s, self._looked_s = now_s - self._looked_s, now_s
        if step_s > GAP_S:
            self.lost_s = now_s
            self._earlier.clear()
        picture = (
            tracker.background.picture.copy() if observation.patches or not self._earlier else self._earlier[-1][2]
        )
        over = self._notice(now_s, tracker)
        self._earlier.append((now_s, scene, picture))
        for movement in self.under_way:
            movement.longest_step_s = max(movement.longest_step_s, step_s)
            movement.recoloured |= scene.grey != movement.scene.grey
            movement.sliding_s = max(movement.sliding_s, self._slid_s)
            movement.flashes += observation.flashes
            movement.end_scene, movement.end_picture = scene, picture
            if now_s - movement.start_s < THUMBNAILS_S[1]:
                movement.thumbnails.append((now_s, picture))
            if observation.pockets is not None:
                movement.pockets.append((now_s, observation.pockets))
            movement.pocket_clearances_mm.append(scene.clearance_mm[pocket_cells])
        if self.under_way and not over:
            first, last = self.under_way[0], self.under_way[-1]
            quiet = now_s - last.sliding_s > QUIET_S + self._frame_s and now_s - last.start_s > 0.35
            if quiet or now_s - first.start_s > LONGEST_S:
                over, self.under_way = self.under_way, []
        return over

    def _notice(self, now_s: float, tracker: Tracker) -> list[Movement]:
        """Start a movement if something has just begun to move. Returns the movements that a new flick cuts short."""
        moving = [flight for flight in tracker.flying if flight.steps[-1].time_s == now_s and _slides(flight)]
        left = [rest for rest in tracker.ended_rests[-8:] if rest.gone_s == now_s and rest.belief > 0.2]
        darted = any(_is_set(rest) and _darts(rest, self._frame_s) for rest in left)
        slid = bool(moving) or any(rest.gap_mm > 30 and rest.belief > 0.4 for rest in left)
        fast = any(flight.speed > SUDDEN_MM_PER_S and flight.steps[-1].gap_mm > 25 for flight in moving)
        idle_s, since_s = now_s - self._slid_s, now_s - self._started_s
        striker_set_off = darted and since_s > 0.15
        slid_after_pause = slid and idle_s > PAUSE_S + self._frame_s and since_s > 0.3
        suddenly_fast = fast and now_s - self._fast_s > 0.4 and since_s > 0.4
        over: list[Movement] = []
        if (striker_set_off or slid_after_pause or suddenly_fast) and self._earlier:
            if (darted or fast) and self.under_way and now_s - self.under_way[0].start_s > TWO_STROKES_S:
                over, self.under_way = self.under_way, []
            self._start(now_s, idle_s)
        self._slid_s = now_s if slid else self._slid_s
        self._fast_s = now_s if fast else self._fast_s
        return over

    def _start(self, now_s: float, idle_s: float) -> None:
        self._number, self._started_s = self._number + 1, now_s
        before = (it for it in reversed(self._earlier) if it[0] < now_s - 1.5 * self._frame_s)
        _, scene, picture = next(before, self._earlier[0])
        thumbnails = [(time_s, thumbnail) for time_s, _, thumbnail in self._earlier if time_s - now_s > THUMBNAILS_S[0]]
        self.under_way.append(
            Movement(self._number, now_s, self._frame_s, min(idle_s, 5), scene, picture, self.lost_s, now_s, thumbnails)
        )


def _slides(flight: Flight) -> bool:
    """Whether a flight has just appeared or moved, clear of every hand. A false detection only jitters."""
    last = flight.steps[-1]
    if len(flight.steps) == 1:
        return last.confidence > 0.35 and last.gap_mm > 25 and last.time_s - flight.clear_s < 0.15
    moved = flight.still_from == len(flight.steps) - 1
    onward = hypot(*(last.at_mm - flight.steps[max(len(flight.steps) - 4, 0)].at_mm)) > 6
    return moved and onward and last.confidence > 0.2 and last.gap_mm > FREE_MM


def _is_set(rest: Rest) -> bool:
    """Whether a rest may be a striker on a base line."""
    return bool(rest.pooled.chances[STRIKER] > 0.1 or rest.gap_mm < FREE_MM) and 150 < np.abs(rest.at_mm).max() < 330


def _darts(rest: Rest, frame_s: float) -> bool:
    """Whether a rest has left its place all at once, or so fast that it is lost."""
    flight = rest.departure
    return flight is not None and (len(flight.steps) == 1 or flight.length_mm > min(100 * frame_s, SAME_PLACE_MM))
