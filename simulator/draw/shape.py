"""The measurements of one board and its set."""

from dataclasses import dataclass

import numpy as np

from carromcam.vision.arrays import Points
from carromcam.vision.geometry import POCKET_MM
from simulator.draw.randomness import Rng


@dataclass(frozen=True)
class Shape:
    """The measurements of one board and its set, in board mm.

    Every board is scaled to the same pocket centres, so a small one has large coins.
    """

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

    def base_circles_mm(self) -> Points:
        a, b = self.base_end_mm, self.base_mm
        return np.array([(sx * x, sy * y) for x, y in ((a, b), (b, a)) for sx in (-1, 1) for sy in (-1, 1)])


def random_shape(rng: Rng, playable: bool = False, small: bool | None = None) -> Shape:
    """A shape near regulation, or one time in four a small home board's. A playable one's striker fits its pockets."""
    small = rng.random() < 0.25 if small is None else small
    scale = 1.1 + 0.9 * rng.random() ** 1.6 if small else rng.uniform(0.9, 1.1)
    coin = 15.5 * scale
    striker = coin * (rng.uniform(1.2, 1.42) if playable or rng.random() < 0.8 else 1.1 + rng.random() ** 2)
    pocket = striker * rng.uniform(1.08, 1.25) if playable else min(coin * rng.uniform(1.15, 1.8), 44)
    quarter = not playable and rng.random() < 0.12
    cushion = POCKET_MM + pocket + (rng.uniform(0, 7) if rng.random() < 0.25 else 0)
    base_radius = rng.uniform(12, 17.5) * scale ** rng.uniform(0.2, 0.8)
    if not playable and rng.random() < 0.12:
        base_radius = rng.uniform(16, 26)
    inset = rng.uniform(88, 116) * scale ** rng.uniform(0, 0.7)
    outer = cushion - (inset if playable or rng.random() < 0.85 else rng.uniform(62, 135))
    return Shape(
        pocket_radius_mm=pocket,
        cushion_mm=cushion,
        outer_line_mm=outer,
        base_radius_mm=base_radius,
        base_end_mm=outer - base_radius * (1 + rng.uniform(1.45, 2.6)),
        big_circle_mm=rng.uniform(66, 104) * scale ** rng.uniform(0, 0.6),
        frame_width_mm=rng.uniform(22, 115),
        frame_height_mm=rng.uniform(12, 27),
        coin_radius_mm=coin,
        coin_height_mm=rng.uniform(4, 10) * scale if rng.random() < 0.5 else rng.uniform(7, 9) * scale,
        striker_radius_mm=striker,
        quarter_pockets=quarter,
    )
