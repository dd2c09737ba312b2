"""An empty board, drawn in the plane of its bed."""

from dataclasses import dataclass

import cv2
import numpy as np

from simulator.draw.artwork import Pen, print_bed, quarter_turned
from simulator.draw.chance import BRIGHT, DARK, PALE, Palette, Rng, blend, colour, flat, ink, noise, pick, tinted
from simulator.draw.shape import Shape
from simulator.draw.surfaces import WOOD, any_surface, pattern, wood
from simulator.draw.view import Viewpoint
from vision.geometry import POCKETS_MM, Array, project, square_view

REACH_MM = 500  # The drawing covers this far from the centre.
BEDS: Palette = [
    (10, (22, 48), (0.2, 0.6), (0.65, 0.98)),
    (3, (8, 32), (0.12, 0.4), (0.65, 0.95)),
    (2, (24, 50), (0.55, 0.9), (0.55, 0.95)),
    (1.5, (20, 70), (0, 0.22), (0.55, 0.97)),
    (1.5, (0, 360), (0.2, 0.8), (0.5, 0.95)),
    (0.3, (0, 360), (0.2, 0.8), (0.25, 0.45)),
]


@dataclass(frozen=True)
class BoardPicture:
    pose: Array  # Board mm to this drawing's pixels.
    pixels: Array
    outline: Array  # 1 on the board, frame included.
    frame: Array  # 1 on the frame's top, which hides what lies close behind it.
    holes: Array  # 1 in the pockets.
    bed_colour: Array
    has_circles: bool


def draw_board(rng: Rng, shape: Shape, view: Viewpoint, px_per_mm: float, worn: bool | None = None) -> BoardPicture:
    size = round(REACH_MM * px_per_mm) * 2
    pose, dims = square_view(size, px_per_mm), (size, size)
    bed_colour, has_circles = colour(rng, BEDS), rng.random() < 0.92
    pixels = wood(rng, dims, bed_colour, rng.uniform(0, 0.27) ** 2)
    pen = Pen(size, px_per_mm)
    print_bed(rng, pen, shape, bool(bed_colour.max() < 0.46), has_circles)
    pixels = _overprint(pixels, pen.sheet(), _wear(rng, dims, rng.random() < 0.25 if worn is None else worn))
    pixels = _soil(rng, pixels, shape, pose)
    holes = _holes(shape, pose, dims)
    _sink_pockets(rng, pixels, holes, shape, pose, view)

    rounding = rng.uniform(0, 1) * shape.pocket_radius_mm * (not shape.quarter_pockets)
    foot = _rounded_square(shape.cushion_mm, rounding)
    rim = _rounded_square(shape.cushion_mm + shape.frame_width_mm, rng.uniform(2, 1.3 * shape.frame_width_mm))
    raised = pose @ view.raised(shape.frame_height_mm)
    opening = _mask(raised, foot, dims)
    top = _mask(raised, rim, dims)
    outline = np.maximum(top, _mask(pose @ view.raised(-rng.uniform(5, 30)), rim, dims))
    frame_pixels = _frame(rng, shape, dims, px_per_mm)
    cast = shape.frame_height_mm * view.shadow_per_mm * pick(rng, [1, 1, 1, 2.5])
    lit = cv2.blur(_mask(pose, foot + cast, dims), (1 + 2 * int(rng.integers(1, 9)),) * 2)
    pixels = blend(pixels, np.zeros_like(pixels), (1 - lit) * view.shadow_depth)
    wall = frame_pixels if rng.random() < 0.75 else flat(dims, bed_colour)
    pixels = blend(cv2.convertScaleAbs(wall, alpha=rng.uniform(0.35, 1.1)), pixels, _mask(pose, foot, dims))
    frame = top * (1 - opening)
    lift = (raised @ np.linalg.inv(pose))[:2]
    pixels = blend(pixels, cv2.warpAffine(frame_pixels, lift, dims, borderMode=cv2.BORDER_REPLICATE), frame)
    return BoardPicture(pose, pixels, outline, frame, holes, bed_colour, has_circles)


def _mask(pose: Array, polygon_mm: Array, dims: tuple[int, int]) -> Array:
    mask = np.zeros(dims, np.uint8)
    cv2.fillPoly(mask, [np.round(project(pose, polygon_mm) * 16).astype(np.int32)], (255,), cv2.LINE_AA, shift=4)
    return mask * np.float32(1 / 255)


def _rounded_square(half_mm: float, radius_mm: float) -> Array:
    angles = np.linspace(np.pi / 2, 0, 10)
    corner = half_mm - radius_mm + radius_mm * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.concatenate([quarter_turned(corner, side) for side in range(4)])


def _wear(rng: Rng, dims: tuple[int, int], worn: bool) -> Array:
    """How much of the print is left."""
    if not worn:
        return np.full(dims, rng.uniform(0.8, 1), np.float32)
    patches = noise(rng, dims, rng.uniform(3, 14)) + 0.7 * noise(rng, dims, rng.uniform(40, 200))
    return np.asarray(np.clip(rng.uniform(0.08, 0.7) * (1 + patches * rng.uniform(0.1, 0.7)), 0, 1))


def _overprint(pixels: Array, sheet: Array, strength: Array) -> Array:
    clear = cv2.cvtColor(255 - sheet[..., 3], cv2.COLOR_GRAY2BGR)
    printed = cv2.add(cv2.multiply(pixels, clear, scale=1 / 255), cv2.cvtColor(sheet, cv2.COLOR_BGRA2BGR))
    return blend(pixels, printed, strength)


def _soil(rng: Rng, pixels: Array, shape: Shape, pose: Array) -> Array:
    """Powder, which gathers at the cushions; stains, knots and scratches."""
    dims = pixels.shape[:2]
    if rng.random() < 0.35:
        edge = 1 - cv2.blur(_mask(pose, _rounded_square(shape.cushion_mm - rng.uniform(5, 40), 40), dims), (25, 25))
        drift = noise(rng, dims, rng.uniform(4, 30)) + noise(rng, dims, rng.uniform(80, 400)) * rng.uniform(0.2, 1)
        powder = (drift + edge * rng.uniform(0, 2) - rng.uniform(0, 1.8)) * rng.uniform(0.05, 0.3)
        pixels = blend(pixels, flat(dims, colour(rng, PALE)), np.clip(powder, 0, 0.85))
    marked = pixels.copy()
    for _ in range(rng.poisson(3)):
        x, y = (int(v) for v in rng.uniform(0, dims[0], 2))
        axes = (int(rng.integers(1, 30)), int(rng.integers(0, 6)))
        cv2.ellipse(marked, (x, y), axes, rng.uniform(0, 180), 0, 360, ink(colour(rng, WOOD)), -1, cv2.LINE_AA)
    if rng.random() < 0.15:
        middle = dims[0] // 2
        cv2.circle(marked, (middle, middle), int(shape.big_circle_mm * pose[0, 0]), ink(colour(rng, BEDS)), -1)
    weight = rng.uniform(0.1, 0.5)
    return cv2.addWeighted(pixels, 1 - weight, marked, weight, 0)


def _holes(shape: Shape, pose: Array, dims: tuple[int, int]) -> Array:
    holes = np.zeros(dims, np.uint8)
    radius = shape.pocket_radius_mm
    centres = POCKETS_MM
    if shape.quarter_pockets:
        centres, radius = np.sign(POCKETS_MM) * shape.cushion_mm, 2.3 * radius
    for x, y in np.round(project(pose, centres) * 16):
        cv2.circle(holes, (int(x), int(y)), int(radius * pose[0, 0] * 16), (255,), -1, cv2.LINE_AA, shift=4)
    return holes * np.float32(1 / 255)


def _sink_pockets(rng: Rng, pixels: Array, holes: Array, shape: Shape, pose: Array, view: Viewpoint) -> None:
    """Each pocket shows a net, a cup or the floor, and on its far side the edge of the plywood."""
    tint = colour(rng, pick(rng, [DARK, DARK, BRIGHT, BRIGHT, PALE, WOOD, BEDS]))
    style, half = rng.random(), int(1.7 * shape.pocket_radius_mm * pose[0, 0]) + 6
    net_colour, cell, depth = colour(rng), rng.uniform(3, 11), rng.uniform(0, 1)
    for centre in POCKETS_MM:
        x, y = np.round(project(pose, centre)).astype(int)
        box = np.s_[y - half : y + half, x - half : x + half]
        hole = holes[box]
        inside = tinted(1 + noise(rng, hole.shape, rng.uniform(4, 30)) * rng.uniform(0, 0.3), tint)
        if style < 0.15:
            inside = any_surface(rng, hole.shape)
        elif style > 0.78:  # Pale string over whatever is below.
            gaps = np.clip(np.abs(noise(rng, hole.shape, 2 * half / cell)) * 4 - rng.uniform(1, 4), 0, 1)
            inside = blend(flat(hole.shape, colour(rng, pick(rng, [PALE, BEDS])) * rng.uniform(0.5, 1)), inside, gaps)
        elif style < 0.45:
            inside = cv2.addWeighted(inside, 0.6, pattern(rng, hole.shape, cell), 0.4, 0)
        elif style < 0.65:
            threads = np.abs(noise(rng, hole.shape, 2 * half / cell)) < 0.25
            inside = blend(inside, flat(hole.shape, net_colour), threads * 0.8)
        drop = (project(view.raised(-9), centre) - centre) * pose[0, 0]
        below = cv2.warpAffine(hole, np.array([[1, 0, drop[0]], [0, 1, drop[1]]]), hole.shape)
        inside = blend(cv2.convertScaleAbs(pixels[box], alpha=0.5), inside, below)
        inside = blend(inside, np.zeros_like(inside), (1 - cv2.blur(hole, (half // 2,) * 2)) * depth)
        if rng.random() < 0.4:  # The lamp reaches only part of the way in.
            shade = np.clip(noise(rng, hole.shape, 2) * rng.uniform(1, 8) + 0.5, 0, 1) * rng.uniform(0.4, 0.9)
            inside = blend(inside, np.zeros_like(inside), shade)
        pixels[box] = blend(pixels[box], inside, hole)


def _frame(rng: Rng, shape: Shape, dims: tuple[int, int], px_per_mm: float) -> Array:
    palette = pick(rng, [DARK, DARK, DARK, WOOD, WOOD, WOOD, [(1, (0, 360), (0.2, 1), (0.15, 0.9))]])
    pixels = wood(rng, dims, colour(rng, palette), rng.uniform(0, 0.2))
    if rng.random() < 0.5:
        scuffs = noise(rng, dims, rng.uniform(4, 20)) + noise(rng, dims, rng.uniform(30, 200)) * rng.random()
        pixels = blend(pixels, flat(dims, colour(rng, PALE)), np.clip((scuffs - 0.6) * rng.uniform(0, 0.5), 0, 0.8))
    pen, paint = Pen(dims[0], px_per_mm), colour(rng, PALE if rng.random() < 0.8 else BRIGHT)
    inner, width = shape.cushion_mm, shape.frame_width_mm
    capped, mitred, bevelled = rng.random(3) < (0.2, 0.2, 0.4)
    cap = inner + width * np.array([[1, 1], [-0.3, 1], [-0.3, 0.5], [0.2, 0.2], [0.5, -0.3], [1, -0.3]])
    for side in range(4):
        if rng.random() < 0.4:
            pen.text(rng, quarter_turned(np.array([0, inner + width / 2]), side), width * 0.4, paint, side)
        if capped:
            pen.fill(quarter_turned(cap, side), paint)
        if mitred:
            pen.line(quarter_turned(np.array([[inner] * 2, [inner + width] * 2]), side), paint, 1.5)
        if bevelled:
            edge = np.array([[-inner, inner + 3], [inner, inner + 3]])
            pen.line(quarter_turned(edge, side), paint * rng.uniform(0.1, 0.8), rng.uniform(1, 6))
    return _overprint(pixels, pen.sheet(), np.full(dims, rng.uniform(0.6, 1), np.float32))
