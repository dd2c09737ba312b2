"""Frames in, observations out: finds the board, keeps its pose, and looks where the picture has changed."""

from dataclasses import replace

import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.vision.arrays import Points
from carromcam.vision.board.finder import BoardFinder, NoBoardError, pose_from_given
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.detection.nets import PIECE_NET, Net
from carromcam.vision.detection.occlusion import Occlusion, cells_of
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.observing.flat_view import FlatView
from carromcam.vision.observing.monochrome import MonochromeDetector
from carromcam.vision.observing.orientation import Orientation, RecoveredPose
from carromcam.vision.observing.pockets_and_frame import EdgeWatcher
from carromcam.vision.observing.repeated_frames import RepeatedFrames
from carromcam.vision.observing.schedule import LookSchedule

SEARCH_S = 1.0  # How often to search a picture that shows no board. A search costs about ten frames' work.
LEISURELY_S = 0.045  # While nothing can happen quickly, a frame that comes sooner than this is left out.
LOST_S = 0.4  # How long the landmarks may be lost before the board is searched for again.
MOVING_S = 0.3  # How long after a change the bed counts as moving.
FEWEST_MOVING_CELLS = 12  # About a coin.


class Observer:
    """Observes one board. Give it each frame in turn, from one thread; frames may be left out."""

    def __init__(self, pockets_px: Points | None = None) -> None:
        """Pockets, if given, are those of the first frame; the pose follows the board from there."""
        self._pockets_px = pockets_px
        self._net = Net(PIECE_NET)
        self._finder = BoardFinder(self._net)
        self._eye: FlatView | None = None
        self._scene: Scene | None = None
        self._cover: Occlusion | None = None
        self._attention, self._turns, self._rim = LookSchedule(), Orientation(), EdgeWatcher()
        self._repeats, self._monochrome = RepeatedFrames(), MonochromeDetector()
        self._shape: tuple[int, ...] = ()
        self._failed_searches = 0
        self._held_s = self._search_s = self._looked_s = self._moved_s = -np.inf
        self._turned = self._all_wanted = False

    def look_at_all(self) -> None:
        """The next look will be at the whole board, changed or not."""
        self._all_wanted = True

    def observe(self, frame: Frame) -> Observation:
        """Raises NoBoardError only if the given pockets are wrong."""
        fresh = self._repeats.fresh(frame, moving=frame.time_s - self._moved_s < MOVING_S)
        passed = Observation(frame.time_s, (fresh or frame).time_s, self._scene, repeat_s=self._repeats.period_s)
        if fresh is None or (0 <= fresh.time_s - self._looked_s < LEISURELY_S and self._leisurely(fresh.time_s)):
            return passed
        self._looked_s, self._turned = fresh.time_s, False
        eye = self._look(fresh)
        if eye is None:
            self._scene = None
            return replace(passed, scene=None, held_s=self._held_s)
        now_s, attention = fresh.time_s, self._attention
        patches, changed = eye.take_patches(), bool(np.count_nonzero(eye.changed) >= FEWEST_MOVING_CELLS)
        self._moved_s = now_s if changed else self._moved_s
        if patches or self._scene is None or self._scene.pose is not eye.pose:
            scene = self._scene = self._scene_in(eye)
            attention.note(now_s, scene, scene.clearance_mm[cells_of(scene.sightings.at_mm)])
        else:
            attention.wait(now_s)
        may_jump = attention.may_jump(now_s)
        pockets = self._rim.look(fresh, eye.pose) if may_jump or attention.may_drop(now_s) else None
        radii_mm = self._scene.sightings.radius_mm
        flashes = self._rim.flashes(eye.layout.cushion_mm, float(np.median([15.5, *radii_mm]))) if may_jump else ()
        return replace(
            passed,
            scene=self._scene,
            looked=True,
            patches=patches,
            pockets=pockets,
            flashes=flashes,
            sliding=attention.hurry(now_s),
            changed=changed,
            turned=self._turned,
        )

    def _leisurely(self, now_s: float) -> bool:
        return self._scene is not None and self._attention.leisurely(now_s)

    def _look(self, frame: Frame) -> FlatView | None:
        """None if no board is in view."""
        eye, now_s, attention = self._eye, frame.time_s, self._attention
        resized = frame.grey.shape != self._shape
        if eye and eye.pose_held and not resized:
            self._held_s, self._failed_searches = now_s, 0
        changed = (resized or eye is None or now_s - self._held_s > LOST_S) and self._search(frame)
        eye = self._eye
        if eye is None or frame.grey.shape != self._shape:
            return None
        if not changed and self._striker_is_lost(eye, now_s):
            eye.look_again(frame)
        elif not changed:
            changed = eye.update(
                frame, attention.watched_mm(now_s), hurry=attention.hurry(now_s), fast=attention.may_jump(now_s + 0.2)
            )
        if turned := self._turns.watch(frame, eye):
            eye, changed = self._open_eye(turned, frame), True
        # One failed search may be a head in the way; and a board whose pockets were given may never be found.
        if self._failed_searches >= 2 and self._pockets_px is None:
            return None
        if (changed and eye.pose_held and self._monochrome.switched(frame, eye.pose)) or self._all_wanted:
            self._all_wanted = False
            eye.look_again(frame)
        return eye

    def _striker_is_lost(self, eye: FlatView, now_s: float) -> bool:
        """True once, as a stroke dies down: the striker may have stopped where it changed the picture too little."""
        if not self._attention.has_died_down(now_s):
            return False
        return not ((eye.sightings.kind_logs.argmax(axis=1) == STRIKER) & (eye.sightings.sureness > 0.3)).any()

    def _scene_in(self, eye: FlatView) -> Scene:
        if self._scene and eye.cover is self._cover:
            clearance_mm = self._scene.clearance_mm
        else:
            self._cover, clearance_mm = eye.cover, np.minimum(eye.cover.clearance_map_mm, 255).astype(np.uint8)
        on_bed = eye.sightings.where(eye.layout.on_bed(eye.sightings.at_mm))
        size_px = eye.width_px, eye.height_px
        return Scene(eye.pose, size_px, eye.layout, on_bed, clearance_mm, self._monochrome.grey)

    def _search(self, frame: Frame) -> bool:
        if frame.grey.shape != self._shape and (refound := self._turns.resized(frame)):
            self._open_eye(refound, frame)
            return True
        if self._eye is None and self._pockets_px is not None:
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
        eye = self._eye
        self._open_eye(self._turns.same_way_round(pose, eye.pose, frame) if eye else RecoveredPose(pose, False), frame)
        return True

    def _open_eye(self, found: RecoveredPose, frame: Frame) -> FlatView:
        self._eye, self._shape, self._held_s = FlatView(self._net, found.pose, frame), frame.grey.shape, frame.time_s
        self._failed_searches, self._turned = 0, self._turned or found.turned
        self._repeats.look_at(found.pose, self._shape)
        return self._eye
