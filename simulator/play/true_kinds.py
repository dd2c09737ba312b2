"""The kind of a stroke by the physics itself, which knows every contact."""

from cmath import phase
from itertools import pairwise
from math import degrees

from carromcam.scoring.analysis.stroke_kinds import CUT_DEGREES, FROM_A_CORNER_MM, NEAR_A_POCKET_MM
from carromcam.scoring.terms import StrokeKind
from simulator.play.physics import POCKETS, Disc, PhysicsOutcome


def true_kind(outcome: PhysicsOutcome, forwards: complex | None = None) -> StrokeKind | None:
    """None if no coin was hit. `forwards` points away from the player; without it, no stroke is a back shot."""
    striker, *coins = outcome.discs
    if (coin := min((it for it in coins if len(it.path) > 1), key=lambda it: it.path[0][0], default=None)) is None:
        return None
    approach, *later = _legs(striker, coin.path[0][0])
    heading, legs = approach[-1] - approach[0], _legs(coin, outcome.rest_s)
    if forwards and (heading / forwards).real < 0:
        return StrokeKind.BACK_SHOT
    if later:
        return StrokeKind.REBOUND
    turn = legs[0][-1]
    at_cushion = max(abs(turn.real), abs(turn.imag)) > POCKETS[2].real + 15 - coin.radius_mm
    from_cushion = len(legs) > 1 and at_cushion and min(abs(turn - it) for it in POCKETS) >= FROM_A_CORNER_MM
    if from_cushion and min(abs(at - pocket) for at in legs[1] for pocket in POCKETS) < NEAR_A_POCKET_MM:
        return StrokeKind.DOUBLE
    way = coin.path[1][1] - coin.path[0][1]
    return StrokeKind.CUT if abs(degrees(phase(way / heading))) > CUT_DEGREES else StrokeKind.STRAIGHT


def _legs(disc: Disc, until_s: float) -> list[list[complex]]:
    """A disc's path until then, cut wherever it turns. The step in which it meets a cushion is no leg of its own."""
    places = [at for time_s, at in disc.path if time_s <= until_s]
    legs = [places[:1]]
    for start, end in pairwise(places):
        leg = legs[-1]
        if len(leg) > 2 - (len(legs) == 1) and end != start and leg[-1] != leg[-2]:
            legs += [[start]] if abs(degrees(phase((end - start) / (leg[-1] - leg[-2])))) > 5 else []
        legs[-1].append(end)
    return legs
