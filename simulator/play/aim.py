"""Chooses a player's stroke, by trying likely ones until one does what is wanted."""

from cmath import phase, rect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import cos, sqrt
from typing import Literal

from carromcam.scoring.terms import Seat
from simulator.draw.randomness import pick
from simulator.play.physics import ALONG_CUSHION_KEPT, POCKETS, PhysicsOutcome, Quirks, play_out
from simulator.play.table import SimulatedTable
from simulator.play.timeline import SEAT_TURN, MovingPiece


@dataclass(frozen=True)
class AimedStroke:
    """A chosen stroke: where the striker starts, its velocity, and what it will do."""

    at: complex
    velocity: complex
    quirks: Quirks
    outcome: PhysicsOutcome


@dataclass(frozen=True)
class StrokeGoal:
    """A goal for a stroke, and how to search for it. Both functions get the index of the disc aimed at."""

    achieved: Callable[[PhysicsOutcome, int], bool]
    quirks: Callable[[int], Quirks] = lambda _: Quirks()
    force: tuple[float, float] = (1.05, 1.9)  # Times the speed that just gets the coin to the pocket.
    at_pocket: bool = False  # Aim the striker itself at a pocket.
    any_coin: bool = False
    off_line_mm: float = 0.0
    tries: int = 40
    backwards: bool = False  # Along the base line, or towards the player's own cushion.
    off_cushion: Literal["striker", "coin"] | None = None  # Which of them is sent by way of a cushion.


def find_shot(
    table: SimulatedTable, seat: Seat, striker: MovingPiece, targets: list[MovingPiece], goal: StrokeGoal
) -> AimedStroke | None:
    """The first candidate stroke that achieves the goal; None if none of its tries does."""
    for at, velocity, target in islice(_candidates(table, seat, striker, targets, goal), goal.tries):
        quirks = goal.quirks(target)
        outcome = play_out(table.bed, table.discs(striker, at, velocity), quirks)
        if goal.achieved(outcome, target):
            return AimedStroke(at, velocity, quirks, outcome)
    return None


def spot_on_line(table: SimulatedTable, seat: Seat, striker: MovingPiece, off_line_mm: float = 0.0) -> complex:
    """A random free place for the striker on this seat's base line."""
    shape, rng = table.shape, table.rng
    while True:
        local = complex(rng.uniform(-1, 1) * (shape.base_end_mm - 8), shape.base_mm + off_line_mm + rng.uniform(-2, 2))
        if table.is_free(local * SEAT_TURN[seat], striker.appearance.radius_mm + 2, striker):
            return local * SEAT_TURN[seat]


def _candidates(
    table: SimulatedTable, seat: Seat, striker: MovingPiece, targets: list[MovingPiece], goal: StrokeGoal
) -> Iterator[tuple[complex, complex, int]]:
    """Yield strokes that would send a coin towards a pocket if nothing were in the way, or else straight at it."""
    rng, coins = table.rng, table.on_bed()
    for attempt in range(4000):
        at, coin, pocket = spot_on_line(table, seat, striker, goal.off_line_mm), pick(rng, targets), pick(rng, POCKETS)
        onward = (_beyond_a_cushion(table, pocket, coin) if goal.off_cushion == "coin" else pocket) - coin.last.at
        touch = coin.last.at - onward / abs(onward) * (coin.appearance.radius_mm + striker.appearance.radius_mm)
        if goal.at_pocket:
            touch, onward = pocket, (pocket - at) / 1000
        elif attempt % 40 == 39:
            touch, onward = coin.last.at, (coin.last.at - at) * 4
        coming = touch - at
        if goal.off_cushion == "striker":
            touch, real = _beyond_a_cushion(table, touch, striker), touch
            coming = -(touch - at).conjugate() if touch.real != real.real else (touch - at).conjugate()
        cut = cos(phase(onward / coming))
        forwards = -((touch - at) / SEAT_TURN[seat]).imag > 0.2 * abs(touch - at)
        if cut > 0.4 and abs(touch - at) > 25 and forwards != goal.backwards:
            needed = table.bed.speed_to_slide(abs(onward)) / (1.35 * cut)
            speed = sqrt(needed**2 + table.bed.speed_to_slide(abs(touch - at)) ** 2) * rng.uniform(*goal.force)
            yield at, rect(min(speed, 5000), phase(touch - at) + rng.normal(0, 0.003)), coins.index(coin) + 1


def _beyond_a_cushion(table: SimulatedTable, place: complex, piece: MovingPiece) -> complex:
    """Where to aim this piece, for it to come off a random cushion to the place."""
    outwards = pick(table.rng, [1 + 0j, -1 + 0j, 1j, -1j])
    gap_mm = table.shape.cushion_mm - piece.appearance.radius_mm - (place / outwards).real
    return place + outwards * gap_mm * (1 + ALONG_CUSHION_KEPT / table.bed.cushion_bounce)
