"""Scores a video file. Frames pass through one at a time, and none is kept."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from carromcam.pipeline import Pipeline
from carromcam.umpire import Umpire
from hardware.files import MediaError
from hardware.frame import Frame
from hardware.video import Video
from scoring.events import SetUp
from scoring.match import Match
from scoring.settings import Rules
from scoring.sheet import Sheet
from scoring.words import Source
from vision.finder import NoBoardError
from vision.geometry import Array
from vision.photo import Board


class Result(NamedTuple):
    """A sheet for each match, or one empty sheet. `warning` says why part of the video was not scored."""

    sheets: list[Sheet]
    warning: str | None

    def to_json(self) -> dict[str, Any]:
        several = {"matches": [sheet.to_json() for sheet in self.sheets]} if len(self.sheets) > 1 else {}
        return {**self.sheets[-1].to_json(), **several, "warning": self.warning}


class Analysis:
    """In a `with` block, `watch` each frame of `video`, then `finish`. Bad input raises `MediaError`."""

    def __init__(self, path: Path, rules: Rules, doubles: bool, pockets_px: Sequence[Sequence[float]] | None) -> None:
        self._set_up = SetUp(rules, doubles)
        umpire = Umpire(lambda: Match.start(rules, doubles, source=Source.CAMERA))
        self._pipeline = Pipeline(umpire, None if pockets_px is None else _four_points(pockets_px))
        self._time_s = 0.0
        self.video = Video(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.video.close()

    @property
    def board(self) -> Board | None:
        return self._pipeline.board

    def watch(self, frame: Frame) -> None:
        self._time_s = frame.time_s
        try:
            self._pipeline.update(frame)
        except NoBoardError as error:
            raise MediaError(f"{self.video.path}: {error}") from None

    def finish(self, *, interrupted: bool = False) -> Result:
        path, warning = self.video.path, self.video.warning
        if (lost_s := self._pipeline.watcher.first_lost_s) is not None:
            lost = f"The board went out of view at {lost_s:.1f} s in {path}: nothing is scored while it cannot be seen."
            warning = f"{warning} {lost}" if warning else lost
        if interrupted:
            stopped = f"Interrupted at {self._time_s:.1f} s: the rest of {path} was not scored."
            warning = f"{warning} {stopped}" if warning else stopped
        elif not self._pipeline.watcher.found_a_board:
            cure = "all four pockets must be in view. If they are, give them with --pockets."
            raise MediaError(f"No carrom board found in {path}: {cure} {warning or ''}".rstrip())
        self._pipeline.finish()
        return Result([match.sheet for match in self._pipeline.umpire.matches] or [Sheet(self._set_up)], warning)


def _four_points(pockets_px: Sequence[Sequence[float]]) -> Array:
    try:
        return np.asarray_chkfinite(pockets_px, float).reshape(4, 2)
    except (TypeError, ValueError):
        raise MediaError("The pockets given are not four points: give the x and y pixel of each.") from None
