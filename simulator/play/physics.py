"""One stroke: friction, collisions, cushions and pockets. Positions and velocities are complex numbers, in mm."""

from cmath import rect
from dataclasses import dataclass, field
from math import copysign, sqrt

from carromcam.vision.geometry import POCKETS_MM
from simulator.draw.shape import Shape

POCKETS = [complex(x, y) for x, y in POCKETS_MM]
COIN_G, STRIKER_G = 5.4, 14.0
STEP_MM = 3.0
FALL_S = 0.016  # Over a pocket for this long, a piece has sunk too far to come out. A fast one can rebound.
ALONG_CUSHION_KEPT = 0.93  # Of the speed along a cushion, at each bounce.
GONE_MM = 640.0


@dataclass(frozen=True)
class BedPhysics:
    """One board's shape, friction and bounce."""

    shape: Shape
    friction_mm_per_s2: float = 700.0
    drag_per_s: float = 0.7
    piece_bounce: float = 0.88
    cushion_bounce: float = 0.76

    def speed_to_slide(self, distance_mm: float) -> float:
        """About the speed, in mm a second, at which a piece must set off to go this far."""
        return sqrt(2 * self.friction_mm_per_s2 * distance_mm) + 0.68 * self.drag_per_s * distance_mm


@dataclass(frozen=True)
class Quirks:
    """The rare things to allow in one stroke, which flat physics would never give. Each names a disc by its index."""

    jumper: int | None = None  # Clears the frame if it gets there fast.
    over_corner: bool = False  # The jumper skips a pocket too.
    hanger: int | None = None  # Stops on a pocket's lip if it gets there slowly,
    hang_s: float | None = None  # and falls this much later, or never.
    roller: int | None = None  # Is knocked onto its edge.
    rider: int | None = None  # Rides up on other coins once slow.


@dataclass
class Disc:
    """One piece's state in the physics, with its path so far."""

    at: complex
    radius_mm: float
    mass_g: float
    velocity: complex = 0j
    path: list[tuple[float, complex]] = field(default_factory=list)
    left_by: str = ""  # "pocket", "jump", or empty while it is on the bed.
    left_s: float = 0.0
    pocket: int = 0
    over_pocket_s: float = 0.0
    rebounded: bool = False
    hung: bool = False


@dataclass(frozen=True)
class PhysicsOutcome:
    """The discs once all is still, and how long that took."""

    discs: list[Disc]
    rest_s: float

    @property
    def dropped(self) -> list[int]:
        """Indexes of the pocketed discs, in order."""
        return sorted(
            (i for i, d in enumerate(self.discs) if d.left_by == "pocket"), key=lambda i: self.discs[i].left_s
        )

    @property
    def jumped(self) -> list[int]:
        return [i for i, disc in enumerate(self.discs) if disc.left_by == "jump"]

    @property
    def contact(self) -> bool:
        return any(disc.path for disc in self.discs[1:])


def play_out(bed: BedPhysics, discs: list[Disc], quirks: Quirks) -> PhysicsOutcome:
    """Run until all is still. The first disc is the striker. The discs are changed in place."""
    time_s = 0.0
    while moving := [i for i, disc in enumerate(discs) if disc.velocity]:
        step_s = min(STEP_MM / max(abs(discs[i].velocity) for i in moving), 0.01)
        for index in moving:
            disc = discs[index]
            disc.path = disc.path or [(time_s, disc.at)]
            _slide(bed, disc, step_s, rolling=index == quirks.roller)
            if not disc.left_by:
                _meet_pocket(bed, disc, index, quirks, time_s + step_s, step_s)
            if not disc.left_by:
                _meet_cushion(bed, disc, index == quirks.jumper, time_s + step_s)
            disc.path.append((time_s + step_s, disc.at))
        for index in moving:
            disc = discs[index]
            for other_index, other in enumerate(discs):
                if abs(other.at - disc.at) < disc.radius_mm + other.radius_mm and other is not disc:
                    riding = quirks.rider in (index, other_index) and abs(disc.velocity - other.velocity) < 260
                    if not (riding or disc.left_by or other.left_by):
                        _collide(bed, disc, other)
        time_s += step_s
    return PhysicsOutcome(discs, max(time_s, *(disc.left_s for disc in discs)))


def _slide(bed: BedPhysics, disc: Disc, step_s: float, rolling: bool) -> None:
    disc.at += disc.velocity * step_s
    speed = abs(disc.velocity)
    if disc.left_by == "jump":
        disc.velocity *= max(abs(disc.at.real), abs(disc.at.imag)) < GONE_MM
        return
    loss = (bed.friction_mm_per_s2 * (0.3 if rolling else 1) + bed.drag_per_s * speed) * step_s
    disc.velocity *= max(0.0, 1 - loss / speed) * (rect(1, 1.2 * step_s) if rolling else 1)


def _meet_pocket(bed: BedPhysics, disc: Disc, index: int, quirks: Quirks, time_s: float, step_s: float) -> None:
    pocket = (0, 1, 3, 2)[(disc.at.real > 0) + 2 * (disc.at.imag > 0)]
    offset, radius = disc.at - POCKETS[pocket], bed.shape.pocket_radius_mm
    # The corner behind a pocket holds nothing up.
    behind = abs(disc.at.real) > abs(POCKETS[0].real) and abs(disc.at.imag) > abs(POCKETS[0].real)
    if abs(offset) > radius and not behind:
        disc.rebounded |= disc.over_pocket_s > 0
        disc.over_pocket_s = 0
        return
    if index == quirks.jumper and quirks.over_corner and abs(disc.velocity) > 700:
        disc.left_by, disc.left_s = "jump", time_s
    elif index == quirks.hanger and abs(disc.velocity) < 420 and not disc.hung:
        disc.at, disc.velocity, disc.hung = POCKETS[pocket] + offset / abs(offset) * (radius + 1.5), 0j, True
        if quirks.hang_s:
            disc.left_by, disc.left_s, disc.pocket = "pocket", time_s + quirks.hang_s, pocket
    else:
        disc.over_pocket_s += step_s
        if disc.over_pocket_s > FALL_S or not disc.velocity:
            disc.left_by, disc.left_s, disc.pocket, disc.velocity = "pocket", time_s, pocket, 0j


def _meet_cushion(bed: BedPhysics, disc: Disc, may_jump: bool, time_s: float) -> None:
    limit = bed.shape.cushion_mm - disc.radius_mm
    at, velocity = [disc.at.real, disc.at.imag], [disc.velocity.real, disc.velocity.imag]
    for axis in (0, 1):
        if abs(at[axis]) > limit and at[axis] * velocity[axis] > 0:
            if may_jump and abs(velocity[axis]) > 800:
                disc.left_by, disc.left_s = "jump", time_s
                return
            at[axis] = copysign(limit, at[axis])
            velocity[axis] *= -bed.cushion_bounce
            velocity[1 - axis] *= ALONG_CUSHION_KEPT
    disc.at, disc.velocity = complex(*at), complex(*velocity)


def _collide(bed: BedPhysics, a: Disc, b: Disc) -> None:
    apart, closing = b.at - a.at, a.velocity - b.velocity
    approach = (apart.conjugate() * closing).real
    if approach <= 1e-6:
        return
    # They have sunk into each other by part of a step: push along the line of centres as it was when they met.
    overlap = (a.radius_mm + b.radius_mm) ** 2 - abs(apart) ** 2
    since_s = (sqrt(approach**2 + abs(closing) ** 2 * overlap) - approach) / abs(closing) ** 2
    normal = apart + closing * min(since_s, 2 * STEP_MM / abs(closing))
    normal /= abs(normal)
    impulse = (1 + bed.piece_bounce) * (normal.conjugate() * closing).real / (1 / a.mass_g + 1 / b.mass_g)
    a.velocity -= normal * impulse / a.mass_g
    b.velocity += normal * impulse / b.mass_g
