"""Locks a USB camera's focus and exposure, as their hunting after every arm looks like motion."""

from enum import Enum, auto
from typing import NamedTuple, Self

import cv2

from carromcam.hardware.frame import Frame

LOOK_EVERY_S = 0.5
SETTLE_S = 3.0  # How long the picture must hold steady on automatic before it is locked.
TRIAL_S = 1.0  # How long a lock is given before its picture is judged.
STEADY = 0.06  # Changes are shares of the brightness or the sharpness.
SPOILT = 0.25
NEW_LIGHT = 0.35  # Lower unlocks for a player who leans over the board.
NEW_LIGHT_S = 4.0
TOO_DARK = 25  # Of 255. A camera cannot focus on this.


class _Look(NamedTuple):
    time_s: float
    brightness: float
    sharpness: float


class _Control(NamedTuple):
    switch: int
    value: int
    automatic: int
    manual: int
    judged_by: str


class _Stage(Enum):
    SETTLING = auto()
    ON_TRIAL = auto()
    LOCKED = auto()


class LensLock:
    """Show it every frame, within a `with` block.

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
        self._held: _Look | None = None  # The picture to compare with, and when it was last as it should be.
        self._next_look_s = 0.0

    def __enter__(self) -> Self:
        self._unlock()  # A run that was killed leaves its locks on.
        return self

    def __exit__(self, *_: object) -> None:
        self._unlock()

    def see(self, frame: Frame) -> None:
        if frame.time_s < self._next_look_s:
            return
        self._next_look_s = frame.time_s + LOOK_EVERY_S
        look = _measure(frame)
        if self._held is None:
            self._held = look
        elif self._stage is _Stage.SETTLING:
            self._settle(look, self._held)
        elif self._stage is _Stage.ON_TRIAL:
            self._judge(look, self._held)
        elif _change(look, self._held, "brightness") < NEW_LIGHT:
            self._held = self._held._replace(time_s=look.time_s)
        elif look.time_s - self._held.time_s >= NEW_LIGHT_S:
            self._unlock()

    def _settle(self, look: _Look, held: _Look) -> None:
        if look.brightness < TOO_DARK or max(_change(look, held, by) for by in ("brightness", "sharpness")) > STEADY:
            self._held = look
        elif look.time_s - held.time_s >= SETTLE_S:
            for control in self._controls:
                found = self._capture.get(control.value)
                if self._capture.set(control.switch, control.manual):
                    self._capture.set(control.value, found)
            self._stage, self._held = _Stage.ON_TRIAL, look

    def _judge(self, look: _Look, held: _Look) -> None:
        if look.time_s - held.time_s < TRIAL_S:
            return
        self._stage = _Stage.LOCKED
        # One at a time, exposure first: a picture that is burnt out has lost its sharpness too.
        if spoiler := next((each for each in self._controls if _change(look, held, each.judged_by) > SPOILT), None):
            self._unlock()
            self._controls.remove(spoiler)

    def _unlock(self) -> None:
        for control in self._controls:
            self._capture.set(control.switch, control.automatic)
        self._stage, self._held = _Stage.SETTLING, None


def _measure(frame: Frame) -> _Look:
    half = cv2.resize(frame.grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # Averages some noise away.
    brightness = max(float(half.mean()), 1.0)
    return _Look(frame.time_s, brightness, float(cv2.Laplacian(half, cv2.CV_32F).std()) / brightness)


def _change(look: _Look, held: _Look, measure: str) -> float:
    now, before = float(getattr(look, measure)), float(getattr(held, measure))
    return abs(now - before) / max(now, before, 1e-6)
