"""Measures how fast the striker left the finger.

A hard stroke shows as one or two faint smears before it hits anything, and the tracker misses them. But until then
nothing else on the bed moves, so the plain change since the flick shows where the striker is, and a striker sliding
straight is fitted to that. After the hit, the pieces' paths still carry its momentum. The two estimates are combined.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Grid, Point, Points, Row, as_points
from carromcam.vision.board.stabiliser import THUMBNAIL
from carromcam.vision.geometry import POCKET_MM, project
from carromcam.vision.results import PiecePath
from carromcam.vision.speed.smears import (
    ALONG_MM,
    CLEAR_MM,
    SPEEDS,
    STRIKER_MM,
    change_since,
    profile_along,
    smear_odds,
)

Thumbnails = Sequence[tuple[float, Picture]]  # Each with its time.

BEFORE_S, AFTER_S = 0.35, 0.25  # The thumbnails wanted, around the moment that the stroke was noticed.
FLIGHT_S = 0.14  # Longer has more frames, and leans more on the friction that is assumed.
TOUCH_MM = 35.0  # Between the centres of a striker and a coin that touch.
FRICTION_MM_PER_S2, DRAG_PER_S = 700.0, 0.7  # A powdered bed's. They add a tenth or so to what is seen.
COIN_WEIGHT = 0.385  # Of a striker's, by the regulations.
WIDEST_DOUBT = 0.15  # No speed is given that may be out by more than this share. Higher gives more, and worse ones.
_USUAL_ODDS = -((np.log(SPEEDS / 2200) / 0.6) ** 2) / 2


class _Aim(NamedTuple):
    """The line along which the striker set off."""

    heading: Point
    free_mm: float  # How far the striker can go before it meets a coin or a cushion.


def launch_speed(
    thumbnails: Thumbnails, noticed_s: float, from_mm: Point, coins_mm: Sequence[Point], paths: Sequence[PiecePath]
) -> float | None:
    """The striker's first speed in mm a second, or None if the pictures do not show it.

    `coins_mm` are where the coins lay.
    """
    thumbnails = [thumbnail for thumbnail in thumbnails if -BEFORE_S < thumbnail[0] - noticed_s < AFTER_S]
    first = _first_after_flick(thumbnails, noticed_s, from_mm)
    if first is None:
        return None
    (still_s, still), later = thumbnails[first - 1], thumbnails[first:]
    times_s = np.array([time_s for time_s, _ in later]) - still_s
    flight = max(2, int((times_s < FLIGHT_S).sum()))
    changes = [change_since(still, thumbnail) for _, thumbnail in later[: flight + 1]]
    # What stays changed is the hand, which has followed through.
    hand, changes = cv2.dilate(changes[-1], np.ones((3, 3), np.uint8)), changes[:flight]
    coins = as_points(coins_mm) - from_mm
    aim = _aim(changes, hand, times_s, from_mm, coins)
    odds = _flight_odds(changes, hand, times_s, from_mm, coins, aim) + _USUAL_ODDS
    for speed in _speeds_by_momentum(paths, [time_s for time_s, _ in later], still_s + times_s[0] / 2, aim):
        over = np.log(SPEEDS / speed)
        # A piece that was not followed takes its share with it, so a reading is far more often low than high.
        odds += np.log(np.exp(-((over / 0.05) ** 2) / 2) + 0.25 * ((over > 0) & (over < 0.6)) + 0.01)
    chances = np.exp(odds - odds.max())
    mean = np.average(np.log(SPEEDS), weights=chances)
    doubt = np.sqrt(np.average((np.log(SPEEDS) - mean) ** 2, weights=chances))
    return float(np.exp(mean)) if doubt < WIDEST_DOUBT else None


def _first_after_flick(thumbnails: Thumbnails, noticed_s: float, from_mm: Point) -> int | None:
    """The index of the first thumbnail after the flick.

    The striker lay still to be aimed, and then its place changed all at once.
    """
    timely = [n for n in range(2, len(thumbnails) - 1) if -0.28 < thumbnails[n][0] - noticed_s < 0.06]
    if not timely:
        return None
    at_px = project(THUMBNAIL, from_mm).tolist()
    spots = np.array([cv2.getRectSubPix(thumbnail, (15, 15), at_px) for _, thumbnail in thumbnails], np.float32)
    steps = [0, *np.diff(spots, axis=0).std(axis=(1, 2))]
    return max(timely, key=lambda n: (steps[n] + 0.7 * steps[n + 1]) / (steps[n - 1] + 1.5))


def _aim(changes: list[Grid], hand: Grid, times_s: Row, from_mm: Point, coins: Points) -> _Aim:
    """The forward line with the most change along it before any coin moves. `coins` are relative to `from_mm`."""
    inward = np.where(np.abs(from_mm) == np.abs(from_mm).max(), -np.sign(from_mm), 0)
    angles = np.arctan2(inward[1], inward[0]) + np.radians(np.arange(-84, 84.1, 1))
    headings = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    free_mm, along_mm = _free_mm(from_mm, headings, coins), ALONG_MM[::2]
    x, y = project(THUMBNAIL, from_mm + headings[:, None] * along_mm[:, None]).astype(np.float32).transpose(2, 0, 1)
    within = (along_mm > CLEAR_MM + 14) & (along_mm < np.maximum(free_mm[:, None] + 5, CLEAR_MM + 20))
    score, before_hit = np.zeros(len(angles)), _frames_before_hit(changes, from_mm, coins[coins @ inward > 45])
    for number, change in enumerate(changes[: before_hit + 1]):
        blobs = cv2.remap(cv2.blur((change - hand).clip(0), (9, 9)), x, y, cv2.INTER_LINEAR)
        weight = np.exp(-times_s[number] / 0.1) * (0.3 if number == before_hit else 1)
        score += np.sqrt((blobs * within).max(axis=1).clip(0)) * weight
    best = int(score.argmax())
    return _Aim(headings[best], float(free_mm[best]))


def _free_mm(from_mm: Point, headings: Points, coins: Points) -> Row:
    """For each heading, how far the striker can go before it meets a coin or a cushion."""
    cushions = ((POCKET_MM - np.sign(headings) * from_mm) / np.maximum(np.abs(headings), 1e-6)).min(axis=1)
    along = headings @ coins.T
    depths = TOUCH_MM**2 - (coins**2).sum(axis=1) + along**2
    hits = np.where((along > 0) & (depths > 0), along - np.sqrt(depths.clip(0)), np.inf)
    return np.asarray(np.minimum(cushions, hits.min(axis=1, initial=np.inf)))


def _frames_before_hit(changes: list[Grid], from_mm: Point, coins: Points) -> int:
    """The number of frames before any of these coins moves."""
    far_sides_px = project(THUMBNAIL, from_mm + coins * (1 + 4 / np.hypot(*coins.T)[:, None])).tolist()
    moved = (any(cv2.getRectSubPix(change, (5, 5), at).mean() > 1.8 for at in far_sides_px) for change in changes)
    return next((number for number, has in enumerate(moved) if has), len(changes))


def _flight_odds(changes: list[Grid], hand: Grid, times_s: Row, from_mm: Point, coins: Points, aim: _Aim) -> Row:
    """Log odds for each speed, whenever between two frames the flick came."""
    in_the_way = (coins @ aim.heading > 20) & (np.abs(coins @ (aim.heading[::-1] * (1, -1))) < TOUCH_MM + 8)
    before_hit, starts_s = _frames_before_hit(changes, from_mm, coins[in_the_way]), np.linspace(-0.008, times_s[1], 56)
    speeds, since_s = SPEEDS[:, None, None], times_s[: len(changes)] - starts_s[:, None]
    travel_mm = speeds * since_s - (FRICTION_MM_PER_S2 + DRAG_PER_S * speeds) * since_s**2 / 2
    odds = np.zeros(travel_mm.shape[:2]) - 3 * (starts_s > times_s[0] + 0.005)
    if before_hit:
        profiles = [profile_along(change, from_mm, aim.heading) for change in changes[:before_hit]]
        clear = (ALONG_MM > 70) | (profile_along(hand, from_mm, aim.heading) < 1.5)
        visible = clear & (ALONG_MM > CLEAR_MM) & (aim.free_mm + STRIKER_MM > ALONG_MM)
        odds += smear_odds(
            profiles, visible, travel_mm[..., :before_hit] * (travel_mm[..., :before_hit] < aim.free_mm + 8)
        )
    if before_hit < len(changes):  # It got to the coin between these two frames.
        odds -= np.minimum(((aim.free_mm - travel_mm[..., before_hit]).clip(0) / 8) ** 2, 4)
        odds -= np.minimum(((travel_mm[..., before_hit - 1] - aim.free_mm - 6).clip(0) / 8) ** 2, 3) * (before_hit > 0)
    return np.asarray(np.logaddexp.reduce(odds, axis=1))


def _speeds_by_momentum(paths: Sequence[PiecePath], times_s: list[float], flick_s: float, aim: _Aim) -> list[float]:
    """The first speed that the pieces' momentum gives, for each of the first few steps that allow one.

    A step does if the striker was followed in it, and nothing had met a cushion.
    """
    places = [(path.kind, {time_s: np.array(at) for time_s, *at in path.points}) for path in paths]
    speeds: list[float] = []
    for early_s, late_s in pairwise(times_s):
        movers = [(kind, at[early_s], at[late_s]) for kind, at in places if early_s in at and late_s in at]
        weights = np.array([1 if kind is Kind.STRIKER else COIN_WEIGHT for kind, *_ in movers])
        if (weights == 1).sum() != 1:
            continue
        steps = np.array([end - start for _, start, end in movers]) / (late_s - early_s)
        momentum, sizes = weights @ steps, np.hypot(*steps.T)
        forward, since_s = momentum @ aim.heading, (early_s + late_s) / 2 - flick_s
        # Hits keep momentum and lose energy. A cushion turns the momentum; a mistaken piece adds energy.
        on_course, no_energy_gained = forward > 0.95 * hypot(*momentum), weights @ sizes**2 < (1.04 * forward) ** 2
        if on_course and no_energy_gained:
            rubbing = weights @ (steps @ aim.heading / sizes.clip(100))
            hit_s = min(aim.free_mm / forward, since_s)
            lost = FRICTION_MM_PER_S2 * (hit_s + rubbing * (since_s - hit_s))
            speeds.append(float(forward * np.exp(DRAG_PER_S * since_s) + lost))
        if any(np.abs(end).max() > POCKET_MM - 20 for *_, end in movers):
            break
    return speeds[:4]
