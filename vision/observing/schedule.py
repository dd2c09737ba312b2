"""Chooses where and how often to look. This only saves work: it goes by the detections alone, and decides nothing."""

import numpy as np

from carromcam.vision.arrays import Chosen, Point, Points, Row
from carromcam.vision.detection.detections import STRIKER, Detections
from carromcam.vision.detection.occlusion import cells_of
from carromcam.vision.geometry import POCKET_MM
from carromcam.vision.observation import Scene

SAME_PLACE_MM = 2.5
CLEAR_MM = 20.0  # A moving piece this far from any hand is probably not being carried.
SLIDING_S = 0.22  # How long after a piece slid every change is looked at.
LOST_S = 0.3  # How long a place is watched after a piece was lost there.
SLOW_MM_PER_S = 400.0  # A piece this slow goes less than its radius in a frame.
FAST_S = 0.45  # How long after a fast piece was seen, or lost, it may be flying over the frame.
BASE_LINES_MM = (150.0, 330.0)  # From the centre: any board's base lines lie between these.


class LookSchedule:
    """A rough account of what is moving, from which the observer takes where and how often to look."""

    def __init__(self) -> None:
        self._last: Detections | None = None
        self._time_s = self._slid_s = self._fast_s = self._striker_moved_s = self._by_pocket_s = -np.inf
        self._free_looks = 0
        self._strikers_mm: list[Point] = []
        self._recent_places: list[
            tuple[float, Point]
        ] = []  # Where pieces came or went, and until when that is watched.
        self._calm = False

    def watched_mm(self, now_s: float) -> list[Point]:
        """The points at which a change cannot wait: strikers, and where pieces lately came or went."""
        return self._strikers_mm + [at_mm for until_s, at_mm in self._recent_places if now_s < until_s]

    def sliding(self, now_s: float) -> bool:
        """Whether a piece may be sliding, so that every change should be looked at."""
        return now_s - self._slid_s < SLIDING_S

    def may_jump(self, now_s: float) -> bool:
        """Whether a piece may be flying over the frame."""
        return now_s - self._fast_s < FAST_S

    def may_drop(self, now_s: float) -> bool:
        """Whether a piece may be dropping into a pocket."""
        return now_s - self._by_pocket_s < LOST_S

    def has_died_down(self, now_s: float) -> bool:
        """Whether pieces that slid clear of the hands have just stopped. It is true only once."""
        if self._free_looks < 6 or now_s - self._slid_s < 0.1:
            return False
        self._free_looks = 0
        return True

    def is_calm(self, now_s: float) -> bool:
        """Whether nothing can happen fast: a stroke dies down, a hand carries the striker, or none is over the bed."""
        return self._calm and now_s - self._fast_s > 0.15

    def wait(self, now_s: float) -> None:
        """Note that nothing has changed up to this time."""
        self._time_s = now_s

    def note(self, now_s: float, scene: Scene, clearance_mm: Row) -> None:
        """Compare a new scene with the last. `clearance_mm` is each detection's distance from the nearest hand."""
        now, last, step_s = scene.detections, self._last or scene.detections, max(now_s - self._time_s, 1e-3)
        self._last, self._time_s = now, now_s
        apart_mm = np.abs((now.at_mm @ (1, 1j))[:, None] - last.at_mm @ (1, 1j))
        came = (apart_mm.min(axis=1, initial=np.inf) > SAME_PLACE_MM) & (now.confidence > 0.3)
        vacated = apart_mm.min(axis=0, initial=np.inf) > SAME_PLACE_MM
        went_mm = last.at_mm[vacated & (last.confidence > 0.45)]
        strikers = (now.kind_logs[:, STRIKER] > -1.5) & (now.confidence > 0.3)
        self._strikers_mm = list(now.at_mm[strikers])
        self._recent_places = [it for it in self._recent_places if now_s < it[0]]
        speeds = apart_mm[came][:, vacated].min(axis=1, initial=np.inf) / step_s
        free = (clearance_mm - now.radius_mm)[came] > CLEAR_MM
        lost = len(went_mm) > len(speeds)
        self._recent_places += [
            (now_s + (LOST_S if lost else 0.1), at) for at in (went_mm if lost else now.at_mm[came])
        ]
        struck = vacated & (last.kind_logs[:, STRIKER] > -1.5) & (last.confidence > 0.3) & _by_a_line(last.at_mm)
        striker_moved = bool(struck.any() and (lost or speeds.max(initial=0) > 110))
        darted = striker_moved and now_s - self._striker_moved_s > 0.1  # From rest, as when it is flicked.
        if striker_moved:
            self._striker_moved_s = now_s
        self._free_looks = self._free_looks * self.sliding(now_s) + bool(free.any())
        if darted or free.any():
            self._slid_s = now_s
        lost_in_the_open = lost and scene.clearance_mm[cells_of(went_mm)].max() > 2 * CLEAR_MM
        if self.sliding(now_s) and (darted or lost_in_the_open or speeds[free].max(initial=0) > SLOW_MM_PER_S):
            self._fast_s = now_s
        if self.sliding(now_s):
            self._calm = bool((np.abs(now.at_mm[came]).min(axis=1) < POCKET_MM - 70).all())
            self._by_pocket_s = self._by_pocket_s if self._calm else now_s
        else:
            carried = (speeds[strikers[came]] > 150).any() and not _by_a_line(now.at_mm[strikers]).any()
            unattended = scene.clearance_mm[scene.layout.open_bed].min() > 0
            self._calm = bool(carried or (unattended and not _by_a_line(now.at_mm[strikers]).any()))


def _by_a_line(at_mm: Points) -> Chosen:
    """Whether each point may be on a base line."""
    out_mm = np.abs(at_mm).max(axis=1)
    return np.asarray((out_mm > BASE_LINES_MM[0]) & (out_mm < BASE_LINES_MM[1]))
