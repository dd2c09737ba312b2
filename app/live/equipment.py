"""Lets the set-up page show and change a table's hardware."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import cv2

from carromcam.dashboard.errors import CameraReplacedError, SetUpError
from carromcam.dashboard.table import CorrectionCount, LivePicture, SentFrames
from carromcam.hardware.cameras.browser import Battery, ReplacedError
from carromcam.hardware.files import MediaError
from carromcam.live.overhead import Overhead
from carromcam.live.rig.rig import Rig
from carromcam.live.stroke_pictures import jpeg
from carromcam.live.table import LiveTable
from carromcam.live.viewfinder import PICTURED, Viewfinder
from carromcam.scoring.errors import MovedOnError
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.markup import marked_up
from carromcam.vision.photo import check_marked_pockets

PICTURE_PX = 1280  # The longer side of the picture that is sent.


class RigEquipment:
    """The dashboard's `Equipment`, for a real rig and its table."""

    def __init__(self, rig: Rig, table: LiveTable, others: Callable[[], Iterable[Rig]] = tuple) -> None:
        """`others` are the rigs of this computer's other tables."""
        self._rig, self._table, self._others = rig, table, others
        self._viewfinder = Viewfinder(table)
        self._overhead = Overhead(table)

    def to_json(self) -> dict[str, Any]:
        status, board, frame = self._rig.status, self._table.board, self._rig.picture()
        given, phone = self._rig.pockets_px, self._rig.phone
        return {
            "camera": status.camera,
            "health": status.health,
            "health_text": status.health_text,
            "is_phone": phone is not None,
            "battery": phone and phone.battery and phone.battery._asdict(),
            "certificate": self._rig.untrusted_certificate,
            "recording": status.recording,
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

    def trust_certificate(self, fingerprint: str) -> None:
        with _explained():
            self._rig.trust_certificate(fingerprint)

    def receive_frames(self, sent: SentFrames) -> None:
        if (phone := self._rig.phone) is None:
            raise MovedOnError("This table does not use a phone as its camera now: choose one in Set-up.")
        battery = None if sent.battery_percent is None else Battery(sent.battery_percent, sent.charging)
        with _explained():
            phone.receive(sent.sender, sent.size_px, sent.content, battery)

    def aim_json(self) -> dict[str, Any]:
        sight, is_seeing = self._table.sight, self._table.view.health.camera in PICTURED
        return self._table.aim.to_json(*sight) if sight and is_seeing else {"size": None, "board": None, "findings": []}

    def wrong_call(self, play_id: str) -> bytes | None:
        return self._table.wrong_calls.file(play_id, marked=self._rig.pockets_px is not None)

    def corrections(self) -> CorrectionCount:
        return self._table.wrong_calls.count()

    def use_pockets(self, points_px: Sequence[tuple[float, float]] | None) -> None:
        with _explained():
            if points_px is not None:
                if (frame := self._rig.picture()) is None:
                    raise SetUpError("There is no picture to mark the pockets on: choose a camera first.")
                check_marked_pockets(points_px, frame.bgr)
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

    def overhead_picture(self, *, paths: bool) -> bytes:
        return self._overhead.newest(paths=paths)

    def stroke_picture(self, play_id: str, when: str) -> bytes | None:
        return self._table.pictures.read(play_id, when)


@contextmanager
def _explained() -> Iterator[None]:
    """Turn an error of the hardware into one that the page shows."""
    try:
        yield
    except ReplacedError as error:
        raise CameraReplacedError(str(error)) from None
    except (MediaError, NoBoardError) as error:
        raise SetUpError(str(error)) from None
