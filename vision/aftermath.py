"""The board as a stroke left it, pieced together from the first clear look at each part.

Hands reach in at once. What lay under one is learnt when it lifts; what a hand puts down on a part that was already
seen is no part of the stroke.
"""

from dataclasses import replace
from math import hypot

import cv2
import numpy as np

from vision.census import Coin, alike, lying
from vision.compare import same_place, unexplained_change
from vision.cover import CELLS_MM, cell_of
from vision.eye import Eye
from vision.geometry import POCKET_MM, Array
from vision.layout import nearest_pocket
from vision.moment import Moment
from vision.track import TOUCH_MM, Break, Track
from vision.tracker import Tracker

CLEAR_MM = 16.0  # A coin this far from a hand can be seen.
LOOK_S = 0.25  # How long a place must be in view for a coin there to be believed.
SAME_SPOT_MM = 3.5
NUDGE_MM = 9.0
LIP_MM = 20.0  # A piece this near a pocket's edge may yet fall.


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
            settling = [t for t in tracker.tracks if t.visible and not t.still and self._uncounted(t)]
            for row, column in (cell_of(track.at_mm) for track in settling):  # Its place stays open until it counts.
                self._clear_since_s[row - 1 : row + 2, column - 1 : column + 2] = time_s
            self._unseen &= self._clear_since_s > time_s - LOOK_S
            self._close(eye, tracker)
            hidden = cv2.erode(self._unseen.view(np.uint8), np.ones((5, 5), np.uint8)).any()
            self.all_seen = not hidden and all(track.sureness < 0.4 for track in settling)
        return self._late_drop(time_s, eye) | (was != (len(self.left), len(self.arrived), self.all_seen))

    def search(self, eye: Eye, tracker: Tracker, striker_mm: Array) -> bool:
        """A coin is missing: look for it where the pixels have changed and no piece accounts for that."""
        clear = np.minimum(eye.cover.clearance_map_mm, self._moment.cover.clearance_map_mm) > 45
        off_pockets = eye.layout.pocket_radius_mm + 8 < np.hypot(*(np.abs(CELLS_MM) - POCKET_MM).T).T
        open_cells = clear & off_pockets & (eye.layout.past_cushion_mm(CELLS_MM) < -8)
        known = [striker_mm, *(coin.at_mm for coin in self._moment.coins), *(track.at_mm for track in tracker.tracks)]
        at_mm = unexplained_change(eye.view, self._moment.view, open_cells, known, tracker.coin_radius_mm)
        if at_mm is not None:
            self._counted += lying([tracker.adopt(at_mm, eye)], eye.view)
            self.arrived.append(self._counted[-1])
        return at_mm is not None

    def _uncounted(self, track: Track) -> bool:
        counted = (c.track is track or hypot(*(c.at_mm - track.at_mm)) < track.radius_mm for c in self._counted)
        return bool(self._unseen[cell_of(track.at_mm)]) and not any(counted)

    def _count(self, eye: Eye, tracker: Tracker) -> None:
        for track in tracker.tracks:
            # The stroke is over for a piece that slid here, whether it still creeps or a hand has snatched it.
            slid_here = self._moment.time_s < track.slid_s and self._first_look
            fingertip = track.steps[-1].gap_mm < 0 and track.sureness < 0.6
            stopped = slid_here or (track.still and not fingertip)
            if not (track.visible and track.confirmed and stopped and self._uncounted(track)):
                continue
            (coin,) = lying([track], eye.view)
            self._counted.append(coin)
            if stayed := next((was for was in self._pending if self._stayed(was, coin, eye)), None):
                self._pending.remove(stayed)
            elif self._has_arrived(coin, eye):
                # What a lifted hand lays bare may well have been there before.
                uncovered = self._moment.cover.clearance_mm(coin.at_mm) < track.radius_mm and not track.travelled
                self.arrived.append(replace(coin, reality=min(coin.reality, 1.5)) if uncovered else coin)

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

    def _close(self, eye: Eye, tracker: Tracker) -> None:
        """A coin has left its place once that is in view and looks different, or once the coin is found elsewhere."""
        for coin in list(self._pending):
            found = any(now.track is coin.track for now in self.arrived)
            slid = coin.colour is not None and hypot(*(coin.track.at_mm - coin.at_mm)) > tracker.coin_radius_mm
            if found or slid or not self._unseen[cell_of(coin.at_mm)]:
                self._pending.remove(coin)
                near = np.hypot(*(eye.sightings.at_mm - coin.at_mm).T) < 6
                plainly = coin.reality > 3.5 and not near.any()
                if found or plainly or not self._looks_the_same(coin, eye):
                    self.left[coin] = self._before[coin]

    def _late_drop(self, time_s: float, eye: Eye) -> bool:
        """A piece that was counted at a pocket's lip, and has vanished with no hand near, belongs to this stroke."""
        for coin in self._counted:
            track = coin.track
            if track.visible or track.shown_s > track.seen_s or not 0.2 < time_s - track.seen_s < 1:
                continue
            at_lip = nearest_pocket(track.at_mm)[1] < eye.layout.pocket_radius_mm + LIP_MM
            alone = min(track.steps[-1].gap_mm, eye.cover.clearance_mm(track.at_mm) - track.radius_mm) > TOUCH_MM
            if at_lip and alone and hypot(*(coin.at_mm - track.at_mm)) < 40:
                self._counted.remove(coin)
                self.late.append(track.breaks[-1])
                self.arrived = [other for other in self.arrived if other is not coin]
                self.left.update({was: self._before[was] for was in self._before if was.track is track})
                return True
        return False
