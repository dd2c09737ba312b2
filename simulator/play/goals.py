"""The goals that a film can set for a stroke, by name."""

from itertools import combinations

from carromcam.scoring.terms import StrokeKind
from simulator.play.aim import StrokeGoal
from simulator.play.physics import POCKETS, PhysicsOutcome, Quirks
from simulator.play.true_kinds import true_kind


def _pots(outcome: PhysicsOutcome, target: int) -> bool:
    return target in outcome.dropped and 0 not in outcome.dropped


def _misses(outcome: PhysicsOutcome, _: int) -> bool:
    return outcome.contact and not outcome.dropped


def _jumps(outcome: PhysicsOutcome, _: int) -> bool:
    return bool(outcome.jumped)


def _jumps_a_corner(outcome: PhysicsOutcome, target: int) -> bool:
    disc = outcome.discs[target]
    return disc.left_by == "jump" and any(abs(at - pocket) < 30 for _, at in disc.path for pocket in POCKETS)


def _overlaps(outcome: PhysicsOutcome, target: int) -> bool:
    rider, others = outcome.discs[target], [d for d in outcome.discs[1:] if not d.left_by]
    pairs = (pair for pair in combinations(others, 2) if any(disc is rider for disc in pair))
    return any(1.0 < abs(a.at - b.at) / a.radius_mm < 1.7 for a, b in pairs)


def _hangs(outcome: PhysicsOutcome, target: int) -> bool:
    disc = outcome.discs[target]
    return disc.hung and min(abs(disc.at - pocket) for pocket in POCKETS) < 2.2 * disc.radius_mm


def _stops_by_a_pocket(outcome: PhysicsOutcome, target: int) -> bool:
    disc = outcome.discs[target]
    return bool(disc.path) and not outcome.dropped and min(abs(disc.at - pocket) for pocket in POCKETS) < 80


POT = StrokeGoal(_pots)
MISS = StrokeGoal(_misses)
BREAK = StrokeGoal(
    lambda outcome, _: sum(bool(disc.path) for disc in outcome.discs) > 14, force=(2.2, 3.5), any_coin=True
)
WEAK_BREAK = StrokeGoal(_misses, force=(0.25, 0.7), any_coin=True)
BACK_SHOT = StrokeGoal(_pots, backwards=True, tries=15)
# For a coin behind the base line. Without these, a board can go on for hundreds of strokes.
LAST_RESORTS = (
    StrokeGoal(_pots, backwards=True),
    StrokeGoal(lambda outcome, _: outcome.contact, force=(1.5, 3), backwards=True),
    StrokeGoal(lambda _, __: True, at_pocket=True),
)
GOALS = {
    "striker pocketed": StrokeGoal(lambda outcome, _: 0 in outcome.dropped, at_pocket=True),
    "coin jumps": StrokeGoal(_jumps, lambda target: Quirks(jumper=target), (2, 3.2), any_coin=True),
    "striker jumps": StrokeGoal(_jumps, lambda _: Quirks(jumper=0), (2, 3.2), any_coin=True),
    "jump over a corner": StrokeGoal(
        _jumps_a_corner, lambda t: Quirks(jumper=t, over_corner=True), (1.6, 2.6), any_coin=True
    ),
    "rebound from a pocket": StrokeGoal(
        lambda outcome, t: outcome.discs[t].rebounded and not outcome.discs[t].left_by,
        force=(2, 4),
        any_coin=True,
        tries=90,
    ),
    "hangs on the lip": StrokeGoal(_hangs, lambda target: Quirks(hanger=target), (0.9, 1.15), any_coin=True, tries=90),
    "late drop": StrokeGoal(
        _hangs, lambda target: Quirks(hanger=target, hang_s=2.2), (0.9, 1.15), any_coin=True, tries=90
    ),
    "three pieces": StrokeGoal(lambda outcome, _: len(outcome.dropped) >= 3, force=(1.2, 3), tries=150),
    "rolls on edge": StrokeGoal(
        lambda outcome, t: len(outcome.discs[t].path) > 60, lambda t: Quirks(roller=t), (0.7, 1.2)
    ),
    "overlapping coins": StrokeGoal(
        _overlaps, lambda target: Quirks(rider=target), (0.5, 1.3), any_coin=True, tries=150
    ),
    "off the base line": StrokeGoal(_misses, off_line_mm=-24),
    "no contact": StrokeGoal(
        lambda outcome, _: not outcome.contact and not outcome.dropped, force=(0.6, 2), at_pocket=True
    ),
    "hand hides the drop": POT,
}
# These test the pocket sensors. The camera alone can only guess at them.
BLIND_GOALS = {
    "hand hides the striker's drop": GOALS["striker pocketed"],
    "hand hides a near miss": StrokeGoal(_stops_by_a_pocket, force=(0.7, 1), tries=90),
}
# Kinds of stroke that the players otherwise play only by chance.
CUSHION_GOALS = {
    "rebound": StrokeGoal(
        lambda outcome, _: true_kind(outcome) is StrokeKind.REBOUND, force=(1.2, 2), off_cushion="striker"
    ),
    "double": StrokeGoal(
        lambda outcome, _: true_kind(outcome) is StrokeKind.DOUBLE, force=(1.2, 2), off_cushion="coin"
    ),
}
ALL_GOALS = GOALS | BLIND_GOALS | CUSHION_GOALS
