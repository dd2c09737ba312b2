"""Decoration on a bed: the patterns in the big circle, and what a painter adds around it."""

import numpy as np

from carromcam.vision.arrays import Colour
from carromcam.vision.geometry import ORIGIN
from simulator.draw.board.pen import Pen, arc, direction_each, quarter_turned
from simulator.draw.randomness import Rng, direction, pick, turn
from simulator.draw.shape import Shape


def mandala(rng: Rng, pen: Pen, reach_mm: float, inks: list[Colour], thin_mm: float) -> None:
    for _ in range(rng.integers(2, 8)):
        ring, count, tint = rng.uniform(0.25, 0.85) * reach_mm, pick(rng, [6, 8, 12, 16, 24, 32]), pick(rng, inks)
        size, motif = min(reach_mm - ring, ring * np.pi / count * rng.uniform(0.5, 2)), rng.integers(4)
        if rng.random() < 0.6:
            pen.circle(ORIGIN, ring + size, pick(rng, inks), rng.uniform(0.6, 5))
        for angle in np.arange(count) * 2 * np.pi / count:
            out, along = direction(angle), direction(angle + np.pi / 2) * size * 0.45
            if motif == 0:
                pen.circle(out * ring, min(size, 9), tint)
            elif motif == 1:
                pen.circle(out * ring, size, tint, thin_mm * 1.5)
            else:
                petal = [out * (ring - size), out * ring + along, out * (ring + size), out * ring - along]
                pen.fill(np.array(petal), tint)


def scrollwork(rng: Rng, pen: Pen, reach_mm: float, inks: list[Colour], thin_mm: float) -> None:
    """Curls, spokes and loops, repeated around the centre."""
    count, mirrored = pick(rng, [4, 4, 6, 8, 8, 12, 16, 20]), rng.random() < 0.6
    for _ in range(rng.integers(1, 6 if count < 10 else 4)):
        size = rng.uniform(0.08, 0.45) * reach_mm
        middle = direction(rng.uniform(0, 7)) * rng.uniform(0.25 * reach_mm, reach_mm - size)
        start = rng.uniform(0, 7)
        curl = middle + size * arc(start, start + rng.uniform(1, 9)) * np.linspace(1, rng.uniform(0.2, 1), 56)[:, None]
        tint, width_mm = pick(rng, inks), thin_mm * pick(rng, [1, 1, 2, 4])
        for angle in np.arange(count) * 2 * np.pi / count:
            for flip in (1, -1)[: 1 + mirrored]:
                pen.line(curl * (1, flip) @ turn(angle)[:2, :2], tint, width_mm)


def decorate(rng: Rng, pen: Pen, shape: Shape, inks: list[Colour]) -> None:
    """Bands, discs, flowers and stars, the same from every seat."""
    if rng.random() < 0.3:
        half_mm, width_mm = pick(rng, [(shape.base_mm, 2 * shape.base_radius_mm), (shape.cushion_mm, 60)])
        pen.line(np.sqrt(2) * half_mm * direction_each(np.arange(1, 11, 2) * np.pi / 4), pick(rng, inks[1:]), width_mm)
    for _ in range(rng.integers(1, 4)):
        out, size, motif = rng.uniform(105, 330), rng.uniform(7, 34), rng.integers(4)
        spot = np.array(pick(rng, [(0, out), (0, shape.base_mm), (out * 0.9, out * 0.9)]))
        tint, trim, points = pick(rng, inks), pick(rng, inks), pick(rng, [4, 5, 6, 8])
        around = direction_each(np.arange(2 * points) * np.pi / points)
        for side in range(4):
            centre = quarter_turned(spot, side)
            if motif == 0:
                pen.circle(centre, size * 0.6, tint)
                pen.circle(centre, size * 0.6, trim, 1.5)
            elif motif == 1:
                for petal in around[::2]:
                    pen.circle(centre + petal * size * 0.65, size * 0.35, tint)
                pen.circle(centre, size * 0.3, trim)
            elif motif == 2:
                pen.fill(centre + around * size * np.tile([1, 0.45], points)[:, None], tint)
            else:
                pen.circle(centre, size, tint, size / 6)
