"""The whole of seeing in one call: frames in, the board and its strokes out."""

import numpy as np

from hardware.beam import Beam
from hardware.frame import Frame
from vision.beams import Beams
from vision.condition import Condition
from vision.eye import Eye
from vision.finder import BoardFinder, NoBoardError, pose_from_given
from vision.geometry import Array
from vision.handwork import Handwork, piece_of
from vision.nets import PIECE_NET, Net
from vision.notices import NEWS_SHOWN_S, TURNED
from vision.photo import Board
from vision.stroke import Census, SeenStroke
from vision.strokes import StrokeFinder
from vision.tracker import Tracker
from vision.turns import Refound, Turns

SEARCH_S = 1.0  # How often to search a picture that shows no board. A search costs about ten frames' work.
LEISURELY_S = 0.045  # While nothing can happen quickly, a frame that comes sooner than this is left out.
LOST_S = 0.4  # How long the landmarks may be lost before the board is searched for again.


class Watcher:
    """Watches one board. Give it each frame in turn, from one thread; frames may be left out."""

    def __init__(self, pockets_px: Array | None = None) -> None:
        """Pockets, if given, are those of the first frame; the pose follows the board from there."""
        self._pockets_px = pockets_px
        self._net = Net(PIECE_NET)
        self._finder = BoardFinder(self._net)
        self._eye: Eye | None = None
        self._tracker, self._strokes = Tracker(), StrokeFinder()
        self._turns = Turns()
        self.condition = Condition()
        self._shape: tuple[int, ...] = ()
        self._held_s = 0.0
        self._failed_searches = 0
        self.found_a_board = False
        self.first_lost_s: float | None = None  # When a board that had been found first went out of view.
        self._search_s = -np.inf

    @property
    def board(self) -> Board | None:
        """The board and the pieces in view on its bed, as of the last frame; None while none is in view."""
        if self._eye is None or self._lost:
            return None
        shown = (t for t in self._tracker.tracks if t.visible and (t.confirmed or not t.touched))
        return Board(self._eye.pose, self._eye.layout, tuple(map(piece_of, shown)))

    @property
    def beams(self) -> Beams:
        return self._strokes.pockets.beams

    @beams.setter
    def beams(self, beams: Beams) -> None:
        self._strokes.pockets.beams = beams

    @property
    def recount(self) -> Census | None:
        """The coins on the bed after a gap in the picture, or at its start, until the next stroke."""
        return self._strokes.recount(self._eye, self._tracker) if self._eye and not self._lost else None

    @property
    def handwork(self) -> Handwork | None:
        """What hands have done to the coins since the last stroke; None while a stroke is played."""
        return self._strokes.handwork(self._eye, self._tracker) if self._eye and not self._lost else None

    @property
    def _lost(self) -> bool:
        """One failed search may be a head in the way; and a board whose pockets were given may never be found."""
        return self._failed_searches >= 2 and self._pockets_px is None

    def update(self, frame: Frame) -> list[SeenStroke]:
        """The strokes that this frame settles or corrects. Raises NoBoardError only if the given pockets are wrong."""
        fresh = self.condition.fresh(frame)
        return self._watch(fresh) if fresh else []

    def _watch(self, frame: Frame) -> list[SeenStroke]:
        eye, tracker = self._eye, self._tracker
        self._strokes.pace(frame.time_s)
        if 0 <= frame.time_s - tracker.time_s < LEISURELY_S and self._strokes.leisurely(tracker):
            return []
        resized, was_lost = frame.grey.shape != self._shape, self._lost
        if eye and eye.pose_held and not resized:
            self._held_s, self._failed_searches = frame.time_s, 0
        changed = (resized or eye is None or frame.time_s - self._held_s > LOST_S) and self._search(frame)
        eye = self._eye
        if eye is None or frame.grey.shape != self._shape:
            return []
        if not changed and self._strokes.wants_a_look(frame.time_s):
            eye.look_again(frame)
            changed = True
        if not changed:
            watched = [track.at_mm for track in tracker.tracks if track.is_striker or not track.still]
            changed = eye.update(frame, watched, hurry=self._strokes.in_motion) or not tracker.at_peace
        if turned := self._turns.watch(frame, eye):
            eye, changed = self._open_eye(turned, frame), True
        if self._lost:
            return []
        changed |= was_lost
        if changed and eye.pose_held and self.condition.monochrome.switched(frame, eye.pose):
            eye.look_again(frame)
            tracker.recolour(grey=self.condition.monochrome.grey)
            self._strokes.recolour()
        if changed:
            tracker.update(frame.time_s, eye)
        else:
            tracker.wait(frame.time_s)
        strokes = self._strokes.update(frame, eye, tracker, changed)
        self.condition.note(frame.time_s, eye, stroke_found=bool(strokes))
        return strokes

    def feel(self, beam: Beam) -> None:
        self.beams.add(beam)

    def finish(self) -> list[SeenStroke]:
        """The picture has ended: what is known of a stroke that was not yet told."""
        return self._strokes.finish(self._eye, self._tracker) if self._eye else []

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
                if self._eye and self._lost and self.first_lost_s is None:
                    self.first_lost_s = self._held_s
                return False
        eye = self._eye
        self._open_eye(self._turns.same_way_round(pose, eye.pose, frame) if eye else Refound(pose, False), frame)
        return True

    def _open_eye(self, found: Refound, frame: Frame) -> Eye:
        self._eye, self._shape, self._held_s = Eye(self._net, found.pose, frame), frame.grey.shape, frame.time_s
        self.found_a_board, self._failed_searches = True, 0
        self.condition.repeats.look_at(found.pose, self._shape)
        if found.turned:
            self.condition.notices.give([TURNED], frame.time_s, NEWS_SHOWN_S)
        return self._eye
