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

# These allow for the camera's errors. They were tuned on seeds 1 to 5 of `make bench-kinds`, and on seed 11.
SET_OFF_MM = 12.0  # A coin's direction is taken over at least this,
SEEN_OVER_MM = 100.0  # and the striker's over this.
STRAIGHT_MM = 2.5  # How far off its line a coin may be seen, and not have turned.
TURNED_MM = 10.0  # A path that strays so far from a line has turned.
ASIDE_MM, SKEW = 12.0, 0.3  # How far a coin may lie off a mirrored line: at once, and for each mm from the cushion.
GRAZING_DEGREES = 20.0  # A smaller turn cannot be told from running along the cushion.
FASTER_BEFORE_A_CUSHION = 1.8  # How much faster a coin may have been before a cushion than after it.
# How far the striker may be off its seen line: at once, and for each mm that it runs.
SLACK_MM, STRIKER_SPREAD = 8.0, 0.02
GLANCED_MM = 45.0  # The same slack for a coin that has set off, as a thin cut turns the striker away from it.
STAYED_MM = 4.0  # A coin that was not seen to move was hit only if it lay so far inside the striker's way.
PAST_MM = 60.0  # A striker so far beyond a coin has missed it.
AWRY_DEGREES = 60.0  # A coin that went so far off the line of the centres was moved by something else,
BOUNCED_DEGREES = 28.0  # and one that went so far off it had bounced before it was seen.
RECKONED_WEIGHT = 0.15  # Of the line of the centres, beside the way that a coin was seen to go.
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
        """Its direction, over the start of its path for as long as that is straight."""
        start, (end, *later) = self.places[0], self.places[self.leaving or 0 :]
        for at in later:
            if abs(end - start) > SEEN_OVER_MM or passes_within_mm([start, at], end) > STRAIGHT_MM:
                break
            end = at
        return (end - start) / abs(end - start)

    def leg_from(self, index: int) -> list[complex]:
        """Its places from this one on, until it turns."""
        start, *later = self.places[index:]
        leg = [start]
        for at in later:
            if any(passes_within_mm([start, at], earlier) > TURNED_MM for earlier in leg[1:]):
                break
            leg.append(at)
        return leg

    @property
    def ways(self) -> list[complex]:
        """Its `way`; and the one before that, if it lay so near a cushion that it may have bounced unseen."""
        first = self.leaving or 0
        leg, ways = self.leg_from(first), [self.way]
        if bounce := _bounce_before(leg):
            step_mm = abs(leg[1] - leg[0]) * (self.times_s[first] - self.times_s[first - 1])
            step_s = max(self.times_s[first + 1] - self.times_s[first], 0.01)
            reach_mm = FASTER_BEFORE_A_CUSHION * step_mm / step_s + SET_OFF_MM
            if abs(bounce.at - self.places[0]) + abs(leg[0] - bounce.at) < reach_mm:
                ways.append(bounce.way_in)
        return ways


class _Bounce(NamedTuple):
    at: complex
    way_in: complex  # Of length 1.


def _bounce_before(leg: list[complex]) -> _Bounce | None:
    """How a coin on this line came off a cushion, if it did. None if the line is too short to tell."""
    if (length_mm := abs(leg[-1] - leg[0])) < 2 * SET_OFF_MM:
        return None
    out = (leg[-1] - leg[0]) / length_mm
    at = leg[0] - out * _to_cushion_mm(leg[0], -out, COIN_CUSHION_MM)
    return _Bounce(at, out.conjugate() * (-1 if abs(at.real) > abs(at.imag) else 1))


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
        ways = [(_unlikeliness(striker, it, way, coins), it, way) for it in moved for way in it.ways]
        unlikeliness, direct, way = min(ways, key=lambda it: it[0])
        coin = direct if unlikeliness < inf else None
        heading = coin.places[0] - TOUCH_MM * way - start if coin else striker.way if striker.leaving else -1j
    first = coin or min(moved, key=lambda coin: coin.times_s[coin.leaving or 0])
    way = _way_of(coin, start, heading) if coin else first.way
    if heading.imag > 0:
        kind = StrokeKind.BACK_SHOT
    elif coin is None:
        kind = StrokeKind.REBOUND
    elif _is_doubled(coin, heading):
        kind = StrokeKind.DOUBLE
    else:
        kind = StrokeKind.CUT if _degrees_between(heading, way) > CUT_DEGREES else StrokeKind.STRAIGHT
    return Hit(kind, start, first.places[0], way)


def _sent_along(striker: _Path, moved: Sequence[_Path]) -> complex | None:
    """The striker's first direction, if it was seen on its way before it can have hit anything."""
    start, clear = striker.places[0], None
    for time_s, at in zip(striker.times_s[1:], striker.places[1:], strict=True):
        if abs(at - start) < 2 * SET_OFF_MM:
            continue
        has_hit = any(
            passes_within_mm([start, at], coin.places[0])
            < TOUCH_MM + (GLANCED_MM if coin.times_s[0] < time_s else SLACK_MM)
            for coin in moved
        )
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
        slack_mm = SLACK_MM + STRIKER_SPREAD * offset.real if coin.leaving else -STAYED_MM
        if offset.real > 0 and abs(offset.imag) < TOUCH_MM + slack_mm:
            reckoned = _geometric_way(offset) * heading
            is_pushed = not coin.leaving or any(_degrees_between(reckoned, way) < AWRY_DEGREES for way in coin.ways)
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


def _unlikeliness(striker: _Path, coin: _Path, way: complex, coins: Sequence[_Path]) -> float:
    """How unlikely it is that the striker ran straight into this coin, before any other. It is in seconds of delay."""
    start, moved_s = striker.places[0], coin.times_s[coin.leaving or 0]
    touch = coin.places[0] - TOUCH_MM * way
    if touch == start or _degrees_between(touch - start, way) > 95:
        return inf
    before = [at for time_s, at in zip(striker.times_s, striker.places, strict=True) if time_s < coin.times_s[0]]
    on_its_way = [at for at in before if abs(at - start) > 2 * SET_OFF_MM]
    reach_mm = abs(coin.places[0] - start)
    if any(passes_within_mm([start, touch], at) > 25 + reach_mm * OFF_ITS_LINE for at in on_its_way):
        return inf
    others = (other.places[0] for other in coins if other is not coin)
    in_the_way = sum(passes_within_mm([start, touch], at) < 0.7 * TOUCH_MM for at in others)
    return moved_s + 0.3 * in_the_way + reach_mm / 20_000


def _is_doubled(coin: _Path, heading: complex) -> bool:
    """Whether it is seen to run to a pocket from a cushion that the striker, on this heading, can have sent it to."""
    start, first, turn = coin.places[0], coin.leaving or len(coin.places), len(coin.leg_from(0))
    for index in {first, turn, turn + 1} & set(range(first, len(coin.places))):
        leg = coin.leg_from(index)
        if not (bounce := _bounce_before(leg)) or min(abs(bounce.at - it) for it in _POCKETS) < FROM_A_CORNER_MM:
            continue
        was_sent = (
            _degrees_between(heading, bounce.way_in) < 90
            and _degrees_between(leg[-1] - leg[0], bounce.way_in) > GRAZING_DEGREES
            and abs(((start - bounce.at) / bounce.way_in).imag) < ASIDE_MM + SKEW * abs(start - bounce.at)
            and all(passes_within_mm([start, bounce.at, leg[0]], at) < ASIDE_MM for at in coin.places[:index])
        )
        if index == first:  # It was never seen on its way out, so it must be plain that it did not come straight.
            was_sent &= len(coin.ways) > 1 and (
                passes_within_mm([bounce.at, leg[0]], start) > ASIDE_MM or _degrees_between(heading, coin.way) > 90
            )
        if was_sent and min(passes_within_mm(leg, pocket) for pocket in _POCKETS) < NEAR_A_POCKET_MM:
            return True
    return False


def _degrees_between(one: complex, other: complex) -> float:
    return abs(degrees(phase(one / other)))
