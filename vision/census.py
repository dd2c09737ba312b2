"""The coins on the bed at one moment, named so that they fit a set."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.geometry import Array
from vision.sightings import BLACK, QUEEN, WHITE, face_colours
from vision.stroke import Census
from vision.track import Track

FULL_SET = np.array([WHITE] * 9 + [BLACK] * 9 + [QUEEN])


@dataclass(frozen=True, eq=False)
class Coin:
    track: Track
    at_mm: Array
    kind_logs: Array
    colour: Array | None  # The log of its face's BGR, if it could be seen.


def lying(track: Track, view: Array) -> Coin:
    """The coin that a track is now."""
    face = face_colours(view, track.at_mm[None], np.array([track.radius_mm]))[0]
    return Coin(
        track, track.at_mm, track.kind_evidence(), np.log(face + 15) if track.visible and not track.touched else None
    )


def name_coins(coins: list[Coin]) -> dict[Coin, int]:
    """The likeliest kinds with at most nine, nine and one. A spare coin is what it looks like."""
    kinds = {coin: int(coin.kind_logs[: QUEEN + 1].argmax()) for coin in coins}
    if coins:
        regret = np.array([coin.kind_logs[kinds[coin]] - coin.kind_logs[FULL_SET] for coin in coins])
        spare = np.array([[6.0 if coin.track.visible else 1.0] * len(coins) for coin in coins])
        for row, column in zip(*linear_sum_assignment(np.hstack([regret, spare])), strict=True):
            if column < len(FULL_SET):
                kinds[coins[row]] = int(FULL_SET[column])
    return kinds


def racked(coins: list[Coin], coin_radius_mm: float) -> bool:
    """A rosette, however loose or nudged, and allowing for a coin or two unseen."""
    from_centre = np.array([np.hypot(*coin.at_mm) for coin in coins])
    inside = int((from_centre < 6 * coin_radius_mm).sum())
    return inside >= 16 and len(coins) - inside <= (2 if inside >= 19 else 0)


def census(kinds: dict[Coin, int], coin_radius_mm: float, sure: bool) -> Census:
    if racked(list(kinds), coin_radius_mm):
        return Census(9, 9, 1, racked=True, sure=True)
    white, black, queen = (list(kinds.values()).count(kind) for kind in (WHITE, BLACK, QUEEN))
    return Census(min(white, 9), min(black, 9), min(queen, 1), racked=False, sure=sure)
