"""The loop that scores one table."""

import threading
from pathlib import Path

from carromcam.hardware.cameras.camera import CameraState
from carromcam.hardware.cameras.sources import device_named
from carromcam.hardware.recording.writer import ScoringSetUp
from carromcam.live.reruns import Reruns
from carromcam.live.rig.rig import Rig, RigStatus
from carromcam.live.rig.stroke_notes import StrokeNoter
from carromcam.live.table import LiveTable
from carromcam.system.process import MemoryTrimmer
from carromcam.system.terminal import warn

TICK_S = 0.1  # The longest wait before an interruption, or a change of health, is noticed.
TROUBLES = (CameraState.STALLED, CameraState.FROZEN, CameraState.LOST)


def score_table(table: LiveTable, stop: threading.Event) -> None:
    """Run a table's hardware, and score what it sees until stopped."""
    with table.rig as rig:
        video = Path(name) if (name := rig.camera_name) and device_named(name) is None else None
        loop = ScoringLoop(rig, table, Reruns(table.desk, video) if video else None)
        while not stop.is_set():
            loop.step()


class ScoringLoop:
    """A table's loop. It carries frames and beams from the rig to the table, and prints what goes wrong."""

    def __init__(self, rig: Rig, table: LiveTable, reruns: Reruns | None = None) -> None:
        self._rig, self._table, self._reruns = rig, table, reruns
        self._noter: StrokeNoter | None = None
        self._last: RigStatus | None = None
        self._camera_trouble: str | None = None
        self._notices: tuple[str, ...] = ()
        self._trimmer = MemoryTrimmer()
        table.beams.pockets.update(rig.beam_pockets)

    def step(self) -> None:
        """Handle the next frame, or wait a moment for one, and all else that has happened since the last step."""
        rig, table, recorder = self._rig, self._table, self._rig.recorder
        if recorder is not (self._noter and self._noter.recorder):
            self._noter = StrokeNoter(recorder, table.view.desk.match_id, table.view.sheet) if recorder else None
        frame = rig.next_frame(TICK_S)
        for beam in rig.next_beams():
            table.add_beam(beam)
            if recorder:
                recorder.note_beam(beam)
        table.beams.deaf = deaf = rig.deaf_beams
        if frame:
            if recorder:
                recorder.add_frame(frame, ScoringSetUp(rig.pockets_px, rig.beam_pockets, deaf))
            table.watch(frame)
            self._trimmer.trim_if_due(frame.time_s)
        rig.learn(table.beams.pockets, table.beams.set_aside)
        if (status := rig.status) != self._last:
            self._react(status)
        table.tick()
        if self._reruns:
            self._reruns.follow()
        self._print_notices()
        if self._noter:
            view = table.view
            self._noter.follow(view.desk.match_id, view.sheet)

    def _react(self, status: RigStatus) -> None:
        """Print what has changed in the rig's status, and finish if the video has ended."""
        last, self._last = self._last, status
        if status.health is CameraState.ENDED and not (last and last.health is CameraState.ENDED):
            self._finish()
        elif status.health in TROUBLES and status.health_text != self._camera_trouble:
            self._camera_trouble = status.health_text
            self._warn(f"{status.health_text} Trying again until it works.")
        elif status.health is CameraState.LIVE and self._camera_trouble:
            self._camera_trouble = None
            self._warn("The camera is back.")
        if status.sensors and not (last and last.sensors):
            self._warn(status.sensors_text)
        for warning in status.warnings:
            if not (last and warning in last.warnings):
                self._warn(warning)

    def _print_notices(self) -> None:
        told, self._notices = self._notices, self._table.notices
        for notice in self._notices:
            if notice not in told:
                self._warn(notice)

    def _finish(self) -> None:
        self._table.finish()
        if self._reruns:
            self._reruns.follow(ended=True)
            self._reruns = None  # A camera may be chosen next.
        self._print_notices()
        if self._rig.file_warning:
            self._warn(self._rig.file_warning)
        if not self._table.found_a_board:
            self._warn("No carrom board was found in the video: film the whole board.")
        self._warn("The video has ended. The scoreboard stays up until Ctrl-C.")

    def _warn(self, sentence: str) -> None:
        name = self._table.desk.shown_name
        warn(f"{name}: {sentence}" if name else sentence)
