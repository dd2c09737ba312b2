"""The opening layout."""

import numpy as np

from scoring.words import Kind
from simulator.draw.chance import direction
from vision.geometry import Array


def rosette(coin_radius_mm: float, angle: float) -> list[tuple[Kind, Array]]:
    """The queen, a ring of 6 and a ring of 12, colours alternating."""
    gap, colours = 2 * coin_radius_mm + 0.2, (Kind.WHITE, Kind.BLACK)
    inner = [(colours[k % 2], direction(angle + k * np.pi / 3) * gap) for k in range(6)]
    outer = [(colours[k % 2], direction(angle + k * np.pi / 6) * gap * (np.sqrt(3) if k % 2 else 2)) for k in range(12)]
    return [(Kind.QUEEN, np.zeros(2)), *inner, *outer]
