"""Keeps a flat view of one board, and the net's maps of it, up to date for as little work as possible."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography, Mask, Point
from carromcam.vision.board.layout import Layout, measure_layout, pooled_layout
from carromcam.vision.board.stabiliser import THUMBNAIL_PX, Stabiliser
from carromcam.vision.detection.detections import read_detections
from carromcam.vision.detection.motion_gate import TILE_PX, TILES, ColourGate, MotionGate, changed_boxes
from carromcam.vision.detection.nets import CELL_PX, PLACES, Net, PieceMap, bed_gain, planes, view_maps
from carromcam.vision.detection.occlusion import CELLS_MM, Occlusion, cell_of
from carromcam.vision.geometry import VIEW, flatten, shift
from carromcam.vision.observation import Patch

LEAST_CONFIDENCE = 0.1  # Detections this weak can keep a track alive, though not start one.
IDLE_LOOK_S = 0.19  # How often to look at changes that are not urgent, such as an arm on its way.
WHOLE_LOOK_S = 12.0  # How often to look at everything while anything changes, for what the gate missed.
COLOUR_WATCH_S = 0.15  # How long colour is watched after a change at the striker.
POSE_CHECK_S = 1.0
STEADY_S = 1.5  # A hand that holds the camera can keep still for a second.
LAYOUTS_POOLED = 15
MEASURE_S = 1.5  # After each measurement of the layout, the next waits this much longer.
RELIT = 1.25  # The light has changed by this factor: look at everything.


class FlatView:
    """The flat view of one board, with the net's maps, detections and occlusion, redone only where it changes."""

    def __init__(self, net: Net, pose: Homography, frame: Frame) -> None:
        self._net, self._stabiliser = net, Stabiliser(pose, frame.grey)
        self.thumbnail = self._stabiliser.thumbnail_of(frame.grey)
        self.height_px, self.width_px = frame.grey.shape
        self._followed_s = self._pose_moved_s = self._looked_s = self._whole_look_s = frame.time_s
        self.changed = np.zeros(CELLS_MM.shape[:2], bool)  # The cells that the last frame changed.
        self._colour_gate, self._colour_wanted_s = ColourGate(), -np.inf
        self._patches: list[Patch] = []
        self._look_at_all(frame)
        self.occlusion = Occlusion(self._maps[PieceMap.OCCLUSION])
        self._read_maps()
        self._layouts: deque[Layout] = deque(maxlen=LAYOUTS_POOLED)
        self._measure_layout(frame.time_s)
        self._choose_landmarks()

    @property
    def pose(self) -> Homography:
        return self._stabiliser.pose

    @property
    def pose_held(self) -> bool:
        """Whether the landmarks are still followed. If not, the board may have moved further than the pose has."""
        return self._stabiliser.inlier_share > 0

    def update(self, frame: Frame, watched_mm: Sequence[Point], *, sliding: bool, fast: bool) -> bool:
        """Run the net where the frame has changed, and return whether it ran anywhere.

        A change at a watched point is looked at now, as is any change while a piece is `sliding`; any other may wait a
        moment. While a piece may be `fast`, or about to be flicked, a change of colour alone counts too.
        """
        changed = self._stabilised_changes(frame) & self._bed
        if fast or (not sliding and any(_around(changed, cell_of(at_mm), 4).any() for at_mm in watched_mm)):
            self._colour_wanted_s = frame.time_s
        if frame.time_s - self._colour_wanted_s < COLOUR_WATCH_S:
            changed |= self._colour_gate.compare(frame, self.pose) & self._bed
        for at_mm in watched_mm if sliding else ():  # A pale piece can leave a pale bed unnoticed, and seem to stay.
            changed[cell_of(at_mm)] = True
        self.changed = changed
        if not changed.any():
            return False
        now_s = frame.time_s
        if now_s - self._looked_s < IDLE_LOOK_S:
            changed = self._urgent(changed, watched_mm, sliding)
            if not changed.any():
                return False
        else:
            self._looked_s = now_s
        level = cv2.mean(self.thumbnail)[0] / self._level
        relit, overdue = not 1 / RELIT < level < RELIT, now_s - self._whole_look_s > WHOLE_LOOK_S
        if relit or (overdue and not sliding):
            self._look_at_all(frame)
        else:
            for box in changed_boxes(changed):
                self._look_at(frame, box, self._gain / level)
        self._read_maps()
        if now_s > self._measure_s and not sliding:
            self._measure_layout(now_s)
        if self._whole_look_s == now_s and 0 < self._stabiliser.inlier_share < 0.7:
            self._choose_landmarks()
        return True

    def take_patches(self) -> tuple[Patch, ...]:
        """The parts that have been looked at since this was last called."""
        patches, self._patches = self._patches, []
        return tuple(patches)

    def look_again(self, frame: Frame) -> None:
        """Look at everything, changed or not."""
        self.thumbnail = self._stabiliser.thumbnail_of(frame.grey)
        self._look_at_all(frame)
        self._read_maps()

    def _urgent(self, changed: Mask, watched_mm: Sequence[Point], sliding: bool) -> Mask:
        """The changed cells that cannot wait: those around watched points, and those clear of the hands.

        The second kind do wait if they may be an arm on its way in.
        """
        clearance_mm = self.occlusion.clearance_map_mm
        urgent = clearance_mm > 20
        flicked = np.count_nonzero(changed) < 200 and np.count_nonzero(clearance_mm[changed] > 45) > 3
        urgent &= sliding or flicked
        for cell in map(cell_of, watched_mm):
            if _around(changed, cell, 3).any():
                _around(urgent, cell, 7)[:] = True
        return np.asarray(changed & urgent)

    def _stabilised_changes(self, frame: Frame) -> Mask:
        """The cells that have changed, after correcting the pose if the camera may have moved."""
        self.thumbnail = self._stabiliser.thumbnail_of(frame.grey)
        if frame.time_s - self._pose_moved_s > STEADY_S:  # While the camera moves, correct the pose first.
            differing, changed = self._gate.compare(self.thumbnail)
            due = frame.time_s - self._followed_s > POSE_CHECK_S and changed.any()
            if not due and not self._stabiliser.may_have_moved(differing):
                return changed
        self._followed_s = frame.time_s
        if self._stabiliser.follow(self.thumbnail):
            self._pose_moved_s = frame.time_s
            self.thumbnail = self._stabiliser.thumbnail_of(frame.grey)
        return self._gate.compare(self.thumbnail, shaken=frame.time_s - self._pose_moved_s < 0.3)[1]

    def _look_at_all(self, frame: Frame) -> None:
        self.view = flatten(frame.bgr, self.pose)
        self._maps, self._gain = view_maps(self._net, self.view), bed_gain(self.view)
        self._gate, self._level = MotionGate(self.thumbnail), max(cv2.mean(self.thumbnail)[0], 1)
        self._whole_look_s = self._looked_s = frame.time_s
        self._patches = [Patch(0, 0, _halved(self.view))]

    def _look_at(self, frame: Frame, box: tuple[int, int, int, int], gain: float) -> None:
        left, top, right, bottom = (tile * TILE_PX for tile in box)
        x0, y0 = max(left - TILE_PX, 0), max(top - TILE_PX, 0)
        x1, y1 = (min(edge + TILE_PX, TILES * TILE_PX) for edge in (right, bottom))
        patch = flatten(frame.bgr, self.pose, shift(-x0, -y0) @ VIEW, (x1 - x0, y1 - y0))
        maps = self._net(np.concatenate([planes(patch, gain), PLACES[:, y0:y1, x0:x1]]))
        self.view[top:bottom, left:right] = patch[top - y0 : bottom - y0, left - x0 : right - x0]
        self._patches.append(Patch(left // 2, top // 2, _halved(self.view[top:bottom, left:right])))
        cells = _cells(left, top, right, bottom)
        self._maps[:, *cells] = maps[:, *_cells(left - x0, top - y0, right - x0, bottom - y0)]
        self._gate.looked(cells)

    def _measure_layout(self, now_s: float) -> None:
        self._layouts.append(measure_layout(self.view, self._maps, self.pose))
        self.layout = pooled_layout(self._layouts)
        self._bed = self.layout.past_cushion_mm(self.layout.foot_mm(CELLS_MM)) < 0
        self._measure_s = now_s + MEASURE_S * len(self._layouts)

    def _read_maps(self) -> None:
        self.detections = read_detections(self._maps, LEAST_CONFIDENCE)
        self.occlusion = self.occlusion.updated(self._maps[PieceMap.OCCLUSION])

    def _choose_landmarks(self) -> None:
        free = (self.occlusion.clearance_map_mm > 25) & (
            cv2.dilate(self._maps[PieceMap.HEAT], np.ones((7, 7), np.uint8)) < 0
        )
        allowed = cv2.resize(free.view(np.uint8), (THUMBNAIL_PX, THUMBNAIL_PX), interpolation=cv2.INTER_NEAREST)
        self._stabiliser.choose_landmarks(self.thumbnail, allowed)


def _halved(picture: Picture) -> Picture:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _around(cells: Mask, cell: tuple[int, int], reach: int) -> Mask:
    row, column = cell
    return cells[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]


def _cells(left_px: int, top_px: int, right_px: int, bottom_px: int) -> tuple[slice, slice]:
    return np.s_[top_px // CELL_PX : bottom_px // CELL_PX, left_px // CELL_PX : right_px // CELL_PX]
