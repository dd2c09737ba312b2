"""The drills that can be set, and whether the coins lie ready for one."""

from cmath import phase
from collections.abc import Iterable, Sequence
from math import dist
from typing import NamedTuple

from carromcam.scoring.analysis.stroke_facts import is_attempt, own_colour, scored
from carromcam.scoring.analysis.stroke_kinds import hit_of
from carromcam.scoring.analysis.trails import POCKET_MM, POCKETS, Trail, seen_from
from carromcam.scoring.errors import LogError, did_you_mean, quoted
from carromcam.scoring.log.drills import Drill, DrillRound, Place
from carromcam.scoring.log.practice import Round
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Kind, Seat, StrokeKind

PLACED_MM = 22.0  # A coin this near its place is on it. A finger does about as well from a drawing.
PASS_MARK = 7  # A player who has made so many in a round is ready for the next drill of that kind.
NEIGHBOUR_MM, MOST_NEIGHBOURS = 110.0, 3  # Of the coins that lay around a missed one, these are set up again too.
_FAR, _NEAR = (-POCKET_MM, -POCKET_MM), (-POCKET_MM, POCKET_MM)


def _drill(title: str, kind: StrokeKind, coins: Sequence[Place], pocket: Place, striker_mm: float, hint: str) -> Drill:
    return Drill(title.lower().replace(" ", "-"), title, kind, tuple(coins), pocket, (striker_mm, 251), hint)


DRILLS = (  # The easiest first.
    _drill(
        "Short pot", StrokeKind.STRAIGHT, [(-230, -200)], _FAR, 129, "Line up the striker, the coin and the pocket."
    ),
    _drill(
        "Long pot", StrokeKind.STRAIGHT, [(-110, -49)], _FAR, 129, "The same line, with further for the coin to go."
    ),
    _drill("Gentle cut", StrokeKind.CUT, [(-230, -190)], _FAR, -190, "Hit the side of the coin away from the pocket."),
    _drill("Past a guard", StrokeKind.CUT, [(-230, -200), (-110, -49)], _FAR, -180, "The straight line is blocked."),
    _drill("Thin cut", StrokeKind.CUT, [(-170, -250)], _FAR, -60, "Only just touch the coin, and play firmly."),
    _drill("Back shot", StrokeKind.BACK_SHOT, [(-280, 305)], _NEAR, -110, "Play back along the base line."),
    _drill("Double", StrokeKind.DOUBLE, [(-170, -120)], _NEAR, -110, "Send the coin off the far cushion."),
    _drill("Rebound", StrokeKind.REBOUND, [(-285, 295)], _NEAR, 130, "Send the striker off the far cushion first."),
)


class Placing(NamedTuple):
    """How the bed compares with a drill as it is played from a seat: which coins are placed, and how many are extra."""

    seat: Seat
    placed: tuple[bool, ...]
    extra: int

    @property
    def is_ready(self) -> bool:
        return all(self.placed) and not self.extra


def drill_named(name: str) -> Drill:
    drills = {drill.name: drill for drill in DRILLS}
    if name not in drills:
        raise LogError(f"There is no drill {quoted(name)}. {did_you_mean(name, drills)}")
    return drills[name]


def suggested_drill(kind: StrokeKind, rounds: Iterable[Round | DrillRound]) -> Drill:
    """The easiest drill of this kind that a player has not passed in these rounds, or else the hardest."""
    passed = {it.drill.name for it in rounds if isinstance(it, DrillRound) and it.made >= PASS_MARK}
    drills = [drill for drill in DRILLS if drill.kind is kind]
    return next((drill for drill in drills if drill.name not in passed), drills[-1])


def drill_from(row: Row, trails: Sequence[Trail]) -> Drill | None:
    """The position of a missed stroke. None for any other stroke, and where the camera did not see the coins."""
    seat = row.play.seat if isinstance(row.play, Stroke) else None
    if not (seat and trails[1:] and is_attempt(row) and row.before.board.broken) or scored(row):
        return None
    striker, *coins = (seen_from(seat, trail.start, mirrored=row.before.mirrored) for trail in trails)
    if hit := hit_of(row, trails):
        target = hit.coin.real, hit.coin.imag
        onwards = hit.way
    else:  # It touched nothing, so it was meant for the own coin that it set off towards.
        passed = seen_from(seat, trails[0].points[:3][-1][1:], mirrored=row.before.mirrored)
        own = [at for at, it in zip(coins, trails[1:], strict=True) if it.kind in {own_colour(row), Kind.QUEEN}]
        target = min(own or coins, key=lambda at: _angle(striker, at, complex(*passed) - complex(*striker)))
        onwards = complex(*target) - complex(*striker)
    pocket = min(POCKETS.values(), key=lambda at: _angle(target, at, onwards))
    if hit and hit.kind is StrokeKind.DOUBLE:
        after = [seen_from(seat, at[1:], mirrored=row.before.mirrored) for at in trails[1 + coins.index(target)].points]
        pocket = min(POCKETS.values(), key=lambda at: min(dist(at, place) for place in after[1:]))
    around = sorted((at for at in coins if 0 < dist(at, target) < NEIGHBOUR_MM), key=lambda at: dist(at, target))
    hint = "The position of a stroke that was missed in a match."
    return Drill(
        "own", "Missed stroke", hit.kind if hit else None, (target, *around[:MOST_NEIGHBOURS]), pocket, striker, hint
    )


def on_board(seat: Seat, place: Place) -> Place:
    """Where a place that is given as this seat sees it lies on the board."""
    x, y = place
    for _ in range(list(Seat).index(seat)):
        x, y = y, -x
    return x, y


def placing_of(drill: Drill, seat: Seat, coins: Sequence[Place]) -> Placing:
    """`coins` are where the camera sees any, of whatever colour."""
    left, placed = list(coins), []
    for place in (on_board(seat, it) for it in drill.coins):
        nearest = min(left, key=lambda coin: dist(coin, place), default=None)
        placed.append(nearest is not None and dist(nearest, place) <= PLACED_MM)
        left = [coin for coin in left if coin is not nearest or not placed[-1]]
    return Placing(seat, tuple(placed), max(len(coins) - len(placed), 0))


def likeliest_placing(played: DrillRound, coins: Sequence[Place]) -> Placing:
    """For the seat for which the coins lie ready, if there is one; else for the seat of the last attempt."""
    placings = [placing_of(played.drill, seat, coins) for seat in (played.seat, *Seat)]
    return next((it for it in placings if it.is_ready), placings[0])


def _angle(start: Place, end: Place, way: complex) -> float:
    """How far the line from start to end is turned from this direction."""
    return abs(phase((complex(*end) - complex(*start)) * way.conjugate()))
