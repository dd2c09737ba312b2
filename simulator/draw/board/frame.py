"""The wooden frame: its top, and its walls as one camera sees them."""

from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Homography, Points, SoftMask
from carromcam.vision.geometry import project, square_view
from simulator.draw.board.pen import Pen, overprint, quarter_turned, rounded_square
from simulator.draw.randomness import BRIGHT, DARK, PALE, Rng, blend, colour, fill, flat, ink, noise, pick
from simulator.draw.shape import Shape
from simulator.draw.surfaces import WOOD, wood
from simulator.draw.view import Viewpoint


@dataclass(frozen=True)
class WoodenFrame:
    """A board's frame: the picture of its top, its outlines, and its walls' colours."""

    pose: Homography  # Board mm to the pixels of its top.
    pixels: Picture
    inner_mm: Points  # Its outlines, as polygons.
    outer_mm: Points
    height_mm: float
    depth_mm: float  # How far it reaches below the bed.
    inner_wall: Colour  # Colours.
    outer_wall: Colour

    def draw_walls(self, picture: Picture, view: Viewpoint, pose: Homography) -> SoftMask:
        """Draws the outer walls and then the inner ones, each lit as it faces the lamp. Returns the board's outline."""
        top, bottom = (pose @ view.raised(mm) for mm in (self.height_mm, -self.depth_mm))
        lamp = view.lamp_mm / np.linalg.norm(view.lamp_mm)
        corners = np.concatenate([project(level, self.outer_mm) for level in (top, bottom)]).astype(np.float32)
        hull = cv2.convexHull(corners)[:, 0]
        cv2.fillConvexPoly(picture, np.round(hull).astype(np.int32), ink(self.outer_wall))
        for ring, tint, low, out in (
            (self.outer_mm, self.outer_wall, bottom, 1),
            (self.inner_mm, self.inner_wall, pose, -1),
        ):
            for a, b in zip(ring, np.roll(ring, -1, axis=0), strict=True):
                normal = np.array([a[1] - b[1], b[0] - a[0]]) / max(float(np.hypot(*(b - a))), 1e-6)
                normal *= out * np.sign(normal @ (a + b))
                if normal @ (view.foot_mm - a) > 0:
                    wall = np.concatenate([project(top, [a, b]), project(low, [b, a])])
                    paint = ink(tint * (1 + 0.6 * normal @ lamp[:2]))
                    cv2.fillConvexPoly(picture, np.round(wall * 16).astype(np.int32), paint, cv2.LINE_AA, shift=4)
        return fill(picture.shape, hull)

    def top_mask(self, shape: tuple[int, ...], view: Viewpoint, pose: Homography) -> SoftMask:
        top = pose @ view.raised(self.height_mm)
        return np.asarray(fill(shape, project(top, self.outer_mm)) * (1 - fill(shape, project(top, self.inner_mm))))


def draw_frame(rng: Rng, shape: Shape, bed_colour: Colour, px_per_mm: float, plain: bool) -> WoodenFrame:
    inner, width = shape.cushion_mm, shape.frame_width_mm
    size = round((inner + width + 6) * px_per_mm) * 2
    palette = pick(rng, [DARK, DARK, DARK, DARK, WOOD, WOOD, WOOD, [(1, (0, 360), (0.2, 1), (0.15, 0.9))]])
    tint = colour(rng, palette) if rng.random() < 0.9 else bed_colour * rng.uniform(0.75, 1.05)
    tint = np.array([0.07, 0.1, 0.2]) * rng.uniform(0.8, 1.2) if plain else tint
    pixels = wood(rng, (size, size), tint, 0.1 if plain else rng.uniform(0, 0.2))
    if not plain:
        pixels = _marked(rng, pixels, shape, px_per_mm)
    rounding = rng.uniform(0, 1) * shape.pocket_radius_mm * (not shape.quarter_pockets)
    mean = np.array(cv2.mean(pixels)[:3]) / 255
    bounce = 0.1 if plain else pick(rng, [0, 0.1, 0.25, 0.5, 0.9])  # The bed shows in varnish, and powder clings.
    return WoodenFrame(
        pose=square_view(size, px_per_mm),
        pixels=pixels,
        inner_mm=rounded_square(inner, rounding),
        outer_mm=rounded_square(inner + width, 2 + rng.random() ** 2 * 1.3 * width),
        height_mm=shape.frame_height_mm,
        depth_mm=rng.uniform(5, 45),
        inner_wall=(mean * (1 - bounce) + bed_colour * bounce) * rng.uniform(0.45, 1.05),
        outer_wall=mean * rng.uniform(0.3, 1.1),
    )


def _marked(rng: Rng, pixels: Picture, shape: Shape, px_per_mm: float) -> Picture:
    """Add scuffs and powder, the room's reflection in the varnish, a maker's name and corner caps."""
    dims = len(pixels), pixels.shape[1]
    if rng.random() < 0.5:
        scuffs = noise(rng, dims, rng.uniform(4, 20)) + noise(rng, dims, rng.uniform(30, 200)) * rng.random()
        pixels = blend(pixels, flat(dims, colour(rng, PALE)), np.clip((scuffs - 0.6) * rng.uniform(0, 0.5), 0, 0.8))
    if rng.random() < 0.5:
        shine = np.clip((noise(rng, dims, rng.uniform(2, 9)) + rng.uniform(-0.5, 1)) * rng.uniform(0.03, 0.3), 0, 0.6)
        pixels = blend(pixels, flat(dims, colour(rng, [(1, (0, 360), (0, 0.4), (0.6, 1))])), shine)
    pen, paint = Pen(dims[0], px_per_mm), colour(rng, pick(rng, [PALE, PALE, PALE, BRIGHT, DARK]))
    inner, width = shape.cushion_mm, shape.frame_width_mm
    capped, mitred, bevelled = rng.random(3) < (0.2, 0.2, 0.4)
    cap = inner + width * np.array([[1, 1], [-0.3, 1], [-0.3, 0.5], [0.2, 0.2], [0.5, -0.3], [1, -0.3]])
    for side in range(4):
        if rng.random() < 0.45:
            pen.text(rng, quarter_turned(np.array([0, inner + width / 2]), side), width * 0.4, paint, side)
        if capped:
            pen.fill(quarter_turned(cap, side), paint)
        if mitred:
            pen.line(quarter_turned(np.array([[inner] * 2, [inner + width] * 2]), side), paint, 1.5)
        if bevelled:
            edge = np.array([[-inner, inner + 2], [inner, inner + 2]])
            pen.line(quarter_turned(edge, side), paint * rng.uniform(0.1, 0.8), rng.uniform(1, 6))
    return overprint(pixels, pen.sheet(), np.full(dims, rng.uniform(0.6, 1), np.float32))
