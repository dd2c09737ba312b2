"""Matches each moving piece to a detection in the next frame."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from carromcam.vision.arrays import Matrix, Row
from carromcam.vision.board.layout import Layout
from carromcam.vision.detection.detections import Detections
from carromcam.vision.geometry import POCKET_MM
from carromcam.vision.tracking.tracks import TOUCH_MM, Flight

BIRTH_COST = 13.0  # Higher joins broken tracks more often, and unrelated ones too.
FASTEST_MM_PER_S = 7000.0


def link(
    flights: Sequence[Flight], detections: Detections, gaps_mm: Row, time_s: float, layout: Layout
) -> dict[int, int]:
    """Map a detection's row to the index of its flight. `gaps_mm` are from each detection's rim to the nearest hand."""
    if not (flights and len(detections)):
        return {}
    costs = _costs(flights, detections, gaps_mm, time_s, layout)
    pairs = zip(*linear_sum_assignment(np.minimum(costs, BIRTH_COST)), strict=True)
    return {int(row): int(index) for index, row in pairs if costs[index, row] < BIRTH_COST}


def _costs(flights: Sequence[Flight], detections: Detections, gaps_mm: Row, time_s: float, layout: Layout) -> Matrix:
    """The cost of matching each flight to each detection: roughly minus the log of its chance.

    Either the piece slid on, or something knocked it.
    """
    at, velocity = np.array([it.steps[-1].at_mm for it in flights]), np.array([it.velocity for it in flights])
    gap_s = np.array([[min(time_s - it.steps[-1].time_s, 0.4)] for it in flights])
    limit = layout.cushion_mm - np.array([[it.pooled.radius_mm] for it in flights])
    straight = at + velocity * gap_s
    ahead = np.where(
        np.abs(straight) > limit, np.sign(straight) * (limit - 0.75 * (np.abs(straight) - limit)), straight
    )
    places = detections.at_mm @ (1, 1j)
    spread = 3 + 0.25 * np.abs(velocity @ (1, 1j))[:, None] * gap_s
    slid = (np.abs((ahead @ (1, 1j))[:, None] - places) / spread) ** 2 / 2 + 1.3 * np.log(spread / 3)
    apart = np.abs((at @ (1, 1j))[:, None] - places)
    knocked = 4.5 + 4 * np.sqrt(apart / (20 + 2000 * np.minimum(gap_s, 0.07))) + 6 * gap_s
    # A faint detection is believed where a piece was expected, but hardly anywhere else.
    knocked += np.where(detections.confidence < 0.2, np.inf, 6 * np.log(0.6 / np.minimum(detections.confidence, 0.6)))
    slid += 5 * (detections.confidence < 0.2) * (apart > 12)
    # One that has only just appeared is on a course not known yet.
    new = np.array([[len(it.steps) == 1 and it.left is None] for it in flights])
    knocked -= 2.5 * new * np.array([[it.steps[-1].gap_mm > TOUCH_MM] for it in flights])
    # What shows up at a hand, far from the piece, is a fingertip or something that the hand has brought.
    knocked += 7 * (apart > 45) * (gaps_mm < 6)
    # One that was heading into a pocket most likely fell in.
    knocked += 3.5 * (np.abs(straight).min(axis=1, keepdims=True) > POCKET_MM - layout.pocket_radius_mm - 4)
    moved = np.minimum(slid, np.where(apart < 30 + FASTEST_MM_PER_S * gap_s, knocked, np.inf))
    agreement = np.array([it.pooled.chances for it in flights]) @ np.exp(detections.kind_logs).T
    return np.asarray(moved - 1.3 * np.log(agreement + 0.004) - 2 * np.log(detections.confidence))
