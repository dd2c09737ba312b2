"""Measures how a movement began, for the models `flick`, `stroke` and `contact`.

Fingers hide the striker and pass for coins, so nothing here rests on one track.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

import numpy as np

from carromcam.scoring.terms import Seat
from carromcam.vision.arrays import Point
from carromcam.vision.board.layout import FACING, Layout, nearest_pocket
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.detection.occlusion import cell_of, cells_of
from carromcam.vision.evidence.movements import Movement
from carromcam.vision.evidence.trees import Features
from carromcam.vision.tracking.tracks import TOUCH_MM, Flight, FlightStep, Rest

NEAR_LINE_MM = 70.0  # A flick from further than this off a base line is no stroke at all.
BENEFIT_MM = 5.0  # The striker must be this clearly off its lines to be called so.
FLICKED_WITHIN_MM = 25.0  # From a rim to the nearest hand.
TREMBLE_MM = 9.0
TOUCHING_MM = 45.0  # From the centre of the largest striker to that of a coin that it may touch.
_ALONG = np.linspace(-1, 1, 23)


class Launch(NamedTuple):
    """The measurements of a flick from one seat, supposing that there was one."""

    features: Features
    from_mm: Point
    set_down: Rest | None  # The striker lying there; without it the place is worked out from the flight.
    steps: list[FlightStep]  # The striker's.


def movement_features(movement: Movement, rests: Sequence[Rest], flights: Sequence[Flight]) -> Features:
    """The features that every seat shares. `rests` are all that lay on the bed before, during or just after."""
    start_s, end_s = movement.start_s, movement.sliding_s
    trembled = {it for rest in rests if (landed := _trembled(rest, flights)) for it in (rest, landed)}
    likely = [rest for rest in rests if rest.belief > 0.4 and rest not in trembled]
    left = [it for it in likely if it.born_s < start_s - 0.2 and start_s - 0.1 < it.gone_s < end_s + 0.2]
    coins_left = [rest for rest in left if rest.pooled.chances[STRIKER] < 0.5 and rest.clear_looks]
    came = [it for it in likely if start_s < it.born_s < end_s + 0.2 < it.gone_s + 0.2]
    striker = max(came, key=lambda rest: rest.pooled.chances[STRIKER], default=None)
    stayed = [rest for rest in likely if rest.born_s < start_s and rest.gone_s > end_s and rest.clear_looks]
    speeds = [(b.time_s - start_s, _speed(a, b), b.gap_mm) for it in flights for a, b in pairwise(it.steps)]
    free = [(since_s, speed) for since_s, speed, gap_mm in speeds if gap_mm > 20 and since_s > -0.05]
    lost = [it for it in flights if not it.landed and len(it.steps) > 3 and it.steps[-2].gap_mm > TOUCH_MM]
    return {
        "lasted_s": end_s - start_s,
        "idle_s": movement.idle_s,
        "frame_s": movement.frame_s,
        "coins_left": len(coins_left),
        "coins_left_clear": sum(rest.gap_mm > 50 for rest in coins_left),
        "widest_gap_left_mm": max((rest.gap_mm for rest in coins_left), default=np.nan),
        "first_left_s": min((rest.gone_s - start_s for rest in coins_left), default=np.nan),
        "coins_slid_mm": sum(it.departure.length_mm for it in coins_left if it.departure),
        "coins_came": sum(rest.pooled.chances[STRIKER] < 0.5 for rest in came),
        "came_sliding": sum(rest.approach.slid_mm > 15 for rest in came),
        "came_carried": sum(rest.approach.carried_mm > 15 for rest in came),
        "striker_came": striker.pooled.chances[STRIKER] if striker else np.nan,
        "striker_slid_mm": striker.approach.slid_mm if striker else np.nan,
        "striker_gap_mm": min(striker.born_gap_mm, 150) if striker else np.nan,
        "nudged_mm": max((mm for it in stayed for at_s, mm in it.moves if start_s < at_s < end_s + 0.3), default=0),
        "slid_mm": sum(speed for _, speed in free) * movement.frame_s,
        "early_speed": max((speed for since_s, speed in free if since_s < 0.25), default=0),
        "late_speed": max((speed for since_s, speed in free if since_s >= 0.25), default=0),
        "earlier_speed": max((speed for since_s, speed, _ in speeds if -0.4 < since_s < -0.05), default=0),
        "lost_by_pocket_mm": min((nearest_pocket(it.steps[-1].at_mm)[1] for it in lost), default=400),
        "free_steps": sum(gap_mm > 60 and speed > 60 and since_s > 0 for since_s, speed, gap_mm in speeds),
        "flights": sum(len(flight.steps) > 3 for flight in flights),
        "scraps": sum(len(it.steps) < 3 and it.steps[0].gap_mm > 30 and not it.landed for it in flights),
    }


def _trembled(rest: Rest, flights: Sequence[Flight]) -> Rest | None:
    """The rest that this one became, if it only seemed to move and nothing came near it; else None.

    A coarse picture shifts a coin at rest by a few mm.
    """
    landed = rest.departure.landed if rest.departure and rest.clear_looks and rest.gap_mm > 40 else None
    if landed is None or hypot(*(landed.at_mm - rest.at_mm)) > TREMBLE_MM:
        return None
    others = (flight for flight in flights if flight is not rest.departure and flight.length_mm > TREMBLE_MM)
    ways = [np.linspace(a.at_mm, b.at_mm, 8) for flight in others for a, b in pairwise(flight.steps)]
    return landed if ways and np.hypot(*(np.concatenate(ways) - rest.at_mm).T).min() > TOUCHING_MM else None


def glides(flights: Sequence[Flight]) -> bool:
    """Whether some piece was seen in three places in quick succession, which no time-lapse shows."""
    moves_s = ([b.time_s for a, b in pairwise(it.steps) if hypot(*(b.at_mm - a.at_mm)) > 1] for it in flights)
    return any(later - earlier < 0.22 for times_s in moves_s for earlier, later in pairwise(times_s))


def launch(seat: Seat, movement: Movement, rests: Sequence[Rest], flights: Sequence[Flight]) -> Launch:
    """Measure a movement as if it began with a flick from this seat."""
    scene, facing = movement.scene, FACING[seat]
    line = scene.layout.base_lines[seat]
    set_down = max(
        (rest for rest in rests if _may_be_set(rest, seat, movement)),
        key=lambda it: _set_down_score(it, movement),
        default=None,
    )
    spots_mm = np.stack([_ALONG * line.end_mm, np.full(len(_ALONG), line.middle_mm + 10)], axis=1) @ facing
    clearances_mm = scene.clearance_mm[cells_of(spots_mm)].astype(float)
    own = set_down.departure if set_down and set_down.departure and len(set_down.departure.steps) > 2 else None
    first = own or _first_flight(flights, movement)
    steps = [step for step in first.steps if step.time_s > movement.start_s - 3 * movement.frame_s] if first else []
    steps = first.steps if own and first else steps
    traced_mm = _traced_back(steps, seat, scene.layout)
    hand_mm = spots_mm[(clearances_mm + 0.05 * np.hypot(*(spots_mm - (steps[0].at_mm if steps else 0)).T)).argmin()]
    was_hit = first and first.left and _is_untouched_coin(first.left)  # Its line says nothing of the striker's.
    guessed_mm = hand_mm if traced_mm is None or was_hit else traced_mm
    is_traced = first and traced_mm is not None and first.pooled.chances[STRIKER] > 0.6
    is_doubtful = set_down and not own and set_down.belief * set_down.pooled.chances[STRIKER] < 0.1
    from_mm = set_down.at_mm if set_down and not (is_traced and is_doubtful) else guessed_mm
    behind_mm = scene.clearance_mm[cells_of(spots_mm + np.array([0, 100]) @ facing)]
    features = {
        "hand_mm": clearances_mm.min(),
        "hand_behind_mm": behind_mm.min(),
        "hand_at_start_mm": scene.clearance_mm[cell_of(from_mm)],
        "followed": own is not None,
        **(_set_features(set_down, seat, movement) if set_down else {}),
        **(_flight_features(steps, from_mm, seat, movement) if len(steps) > 1 and first else {}),
    }
    if first:
        features["flight_striker"] = first.pooled.chances[STRIKER]
    if traced_mm is not None:
        features |= {
            "traced_hand_mm": scene.clearance_mm[cell_of(traced_mm)],
            "traced_along": abs((facing @ traced_mm)[0]) / line.end_mm,
            "traced_to_set_mm": hypot(*(traced_mm - set_down.at_mm)) if set_down else np.nan,
            "traced_back_mm": hypot(*(traced_mm - steps[0].at_mm)),
        }
    coins_mm = [rest.at_mm for rest in rests if rest is not set_down and rest.born_s < movement.start_s < rest.gone_s]
    if len(steps) > 1 and coins_mm:
        way = np.array([step.at_mm for step in steps]) @ (1, 1j)
        features["passed_mm"] = np.abs(way[:, None] - np.array(coins_mm) @ (1, 1j)).min()
    return Launch(features, from_mm, set_down, steps)


def _may_be_set(rest: Rest, seat: Seat, movement: Movement) -> bool:
    """Whether this rest may be the striker, set down on this seat's base line for this movement."""
    line, local, start_s = movement.scene.layout.base_lines[seat], FACING[seat] @ rest.at_mm, movement.start_s
    timely = rest.born_s < start_s < rest.gone_s + 0.35 and rest.there_s < start_s + 0.15
    by_the_line = abs(line.outward_mm(local)) < NEAR_LINE_MM and abs(local[0]) < line.end_mm + 45
    return timely and by_the_line and not _is_untouched_coin(rest)


def _is_untouched_coin(rest: Rest) -> bool:
    """Whether a rest is plainly a coin, and no hand was near enough to have flicked it."""
    return bool(rest.clear_looks and rest.pooled.chances[STRIKER] < 0.02 and rest.gap_mm > FLICKED_WITHIN_MM)


def _set_down_score(rest: Rest, movement: Movement) -> float:
    """A score for how like the striker, set down for this movement, a rest is."""
    went = rest.departure is not None and rest.departure.length_mm > 10
    unseen_s, lay_s = min(abs(movement.start_s - rest.there_s), 2), min(rest.there_s - rest.born_s, 6)
    striker = rest.pooled.chances[STRIKER]
    return float(striker + rest.belief + went / 2 - 0.3 * unseen_s - 0.25 * lay_s * (1 - striker))


def _set_features(rest: Rest, seat: Seat, movement: Movement) -> Features:
    line, local = movement.scene.layout.base_lines[seat], FACING[seat] @ movement.scene.layout.foot_mm(rest.at_mm)
    return {
        "set_striker": rest.pooled.chances[STRIKER],
        "set_sureness": rest.best_confidence,
        "set_for_s": min(rest.there_s - rest.born_s, 3),
        "set_left_s": max(rest.there_s - movement.start_s, -2),
        "set_hidden_s": min(rest.gone_s - rest.there_s, 1),
        "set_off_line_mm": abs(line.outward_mm(local)),
        "set_along": abs(local[0]) / line.end_mm,
        "set_gap_mm": rest.gap_mm,
        "set_slid_mm": rest.approach.slid_mm,
        "set_widest_gap_mm": min(rest.widest_gap_mm, 150),
    }


def _first_flight(flights: Sequence[Flight], movement: Movement) -> Flight | None:
    """The flight that was first to slide clear of the hands."""
    starts = {}
    for flight in flights:
        free = [b for a, b in pairwise(flight.steps) if b.gap_mm > TOUCH_MM and _speed(a, b) > 80]
        if free and free[-1].time_s >= movement.start_s:
            starts[flight] = max(free[0].time_s, movement.start_s) - 0.05 * flight.pooled.chances[STRIKER]
    return min(starts, key=starts.__getitem__, default=None)


def _flight_features(steps: list[FlightStep], from_mm: Point, seat: Seat, movement: Movement) -> Features:
    facing, speeds = FACING[seat], [_speed(a, b) for a, b in pairwise(steps)]
    moves = np.array([facing @ (step.at_mm - from_mm) for step in steps])
    heading = facing @ (steps[min(2, len(steps) - 1)].at_mm - steps[0].at_mm)
    length_mm = float(np.hypot(*np.diff(moves, axis=0).T).sum())
    lasted_s, gaps_mm = steps[-1].time_s - steps[0].time_s, [step.gap_mm for step in steps]
    return {
        "flight_late_s": steps[1].time_s - movement.start_s,
        "flight_from_mm": hypot(*moves[0]),
        "forward": -heading[1] / max(hypot(*heading), 1e-3),
        "first_speed": max(speeds[:2]),
        "speed_gain": max(speeds[2:8], default=np.nan) / (max(speeds[:2]) + 20),
        "last_speed_share": np.mean(speeds[-2:]) / (max(speeds) + 20),
        "slowing": 2 * length_mm / lasted_s**2,
        "length_mm": length_mm,
        "furthest_forward_mm": -moves[:, 1].min(),
        "furthest_along_mm": np.abs(moves[:, 0]).max(),
        "end_forward_mm": -moves[-1, 1],
        "straightness": hypot(*(moves[-1] - moves[0])) / (length_mm + 1),
        "in_hand": np.mean(np.less(gaps_mm, 5)),
        "gap_gain": (max(gaps_mm[:8]) - gaps_mm[0]) / (np.hypot(*moves[:8].T).max() + 10),
        "widest_gap_mm": min(max(gaps_mm), 200),
        "steps": len(steps),
    }


def _speed(a: FlightStep, b: FlightStep) -> float:
    return hypot(*(b.at_mm - a.at_mm)) / max(b.time_s - a.time_s, 1e-3)


def _traced_back(steps: list[FlightStep], seat: Seat, layout: Layout) -> Point | None:
    """Where the line of a flight crosses this seat's base line, if that is behind it."""
    if len(steps) < 2:
        return None
    first, second = steps[:2]
    heading = (second.at_mm - first.at_mm) / max(hypot(*(second.at_mm - first.at_mm)), 1e-6)
    outward, closing = layout.base_lines[seat].outward_mm(FACING[seat] @ first.at_mm), -(FACING[seat] @ heading)[1]
    back_mm = -outward / closing if abs(closing) > 0.1 else np.inf
    if not -25 < back_mm < 200 + 0.1 * _speed(first, second):
        return None
    at_mm: Point = first.at_mm - heading * back_mm
    return at_mm if np.abs(at_mm).max() < layout.cushion_mm else None


def off_baseline(launched: Launch, seat: Seat, radius_mm: float, layout: Layout) -> bool:
    """Whether the striker was clearly off its lines. It must touch both, between the end circles.

    It is never true of lines that cannot be seen.
    """
    line, local, rest = layout.base_lines[seat], FACING[seat] @ layout.foot_mm(launched.from_mm), launched.set_down
    if rest is None or not line.printed:
        return False
    if not (rest.pooled.chances[STRIKER] > 0.6 and launched.features["set_left_s"] > -0.15):
        return False  # It is not clearly the striker, or it was not seen there up to the flick.
    placed = rest.belief > 0.5 and launched.features["set_for_s"] < 3
    if not (placed or launched.features["followed"] or launched.features.get("traced_to_set_mm", np.inf) < 25):
        return False  # It may be a printed circle, with the striker hidden beside it.
    slack_mm = max(radius_mm - line.half_gap_mm, 0) + BENEFIT_MM
    misses_a_line = abs(line.outward_mm(local)) > slack_mm
    return misses_a_line or bool(abs(local[0]) > line.end_mm + slack_mm + BENEFIT_MM)


def lines_left(places_mm: Sequence[Point], seat: Seat, radius_mm: float, layout: Layout) -> int:
    """How many of its two base lines a striker that was seen at these places was clear of, at its furthest."""
    line, facing = layout.base_lines[seat], FACING[seat]
    furthest = max((abs(line.outward_mm(facing @ layout.foot_mm(at_mm))) for at_mm in places_mm), default=np.inf)
    return int(furthest > radius_mm - line.half_gap_mm) + int(furthest > radius_mm + line.half_gap_mm)
