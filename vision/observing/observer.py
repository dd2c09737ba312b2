"""Turns frames into observations: finds the board, keeps its pose, and looks where the picture has changed."""

from dataclasses import replace

import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.vision.arrays import Points
from carromcam.vision.board.finder import BoardFinder, NoBoardError, pose_from_given
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.detection.nets import PIECE_NET, Net
from carromcam.vision.detection.occlusion import Occlusion, cells_of
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.observing.edge_watcher import EdgeWatcher
from carromcam.vision.observing.flat_view import FlatView
from carromcam.vision.observing.monochrome import MonochromeDetector
from carromcam.vision.observing.orientation import Orientation, RecoveredPose
from carromcam.vision.observing.repeated_frames import RepeatedFrames
from carromcam.vision.observing.schedule import LookSchedule

SEARCH_S = 1.0  # How often to search a picture that shows no board. A search costs about ten frames' work.
CALM_FRAME_S = 0.045  # While nothing can happen quickly, a frame that comes sooner than this is skipped.
LOST_S = 0.4  # How long the landmarks may be lost before the board is searched for again.
MOVING_S = 0.3  # How long after a change the bed counts as moving.
FEWEST_MOVING_CELLS = 12  # About a coin.


class Observer:
    """An observer of one board. Give it each frame in turn, from one thread; frames may be left out."""

    def __init__(self, pockets_px: Points | None = None) -> None:
        """Pockets, if given, are those of the first frame; the pose follows the board from there."""
        self._pockets_px = pockets_px
        self._net = Net(PIECE_NET)
        self._finder = BoardFinder(self._net)
        self._flat_view: FlatView | None = None
        self._scene: Scene | None = None
        self._occlusion: Occlusion | None = None
        self._schedule, self._orientation, self._edges = LookSchedule(), Orientation(), EdgeWatcher()
        self._repeats, self._monochrome = RepeatedFrames(), MonochromeDetector()
        self._shape: tuple[int, ...] = ()
        self._failed_searches = 0
        self._held_s = self._search_s = self._looked_s = self._moved_s = -np.inf
        self._turned = self._all_wanted = False

    def look_at_all(self) -> None:
        """The next look will be at the whole board, changed or not."""
        self._all_wanted = True

    def observe(self, frame: Frame) -> Observation:
        """What this frame shows. Raises NoBoardError only if the given pockets are wrong."""
        fresh = self._repeats.fresh(frame, moving=frame.time_s - self._moved_s < MOVING_S)
        skipped = Observation(frame.time_s, (fresh or frame).time_s, self._scene, repeat_s=self._repeats.period_s)
        if fresh is None or self._may_skip(fresh.time_s):
            return skipped
        self._looked_s, self._turned = fresh.time_s, False
        flat_view = self._look(fresh)
        if flat_view is None:
            self._scene = None
            return replace(skipped, scene=None, held_s=self._held_s)
        now_s, schedule = fresh.time_s, self._schedule
        patches, changed = flat_view.take_patches(), bool(np.count_nonzero(flat_view.changed) >= FEWEST_MOVING_CELLS)
        self._moved_s = now_s if changed else self._moved_s
        if patches or self._scene is None or self._scene.pose is not flat_view.pose:
            scene = self._scene = self._scene_in(flat_view)
            schedule.note(now_s, scene, scene.clearance_mm[cells_of(scene.detections.at_mm)])
        else:
            schedule.wait(now_s)
        may_jump = schedule.may_jump(now_s)
        pockets = self._edges.look(fresh, flat_view.pose) if may_jump or schedule.may_drop(now_s) else None
        radii_mm = self._scene.detections.radius_mm
        flashes = (
            self._edges.flashes(flat_view.layout.cushion_mm, float(np.median([15.5, *radii_mm]))) if may_jump else ()
        )
        return replace(
            skipped,
            scene=self._scene,
            looked=True,
            patches=patches,
            pockets=pockets,
            flashes=flashes,
            sliding=schedule.sliding(now_s),
            changed=changed,
            turned=self._turned,
        )

    def _may_skip(self, now_s: float) -> bool:
        too_soon = 0 <= now_s - self._looked_s < CALM_FRAME_S
        return too_soon and self._scene is not None and self._schedule.is_calm(now_s)

    def _look(self, frame: Frame) -> FlatView | None:
        """Bring the flat view up to date with this frame. Returns None if no board is in view."""
        flat_view, now_s, schedule = self._flat_view, frame.time_s, self._schedule
        resized = frame.grey.shape != self._shape
        if flat_view and flat_view.pose_held and not resized:
            self._held_s, self._failed_searches = now_s, 0
        board_lost = resized or flat_view is None or now_s - self._held_s > LOST_S
        changed = board_lost and self._search(frame)
        flat_view = self._flat_view
        if flat_view is None or frame.grey.shape != self._shape:
            return None
        if not changed and self._striker_is_lost(flat_view, now_s):
            flat_view.look_again(frame)
        elif not changed:
            changed = flat_view.update(
                frame, schedule.watched_mm(now_s), sliding=schedule.sliding(now_s), fast=schedule.may_jump(now_s + 0.2)
            )
        if turned := self._orientation.watch(frame, flat_view):
            flat_view, changed = self._start_view(turned, frame), True
        # One failed search may be a head in the way; and a board whose pockets were given may never be found.
        if self._failed_searches >= 2 and self._pockets_px is None:
            return None
        if (changed and flat_view.pose_held and self._monochrome.switched(frame, flat_view.pose)) or self._all_wanted:
            self._all_wanted = False
            flat_view.look_again(frame)
        return flat_view

    def _striker_is_lost(self, flat_view: FlatView, now_s: float) -> bool:
        """Whether a stroke has just died down with no striker detected. It is true once for each stroke.

        The striker may have stopped where it changed the picture too little.
        """
        if not self._schedule.has_died_down(now_s):
            return False
        detections = flat_view.detections
        return not ((detections.kind_logs.argmax(axis=1) == STRIKER) & (detections.confidence > 0.3)).any()

    def _scene_in(self, flat_view: FlatView) -> Scene:
        if self._scene and flat_view.occlusion is self._occlusion:
            clearance_mm = self._scene.clearance_mm
        else:
            self._occlusion = flat_view.occlusion
            clearance_mm = np.minimum(flat_view.occlusion.clearance_map_mm, 255).astype(np.uint8)
        on_bed = flat_view.detections.where(flat_view.layout.on_bed(flat_view.detections.at_mm))
        size_px = flat_view.width_px, flat_view.height_px
        return Scene(flat_view.pose, size_px, flat_view.layout, on_bed, clearance_mm, self._monochrome.grey)

    def _search(self, frame: Frame) -> bool:
        """Search for the board if that is due, and start a new flat view of it. Returns whether one was started."""
        if frame.grey.shape != self._shape and (refound := self._orientation.resized(frame)):
            self._start_view(refound, frame)
            return True
        if self._flat_view is None and self._pockets_px is not None:
            pose = pose_from_given(self._pockets_px, frame.bgr)
        elif frame.time_s - self._search_s < SEARCH_S:
            return False
        else:
            self._search_s = frame.time_s
            try:
                pose = self._finder.find(frame.bgr)
            except NoBoardError:
                self._failed_searches += 1
                return False
        old = self._flat_view
        found = self._orientation.same_way_round(pose, old.pose, frame) if old else RecoveredPose(pose, False)
        self._start_view(found, frame)
        return True

    def _start_view(self, found: RecoveredPose, frame: Frame) -> FlatView:
        self._flat_view = FlatView(self._net, found.pose, frame)
        self._shape = frame.grey.shape
        self._held_s = frame.time_s
        self._failed_searches, self._turned = 0, self._turned or found.turned
        self._repeats.look_at(found.pose, self._shape)
        return self._flat_view
