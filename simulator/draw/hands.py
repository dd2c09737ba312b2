"""Arms, heads and other things that come between the camera and the bed."""

from dataclasses import dataclass

import cv2
import numpy as np

from simulator.draw.chance import DARK, Palette, Rng, colour, direction, noise, pick
from simulator.draw.surfaces import any_surface
from vision.geometry import Array, shift

PX_PER_MM = 0.6
SKINS: Palette = [
    (3, (12, 30), (0.22, 0.5), (0.7, 0.98)),
    (4, (12, 28), (0.4, 0.68), (0.42, 0.8)),
    (3, (8, 26), (0.4, 0.7), (0.16, 0.45)),
    (1, (-5, 15), (0.2, 0.45), (0.45, 0.9)),
]


@dataclass(frozen=True)
class Cutout:
    """Premultiplied BGRA. In its own mm the fingertip, or a head's middle, is the origin; the body lies along +y."""

    pixels: Array
    to_mm: Array


def _cutout(albedo: Array, mask: Array, shade: Array, origin_px: tuple[float, float]) -> Cutout:
    alpha = cv2.GaussianBlur(mask * np.float32(1 / 255), (0, 0), 0.6)
    pixels = np.dstack([albedo * (shade * alpha)[..., None], alpha]).astype(np.float32)
    return Cutout(pixels, np.diag([1 / PX_PER_MM, 1 / PX_PER_MM, 1]) @ shift(-origin_px[0], -origin_px[1]))


def _rounded(rng: Rng, mask: Array, depth_px: float) -> Array:
    """Shading that makes a flat outline look solid."""
    inside = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / depth_px, 1)
    height = cv2.GaussianBlur(np.sqrt(inside * (2 - inside)), (0, 0), 1.2)
    lamp = direction(rng.uniform(0, 2 * np.pi)) * rng.uniform(0, 0.35) * depth_px
    side = np.gradient(height, axis=1) * float(lamp[0]) + np.gradient(height, axis=0) * float(lamp[1])
    return np.asarray(1 + (height - 1) * rng.uniform(0.1, 0.65) + np.clip(side, -0.3, 0.3))


def draw_arm(rng: Rng, pointing: bool | None = None, skin: Array | None = None) -> Cutout:
    """A hand, open, curled or with one finger out, and its arm."""
    dims, size = (620, 150), rng.uniform(0.8, 1.15) * PX_PER_MM
    pointing = rng.random() < 0.4 if pointing is None else pointing
    mask, creases, nails = (np.zeros(dims, np.uint8) for _ in range(3))

    def px(point_mm: Array) -> tuple[int, int]:
        return int(75 + point_mm[0] * size), int(70 + point_mm[1] * size)

    def limb(start: Array, end: Array, start_mm: float, end_mm: float, edged: bool = False) -> None:
        steps = np.linspace(0, 1, int(np.hypot(*(end - start)) / 4) + 2)
        discs = [(px(start + (end - start) * t), round((start_mm + (end_mm - start_mm) * t) * size / 2)) for t in steps]
        for centre, radius in discs[len(discs) // 3 :] if edged else []:
            cv2.circle(creases, centre, radius + 1, (255,), -1)
        for centre, radius in discs:
            cv2.circle(mask, centre, radius, (255,), -1)
            cv2.circle(creases, centre, max(radius - 1, 1), (0,), -1)

    wrist, elbow = np.array([0.0, 85]), np.array([rng.uniform(-35, 35), 340])
    limb(np.array([0.0, 20]), wrist, rng.uniform(72, 90), 56)
    limb(wrist, elbow, 54, rng.uniform(70, 95))
    limb(elbow, np.array([0.0, 1000]), 85, 115)
    spread, curl, tips = rng.uniform(0, 0.28), rng.uniform(0.3, 1), []
    roots = [(30, -2, 68), (11, -10, 84), (-29, -8, 84), (-10, -14, 92), (-34, 50, 78)]
    for finger, (x, y, length) in enumerate(roots):
        reach = 1 if pointing and finger == 2 else rng.uniform(0.2, 0.5) if pointing else curl * rng.uniform(0.75, 1.1)
        heading = -np.pi / 2 + (-rng.uniform(0.1, 0.9) if finger == 4 else x / 20 * spread + rng.normal(0, 0.07))
        reach = max(reach, 0.7) if finger == 4 else reach
        root = np.array([x, y], float)
        joint = root + direction(heading) * length * reach * 0.55
        tip = joint + direction(heading + rng.normal(0.5 * (finger == 4), 0.2)) * length * reach * 0.45
        limb(root, joint, 30 if finger == 4 else 22, 20, edged=True)
        limb(joint, tip, 20, 17, edged=True)
        if reach > 0.6:
            cv2.circle(nails, px(tip), 3, (255,), -1)
        tips.append(tip)
    shade = _rounded(rng, mask, rng.uniform(7, 22)) - cv2.GaussianBlur(creases / 255, (0, 0), 1) * rng.uniform(0.2, 0.8)
    shade += (noise(rng, dims, 14, 40) + noise(rng, dims, 60, 200) * 0.6) * rng.uniform(0.01, 0.07)
    shade += noise(rng, dims, 30, 22) * rng.uniform(0, 0.07) + rng.uniform(0, 0.15)  # Tendons, and sheen.
    albedo = (colour(rng, SKINS) if skin is None else skin) * (
        1 + noise(rng, dims, 5, 16)[..., None] * np.array([0.04, 0.04, 0.01], np.float32)
    )
    albedo += (nails / 255 * rng.uniform(0, 0.2))[..., None]
    for chance, start, rows_px in (
        (0.4, rng.uniform(120, 330), 620),
        (0.25, rng.uniform(110, 140), rng.uniform(4, 18)),
    ):
        if rng.random() < chance:  # A sleeve, then a watch or bangle.
            rows = slice(int(start), int(start + rows_px))
            albedo[rows] = any_surface(rng, dims)[rows] / 255
    return _cutout(albedo, mask, shade, px(min(tips, key=lambda tip: tip[1]) - (0, 8)))


def draw_head(rng: Rng) -> Cutout:
    """A head and shoulders from above."""
    dims = (260, 320)
    mask, hair = np.zeros(dims, np.uint8), np.zeros(dims, np.uint8)
    cv2.ellipse(mask, (160, 165), (int(rng.uniform(115, 150)), int(rng.uniform(55, 85))), 0, 0, 360, (255,), -1)
    cv2.ellipse(hair, (160, 80), (int(rng.uniform(48, 66)), int(rng.uniform(60, 76))), 0, 0, 360, (255,), -1)
    strands = 1 + noise(rng, dims, 160, 20)[..., None] * rng.uniform(0, 0.3)
    tint = colour(rng, pick(rng, [DARK, DARK, SKINS, [(1, (20, 50), (0, 0.5), (0.3, 0.9))]]))
    albedo = np.where(hair[..., None], strands * tint, any_surface(rng, dims) / 255)
    shade = np.where(hair, _rounded(rng, hair, 40), _rounded(rng, mask, 40))
    return _cutout(albedo, mask | hair, shade, (160, 80))


def draw_thing(rng: Rng) -> Cutout:
    """Anything else: a phone, a cloth, a cable, a powder tin."""
    dims = (160, 160)
    mask = np.zeros(dims, np.uint8)
    for _ in range(rng.integers(1, 4)):
        points = rng.integers(10, 150, (int(rng.integers(3, 6)), 2)).astype(np.int32)
        if rng.random() < 0.5:
            cv2.fillPoly(mask, [cv2.convexHull(points)], (255,))
        else:
            cv2.polylines(mask, [points], False, (255,), int(rng.integers(1, 9)))
    albedo = any_surface(rng, dims) / 255 * rng.uniform(0.2, 1)
    return _cutout(albedo, mask, _rounded(rng, mask, 6), (80, 80))
