"""An empty board: its bed, drawn from straight above, and its frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Homography, Layers, Numbers, SoftMask
from carromcam.vision.geometry import project, square_view
from simulator.draw.board.artwork import print_bed, print_standard_bed
from simulator.draw.board.frame import WoodenFrame, draw_frame
from simulator.draw.board.other_games import print_other_game
from simulator.draw.board.pen import Pen, overprint, rounded_square
from simulator.draw.board.pockets import cut_pockets
from simulator.draw.randomness import PALE, Rng, blend, colour, fill, flat, ink, noise, pick
from simulator.draw.shape import Shape
from simulator.draw.surfaces import BEDS, WOOD, any_surface, wood
from simulator.draw.view import Viewpoint


@dataclass(frozen=True)
class BoardPicture:
    """A drawn board with no pieces: its bed from straight above, and its frame."""

    pose: Homography  # Board mm to the pixels of the bed.
    pixels: Picture
    holes: SoftMask  # 1 in the pockets.
    frame: WoodenFrame
    bed_colour: Colour
    has_circles: bool


def draw_board(
    rng: Rng, shape: Shape, view: Viewpoint, px_per_mm: float, worn: bool | None = None, plain: bool = False
) -> BoardPicture:
    """Draw a random board. A `plain` one is a club's: birch, the regulation print and a dark frame."""
    size = round((shape.cushion_mm + 6) * px_per_mm) * 2
    pose, dims = square_view(size, px_per_mm), (size, size)
    bed_colour = np.array([0.55, 0.74, 0.88], np.float32) if plain else colour(rng, BEDS)
    has_circles = plain or rng.random() < 0.93
    pixels, pen = wood(rng, dims, bed_colour, 0.025 if plain else rng.uniform(0, 0.27) ** 2), Pen(size, px_per_mm)
    if plain:
        print_standard_bed(pen, shape)
    else:
        print_bed(rng, pen, shape, bool(bed_colour.max() < 0.46), has_circles)
    sheet = _hand_painted(rng, pen.sheet()) if not plain and rng.random() < 0.1 else pen.sheet()
    pixels = overprint(pixels, sheet, _wear(rng, dims, rng.random() < 0.35 if worn is None else worn))
    if not plain:
        pixels = _with_sheen(rng, _soiled(rng, pixels, shape, pose), view, pose)
    holes = cut_pockets(rng, pixels, shape, pose, view, plain)
    frame = draw_frame(rng, shape, bed_colour, px_per_mm if plain else 0.7 * px_per_mm, plain)
    return BoardPicture(pose, _in_frames_shadow(rng, pixels, frame, view, pose), holes, frame, bed_colour, has_circles)


def draw_other_board(rng: Rng, shape: Shape, view: Viewpoint, px_per_mm: float) -> BoardPicture:
    """Something square in a frame that is no carrom board."""
    size = round((shape.cushion_mm + 6) * px_per_mm) * 2
    pose, dims, bed_colour = square_view(size, px_per_mm), (size, size), colour(rng, BEDS)
    pixels = any_surface(rng, dims) if rng.random() < 0.2 else wood(rng, dims, bed_colour, rng.uniform(0, 0.3) ** 2)
    pen = Pen(size, px_per_mm)
    print_other_game(rng, pen, shape.cushion_mm)
    pixels = _with_sheen(rng, overprint(pixels, pen.sheet(), _wear(rng, dims, rng.random() < 0.2)), view, pose)
    frame = draw_frame(rng, shape, bed_colour, px_per_mm, plain=False)
    return BoardPicture(pose, pixels, np.zeros(dims, np.float32), frame, bed_colour, has_circles=False)


def _hand_painted(rng: Rng, sheet: Layers) -> Picture:
    """The print with lines that wander and circles that are not quite round."""
    dims = sheet.shape[:2]
    drift = [(noise(rng, dims, 8) + 0.4 * noise(rng, dims, 50)) * rng.uniform(0.4, 1.3) for _ in dims]
    places: Numbers = (np.indices(dims) + np.array(drift)).astype(np.float32)
    return cv2.remap(sheet, places[1], places[0], cv2.INTER_LINEAR)


def _wear(rng: Rng, dims: tuple[int, int], worn: bool) -> SoftMask:
    """A map of how much of the print is left."""
    if not worn:
        return np.full(dims, rng.uniform(0.75, 1), np.float32)
    patches = noise(rng, dims, rng.uniform(3, 14)) + 0.7 * noise(rng, dims, rng.uniform(40, 200))
    return np.asarray(np.clip(rng.uniform(0.08, 0.7) * (1 + patches * rng.uniform(0.05, 0.6)), 0, 1))


def _soiled(rng: Rng, pixels: Picture, shape: Shape, pose: Homography) -> Picture:
    """Add powder, which gathers at the cushions and in wiped streaks; and grime, stains, knots and scratches."""
    dims = pixels.shape[:2]
    if rng.random() < 0.4:
        inner = fill(dims, project(pose, rounded_square(shape.cushion_mm - rng.uniform(3, 40), 60)))
        drift = noise(rng, dims, rng.uniform(4, 30)) + noise(rng, dims, *rng.uniform(40, 400, 2)) * rng.uniform(0.2, 1)
        drift += (1 - cv2.blur(inner, (25, 25))) * rng.uniform(0, 4) - rng.uniform(0, 1.8)
        pixels = blend(pixels, flat(dims, colour(rng, PALE)), np.clip(drift * rng.uniform(0.04, 0.28), 0, 0.85))
    if rng.random() < 0.3:
        grime = noise(rng, dims, rng.uniform(3, 16)) + 0.4 * noise(rng, dims, rng.uniform(30, 150))
        pixels = blend(pixels, flat(dims, colour(rng, WOOD) / 2), np.clip(grime * rng.uniform(0.02, 0.14), 0, 0.5))
    marked = pixels.copy()
    for _ in range(rng.poisson(4)):
        x, y = (int(v) for v in rng.uniform(0, dims[0], 2))
        axes, paint = (int(rng.integers(1, 30)), int(rng.integers(0, 8))), colour(rng, pick(rng, [WOOD, WOOD, PALE]))
        cv2.ellipse(marked, (x, y), axes, rng.uniform(0, 180), 0, 360, ink(paint), -1, cv2.LINE_AA)
    if rng.random() < 0.15:
        middle = dims[0] // 2
        cv2.circle(marked, (middle, middle), int(shape.big_circle_mm * pose[0, 0]), ink(colour(rng, BEDS)), -1)
    weight = rng.uniform(0.1, 0.5)
    return cv2.addWeighted(pixels, 1 - weight, marked, weight, 0)


def _with_sheen(rng: Rng, pixels: Picture, view: Viewpoint, pose: Homography) -> Picture:
    """Add the room's reflection in the polish, which pales the print but not the pieces.

    It is strongest from a low camera and on the far side.
    """
    if rng.random() < 0.45:
        return pixels
    y, x = np.mgrid[-1:1:48j, -1:1:48j].astype(np.float32) * np.float32(len(pixels) / 2 / pose[0, 0])
    steepness = np.arctan2(np.hypot(x - view.foot_mm[0], y - view.foot_mm[1]), view.height_mm) / (np.pi / 2)
    sheen = steepness**4 * rng.uniform(0, 1) * (1 + noise(rng, x.shape, rng.uniform(2, 9)) * rng.uniform(0, 0.5))
    if rng.random() < 0.45:  # A lamp's own reflection.
        middle, size_mm = rng.normal(0, pick(rng, [40, 200]), 2), rng.uniform(30, 160, 2)
        sheen += np.exp(-(((x - middle[0]) / size_mm[0]) ** 2) - ((y - middle[1]) / size_mm[1]) ** 2) * rng.uniform(
            0, 1.3
        )
    sheen = cv2.resize(np.clip(sheen, 0, 0.95).astype(np.float32), pixels.shape[:2])
    return blend(pixels, flat(pixels.shape, colour(rng, [(1, (0, 360), (0, 0.1), (0.9, 1))])), sheen)


def _in_frames_shadow(rng: Rng, pixels: Picture, frame: WoodenFrame, view: Viewpoint, pose: Homography) -> Picture:
    cast = frame.inner_mm + frame.height_mm * view.shadow_per_mm(frame.inner_mm) * pick(rng, [1, 1, 1, 2.5])
    lit = cv2.blur(fill(pixels.shape, project(pose, cast)), (1 + 2 * int(rng.integers(1, 9)),) * 2)
    return blend(pixels, np.zeros_like(pixels), (1 - lit) * np.float32(view.shadow_depth))
