"""Where a piece that vanished is likely to have gone: a pocket, over the frame, or nowhere."""

from dataclasses import dataclass
from math import exp, hypot

import numpy as np

from vision.geometry import POCKETS_MM, Array
from vision.layout import Layout
from vision.sightings import normalised
from vision.trace import Traces
from vision.track import Break, Track

STIR = 0.022  # A change in a pocket this far above its noise is a piece. Lower believes passing shadows.
STREAK = 0.03
JUMPING_MM_PER_S = 700.0  # Slower pieces do not clear the frame.


@dataclass(frozen=True)
class Vanishing:
    """A sign that some piece left the bed. The odds are relative weights, about 1 for an account that fits well."""

    track: Track | None  # None when only the pocket showed it.
    kind_chances: Array
    time_s: float
    pocket: int
    pocket_odds: float
    jump_odds: float
    at_hand: bool = False  # It was last seen at a hand, or heading for one.
    slow: bool = False


def explain(end: Break, frame_s: float, layout: Layout, traces: Traces, filled: list[bool | None]) -> Vanishing:
    """`frame_s` is the time between frames. `filled` says which pockets look different; None for a hidden one."""
    last, speed = end.step, hypot(*end.velocity)
    heading = end.velocity / speed if speed > 40 else None
    reach_mm = 30 + speed * frame_s * 1.7
    limit = layout.cushion_mm - end.track.radius_mm
    odds = [
        _pocket_fit(last.at_mm, heading, reach_mm, POCKETS_MM[pocket], limit, layout)
        * _support(traces.stir(pocket, last.time_s, last.time_s + 0.35)[0] / STIR, 0.35, 2)
        * {True: 8, None: 1.5, False: 0.8}[filled[pocket]]
        for pocket in range(4)
    ]
    pocket = int(np.argmax(odds))
    jump = 0.001
    if heading is not None:
        run_mm = _run_to_cushion(last.at_mm, heading, limit)
        fit = 0.12 * min(1, speed / JUMPING_MM_PER_S) ** 4 * _falls_off(run_mm, reach_mm)
        if fit > 1e-3:
            jump += fit * _support(
                traces.streak(last.at_mm + heading * run_mm, heading, last.time_s) / STREAK, 0.06, 70
            )
    elif end.track.known_kind is not None and layout.past_cushion_mm(last.at_mm) > -90:  # Struck and gone between two frames.
        outward = np.sign(last.at_mm)
        ways = [
            way / hypot(*way)
            for way in (outward, outward * (1, 0), outward * (0, 1), outward * (1, -1), outward * (-1, 1))
        ]
        runs = [(_run_to_cushion(last.at_mm, way, limit), way) for way in ways]
        streaks = [traces.streak(last.at_mm + way * run, way, last.time_s) for run, way in runs if run < 110]
        jump += 0.01 * _support(max(streaks, default=0) / STREAK, 0.06, 70)
    if filled[pocket] and odds[pocket] > 8:
        jump *= 0.2  # Something is lying in that pocket now.
    at_hand = end.hidden or last.gap_mm < 12 + speed * frame_s * 0.5
    to_lip_mm = max(hypot(*(POCKETS_MM[pocket] - last.at_mm)) - 0.8 * layout.pocket_radius_mm, 0)
    return Vanishing(
        track=end.track,
        kind_chances=np.exp(normalised(end.kind_logs * (1 if end.track.confirmed else 0.5))),
        time_s=last.time_s + (min(to_lip_mm / speed, 2 * frame_s) if speed > 40 else 0),
        pocket=pocket,
        pocket_odds=odds[pocket],
        jump_odds=min(jump, 0.003) if at_hand else jump,  # A hand on its way out leaves a streak too.
        at_hand=at_hand,
        slow=speed < 150,
    )


def untracked_drops(ends: list[Vanishing], traces: Traces, filled: list[bool | None]) -> list[Vanishing]:
    """A pocket that stirred or was filled, though no track led there."""
    drops = []
    for pocket, changed in enumerate(filled):
        stir, time_s = traces.stir(pocket, -np.inf, np.inf)
        if stir > STIR and not any(end.pocket == pocket and end.pocket_odds > 1 for end in ends):
            drops.append(Vanishing(None, np.full(4, 0.25), time_s, pocket, 0.6 if changed else 0.04, 0.0))
    return drops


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
