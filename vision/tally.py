"""Counts a stroke from the settled views before and after it; the tracks only explain the difference."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from math import exp, hypot, prod

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.census import Coin, reality
from vision.exits import Vanishing
from vision.geometry import POCKET_NAMES, Array
from vision.sightings import KINDS, STRIKER, normalised
from vision.stroke import Exit, Reading

SAME_SPOT_MM = 3.5
UNSEEN_ODDS = 0.004  # That a coin lies in plain view and the net misses it.
_NEVER = 99.0


@dataclass(frozen=True)
class Gone:
    """A piece that is not where it was, and is not seen anywhere else."""

    kind: int
    vanishing: Vanishing | None
    stay_odds: float  # That it never left: it lies hidden, or was picked up.

    def fates(self, fallback_s: float) -> list[tuple[Exit | None, float]]:
        end, kind = self.vanishing, KINDS[self.kind]
        if end is None:
            odds = [
                (None, self.stay_odds),
                (Exit(kind, fallback_s, POCKET_NAMES[0]), 0.002 if self.kind != STRIKER else 0),
            ]
        else:
            pocketed, jumped = Exit(kind, end.time_s, POCKET_NAMES[end.pocket]), Exit(kind, end.time_s, None)
            odds = [(None, self.stay_odds), (pocketed, end.pocket_odds), (jumped, end.jump_odds)]
        total = sum(weight for _, weight in odds)
        return [(fate, weight / total) for fate, weight in odds if weight / total > 0.01]


@dataclass(frozen=True)
class Tally:
    readings: tuple[Reading, ...]
    kinds: dict[Coin, int]  # What each piece that moved turned out to be.
    waiting: bool  # A coin may lie under a hand.


def unmoved(before: list[Coin], after: list[Coin]) -> dict[Coin, Coin]:
    """Coins of `before` that lie where they lay, and look like themselves."""
    pairs = {}
    for was in before:
        for now in after:
            if hypot(*(was.at_mm - now.at_mm)) < SAME_SPOT_MM and (
                was.track is now.track or _agreement(was, now) > 0.3
            ):
                pairs[was] = now
    return pairs


def _agreement(was: Coin, now: Coin) -> float:
    return float(np.exp(normalised(was.kind_logs)) @ np.exp(normalised(now.kind_logs)))


def tally(
    left: dict[Coin, int], arrived: list[Coin], ends: list[Vanishing], striker: Coin | None, all_seen: bool, rest_s: float
) -> Tally:
    """`left` are the coins that left their places, with their kinds; `arrived` those that lie in new ones.

    `all_seen` is true once every part of the bed has been in view since the pieces stopped.
    """
    movers: list[tuple[Coin | None, int]] = [*left.items(), (striker, STRIKER)]
    stay = np.array([[_stay_odds(kind, end, all_seen) for end in [*ends, None]] for _, kind in movers])
    costs = np.hstack(
        [
            _arrival_costs(movers, arrived),
            _vanishing_costs(movers, ends, stay[:, :-1]),
            np.where(np.eye(len(movers)), 3 - np.log(stay[:, -1:] + 0.002), _NEVER),
        ]
    )

    def account(costs: Array) -> tuple[float, list[Gone], dict[Coin, int]]:
        rows, columns = linear_sum_assignment(costs)
        gone, kinds = [], {}
        for row, column in zip(rows, columns - len(arrived), strict=True):
            if column < 0:
                kinds[arrived[column]] = movers[row][1]
            else:
                gone.append(
                    Gone(movers[row][1], [*ends, None][min(column, len(ends))], stay[row, min(column, len(ends))])
                )
        return float(costs[rows, columns].sum()), gone, kinds

    best_cost, best_gone, kinds = account(costs)
    accounts = {_signature(best_gone): (1.0, best_gone)}
    for row in range(len(movers)):  # What if this one is the one that went?
        forced = costs.copy()
        forced[row, : len(arrived)] = _NEVER
        cost, gone, _ = account(forced)
        if exp(best_cost - cost) > accounts.get(_signature(gone), (0.005,))[0]:
            accounts[_signature(gone)] = (exp(best_cost - cost), gone)
    readings = _readings(list(accounts.values()), rest_s)
    unsettled = [g for g in best_gone if g.kind != STRIKER and dict(g.fates(rest_s)).get(None, 0) > 0.15]
    return Tally(readings, kinds, waiting=bool(unsettled) and not all_seen)


def _signature(gone: list[Gone]) -> tuple[int, ...]:
    return tuple(sorted(piece.kind for piece in gone))


def _stay_odds(kind: int, end: Vanishing | None, all_seen: bool) -> float:
    if kind == STRIKER:  # Players snatch it as it stops, so its absence proves little.
        return 0.3 if end is None else 1.0 if end.at_hand else 0.01
    if end is not None and end.at_hand:
        return 0.03 if all_seen else 1.0
    if end is not None and end.slow:
        return 0.02  # It all but stopped there; the net may have lost it on the print.
    return UNSEEN_ODDS if all_seen else 0.015


def _arrival_costs(movers: list[tuple[Coin | None, int]], arrived: list[Coin]) -> Array:
    costs = np.full((len(movers), len(arrived)), _NEVER)
    for (row, (was, kind)), (column, now) in product(enumerate(movers), enumerate(arrived)):
        cost = -max(float(normalised(now.track.kind_logs)[kind]), -6) - 1.5 * bool(was and was.track is now.track)
        if was and was.colour is not None and now.colour is not None:
            change = now.colour - was.colour  # Shade changes across a bed; hue hardly does.
            cost += min(hypot(float(np.std(change)) / 0.05, float(change.mean()) / 0.25), 5) - 1
        costs[row, column] = cost - reality(now.track)
    return costs


def _vanishing_costs(movers: list[tuple[Coin | None, int]], ends: list[Vanishing], stay: Array) -> Array:
    costs = np.empty((len(movers), len(ends)))
    for (row, (was, kind)), (column, end) in product(enumerate(movers), enumerate(ends)):
        own = was is not None and was.track is end.track
        odds = min(end.pocket_odds + end.jump_odds + stay[row, column] * (0.1, 1)[own], 6)
        costs[row, column] = -np.log(odds * (end.kind_chances[kind] + 0.004)) - own * (2.5 if kind == STRIKER else 1)
    return costs


def _readings(accounts: list[tuple[float, list[Gone]]], rest_s: float) -> tuple[Reading, ...]:
    """Accounts that differ only in pocket or order score alike, so their chances add up."""
    total = sum(weight for weight, _ in accounts)
    alike: dict[tuple[tuple[str, bool], ...], list[Reading]] = defaultdict(list)
    for weight, gone in accounts:
        combined: list[tuple[tuple[Exit | None, float], ...]] = [()]
        for piece in gone:
            combined = [(*fates, fate) for fates in combined for fate in piece.fates(rest_s)]
            combined = sorted(combined, key=lambda fates: -prod(chance for _, chance in fates))[:12]
        for fates in combined:
            exits = tuple(sorted((fate for fate, _ in fates if fate), key=lambda fate: fate.time_s))
            key = tuple(sorted((fate.kind.value, fate.pocket is None) for fate in exits))
            alike[key].append(Reading(exits, weight / total * prod(chance for _, chance in fates)))
    merged = [Reading(max(same, key=_chance).exits, sum(map(_chance, same))) for same in alike.values()]
    ranked = sorted(merged, key=_chance, reverse=True)
    return (ranked[0], *(reading for reading in ranked[1:4] if reading.chance > 0.02))


def _chance(reading: Reading) -> float:
    return reading.chance
