"""Locks a USB camera's focus and exposure, as their hunting after every arm looks like motion."""

from enum import Enum, auto
from typing import NamedTuple, Self

import cv2

from carromcam.hardware.frame import Frame

SAMPLE_EVERY_S = 0.5
SETTLE_S = 3.0  # How long the picture must hold steady on automatic before it is locked.
TRIAL_S = 1.0  # How long a lock is given before its picture is judged.
STEADY = 0.06  # Changes are shares of the brightness or the sharpness.
SPOILT = 0.25
NEW_LIGHT = 0.35  # Lower unlocks for a player who leans over the board.
NEW_LIGHT_S = 4.0
TOO_DARK = 25  # Of 255. A camera cannot focus on this.


class _Sample(NamedTuple):
    """The brightness and sharpness of one frame."""

    time_s: float
    brightness: float
    sharpness: float


class _Control(NamedTuple):
    """One automatic setting of a camera: OpenCV's properties for it, and the measure of a `_Sample` that it affects."""

    switch: int
    value: int
    automatic: int
    manual: int
    judged_by: str


class _Stage(Enum):
    """How far the locking has got."""

    SETTLING = auto()
    ON_TRIAL = auto()
    LOCKED = auto()


class LensLock:
    """A lock on one camera's focus and exposure. Within a `with` block, `update` it with every frame.

    The camera finds its own settings first. Some do not report them, and jump to others when locked, so a lock that
    spoils the picture is taken off for good. When the room's light changes, it all starts again.
    """

    def __init__(self, capture: cv2.VideoCapture, backend: int) -> None:
        self._capture = capture
        automatic, manual = (3, 1) if backend == cv2.CAP_V4L2 else (1, 0)  # Video4Linux has a menu of modes.
        self._controls = [
            _Control(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, automatic, manual, "brightness"),
            _Control(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS, 1, 0, "sharpness"),
        ]
        self._stage = _Stage.SETTLING
        self._reference: _Sample | None = None  # The picture to compare with, and when it was last as it should be.
        self._next_sample_s = 0.0

    def __enter__(self) -> Self:
        self._unlock()  # A run that was killed leaves its locks on.
        return self

    def __exit__(self, *_: object) -> None:
        self._unlock()

    def update(self, frame: Frame) -> None:
        if frame.time_s < self._next_sample_s:
            return
        self._next_sample_s = frame.time_s + SAMPLE_EVERY_S
        sample = _measure(frame)
        if self._reference is None:
            self._reference = sample
        elif self._stage is _Stage.SETTLING:
            self._settle(sample, self._reference)
        elif self._stage is _Stage.ON_TRIAL:
            self._judge(sample, self._reference)
        elif _change(sample, self._reference, "brightness") < NEW_LIGHT:
            self._reference = self._reference._replace(time_s=sample.time_s)
        elif sample.time_s - self._reference.time_s >= NEW_LIGHT_S:
            self._unlock()

    def _settle(self, sample: _Sample, reference: _Sample) -> None:
        if (
            sample.brightness < TOO_DARK
            or max(_change(sample, reference, by) for by in ("brightness", "sharpness")) > STEADY
        ):
            self._reference = sample
        elif sample.time_s - reference.time_s >= SETTLE_S:
            for control in self._controls:
                found = self._capture.get(control.value)
                if self._capture.set(control.switch, control.manual):
                    self._capture.set(control.value, found)
            self._stage, self._reference = _Stage.ON_TRIAL, sample

    def _judge(self, sample: _Sample, reference: _Sample) -> None:
        if sample.time_s - reference.time_s < TRIAL_S:
            return
        self._stage = _Stage.LOCKED
        # One at a time, exposure first: a picture that is burnt out has lost its sharpness too.
        if spoiler := next(
            (each for each in self._controls if _change(sample, reference, each.judged_by) > SPOILT), None
        ):
            self._unlock()
            self._controls.remove(spoiler)

    def _unlock(self) -> None:
        for control in self._controls:
            self._capture.set(control.switch, control.automatic)
        self._stage, self._reference = _Stage.SETTLING, None


def _measure(frame: Frame) -> _Sample:
    half = cv2.resize(frame.grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # Averages some noise away.
    brightness = max(float(half.mean()), 1.0)
    return _Sample(frame.time_s, brightness, float(cv2.Laplacian(half, cv2.CV_32F).std()) / brightness)


def _change(sample: _Sample, reference: _Sample, measure: str) -> float:
    now, before = float(getattr(sample, measure)), float(getattr(reference, measure))
    return abs(now - before) / max(now, before, 1e-6)
