"""A table's hardware: its camera, its pocket sensors and its recorder, with what is remembered of them."""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, Self

from carromcam.hardware.beam import Beam
from carromcam.hardware.cameras.browser import BrowserCamera
from carromcam.hardware.cameras.camera import Camera, CameraCondition, CameraState
from carromcam.hardware.cameras.network import NetworkCamera
from carromcam.hardware.cameras.sources import (
    CameraChoice,
    Device,
    camera_choices,
    device_named,
    is_browser,
    source_named,
)
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.recording.notes import Points, four_points
from carromcam.hardware.recording.recorder import Recorder, RecordingState
from carromcam.hardware.sensors.listener import BeamState, Sensors, SensorStatus
from carromcam.hardware.sensors.protocol import BEAMS
from carromcam.hardware.video.reader import Video
from carromcam.live.rig.remembered import MOST_CAMERAS, Remembered, camera_key, keep, recall
from carromcam.scoring.errors import StoreError

NONE = "none"
_NO_CAMERA = CameraCondition(CameraState.NONE, "No camera is in use: strokes are entered by hand.")
_NO_SENSORS = SensorStatus(None, "No pocket sensors are in use.", (), ())


class BeamStatus(NamedTuple):
    """The state of one beam. `pocket` is None until it is learnt, and `set_aside` says why it is not trusted."""

    number: int  # From 0. People count from 1.
    count: int  # type: ignore[assignment]
    state: BeamState
    pocket: str | None
    set_aside: str | None


class RigStatus(NamedTuple):
    """The state of a table's hardware. No text holds a password. `warnings` are about the sensors and the recording."""

    camera: str | None
    health: CameraState
    health_text: str
    sensors: str | None
    sensors_text: str
    beams: tuple[BeamStatus, ...]
    recording: RecordingState
    warnings: tuple[str, ...]


class Rig:
    """A table's camera, pocket sensors and recorder. They run within a `with` block, and any thread may use it.

    A `camera` or `sensors` that is given wins over the remembered one. Raises `MediaError` for a camera that can never
    work. One that is only missing is waited for.
    """

    def __init__(self, folder: Path, camera: str | None = None, sensors: str | None = None, table: int = 1) -> None:
        self.folder, self._clock, self._remembered = folder, Clock(), recall(folder, table)
        self._table = table
        self._switching = threading.RLock()
        self._running = False
        self._set_aside: dict[int, str] = {}
        self._camera_name = self._remembered.camera if camera is None else camera
        self._camera = None if _is_none(self._camera_name) else self._camera_on(source_named(self._camera_name))
        self._sensors_port = self._remembered.sensors if sensors is None else sensors
        self._sensors = self._sensors_on(self._sensors_port)
        self.recorder: Recorder | None = None

    def __enter__(self) -> Self:
        with self._switching:
            self._running = True
            for part in self._parts():
                part.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        with self._switching, ExitStack() as parts:
            self._running = False
            for part in self._parts():
                parts.push(part)

    @property
    def status(self) -> RigStatus:
        camera, sensors, recorder, aside = self._camera, self._sensors, self.recorder, self._set_aside
        beam_status, pockets = sensors.status if sensors else _NO_SENSORS, self.beam_pockets
        beams = tuple(
            BeamStatus(number, count, state, pockets.get(number), aside.get(number))
            for number, (count, state) in enumerate(zip(beam_status.counts, beam_status.states, strict=True))
        )
        warnings = (*beam_status.warnings, *(beam.set_aside for beam in beams), recorder.warning if recorder else None)
        return RigStatus(
            camera.label if camera else None,
            *(camera.condition if camera else _NO_CAMERA),
            beam_status.port,
            beam_status.text,
            beams,
            recorder.state if recorder and camera else RecordingState.OFF,
            tuple(filter(None, warnings)),
        )

    def cameras(self) -> list[CameraChoice]:
        return camera_choices()

    @property
    def camera_name(self) -> str | None:
        """The camera as `--camera` takes it, so it may hold a password."""
        return self._camera_name if self._camera else None

    def has_camera(self, name: str) -> bool:
        """Whether it has this camera, which no other table can then have."""
        return self.camera_name == name.strip() and not is_browser(name)

    @property
    def phone(self) -> BrowserCamera | None:
        """The camera, if it is a phone's browser."""
        camera = self._camera
        return camera.source if camera and isinstance(camera.source, BrowserCamera) else None

    @property
    def untrusted_certificate(self) -> str | None:
        """The fingerprint of the certificate that keeps the camera from being used."""
        camera = self._camera
        return camera.source.untrusted if camera and isinstance(camera.source, NetworkCamera) else None

    def trust_certificate(self, fingerprint: str) -> None:
        with self._switching:
            if not (self._camera and isinstance(source := self._camera.source, NetworkCamera)) or (
                source.untrusted != fingerprint
            ):
                raise MediaError("The camera does not show that certificate now: look at the Set-up page again.")
            kept = dict(list(self._remembered.certificates.items())[-MOST_CAMERAS:])
            self._remember(certificates=kept | {camera_key(self._camera_name): fingerprint})
            source.trusted = fingerprint

    def remember_equipment(self) -> None:
        """Remember the camera and the sensors that were given for this run. A file is no camera."""
        with self._switching:
            is_file = self._camera and isinstance(self._camera.source, Video)
            self._remember(camera=self._remembered.camera if is_file else self._camera_name, sensors=self._sensors_port)

    def remember_quota(self, quota_bytes: int) -> None:
        with self._switching:
            if quota_bytes != self._remembered.record_bytes:
                self._remember(record_bytes=quota_bytes)

    def record(self, quota_bytes: int | None) -> None:
        """Record within this quota from now on. With None, it stops."""
        with self._switching:
            if self.recorder and quota_bytes:
                self.recorder.quota_bytes = quota_bytes
            else:
                old, self.recorder = self.recorder, Recorder(self.folder, quota_bytes) if quota_bytes else None
                self._swap(old, self.recorder)

    def use_camera(self, name: str | None) -> None:
        """Switch camera. Raises `MediaError` for a bad address, or a file, which every start would score again."""
        name = NONE if name is None or _is_none(name) else name
        device = None if name == NONE else device_named(name)
        if device is None and name != NONE:
            raise MediaError("That is a file's name: choose a camera, or give an address such as rtsp://...")
        with self._switching:
            self._remember(camera=name)
            if self.phone and is_browser(name):
                return
            self._camera_name = name
            old, self._camera = self._camera, self._camera_on(device) if device else None
            self._swap(old, self._camera)

    def use_sensors(self, port: str | None) -> None:
        with self._switching:
            self._remember(sensors=port)
            old, self._sensors, self._sensors_port = self._sensors, self._sensors_on(port), port
            self._swap(old, self._sensors)

    def picture(self) -> Frame | None:
        camera = self._camera
        return camera.picture if camera else None

    @property
    def pockets_px(self) -> Points | None:
        """The pockets that a person marked for this camera, if any."""
        return self._remembered.pockets_px.get(camera_key(self._camera_name))

    def use_pockets(self, points: Sequence[Sequence[float]] | None) -> None:
        """Remember four marked pockets, or with None go back to finding the board. Raises `MediaError` for others."""
        if (checked := four_points(points)) is None and points is not None:
            raise MediaError("The pockets given are not four points: give the x and y pixel of each.")
        with self._switching:
            key = camera_key(self._camera_name)
            others = [(other, kept) for other, kept in self._remembered.pockets_px.items() if other != key]
            self._remember(pockets_px=dict(others[-MOST_CAMERAS:]) | ({key: checked} if checked else {}))

    @property
    def beam_pockets(self) -> dict[int, str]:
        return dict(self._remembered.beam_pockets)

    @property
    def deaf_beams(self) -> frozenset[int]:
        """The beams that would not notice a coin now, as they are unplugged or blocked."""
        sensors = self._sensors
        states = sensors.status.states if sensors else ()
        return frozenset(range(BEAMS)) - {number for number, state in enumerate(states) if state is BeamState.CLEAR}

    def learn(self, beam_pockets: dict[int, str], set_aside: dict[int, str]) -> None:
        """Keep what the camera has found out about the beams: which pocket each is in, and which are not trusted."""
        self._set_aside = dict(set_aside)
        if beam_pockets != self._remembered.beam_pockets:
            with self._switching:
                self._remembered = Remembered.model_validate(dict(self._remembered) | {"beam_pockets": beam_pockets})
                with suppress(StoreError):  # It can be learnt again.
                    keep(self.folder, self._remembered, self._table)

    def next_frame(self, timeout_s: float) -> Frame | None:
        """A new frame, or None if none comes in time. Only the thread that scores may call this or `next_beams`."""
        if camera := self._camera:
            frame = camera.newest(timeout_s)
            return frame if camera is self._camera else None
        time.sleep(timeout_s)
        return None

    def next_beams(self) -> list[Beam]:
        sensors = self._sensors
        return sensors.next_beams() if sensors else []

    @property
    def file_warning(self) -> str | None:
        """Once a video has ended: a sentence if it was truncated or damaged."""
        camera = self._camera
        return camera.warning if camera else None

    def _parts(self) -> list[Camera | Sensors | Recorder]:
        return [part for part in (self._camera, self._sensors, self.recorder) if part]

    def _camera_on(self, source: Device | Video) -> Camera:
        if isinstance(source, NetworkCamera):
            source.trusted = self._remembered.certificates.get(camera_key(self._camera_name))
        return Camera(source, self._clock)

    def _sensors_on(self, port: str | None) -> Sensors | None:
        return None if port is None or _is_none(port) else Sensors(port, self._clock)

    def _swap(self, old: Camera | Sensors | Recorder | None, new: Camera | Sensors | Recorder | None) -> None:
        if old and self._running:
            old.__exit__()
        if new and self._running:
            new.__enter__()

    def _remember(self, **changes: object) -> None:
        changed = Remembered.model_validate(dict(self._remembered) | changes)
        keep(self.folder, changed, self._table)
        self._remembered = changed


def _is_none(name: str) -> bool:
    return name.strip().lower() == NONE
