"""The measurements of one board and its set."""

from dataclasses import dataclass

import numpy as np

from simulator.draw.chance import Rng
from vision.geometry import POCKET_MM, Array


@dataclass(frozen=True)
class Shape:
    """Lengths in board mm. Every board is scaled to the same pocket centres, so a small one has large coins."""

    pocket_radius_mm: float = 22.25
    cushion_mm: float = 369.0  # From the centre, as are the base lines.
    outer_line_mm: float = 267.5
    base_radius_mm: float = 15.9
    base_end_mm: float = 219.0  # From the middle of a base line to the centre of its end circle.
    big_circle_mm: float = 85.0
    frame_width_mm: float = 70.0
    frame_height_mm: float = 22.0
    coin_radius_mm: float = 15.5
    coin_height_mm: float = 8.0
    striker_radius_mm: float = 20.4
    quarter_pockets: bool = False  # Cut out of the corner, not drilled.

    @property
    def base_mm(self) -> float:
        """From the centre to midway between the two base lines."""
        return self.outer_line_mm - self.base_radius_mm

    def base_circles_mm(self) -> Array:
        a, b = self.base_end_mm, self.base_mm
        return np.array([(sx * x, sy * y) for x, y in ((a, b), (b, a)) for sx in (-1, 1) for sy in (-1, 1)])


def random_shape(rng: Rng, playable: bool = False) -> Shape:
    """Mostly near regulation; one in five is a small home board. A playable one's striker fits its pockets."""
    small = rng.uniform(1.1, 1.45) if rng.random() < 0.2 else rng.uniform(0.92, 1.1)
    coin = 15.5 * small
    striker = coin * (rng.uniform(1.22, 1.42) if playable or rng.random() < 0.85 else rng.uniform(1.42, 2.15))
    pocket = striker * rng.uniform(1.08, 1.25) if playable else coin * rng.uniform(1.25, 1.8)
    quarter = not playable and rng.random() < 0.14
    cushion = POCKET_MM + pocket + (rng.uniform(0, 7) if rng.random() < 0.25 else 0)
    base_radius = rng.uniform(13, 17.5) * small if playable or rng.random() < 0.85 else rng.uniform(16, 25)
    outer = cushion - rng.uniform(88, 116) * small ** rng.uniform(0.3, 1)
    return Shape(
        pocket_radius_mm=pocket,
        cushion_mm=cushion,
        outer_line_mm=outer,
        base_radius_mm=base_radius,
        base_end_mm=outer - base_radius * (1 + rng.uniform(1.45, 2.5)),
        big_circle_mm=rng.uniform(68, 102) * small**0.5,
        frame_width_mm=rng.uniform(22, 105),
        frame_height_mm=rng.uniform(12, 27),
        coin_radius_mm=coin,
        coin_height_mm=rng.uniform(4, 10) * small,
        striker_radius_mm=striker,
        quarter_pockets=quarter,
    )
