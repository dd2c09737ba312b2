"""Searches the pixels for pieces that have come to rest where the net does not see them."""

from math import hypot

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid, Point, Row
from carromcam.vision.detection.occlusion import cell_of
from carromcam.vision.tracking.background import CLEARLY_DIFFERENT, unexplained_change
from carromcam.vision.tracking.lips import new_on_lips
from carromcam.vision.tracking.tracker import NEAR_HAND_MM, Tracker
from carromcam.vision.tracking.tracks import Flight

MOST_FOUND = 2  # On the open bed, in one search.
LOST_NEAR_MM = 100.0


def search_bed(
    tracker: Tracker, start_s: float, end_s: float, picture: Picture, clearance_mm: Grid, *, by_hand: bool = False
) -> None:
    """Start a rest for each such piece that came between these times. `picture` and `clearance_mm` are from before."""
    if (scene := tracker.scene) is None:
        return
    radius_mm, background = tracker.set_appearance.coin_radius_mm, tracker.background
    left = (rest for rest in tracker.ended_rests if rest.born_s - 0.3 < start_s < rest.gone_s + 0.3)
    known_mm = _followed_mm(tracker) + [rest.at_mm for rest in left]
    clear = (np.minimum(scene.clearance_mm, clearance_mm) > NEAR_HAND_MM) & scene.layout.open_bed
    for _ in range(MOST_FOUND):
        change, at_mm = unexplained_change(background.picture, picture, clear, known_mm, radius_mm)
        if change < CLEARLY_DIFFERENT:
            return
        known_mm.append(at_mm)
        now_bare = background.novelty(at_mm, radius_mm) < CLEARLY_DIFFERENT  # An unseen coin has left.
        if not now_bare:
            rest = tracker.add_found(at_mm, start_s, end_s, _kind_logs(_lost_near(tracker, at_mm, start_s)), scene)
            rest.born_gap_mm *= not by_hand


def search_lips(tracker: Tracker, start_s: float, end_s: float, picture: Picture) -> None:
    """The same for the pockets' lips. A flight that was lost there ends in the rest, and so is no sign of a drop."""
    if (scene := tracker.scene) is None:
        return
    radius_mm, known_mm = tracker.set_appearance.coin_radius_mm, _followed_mm(tracker)
    for at_mm in new_on_lips(tracker.background.picture, picture, scene.layout, radius_mm):
        alone = all(hypot(*(at_mm - other_mm)) > 1.8 * radius_mm for other_mm in known_mm)
        if alone and scene.clearance_mm[cell_of(at_mm)] > NEAR_HAND_MM:
            flight = _lost_near(tracker, at_mm, start_s)
            rest = tracker.add_found(at_mm, start_s, end_s, _kind_logs(flight), scene)
            rest.on_lip = True
            if flight:
                tracker.end_flight_in(flight, rest)


def _followed_mm(tracker: Tracker) -> list[Point]:
    """Where the pieces are that rest, or that move in view."""
    steps = (flight.steps[-1] for flight in tracker.flying)
    return [rest.at_mm for rest in tracker.resting] + [step.at_mm for step in steps if step.time_s == tracker.time_s]


def _lost_near(tracker: Tracker, at_mm: Point, since_s: float) -> Flight | None:
    """The flight that was lost nearest to this place, if it may have ended there."""
    lost = (it for it in (*tracker.flying, *tracker.ended_flights) if not it.landed and it.steps[-1].time_s > since_s)
    flight = min(lost, key=lambda it: hypot(*(it.steps[-1].at_mm - at_mm)), default=None)
    return flight if flight and hypot(*(flight.steps[-1].at_mm - at_mm)) < LOST_NEAR_MM else None


def _kind_logs(lost: Flight | None) -> Row:
    """A found piece's kind leans to that of the piece that was lost there."""
    return lost.pooled.logs / 2 if lost else np.zeros(4)
