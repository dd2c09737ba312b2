"""Measures one movement: the features that the models are given, and the values that are passed on as they are."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.terms import Seat
from carromcam.vision.arrays import Chosen, Numbers, Point, Points, as_points
from carromcam.vision.board.layout import nearest_pocket
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.evidence.episode import Flick
from carromcam.vision.evidence.exits import Exits
from carromcam.vision.evidence.flicks import Launch, glides, launch, lines_left, movement_features, off_baseline
from carromcam.vision.evidence.movements import QUIET_S, Movement
from carromcam.vision.evidence.print_signs import PrintSigns
from carromcam.vision.evidence.rest_states import (
    is_unconfirmed,
    piece_features,
    rests_after,
    rests_before,
    unseen_features,
    was_tossed_back,
)
from carromcam.vision.evidence.trees import Features
from carromcam.vision.tracking.tracker import Tracker
from carromcam.vision.tracking.tracks import Flight, Rest

LIP_MM = 20.0  # A piece this near a pocket's edge may yet fall.
LIFTED_S = 0.4  # A piece that goes this soon after a hand was by it was picked up.


class MeasuredBed(NamedTuple):
    """The features of everything that may lie on the bed at one moment, and of each kind that may be unseen."""

    time_s: float
    keys: tuple[tuple[int, float], ...]
    at_mm: Points
    unconfirmed: Chosen
    pieces: list[Features]
    unseen: list[Features]
    coin_radius_mm: float


@dataclass(frozen=True)
class MeasuredFlicks:
    """The measurements of a movement's start: a row, a flick and a radius for each Seat."""

    rows: list[Features]
    flicks: list[Flick]  # With no chance yet.
    striker_radius_mm: list[float]
    glides: bool


@dataclass(frozen=True)
class MeasuredOutcome:
    """The measurements of what a movement did: the bed before and after, and the signs of drops and jumps."""

    before: MeasuredBed
    after: MeasuredBed
    drops: list[Features]  # For each pocket, each kind.
    drop_times_s: Numbers
    jumps: list[Features]


def flights_in(movement: Movement, tracker: Tracker) -> list[Flight]:
    """The flights that overlap a movement in time."""
    start_s, end_s = movement.start_s - 3 * movement.frame_s, movement.sliding_s + QUIET_S
    flights = (*tracker.ended_flights, *tracker.flying)
    return [flight for flight in flights if flight.steps[-1].time_s >= start_s and flight.steps[0].time_s <= end_s]


def measure_flicks(movement: Movement, tracker: Tracker) -> MeasuredFlicks:
    start_s, end_s, layout = movement.start_s - 0.5, movement.sliding_s + QUIET_S, movement.scene.layout
    rests = [rest for rest in (*tracker.resting, *tracker.ended_rests) if rest.gone_s > start_s and rest.born_s < end_s]
    flights = flights_in(movement, tracker)
    shared, measured = movement_features(movement, rests, flights), MeasuredFlicks([], [], [], glides(flights))
    launches = [launch(seat, movement, rests, flights) for seat in Seat]
    for seat, launched in zip(Seat, launches, strict=True):
        rivals = [other.features for other in launches if other is not launched]
        measured.rows.append(
            {
                **shared,
                **launched.features,
                "rival_hand_mm": min(rival["hand_at_start_mm"] for rival in rivals),
                "rival_striker": max(rival.get("set_striker", 0) for rival in rivals),
            }
        )
        radius_mm = _striker_radius_mm(launched, tracker)
        lines = lines_left(_striker_places_mm(launched, movement, rests), seat, radius_mm, layout)
        x, y = launched.from_mm.tolist()
        off_line = off_baseline(launched, seat, radius_mm, layout)
        measured.flicks.append(Flick(seat, 0.0, (x, y), layout.base_lines[seat], lines, off_line))
        measured.striker_radius_mm.append(radius_mm)
    return measured


def _striker_radius_mm(launched: Launch, tracker: Tracker) -> float:
    stopped = launched.set_down and launched.set_down.departure and launched.set_down.departure.landed
    rest = stopped or launched.set_down
    return max(rest.pooled.radius_mm if rest else 0, 1.3 * tracker.set_appearance.coin_radius_mm)


def _striker_places_mm(launched: Launch, movement: Movement, rests: list[Rest]) -> list[Point]:
    """The places along the striker's way, if it was seen to stop near its start; else none."""
    came = (rest for rest in rests if rest.born_s >= movement.start_s and rest.pooled.chances[STRIKER] > 0.3)
    stopped = next((rest for rest in came if rest.belief > 0.3), None)
    if stopped is None or hypot(*(stopped.at_mm - launched.from_mm)) > 120:
        return []
    return [stopped.at_mm, *(step.at_mm for step in launched.steps if step.time_s <= stopped.born_s)]


def measure_outcome(movement: Movement, tracker: Tracker, earlier: Picture | None) -> MeasuredOutcome:
    """Measure what a movement did. `earlier` is the board's picture some seconds before it."""
    flights = flights_in(movement, tracker)
    late = [flight for flight in _late_drops(movement, tracker) if flight not in flights]
    after = rests_after(movement.sliding_s, tracker)
    left = [rest for rest in after if rest.departure not in late and not was_tossed_back(rest, movement.flick_s)]
    ends = [flight for flight in flights if not flight.landed or _cut_short(flight.landed)] + late
    exits = Exits(movement, ends, flights, tracker.set_appearance)
    drops, times_s = zip(*map(exits.drop_features, range(4)), strict=True)
    return MeasuredOutcome(
        measure_bed_before(movement, tracker, earlier),
        _measure_bed(movement, tracker, left, ends, movement.picture),
        [row for rows in drops for row in rows],
        np.array(times_s),
        exits.jump_features(),
    )


def _cut_short(rest: Rest) -> bool:
    """Whether a rest may be false: a piece that slides under a hand can seem to stop at its edge."""
    return rest.born_gap_mm < 15 and rest.there_s - rest.born_s < 0.4 and (rest.hidden or rest.gone_s < np.inf)


def _late_drops(movement: Movement, tracker: Tracker) -> Iterator[Flight]:
    """Yield the flights of pieces that hung on a pocket's lip, and then went with no hand near and nothing sliding."""
    layout = movement.scene.layout
    for rest in tracker.ended_rests:
        fall, by_lip = rest.departure, nearest_pocket(layout.foot_mm(rest.at_mm))[1] < layout.pocket_radius_mm + LIP_MM
        went_later_untouched = rest.gone_s > movement.sliding_s and rest.gap_mm > 20 and rest.untouched_s > LIFTED_S
        if fall and by_lip and went_later_untouched and fall.length_mm < 30:
            others = (flight for flight in (*tracker.ended_flights, *tracker.flying) if flight is not fall)
            steps = (step for it in others for step in it.steps[1:] if -0.3 < step.time_s - rest.gone_s < 0.1)
            if not fall.landed and sum(step.gap_mm > 40 for step in steps) < 3:
                yield fall


def measure_bed_before(movement: Movement, tracker: Tracker, earlier: Picture | None) -> MeasuredBed:
    return _measure_bed(movement, tracker, rests_before(movement.flick_s, tracker), None, earlier)


def _measure_bed(
    movement: Movement, tracker: Tracker, rests: list[Rest], ends: list[Flight] | None, earlier: Picture | None
) -> MeasuredBed:
    after = ends is not None
    ways_mm = np.array([complex(*step.at_mm) for it in flights_in(movement, tracker) for step in it.steps if after])
    pieces = piece_features(rests, movement, tracker, ways_mm, after=after)
    signs = PrintSigns(tracker, movement.picture if not after or movement.end_picture is None else movement.end_picture)
    return MeasuredBed(
        movement.sliding_s if after else movement.flick_s,
        tuple((rest.piece_id, rest.born_s) for rest in rests),
        as_points([rest.at_mm for rest in rests]),
        np.array([after and is_unconfirmed(rest, movement.sliding_s) for rest in rests], bool),
        [{**piece, **signs.of(rest)} for piece, rest in zip(pieces, rests, strict=True)],
        unseen_features(movement, tracker, rests, ends, earlier),
        tracker.set_appearance.coin_radius_mm,
    )
