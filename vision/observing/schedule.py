"""Where and how often to look. This only saves work: it goes by the sightings alone, and decides nothing."""

import numpy as np

from carromcam.vision.arrays import Chosen, Point, Points, Row
from carromcam.vision.detection.detections import STRIKER, Detections
from carromcam.vision.detection.occlusion import cells_of
from carromcam.vision.geometry import POCKET_MM
from carromcam.vision.observation import Scene

SAME_PLACE_MM = 2.5
CLEAR_MM = 20.0  # A moving piece this far from any hand is probably not being carried.
HURRY_S = 0.22  # How long after a piece slid every change is looked at.
LOST_S = 0.3  # How long a place is watched after a piece was lost there.
SLOW_MM_PER_S = 400.0  # A piece this slow goes less than its radius in a frame.
FAST_S = 0.45  # How long after a fast piece was seen, or lost, it may be flying over the frame.
BASE_LINES_MM = (150.0, 330.0)  # From the centre: any board's base lines lie between these.


class LookSchedule:
    def __init__(self) -> None:
        self._last: Detections | None = None
        self._time_s = self._slid_s = self._fast_s = self._striker_moved_s = self._by_pocket_s = -np.inf
        self._free_looks = 0
        self._strikers_mm: list[Point] = []
        self._lately: list[tuple[float, Point]] = []  # Where pieces came or went, and until when that is watched.
        self._calm = False

    def watched_mm(self, now_s: float) -> list[Point]:
        return self._strikers_mm + [at_mm for until_s, at_mm in self._lately if now_s < until_s]

    def hurry(self, now_s: float) -> bool:
        return now_s - self._slid_s < HURRY_S

    def may_jump(self, now_s: float) -> bool:
        return now_s - self._fast_s < FAST_S

    def may_drop(self, now_s: float) -> bool:
        return now_s - self._by_pocket_s < LOST_S

    def has_died_down(self, now_s: float) -> bool:
        """True once, after pieces have flown clear of the hands."""
        if self._free_looks < 6 or now_s - self._slid_s < 0.1:
            return False
        self._free_looks = 0
        return True

    def leisurely(self, now_s: float) -> bool:
        """Nothing can happen quickly: a stroke is dying down, a hand carries the striker, or none is over the bed."""
        return self._calm and now_s - self._fast_s > 0.15

    def wait(self, now_s: float) -> None:
        """Nothing has changed up to this time."""
        self._time_s = now_s

    def note(self, now_s: float, scene: Scene, clearance_mm: Row) -> None:
        """`clearance_mm` is each sighting's distance from the nearest hand."""
        now, last, step_s = scene.sightings, self._last or scene.sightings, max(now_s - self._time_s, 1e-3)
        self._last, self._time_s = now, now_s
        apart_mm = np.abs((now.at_mm @ (1, 1j))[:, None] - last.at_mm @ (1, 1j))
        came = (apart_mm.min(axis=1, initial=np.inf) > SAME_PLACE_MM) & (now.sureness > 0.3)
        vacated = apart_mm.min(axis=0, initial=np.inf) > SAME_PLACE_MM
        went_mm = last.at_mm[vacated & (last.sureness > 0.45)]
        strikers = (now.kind_logs[:, STRIKER] > -1.5) & (now.sureness > 0.3)
        self._strikers_mm = list(now.at_mm[strikers])
        self._lately = [it for it in self._lately if now_s < it[0]]
        speeds = apart_mm[came][:, vacated].min(axis=1, initial=np.inf) / step_s
        free = (clearance_mm - now.radius_mm)[came] > CLEAR_MM
        lost = len(went_mm) > len(speeds)
        self._lately += [(now_s + (LOST_S if lost else 0.1), at) for at in (went_mm if lost else now.at_mm[came])]
        struck = vacated & (last.kind_logs[:, STRIKER] > -1.5) & (last.sureness > 0.3) & _by_a_line(last.at_mm)
        darted = bool(struck.any()) and now_s - self._striker_moved_s > 0.1
        if struck.any() and (lost or speeds.max(initial=0) > 110):
            self._striker_moved_s = now_s
        else:
            darted = False
        self._free_looks = self._free_looks * self.hurry(now_s) + bool(free.any())
        if darted or free.any():
            self._slid_s = now_s
        lost_in_the_open = lost and scene.clearance_mm[cells_of(went_mm)].max() > 2 * CLEAR_MM
        if self.hurry(now_s) and (darted or lost_in_the_open or speeds[free].max(initial=0) > SLOW_MM_PER_S):
            self._fast_s = now_s
        if self.hurry(now_s):
            self._calm = bool((np.abs(now.at_mm[came]).min(axis=1) < POCKET_MM - 70).all())
            self._by_pocket_s = self._by_pocket_s if self._calm else now_s
        else:
            carried = (speeds[strikers[came]] > 150).any() and not _by_a_line(now.at_mm[strikers]).any()
            unattended = scene.clearance_mm[scene.layout.open_bed].min() > 0
            self._calm = bool(carried or (unattended and not _by_a_line(now.at_mm[strikers]).any()))


def _by_a_line(at_mm: Points) -> Chosen:
    out_mm = np.abs(at_mm).max(axis=1)
    return np.asarray((out_mm > BASE_LINES_MM[0]) & (out_mm < BASE_LINES_MM[1]))
