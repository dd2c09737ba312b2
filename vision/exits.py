"""Where a piece that vanished is likely to have gone: a pocket, over the frame, or nowhere."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import exp, hypot

import numpy as np

from vision.beams import Beams
from vision.compare import same_place
from vision.eye import Eye
from vision.geometry import POCKET_NAMES, POCKETS_MM, Array
from vision.jumps import jump_odds
from vision.layout import Layout
from vision.motion import Motion
from vision.sightings import STRIKER, normalised
from vision.stroke import Reading
from vision.track import TOUCH_MM, Break, Track

STIR = 0.022  # A change in a pocket this far above its noise is a piece. Lower believes passing shadows.
MOVING_MM_PER_S = 40.0
FELT_ODDS = 12.0  # How much likelier a drop is when the pocket's beam was broken just then.
WENT_ON_ODDS = 3.0  # That a piece jumped, and its track slipped onto another that dropped.
_ANY_KIND = np.full(4, 0.25)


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
    last_seen: bool = False  # It was followed here, and never seen again.
    flew: bool = False  # Its track slid clear of the hands in this stroke.
    felt: bool = False  # By the pocket's beam.


@dataclass
class Pockets:
    """What is known of this board's pockets, from stroke to stroke."""

    beams: Beams = field(default_factory=Beams)
    showed: deque[bool] = field(default_factory=lambda: deque([True, False], maxlen=12))  # What fell in, each time.


class Exits:
    """The signs, in one burst of movement, that pieces left the bed."""

    def __init__(self, motion: Motion, layout: Layout, pockets: Pockets) -> None:
        self._motion, self._layout, self._pockets = motion, layout, pockets
        self._filled: list[bool | None] = [None] * 4  # Whether each pocket looks different; None until it is seen.
        self._seen: list[Vanishing] = []  # By the camera alone.

    @property
    def beams_heard(self) -> int:
        return self._pockets.beams.heard

    def look_in_pockets(self, eye: Eye) -> None:
        """Only the first clear look counts: somebody may empty it."""
        before, radius_mm = self._motion.moments[-1], self._layout.pocket_radius_mm
        for pocket, at_mm in enumerate(POCKETS_MM):
            clear = min(before.cover.clearance_mm(at_mm), eye.cover.clearance_mm(at_mm)) > radius_mm
            if clear and self._filled[pocket] is None:
                self._filled[pocket] = not same_place(eye.view, before.view, at_mm, 0.7 * radius_mm)

    def vanishings(self, breaks: Iterable[Break], arrived: set[Track], any_missing: bool) -> list[Vanishing]:
        """One for each break, and one for each pocket that stirred, or beam that broke, though no track led there."""
        motion, breaks = self._motion, list(breaks)
        jumps = self._jumps(breaks, arrived) if any_missing else {}  # Looking beyond the cushions is dear.
        ends = [self._explain(end, jumps.get(end, 0.0), end.track in arrived) for end in breaks]
        ends = [_sharing_signs(end, ends) for end in ends]
        for pocket, filled in enumerate(self._filled):
            stir, time_s = motion.traces.stir(pocket, -np.inf, np.inf)
            hidden = pocket in motion.hidden_pockets
            if (stir > STIR or hidden) and not any(end.pocket == pocket and end.pocket_odds > 1 for end in ends):
                odds = 0.6 if filled else 0.1 if hidden else 0.02
                ends.append(Vanishing(None, _ANY_KIND, time_s or motion.sliding_s, pocket, odds, 0.0, at_hand=hidden))
        self._seen = ends
        return self._with_beams(ends)

    def learn(self, reading: Reading) -> None:
        """Call once, when the stroke's count is final."""
        if reading.chance < 0.9:
            return
        drops = [(gone.pocket, gone.time_s) for gone in reading.exits if gone.pocket]
        plain = {(POCKET_NAMES[end.pocket], end.time_s) for end in self._seen if end.pocket_odds > 0.5 and end.track}
        self._pockets.beams.learn(
            [drop for drop in drops if drop in plain],
            {pocket for pocket, _ in drops},
            self._motion.start_s,
            self._motion.sliding_s,
        )
        looks = (self._filled[POCKET_NAMES.index(pocket)] for pocket, _ in drops)
        self._pockets.showed.extend(filled for filled in looks if filled is not None)

    def _jumps(self, breaks: list[Break], arrived: set[Track]) -> dict[Break, float]:
        """A coin that was followed on, to a pocket or to rest, must not keep a flash from the piece that struck it."""
        motion, cushion_mm = self._motion, self._layout.cushion_mm
        jumps = dict(zip(breaks, jump_odds(breaks, motion, cushion_mm), strict=True))
        flashed = [end for end in breaks if jumps[end] > WENT_ON_ODDS]
        went_on = [end for end in flashed if self._went_on(end, breaks)]
        if went_on or any(end.track in arrived for end in flashed):
            others = [end for end in breaks if end not in went_on and end.track not in arrived]
            jumps.update(zip(others, jump_odds(others, motion, cushion_mm), strict=True))
        return jumps | dict.fromkeys(went_on, WENT_ON_ODDS)

    def _went_on(self, end: Break, breaks: list[Break]) -> bool:
        later = (other for other in breaks if other.track is end.track and other.step.time_s > end.step.time_s + 0.05)
        return any(self._pocket_odds(other, pocket) > 8 for other in later for pocket in range(4))

    def _with_beams(self, ends: list[Vanishing]) -> list[Vanishing]:
        beams, motion, fused = self._pockets.beams, self._motion, []
        for end in ends:
            if beams.drops(end.pocket, end.time_s, end.time_s + 0.3 * end.at_hand):
                fused.append(replace(end, pocket_odds=end.pocket_odds * FELT_ODDS, felt=True))
            elif end.jump_odds > 0.2 * end.pocket_odds and beams.silent(end.pocket, end.time_s, end.time_s + 0.5):
                # A beam may have died just now, so its silence only settles what the camera left open.
                fused.append(replace(end, jump_odds=end.jump_odds * FELT_ODDS))
            else:
                fused.append(end)
        for pocket in range(4):
            led_there = sum(end.felt and end.pocket == pocket and end.pocket_odds > 3 for end in fused)
            for time_s in beams.drops(pocket, motion.start_s + 0.3, motion.sliding_s + 0.3)[led_there:]:
                fused.append(Vanishing(None, _ANY_KIND, time_s, pocket, 6.0, 0.0, felt=True))  # noqa: PERF401
        return fused

    def _explain(self, end: Break, jump: float, arrived: bool) -> Vanishing:
        last, speed, frame_s = end.step, hypot(*end.velocity), self._motion.frame_s
        odds = [self._pocket_odds(end, pocket) for pocket in range(4)]
        pocket = int(np.argmax(odds))
        to_lip_mm = max(hypot(*(POCKETS_MM[pocket] - last.at_mm)) - 0.8 * self._layout.pocket_radius_mm, 0)
        at_hand = end.hidden or last.gap_mm < 12 + speed * frame_s * 0.5 or _carried(end)
        # A track that slid on, or came to rest on the bed, probably never left; nor does a coin that nothing hit.
        share = 0.2 if arrived or end.track.slid_s > last.time_s + 0.3 else 1
        unstruck = speed < MOVING_MM_PER_S and to_lip_mm > 20 and not (end.hidden or self._motion.passed_near(end))
        share *= 0.02 if unstruck else 0.3 if len(end.track.steps) == 1 else 1
        if self._motion.hidden_pockets and not (end.track.seen_clear or end.track.travelled):
            jump *= 0.05  # With a hand over the frame, a scrap of track and a flash are both fingers.
        return Vanishing(
            track=end.track,
            kind_chances=(0.15 if not end.track.seen_clear else 0.01 if speed < 700 else 0.04)
            + np.exp(normalised(end.kind_logs * (1 if end.track.seen_clear else 0.4 if end.track.confirmed else 0.2))),
            time_s=last.time_s + (min(to_lip_mm / speed, 2 * frame_s) if speed > MOVING_MM_PER_S else 0),
            pocket=pocket,
            pocket_odds=odds[pocket] * share,
            # Fingers on their way out can flash too.
            jump_odds=jump * share * (1 if not at_hand else 0.3 if speed > 700 else 0.003),
            at_hand=at_hand,
            slow=speed < 150,
            unstruck=unstruck,
            flew=end.track in self._motion.fliers,
            last_seen=end.track.travelled and end.track.seen_s <= last.time_s,
        )

    def _pocket_odds(self, end: Break, pocket: int) -> float:
        speed, limit_mm = hypot(*end.velocity), self._layout.cushion_mm - end.track.radius_mm
        heading = end.velocity / speed if speed > MOVING_MM_PER_S else None
        reach_mm = 30 + speed * self._motion.frame_s * 1.7  # How far it could get unseen.
        foot_mm = self._layout.foot_mm(end.step.at_mm)
        fit = _pocket_fit(foot_mm, heading, reach_mm, POCKETS_MM[pocket], limit_mm, self._layout)
        stir = self._motion.traces.stir(pocket, end.step.time_s, end.step.time_s + 0.35)[0] / STIR
        stir = 1.2 if pocket in self._motion.hidden_pockets else stir  # A hand stirs it, or hides the stir.
        filled, showed = self._filled[pocket], self._pockets.showed
        unfilled = 0.35 + 0.65 * showed.count(False) / len(showed)  # Some pockets never show what fell in.
        # A pocket that did not stir just then was more likely filled by another piece.
        return fit * _support(stir, 0.35, 2) * (1.5 if filled is None else _support(stir, 2, 8) if filled else unfilled)


def _carried(end: Break) -> bool:
    """A hand has kept up with it for its last few steps."""
    steps = [step for step in end.track.steps_since(end.step.time_s - 0.25) if step.time_s <= end.step.time_s]
    return len(steps) > 2 and sum(step.gap_mm < TOUCH_MM for step in steps) > 0.6 * len(steps)


def _sharing_signs(end: Vanishing, ends: list[Vanishing]) -> Vanishing:
    """A pocket stirs and fills for one piece as for two, so it vouches for the striker only if no coin went in."""
    coins = (other for other in ends if other.track is not end.track and other.kind_chances.argmax() != STRIKER)
    shared = any(o.pocket == end.pocket and o.pocket_odds > 3 and abs(o.time_s - end.time_s) < 0.35 for o in coins)
    return replace(end, pocket_odds=min(end.pocket_odds, 0.3 + end.pocket_odds / 12)) if shared else end


def _support(strength: float, none: float, full: float) -> float:
    """From `none` when a sign is under half its threshold, to `full` when it is half as much again."""
    return float(none * (full / none) ** np.clip(strength - 0.5, 0, 1))


def _falls_off(distance_mm: float, reach_mm: float) -> float:
    return exp(-max(distance_mm - reach_mm, 0) / (15 + 0.6 * reach_mm))


def _pocket_fit(
    at_mm: Array, heading: Array | None, reach_mm: float, pocket: Array, limit: float, layout: Layout
) -> float:
    """How well its last step leads to a pocket: straight, off one cushion, or after a knock that nobody saw."""
    distance = hypot(*(pocket - at_mm))
    fit = max(exp(-max(distance - layout.pocket_radius_mm - 12, 0) / 18), 0.05 * exp(-distance / 130))
    if heading is None:  # Struck and gone between two frames.
        return max(fit, 0.5 * exp(-distance / 110))
    mirrored = np.sign(pocket) * 2 * limit - pocket
    for target, weight in ((pocket, 1), ((mirrored[0], pocket[1]), 0.6), ((pocket[0], mirrored[1]), 0.6)):
        x, y = target - at_mm
        along, across = x * heading[0] + y * heading[1], abs(x * heading[1] - y * heading[0])
        miss = max(across - layout.pocket_radius_mm, 0) / (6 + 0.12 * abs(along))
        if along > 0:
            fit = max(fit, weight * exp(-(miss**2) / 2) * _falls_off(along - layout.pocket_radius_mm, reach_mm))
    return fit
