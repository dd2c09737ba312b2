"""Hands the camera's pictures to the screens that ask, so that a crowd of them costs no more than a few.

A screen asks for one picture at a time. So a slow one never has a backlog, and the guards see every picture.
"""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from carromcam.dashboard.table import LivePicture

MAX_WAITING = 8  # Each holds a thread of the server. Screens beyond these are answered at once.
PATIENCE_S = 0.5
LOOK_S = 0.01  # They look for a new picture, and are not woken, so that the thread that scores has nothing to do.
GAP_S = 1 / 60  # For each other screen that is waiting, a screen waits this much longer.


class PictureAnswer(NamedTuple):
    """What a screen gets when it asks for a picture. `crowded` says that too many others were waiting."""

    picture: LivePicture | None
    crowded: bool


class LivePictures:
    """The queue of screens that are waiting for the camera's next picture."""

    def __init__(self, newest: Callable[[], LivePicture | None]) -> None:
        self._newest = newest
        self._lock = threading.Lock()
        self._waiting = 0

    def after(self, number: int | None) -> PictureAnswer:
        """The newest picture, as soon as its number is not `number`. There is none if that takes too long."""
        with self._lock:
            others = self._waiting
            crowded = others >= MAX_WAITING
            self._waiting += not crowded
        if crowded:
            return PictureAnswer(self._other_than(number), crowded=True)
        try:
            deadline_s = time.monotonic() + PATIENCE_S
            time.sleep(others * GAP_S)
            while (picture := self._other_than(number)) is None and time.monotonic() < deadline_s:
                time.sleep(LOOK_S)
            return PictureAnswer(picture, crowded=False)
        finally:
            with self._lock:
                self._waiting -= 1

    def _other_than(self, number: int | None) -> LivePicture | None:
        picture = self._newest()
        return picture if picture and picture.number != number else None
