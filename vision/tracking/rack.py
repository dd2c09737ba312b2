"""Tells whether the coins lie as they are racked for a break."""

import numpy as np

from carromcam.vision.arrays import Matrix, Point, Points
from carromcam.vision.detection.detections import QUEEN, STRIKER
from carromcam.vision.geometry import ORIGIN

ROSETTE_RADII = 6.0  # From the centre: a rosette lies within this, however loose.
FEWEST_PIECES = 9  # Fewer than four coins a colour and the queen can gather on the centre in play.
LOOSEST = 1.4  # Times the spread of touching coins. Higher takes a full rack with many coins unseen for a small one.
FULL_RACK_CHANCE, SMALL_RACK_CHANCE, PARTIAL_RACK_CHANCE, NO_RACK_CHANCE = 0.995, 0.9, 0.1, 0.0005
# Touching discs in a round patch: their mean squared distance from its middle, per disc, in squared spacings.
_PACKED_SPREAD = np.sqrt(3) / (4 * np.pi)


def is_small_rack(coins_mm: Points, queen_mm: Point | None, coin_radius_mm: float) -> bool:
    """Whether these white and black coins are packed round the queen on the centre.

    The queen can pass for the centre spot, so with None a gap of her size in their middle will do.
    """
    if len(coins_mm) + 1 < FEWEST_PIECES:
        return False
    middle_mm = coins_mm.mean(axis=0)
    queen_mm = ORIGIN if queen_mm is None else queen_mm
    pieces_mm = np.vstack([queen_mm, coins_mm])
    nearest_mm = _apart_mm(pieces_mm).min(axis=1)
    spacing_mm = float(np.median(nearest_mm))
    touching = 1.3 * coin_radius_mm < nearest_mm[0] and nearest_mm.max() < 3 * coin_radius_mm
    centred = max(np.hypot(*queen_mm), np.hypot(*(middle_mm - queen_mm))) < 1.5 * coin_radius_mm
    spread = pieces_mm.var(axis=0).sum() / (len(pieces_mm) * spacing_mm**2)
    return bool(touching and centred and spread < LOOSEST * _PACKED_SPREAD)


def _apart_mm(pieces_mm: Points) -> Matrix:
    """The distance from each piece to each of the others; to itself, infinity."""
    apart_mm: Matrix = np.linalg.norm(pieces_mm[:, None] - pieces_mm, axis=2)
    np.fill_diagonal(apart_mm, np.inf)
    return apart_mm


def racked_chance(at_mm: Points, chances: Matrix, coin_radius_mm: float) -> float:
    """The chance that these pieces are racked, however loosely and with a few unseen.

    `chances` has each piece's chance of each kind.
    """
    coins, inside = chances[:, :STRIKER].sum(axis=1), np.hypot(*at_mm.T) < ROSETTE_RADII * coin_radius_mm
    strays = coins[~inside].sum()
    if coins[inside].sum() > 15.5 and strays < 1.5:
        return FULL_RACK_CHANCE
    likely_coins, queens = inside & (coins > 0.5), chances.argmax(axis=1) == QUEEN
    queen_mm = next(iter(at_mm[likely_coins & queens]), None)
    if strays < 0.7 and is_small_rack(at_mm[likely_coins & ~queens], queen_mm, coin_radius_mm):
        return SMALL_RACK_CHANCE
    most_coins_inside = strays < 2.5 and coins[inside].sum() > 12
    return PARTIAL_RACK_CHANCE if most_coins_inside else NO_RACK_CHANCE
