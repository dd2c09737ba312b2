"""Pieces that hang on a pocket's lip. The net loses them there, so the pixels of the bed beside the pocket decide."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from vision.census import Coin
from vision.colours import over_bed
from vision.eye import Eye
from vision.geometry import POCKETS_MM, Array
from vision.layout import nearest_pocket
from vision.moment import Moment
from vision.sightings import face_colours
from vision.track import Break, Step

LIP_MM = 20.0  # A piece this near a pocket's edge may yet fall.
PATCH_MM = 6.0  # The part of a hanging coin that is sure to lie over the bed.
PLAIN_CHANGE = 0.15
HAND_MM = 40.0  # Further than a finger that the net has missed can reach.
GONE_S = 0.2
_WAYS_IN = np.array([(np.cos(turn), np.sin(turn)) for turn in np.radians([5, 25, 45, 65, 85])])  # Towards the bed.


@dataclass
class _Hanging:
    view: Array  # In which it hangs there.
    bare: Array | None  # In which it does not, if there is one.
    there_s: float
    handled: bool = False


class Lips:
    """Watches the coins that one stroke left at the pockets."""

    def __init__(self) -> None:
        self._hanging: dict[Coin, _Hanging] = {}

    def watch(self, coin: Coin, eye: Eye, bare: Array | None) -> None:
        if nearest_pocket(coin.at_mm)[1] < eye.layout.pocket_radius_mm + max(LIP_MM, coin.track.radius_mm):
            self._hanging[coin] = _Hanging(eye.view.copy(), bare, coin.time_s)

    def fallen(self, time_s: float, eye: Eye) -> tuple[Coin, Break] | None:
        """One that has gone with no hand near."""
        for coin, hanging in self._hanging.items():
            track = coin.track
            if hypot(*(track.at_mm - coin.at_mm)) > 40 or (track.visible and not track.still):
                hanging.there_s = time_s
            elif eye.cover.clearance_mm(coin.at_mm) < HAND_MM:
                hanging.handled = True
            elif _hangs_still(coin, hanging, eye):
                hanging.there_s, hanging.handled = time_s, False
            elif not hanging.handled and time_s - hanging.there_s > GONE_S:
                del self._hanging[coin]
                step = Step(hanging.there_s, coin.at_mm, eye.cover.clearance_mm(coin.at_mm))
                return coin, Break(track, step, np.zeros(2), coin.kind_logs, hidden=False)
        return None


def _hangs_still(coin: Coin, hanging: _Hanging, eye: Eye) -> bool:
    sighted = eye.sightings.sureness[np.hypot(*(eye.sightings.at_mm - coin.track.at_mm).T) < 5]
    if sighted.max(initial=0) > 0.4 and eye.layout.on_bed(coin.track.at_mm):
        return True
    pocket_mm = POCKETS_MM[nearest_pocket(coin.at_mm)[0]]
    out_mm = hypot(*(coin.at_mm - pocket_mm))
    at_mm = pocket_mm + (coin.at_mm - pocket_mm) * max(eye.layout.pocket_radius_mm + PATCH_MM + 2, out_mm) / out_mm
    change = _change(eye, hanging.view, at_mm)
    return change < (PLAIN_CHANGE / 2 if hanging.bare is None else _change(eye, hanging.bare, at_mm))


def _change(eye: Eye, other: Array, at_mm: Array) -> float:
    """In the log of a patch's colour, beyond the change of light on the bed a little further in."""
    clear_mm = max(45, 1.3 * eye.layout.pocket_radius_mm)  # Off the coin: large pockets come with large coins.
    places_mm = np.vstack([at_mm, at_mm - np.sign(at_mm) * _WAYS_IN * clear_mm])
    now, was = (face_colours(v, places_mm, np.full(len(places_mm), PATCH_MM)) + 15 for v in (eye.view, other))
    changes = np.log(now / was)
    return float(np.abs(changes[0] - np.median(changes[1:], axis=0)).max())


def newly_hanging(
    eye: Eye, before: Moment, pocket_mm: Array, colours: list[Array], known_mm: list[Array]
) -> Array | None:
    """The place of a coin, of one of these colours, that lies over this pocket's edge where there was bare bed."""
    if min(eye.cover.clearance_mm(pocket_mm), before.cover.clearance_mm(pocket_mm)) < 70:
        return None
    ways, edge_mm = _WAYS_IN * -np.sign(pocket_mm), eye.layout.pocket_radius_mm
    spots_mm = pocket_mm + ways * (edge_mm + PATCH_MM + 3)
    now, was = (over_bed(v, spots_mm, np.full(len(ways), PATCH_MM)) for v in (eye.view, before.view))
    bare = np.median(was, axis=0)
    shares = []  # How far each spot has gone from the bed's colour to the coin's.
    for spot_mm, its_now, its_was in zip(spots_mm, now, was, strict=True):
        free = all(hypot(*(spot_mm - at_mm)) > max(30, edge_mm) for at_mm in known_mm)
        free = free and np.abs(its_was - bare).max() < 0.25
        changed = free and _change(eye, before.view, spot_mm) > PLAIN_CHANGE
        nearer = (1 - np.linalg.norm(its_now - colour) / np.linalg.norm(its_was - colour) for colour in colours)
        shares.append(max(nearer) if changed else 0)
    return pocket_mm + ways[np.argmax(shares)] * (edge_mm + 3) if max(shares) > 0.55 else None
