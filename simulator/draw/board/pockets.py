"""The pockets, and what shows in them."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, SoftMask
from carromcam.vision.geometry import POCKETS_MM, project
from simulator.draw.board.pen import arc
from simulator.draw.randomness import BRIGHT, DARK, PALE, Rng, blend, colour, fill, flat, noise, pick, tinted
from simulator.draw.shape import Shape
from simulator.draw.surfaces import BEDS, WOOD, any_surface, pattern
from simulator.draw.view import Viewpoint


def cut_pockets(rng: Rng, pixels: Picture, shape: Shape, pose: Homography, view: Viewpoint, plain: bool) -> SoftMask:
    """Draws each with a net, a cup or the floor in it, and the plywood's edge on its far side. Returns their mask."""
    tint = colour(rng, DARK if plain else pick(rng, [DARK, DARK, DARK, BRIGHT, BRIGHT, PALE, WOOD, BEDS]))
    style, half = 0.7 if plain else rng.random(), int(1.7 * shape.pocket_radius_mm * pose[0, 0]) + 6
    net_colour, cell, depth, ply_mm = colour(rng), rng.uniform(3, 11), rng.uniform(0, 1), rng.uniform(4, 16)
    holes, ply_shade = np.zeros_like(pixels[..., 0], np.float32), rng.uniform(0.15, 0.85)
    for centre in POCKETS_MM:
        middle, radius = centre, shape.pocket_radius_mm
        if shape.quarter_pockets:
            middle, radius = np.sign(centre) * shape.cushion_mm, 2.3 * radius
        left, top = np.maximum(np.round(project(pose, centre)).astype(int) - half, 0)
        box = np.s_[top : top + 2 * half, left : left + 2 * half]
        size, lip = holes[box].shape, middle + radius * arc(0, 2 * np.pi)
        hole = holes[box] = fill(size, project(pose, lip) - (left, top))
        inside = tinted(1 + noise(rng, size, rng.uniform(4, 30)) * rng.uniform(0, 0.3), tint)
        if style < 0.15:
            inside = any_surface(rng, size)
        elif style > 0.78:  # Pale string over whatever is below.
            gaps = np.clip(np.abs(noise(rng, size, 2 * half / cell)) * 4 - rng.uniform(1, 4), 0, 1)
            inside = blend(flat(size, colour(rng, pick(rng, [PALE, BEDS])) * rng.uniform(0.5, 1)), inside, gaps)
        elif style < 0.35:
            inside = cv2.addWeighted(inside, 0.6, pattern(rng, size, cell), 0.4, 0)
        elif style < 0.55:
            threads = np.abs(noise(rng, size, 2 * half / cell)) < 0.25
            inside = blend(inside, flat(size, net_colour), threads * 0.8)
        below = fill(size, project(pose @ view.raised(-ply_mm), lip) - (left, top))
        inside = blend(cv2.convertScaleAbs(pixels[box], alpha=ply_shade), inside, below)
        inside = blend(inside, np.zeros_like(inside), (1 - cv2.blur(hole, (half // 2,) * 2)) * depth)
        if rng.random() < 0.4:  # The lamp reaches only part of the way in.
            shade = np.clip(noise(rng, size, 2) * rng.uniform(1, 8) + 0.5, 0, 1) * rng.uniform(0.4, 0.9)
            inside = blend(inside, np.zeros_like(inside), shade)
        pixels[box] = blend(pixels[box], inside, hole)
    return holes
