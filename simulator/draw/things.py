"""Builds what stands on and around a board: bottles, tins, phones, a lamp's shade, the stand, chairs."""

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Point3D
from simulator.draw.randomness import DARK, Rng, colour, direction, flat, pick
from simulator.draw.solids import TEXTURE_PX, Capsule, Solid
from simulator.draw.surfaces import any_surface

_UP = np.array([0.0, 0, 1])


def _textures(rng: Rng) -> Picture:
    dims = (TEXTURE_PX, TEXTURE_PX)
    return np.concatenate([any_surface(rng, dims), flat(dims, colour(rng)), flat(dims, colour(rng, DARK))])


def small_thing(rng: Rng, at_mm: Point3D) -> Solid:
    """A bottle or tin that stands here, or a phone, a cloth or a pen that lies here."""
    roll, along = rng.random(), np.array([*direction(rng.uniform(0, 7)), 0])
    if roll < 0.35:
        radius, height = rng.uniform(20, 38), rng.uniform(60, 190)
        top = at_mm + _UP * height
        capsules = [Capsule(at_mm + _UP * 15, top, radius, radius, 0), Capsule(top, top + _UP * radius, 15, 15, 1)]
    elif roll < 0.7:
        capsules = _slab(at_mm, along, rng.uniform(35, 75), pick(rng, [0, 1, 2, 2]))
    elif roll < 0.85:
        lumps = at_mm + rng.normal(0, 28, (6, 2, 3)) * (1, 1, 0.15) + _UP * 14
        capsules = [Capsule(start, end, rng.uniform(8, 22), rng.uniform(8, 22), 0) for start, end in lumps]
    else:
        capsules = [Capsule(at_mm - along * 70 + _UP * 5, at_mm + along * 70 + _UP * 5, 5, 5, 1)]
    return Solid(capsules, _textures(rng), rng.uniform(0, 0.3))


def phone(rng: Rng, at_mm: Point3D) -> Solid:
    along = np.array([*direction(rng.uniform(0, 7)), 0])
    return Solid(_slab(at_mm, along, 65, pick(rng, [1, 2, 2])), _textures(rng), rng.uniform(0, 0.3))


def _slab(at_mm: Point3D, along: Point3D, half_length_mm: float, material: int) -> list[Capsule]:
    middles = (at_mm + np.cross(along, _UP) * mm + _UP * 6 for mm in np.arange(-30, 31, 6))
    return [Capsule(at - along * half_length_mm, at + along * half_length_mm, 7, 7, material) for at in middles]


def chessmen(rng: Rng) -> Solid:
    dims = (TEXTURE_PX, TEXTURE_PX)
    spots = (rng.integers(0, 8, (rng.integers(6, 33), 2)) - 3.5) * 85
    feet = [np.array([x, y, 12]) for x, y in spots]
    capsules = [Capsule(foot, foot + _UP * rng.uniform(40, 110), 26, 13, int(rng.integers(2))) for foot in feet]
    return Solid(capsules, np.concatenate([flat(dims, colour(rng) / 2 + 0.5), flat(dims, colour(rng, DARK))]), 0.3, 0.4)


def lamp_shade(rng: Rng, lamp_mm: Point3D) -> Solid:
    capsules = [
        Capsule(lamp_mm + _UP * 60, lamp_mm + _UP * 160, rng.uniform(70, 120), 30, int(rng.integers(3))),
        Capsule(lamp_mm + _UP * 160, lamp_mm + _UP * 260, 5, 5, 2),
    ]
    return Solid(capsules, _textures(rng), 0.5, 0.35)


def furniture(rng: Rng) -> Solid:
    """The legs of the stand, and the bars of chairs and tables further off."""
    feet = [np.array([x, y, -70.0]) for x in (-300, 300) for y in (-300, 300)]
    radius, crossed = rng.uniform(12, 35), pick(rng, [1, -1])
    capsules = [Capsule(foot, foot * (crossed, 1, 10), radius, radius, 2) for foot in feet]
    for _ in range(rng.poisson(5)):
        start = np.array([*direction(rng.uniform(0, 7)) * rng.uniform(750, 1500), rng.uniform(-500, -100)])
        end = start + pick(rng, [-500 * _UP, np.array([*rng.normal(0, 250, 2), 0])])
        radius = rng.uniform(4, 11) ** 2
        capsules.append(Capsule(start, end, radius, radius, int(rng.integers(3))))
    return Solid(capsules, _textures(rng), 0.15, 0.25)
