"""Sorts a stroke by kind, from its paths. Places are complex numbers, in board mm as the player sees them.

The first coin is the one in the striker's way. Where the camera lost the striker too soon to tell, the hit is worked
out from the coin, which goes off along the line of the two centres.
"""

from cmath import phase
from collections.abc import Sequence
from math import degrees, inf
from typing import NamedTuple

from carromcam.scoring.analysis.stroke_facts import is_attempt
from carromcam.scoring.analysis.trails import POCKETS, TOUCH_MM, Trail, passes_within_mm, seen_from
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import StrokeKind

# These define the kinds.
CUT_DEGREES = 25.0
FROM_A_CORNER_MM = 120.0  # A coin that meets the cushion nearer a pocket than this was aimed at that pocket.
NEAR_A_POCKET_MM = 80.0  # After its cushion, a double comes at least this near.

COIN_CUSHION_MM, STRIKER_CUSHION_MM = 353.0, 348.0  # As far out as their centres go.

# These allow for the camera's errors. They were tuned on seeds 1 to 3 of `make bench-kinds`.
SET_OFF_MM = 12.0  # A coin's direction is taken over at least this,
SEEN_OVER_MM = 100.0  # and the striker's over this.
SLACK_MM, SPREAD = 8.0, 0.02  # How far the striker may be off its seen line: at once, and for each mm that it runs.
STAYED_MM = 10.0  # A coin that was not seen to move was hit only if it lay so far inside the striker's way.
PAST_MM = 60.0  # A striker so far beyond a coin has missed it.
AWRY_DEGREES = 60.0  # A coin that went so far off the line of the centres was moved by something else,
BOUNCED_DEGREES = 35.0  # and one that went so far off it had bounced before it was seen.
RECKONED_WEIGHT = 0.3  # Of the line of the centres, beside the way that a coin was seen to go.
OFF_ITS_LINE = 0.14  # Of the distance: a striker that is seen further from the line to a coin was not sent at it.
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
        return _Path([point[0] for point in trail.points], places)

    striker, *coins = map(seen, trails)
    if not (moved := [coin for coin in coins if coin.leaving]):
        return None
    start = striker.places[0]
    if sent := _sent_along(striker, moved):
        coin, heading = _first_in_the_way(start, sent, [it for it in coins if not _ran_past(striker, sent, it)]), sent
    else:
        direct = min(moved, key=lambda coin: _unlikeliness(striker, coin, coins))
        coin = direct if _unlikeliness(striker, direct, coins) < inf else None
        heading = coin.places[0] - TOUCH_MM * coin.way - start if coin else striker.way if striker.leaving else -1j
    first = coin or min(moved, key=lambda coin: coin.times_s[coin.leaving or 0])
    way = _way_of(coin, start, heading) if coin else first.way
    if heading.imag > 0:
        kind = StrokeKind.BACK_SHOT
    elif coin is None:
        kind = StrokeKind.REBOUND
    elif _is_doubled(coin, way):
        kind = StrokeKind.DOUBLE
    else:
        kind = StrokeKind.CUT if _degrees_between(heading, way) > CUT_DEGREES else StrokeKind.STRAIGHT
    return Hit(kind, start, first.places[0], way)


def _sent_along(striker: _Path, moved: Sequence[_Path]) -> complex | None:
    """The striker's first direction, if it was seen on its way before it can have hit anything."""
    start, clear = striker.places[0], None
    for at in striker.places[1:]:
        if abs(at - start) < 2 * SET_OFF_MM:
            continue
        has_hit = any(passes_within_mm([start, at], coin.places[0]) < TOUCH_MM + SLACK_MM for coin in moved)
        has_turned = clear is not None and passes_within_mm([start, at], clear) > SLACK_MM
        may_have_bounced = _off_cushion_mm(at) < 2 * SET_OFF_MM
        if has_hit or has_turned or may_have_bounced:
            break
        clear = at
    return None if clear is None or abs(clear - start) < SEEN_OVER_MM else (clear - start) / abs(clear - start)


def _first_in_the_way(start: complex, heading: complex, coins: Sequence[_Path]) -> _Path | None:
    """The coin that a striker on this line meets before a cushion. One that stayed must be well in its way."""
    reaches_mm: list[tuple[float, _Path | None]] = [(_to_cushion_mm(start, heading, STRIKER_CUSHION_MM), None)]
    for coin in coins:
        offset = (coin.places[0] - start) / heading
        slack_mm = SLACK_MM + SPREAD * offset.real if coin.leaving else -STAYED_MM
        if offset.real > 0 and abs(offset.imag) < TOUCH_MM + slack_mm:
            is_pushed = not coin.leaving or _degrees_between(_geometric_way(offset), coin.way / heading) < AWRY_DEGREES
            if is_pushed or abs(offset.imag) < TOUCH_MM - STAYED_MM:
                reaches_mm.append((offset.real - TOUCH_MM * _geometric_way(offset).real, coin))
    return min(reaches_mm, key=lambda it: it[0])[1]


def _ran_past(striker: _Path, heading: complex, coin: _Path) -> bool:
    """Whether the striker went by and left it lying. A mark on the bed can pass for a coin, right in its way."""
    seen = zip(striker.times_s, striker.places, strict=True)
    past_s, at = next(
        ((time_s, at) for time_s, at in seen if ((at - coin.places[0]) / heading).real > PAST_MM), (inf, 0j)
    )
    if coin.leaving:
        return past_s < coin.times_s[0]
    return past_s < inf and abs(((at - striker.places[0]) / heading).imag) < 2 * SLACK_MM


def _off_cushion_mm(place: complex) -> float:
    return COIN_CUSHION_MM - max(abs(place.real), abs(place.imag))


def _geometric_way(offset: complex) -> complex:
    """The way that a coin goes when it lies at this offset from a striker that runs along the real axis."""
    aside = min(max(offset.imag / TOUCH_MM, -1), 1)
    return complex((1 - aside**2) ** 0.5, aside)


def _way_of(coin: _Path, start: complex, heading: complex) -> complex:
    """The way that it was seen to go, unless it had bounced off something by then."""
    heading /= abs(heading)
    reckoned = _geometric_way((coin.places[0] - start) / heading) * heading
    if not coin.leaving or _degrees_between(coin.way, reckoned) > BOUNCED_DEGREES:
        return reckoned
    return (way := coin.way + RECKONED_WEIGHT * reckoned) / abs(way)


def _to_cushion_mm(start: complex, way: complex, cushion_mm: float) -> float:
    axes = (start.real, way.real), (start.imag, way.imag)
    return max(min((cushion_mm - at * (1 if along > 0 else -1)) / abs(along) for at, along in axes if along), 0)


def _unlikeliness(striker: _Path, coin: _Path, coins: Sequence[_Path]) -> float:
    """How unlikely it is that the striker ran straight into this coin, before any other. It is in seconds of delay."""
    start, moved_s = striker.places[0], coin.times_s[coin.leaving or 0]
    touch = coin.places[0] - TOUCH_MM * coin.way
    if touch == start or _degrees_between(touch - start, coin.way) > 95:
        return inf
    before = [at for time_s, at in zip(striker.times_s, striker.places, strict=True) if time_s < coin.times_s[0]]
    on_its_way = [at for at in before if abs(at - start) > 2 * SET_OFF_MM]
    reach_mm = abs(coin.places[0] - start)
    if any(passes_within_mm([start, touch], at) > 25 + reach_mm * OFF_ITS_LINE for at in on_its_way):
        return inf
    others = (other.places[0] for other in coins if other is not coin)
    in_the_way = sum(passes_within_mm([start, touch], at) < 0.7 * TOUCH_MM for at in others)
    return moved_s + 0.3 * in_the_way + reach_mm / 20_000


def _is_doubled(coin: _Path, way: complex) -> bool:
    start = coin.places[0]
    cushion = start + way * _to_cushion_mm(start, way, COIN_CUSHION_MM)
    if min(abs(cushion - pocket) for pocket in _POCKETS) < FROM_A_CORNER_MM:
        return False
    after = [at for at in coin.places[coin.leaving :] if passes_within_mm([start, cushion], at) > 2 * SET_OFF_MM]
    if not after or passes_within_mm(coin.places, cushion) > 150:
        return False
    return (
        min(passes_within_mm([cushion, *_first_leg(cushion, after)], pocket) for pocket in _POCKETS) < NEAR_A_POCKET_MM
    )


def _first_leg(start: complex, places: list[complex]) -> list[complex]:
    """The places until the path turns."""
    turned = (n for n, at in enumerate(places) if n and passes_within_mm([start, at], places[n - 1]) > 2 * SET_OFF_MM)
    return places[: next(turned, len(places))]


def _degrees_between(one: complex, other: complex) -> float:
    return abs(degrees(phase(one / other)))
