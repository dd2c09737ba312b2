"""A table in play: runs a camera's frames through the pipeline, and keeps a view of it for the dashboard."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from carromcam.dashboard.table import Bed, CameraStatus, EquipmentHealth, SeenLine, SeenPiece, TableView
from carromcam.hardware.beam import Beam
from carromcam.hardware.cameras import camera
from carromcam.hardware.frame import Frame
from carromcam.live.aim import Aim
from carromcam.live.rig.rig import Rig, RigStatus
from carromcam.live.stroke_pictures import StrokePictures
from carromcam.live.stroke_router import StrokeRouter
from carromcam.live.wrong_calls.offers import WrongCalls
from carromcam.referee.pipeline import Pipeline
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.drills import Placing, likeliest_placing
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.reminder import Concern, Reminder
from carromcam.scoring.terms import Kind
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.evidence.beams import Beams
from carromcam.vision.evidence.episode import Episode
from carromcam.vision.geometry import POCKET_MM
from carromcam.vision.observing.observer import Observer
from carromcam.vision.results import DetectedBoard

REDRAW_S = 0.06  # How often the bed is redrawn. Shorter is smoother, and costs every viewer more. Scores never wait.
REVISIONS_SHOWN, REVISION_SHOWN_S = 2, 15.0
_CAMERA = {
    camera.CameraState.NONE: CameraStatus.NONE,
    camera.CameraState.CONNECTING: CameraStatus.CONNECTING,
    camera.CameraState.LIVE: CameraStatus.LOOKING,
    camera.CameraState.ENDED: CameraStatus.LOOKING,  # Until `finish`, as its last frames may not have been scored yet.
}


class LiveTable:
    """A table that is being scored, and its view for the dashboard.

    Feed it from one thread. `view`, `board`, `sight`, `notices`, `desk` and `pictures` may be used from any.
    """

    def __init__(self, desk: Desk, rig: Rig) -> None:
        self.desk, self.rig = desk, rig
        self.pictures = StrokePictures(desk.store.path.parent)
        self.beams, self.aim, self.wrong_calls = Beams(), Aim(), WrongCalls(desk)
        self.board: DetectedBoard | None = None
        self.sight: tuple[Frame, DetectedBoard | None] | None = None  # The last frame, and what was found in it.
        self.notices: tuple[str, ...] = ()  # What a person should know about the picture.
        self.view = TableView(desk.view)
        self._showing = threading.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._frame: Frame | None = None
        self._drawn_s = -REDRAW_S
        self._ended = False
        self._pockets_px = rig.pockets_px
        self._trouble: tuple[str, ...] = ()
        self._revisions: list[tuple[float, str]] = []  # When each was made, and in words.
        self._start_watching()
        desk.on_change(self._show)
        self.tick()

    @property
    def found_a_board(self) -> bool:
        return self._pipeline.watcher.found_a_board

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def watch(self, frame: Frame) -> None:
        """Score one frame of the camera's."""
        self._follow_pockets()
        self._frame, self._ended, self._pipeline.referee.now_s = frame, False, frame.time_s
        try:
            self.aim.add(frame, seen := self._observer.observe(frame))
            self.wrong_calls.add(frame, seen)
            self._pipeline.update(seen)  # Last, so that the processor is free to send out its ruling.
        except NoBoardError:
            self._trouble = ("The pockets marked in Set-up do not fit this picture, so the board is searched for.",)
            self._start_watching()
        self.sight = frame, self._pipeline.board
        if frame.time_s - self._drawn_s >= REDRAW_S:
            self._drawn_s, self.board = frame.time_s, self._pipeline.board
            moving = self.board is not None and self._pipeline.watcher.moving
            bed, reminders = _bed(self.board, moving), self._reminders(frame.time_s)
            self._show(health=self._health(), bed=bed, reminders=reminders, placing=self._placing(bed))
            if self.board:
                self.pictures.sample(frame, self.board.pose)

    def add_beam(self, beam: Beam) -> None:
        self._pipeline.add_beam(beam)

    def tick(self) -> None:
        """Update the clocks and the equipment's health. Call it often, whether or not frames come."""
        self._follow_pockets()
        self.desk.tick()
        if (health := self._health()).camera in {CameraStatus.WATCHING, CameraStatus.ENDED}:
            self._show(health=health, wrong_calls=self.wrong_calls.offers())
        else:
            self.board = None
            self._show(health=health, bed=None, reminders=(), placing=None, wrong_calls=self.wrong_calls.offers())

    def finish(self) -> None:
        """Score the end of a video. Reminders are cleared, as the camera can no longer see them dealt with."""
        self._pipeline.finish()
        self._ended = True
        self._show(health=self._health(), bed=_bed(self._pipeline.board, moving=False), reminders=())

    def _reminders(self, now_s: float) -> tuple[Reminder, ...]:
        self._revisions += [(now_s, news) for news in self._pipeline.referee.take_news()]
        self._revisions = [it for it in self._revisions[-REVISIONS_SHOWN:] if now_s - it[0] < REVISION_SHOWN_S]
        return (*(Reminder(Concern.REVISED, news) for _, news in self._revisions), *self._pipeline.reminders)

    def _placing(self, bed: Bed | None) -> Placing | None:
        if bed is None or not isinstance(played := self.desk.practice, DrillRound):
            return None
        return likeliest_placing(played, [(it.x_mm, it.y_mm) for it in bed.pieces if it.kind is not Kind.STRIKER])

    def _follow_pockets(self) -> None:
        """Start afresh if a person has changed the pockets on the set-up page."""
        if (pockets_px := self.rig.pockets_px) != self._pockets_px:
            self._pipeline.finish()
            self._pockets_px, self._trouble, self.board = pockets_px, (), None
            self._start_watching()

    def _start_watching(self) -> None:
        """Forget the board, and look for it afresh."""
        given = None if self._pockets_px is None or self._trouble else np.array(self._pockets_px)
        self._observer = Observer(given)
        self._pipeline: Pipeline[StrokeRouter] = Pipeline(StrokeRouter(self.desk, self._keep_pictures))
        self._pipeline.watcher.episodes.beams = self.beams

    def _keep_pictures(self, play_id: str, episode: Episode) -> None:
        if self._frame and self.board:
            self.pictures.keep(play_id, episode.time_s, self._frame, self.board.pose)
            self._show()

    def _health(self) -> EquipmentHealth:
        rig = self.rig.status
        self.notices = self._trouble + (() if rig.health is camera.CameraState.NONE else self._pipeline.notices)
        status = _CAMERA.get(rig.health, CameraStatus.LOST)
        if status is CameraStatus.LOOKING and (self._ended or self.board):
            status = CameraStatus.ENDED if self._ended else CameraStatus.WATCHING
        text = rig.health_text if status in {CameraStatus.CONNECTING, CameraStatus.LOST} else ""
        text = text.replace(f" at {rig.camera}", "")  # Anyone may read this, and could watch the camera at its address.
        return EquipmentHealth(status, text, _sensors_well(rig), rig.recording == "on", rig.warnings + self.notices)

    def _show(self, **seen: Any) -> None:
        """Update the view with these fields and the desk's latest, and tell the listeners. Any thread may call it."""
        with self._showing:
            view = self.view._replace(desk=self.desk.view, pictured=self.pictures.ids, **seen)
            if view.sheet is not self.view.sheet and "reminders" not in seen:
                view = view._replace(reminders=())  # They were about the stroke before.
            if view != self.view:
                self.view = view
                for listener in self._listeners:
                    listener()


def _sensors_well(rig: RigStatus) -> bool | None:
    return all(beam.state != "unknown" and not beam.set_aside for beam in rig.beams) if rig.beams else None


def _bed(board: DetectedBoard | None, moving: bool) -> Bed | None:
    """The board as the screens draw it. It is in whole mm, so that a board at rest sends no updates."""
    if board is None:
        return None
    lines = tuple(
        SeenLine(seat, round(line.middle_mm), round(line.half_gap_mm), round(line.end_mm))
        for seat, line in board.layout.base_lines.items()
    )
    pieces = tuple(
        SeenPiece(p.id, p.kind, round(p.at_mm[0]), round(p.at_mm[1]), round(p.radius_mm)) for p in board.pieces
    )
    return Bed(round(POCKET_MM), round(board.layout.pocket_radius_mm), lines, pieces, moving)
