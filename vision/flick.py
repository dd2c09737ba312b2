"""Telling a flick from a striker that is being placed, slid along the line, or carried off."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from scoring.words import Seat
from vision.cover import Cover
from vision.geometry import Array
from vision.layout import FACING, Layout
from vision.track import Step, Track

SLOW_MM_PER_S = 110.0  # A striker being lined up moves slower than this.
FLYING_MM_PER_S = 250.0
NEAR_LINE_MM = 60.0  # A flick from further than this off a base line is no stroke at all.
FREE_MM = 22.0  # A moving piece this far from any hand is not being carried.
BENEFIT_MM = 4.0  # The striker must be this clearly off its lines to be called so.


@dataclass(frozen=True)
class Flick:
    time_s: float
    seat: Seat
    at_mm: Array
    striker: Track | None
    seen_set: bool  # The striker was seen lying there; else the place is worked out from its flight.


def seat_at(at_mm: Array, layout: Layout) -> Seat | None:
    """The seat on or near whose base line this is."""
    seat = max(Seat, key=lambda seat: (FACING[seat] @ at_mm)[1])
    line, local = layout.base_lines[seat], FACING[seat] @ at_mm
    return seat if abs(line.outward_mm(local)) < NEAR_LINE_MM and abs(local[0]) < line.end_mm + 40 else None


def speed_between(a: Step, b: Step) -> float:
    return hypot(*(b.at_mm - a.at_mm)) / max(b.time_s - a.time_s, 1e-3)


def flies(track: Track) -> bool:
    """It is sliding fast, with no hand on it."""
    if not track.visible or track.speed < FLYING_MM_PER_S or len(track.steps) < 2:
        return False
    return track.steps[-1].gap_mm > FREE_MM and track.steps[-1].time_s - track.steps[-2].time_s < 0.25


def departure(track: Track, layout: Layout) -> Flick | None:
    """If a piece that lay by a base line has just shot off or vanished, the flick that this may be."""
    steps = track.steps
    last = len(steps) - (2 if track.visible else 1)
    if last < 1 or track.hidden or speed_between(steps[last - 1], steps[last]) > SLOW_MM_PER_S:
        return None
    if track.visible and speed_between(steps[last], steps[-1]) <= SLOW_MM_PER_S:
        return None
    at_mm = steps[last].at_mm
    seat = seat_at(at_mm, layout)
    if seat is None:
        return None
    # A striker that was hidden left at some time since: just before it was seen again, as far as anyone can say.
    return Flick(max(steps[last].time_s, track.shown_s - 0.1), seat, at_mm, track, seen_set=True)


def traced_back(track: Track, cover: Cover, layout: Layout) -> Flick | None:
    """For a striker first seen in flight: the base line behind it, where a hand is."""
    first, second = track.steps[-2], track.steps[-1]
    speed = speed_between(first, second)
    heading = (second.at_mm - first.at_mm) / max(hypot(*(second.at_mm - first.at_mm)), 1e-6)
    options = []
    for seat, facing in FACING.items():
        outward, closing = layout.base_lines[seat].outward_mm(facing @ first.at_mm), -(facing @ heading)[1]
        back_mm = -outward / closing if abs(closing) > 0.1 else np.inf
        if -20 < back_mm < 60 + 0.12 * speed:
            at_mm = first.at_mm - heading * back_mm
            if seat_at(at_mm, layout) is seat and cover.clearance_mm(at_mm) < 50:
                options.append(
                    (back_mm, Flick(first.time_s - max(back_mm, 0) / speed - 0.03, seat, at_mm, track, False))
                )
    return min(options, key=lambda option: option[0])[1] if options else None


def off_baseline(flick: Flick, radius_mm: float, layout: Layout) -> bool:
    """The striker must touch both lines, between the end circles. Lines that cannot be seen accuse nobody."""
    line, local = layout.base_lines[flick.seat], FACING[flick.seat] @ flick.at_mm
    if not flick.seen_set or not line.printed:
        return False
    play_mm = max(radius_mm - line.half_gap_mm, 0) + BENEFIT_MM
    return abs(line.outward_mm(local)) > play_mm + 1.5 or bool(abs(local[0]) > line.end_mm + play_mm + BENEFIT_MM)


def lines_left(flick: Flick, path: list[Step], radius_mm: float, layout: Layout) -> int:
    """How many of its two base lines the striker was clear of, at its furthest."""
    line = layout.base_lines[flick.seat]
    furthest = max((abs(line.outward_mm(FACING[flick.seat] @ step.at_mm)) for step in path), default=0.0)
    return int(furthest > radius_mm - line.half_gap_mm) + int(furthest > radius_mm + line.half_gap_mm)
