"""The coins on the bed at one moment, named so that they fit a set."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from scoring.words import Coins
from vision.colours import colours_of
from vision.geometry import Array
from vision.rack import has_cluster, is_small_rack
from vision.sightings import BLACK, KINDS, QUEEN, WHITE, normalised
from vision.stroke import Census
from vision.track import Track

PLAIN = 4.5  # A coin at least this real is not one that the net finds and loses by turns.
NO_GAP = 3.0  # Less real than this, a coin in a rosette may be the gap that a lost one leaves.
EXPECTED = 2.5  # In log odds: how much likelier a coin is to be one that was there than one that has come.
COUNTED_SURENESS = 0.55  # A counted coin that was ever this sure stays in the count, however faint it grows.
CENTRE_RADII = 3.2  # A coin that goes back on the centre spot lies this near it, even if the spot is taken.
FULL_SET = np.array([WHITE] * 9 + [BLACK] * 9 + [QUEEN])


@dataclass(frozen=True, eq=False)
class Coin:
    track: Track
    at_mm: Array
    kind_logs: Array
    colour: Array | None  # The log of its face's BGR over the bed's, if it could be seen.
    reality: float  # The log odds that it is a piece and not print.
    time_s: float


def lying(tracks: list[Track], view: Array) -> list[Coin]:
    """The coins that these tracks are now."""
    return [
        Coin(t, t.at_mm, t.kind_evidence(), colour if t.visible and not t.touched else None, reality(t), t.seen_s)
        for t, colour in zip(tracks, colours_of(tracks, view), strict=True)
    ]


def followed(was: Coin, now: Coin) -> bool:
    """One track led from there to here, with no leap to what may be another piece."""
    track = was.track
    strayed = any(b.step.time_s >= was.time_s and np.hypot(*(b.step.at_mm - now.at_mm)) > 40 for b in track.breaks)
    return track is now.track and (track.travelled or not strayed)


def alike(a: Coin, b: Coin) -> bool:
    return bool(np.exp(normalised(a.kind_logs)) @ np.exp(normalised(b.kind_logs)) > 0.3)


def reality(track: Track) -> float:
    """The log odds that a track is a piece and not print."""
    return max(min(14 * track.sureness - 5, 8) + 4 * track.travelled, -1)


def _cost_of_leaving_out(coin: Coin) -> float:
    track = coin.track
    counted = track.known_kind is not None and track.best_sureness >= COUNTED_SURENESS
    return max(coin.reality - 1.2, 3 if counted else -1) * (1 if track.visible else 0.5)


def name_coins(coins: list[Coin], expected: Iterable[int] = ()) -> dict[Coin, int]:
    """The likeliest kinds with at most nine, nine and one. What does not fit the set is left out.

    `expected` are the kinds that the last stroke left: most often they are all still there, and no more.
    """
    kinds = {}
    if coins:
        regret = np.array([coin.kind_logs[: QUEEN + 1].max() - coin.kind_logs[FULL_SET] for coin in coins])
        for kind, number in Counter(expected).items():
            regret[:, np.flatnonzero(kind == FULL_SET)[:number]] -= EXPECTED
        spare = np.array([[_cost_of_leaving_out(coin)] * len(coins) for coin in coins])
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


def near_centre_spot(coin: Coin, coin_radius_mm: float) -> bool:
    return bool(np.hypot(*coin.at_mm) < CENTRE_RADII * coin_radius_mm)


def rack_of(kinds: dict[Coin, int], moment_racked: bool, last_left: Iterable[Coin], radius_mm: float) -> Coins | None:
    """The coins seen in a rack. `last_left` are those that the last stroke left, if it touched any.

    What is left of a full set can look like a small one. So no plain coin may lie elsewhere, and few where they lay.
    """
    outside = outside_rosette(list(kinds), radius_mm)
    coins = [coin for coin, kind in kinds.items() if kind != QUEEN and coin not in outside]
    if moment_racked:
        return _by_colour([kinds[coin] for coin in coins if coin.reality > NO_GAP])
    stayed = sum(any(np.hypot(*(was.at_mm - coin.at_mm)) < 4 for coin in coins) for was in last_left)
    if any(coin.reality > PLAIN or coin.track.travelled for coin in outside) or stayed > len(coins) / 2:
        return None
    queen_mm = next((coin.at_mm for coin, kind in kinds.items() if kind == QUEEN and coin not in outside), None)
    packed = is_small_rack(_places_mm(coins), queen_mm, radius_mm)
    return _by_colour([kinds[coin] for coin in coins]) if packed else None


def _by_colour(kinds: list[int]) -> Coins:
    return Coins(kinds.count(WHITE), kinds.count(BLACK))


def _places_mm(coins: Iterable[Coin]) -> Array:
    return np.reshape([coin.at_mm for coin in coins], (-1, 2))


def missing_from_rosette(kinds: dict[Coin, int]) -> list[int]:
    """What a full set has beyond the coins that were seen."""
    return list((Counter(FULL_SET.tolist()) - Counter(kinds.values())).elements())


def is_new(coin: Coin, others: Iterable[Coin]) -> bool:
    """None of the others lay at its place."""
    return all(np.hypot(*(coin.at_mm - other.at_mm)) > 12 for other in others)


def census(
    kinds: dict[Coin, int], in_rosette: bool, sure: bool, last_left: dict[Coin, int], radius_mm: float
) -> Census:
    if in_rosette:
        return Census(9, 9, 1, racked=True, sure=True)

    def only_in(these: dict[Coin, int], those: dict[Coin, int], kind: int) -> int:
        plain = (coin for coin, its_kind in these.items() if its_kind == kind and coin.reality > PLAIN)
        return sum(is_new(coin, those) for coin in plain)

    white, black, queen = (list(kinds.values()).count(kind) for kind in (WHITE, BLACK, QUEEN))
    gained = [only_in(kinds, last_left, kind) - only_in(last_left, kinds, kind) for kind in (WHITE, BLACK, QUEEN)]
    faint = sum(coin.reality < PLAIN for coin in kinds)
    centred = frozenset(
        KINDS[kind] for coin, kind in kinds.items() if near_centre_spot(coin, radius_mm) and is_new(coin, last_left)
    )
    came, clustered = (gained[0], gained[1], gained[2]), has_cluster(_places_mm(kinds), radius_mm)
    return Census(white, black, queen, False, sure, faint, came, centred, clustered=clustered)
