"""One piece with its top, side wall and shadow, drawn in the plane of the bed."""

import cv2
import numpy as np

from carromcam.vision.arrays import Grid, Layers, Point, SoftMask
from carromcam.vision.geometry import ORIGIN, project
from simulator.draw.pieces import FACE_PX, PieceAppearance
from simulator.draw.view import Viewpoint


def seen_at(appearance: PieceAppearance, at_mm: Point, view: Viewpoint, lift_mm: float = 0) -> Point:
    """The middle of the piece's outline in the plane of the bed, which is what a label marks."""
    return project(view.raised(lift_mm + 0.6 * appearance.height_mm), at_mm)


def sprite(
    appearance: PieceAppearance, at_mm: Point, view: Viewpoint, px_per_mm: float, on_edge: bool = False
) -> tuple[Layers, SoftMask]:
    """A square, premultiplied BGRA picture centred on the piece's foot, and its shadow."""
    lean = project(view.raised(appearance.height_mm), at_mm) - at_mm
    cast, radius = view.shadow_per_mm(at_mm) * appearance.height_mm, appearance.radius_mm
    half = int((radius + max(np.abs(lean).max(), np.abs(cast).max() + 5)) * px_per_mm) + 2
    y, x = (np.indices((2 * half + 1,) * 2, np.float32) - half) / np.float32(px_per_mm)
    squash = 2 * radius / appearance.height_mm * 0.8 if on_edge else 1.0

    def outside_mm(to_mm: Point) -> Grid:
        """Distance from the disc swept from the foot to here."""
        dx, dy = float(to_mm[0]), float(to_mm[1])
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        return np.asarray(cv2.magnitude(x - along * dx, (y - along * dy) * squash) - radius)

    alpha = np.clip(0.5 - outside_mm(lean) * px_per_mm, 0, 1)
    u, v = (x - float(lean[0])) / radius, (y - float(lean[1])) / radius * squash
    top = np.clip(0.5 + (1 - cv2.magnitude(u, v)) * radius * px_per_mm, 0, 1)
    face = cv2.GaussianBlur(appearance.face, (0, 0), max(0.3, FACE_PX / 5 / (radius * px_per_mm)))
    scale, middle = FACE_PX / 2 - 1, (FACE_PX - 1) / 2
    face = cv2.remap(face, u * scale + middle, v * scale + middle, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    body = face * top[..., None] + _wall(appearance, x, y, lean, cast) * (1 - top[..., None])
    blur_mm = 1.2 + 2 * view.shadow_softness * appearance.height_mm
    shadow = np.clip(0.55 - outside_mm(cast) / blur_mm, 0, 1) * view.shadow_depth
    contact = np.clip(0.7 - outside_mm(ORIGIN) / 4, 0, 1) * (0.08 + 0.4 * view.shadow_softness)
    layers = np.dstack([body * alpha[..., None], alpha]) * appearance.opacity
    return layers.astype(np.float32), (np.maximum(shadow, contact) * appearance.opacity**3).astype(np.float32)


def _wall(appearance: PieceAppearance, x: Grid, y: Grid, lean_mm: Point, cast_mm: Point) -> Layers:
    """The side that faces the camera: darker at its foot and away from the lamp, with a glint along its bulge."""
    length = float(np.hypot(*lean_mm)) + 1e-6
    (ax, ay), (lx, ly) = (
        (lean_mm / length).tolist(),
        (-cast_mm / (np.hypot(*cast_mm) + appearance.height_mm / 2)).tolist(),
    )
    sideways = np.clip((y * ax - x * ay) / appearance.radius_mm, -1, 1)
    forwards = -np.sqrt(1 - sideways**2)
    height = np.clip((x * ax + y * ay - appearance.radius_mm * forwards) / length, 0, 1)
    facing = forwards * (ax * lx + ay * ly) + sideways * (ax * ly - ay * lx)
    shade = (0.72 + 0.36 * height) * (1 + 0.3 * facing)
    glint = appearance.gloss * np.clip(facing + 0.3, 0, 1) ** 2 * np.clip(height * 2 - 0.8, 0, 1) * 0.7
    return np.asarray(shade[..., None] * appearance.wall.astype(np.float32) + glint[..., None])
