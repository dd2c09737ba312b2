"""The board from straight above, for a broadcast. It is made only when a stream asks, on the thread that asks."""

import threading

import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.live.stroke_pictures import jpeg
from carromcam.live.table import LiveTable
from carromcam.live.viewfinder import PICTURED
from carromcam.report.painting import NIGHT, paint_trails
from carromcam.scoring.analysis.trails import trails_of
from carromcam.vision.geometry import flatten, square_view

SIDE_PX = 720
_VIEW = square_view(SIDE_PX, SIDE_PX / 860)  # The bed and its frame.


class Overhead:
    """The maker of the pictures, with and without paths, which all streams share."""

    def __init__(self, table: LiveTable) -> None:
        self._table, self._making = table, threading.Lock()
        self._made: dict[bool, tuple[Frame | None, bytes]] = {}

    def newest(self, *, paths: bool) -> bytes:
        """A JPEG. It is blank while no board is in view, as an old picture would pass for a live one."""
        view, (frame, board) = self._table.view, self._table.sight or (None, None)
        frame = frame if board and view.health.camera in PICTURED else None
        with self._making:
            if paths not in self._made or self._made[paths][0] is not frame:
                picture = np.full((SIDE_PX, SIDE_PX, 3), NIGHT, np.uint8)
                if frame and board:
                    picture = flatten(frame.bgr, board.pose, _VIEW, (SIDE_PX, SIDE_PX))
                    if paths and view.sheet.rows and not (view.desk.practice or (view.bed and view.bed.moving)):
                        paint_trails(picture, _VIEW, list(map(vars, trails_of(view.sheet.rows[-1].entry))), np.inf)
                self._made[paths] = frame, jpeg(picture)
            return self._made[paths][1]
