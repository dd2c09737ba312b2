"""A player's choice of stroke: try likely ones until one does what is wanted."""

from cmath import phase, rect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import cos, sqrt

from carromcam.scoring.terms import Seat
from simulator.draw.randomness import pick
from simulator.play.physics import POCKETS, PhysicsOutcome, Quirks, play_out
from simulator.play.table import SimulatedTable
from simulator.play.timeline import SEAT_TURN, MovingPiece


@dataclass(frozen=True)
class AimedStroke:
    at: complex
    velocity: complex
    quirks: Quirks
    outcome: PhysicsOutcome


@dataclass(frozen=True)
class Wish:
    """What a stroke should do. Both functions are given the index of the disc that was aimed at."""

    granted: Callable[[PhysicsOutcome, int], bool]
    quirks: Callable[[int], Quirks] = lambda _: Quirks()
    force: tuple[float, float] = (1.05, 1.9)  # Times the speed that just gets the coin to the pocket.
    at_pocket: bool = False  # Aim the striker itself at a pocket.
    any_coin: bool = False
    off_line_mm: float = 0.0
    tries: int = 40
    backwards: bool = False  # Along the base line, or towards the player's own cushion.


def find_shot(
    table: SimulatedTable, seat: Seat, striker: MovingPiece, targets: list[MovingPiece], wish: Wish
) -> AimedStroke | None:
    for at, velocity, target in islice(_ideas(table, seat, striker, targets, wish), wish.tries):
        quirks = wish.quirks(target)
        outcome = play_out(table.bed, table.discs(striker, at, velocity), quirks)
        if wish.granted(outcome, target):
            return AimedStroke(at, velocity, quirks, outcome)
    return None


def spot_on_line(table: SimulatedTable, seat: Seat, striker: MovingPiece, off_line_mm: float = 0.0) -> complex:
    shape, rng = table.shape, table.rng
    while True:
        local = complex(rng.uniform(-1, 1) * (shape.base_end_mm - 8), shape.base_mm + off_line_mm + rng.uniform(-2, 2))
        if table.is_free(local * SEAT_TURN[seat], striker.look.radius_mm + 2, striker):
            return local * SEAT_TURN[seat]


def _ideas(
    table: SimulatedTable, seat: Seat, striker: MovingPiece, targets: list[MovingPiece], wish: Wish
) -> Iterator[tuple[complex, complex, int]]:
    """Strokes that would send a coin towards a pocket if nothing were in the way; failing that, straight at it."""
    rng, coins = table.rng, table.on_bed()
    for attempt in range(4000):
        at, coin, pocket = spot_on_line(table, seat, striker, wish.off_line_mm), pick(rng, targets), pick(rng, POCKETS)
        onward = pocket - coin.last.at
        touch = coin.last.at - onward / abs(onward) * (coin.look.radius_mm + striker.look.radius_mm)
        if wish.at_pocket:
            touch, onward = pocket, (pocket - at) / 1000
        elif attempt % 40 == 39:
            touch, onward = coin.last.at, (coin.last.at - at) * 4
        cut = cos(phase(onward / (touch - at)))
        forwards = -((touch - at) / SEAT_TURN[seat]).imag > 0.2 * abs(touch - at)
        if cut > 0.4 and abs(touch - at) > 25 and forwards != wish.backwards:
            needed = _speed_for(table, abs(onward)) / (1.35 * cut)
            speed = sqrt(needed**2 + _speed_for(table, abs(touch - at)) ** 2) * rng.uniform(*wish.force)
            yield at, rect(min(speed, 5000), phase(touch - at) + rng.normal(0, 0.003)), coins.index(coin) + 1


def _speed_for(table: SimulatedTable, distance_mm: float) -> float:
    return sqrt(2 * table.bed.friction_mm_per_s2 * distance_mm) + 0.68 * table.bed.drag_per_s * distance_mm
