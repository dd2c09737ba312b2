"""The board as a stroke left it, pieced together from the first clear look at each part.

Hands reach in at once. What lay under one is learnt when it lifts; what a hand puts down on a part that was already
seen is no part of the stroke.
"""

from math import hypot

import cv2
import numpy as np

from vision.census import Coin, lying
from vision.change import CELLS
from vision.cover import CELL_MM, cell_of
from vision.eye import Eye
from vision.geometry import Array
from vision.layout import nearest_pocket
from vision.sightings import same_place
from vision.tally import unmoved
from vision.track import TOUCH_MM, Break
from vision.tracker import Tracker

CLEAR_MM = 16.0  # A coin this far from a hand can be seen.
LOOK_S = 0.25  # How long a place must be in view for a coin there to be believed.
LIP_MM = 20.0  # A piece this near a pocket's edge may yet fall.
_CELLS_MM = (np.moveaxis(np.mgrid[:CELLS, :CELLS], 0, -1) + 0.5 - CELLS / 2) * CELL_MM


class Aftermath:
    def __init__(self, before: dict[Coin, int], before_view: Array, time_s: float, eye: Eye) -> None:
        self._before, self._before_view = before, before_view
        self._pending = list(before)  # Coins of which it is not yet known whether they moved.
        self._counted: list[Coin] = []
        self._clear_since_s = np.where(eye.cover.clearance_map_mm > CLEAR_MM, time_s - 1, np.inf)
        self._unseen = eye.layout.past_cushion_mm(_CELLS_MM) < 0
        self.left: dict[Coin, int] = {}
        self.arrived: list[Coin] = []
        self.late: list[Break] = []  # Pieces that hung on a lip, and then fell.
        self.all_seen = False

    def update(self, time_s: float, eye: Eye, tracker: Tracker) -> bool:
        """Take in what is newly in view; true if that changes the count."""
        was = len(self.left), len(self.arrived), self.all_seen
        if not self.all_seen or self._pending:
            self._count(eye, tracker)
            clear = eye.cover.clearance_map_mm > CLEAR_MM
            self._clear_since_s = np.where(clear, np.minimum(self._clear_since_s, time_s), np.inf)
            self._unseen &= self._clear_since_s > time_s - LOOK_S
            self._close(eye, tracker)
            self.all_seen = not cv2.erode(self._unseen.view(np.uint8), np.ones((5, 5), np.uint8)).any()
        return self._late_drop(time_s, eye) | (was != (len(self.left), len(self.arrived), self.all_seen))

    def _count(self, eye: Eye, tracker: Tracker) -> None:
        for track in tracker.tracks:
            if not (track.visible and track.confirmed and track.still and self._unseen[cell_of(track.at_mm)]):
                continue
            if track.steps[-1].gap_mm < 0 and track.sureness < 0.6:
                continue  # It may be a fingertip.
            if any(c.track is track or hypot(*(c.at_mm - track.at_mm)) < track.radius_mm for c in self._counted):
                continue
            coin = lying(track, eye.view)
            self._counted.append(coin)
            if stayed := unmoved(self._pending, [coin]):
                self._pending.remove(next(iter(stayed)))
            elif not same_place(eye.view, self._before_view, coin.at_mm, track.radius_mm) or self._nudged(coin):
                self.arrived.append(coin)  # Else it was there all along, unnoticed.

    def _nudged(self, coin: Coin) -> bool:
        return any(was.track is coin.track for was in self._before)

    def _close(self, eye: Eye, tracker: Tracker) -> None:
        """A coin has left its place once that is in view and looks different, or once the coin is found elsewhere."""
        for coin in list(self._pending):
            found = any(now.track is coin.track for now in self.arrived)
            slid = hypot(*(coin.track.at_mm - coin.at_mm)) > tracker.coin_radius_mm
            if found or slid or not self._unseen[cell_of(coin.at_mm)]:
                self._pending.remove(coin)
                if found or not same_place(eye.view, self._before_view, coin.at_mm, tracker.coin_radius_mm):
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
                self.left.update({was: self._before[was] for was in unmoved(list(self._before), [coin])})
                return True
        return False
