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


def reality(track: Track) -> float:
    """The log odds that a track is a piece and not print."""
    return 9.0 if track.travelled else max(14 * track.sureness - 3.5, 1.5) + 1.5 * (track.known_kind is not None)


def name_coins(coins: list[Coin]) -> dict[Coin, int]:
    """The likeliest kinds with at most nine, nine and one. What does not fit the set is left out."""
    kinds = {}
    if coins:
        regret = np.array([coin.kind_logs[: QUEEN + 1].max() - coin.kind_logs[FULL_SET] for coin in coins])
        spare = np.array([[reality(coin.track) * (1 if coin.track.visible else 0.5)] * len(coins) for coin in coins])
        for row, column in zip(*linear_sum_assignment(np.hstack([regret, spare])), strict=True):
            if column < len(FULL_SET):
                kinds[coins[row]] = int(FULL_SET[column])
    return kinds


def racked(coins: list[Coin], coin_radius_mm: float) -> bool:
    """A rosette, however loose or nudged, and allowing for a coin or two unseen."""
    outside = outside_rosette(coins, coin_radius_mm)
    inside = len(coins) - len(outside)
    return inside >= 19 or (inside >= 16 and not any(coin.track.travelled for coin in outside))


def outside_rosette(coins: list[Coin], coin_radius_mm: float) -> list[Coin]:
    return [coin for coin in coins if np.hypot(*coin.at_mm) > 6 * coin_radius_mm]


def census(kinds: dict[Coin, int], coin_radius_mm: float, sure: bool) -> Census:
    if racked(list(kinds), coin_radius_mm):
        return Census(9, 9, 1, racked=True, sure=True)
    white, black, queen = (list(kinds.values()).count(kind) for kind in (WHITE, BLACK, QUEEN))
    return Census(min(white, 9), min(black, 9), min(queen, 1), racked=False, sure=sure)
