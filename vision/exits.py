"""Where a piece that vanished is likely to have gone: a pocket, over the frame, or nowhere."""

from dataclasses import dataclass
from math import exp, hypot

import numpy as np

from vision.geometry import POCKETS_MM, Array
from vision.layout import Layout
from vision.sightings import normalised
from vision.trace import Traces
from vision.track import Track

STIR = 0.035  # A change in a pocket above this is a piece; sensor noise stays below about half of it.
STREAK = 0.03
JUMPING_MM_PER_S = 450.0  # Slower pieces do not clear the frame.


@dataclass(frozen=True)
class Vanishing:
    """The end of a track. The odds are relative weights, about 1 for an account that fits well."""

    track: Track
    kind_chances: Array
    time_s: float
    pocket: int
    pocket_odds: float
    jump_odds: float
    at_hand: bool  # It was last seen at or heading for a hand.


def explain(track: Track, frame_s: float, layout: Layout, traces: Traces, filled: list[bool]) -> Vanishing:
    """`frame_s` is the time between frames; `filled` says which pockets look different since the flick."""
    last, speed = track.steps[-1], track.speed
    heading = track.velocity / speed if speed > 40 else None
    reach_mm = 30 + speed * frame_s * 1.7
    limit = layout.cushion_mm - track.radius_mm
    fits = [_pocket_fit(last.at_mm, heading, reach_mm, pocket, limit, layout) for pocket in POCKETS_MM]
    stirs = [traces.stir(pocket, layout.pocket_radius_mm, last.time_s) for pocket in range(4)]
    odds = [
        fit * _support(stir / STIR, 0.25, 2) * (3 if changed else 0.8)
        for fit, stir, changed in zip(fits, stirs, filled, strict=True)
    ]
    pocket = int(np.argmax(odds))
    distance = hypot(*(POCKETS_MM[pocket] - last.at_mm))
    jump = 0.002
    if heading is not None:
        run_mm = _run_to_cushion(last.at_mm, heading, limit)
        streak = traces.streak(last.at_mm + heading * run_mm, heading, last.time_s)
        fast = min(1, speed / JUMPING_MM_PER_S) ** 4
        jump += 0.12 * fast * _falls_off(run_mm, reach_mm) * _support(streak / STREAK, 0.25, 60)
    delay_s = min(max(distance - 0.8 * layout.pocket_radius_mm, 0) / max(speed, 100), 3 * frame_s)
    return Vanishing(
        track=track,
        kind_chances=np.exp(normalised(track.kind_evidence())),
        time_s=last.time_s + delay_s,
        pocket=pocket,
        pocket_odds=odds[pocket],
        jump_odds=jump,
        at_hand=track.hidden or track.shown_s > track.seen_s or last.gap_mm < 12 + speed * frame_s * 0.5,
    )


def _support(strength: float, none: float, full: float) -> float:
    """From `none` when a sign is under half its threshold, to `full` when it is half as much again."""
    return float(none * (full / none) ** np.clip(strength - 0.5, 0, 1))


def _falls_off(distance_mm: float, reach_mm: float) -> float:
    return exp(-max(distance_mm - reach_mm, 0) / (15 + 0.6 * reach_mm))


def _run_to_cushion(at_mm: Array, heading: Array, limit_mm: float) -> float:
    runs = (limit_mm - at_mm * np.sign(heading)) / np.maximum(np.abs(heading), 1e-6)
    return max(float(runs.min()), 0.0)


def _pocket_fit(
    at_mm: Array, heading: Array | None, reach_mm: float, pocket: Array, limit: float, layout: Layout
) -> float:
    """How well its last step leads to a pocket: straight, off one cushion, or after a knock that nobody saw."""
    distance = hypot(*(pocket - at_mm))
    fit = max(exp(-max(distance - layout.pocket_radius_mm - 12, 0) / 18), 0.05 * exp(-distance / 130))
    if heading is None:
        return fit
    mirrored = np.sign(pocket) * 2 * limit - pocket
    for target, weight in ((pocket, 1), ((mirrored[0], pocket[1]), 0.6), ((pocket[0], mirrored[1]), 0.6)):
        x, y = target - at_mm
        along, across = x * heading[0] + y * heading[1], abs(x * heading[1] - y * heading[0])
        miss = max(across - layout.pocket_radius_mm, 0) / (6 + 0.12 * abs(along))
        if along > 0:
            fit = max(fit, weight * exp(-(miss**2) / 2) * _falls_off(along - layout.pocket_radius_mm, reach_mm))
    return fit
