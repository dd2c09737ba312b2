"""Who flicked the striker, and from where.

Fingers hide the striker and pass for coins, so nothing here rests on one track. Pieces sliding clear of every hand
show that something was played; the hands and the first of those pieces then say from which seat.
"""

from dataclasses import dataclass
from itertools import islice, pairwise
from math import hypot

import numpy as np

from scoring.words import Seat
from vision.geometry import Array
from vision.layout import FACING, Layout
from vision.moment import AtHand, Moment
from vision.track import Step, Track

FLICK_MM_PER_S = 110.0  # The softest flick is faster than this from its first frame.
NEAR_LINE_MM = 55.0  # A flick from further than this off a base line is no stroke at all.
TOSS_UP = 1.6  # With a smaller lead than this, either seat may have played.
BENEFIT_MM = 5.0  # The striker must be this clearly off its lines to be called so.


@dataclass(frozen=True)
class Flick:
    seat: Seat
    at_mm: Array
    seen: AtHand | None  # The striker lying there; without it the place is worked out from the flight.
    traced: bool  # The first flight leads back to this place.
    runner_up: Seat
    lead: float  # How much better this seat fits than that.


def seat_at(at_mm: Array, layout: Layout) -> Seat | None:
    """The seat on or near whose base line this is."""
    seat = max(Seat, key=lambda seat: (FACING[seat] @ at_mm)[1])
    line, local = layout.base_lines[seat], FACING[seat] @ at_mm
    return seat if abs(line.outward_mm(local)) < NEAR_LINE_MM and abs(local[0]) < line.end_mm + 40 else None


def speed_between(a: Step, b: Step) -> float:
    return hypot(*(b.at_mm - a.at_mm)) / max(b.time_s - a.time_s, 1e-3)


def gathers_speed(path: list[Step]) -> bool:
    """A flicked striker is at its fastest at once. One that is carried, by a hand that the net missed, is not."""
    speeds = [speed_between(a, b) for a, b in pairwise(path[:7])]
    return len(speeds) >= 4 and min(speeds[-2:]) > 1.3 * max(speeds[:2]) + 40


def coasts(path: list[Step]) -> bool:
    """Untouched, it was at its fastest at once and has slowed ever since."""
    speeds = [speed_between(a, b) for a, b in pairwise(path)]
    if len(speeds) < 5 or min(step.gap_mm for step in path[1:]) < 5:
        return False
    return max(speeds[:2]) > 1.3 * max(speeds[2:]) and max(speeds[-2:]) < 0.4 * max(speeds[:2])


def stays_in_hand(path: list[Step]) -> bool:
    """It went a long way with a hand at it. A flicked striker leaves the hand behind."""
    held = [step for step in path if step.gap_mm < 5]
    return len(held) >= max(5, 0.8 * len(path)) and hypot(*(held[-1].at_mm - held[0].at_mm)) > 150


def flickers(path: list[Step]) -> bool:
    """It went to and fro about one place, as print does that the net takes for a piece by turns here and there."""
    reach_mm = max((hypot(*(step.at_mm - path[0].at_mm)) for step in path), default=0)
    return reach_mm < 40 and sum(hypot(*(b.at_mm - a.at_mm)) for a, b in pairwise(path)) > 3 * max(reach_mm, 10)


def darts_off(track: Track, layout: Layout) -> bool:
    """A striker that lay by a base line has just started to move, all at once."""
    if not (track.is_striker and track.visible and len(track.steps) >= 3):
        return False
    steps = list(islice(reversed(track.steps), 5))
    if speed_between(steps[1], steps[0]) < FLICK_MM_PER_S:
        return False
    # A rest is one long step. The flick may come late in a frame, so that its first step is a slow one.
    return any(
        last.time_s - earlier.time_s > 0.1
        and speed_between(earlier, last) < 30
        and steps[1].time_s - last.time_s < 0.07
        and seat_at(last.at_mm, layout) is not None
        for last, earlier in pairwise(steps[1:])
    )


def find_flick(moments: list[Moment], flight: list[Step], gone: set[Track], layout: Layout) -> Flick | None:
    """`moments` led up to it, `flight` is the first piece to slide free, and `gone` are no longer where they were."""
    moved = [piece for moment in reversed(moments) for piece in moment.at_hand if piece.track in gone]
    latest = list({piece.track: piece for piece in reversed(moved)}.values())
    ranked = sorted((_fit(seat, moments[-1], latest, flight, layout) for seat in Seat), key=lambda fit: -fit[0])
    (score, seat, at_mm, seen), runner_up = ranked[0], ranked[1]
    elsewhere = [p for p in moments[-1].at_hand if p.track in gone and p.rested and not seat_at(p.at_mm, layout)]
    elsewhere = [piece for piece in elsewhere if _leads_from(piece.at_mm, flight)]
    if score < 2 or any(piece.striker_chance > max(0.6, seen.striker_chance if seen else 0) for piece in elsewhere):
        return None  # No hand was at a base line, or the striker was sent across from where it had stopped.
    return Flick(seat, at_mm, seen, _traced_back(flight, seat, layout) is not None, runner_up[1], score - runner_up[0])


def _leads_from(at_mm: Array, flight: list[Step]) -> bool:
    if len(flight) < 2:
        return True
    (x, y), step = flight[0].at_mm - at_mm, flight[1].at_mm - flight[0].at_mm
    along, across = np.array([x * step[0] + y * step[1], abs(x * step[1] - y * step[0])]) / max(hypot(*step), 1e-6)
    return bool(along > -20 and across < 25 + 0.2 * along)


def _fit(
    seat: Seat, last: Moment, pieces: list[AtHand], flight: list[Step], layout: Layout
) -> tuple[float, Seat, Array, AtHand | None]:
    facing, line = FACING[seat], layout.base_lines[seat]
    here = [piece for piece in pieces if seat_at(piece.at_mm, layout) is seat and piece.striker_chance > 0.2]
    seen = max(here, key=lambda piece: piece.striker_chance + 0.2 * piece.steady, default=None)
    spots = np.stack([np.linspace(-line.end_mm, line.end_mm, 23), np.full(23, line.middle_mm + 15)], axis=1) @ facing
    start = flight[0].at_mm if flight else np.zeros(2)
    hand = min(spots, key=lambda spot: last.cover.clearance_mm(spot) + 0.02 * hypot(*(spot - start)))
    traced = _traced_back(flight, seat, layout)
    if traced is not None and last.cover.clearance_mm(traced) > 60:
        traced = None
    at_mm = seen.at_mm if seen else hand if traced is None else traced
    score = 2.5 - min(last.cover.clearance_mm(hand), 120) / 40 - hypot(*(at_mm - start)) / 900
    score += (4 * seen.striker_chance if seen else 0) + (2.5 if traced is not None else 0)
    return score, seat, at_mm, seen


def _traced_back(flight: list[Step], seat: Seat, layout: Layout) -> Array | None:
    """Where the line of a flight crosses this seat's base line, if that is just behind it."""
    if len(flight) < 2:
        return None
    first, second = flight[:2]
    heading = (second.at_mm - first.at_mm) / max(hypot(*(second.at_mm - first.at_mm)), 1e-6)
    outward, closing = layout.base_lines[seat].outward_mm(FACING[seat] @ first.at_mm), -(FACING[seat] @ heading)[1]
    back_mm = -outward / closing if abs(closing) > 0.1 else np.inf
    if not -25 < back_mm < 110 + 0.1 * speed_between(first, second):
        return None
    at_mm: Array = first.at_mm - heading * back_mm
    return at_mm if seat_at(at_mm, layout) is seat else None


def off_baseline(flick: Flick, radius_mm: float, layout: Layout) -> bool:
    """The striker must touch both lines, between the end circles. Lines that cannot be seen accuse nobody."""
    line, local = layout.base_lines[flick.seat], FACING[flick.seat] @ layout.foot_mm(flick.at_mm)
    seen = flick.seen
    if not (seen and seen.steady and seen.rested and seen.striker_chance > 0.6 and line.printed):
        return False
    play_mm = max(radius_mm - line.half_gap_mm, 0) + BENEFIT_MM
    return abs(line.outward_mm(local)) > play_mm or bool(abs(local[0]) > line.end_mm + play_mm + BENEFIT_MM)


def lines_left(flick: Flick, path: list[Step], radius_mm: float, layout: Layout) -> int:
    """How many of its two base lines the striker was clear of, at its furthest."""
    line, facing = layout.base_lines[flick.seat], FACING[flick.seat]
    furthest = max((abs(line.outward_mm(facing @ layout.foot_mm(step.at_mm))) for step in path), default=0.0)
    return int(furthest > radius_mm - line.half_gap_mm) + int(furthest > radius_mm + line.half_gap_mm)
