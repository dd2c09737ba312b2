"""One piece, followed from frame to frame."""

from collections import deque
from math import hypot
from typing import NamedTuple

import numpy as np

from vision.geometry import Array
from vision.sightings import STRIKER, Sightings

STILL_MM = 2.5  # Sightings of a piece at rest stay this close together.
STILL_S = 0.15  # Longer waits out a slow creep, but delays the score.
TOUCH_MM = 9.0  # A hand this near a piece's rim may be touching it.


class Step(NamedTuple):
    time_s: float
    at_mm: Array
    gap_mm: float  # From the piece's rim to the nearest hand.


class Track:
    def __init__(self, track_id: int, time_s: float, seen: Sightings, row: int, clearance_mm: float) -> None:
        self.id = track_id
        self.born_s = self.moved_s = self.shown_s = time_s  # `shown_s`: when last seen, or last known to be hidden.
        self.at_mm = self.rest_mm = seen.at_mm[row]
        self.radius_mm = float(seen.radius_mm[row])
        self.velocity = np.zeros(2)  # mm/s
        self.kind_logs = seen.kind_logs[row]
        self.known_kind: int | None = None  # What the last count took it for.
        self.kind = int(self.kind_logs.argmax())
        self.steps = deque([Step(time_s, self.at_mm, clearance_mm - self.radius_mm)], maxlen=400)
        self.visible, self.hidden = True, False
        self.confirmed = False
        self.printed = False  # The count has shown it to be a mark on the bed.

    @property
    def seen_s(self) -> float:
        return self.steps[-1].time_s

    @property
    def speed(self) -> float:
        return hypot(*self.velocity)

    @property
    def is_striker(self) -> bool:
        return self.kind == STRIKER

    @property
    def still(self) -> bool:
        return self.seen_s - self.moved_s >= STILL_S

    @property
    def touched(self) -> bool:
        return self.steps[-1].gap_mm < TOUCH_MM

    def see(self, time_s: float, seen: Sightings, row: int, clearance_mm: float) -> None:
        at, sureness = seen.at_mm[row], float(seen.sureness[row])
        step = Step(time_s, at, clearance_mm - self.radius_mm)
        if hypot(*(at - self.rest_mm)) > STILL_MM:
            self.velocity = (at - self.at_mm) / max(time_s - self.seen_s, 1e-3)
            self.rest_mm, self.moved_s = at, time_s
        elif self.still:
            self.velocity = np.zeros(2)
            if len(self.steps) > 1 and self.steps[-2].time_s > self.moved_s:
                self.steps.pop()  # A long rest needs only its ends.
        else:
            self.velocity = (at - self.at_mm) / max(time_s - self.seen_s, 1e-3)
        self.steps.append(step)
        self.at_mm, self.shown_s, self.visible, self.hidden = at, time_s, True, False
        # A smear, or a piece half under a finger, says less about its kind.
        weight = sureness * (0.1 if self.touched or self.speed > 700 else 0.25)
        weight = max(weight, sureness / len(self.steps)) if not self.confirmed else weight
        self.kind_logs = self.kind_logs + weight * (np.maximum(seen.kind_logs[row], -7) - self.kind_logs)
        self.radius_mm += weight * (float(seen.radius_mm[row]) - self.radius_mm)
        self.kind = int(self.kind_evidence().argmax())
        self.confirmed |= time_s - self.born_s > 0.09 and sureness > 0.4

    def kind_evidence(self) -> Array:
        """The net's logs for each kind, leaning towards what the piece was at the last count."""
        if self.known_kind is None:
            return self.kind_logs
        return np.asarray(self.kind_logs + 2.5 * (np.arange(4) == self.known_kind))

    def steps_since(self, time_s: float) -> list[Step]:
        return [step for step in self.steps if step.time_s >= time_s]
