"""Wood, cloth, floors and the clutter that lies about a board."""

import string

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Grid, Homography
from simulator.draw.randomness import (
    DARK,
    NO_TINT,
    PALE,
    Palette,
    Rng,
    blend,
    colour,
    flat,
    ink,
    noise,
    pick,
    tinted,
    turn,
)

WOOD: Palette = [(3, (10, 35), (0.4, 0.85), (0.15, 0.8)), (1, (25, 45), (0.2, 0.5), (0.6, 0.95))]
BEDS: Palette = [
    (10, (22, 48), (0.2, 0.6), (0.65, 0.98)),
    (4, (8, 36), (0.1, 0.4), (0.6, 0.95)),
    (2.5, (22, 54), (0.5, 0.9), (0.55, 0.95)),
    (1.5, (20, 70), (0, 0.22), (0.55, 0.97)),
    (1.2, (0, 360), (0.2, 0.8), (0.5, 0.95)),
    (0.3, (0, 360), (0.2, 0.8), (0.25, 0.45)),
]


def wood(rng: Rng, shape: tuple[int, ...], tint: Colour, contrast: float) -> Picture:
    """Planed wood or plywood, with the grain along either axis."""
    across = rng.random() < 0.5
    height, width = shape[1::-1] if across else shape[:2]
    half = (height // 2 + 1, width // 2 + 1)
    rings: Grid = np.linspace(0, rng.uniform(20, 200), half[0], dtype=np.float32)[:, None]
    rings = rings + noise(rng, half, rng.uniform(2, 7), rng.uniform(4, 14)) * rng.uniform(1, 10)
    grain = np.sin(rings) * rng.random() + noise(rng, half, rng.uniform(3, 25), rng.uniform(30, 260)) * rng.random()
    grain += noise(rng, half, rng.uniform(2, 9), rng.uniform(3, 20)) * rng.random()
    grain += noise(rng, half, rng.uniform(60, 300)) * rng.uniform(0, 0.5)
    shade = 1 + contrast * grain
    return cv2.resize(tinted(cv2.transpose(shade) if across else shade, tint), (shape[1], shape[0]))


def word(rng: Rng) -> str:
    """Random letters, for a maker's name or a caption."""
    letters = pick(rng, [string.ascii_uppercase, string.ascii_letters, string.ascii_uppercase + string.digits + "  "])
    return "".join(pick(rng, letters) for _ in range(rng.integers(3, 13)))


def pattern(rng: Rng, shape: tuple[int, ...], cell_px: float) -> Picture:
    """A repeating print: tiles, spots, stripes or netting."""
    tile = flat((48, 48), colour(rng))
    for _ in range(rng.integers(1, 5)):
        paint, size = ink(colour(rng)), int(rng.integers(3, 22))
        x, y = (int(v) for v in rng.integers(8, 40, 2))
        motif = rng.integers(4)
        if motif == 0:
            cv2.circle(tile, (x, y), size, paint, pick(rng, [-1, -1, 2]), cv2.LINE_AA)
        elif motif == 1:
            cv2.rectangle(tile, (x - size, y - size), (x + size, y + size), paint, pick(rng, [-1, 3]))
        else:
            cv2.line(tile, (0, y), (48, y), paint, size // 3 + 1)
            if motif == 3:
                cv2.line(tile, (x, 0), (x, 48), paint, size // 3 + 1)
    cell = max(3, round(cell_px))
    tile = cv2.resize(tile, (cell, cell), interpolation=cv2.INTER_AREA)
    spin = turn(rng.uniform(0, np.pi) * (rng.random() < 0.7))[:2]
    return cv2.warpAffine(tile, spin, (shape[1], shape[0]), borderMode=cv2.BORDER_WRAP)


def any_surface(rng: Rng, shape: tuple[int, ...]) -> Picture:
    """Wood, a pattern, a plain colour or a rough one, at random."""
    roll = rng.random()
    if roll < 0.2:
        return wood(rng, shape, colour(rng, WOOD), rng.uniform(0.03, 0.2))
    if roll < 0.5:
        return pattern(rng, shape, max(shape[:2]) * rng.uniform(0.02, 0.25))
    if roll < 0.65:
        return flat(shape, colour(rng, pick(rng, [PALE, DARK])))
    rough = noise(rng, shape, rng.uniform(3, 20)) * rng.random() + noise(rng, shape, shape[1] / rng.uniform(1, 5))
    return tinted(1 + rough * rng.uniform(0, 0.2), colour(rng))


def floor(rng: Rng, shape: tuple[int, ...], things: int) -> Picture:
    """A floor with things on it. Many are round or square, so that neither shape alone passes for a board."""
    picture = any_surface(rng, shape)
    height, width = shape[:2]
    for _ in range(things):
        size = max(height, width) * rng.uniform(0.1, 0.6) ** 2
        centre = rng.random(2) * (width, height)
        x, y = (int(v) for v in centre)
        paint, roll = ink(colour(rng, WOOD) if rng.random() < 0.3 else colour(rng)), rng.random()
        if roll < 0.3:
            sides = (size * rng.uniform(0.5, 3), size * rng.uniform(0.5, 3))
            corners = cv2.boxPoints(((x, y), sides, rng.uniform(0, 90))).astype(np.int32)
            cv2.fillPoly(picture, [corners], paint, cv2.LINE_AA)
            if rng.random() < 0.6:
                cv2.polylines(picture, [corners], True, ink(colour(rng, DARK)), int(size / 8) + 1, cv2.LINE_AA)
        elif roll < 0.6:
            axes = (int(size / 2) + 1, int(size / 2 * rng.uniform(0.5, 1)) + 1)
            cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, paint, -1, cv2.LINE_AA)
        elif roll < 0.8:
            cable = (centre + np.cumsum(rng.normal(0, size, (4, 2)), axis=0)).astype(np.int32)
            cv2.polylines(picture, [cable], False, paint, int(size / 10) + 1, cv2.LINE_AA)
        elif roll < 0.9:
            cv2.putText(picture, word(rng), (x, y), cv2.FONT_HERSHEY_SIMPLEX, size / 60 + 0.2, paint, 2)
        else:
            patch = np.clip(noise(rng, shape, rng.uniform(2, 6)) * 20 - 12, 0, 1)
            picture = blend(picture, any_surface(rng, shape), patch)
    return picture


def club_floor(rng: Rng, shape: tuple[int, ...], pose: Homography) -> Picture:
    """Grey tiles, half a metre wide. `pose` is that of the floor's plane."""
    tile = cv2.rectangle(flat((100, 100), np.array([0.47, 0.49, 0.5])), (0, 0), (100, 100), (88, 92, 95), 1)
    tiles = cv2.warpPerspective(tile, pose @ np.diag([5, 5, 1]), (shape[1], shape[0]), borderMode=cv2.BORDER_WRAP)
    shade = 0.5 + 0.012 * noise(rng, shape, 12) + 0.006 * noise(rng, shape, 120)
    return cv2.multiply(cv2.GaussianBlur(tiles, (0, 0), 1.2), tinted(shade, NO_TINT), scale=1 / 128)
