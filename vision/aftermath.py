"""The board as a stroke left it, pieced together from the first clear look at each part.

Hands reach in at once. What lay under one is learnt when it lifts; what a hand puts down on a part that was already
seen is no part of the stroke.
"""

from dataclasses import replace
from math import hypot

import cv2
import numpy as np

from vision.census import PLAIN, Coin, alike, lying
from vision.compare import contrast, difference, same_place, unexplained_change
from vision.cover import CELLS_MM, cell_of
from vision.eye import Eye
from vision.geometry import POCKET_NAMES, POCKETS_MM, Array
from vision.lips import Lips, newly_hanging
from vision.moment import Moment
from vision.sightings import KINDS
from vision.stroke import Exit
from vision.track import Break, Track
from vision.tracker import Tracker

CLEAR_MM = 16.0  # A coin this far from a hand can be seen.
LOOK_S = 0.25  # How long a place must be in view for a coin there to be believed.
SAME_SPOT_MM = 3.5
NUDGE_MM = 9.0


class Aftermath:
    def __init__(self, before: dict[Coin, int], moment: Moment, time_s: float, eye: Eye) -> None:
        self._before, self._moment = before, moment
        self._pending = list(before)  # Coins of which it is not yet known whether they moved.
        self._counted: list[Coin] = []
        self._clear_since_s = np.where(eye.cover.clearance_map_mm > CLEAR_MM, time_s - 1, np.inf)
        self._unseen = eye.layout.past_cushion_mm(CELLS_MM) < 0
        self.left: dict[Coin, int] = {}
        self.arrived: list[Coin] = []
        self.late: list[Break] = []  # Pieces that hung on a lip, and then fell.
        self._lips = Lips()
        self.all_seen = False
        self._first_look = True

    def update(self, time_s: float, eye: Eye, tracker: Tracker) -> bool:
        """Take in what is newly in view; true if that changes the count."""
        was = len(self.left), len(self.arrived), self.all_seen
        if not self.all_seen or self._pending:
            self._count(eye, tracker)
            self._first_look = False
            clear = eye.cover.clearance_map_mm > CLEAR_MM
            self._clear_since_s = np.where(clear, np.minimum(self._clear_since_s, time_s), np.inf)
            settling = [t for t in tracker.tracks if t.visible and (not t.still or _at_a_hand(t))]
            settling = [track for track in settling if self._uncounted(track)]
            for row, column in (cell_of(track.at_mm) for track in settling):  # Its place stays open until it counts.
                self._clear_since_s[row - 1 : row + 2, column - 1 : column + 2] = time_s
            self._unseen &= self._clear_since_s > time_s - LOOK_S
            self._close(eye, tracker)
            hidden = cv2.erode(self._unseen.view(np.uint8), np.ones((5, 5), np.uint8)).any()
            self.all_seen = not hidden and all(track.sureness < 0.4 for track in settling)
        return self._late_drop(time_s, eye) | (was != (len(self.left), len(self.arrived), self.all_seen))

    def search(self, eye: Eye, tracker: Tracker, striker_mm: Array) -> bool:
        """A piece is missing: look for it where the pixels have changed and no piece accounts for that."""
        clear = np.minimum(eye.cover.clearance_map_mm, self._moment.cover.clearance_map_mm) > 45
        open_cells = clear & eye.layout.open_bed
        known = [striker_mm, *self._known_mm(tracker)]
        at_mm = unexplained_change(eye.view, self._moment.view, open_cells, known, tracker.coin_radius_mm)
        strikers = (track for track in tracker.tracks if track.visible and track.is_striker)
        beside_mm = 0.9 * tracker.coin_radius_mm
        if at_mm is not None and any(hypot(*(at_mm - track.at_mm)) < track.radius_mm + beside_mm for track in strikers):
            return False  # Its side, or its shadow.
        if at_mm is None:
            return False
        # Beside a coin it is more often a shadow than a coin on top; and a place also changes when a coin leaves it.
        radius_mm = tracker.coin_radius_mm
        beside = any(hypot(*(at_mm - coin.at_mm)) < 2 * radius_mm for coin in (*self.left, *self.arrived))
        emptied = contrast(eye.view, at_mm, radius_mm) < 0.5 * contrast(self._moment.view, at_mm, radius_mm)
        return self._adopt(at_mm, 0.33 if beside or emptied else 0.55, eye, tracker)

    def search_lips(self, eye: Eye, tracker: Tracker, drops: list[Exit]) -> bool:
        """These seem to have dropped: see whether one only hangs on the lip."""
        for drop in drops:
            colours = [c.colour for c, kind in self.left.items() if KINDS[kind] is drop.kind and c.colour is not None]
            if drop.pocket and colours and not self.late:
                pocket_mm = POCKETS_MM[POCKET_NAMES.index(drop.pocket)]
                at_mm = newly_hanging(eye, self._moment, pocket_mm, colours, self._known_mm(tracker))
                if self._adopt(at_mm, 0.66, eye, tracker):
                    return True
        return False

    def _known_mm(self, tracker: Tracker) -> list[Array]:
        known = [coin.at_mm for coin in (*self._moment.coins, *self._counted)]
        return known + [track.at_mm for track in tracker.tracks if track.visible and track.sureness > 0.3]

    def _adopt(self, at_mm: Array | None, sureness: float, eye: Eye, tracker: Tracker) -> bool:
        if at_mm is not None:
            self._counted += lying([tracker.adopt(at_mm, eye, sureness)], eye.view)
            self.arrived.append(self._counted[-1])
            self._lips.watch(self._counted[-1], eye, self._moment.view)
        return at_mm is not None

    def _uncounted(self, track: Track) -> bool:
        counted = (c.track is track or hypot(*(c.at_mm - track.at_mm)) < track.radius_mm for c in self._counted)
        return bool(self._unseen[cell_of(track.at_mm)]) and not any(counted)

    def _count(self, eye: Eye, tracker: Tracker) -> None:
        for track in tracker.tracks:
            # The stroke is over for a piece that slid here, whether it still creeps or a hand has snatched it.
            slid_here = self._moment.time_s < track.slid_s and self._first_look
            fingertip = track.steps[-1].gap_mm < 0 and track.sureness < 0.6
            stopped = (slid_here or (track.still and not fingertip)) and not _at_a_hand(track)
            if not (track.visible and track.confirmed and stopped and self._uncounted(track)):
                continue
            if self._moment.time_s < track.moved_s:
                track.colour_logs = np.zeros(4)
                tracker.hold_against_set([track], eye.view)
            (coin,) = lying([track], eye.view)
            self._counted.append(coin)
            if stayed := next((was for was in self._pending if self._stayed(was, coin, eye)), None):
                self._pending.remove(stayed)
                if stayed.reality > PLAIN:  # Else it may be a coin down in the pocket, that somebody takes out.
                    self._lips.watch(coin, eye, None)
            elif self._has_arrived(coin, eye):
                # What a lifted hand lays bare may well have been there before.
                uncovered = self._moment.cover.clearance_mm(coin.at_mm) < track.radius_mm and not track.travelled
                self.arrived.append(replace(coin, reality=min(coin.reality, 1.5)) if uncovered else coin)
                self._lips.watch(self.arrived[-1], eye, self._moment.view)

    def _stayed(self, was: Coin, now: Coin, eye: Eye) -> bool:
        apart_mm = hypot(*(was.at_mm - now.at_mm))
        if apart_mm > NUDGE_MM or not (was.track is now.track or alike(was, now)):
            return False
        half_hidden = was.colour is None or now.colour is None  # Its centre was then a guess.
        return apart_mm < SAME_SPOT_MM or half_hidden or self._looks_the_same(now, eye)

    def _has_arrived(self, coin: Coin, eye: Eye) -> bool:
        """Else it was there all along, unnoticed."""
        track = coin.track
        if track.moved_s <= self._moment.time_s:
            return False
        nudged = any(was.track is track and hypot(*(was.at_mm - coin.at_mm)) < 25 for was in self._before)
        return track.travelled or nudged or not self._looks_the_same(coin, eye)

    def _looks_the_same(self, coin: Coin, eye: Eye) -> bool:
        return same_place(eye.view, self._moment.view, coin.at_mm, coin.track.radius_mm)

    def _looks_changed(self, coin: Coin, eye: Eye) -> bool:
        """Even a tan coin leaves a tan bed looking a little different."""
        return difference(eye.view, self._moment.view, coin.at_mm, coin.track.radius_mm) > 0.5

    def _close(self, eye: Eye, tracker: Tracker) -> None:
        """A coin has left its place once that is in view and looks different, or once the coin is found elsewhere."""
        for coin in list(self._pending):
            found = any(now.track is coin.track for now in self.arrived)
            slid = coin.colour is not None and hypot(*(coin.track.at_mm - coin.at_mm)) > tracker.coin_radius_mm
            if found or slid or not self._unseen[cell_of(coin.at_mm)]:
                self._pending.remove(coin)
                near = np.hypot(*(eye.sightings.at_mm - coin.at_mm).T) < 6
                plainly = coin.reality > 3.5 and not near.any() and self._looks_changed(coin, eye)
                if found or plainly or not self._looks_the_same(coin, eye):
                    self.left[coin] = self._before[coin]

    def _late_drop(self, time_s: float, eye: Eye) -> bool:
        """A piece that falls from a pocket's lip belongs to this stroke."""
        if (fallen := self._lips.fallen(time_s, eye)) is None:
            return False
        coin, end = fallen
        self.late.append(end)
        self.arrived = [other for other in self.arrived if other is not coin]
        stayed = (was for was in self._before if hypot(*(was.at_mm - coin.at_mm)) < NUDGE_MM)
        self.left.update({was: self._before[was] for was in stayed})
        return True


def _at_a_hand(track: Track) -> bool:
    """A coin that slides under a hand leaves its track on a knuckle, or in the shadow. Only the hand's going tells."""
    return not track.is_striker and track.sureness < 0.5 and track.steps[-1].gap_mm < 10
