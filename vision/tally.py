"""Counts a stroke from the settled views before and after it; the tracks only explain the difference."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product
from math import exp, hypot, inf, prod

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.census import NO_GAP, PLAIN, Coin, followed
from vision.colours import colour_distance
from vision.exits import Vanishing
from vision.geometry import POCKET_NAMES, Array
from vision.sightings import BLACK, KINDS, STRIKER, WHITE, normalised
from vision.stroke import Exit, Reading

UNSEEN_ODDS = 0.018  # That a coin lies in plain view, and both the net and the search miss it.
TRACELESS_ODDS = 0.005  # That a coin jumped and left no sign. Pockets nearly always show one.
PLAINLY = 1.0  # Odds of a track that ran into a pocket, which then stirred.
SECOND_JUMP = 0.15  # Two pieces seldom jump in one stroke, but two tracks often claim one piece's flashes.
LOST_COST = 0.7  # Minus the log of the chance that a coin unseen in the rosette is not in the set at all.
_NEVER = 99.0


@dataclass(frozen=True)
class Gone:
    """A piece that is not where it was, and is not seen anywhere else."""

    kind: int
    vanishing: Vanishing | None
    stay_odds: float  # That it never left: it lies hidden, or was picked up.

    def fates(self, fallback_s: float) -> list[tuple[Exit | None, float]]:
        end, kind = self.vanishing, KINDS[self.kind]
        traceless = TRACELESS_ODDS if self.kind != STRIKER else 0
        if end is None:
            odds = [(None, self.stay_odds), (Exit(kind, fallback_s, None), traceless / 4)]
        else:
            pocketed, jumped = Exit(kind, end.time_s, POCKET_NAMES[end.pocket]), Exit(kind, end.time_s, None)
            odds = [(None, self.stay_odds), (pocketed, end.pocket_odds), (jumped, end.jump_odds + traceless)]
        total = sum(weight for _, weight in odds)
        return [(fate, weight / total) for fate, weight in odds if weight / total > 0.01]


@dataclass(frozen=True)
class Tally:
    readings: tuple[Reading, ...]
    kinds: dict[Coin, int]  # What each piece that moved turned out to be.
    stay_chance: float  # Of the coins that are not to be seen, the greatest chance that one is still on the bed.
    unaccounted: bool  # Some piece is not to be seen, and was not plainly seen to go.

    @property
    def may_be_hidden(self) -> bool:
        return self.stay_chance > 0.15


def tally(
    left: list[tuple[Coin | None, int]],
    arrived: list[Coin],
    ends: list[Vanishing],
    striker: Coin | None,
    all_seen: bool,
    rest_s: float,
    overlooked: set[int],
) -> Tally:
    """`left` are the coins that left their places, with their kinds; `arrived` those that lie in new ones.

    None in `left` is a coin that a full rosette has, but that was not seen there. The set may have lost it.

    `all_seen` is true once every part of the bed has been in view since the pieces stopped. `overlooked` are the
    kinds of which fewer were seen before this stroke than the last one left.
    """
    movers = [*left, (striker, STRIKER)]
    stay = np.array([[_stay_odds(was, kind, end, all_seen) for end in [*ends, None]] for was, kind in movers])
    maybe_lost = np.array([[_may_be_lost(was, kind)] for was, kind in movers])
    nowhere = np.where(maybe_lost, LOST_COST, 3 - np.log(stay[:, -1:] + 0.002))
    costs = np.hstack(
        [
            _arrival_costs(movers, arrived, overlooked) + NO_GAP * maybe_lost,
            # That one which may be lost has dropped needs the plainer signs that `_uncounted` asks for.
            np.where(maybe_lost, _NEVER, _vanishing_costs(movers, ends, arrived, stay[:, :-1])),
            np.where(np.eye(len(movers)), nowhere, _NEVER),
        ]
    )

    def account(costs: Array) -> tuple[float, list[Gone], dict[Coin, int]]:
        rows, columns = linear_sum_assignment(costs)
        gone, kinds = [], {}
        spare = [end for column, end in enumerate(ends, len(arrived)) if column not in columns]
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            if column < len(arrived):
                kinds[arrived[column]] = movers[row][1]
            elif not maybe_lost[row, 0]:
                end = min(column - len(arrived), len(ends))
                gone.append(Gone(movers[row][1], _with_rivals([*ends, None][end], spare), float(stay[row, end])))
        return float(costs[rows, columns].sum()), gone + _uncounted(ends, gone, overlooked, kinds), kinds

    best_cost, best_gone, kinds = account(costs)
    accounts = {_signature(best_gone): (1.0, best_gone)}
    for row in range(len(movers)):  # What if this one is the one that went?
        forced = costs.copy()
        forced[row, : len(arrived)] = _NEVER
        cost, gone, _ = account(forced)
        if exp(best_cost - cost) > accounts.get(_signature(gone), (0.005,))[0]:
            accounts[_signature(gone)] = (exp(best_cost - cost), gone)
    readings = _readings(list(accounts.values()), rest_s)
    stays = [dict(piece.fates(rest_s)).get(None, 0) for piece in best_gone if piece.kind != STRIKER]
    ways_out = [piece.vanishing for piece in best_gone]
    unaccounted = any(end is None or end.pocket_odds + end.jump_odds < 3 * PLAINLY for end in ways_out)
    return Tally(readings, kinds, max(stays, default=0), unaccounted)


def _may_be_lost(was: Coin | None, kind: int) -> bool:
    return was is None and kind in (WHITE, BLACK)


def _with_rivals(end: Vanishing | None, spare: list[Vanishing]) -> Vanishing | None:
    """A track can break at a pocket and again at the frame. The piece left at one, and either may be the one."""
    if end is None or end.track is None:
        return end
    own = [end, *(other for other in spare if other.track is end.track)]
    pocketed = max(own, key=lambda other: other.pocket_odds)
    jump_odds = max(other.jump_odds for other in own)
    return replace(end, pocket=pocketed.pocket, pocket_odds=pocketed.pocket_odds, jump_odds=jump_odds)


def _uncounted(ends: list[Vanishing], gone: list[Gone], overlooked: set[int], kinds: dict[Coin, int]) -> list[Gone]:
    """A coin was plainly seen to go, though the count misses none: perhaps it lay unseen before the stroke.

    Or something faint has been counted in its stead.
    """
    extra: list[Gone] = []
    faint = any(kind != STRIKER and coin.reality < PLAIN for coin, kind in kinds.items())
    for end in sorted(ends, key=lambda end: -end.pocket_odds):
        kind = int(end.kind_chances.argmax())
        passed = any(coin.track is end.track for coin in kinds)
        passed |= any(other.track is end.track and other.time_s > end.time_s + 0.35 for other in ends if other.track)
        told = any(_same_drop(end, other.vanishing, kind if passed else other.kind) for other in [*gone, *extra])
        odds = end.pocket_odds + (0 if passed else end.jump_odds / 10)
        least_odds = 0.4 if end.last_seen or (end.track and kind in overlooked) else PLAINLY
        if odds > least_odds and kind != STRIKER and not end.at_hand and not told:
            # A weak sign is only kept as another reading, for the next count to choose.
            stay_odds = odds / 5 if odds > 8 else odds / 2 if odds > 2.4 else 0.7 * odds if faint else 5 * odds
            extra.append(Gone(kind, end, 0.25 if kind in overlooked else stay_odds))
    return extra


def _same_drop(end: Vanishing, other: Vanishing | None, its_kind: int) -> bool:
    """One piece can leave several scraps of track at a pocket. Plain tracks of different kinds are two pieces."""
    if other is None or abs(end.time_s - other.time_s) > 0.4:
        return False
    one_pocket = end.pocket == other.pocket and other.pocket_odds > 0.1 * other.jump_odds
    one_jump = all(it.jump_odds > max(it.pocket_odds, PLAINLY) for it in (end, other))
    return end.track is other.track or one_jump or (one_pocket and bool(end.kind_chances[its_kind] > 0.06))


def _signature(gone: list[Gone]) -> tuple[int, ...]:
    return tuple(sorted(piece.kind for piece in gone))


def _stay_odds(was: Coin | None, kind: int, end: Vanishing | None, all_seen: bool) -> float:
    if kind == STRIKER and end is not None and end.felt:
        return 0.2 if all_seen else 2.0  # While a hand hides anything, a coin may have broken the beam.
    if kind == STRIKER:  # Players snatch it as it stops, so its absence proves little.
        return 0.3 if end is None else 1.0 if end.at_hand or end.track is None else 0.1 if all_seen else 0.25
    if was is None or was.reality < 0.6:
        return 0.3  # It was hardly seen before, either.
    if end is not None and end.track is None:
        return 0.03 if all_seen and was.reality > PLAIN else 0.2  # Nothing was seen to go there.
    if end is not None and end.unstruck:
        return 0.2
    if end is not None and end.at_hand:
        return 1.0 if not all_seen else 0.2 if end.slow and was.reality < PLAIN else 0.015
    return UNSEEN_ODDS if all_seen else 0.025


def _arrival_costs(movers: list[tuple[Coin | None, int]], arrived: list[Coin], overlooked: set[int]) -> Array:
    costs = np.full((len(movers), len(arrived)), _NEVER)
    for (row, (was, kind)), (column, now) in product(enumerate(movers), enumerate(arrived)):
        logs, by_colour = normalised(now.track.kind_logs), now.track.colour_logs
        # A pale striker can pass for a white coin however sure the net is.
        cost = min(-float(logs[kind]), 3.5 - float(logs[WHITE]) if kind == STRIKER else 6, 6) - by_colour[kind]
        cost -= 1.5 * bool(was and followed(was, now))
        if was and was.colour is not None and now.colour is not None:
            cost += min(float(colour_distance(was.colour, now.colour)), 5) - 1
        # A nudged coin is there however faint, unless its track has slipped onto print nearby.
        nudge_mm = 25 if now.track.sureness > 0.3 else 10
        nudged = was is not None and followed(was, now) and hypot(*(was.at_mm - now.at_mm)) < nudge_mm
        # One of a kind that was overlooked needs no other coin to account for it.
        found_again = now.track.kind != kind != STRIKER and now.track.kind in overlooked and logs[kind] < -5
        costs[row, column] = cost - max(min(now.reality, 2 if found_again else inf), 5 * nudged)
    return costs


def _vanishing_costs(
    movers: list[tuple[Coin | None, int]], ends: list[Vanishing], arrived: list[Coin], stay: Array
) -> Array:
    costs = np.empty((len(movers), len(ends)))
    for (row, (was, kind)), (column, end) in product(enumerate(movers), enumerate(ends)):
        strayed = end.kind_chances[kind] < 0.1 and any(coin.track is end.track for coin in arrived)
        # A striker's track that never left the finger says nothing of where the striker went.
        strayed |= kind == STRIKER and end.at_hand and not end.flew
        own = was is not None and was.track is end.track and not strayed
        odds = min(end.pocket_odds + end.jump_odds + stay[row, column] * (0.1, 1)[own], 6)
        # Its own track counts for little where that leads nowhere, or to a hand while a beam felt a drop elsewhere.
        led = own and odds > 0.2 and not (end.at_hand and not end.felt and any(e.felt and not e.track for e in ends))
        costs[row, column] = -np.log(odds * end.kind_chances[kind]) - 1.5 * led
    return costs


def _readings(accounts: list[tuple[float, list[Gone]]], rest_s: float) -> tuple[Reading, ...]:
    """Accounts that differ only in pocket or order score alike, so their chances add up."""
    alike: dict[tuple[tuple[str, bool], ...], list[Reading]] = defaultdict(list)
    for weight, gone in accounts:
        combined: list[tuple[tuple[Exit | None, float], ...]] = [()]
        for piece in gone:
            combined = [(*fates, fate) for fates in combined for fate in piece.fates(rest_s)]
            combined = sorted(combined, key=lambda fates: -prod(chance for _, chance in fates))[:12]
        for fates in combined:
            exits = tuple(sorted((fate for fate, _ in fates if fate), key=lambda fate: fate.time_s))
            key = tuple(sorted((fate.kind.value, fate.pocket is None) for fate in exits))
            rarity = SECOND_JUMP ** max(sum(fate.pocket is None for fate in exits) - 1, 0)
            alike[key].append(Reading(exits, weight * rarity * prod(chance for _, chance in fates)))
    total = sum(reading.chance for same in alike.values() for reading in same)
    merged = [Reading(max(same, key=_chance).exits, sum(map(_chance, same)) / total) for same in alike.values()]
    ranked = sorted(merged, key=_chance, reverse=True)
    return (ranked[0], *(reading for reading in ranked[1:4] if reading.chance > 0.02))


def _chance(reading: Reading) -> float:
    return reading.chance
