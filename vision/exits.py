"""Where a piece that vanished is likely to have gone: a pocket, over the frame, or nowhere."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, hypot

import numpy as np

from vision.compare import same_place
from vision.eye import Eye
from vision.geometry import POCKETS_MM, Array
from vision.layout import Layout
from vision.motion import Motion
from vision.sightings import normalised
from vision.track import Break, Track

STIR = 0.022  # A change in a pocket this far above its noise is a piece. Lower believes passing shadows.
STREAK = 0.03
MOVING_MM_PER_S = 40.0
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
    unstruck: bool = False  # It lay at rest, and nothing came near it.


class Exits:
    """The signs, in one burst of movement, that pieces left the bed."""

    def __init__(self, motion: Motion, layout: Layout) -> None:
        self._motion, self._layout = motion, layout
        self._filled: list[bool | None] = [None] * 4  # Whether each pocket looks different; None until it is seen.

    def look_in_pockets(self, eye: Eye) -> None:
        """Only the first clear look counts: somebody may empty it."""
        before, radius_mm = self._motion.moments[-1], self._layout.pocket_radius_mm
        for pocket, at_mm in enumerate(POCKETS_MM):
            clear = min(before.cover.clearance_mm(at_mm), eye.cover.clearance_mm(at_mm)) > radius_mm
            if clear and self._filled[pocket] is None:
                self._filled[pocket] = not same_place(eye.view, before.view, at_mm, 0.7 * radius_mm)

    def vanishings(self, breaks: Iterable[Break], arrived: set[Track]) -> list[Vanishing]:
        """One for each break, and one for each pocket that stirred though no track led there."""
        ends = [self._explain(end, end.track in arrived) for end in breaks]
        for pocket, filled in enumerate(self._filled):
            stir, time_s = self._motion.traces.stir(pocket, -np.inf, np.inf)
            if stir > STIR and not any(end.pocket == pocket and end.pocket_odds > 1 for end in ends):
                ends.append(Vanishing(None, np.full(4, 0.25), time_s, pocket, 0.6 if filled else 0.02, 0.0))
        return ends

    def _explain(self, end: Break, arrived: bool) -> Vanishing:
        last, speed, frame_s = end.step, hypot(*end.velocity), self._motion.frame_s
        odds = [self._pocket_odds(end, pocket) for pocket in range(4)]
        pocket = int(np.argmax(odds))
        to_lip_mm = max(hypot(*(POCKETS_MM[pocket] - last.at_mm)) - 0.8 * self._layout.pocket_radius_mm, 0)
        at_hand = end.hidden or last.gap_mm < 12 + speed * frame_s * 0.5
        # A hand on its way out leaves a streak too; and what lies in the pocket did not jump over it.
        jump = 0.001 if at_hand else self._jump_odds(end) * (0.2 if odds[pocket] > 8 else 1)
        # A track that slid on, or came to rest on the bed, probably never left; nor does a coin that nothing hit.
        share = 0.2 if arrived or end.track.slid_s > last.time_s + 0.3 else 1
        unstruck = speed < MOVING_MM_PER_S and to_lip_mm > 20 and not self._motion.passed_near(end)
        share *= 0.02 if unstruck else 0.3 if len(end.track.steps) == 1 else 1
        return Vanishing(
            track=end.track,
            kind_chances=0.01 + np.exp(normalised(end.kind_logs * (1 if end.track.seen_clear else 0.4))),
            time_s=last.time_s + (min(to_lip_mm / speed, 2 * frame_s) if speed > MOVING_MM_PER_S else 0),
            pocket=pocket,
            pocket_odds=odds[pocket] * share,
            jump_odds=jump * share,
            at_hand=at_hand,
            slow=speed < 150,
            unstruck=unstruck,
        )

    def _course(self, end: Break) -> tuple[Array | None, float, float]:
        """Its heading, how far it could get unseen, and how far out its centre can go."""
        speed = hypot(*end.velocity)
        heading = end.velocity / speed if speed > MOVING_MM_PER_S else None
        return heading, 30 + speed * self._motion.frame_s * 1.7, self._layout.cushion_mm - end.track.radius_mm

    def _pocket_odds(self, end: Break, pocket: int) -> float:
        heading, reach_mm, limit_mm = self._course(end)
        fit = _pocket_fit(end.step.at_mm, heading, reach_mm, POCKETS_MM[pocket], limit_mm, self._layout)
        stir = self._motion.traces.stir(pocket, end.step.time_s, end.step.time_s + 0.35)[0] / STIR
        filled = self._filled[pocket]
        # A pocket that did not stir just then was more likely filled by another piece.
        return fit * _support(stir, 0.35, 2) * (1.5 if filled is None else _support(stir, 2, 8) if filled else 0.8)

    def _jump_odds(self, end: Break) -> float:
        (heading, reach_mm, limit_mm), at_mm = self._course(end), end.step.at_mm
        if heading is not None:
            fast = min(1, hypot(*end.velocity) / JUMPING_MM_PER_S) ** 4
            ways = [(heading, 0.12 * fast, reach_mm)]
        elif end.track.known_kind is not None:  # Struck and gone between two frames, any way at all.
            ways = [(np.array([np.cos(turn), np.sin(turn)]), 0.01, 100.0) for turn in np.arange(10) * np.pi / 5]
        else:
            ways = []
        best = 0.0
        for way, prior, reach_mm in ways:
            run_mm = _run_to_cushion(at_mm, way, limit_mm)
            if (fit := prior * _falls_off(run_mm, reach_mm)) > 0.002:
                streak = self._motion.traces.streak(at_mm + way * run_mm, way, end.step.time_s)
                best = max(best, fit * _support(streak / STREAK, 0.06, 70))
        return best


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
