"""Coins and strikers: how a set looks, and one piece with its side wall and shadow."""

from dataclasses import dataclass

import cv2
import numpy as np

from scoring.words import Kind
from simulator.draw.chance import ANY_COLOUR, BRIGHT, DARK, PALE, Palette, Rng, colour, noise, pick
from simulator.draw.shape import Shape
from simulator.draw.view import Viewpoint
from vision.geometry import Array, project

FACE_PX = 48
WHITES: Palette = [
    (3, (0, 360), (0, 0.1), (0.8, 1)),
    (2, (30, 58), (0.1, 0.45), (0.75, 1)),
    (3, (18, 38), (0.3, 0.65), (0.55, 0.92)),
    (1.3, (42, 62), (0.4, 0.95), (0.75, 1)),
    (2, (13, 32), (0.55, 0.92), (0.7, 1)),
    (1.6, (9, 28), (0.45, 0.8), (0.45, 0.72)),
    (1.8, (0, 35), (0.12, 0.42), (0.4, 0.68)),
]
BLACKS: Palette = [
    (5, (0, 360), (0, 0.3), (0.02, 0.2)),
    (2.5, (190, 260), (0.05, 0.5), (0.12, 0.42)),
    (1, (0, 40), (0.1, 0.5), (0.1, 0.24)),
    (0.4, (100, 280), (0.4, 0.9), (0.1, 0.35)),
]
QUEENS: Palette = [
    (4, (-14, 4), (0.72, 1), (0.55, 1)),
    (3, (-40, -10), (0.55, 0.95), (0.5, 0.95)),
    (2.5, (-32, -3), (0.55, 0.95), (0.27, 0.58)),
    (1.3, (-28, -6), (0.35, 0.6), (0.6, 0.95)),
    (0.4, (-55, -35), (0.6, 0.95), (0.5, 0.9)),
]

_Y, _X = (np.mgrid[:FACE_PX, :FACE_PX].astype(np.float32) - (FACE_PX - 1) / 2) / (FACE_PX / 2 - 1)
_RADIUS, _ANGLE = np.hypot(_X, _Y), np.arctan2(_Y, _X)


@dataclass(frozen=True)
class Look:
    kind: Kind
    radius_mm: float
    height_mm: float
    face: Array
    wall: Array
    opacity: float = 1.0  # Some strikers are clear plastic.


class Set:
    """One maker's coins: the same turning and colours, each coin a little different."""

    def __init__(self, rng: Rng, shape: Shape, bed_colour: Array, view: Viewpoint) -> None:
        self._rng, self._shape = rng, shape
        white = colour(rng, WHITES)
        if rng.random() < 0.2 and bed_colour[2] > bed_colour[1] > bed_colour[0] and bed_colour[2] > 0.6:
            white = bed_colour * rng.uniform(0.75, 1.08) * (1 + rng.normal(0, 0.035, 3))  # Tan on tan.
        self._colours = {Kind.WHITE: white, Kind.BLACK: colour(rng, BLACKS), Kind.QUEEN: colour(rng, QUEENS)}
        self._lamp = float(np.arctan2(*view.shadow_per_mm[::-1]))
        self._turning = _turning(rng)
        self._gloss, self._spread, self._wall = rng.random() ** 2 * 0.4, rng.uniform(0.01, 0.1), rng.uniform(0.45, 0.95)

    def coin(self, kind: Kind) -> Look:
        rng = self._rng
        tint = self._colours[kind] * (1 + rng.normal(0, self._spread) + rng.normal(0, self._spread / 4, 3))
        turning = self._turning * rng.uniform(0.6, 1.3)
        face = self._lit(np.broadcast_to(tint, (FACE_PX, FACE_PX, 3)), turning)
        return Look(kind, self._shape.coin_radius_mm, self._shape.coin_height_mm, face, tint * self._wall)

    def striker(self) -> Look:
        rng = self._rng
        body = colour(rng, pick(rng, [PALE, PALE, PALE, WHITES, BRIGHT, BRIGHT, ANY_COLOUR]))
        face = np.tile(body, (FACE_PX, FACE_PX, 1))
        for _ in range(pick(rng, [0, 0, 1, 2, 3, 5])):
            outer, lobes = rng.uniform(0.2, 0.9), int(rng.integers(3, 14))
            band = (outer > _RADIUS) & (outer - rng.uniform(0.05, 0.5) < _RADIUS)
            cuts = [True, True, np.sin(_ANGLE * lobes) > 0, noise(rng, _X.shape, 9) > 0, np.abs(_X) < outer / 2]
            where = band & pick(rng, cuts)
            face[where] += (colour(rng, pick(rng, [BRIGHT, DARK, PALE])) - face[where]) * rng.uniform(0.3, 1)
        face = self._lit(face, _turning(rng) * rng.random())
        radius = self._shape.striker_radius_mm * rng.uniform(0.98, 1.02)
        height, opacity = self._shape.coin_height_mm * rng.uniform(0.7, 1.1), min(rng.uniform(0.5, 4), 1)
        return Look(Kind.STRIKER, radius, height, face, body * self._wall, opacity)

    def _lit(self, albedo: Array, relief: Array) -> Array:
        rng = self._rng
        slope = np.gradient(relief, axis=1) * np.cos(self._lamp) + np.gradient(relief, axis=0) * np.sin(self._lamp)
        shade = 1 + 0.3 * relief + 1.1 * slope + noise(rng, _X.shape, rng.uniform(3, 16)) * rng.uniform(0, 0.06)
        shine = self._gloss * (np.clip(slope * 6, 0, 1) + rng.uniform(0, 0.2))
        dust = np.clip(-relief, 0, 1) * rng.uniform(0, 0.5) ** 2
        return np.asarray(np.clip(albedo * shade[..., None] + (shine + dust)[..., None], 0, 1.1), np.float32)


def _turning(rng: Rng) -> Array:
    """The height of a turned face: grooves, perhaps a dished middle, a rounded edge."""
    relief = -np.clip((_RADIUS - rng.uniform(0.75, 0.95)) * 4, 0, 1) * rng.uniform(0, 0.8)
    depth = rng.uniform(0.15, 1.2)
    for _ in range(pick(rng, [0, 1, 2, 2, 3, 4])):
        relief -= depth * np.exp(-(((_RADIUS - rng.uniform(0.1, 0.82)) / rng.uniform(0.04, 0.12)) ** 2))
    if rng.random() < 0.4:
        relief -= np.clip((rng.uniform(0.4, 0.8) - _RADIUS) * 8, 0, 1) * rng.uniform(0, 0.6)
    return np.asarray(np.maximum(relief, -1.3))


def seen_at(look: Look, at_mm: Array, view: Viewpoint, lift_mm: float = 0) -> Array:
    """The middle of the piece's outline in the plane of the bed, which is what a label marks."""
    return project(view.raised(lift_mm + 0.6 * look.height_mm), at_mm)


def sprite(look: Look, lean_mm: Array, view: Viewpoint, px_per_mm: float, on_edge: bool = False) -> tuple[Array, Array]:
    """A square, premultiplied BGRA picture centred on the piece's foot, and its shadow. `lean_mm` is foot to top."""
    cast = view.shadow_per_mm * look.height_mm
    half = int((look.radius_mm + max(np.abs(lean_mm).max(), np.abs(cast).max() + 4)) * px_per_mm) + 2
    y, x = np.mgrid[-half : half + 1, -half : half + 1].astype(np.float32) / np.float32(px_per_mm)
    squash = 2 * look.radius_mm / look.height_mm * 0.8 if on_edge else 1.0

    def outside_mm(to_mm: Array) -> Array:
        """Distance from the disc swept from the foot to here."""
        dx, dy = float(to_mm[0]), float(to_mm[1])
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        return np.asarray(np.hypot(x - along * dx, (y - along * dy) * squash) - look.radius_mm)

    alpha = np.clip(0.5 - outside_mm(lean_mm) * px_per_mm, 0, 1)
    u, v = (x - float(lean_mm[0])) / look.radius_mm, (y - float(lean_mm[1])) / look.radius_mm * squash
    top = np.clip(0.5 + (1 - np.hypot(u, v)) * look.radius_mm * px_per_mm, 0, 1)[..., None]
    face = cv2.GaussianBlur(look.face, (0, 0), max(0.3, FACE_PX / 5 / (look.radius_mm * px_per_mm)))
    scale, middle = FACE_PX / 2 - 1, (FACE_PX - 1) / 2
    face = cv2.remap(face, u * scale + middle, v * scale + middle, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    body = np.dstack([(face * top + look.wall * (1 - top)) * alpha[..., None], alpha])
    shadow = np.clip(0.6 - outside_mm(cast) / (1.5 + 0.4 * float(np.hypot(*cast))), 0, 1) * view.shadow_depth
    return (body * look.opacity).astype(np.float32), (shadow * look.opacity**3).astype(np.float32)
