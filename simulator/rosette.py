"""The opening layout."""

import numpy as np

from carromcam.scoring.terms import FULL_SET, Coins, Kind
from carromcam.vision.arrays import Point
from carromcam.vision.geometry import ORIGIN
from simulator.draw.randomness import direction


def rosette(coin_radius_mm: float, angle: float, coins: Coins = FULL_SET) -> list[tuple[Kind, Point]]:
    """The queen, a ring of 6 and a ring of 12, colours alternating. A smaller set fills the nearest places."""
    gap, colours = 2 * coin_radius_mm + 0.2, (Kind.WHITE, Kind.BLACK)
    inner = [(colours[k % 2], direction(angle + k * np.pi / 3) * gap) for k in range(6)]
    outer = [(colours[k % 2], direction(angle + k * np.pi / 6) * gap * (np.sqrt(3) if k % 2 else 2)) for k in range(12)]
    if coins != FULL_SET:
        places = [at for _, at in (*inner, *outer[1::2], *outer[::2])]
        kinds = [kind for k in range(max(coins)) for kind, number in zip(colours, coins, strict=True) if k < number]
        return [(Kind.QUEEN, ORIGIN), *zip(kinds, places, strict=False)]
    return [(Kind.QUEEN, ORIGIN), *inner, *outer]
