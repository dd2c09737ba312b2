"""What is printed on a bed: base lines, arrows, the centre, makers' marks."""

import cv2
import numpy as np

from simulator.draw.chance import BRIGHT, DARK, PALE, Palette, Rng, colour, direction, ink, pick
from simulator.draw.shape import Shape
from simulator.draw.surfaces import word
from vision.geometry import Array

RED_INK: Palette = [(5, (-14, 12), (0.65, 1), (0.6, 1)), (2, (-28, 5), (0.5, 0.95), (0.35, 0.8))]


class Pen:
    """Draws in board mm on a clear sheet, at twice the size so that thin lines come out smooth."""

    def __init__(self, size_px: int, px_per_mm: float) -> None:
        self._sheet = np.zeros((2 * size_px, 2 * size_px, 4), np.uint8)
        self._scale = 2 * px_per_mm
        self._middle = size_px - 0.5

    def _fixed(self, points_mm: Array) -> Array:
        return np.asarray(np.round((points_mm * self._scale + self._middle) * 16), np.int32)

    def line(self, points_mm: Array, tint: Array, width_mm: float) -> None:
        width = width_mm * self._scale
        paint = ink(tint, min(1, width))
        cv2.polylines(self._sheet, [self._fixed(points_mm)], False, paint, max(1, round(width - 0.4)), shift=4)

    def fill(self, points_mm: Array, tint: Array) -> None:
        cv2.fillPoly(self._sheet, [self._fixed(points_mm)], ink(tint), shift=4)

    def circle(self, centre_mm: Array, radius_mm: float, tint: Array, width_mm: float = 0) -> None:
        """An outline, or with no width a disc."""
        points = centre_mm + radius_mm * _arc(0, 2 * np.pi)
        if width_mm:
            self.line(points, tint, width_mm)
        else:
            self.fill(points, tint)

    def clear(self, centre_mm: Array, radius_mm: float) -> None:
        cv2.fillPoly(self._sheet, [self._fixed(centre_mm + radius_mm * _arc(0, 2 * np.pi))], (0, 0, 0, 0), shift=4)

    def text(self, rng: Rng, centre_mm: Array, height_mm: float, tint: Array, quarter_turns: int) -> None:
        letters: Array = np.zeros((40, 360), np.uint8)
        font = pick(rng, [cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_TRIPLEX, cv2.FONT_HERSHEY_SCRIPT_COMPLEX])
        cv2.putText(letters, word(rng), (2, 30), font, 1.0, (255,), int(rng.integers(1, 4)))
        letters = cv2.dilate(letters, np.ones((pick(rng, [1, 2, 3]),) * 2, np.uint8))
        factor = height_mm * self._scale / 24
        letters = cv2.resize(letters[:, : cv2.boundingRect(letters)[2] + 12], None, fx=factor, fy=factor)
        rows, columns = np.nonzero(np.rot90(letters, quarter_turns) > 110)
        if len(rows):
            x, y = centre_mm * self._scale + self._middle - (columns.mean(), rows.mean())
            last = len(self._sheet) - 1
            self._sheet[np.clip(rows + int(y), 0, last), np.clip(columns + int(x), 0, last)] = ink(tint)

    def sheet(self) -> Array:
        """Premultiplied BGRA bytes."""
        return cv2.resize(self._sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _arc(start: float, end: float) -> Array:
    return direction_each(np.linspace(start, end, 56))


def direction_each(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def quarter_turned(points: Array, turns: int) -> Array:
    return np.asarray(points @ np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns))


def print_bed(rng: Rng, pen: Pen, shape: Shape, dark_bed: bool, has_circles: bool) -> None:
    black = colour(rng, PALE if dark_bed else BRIGHT if rng.random() < 0.06 else DARK)
    red = colour(rng, RED_INK if rng.random() < 0.85 else BRIGHT)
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
            pen.line(spot + rng.uniform(12, 35) * _arc(0, rng.uniform(3, 6.3)), red, rng.uniform(1, 6))


def _base_lines(rng: Rng, pen: Pen, shape: Shape, black: Array, thin_mm: float) -> None:
    thick_mm = rng.uniform(2.5, 7) if rng.random() < 0.8 else thin_mm
    end, outer = shape.base_end_mm, shape.outer_line_mm - thick_mm / 2
    inner = shape.outer_line_mm - 2 * shape.base_radius_mm
    joined = rng.random() < 0.1
    for side in range(4):
        for y, width in ((outer, thick_mm), (inner, thin_mm)):
            reach = y if joined else end
            pen.line(quarter_turned(np.array([[-reach, y], [reach, y]]), side), black, width)


def _base_circles(rng: Rng, pen: Pen, shape: Shape, black: Array, red: Array, thin_mm: float) -> None:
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


def _arrows(rng: Rng, pen: Pen, shape: Shape, black: Array, thin_mm: float) -> None:
    near, far = rng.uniform(85, 135), rng.uniform(shape.outer_line_mm, 315)
    curl, opening, head = rng.uniform(20, 40), rng.uniform(0.3, 1.3), rng.uniform(4, 11)
    curled = rng.random() < 0.88
    loop = near + curl / np.sqrt(2) + curl * _arc(np.pi / 4 + opening, 2.25 * np.pi - opening)
    strokes = [np.array([[near, near], [far, far]]), *([loop, loop[::-1]] if curled else [])]
    for side in range(4):
        for stroke in strokes:
            points = quarter_turned(stroke, side)
            pen.line(points, black, thin_mm)
            back = np.arctan2(*(points[-2] - points[-1])[::-1])
            pen.fill(points[-1] + head * np.array([(0, 0), direction(back - 0.35), direction(back + 0.35)]), black)


def _centre(rng: Rng, pen: Pen, shape: Shape, black: Array, red: Array, thin_mm: float) -> None:
    origin, big = np.zeros(2), shape.big_circle_mm
    inks = [black, red, black, red, colour(rng, BRIGHT), colour(rng, PALE)]
    style = rng.random()
    if style < 0.08:
        pen.circle(origin, big, pick(rng, inks))
    inside = big
    if rng.random() < 0.55:
        band = rng.uniform(4, 18)
        pen.circle(origin, big - band / 2 - rng.uniform(0, 4), red if rng.random() < 0.85 else black, band)
        inside = big - band - rng.uniform(0, 7)
        pen.circle(origin, inside, black, thin_mm)
    pen.circle(origin, big, black, thin_mm * rng.uniform(1, 2))
    if 0.35 < style < 0.9:
        _star(rng, pen, inside, black, red, thin_mm)
    elif style <= 0.35:
        _mandala(rng, pen, inside, inks, thin_mm)
    spot = shape.base_radius_mm * rng.uniform(0.75, 1.2)
    if rng.random() < 0.6:
        pen.clear(origin, spot)
    if rng.random() < 0.93:
        pen.circle(origin, spot * rng.uniform(0.75, 1), red)
    if rng.random() < 0.7:
        pen.circle(origin, spot, black, rng.uniform(0.6, 2.5))


def _star(rng: Rng, pen: Pen, reach_mm: float, black: Array, red: Array, thin_mm: float) -> None:
    points, waist, short = pick(rng, [8, 8, 8, 6, 12, 16]), rng.uniform(18, 42), rng.uniform(0.7, 1) ** 0.5
    solid, twist, half = rng.random() < 0.3, pick(rng, [0, 0, np.pi / 4, np.pi / 4, 0.3]), np.pi / points
    for k in range(points):
        angle, tint = twist + 2 * half * k, red if k % 2 else black
        tip = direction(angle) * reach_mm * (1 if k % 2 else short)
        left, right = direction(angle - half) * waist, direction(angle + half) * waist
        pen.fill(np.array([(0, 0), left, tip, *([right] if solid else [])]), tint)
        pen.line(np.array([left, tip, right]), tint, thin_mm)


def _mandala(rng: Rng, pen: Pen, reach_mm: float, inks: list[Array], thin_mm: float) -> None:
    for _ in range(rng.integers(2, 8)):
        ring, count, tint = rng.uniform(0.25, 0.85) * reach_mm, pick(rng, [6, 8, 12, 16, 24, 32]), pick(rng, inks)
        size, motif = min(reach_mm - ring, ring * np.pi / count * rng.uniform(0.5, 2)), rng.integers(4)
        if rng.random() < 0.6:
            pen.circle(np.zeros(2), ring + size, pick(rng, inks), rng.uniform(0.6, 5))
        for angle in np.arange(count) * 2 * np.pi / count:
            out, along = direction(angle), direction(angle + np.pi / 2) * size * 0.45
            if motif == 0:
                pen.circle(out * ring, min(size, 9), tint)
            elif motif == 1:
                pen.circle(out * ring, size, tint, thin_mm * 1.5)
            else:
                petal = [out * (ring - size), out * ring + along, out * (ring + size), out * ring - along]
                pen.fill(np.array(petal), tint)
