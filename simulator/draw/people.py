"""Players: a hand whose fingers bend, its arm, and a body with a head."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Point3D, Row
from simulator.draw.randomness import DARK, NO_TINT, Palette, Rng, colour, noise, pick, tinted, turn
from simulator.draw.solids import TEXTURE_PX, Capsule, Solid
from simulator.draw.surfaces import any_surface

SKINS: Palette = [
    (3, (10, 30), (0.22, 0.5), (0.7, 0.98)),
    (4, (12, 28), (0.4, 0.68), (0.42, 0.8)),
    (3, (8, 26), (0.35, 0.7), (0.18, 0.45)),
    (1, (-8, 15), (0.2, 0.45), (0.45, 0.95)),
]
SKIN, SHIRT, HAIR, TROUSERS, NAIL, BANGLE = range(6)
# For each finger of a right hand, index first: its knuckle's place from the wrist, and its length.
_FINGERS = ((-27, -86, 88), (-8, -90, 97), (11, -85, 90), (28, -76, 72))
_UP = np.array([0.0, 0, 1])


@dataclass(frozen=True)
class Grip:
    """The pose of a hand. Angles are radians."""

    curls: Row  # How far each finger bends at each joint, index first: 0 is straight, 1.4 a fist.
    spread: float
    thumb_out: float
    pitch: float  # Positive lifts the wrist.
    roll: float  # Positive lifts the thumb's side.


def random_grip(rng: Rng, pointing: bool | None = None, level: bool = False) -> Grip:
    """A hand that is open, cupped, closed or pointing. A `level` one has its palm down and its fingers on the bed."""
    curls = rng.uniform(0.05, 1.05) ** 1.5 + rng.normal(0, 0.12, 4)
    if rng.random() < 0.35 if pointing is None else pointing:
        curls = np.array([rng.uniform(0.05, 0.4) + 0.2 * level, *rng.uniform(0.6, 1.3) + rng.normal(0, 0.12, 3)])
    roll, pitch = rng.normal(0.1, 0.15 if level else 0.45), rng.uniform(0.2 if level else -0.15, 0.45)
    return Grip(np.maximum(curls, 0), rng.uniform(0, 0.25), rng.uniform(0.15, 1), pitch, roll)


class Person:
    """One player's skin, clothes and size, from which arms and a body are built."""

    def __init__(self, rng: Rng, skin: Colour | None = None, plain: bool = False) -> None:
        """A `plain` one wears a quiet shirt."""
        dims = (TEXTURE_PX, TEXTURE_PX)
        skin = colour(rng, SKINS[1:2] if plain else SKINS) if skin is None else skin
        mottle = 1 + (noise(rng, dims, 7) + 0.6 * noise(rng, dims, 40, 14)) * rng.uniform(0.01, 0.05)
        hair = colour(rng, DARK if plain else pick(rng, [DARK, DARK, SKINS, [(1, (20, 50), (0, 0.5), (0.3, 0.9))]]))
        self._textures = np.concatenate(
            [
                tinted(mottle, skin),
                _cloth(rng, plain),
                tinted(1 + noise(rng, dims, 60, 8) * rng.uniform(0, 0.3), hair),
                _cloth(rng, plain),
                tinted(mottle, np.minimum(skin * rng.uniform(1, 1.3) + rng.uniform(0, 0.12), 1)),
                any_surface(rng, dims),
            ]
        )
        self._size, self._gloss = rng.uniform(0.9, 1.05) if plain else rng.uniform(0.75, 1.15), rng.uniform(0, 0.14)
        self._bare_mm = pick(rng, [15, 60, 150, 300, 300, 300])  # From the wrist to the sleeve.
        self._bangle = not plain and rng.random() < 0.3
        self._loose_mm = rng.uniform(3, 16)

    def arm(self, grip: Grip, tip_mm: Point3D, shoulder_mm: Point3D, left: bool = False, scale: float = 1) -> Solid:
        """An arm whose hand has its front over `tip_mm`, and its lowest part at that height.

        On a small board, `scale` it up.
        """
        back = shoulder_mm[:2] - tip_mm[:2]
        to_room = turn(float(np.arctan2(-back[0], back[1]))) @ np.diag([-1 if left else 1, 1, 1])
        bones, size = _hand(grip), self._size * scale
        joints = np.array([bone[:2] for bone in bones]).reshape(-1, 3) * size
        front = joints[joints[:, 1].argmin()]
        origin = np.array([front[0], front[1] - 8, joints[:, 2].min() - 8])
        placed = ((joints - origin) @ to_room.T + tip_mm).reshape(-1, 2, 3)
        capsules = [
            Capsule(start, end, bone.start_radius_mm * size, bone.end_radius_mm * size, bone.material)
            for (start, end), bone in zip(placed, bones, strict=True)
        ]
        wrist = to_room @ -origin + tip_mm
        wrist[2] = max(wrist[2], 24)
        along = (shoulder_mm - wrist) * (1, 1, 0.7) + to_room @ (70, 0, 0)
        along /= np.linalg.norm(along)
        elbow = wrist + along * 260 * size
        capsules.append(Capsule(wrist, elbow, 25 * size, 41 * size, SKIN))
        if self._bare_mm < 260:
            cuff, girth = wrist + along * (self._bare_mm + 30) * size, 27 + self._bare_mm / 16 + self._loose_mm
            capsules.append(Capsule(cuff, elbow, girth * size, (43 + self._loose_mm) * size, SHIRT))
        else:
            capsules.append(Capsule(elbow, shoulder_mm, 41 * size, 46 * size, SKIN))
            elbow = (2 * elbow + shoulder_mm) / 3
        capsules.append(Capsule(elbow, shoulder_mm, (44 + self._loose_mm) * size, 62 * size, SHIRT))
        if self._bangle:
            side, middle = np.cross(along, _UP), wrist + along * 14
            ring = [middle + 27 * size * (side * np.cos(a) + _UP * np.sin(a)) for a in np.linspace(-0.6, 3.7, 6)]
            capsules += [Capsule(a, b, self._loose_mm / 2, self._loose_mm / 2, BANGLE) for a, b in pairwise(ring)]
        return Solid(capsules, self._textures, self._gloss)

    def neck_mm(self, head_mm: Point3D, hips_mm: Point3D) -> Point3D:
        """The point between the shoulders."""
        return np.asarray(head_mm + (hips_mm - head_mm) * 175 * self._size / np.linalg.norm(hips_mm - head_mm))

    def body(self, head_mm: Point3D, hips_mm: Point3D) -> Solid:
        """The head and body, facing the centre of the board, with legs under it."""
        size, neck = self._size, self.neck_mm(head_mm, hips_mm)
        ahead = -np.array([*hips_mm[:2], 0]) / np.hypot(*hips_mm[:2])
        side = np.cross(ahead, _UP) * size
        capsules = [
            Capsule(head_mm, neck, 48 * size, 48 * size, SKIN),
            Capsule(head_mm + ahead * 22 - _UP * 50, head_mm + ahead * 12 - _UP * 12, 58 * size, 72 * size, SKIN),
            Capsule(head_mm + _UP * 16, head_mm - ahead * 18, 80 * size, 80 * size, HAIR),
            Capsule(neck - side * 165, neck + side * 165, 68 * size, 68 * size, SHIRT),
        ]
        for way in (-1, 1):
            hip = hips_mm + side * 75 * way
            knee = (hip + ahead * 380 + side * 70 * way) * (1, 1, 0) + _UP * (min(hip[2], -140) - 30)
            capsules += [
                Capsule(neck + side * 80 * way - _UP * 60, hip, 112 * size, 105 * size, SHIRT),
                Capsule(hip - _UP * 60, knee, 90 * size, 60 * size, TROUSERS),
                Capsule(knee, knee - _UP * 420, 58 * size, 42 * size, TROUSERS),
            ]
        return Solid(capsules, self._textures, 0.03, px_per_mm=0.35)


def _cloth(rng: Rng, plain: bool) -> Picture:
    dims = (TEXTURE_PX, TEXTURE_PX)
    folds = 0.5 + noise(rng, dims, rng.uniform(2, 8), rng.uniform(4, 14)) * rng.uniform(0.01, 0.04 if plain else 0.1)
    if plain or rng.random() < 0.45:
        return tinted(2 * folds, colour(rng, [(1, (170, 240), (0.2, 0.6), (0.3, 0.7))]) if plain else colour(rng))
    return cv2.multiply(any_surface(rng, dims), tinted(folds, NO_TINT), scale=1 / 128)


def _hand(grip: Grip) -> list[Capsule]:
    """A right hand with its wrist at the origin and its fingers towards -y."""
    bones = []
    for (x, y, length), curl in zip(_FINGERS, grip.curls, strict=True):
        joint, splay = np.array([x, y, -abs(x) / 6]), x / 22 * grip.spread
        bones.append(Capsule(np.array([x / 2.6, -8, 0]), joint, 18, 13.5, SKIN))
        for share, bend, radius in zip((0.45, 0.3, 0.22), (0.8, 1.9, 2.5), (10.8, 9.6, 8.6), strict=True):
            flat, down = np.cos(bend * curl), -np.sin(bend * curl)
            start, joint = joint, joint + length * share * np.array([np.sin(splay) * flat, -np.cos(splay) * flat, down])
            bones.append(Capsule(start, joint, radius, radius - 1, SKIN))
        back = np.array([0, down, flat]) * 3.6
        bones.append(Capsule(joint + back, (start + 2 * joint) / 3 + back, 5, 5, NAIL))
    joint = np.array([-14.0, -12, -4])
    for length, out, radius in (
        (48, grip.thumb_out, 18),
        (34, grip.thumb_out * 0.7, 12.5),
        (26, grip.thumb_out - 0.5, 11),
    ):
        start, joint = joint, joint + length * np.array([-np.sin(out), -np.cos(out), -0.2 - grip.curls[0] / 3]) * 0.95
        bones.append(Capsule(start, joint, radius, min(radius - 1.5, 13), SKIN))
    (cp, cr), (sp, sr) = np.cos([grip.pitch, grip.roll]), np.sin([grip.pitch, grip.roll])
    tilt = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]]) @ np.array([[cr, 0, sr], [0, 1, 0], [-sr, 0, cr]])
    return [bone._replace(start_mm=tilt @ bone.start_mm, end_mm=tilt @ bone.end_mm) for bone in bones]
