"""Coins and strikers: how a set looks."""

from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Colour, Grid, Layers, Mask
from carromcam.vision.geometry import ORIGIN
from simulator.draw.randomness import ANY_COLOUR, BRIGHT, DARK, NO_TINT, PALE, Palette, Rng, colour, noise, pick
from simulator.draw.shape import Shape
from simulator.draw.surfaces import word
from simulator.draw.view import Viewpoint

FACE_PX = 48
WHITES: Palette = [
    (3, (0, 360), (0, 0.1), (0.8, 1)),
    (0.7, (190, 240), (0.05, 0.2), (0.8, 1)),
    (2.5, (30, 58), (0.1, 0.45), (0.75, 1)),
    (3.5, (18, 40), (0.3, 0.65), (0.55, 0.92)),
    (1.8, (40, 62), (0.4, 0.95), (0.65, 1)),
    (2, (13, 32), (0.55, 0.92), (0.7, 1)),
    (2, (9, 30), (0.45, 0.8), (0.4, 0.72)),
    (2, (5, 35), (0.2, 0.45), (0.4, 0.68)),
]
BLACKS: Palette = [
    (5, (0, 360), (0, 0.3), (0.02, 0.2)),
    (2.5, (180, 260), (0.05, 0.5), (0.12, 0.4)),
    (0.8, (0, 360), (0, 0.1), (0.2, 0.38)),
    (1, (0, 40), (0.1, 0.55), (0.1, 0.24)),
    (0.4, (100, 280), (0.4, 0.9), (0.1, 0.4)),
]
QUEENS: Palette = [
    (4, (-14, 5), (0.72, 1), (0.55, 1)),
    (3, (-40, -10), (0.55, 0.95), (0.5, 0.95)),
    (2.5, (-28, -1), (0.5, 0.95), (0.3, 0.62)),
    (1.3, (-28, -4), (0.35, 0.6), (0.55, 0.95)),
    (0.4, (-55, -35), (0.6, 0.95), (0.5, 0.9)),
]
_PLAIN = {Kind.WHITE: (0.8, 0.9, 0.96), Kind.BLACK: (0.11, 0.1, 0.11), Kind.QUEEN: (0.16, 0.1, 0.78)}

_Y, _X = (np.mgrid[:FACE_PX, :FACE_PX].astype(np.float32) - (FACE_PX - 1) / 2) / (FACE_PX / 2 - 1)
_RADIUS, _ANGLE = np.hypot(_X, _Y), np.arctan2(_Y, _X)


@dataclass(frozen=True)
class PieceAppearance:
    """The size and colours of one piece."""

    kind: Kind
    radius_mm: float
    height_mm: float
    face: Layers
    wall: Colour
    gloss: float = 0.0
    opacity: float = 1.0  # Some strikers are clear plastic.


@dataclass(frozen=True)
class _Make:
    """The colours, grooves and size of one maker's coins."""

    colours: dict[Kind, Colour]
    turning: Grid
    size: float


class PieceSet:
    """The pieces of one board: each coin a little different, and in some sets a few from another maker."""

    def __init__(self, rng: Rng, shape: Shape, bed_colour: Colour, view: Viewpoint, plain: bool = False) -> None:
        self._rng, self._shape, self._plain = rng, shape, plain
        self._makes = [self._make(bed_colour, 1.0)] * 3
        if not plain and rng.random() < 0.15:
            self._makes.append(self._make(bed_colour, rng.uniform(0.94, 1.06)))
        self._lamp = float(np.arctan2(*view.shadow_per_mm(ORIGIN)[::-1]))
        self._gloss, self._spread, self._wall = rng.random() ** 2 * 0.5, rng.uniform(0.01, 0.11), rng.uniform(0.5, 1)
        # A top reflects the ceiling, most towards a low camera: black looks grey, though its wall stays dark.
        self._sheen = rng.random() ** 2 * (0.1 + 0.25 * np.sin(view.tilt) ** 2) * colour(rng, PALE)
        self._wear = rng.uniform(0, 0.5) if rng.random() < 0.35 else 0.0
        if plain:
            self._gloss, self._spread, self._wall, self._sheen, self._wear = 0.15, 0.02, 0.7, np.full(3, 0.02), 0.0

    def _make(self, bed_colour: Colour, size: float) -> _Make:
        rng = self._rng
        if self._plain:
            grooves = sum(np.exp(-(((_RADIUS - ring) / 0.07) ** 2)) for ring in (0.3, 0.62, 1))
            return _Make({kind: np.array(bgr) for kind, bgr in _PLAIN.items()}, -0.45 * np.asarray(grooves), size)
        white, black = colour(rng, WHITES), colour(rng, BLACKS)
        if rng.random() < 0.2 and bed_colour[2] > bed_colour[1] > bed_colour[0] and bed_colour[2] > 0.6:
            white = bed_colour * rng.uniform(0.7, 1.08) * (1 + rng.normal(0, 0.035, 3))  # Tan on tan.
            white[0] *= rng.uniform(0.7, 1)
        black *= min(1, 0.55 * white.max() / black.max())
        return _Make({Kind.WHITE: white, Kind.BLACK: black, Kind.QUEEN: colour(rng, QUEENS)}, _turning(rng), size)

    def coin(self, kind: Kind) -> PieceAppearance:
        rng, make = self._rng, pick(self._rng, self._makes)
        tint = make.colours[kind] * (1 + rng.normal(0, self._spread) + rng.normal(0, self._spread / 4, 3))
        albedo = np.broadcast_to(tint, (FACE_PX, FACE_PX, 3))
        if self._wear:  # Paint rubs off the high places, and hands darken bare wood.
            rubbed = np.clip(make.turning + 0.5 + 0.5 * noise(rng, _X.shape, 6), 0, 1) * self._wear * rng.random()
            albedo = albedo + (np.array([0.3, 0.4, 0.5]) - albedo) * rubbed[..., None]
        face = self._lit(albedo, make.turning * rng.uniform(0.6, 1.3))
        radius_mm, height_mm = self._shape.coin_radius_mm * make.size, self._shape.coin_height_mm
        return PieceAppearance(kind, radius_mm, height_mm, face, tint * self._wall, self._gloss)

    def striker(self) -> PieceAppearance:
        rng = self._rng
        body = colour(rng, pick(rng, [PALE, PALE, PALE, PALE, WHITES, BRIGHT, BRIGHT, BRIGHT, QUEENS, ANY_COLOUR]))
        face, opacity = np.tile(body, (FACE_PX, FACE_PX, 1)), min(rng.uniform(0.45, 4), 1)
        for _ in range(pick(rng, [0, 0, 1, 1, 2, 3, 5])):
            where = _motif(rng)
            face[where] += (colour(rng, pick(rng, [BRIGHT, DARK, PALE])) - face[where]) * rng.uniform(0.3, 1)
        if self._plain:
            body, opacity, rings = NO_TINT * 0.95, 1.0, (np.abs(_RADIUS - 0.6) < 0.13) | (_RADIUS < 0.2)
            face = np.where(rings[..., None], colour(rng, [(1, (150, 225), (0.75, 0.9), (0.55, 0.7))]), body)
        face = self._lit(face, _turning(rng) * rng.random() ** 2)
        radius_mm = self._shape.striker_radius_mm * rng.uniform(0.98, 1.02)
        height_mm = min(self._shape.coin_height_mm, 12) * rng.uniform(0.65, 1.15)
        return PieceAppearance(
            Kind.STRIKER, radius_mm, height_mm, face, body * max(self._wall, 0.7), self._gloss + 0.1, opacity
        )

    def _lit(self, albedo: Layers, relief: Grid) -> Layers:
        rng = self._rng
        down, across = np.gradient(relief)
        slope = across * np.cos(self._lamp) + down * np.sin(self._lamp)
        shade = 1 + 0.3 * relief + 1.1 * slope + noise(rng, _X.shape, rng.uniform(3, 16)) * rng.uniform(0, 0.06)
        shine = self._gloss * np.clip(slope * 6, 0, 1)
        dust = np.clip(-relief, 0, 1) * (0 if self._plain else rng.uniform(0, 0.5) ** 2)
        lit = albedo * shade[..., None] + (shine + dust)[..., None]
        return np.asarray(np.clip(lit + (1 - lit) * self._sheen * rng.uniform(0.6, 1.3), 0, 1.1), np.float32)


def _motif(rng: Rng) -> Mask:
    """Where a striker is printed: a ring, spokes, a stripe, speckles, dots or a maker's name."""
    outer, lobes = rng.uniform(0.2, 0.95), int(rng.integers(3, 14))
    if rng.random() < 0.15:
        letters = np.zeros((FACE_PX, FACE_PX), np.uint8)
        for row in rng.choice([18, 28, 38], rng.integers(1, 4), replace=False):
            cv2.putText(letters, word(rng), (6, int(row)), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255,), 2)
        return np.asarray((np.rot90(letters, lobes) > 100) & (_RADIUS < 0.75))
    band = (outer > _RADIUS) & (outer - rng.uniform(0.05, 0.7) < _RADIUS)
    spokes, speckles = np.sin(_ANGLE * lobes) > 0, noise(rng, _X.shape, 9) > 0
    return np.asarray(band & pick(rng, [True, True, spokes, spokes, speckles, np.abs(_X) < outer / 2]))


def _turning(rng: Rng) -> Grid:
    """The height map of a face turned on a lathe: grooves, perhaps a dished middle, a rounded edge."""
    relief = -np.clip((_RADIUS - rng.uniform(0.75, 0.95)) * 4, 0, 1) * rng.uniform(0, 0.8)
    depth = rng.uniform(0.1, 1.2)
    for _ in range(pick(rng, [0, 1, 2, 2, 3, 4])):
        relief -= depth * np.exp(-(((_RADIUS - rng.uniform(0.1, 0.82)) / rng.uniform(0.04, 0.12)) ** 2))
    if rng.random() < 0.4:
        relief -= np.clip((rng.uniform(0.4, 0.8) - _RADIUS) * 8, 0, 1) * rng.uniform(0, 0.6)
    return np.asarray(np.maximum(relief, -1.3))
