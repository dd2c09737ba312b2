"""Keeps count of the coins between strokes: a set has at most 9 + 9 + 1, and untouched coins stay put."""

from collections import deque
from dataclasses import replace
from math import hypot

import numpy as np

from vision.census import (
    COUNTED_SURENESS,
    PLAIN,
    Coin,
    census,
    lying,
    name_coins,
    near_centre_spot,
    outside_rosette,
    racked,
)
from vision.compare import difference, same_place, unexplained_change
from vision.cover import CELLS_MM, Cover, cell_of
from vision.eye import Eye
from vision.flick import seat_at
from vision.geometry import Array
from vision.moment import AtHand, Moment
from vision.play import Play
from vision.sightings import QUEEN
from vision.stroke import Census
from vision.track import Track
from vision.tracker import Tracker

MOMENT_S = 0.12
LEARN_S = 0.7
AT_HAND_MM = 50.0  # The net may miss a thin finger, so a piece this near the hand may be at its tip.
_SPOT_MM = np.zeros(2)
_INNER_BED = np.abs(CELLS_MM).max(axis=2) < 330


class Ledger:
    def __init__(self) -> None:
        self.moments: deque[Moment] = deque(maxlen=5)
        self.last: Play | None = None  # None at the start and after a gap, when play may have gone on unseen.
        self._vacated: set[Coin] = set()  # Those of the last stroke's coins whose places have been seen empty.
        self.behind = False  # The board has changed since the last moment.
        self._learnt_s = 0.0
        self._hand_at_centre = False  # Since the last stroke.
        self._queenless_strokes = 0  # How many running have begun with no queen on the bed.
        self._recount: Census | None = None
        self._left_as: tuple[Array, Cover] | None = None  # The board when the last stroke stopped.
        self._spot_sureness = 0.0  # How like a piece the centre spot looked then.

    def open_after(self, play: Play, eye: Eye) -> None:
        self.last, self._vacated, self._hand_at_centre = play, set(), False
        self._queenless_strokes = 0 if QUEEN in play.before.values() else self._queenless_strokes + 1
        self._left_as, self._spot_sureness = (eye.view.copy(), eye.cover), _spot_sureness(eye)
        self.moments.clear()

    def forget(self) -> None:
        """After a gap in the picture, nothing is known of where the coins were left."""
        self.last = self._left_as = self._recount = None
        self.moments.clear()

    def forget_view(self) -> None:
        self._left_as = None

    def recount(self, eye: Eye, tracker: Tracker) -> Census | None:
        """The coins when, since it last forgot, they were last all at rest with no hand over the bed."""
        coins = [track for track in tracker.tracks if track.visible and track.sureness > 0.4 and not track.is_striker]
        if coins and all(track.still for track in coins) and eye.cover.clearance_map_mm[_INNER_BED].min() > 0:
            self._recount = census(name_coins(lying(coins, eye.view)), False, True, {}, tracker.coin_radius_mm)
        return self._recount

    def note(self, time_s: float, eye: Eye, tracker: Tracker, calm: bool) -> None:
        """Keep the board as it is now, unless that was done a moment ago. `calm`: nothing is moving on it."""
        self.behind = bool(self.moments) and time_s - self.moments[-1].time_s < MOMENT_S
        if self.behind:
            return
        self._hand_at_centre |= eye.cover.clearance_mm(_SPOT_MM) < AT_HAND_MM
        unseen = self._unseen(eye, tracker)
        proven = [t for t in tracker.tracks if t.confirmed and (t.seen_clear or t.known_kind is not None)]
        coins = lying([track for track in proven if not track.is_striker], eye.view)
        if calm and time_s - self._learnt_s > LEARN_S:
            self._learnt_s = time_s
            centred = [coin for coin in coins if near_centre_spot(coin, tracker.coin_radius_mm)]
            self._count_in(centred, eye, queen_by_place=tracker.grey and self._queen_may_return(coins))
            coins = self._weeded(coins + self._put_back(coins, eye, tracker), eye, tracker)
            tracker.hold_against_set([coin.track for coin in coins if coin.track.still], eye.view)
            tracker.learn_bed(eye, [coin.at_mm for coin in self.last.coins] if self.last else [])
        coins += unseen
        at_hand = [AtHand.of(t) for t in tracker.tracks if _at_hand(t, eye)]
        after_gap, sure = self.last is None, self.last is None or self.last.all_seen
        left, in_rosette = self.last.coins if self.last else {}, self._racked(coins, tracker)
        if in_rosette and tracker.grey:
            _name_queen(coins)
        view, struck = eye.view.copy(), bool(self.last and self.last.contact)
        self.moments.append(Moment(time_s, view, eye.cover, coins, at_hand, left, in_rosette, sure, after_gap, struck))

    def _unseen(self, eye: Eye, tracker: Tracker) -> list[Coin]:
        """The last stroke's coins that have no track, but whose places are hidden or unchanged."""
        unseen = []
        for coin, kind in self.last.coins.items() if self.last else ():
            if coin.track.touched and hypot(*(coin.track.at_mm - coin.at_mm)) > 20:
                coin.track.known_kind = None  # What is carried may be the striker after all.
            if coin.track in tracker.tracks and coin.track.known_kind is not None:
                continue
            there = [t for t in tracker.tracks if hypot(*(t.at_mm - coin.at_mm)) < 7 and t.confirmed]
            if there and not there[0].is_striker:
                there[0].known_kind = there[0].kind = kind
                continue
            if self._left_as and eye.cover.clearance_mm(coin.at_mm) > AT_HAND_MM:
                still_there = same_place(eye.view, self._left_as[0], coin.at_mm, tracker.coin_radius_mm)
                (self._vacated.discard if still_there and coin.reality > PLAIN else self._vacated.add)(coin)
            if coin not in self._vacated and not there:
                unseen.append(replace(coin, colour=None))
        return unseen

    def _has_come(self, coin: Coin, eye: Eye) -> bool:
        """Its place was in view when the last stroke stopped, and looked different. Print never does."""
        if self._left_as is None or self._left_as[1].clearance_mm(coin.at_mm) < AT_HAND_MM:
            return False
        return not same_place(eye.view, self._left_as[0], coin.at_mm, 0.7 * coin.track.radius_mm)

    def _queen_may_return(self, coins: list[Coin]) -> bool:
        """She went down in one of the last two strokes, and is not back."""
        return self._queenless_strokes < 2 and all(coin.track.known_kind != QUEEN for coin in coins)

    def _count_in(self, coins: list[Coin], eye: Eye, *, queen_by_place: bool) -> None:
        """The net soon loses a coin on the centre's artwork. One that was seen to be put there is kept."""
        for coin in coins:
            track = coin.track
            plain = track.visible and track.still and track.sureness > 0.4 and track.steps[-1].gap_mm > AT_HAND_MM
            if plain and track.known_kind is None and self._has_come(coin, eye):
                track.kind = QUEEN if queen_by_place and hypot(*coin.at_mm) < track.radius_mm else track.kind
                track.known_kind, track.best_sureness = track.kind, max(track.best_sureness, COUNTED_SURENESS)

    def _weeded(self, coins: list[Coin], eye: Eye, tracker: Tracker) -> list[Coin]:
        """Any more than a set has, that have never moved and lie clear of hands, are print."""
        clear = [c for c in coins if c.track.visible and c.track.still and c.track.steps[-1].gap_mm > 40]
        outside = outside_rosette(clear, tracker.coin_radius_mm)
        extra = set(outside) if len(clear) - len(outside) >= 19 else set(clear) - set(name_coins(clear))
        weeds = [coin for coin in clear if coin in extra and not coin.track.travelled]
        weeds = [
            coin for coin in weeds if not (near_centre_spot(coin, tracker.coin_radius_mm) and self._has_come(coin, eye))
        ]
        for coin in weeds:
            tracker.disown(coin.track, eye)
        return [coin for coin in coins if coin not in weeds]

    def _put_back(self, coins: list[Coin], eye: Eye, tracker: Tracker) -> list[Coin]:
        """To the net, the queen on the centre spot can pass for the spot. But the spot has changed since the stroke."""
        if self._left_as is None or self.last is None or any(coin.track.kind == QUEEN for coin in coins):
            return []
        view, cover = self._left_as
        clear = np.minimum(cover.clearance_map_mm, eye.cover.clearance_map_mm) > 60
        centre = np.linalg.norm(CELLS_MM, axis=2) < 1.6 * tracker.coin_radius_mm
        known = [*(coin.at_mm for coin in self.last.coins), *(t.at_mm for t in tracker.tracks if t.sureness > 0.3)]
        known += [striker.at_mm] if (striker := self.last.striker_at_rest) else []
        at_mm = unexplained_change(eye.view, view, clear & centre, known, tracker.coin_radius_mm)
        free = all(hypot(*at) > 1.5 * tracker.coin_radius_mm for at in known) and clear[cell_of(_SPOT_MM)]
        if at_mm is None and free and self._hand_at_centre:  # Red on red is a faint change, but a hand has been there.
            likelier = self._queen_may_return(coins) and _spot_sureness(eye) > self._spot_sureness + 0.1
            changed = difference(eye.view, view, _SPOT_MM, tracker.coin_radius_mm) >= (0.5 if likelier else 1)
            at_mm = _SPOT_MM if changed else None
        return [] if at_mm is None else lying([tracker.adopt(at_mm, eye, COUNTED_SURENESS, QUEEN)], eye.view)

    def _racked(self, coins: list[Coin], tracker: Tracker) -> bool:
        """A rosette, and not what a soft break has left of one."""
        if not racked(coins, tracker.coin_radius_mm):
            return False
        left = self.last.coins if self.last and self.last.contact else {}
        return sum(any(hypot(*(was.at_mm - coin.at_mm)) < 4 for coin in coins) for was in left) < 12


def _spot_sureness(eye: Eye) -> float:
    return float(eye.sightings.sureness[np.hypot(*eye.sightings.at_mm.T) < 12].max(initial=0))


def _name_queen(rosette: list[Coin]) -> None:
    """With no colour she is known by her place, in the middle."""
    middle_mm = np.median([coin.at_mm for coin in rosette], axis=0)
    queen = min(rosette, key=lambda coin: hypot(*(coin.at_mm - middle_mm))).track
    if hypot(*(queen.at_mm - middle_mm)) < queen.radius_mm:
        queen.known_kind = queen.kind = QUEEN


def _at_hand(track: Track, eye: Eye) -> bool:
    """The net can miss a whole hand, so a striker on a base line is taken to have one at it."""
    lined_up = track.is_striker and track.still and seat_at(track.at_mm, eye.layout) is not None
    return track.hidden or (track.visible and (lined_up or track.steps[-1].gap_mm < AT_HAND_MM))
