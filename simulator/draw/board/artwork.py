"""What is printed on a bed: base lines, arrows, the centre, makers' marks."""

import numpy as np

from carromcam.vision.arrays import Colour
from carromcam.vision.geometry import ORIGIN
from simulator.draw.board.ornaments import decorate, mandala, scrollwork
from simulator.draw.board.pen import Pen, arc, quarter_turned
from simulator.draw.randomness import BRIGHT, DARK, PALE, Palette, Range, Rng, colour, direction, pick
from simulator.draw.shape import Shape

RED_INK: Palette = [(5, (-14, 12), (0.65, 1), (0.6, 1)), (2, (-28, 5), (0.5, 0.95), (0.35, 0.8))]


def print_standard_bed(pen: Pen, shape: Shape) -> None:
    """The regulation markings and an eight-pointed star, in black and red."""
    black, red = np.array([0.1, 0.09, 0.1]), np.array([0.14, 0.12, 0.76])
    inner, end, radius = shape.outer_line_mm - 2 * shape.base_radius_mm, shape.base_end_mm, shape.base_radius_mm
    for side in range(4):
        for y, width in ((shape.outer_line_mm - 2.5, 5.0), (inner, 1.2)):
            pen.line(quarter_turned(np.array([[-end, y], [end, y]]), side), black, width)
        _arrow(pen, side, black, 1.0, (118, 300), (32, 0.8), 8)
    for centre in shape.base_circles_mm():
        pen.clear(centre, radius)
        pen.circle(centre, 12.7, red)
        pen.circle(centre, radius, black, 1.2)
    for ring_mm in (shape.big_circle_mm, shape.big_circle_mm - 7):
        pen.circle(ORIGIN, ring_mm, black, 1.3)
    for k in range(8):
        tip, left, right = (direction(np.pi / 8 * (2 * k + n)) * mm for n, mm in ((0, 76), (-1, 26), (1, 26)))
        pen.fill(np.array([ORIGIN, left, tip]), (black, red)[k % 2])
        pen.line(np.array([left, tip, right]), (black, red)[k % 2], 1.0)
    pen.clear(ORIGIN, radius)
    pen.circle(ORIGIN, radius - 2, red)
    pen.circle(ORIGIN, radius, black, 1.2)


def print_bed(rng: Rng, pen: Pen, shape: Shape, dark_bed: bool, has_circles: bool) -> None:
    """Print random markings on a bed."""
    black = colour(rng, PALE if dark_bed else BRIGHT if rng.random() < 0.06 else DARK)
    red = colour(rng, RED_INK if rng.random() < 0.85 else BRIGHT)
    if rng.random() < 0.1:
        decorate(rng, pen, shape, [black, red, colour(rng, BRIGHT), colour(rng, BRIGHT), colour(rng, PALE)])
    thin_mm = rng.uniform(0.5, 1.8)
    _base_lines(rng, pen, shape, black, thin_mm)
    if has_circles:
        _base_circles(rng, pen, shape, black, red, thin_mm)
    if rng.random() < 0.92:
        _arrows(rng, pen, shape, black, thin_mm)
    _centre(rng, pen, shape, black, red, thin_mm)
    for side in range(4):
        if rng.random() < 0.5:
            spot = quarter_turned(np.array([0, shape.base_mm]), side)
            pen.text(rng, spot, rng.uniform(6, 20), pick(rng, [black, red]), side)
    for _ in range(rng.poisson(0.6)):
        spot, tint = quarter_turned(np.array([0, rng.uniform(110, 330)]), int(rng.integers(4))), colour(rng)
        pen.text(rng, spot, rng.uniform(8, 28), pick(rng, [black, red, tint]), int(rng.integers(4)))
        if rng.random() < 0.5:
            pen.line(spot + rng.uniform(12, 35) * arc(0, rng.uniform(3, 6.3)), red, rng.uniform(1, 6))


def _base_lines(rng: Rng, pen: Pen, shape: Shape, black: Colour, thin_mm: float) -> None:
    thick_mm = rng.uniform(2.5, 7) if rng.random() < 0.8 else thin_mm
    end, outer = shape.base_end_mm, shape.outer_line_mm - thick_mm / 2
    inner = shape.outer_line_mm - 2 * shape.base_radius_mm
    joined = rng.random() < 0.1
    for side in range(4):
        for y, width in ((outer, thick_mm), (inner, thin_mm)):
            reach = y if joined else end
            pen.line(quarter_turned(np.array([[-reach, y], [reach, y]]), side), black, width)


def _base_circles(rng: Rng, pen: Pen, shape: Shape, black: Colour, red: Colour, thin_mm: float) -> None:
    radius, disc = shape.base_radius_mm, rng.uniform(0.62, 1)
    outline = thin_mm if rng.random() < 0.6 else rng.uniform(1.5, 5)
    filled, backed, dotted = rng.random(3) < (0.92, 0.15, 0.1)
    backing = colour(rng, PALE)
    for centre in shape.base_circles_mm():
        if backed:
            pen.circle(centre, radius, backing)
        if filled:
            pen.circle(centre, radius * disc, red)
        if dotted:
            pen.circle(centre, radius * disc * 0.5, black, thin_mm)
        pen.circle(centre, radius - outline / 2, black, outline)
    gap = (shape.base_mm - shape.base_end_mm) / np.sqrt(2) - radius
    for side in range(4 if gap > 2 else 0):
        between = np.full(2, (shape.base_mm + shape.base_end_mm) / 2)
        pen.circle(quarter_turned(between, side), gap, black, thin_mm)


def _arrows(rng: Rng, pen: Pen, shape: Shape, black: Colour, thin_mm: float) -> None:
    ends_mm, head_mm = (rng.uniform(85, 150), shape.outer_line_mm + rng.uniform(0, 50)), rng.uniform(4, 11)
    curl = (rng.uniform(20, 40), rng.uniform(0.3, 1.3)) if rng.random() < 0.85 else None
    for side in range(4):
        _arrow(pen, side, black, thin_mm, ends_mm, curl, head_mm)


def _arrow(
    pen: Pen, side: int, black: Colour, thin_mm: float, ends_mm: Range, curl: tuple[float, float] | None, head_mm: float
) -> None:
    """Draw a corner's arrow. `curl` is the radius of the loop at its inner end, and half its opening in radians."""
    near, far = ends_mm
    strokes = [np.array([[near, near], [far, far]])]
    if curl:
        radius, opening = curl
        loop = near + radius / np.sqrt(2) + radius * arc(np.pi / 4 + opening, 2.25 * np.pi - opening)
    for stroke in [*strokes, loop, loop[::-1]] if curl else [*strokes, strokes[0][::-1]]:
        points = quarter_turned(stroke, side)
        pen.line(points, black, thin_mm)
        back = np.arctan2(*(points[-2] - points[-1])[::-1])
        pen.fill(points[-1] + head_mm * np.array([(0, 0), direction(back - 0.35), direction(back + 0.35)]), black)


def _centre(rng: Rng, pen: Pen, shape: Shape, black: Colour, red: Colour, thin_mm: float) -> None:
    big = shape.big_circle_mm
    inks = [black, red, black, red, colour(rng, BRIGHT), colour(rng, PALE)]
    style = rng.random()
    if style < 0.12:
        pen.circle(ORIGIN, big * rng.uniform(0.6, 1), pick(rng, inks))
    inside = big
    if rng.random() < 0.55:
        band = rng.uniform(4, 18)
        pen.circle(ORIGIN, big - band / 2 - rng.uniform(0, 4), red if rng.random() < 0.85 else black, band)
        inside = big - band - rng.uniform(0, 7)
        pen.circle(ORIGIN, inside, black, thin_mm)
    pen.circle(ORIGIN, big, black, thin_mm * rng.uniform(1, 2))
    if 0.45 < style < 0.92:
        _star(rng, pen, inside, black, red, thin_mm)
    elif style <= 0.45:
        pick(rng, [mandala, scrollwork])(rng, pen, inside, inks, thin_mm)
    spot = shape.base_radius_mm * rng.uniform(0.7, 1.25)
    if rng.random() < 0.6:
        pen.clear(ORIGIN, spot)
    if rng.random() < 0.93:
        pen.circle(ORIGIN, spot * rng.uniform(0.75, 1), red)
    if rng.random() < 0.7:
        pen.circle(ORIGIN, spot, black, rng.uniform(0.6, 2.5))


def _star(rng: Rng, pen: Pen, reach_mm: float, black: Colour, red: Colour, thin_mm: float) -> None:
    points, waist, short = pick(rng, [8, 8, 8, 6, 12, 16]), rng.uniform(18, 42), rng.uniform(0.7, 1) ** 0.5
    solid, twist, half = rng.random() < 0.3, pick(rng, [0, 0, np.pi / 4, np.pi / 4, 0.3]), np.pi / points
    for k in range(points):
        angle, tint = twist + 2 * half * k, red if k % 2 else black
        tip = direction(angle) * reach_mm * (1 if k % 2 else short)
        left, right = direction(angle - half) * waist, direction(angle + half) * waist
        pen.fill(np.array([(0, 0), left, tip, *([right] if solid else [])]), tint)
        pen.line(np.array([left, tip, right]), tint, thin_mm)
