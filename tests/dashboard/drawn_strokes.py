"""Strokes from the bottom seat with paths such as the camera stores, one of each kind."""

from itertools import pairwise

import numpy as np

from carromcam.scoring.terms import Source

FLICK_S = 4.2  # As `Pub.play` has it.
# The striker's way until it hits, and the coin's.
WAYS = {
    "straight": ([(129, 251), (-208, -172)], [(-230, -200), (-346, -346)]),
    "cut": ([(-190, 251), (-208, -161)], [(-230, -190), (-346, -346)]),
    "rebound": ([(130, 251), (-80, -348), (-262, 267)], [(-285, 295), (-346, 346)]),
    "back_shot": ([(-110, 251), (-249, 286)], [(-280, 305), (-346, 346)]),
    "double": ([(-110, 251), (-164, -84)], [(-170, -120), (-209, -353), (-346, 346)]),
}


def _points(corners, from_s):
    places = [at for one, other in pairwise(corners) for at in np.linspace(one, other, 6, endpoint=False).tolist()]
    return [[from_s + number / 30, *at] for number, at in enumerate([*places, corners[-1]])]


def evidence(kind, made=True):
    striker, coin = WAYS[kind]
    run = _points(striker, FLICK_S)
    short_of_it = (0.9 * np.array(coin[-1]) + 0.1 * np.array(coin[-2])).tolist()
    onward = _points(coin if made else [*coin[:-1], short_of_it], run[-1][0])
    pocket = "top-left" if coin[-1][1] < 0 else "bottom-left"
    return {
        "from": striker[0],
        "rest": onward[-1][0] + 0.2,
        "pieces": [["white", *coin[0]], ["black", 250, -100]],
        "paths": [{"kind": "striker", "points": run}, {"kind": "white", "points": onward}],
        "drops": [{"kind": "white", "time": onward[-1][0], "pocket": pocket}] * made,
    }


def attempts(pub, kind, made=0, missed=0):
    """Side A, which has white and has broken, plays these. Side B misses in between."""
    for is_made in [True] * made + [False] * missed:
        pub.play(f"{'white' if is_made else '-'} from_bottom", evidence=evidence(kind, is_made), source=Source.CAMERA)
        pub.play(*["-"] * (not is_made))
    return pub
