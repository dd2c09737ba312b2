"""What is printed on things that are no carrom board: other games, trays, pictures in frames."""

import numpy as np

from carromcam.vision.arrays import Colour
from carromcam.vision.geometry import ORIGIN
from simulator.draw.board.ornaments import mandala, scrollwork
from simulator.draw.board.pen import Pen, quarter_turned
from simulator.draw.randomness import BRIGHT, DARK, NO_TINT, PALE, Rng, colour, direction, pick
from simulator.draw.surfaces import WOOD

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], float)


def print_other_game(rng: Rng, pen: Pen, half_mm: float) -> None:
    inks = [colour(rng, palette) for palette in (pick(rng, [DARK, WOOD]), PALE, BRIGHT, BRIGHT, BRIGHT, BRIGHT)]
    games = [_chequered, _chequered, _ruled, _ludo, _backgammon, _crokinole, _morris, _pool, _picture]
    if rng.random() < 0.9:
        pick(rng, games)(rng, pen, half_mm * rng.uniform(0.8, 1), inks)


def _chequered(rng: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    """Chess, draughts, or snakes and ladders."""
    count, colours = pick(rng, [(8, 2), (8, 2), (10, 2), (10, 5), (15, 6)])
    step = 2 * half_mm / count
    for row, column in np.ndindex(count, count):
        tint = inks[(row + column) % 2] if colours == 2 else inks[1 + rng.integers(5)]
        pen.fill((_SQUARE + np.array([column, row])) * step - half_mm, tint)
    for _ in range(8 * (colours == 5)):
        pen.line(np.cumsum(rng.normal(0, 70, (4, 2)), axis=0) + rng.normal(0, 130, 2), pick(rng, inks), 12)


def _ruled(rng: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    for at in np.linspace(-half_mm, half_mm, pick(rng, [4, 5, 9, 16, 19])):
        for side in range(2):
            pen.line(quarter_turned(np.array([(at, -half_mm), (at, half_mm)]), side), inks[0], 2)


def _ludo(rng: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    _ruled(rng, pen, half_mm, inks)
    for side, tint in enumerate(inks[2:]):
        pen.fill(quarter_turned((0.2 + 0.8 * _SQUARE) * half_mm, side), tint)
        pen.fill(quarter_turned((0.33 + 0.54 * _SQUARE) * half_mm, side), inks[1])
        pen.fill(quarter_turned(np.array([(0, 0), (-0.2, 0.2), (0.2, 0.2)]) * half_mm, side), tint)
        for home in quarter_turned((0.48 + 0.24 * _SQUARE[:4]) * half_mm, side):
            pen.circle(home, 0.07 * half_mm, tint)


def _backgammon(_: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    for point, side in np.ndindex(12, 2):
        spike = np.array([(point, 12), (point + 1, 12), (point + 0.5, 7)]) * half_mm / 6 - half_mm
        pen.fill(quarter_turned(spike, 2 * side), inks[point % 2 * 2])


def _crokinole(_: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    for share in (0.32, 0.64, 0.96):
        pen.circle(ORIGIN, share * half_mm, inks[0], 3)
    pen.circle(ORIGIN, 20, inks[0])
    for angle in np.arange(8) * np.pi / 4:
        pen.circle(direction(angle) * 0.32 * half_mm, 6, inks[0])


def _morris(_: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    for share in (0.3, 0.6, 0.9):
        pen.line((2 * _SQUARE - 1) * share * half_mm, inks[0], 4)
        for side, along in np.ndindex(4, 2):
            pen.circle(quarter_turned(np.array([along, 1]) * share * half_mm, side), 14, inks[0])
            pen.line(quarter_turned(np.array([(0, 0.3), (0, 0.9)]) * half_mm, side), inks[0], 4)


def _pool(rng: Rng, pen: Pen, half_mm: float, _: list[Colour]) -> None:
    pen.fill((2 * _SQUARE - 1) * 450, colour(rng, [(1, (100, 230), (0.6, 1), (0.3, 0.7))]))
    for x, y in np.ndindex(3, 2):
        pen.circle(np.array([x - 1, 2 * y - 1]) * max(half_mm, 355), 22, 0 * NO_TINT)


def _picture(rng: Rng, pen: Pen, half_mm: float, inks: list[Colour]) -> None:
    """A rug, a tablecloth or a poster."""
    for _ in range(rng.integers(4)):
        pen.line((2 * _SQUARE - 1) * half_mm * rng.uniform(0.6, 1), pick(rng, inks), rng.uniform(3, 40))
    if rng.random() < 0.5:
        pick(rng, [mandala, scrollwork])(rng, pen, half_mm * rng.uniform(0.5, 1), inks, 3)
    for _ in range(rng.integers(8)):
        pen.text(rng, rng.normal(0, 150, 2), rng.uniform(15, 70), pick(rng, inks), 0)
