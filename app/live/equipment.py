"""Lets the set-up page show and change a table's hardware."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import cv2
import numpy as np

from carromcam.dashboard.errors import SetUpError
from carromcam.dashboard.table import LivePicture
from carromcam.hardware.files import MediaError
from carromcam.live.rig.rig import Rig
from carromcam.live.stroke_pictures import jpeg
from carromcam.live.table import LiveTable
from carromcam.live.viewfinder import Viewfinder
from carromcam.vision.board.finder import NoBoardError, pose_from_given
from carromcam.vision.markup import marked_up

PICTURE_PX = 1280  # The longer side of the picture that is sent.


class RigEquipment:
    """The dashboard's `Equipment`, for a real rig and its table."""

    def __init__(self, rig: Rig, table: LiveTable, others: Callable[[], Iterable[Rig]] = tuple) -> None:
        """`others` are the rigs of this computer's other tables."""
        self._rig, self._table, self._others = rig, table, others
        self._viewfinder = Viewfinder(table)

    def to_json(self) -> dict[str, Any]:
        status, board, frame = self._rig.status, self._table.board, self._rig.picture()
        given = self._rig.pockets_px
        return {
            "camera": status.camera,
            "health": status.health,
            "health_text": status.health_text,
            "size": frame and frame.grey.shape[::-1],
            "pockets": board.pockets_px.round(1).tolist() if board else given,
            "pockets_given": given is not None,
            "pieces": board and len(board.pieces),
            "sensors_on": bool(status.beams),
            "sensors_text": status.sensors_text,
            "beams": [
                {key: getattr(beam, key) for key in ("number", "count", "state", "pocket", "set_aside")}
                for beam in status.beams
            ],
            "notices": self._table.notices,
            "warnings": self._table.view.health.warnings,
        }

    def cameras(self) -> list[dict[str, str]]:
        return [{"name": choice.name, "label": choice.label} for choice in self._rig.cameras()]

    def use_camera(self, name: str | None) -> None:
        if name and any(rig.has_camera(name) for rig in self._others()):
            raise SetUpError(
                "Another table has that camera, so both would score its board: take it off that one first."
            )
        with _explained():
            self._rig.use_camera(name)

    def use_pockets(self, points_px: Sequence[tuple[float, float]] | None) -> None:
        with _explained():
            if points_px is not None:
                if (frame := self._rig.picture()) is None:
                    raise SetUpError("There is no picture to mark the pockets on: choose a camera first.")
                pose_from_given(np.array(points_px), frame.grey)
            self._rig.use_pockets(points_px)

    def use_sensors(self, on: bool) -> None:
        with _explained():
            self._rig.use_sensors("auto" if on else None)

    def picture(self) -> bytes | None:
        frame, board = self._rig.picture(), self._table.board
        if frame is None:
            return None
        picture = marked_up(frame.bgr, board) if board else frame.bgr
        if (scale := PICTURE_PX / max(picture.shape)) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return jpeg(picture)

    def live_picture(self) -> LivePicture | None:
        return self._viewfinder.newest()

    def stroke_picture(self, play_id: str, when: str) -> bytes | None:
        return self._table.pictures.read(play_id, when)


@contextmanager
def _explained() -> Iterator[None]:
    """Turn an error of the hardware into one that the page shows."""
    try:
        yield
    except (MediaError, NoBoardError) as error:
        raise SetUpError(str(error)) from None
