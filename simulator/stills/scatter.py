"""Where the pieces lie in a still."""

from math import dist

import numpy as np

from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Point
from carromcam.vision.detection.detections import KINDS
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM
from simulator.draw.pieces import PieceAppearance, PieceSet
from simulator.draw.randomness import Rng, direction, pick
from simulator.draw.renderer import PlacedPiece
from simulator.draw.shape import Shape
from simulator.rosette import rosette


def scatter(rng: Rng, shape: Shape, coins: PieceSet, crowded: bool) -> list[PlacedPiece]:
    """A game's pieces, often where they are hard to see: together, on print, at cushions, by pockets.

    A `crowded` bed has more pieces than a set, many queens and strikers, and smears: a net learns more from it.
    """
    white, black = rng.integers(1, 10, 2) if rng.random() < 0.7 else (9, 9)
    kinds = [Kind.WHITE] * white + [Kind.BLACK] * black + [k for k in KINDS[2:] if rng.random() < 0.8]
    if crowded:
        count = rng.integers(14, 56) * (15.5 / shape.coin_radius_mm) * (rng.random() > 0.04)
        kinds = [KINDS[index] for index in rng.choice(4, int(count), p=[0.39, 0.29, 0.16, 0.16])]
    bare_spot = rng.random() < 0.45  # The printed centre spot is what looks most like the queen.
    pieces = [] if bare_spot or rng.random() < 0.6 else _broken_rosette(rng, shape, coins, kinds, crowded)
    cluster = pick(rng, [0.1, 0.1, 0.3, 0.6])
    for index in rng.permutation(len(kinds)):
        appearance = coins.striker() if kinds[index] is Kind.STRIKER else coins.coin(kinds[index])
        for _ in range(3):
            piece = _placed(rng, shape, appearance, pieces, cluster, smeared=rng.random() < (0.2 if crowded else 0.0))
            apart = 0.5 if piece.lift_mm else 0.99
            at = piece.at_mm.tolist()
            gaps = (dist(at, p.at_mm.tolist()) / (appearance.radius_mm + p.appearance.radius_mm) for p in pieces)
            if min(gaps, default=1) >= apart and not (
                bare_spot and np.hypot(*piece.at_mm) < 1.4 * appearance.radius_mm
            ):
                pieces.append(piece)
                break
    return pieces + _off_the_bed(rng, shape, coins)


def _broken_rosette(rng: Rng, shape: Shape, coins: PieceSet, kinds: list[Kind], crowded: bool) -> list[PlacedPiece]:
    """The opening layout, loosened and with coins missing. Its coins are taken out of `kinds`."""
    loose, centre, pieces = rng.random() ** 3 * 0.5, rng.normal(0, 4, 2), []
    kept, mixed = min(rng.uniform(0.5, 1.4), 1), rng.random() < 0.3
    for usual, at in rosette(shape.coin_radius_mm, rng.uniform(0, 7)):
        kind = pick(rng, KINDS[:2]) if mixed and usual is not Kind.QUEEN else usual
        if rng.random() < kept and (crowded or kind in kinds):
            if not crowded:
                kinds.remove(kind)
            pieces.append(
                PlacedPiece(coins.coin(kind), (centre + at * (1 + loose) + rng.normal(0, 7 * loose, 2))[None])
            )
    return pieces


def _placed(
    rng: Rng, shape: Shape, appearance: PieceAppearance, others: list[PlacedPiece], cluster: float, smeared: bool
) -> PlacedPiece:
    limit, roll, lift = shape.cushion_mm - appearance.radius_mm, rng.random(), 0.0
    at = rng.uniform(-limit, limit, 2)
    if rng.random() < cluster:
        at = rng.normal(0, pick(rng, [6, 45, 45, 45, 70, 70]), 2)
    elif roll < 0.25 and others:
        other = pick(rng, others)
        apart, lift = (0.55, appearance.height_mm / 2) if rng.random() < 0.03 else (1 + rng.random() ** 3 * 0.4, 0)
        at = other.at_mm + direction(rng.uniform(0, 7)) * (appearance.radius_mm + other.appearance.radius_mm) * apart
    elif roll < 0.38:
        at[rng.integers(2)] = pick(rng, [-1, 1]) * (limit - rng.random() ** 2 * 25)
    elif roll < 0.46:
        at = pick(rng, list(shape.base_circles_mm())) + rng.normal(0, 12, 2)
    elif roll < 0.55:
        at = pick(rng, list(POCKETS_MM)) * rng.uniform(0.84, 1, 2)
    elif roll < (0.8 if appearance.kind is Kind.STRIKER else 0.61):
        at[rng.integers(2)] = pick(rng, [-1, 1]) * (shape.base_mm + rng.normal(0, 5))
    at = np.clip(at, -limit, limit)
    from_pocket = np.abs(at) - POCKET_MM
    if np.hypot(*from_pocket) < shape.pocket_radius_mm:  # It would drop, so it hangs on the lip instead.
        at = np.sign(at) * (POCKET_MM - direction(rng.uniform(0, np.pi / 2)) * shape.pocket_radius_mm * 1.05)
    path = at[None]
    if smeared:
        smear = direction(rng.uniform(0, 7)) * rng.uniform(0.15, 1) ** 2 * 85
        path = at + np.linspace(-0.5, 0.5, int(np.hypot(*smear) / 5) * 2 + 3)[:, None] * smear
        path = np.where(np.abs(path) > limit, np.sign(path) * 2 * limit - path, path)
    return PlacedPiece(appearance, path, lift, appearance.kind is not Kind.STRIKER and rng.random() < 0.01)


def _off_the_bed(rng: Rng, shape: Shape, coins: PieceSet) -> list[PlacedPiece]:
    """Coins in the pockets, and coins, stacks and spare strikers on the frame."""
    pieces = []
    for _ in range(rng.poisson(2)):
        appearance = coins.striker() if rng.random() < 0.15 else coins.coin(pick(rng, KINDS[:3]))
        at = pick(rng, list(POCKETS_MM)) + rng.normal(0, 4, 2)
        pieces.append(PlacedPiece(appearance, at[None], -rng.uniform(8, 28), brightness=rng.uniform(0.4, 1)))
    for _ in range(rng.poisson(1.5)):
        at, kind = on_frame(rng, shape), pick(rng, [*KINDS, *KINDS[:2]])
        for level in range(1 if kind in KINDS[2:] else pick(rng, [1, 1, 2, 3, 5, 8])):
            appearance = coins.striker() if kind is Kind.STRIKER else coins.coin(kind)
            pieces.append(
                PlacedPiece(
                    appearance, (at + rng.normal(0, 1, 2))[None], shape.frame_height_mm + level * appearance.height_mm
                )
            )
    return pieces


def on_frame(rng: Rng, shape: Shape) -> Point:
    across = shape.cushion_mm + max(rng.uniform(0.25, 0.7) * shape.frame_width_mm, 0.8 * shape.coin_radius_mm)
    return np.asarray(rng.permutation([rng.uniform(-1, 1) * across, pick(rng, [-1, 1]) * across]))
