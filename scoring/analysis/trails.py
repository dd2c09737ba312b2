"""A stroke's paths made whole, for drawing and for the maps: one for each piece, from where it lay to where it went.

The camera loses a fast piece for a frame or two, and then takes it for another piece.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist

from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.history import Entry
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Kind, Seat

Point = tuple[float, float]  # Board mm: x right and y down.

POCKET_MM = 346.5
POCKETS: dict[str, Point] = {
    "top-left": (-POCKET_MM, -POCKET_MM),
    "top-right": (POCKET_MM, -POCKET_MM),
    "bottom-right": (POCKET_MM, POCKET_MM),
    "bottom-left": (-POCKET_MM, POCKET_MM),
}
SAME_PLACE_MM = 12.0
LOST_FOR_MM = 280.0  # How far a piece may go unseen. Longer joins more paths, and more of them wrongly.
LOST_FOR_S = 0.3
FRAME_S = 0.04
TOUCH_MM = 36.0
FASTER_UNSEEN = 1.5  # How much faster a piece may have been while it was unseen,
UNSEEN_SPREAD = 0.15  # and how far off its later line, for each mm.


@dataclass
class Trail:
    """One piece's whole way in a stroke. `points` are seconds from the flick, x and y; a coin that stayed has one."""

    kind: Kind
    points: list[tuple[float, float, float]]
    pocket: str | None = None

    @property
    def start(self) -> Point:
        return self.points[0][1:]

    @property
    def end(self) -> Point:
        return self.points[-1][1:]


def seen_from(seat: Seat, place: Sequence[float], *, mirrored: bool) -> Point:
    """A place as the player at this seat sees it, with their own cushion at the bottom."""
    x, y = place
    for _ in range(list(Seat).index(seat)):
        x, y = -y, x
    return round(-x if mirrored else x), round(y)


def trails_by_id(rows: Sequence[Row]) -> dict[str, list[Trail]]:
    """Every play's trails. The board at the next stroke shows which coin dropped, if it was too fast to be followed."""
    trails, left = {}, list[Point]()
    for row in reversed(rows):
        trails[row.id] = trails_of(row.entry, left)
        if isinstance(row.play, Stroke):
            coins = evidence_of(row.entry).coins if row.before.board.begun else ()
            left = [(coin.x_mm, coin.y_mm) for coin in coins]
    return trails


def trails_of(entry: Entry, left: Sequence[Point] = ()) -> list[Trail]:
    """One stroke's trails; none if a person entered it. `left` is where coins are known to have lain afterwards."""
    evidence, flick_s = evidence_of(entry), entry.event.video_s
    if flick_s is None or not evidence.from_mm:
        return []
    at_rest = [(Kind.STRIKER, evidence.from_mm[0], evidence.from_mm[1]), *evidence.coins]
    trails = [Trail(kind, [(0.0, x, y)]) for kind, x, y in at_rest]
    paths = [path for path in evidence.paths if len(path.points) > 1]
    seen = [Trail(kind, [(round(t - flick_s, 3), x, y) for t, x, y in points]) for kind, points in paths]
    early = [it for it in seen if it.kind is Kind.STRIKER and it.points[0][0] < 2 * FRAME_S]
    if early and any(dist(trails[0].start, coin.start) < SAME_PLACE_MM for coin in trails[1:]):
        trails[0].points = [(0.0, *early[0].start)]  # A coin on the base line was taken for the striker.
    if not early:  # A pale striker passes for a white coin while it slides.
        unowned = [it for it in seen if all(dist(it.start, rest.start) >= SAME_PLACE_MM for rest in trails[1:])]
        if unowned and (first := min(unowned, key=lambda it: it.points[0])).points[0][0] < LOST_FOR_S:
            first.kind = Kind.STRIKER
    found_again = [path for path in seen if not _starts_at_rest(path, trails)]
    for path in sorted(found_again, key=lambda path: path.points[0]):
        if lost := _lost_before(path, trails, left):
            _join(lost, path.points)
        elif path.kind is not Kind.STRIKER:
            trails.append(path)
    drops = evidence.drops
    for index, drop in enumerate(drops):
        alike = [trail for trail in trails if trail.kind == drop.kind and not trail.pocket]
        gone = [trail for trail in alike if all(dist(trail.end, place) >= SAME_PLACE_MM for place in left)] or alike
        certain = len(gone) <= sum(later.kind == drop.kind for later in drops[index:])
        _drop(gone, trails, drop.pocket, drop.time_s - flick_s, certain=certain)
    return trails


def _starts_at_rest(path: Trail, trails: list[Trail]) -> bool:
    """Whether the path starts where a piece lay. If so, it becomes that piece's trail."""
    resting = (trail for trail in trails if len(trail.points) == 1 and dist(trail.start, path.start) < SAME_PLACE_MM)
    if trail := next(resting, None):
        trail.points = path.points
    return trail is not None


def _lost_before(path: Trail, trails: list[Trail], left: Sequence[Point]) -> Trail | None:
    """The trail that this path most likely continues, if any."""

    def unlikeliness_mm(trail: Trail) -> float:
        stayed = len(trail.points) == 1
        if not stayed and not 0 < found_s - trail.points[-1][0] < LOST_FOR_S:
            return LOST_FOR_MM
        if stayed and trail.kind is Kind.STRIKER:  # It did leave, though it may have bounced on the way.
            return 0 if found_s < LOST_FOR_S else LOST_FOR_MM
        apart_mm = dist(trail.end, path.start)
        if not stayed:
            return apart_mm
        if any(dist(trail.start, place) < SAME_PLACE_MM for place in left):
            return 2 * apart_mm
        return apart_mm * (0.5 if _leads_back_to(path, trail.start) else 1 if left else 2)

    found_s = path.points[0][0]
    likeliest = min((trail for trail in trails if trail.kind is path.kind), key=unlikeliness_mm, default=None)
    return likeliest if likeliest and unlikeliness_mm(likeliest) < LOST_FOR_MM else None


def _leads_back_to(path: Trail, place: Point) -> bool:
    """Whether a piece that left this place after the flick could have come straight on to this path."""
    (first_s, *first), (second_s, *second) = path.points[:2]
    start, step = complex(*first), complex(*second) - complex(*first)
    back = start - step * FASTER_UNSEEN * max(first_s, FRAME_S) / max(second_s - first_s, 0.01)
    return passes_within_mm([start, back], complex(*place)) < SAME_PLACE_MM + UNSEEN_SPREAD * dist(first, place)


def _join(trail: Trail, points: list[tuple[float, float, float]]) -> None:
    if len(trail.points) == 1:  # It set off just before it was seen on its way.
        trail.points = [(round(points[0][0] - FRAME_S * (2 if trail.kind is Kind.STRIKER else 1), 3), *trail.start)]
    trail.points += points


def _drop(gone: list[Trail], trails: list[Trail], pocket: str, time_s: float, *, certain: bool) -> None:
    """End the likeliest of those that are `gone` in the pocket. `certain`: every one of them dropped."""

    def unlikeliness_mm(trail: Trail) -> float:
        way_mm = dist(trail.end, POCKETS[pocket])
        if len(trail.points) > 1:
            return way_mm
        # A coin that another piece ran into cannot have stayed, however far it is from the pocket.
        hit = any(_passes(other, trail.start) for other in trails if other is not trail)
        return min(3 * way_mm, LOST_FOR_MM / 2 + way_mm / 8) if hit else 3 * way_mm

    trail = min(gone, key=unlikeliness_mm, default=None)
    if trail and (certain or unlikeliness_mm(trail) < LOST_FOR_MM):
        after_s = trail.points[-1][0] + FRAME_S
        _join(trail, [(round(max(time_s, after_s), 3), *POCKETS[pocket])])
        trail.pocket = pocket


def _passes(trail: Trail, place: Point) -> bool:
    """Whether the trail comes near enough to the place to touch a coin there."""
    places = [complex(x, y) for _, x, y in trail.points]
    return len(places) > 1 and passes_within_mm(places, complex(*place)) < TOUCH_MM


def passes_within_mm(places: Sequence[complex], place: complex) -> float:
    gaps_mm = [abs(place - places[0])]
    for start, end in pairwise(places):
        if step := end - start:
            gaps_mm.append(abs(place - start - step * min(max(((place - start) / step).real, 0), 1)))
    return min(gaps_mm)
