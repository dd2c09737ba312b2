"""Sorts a stroke by kind, from its paths. Places are complex numbers, in board mm as the player sees them.

The camera often loses the striker just as it hits. So the hit is worked out from the coin, which goes off along the line
of the two centres.
"""

from cmath import phase
from collections.abc import Sequence
from itertools import pairwise
from math import degrees, inf
from typing import NamedTuple

from carromcam.scoring.analysis.stroke_facts import is_attempt
from carromcam.scoring.analysis.trails import POCKETS, Trail, seen_from
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import StrokeKind

# These define the kinds.
CUT_DEGREES = 25.0
FROM_A_CORNER_MM = 120.0  # A coin that meets the cushion nearer a pocket than this was aimed at that pocket.
NEAR_A_POCKET_MM = 80.0  # After its cushion, a double comes at least this near.

TOUCH_MM = 36.0  # Between the centres of the striker and a coin.
COIN_CUSHION_MM = 353.0  # As far out as a coin's centre goes.
SET_OFF_MM = 12.0  # A piece's direction is taken over at least this.
OFF_ITS_LINE_DEGREES = (
    14.0  # The striker's first direction misses a coin by more than this only if it was not sent at it.
)
_POCKETS = [complex(*place) for place in POCKETS.values()]


class Hit(NamedTuple):
    """A stroke's kind, where its striker and its first coin lay, and the way that coin went."""

    kind: StrokeKind
    striker: complex
    coin: complex
    way: complex  # Of length 1.


class _Path(NamedTuple):
    times_s: list[float]
    places: list[complex]
    dropped: bool

    @property
    def leaving(self) -> int | None:
        """The index of the first place that is clear of the start."""
        return next((n for n, at in enumerate(self.places) if abs(at - self.places[0]) > SET_OFF_MM), None)

    @property
    def way(self) -> complex:
        step = self.places[self.leaving or 0] - self.places[0]
        return step / abs(step)


def hit_of(row: Row, trails: Sequence[Trail]) -> Hit | None:
    """None for a break, a stroke that moved no coin, and one that the camera did not follow."""
    seat = row.play.seat if isinstance(row.play, Stroke) else None
    if not (seat and trails and is_attempt(row) and row.before.board.broken):
        return None

    def seen(trail: Trail) -> _Path:
        places = [complex(*seen_from(seat, point[1:], mirrored=row.before.mirrored)) for point in trail.points]
        return _Path([point[0] for point in trail.points], places, trail.pocket is not None)

    striker, *coins = map(seen, trails)
    if not (moved := [coin for coin in coins if coin.leaving]):
        return None
    direct = min(moved, key=lambda coin: _unlikeliness(striker, coin, coins))
    is_direct = _unlikeliness(striker, direct, coins) < inf
    coin = direct if is_direct else min(moved, key=lambda coin: coin.times_s[coin.leaving or 0])
    start = striker.places[0]
    heading = coin.places[0] - TOUCH_MM * coin.way - start if is_direct or not striker.leaving else striker.way
    if heading.imag > 0:
        kind = StrokeKind.BACK_SHOT
    elif not is_direct:
        kind = StrokeKind.REBOUND
    elif _is_doubled(coin):
        kind = StrokeKind.DOUBLE
    else:
        kind = StrokeKind.CUT if _degrees_between(heading, coin.way) > CUT_DEGREES else StrokeKind.STRAIGHT
    return Hit(kind, start, coin.places[0], coin.way)


def _unlikeliness(striker: _Path, coin: _Path, coins: Sequence[_Path]) -> float:
    """How unlikely it is that the striker ran straight into this coin, before any other. It is in seconds of delay."""
    start, moved_s = striker.places[0], coin.times_s[coin.leaving or 0]
    touch = coin.places[0] - TOUCH_MM * coin.way
    if touch == start or _degrees_between(touch - start, coin.way) > 95:
        return inf
    before = [at for time_s, at in zip(striker.times_s, striker.places, strict=True) if time_s < coin.times_s[0]]
    on_its_way = [at for at in before if abs(at - start) > 2 * SET_OFF_MM]
    reach_mm = abs(coin.places[0] - start)
    if any(_passes_within_mm([start, touch], at) > 25 + reach_mm * OFF_ITS_LINE_DEGREES / 100 for at in on_its_way):
        return inf
    others = (other.places[0] for other in coins if other is not coin)
    in_the_way = sum(_passes_within_mm([start, touch], at) < 0.7 * TOUCH_MM for at in others)
    return moved_s + 0.3 * in_the_way + reach_mm / 20_000


def _is_doubled(coin: _Path) -> bool:
    start, way = coin.places[0], coin.way
    steps_mm = (
        (COIN_CUSHION_MM - at * (1 if along > 0 else -1)) / abs(along)
        for at, along in ((start.real, way.real), (start.imag, way.imag))
        if along
    )
    cushion = start + way * max(min(steps_mm), 0)
    if min(abs(cushion - pocket) for pocket in _POCKETS) < FROM_A_CORNER_MM:
        return False
    after = [at for at in coin.places[coin.leaving :] if _passes_within_mm([start, cushion], at) > 2 * SET_OFF_MM]
    if not after or _passes_within_mm(coin.places, cushion) > 150:
        return False
    return (
        min(_passes_within_mm([cushion, *_first_leg(cushion, after)], pocket) for pocket in _POCKETS) < NEAR_A_POCKET_MM
    )


def _first_leg(start: complex, places: list[complex]) -> list[complex]:
    """The places until the path turns."""
    turned = (n for n, at in enumerate(places) if n and _passes_within_mm([start, at], places[n - 1]) > 2 * SET_OFF_MM)
    return places[: next(turned, len(places))]


def _passes_within_mm(places: Sequence[complex], place: complex) -> float:
    gaps_mm = [abs(place - places[0])]
    for start, end in pairwise(places):
        if step := end - start:
            gaps_mm.append(abs(place - start - step * min(max(((place - start) / step).real, 0), 1)))
    return min(gaps_mm)


def _degrees_between(one: complex, other: complex) -> float:
    return abs(degrees(phase(one / other)))
