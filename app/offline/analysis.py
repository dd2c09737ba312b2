"""Scores a video. Frames pass through one at a time, and none is kept."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from carromcam.hardware.beam import Beam
from carromcam.hardware.files import MediaError
from carromcam.hardware.recording.notes import four_points, notes_beside
from carromcam.hardware.video.footage import Footage
from carromcam.offline.stretches.reading import ObservationReader
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.terms import Source
from carromcam.vision.arrays import Points
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.observation import Observation
from carromcam.vision.observing.observer import Observer
from carromcam.vision.results import DetectedBoard

# Frames are searched for a board every second, and a search costs ten frames' work. Longer lets a camera be started
# earlier; shorter refuses the wrong video sooner.
LONGEST_LEAD_IN_S = 600.0


class NoBoardInVideoError(MediaError):
    """The error for a video that a later start, or marked pockets, may yet allow to be scored."""


@dataclass(frozen=True)
class AnalysisRequest:
    """What to analyse, and under which rules. `videos` are the parts of one recording, in order.

    Times run on from one part to the next. `earlier` is a match that the recording goes on with.
    """

    videos: Sequence[Path]
    set_up: SetUp
    pockets_px: Sequence[Sequence[float]] | None = None
    start_s: float = 0.0
    end_s: float = math.inf
    earlier: MatchLog | None = None


class AnalysisResult(NamedTuple):
    """A sheet for each match in the video, or one empty sheet. `warning` tells of unscored parts or a poor picture."""

    sheets: list[Sheet]
    warning: str | None

    def to_json(self) -> dict[str, Any]:
        several = {"matches": [sheet.to_json() for sheet in self.sheets]} if len(self.sheets) > 1 else {}
        return {**self.sheets[-1].to_json(), **several, "warning": self.warning}


class Analysis:
    """The scoring of one recording. In a `with` block, iterate over its observations, then `finish`.

    Bad input raises `MediaError`. `start_match` is `MatchLog.start`, or a store's.
    """

    def __init__(self, request: AnalysisRequest, start_match: Callable[..., MatchLog] = MatchLog.start) -> None:
        self._set_up, self._start_match = request.set_up, start_match
        self._matches = [request.earlier] if request.earlier else []
        pockets_px = None if request.pockets_px is None else _given_pockets(request.pockets_px)
        self.footage = Footage(request.videos, request.start_s, request.end_s)
        if pockets_px is None and (noted := notes_beside(request.videos[0]).pockets_px):
            pockets_px = np.array(noted)
        self._pipeline = Pipeline(Referee(request.set_up, self._new_match, request.earlier, patient=True), patient=True)
        self._reading = ObservationReader(self.footage, Observer(pockets_px))
        self.time_s = request.start_s
        self._part: tuple[Path, float] | None = None
        self._beams: deque[Beam] = deque()
        self._deaf: deque[tuple[float, frozenset[int]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._reading.close()
        self.footage.close()

    @property
    def board(self) -> DetectedBoard | None:
        return self._pipeline.board

    def __iter__(self) -> Iterator[Observation | None]:
        try:
            for seen in self._reading:
                if seen:
                    self._score(seen)
                yield seen
        except NoBoardError as error:
            raise NoBoardInVideoError(f"{self.footage.name}: {error}") from None

    def finish(self, *, interrupted: bool = False) -> AnalysisResult:
        self.__exit__()
        name, warnings = self.footage.name, [*self.footage.warnings]
        if (lost_s := self._pipeline.watcher.first_lost_s) is not None:
            lost = f"The board went out of view at {lost_s:.1f} s in {name}: nothing is scored while it cannot be seen."
            warnings.append(lost)
        if interrupted:
            warnings.append(f"Interrupted at {self.time_s:.1f} s: the rest of {name} was not scored.")
        elif not self._pipeline.watcher.found_a_board:
            raise NoBoardInVideoError(" ".join([_no_board(name), *warnings]))
        self._pipeline.finish()
        warnings += (f"At {time_s:.1f} s: {notice}" for notice, time_s in self._pipeline.all_notices.items())
        sheets = [match.sheet for match in self._matches] or [Sheet(self._set_up)]
        return AnalysisResult(sheets, " ".join(warnings) or None)

    def _score(self, seen: Observation) -> None:
        self.time_s = seen.frame_s
        self._replay_beams()
        self._pipeline.update(seen)
        if not self._pipeline.watcher.found_a_board and self.time_s > self.footage.start_s + LONGEST_LEAD_IN_S:
            stretch = f"the first {LONGEST_LEAD_IN_S / 60:g} minutes of {self.footage.name}"
            raise NoBoardInVideoError(f"{_no_board(stretch)} If play begins later, say when with --start.")

    def _new_match(self, set_up: SetUp) -> MatchLog:
        match = self._start_match(set_up.rules, set_up.doubles, players=set_up.players, source=Source.CAMERA)
        self._matches.append(match)
        return match

    def _replay_beams(self) -> None:
        """Pass on the beams that a live match's recording has in its notes, each when it would have arrived."""
        if self._part != self.footage.part:
            path, offset_s = self._part = self.footage.part
            notes = notes_beside(path)
            self._pipeline.watcher.episodes.beams.pockets.update(notes.beam_pockets)
            beams = (beam._replace(time_s=beam.time_s + offset_s) for beam in notes.beams)
            self._beams += (beam for beam in beams if beam.time_s >= self.footage.start_s)
            self._deaf = deque((time_s + offset_s, numbers) for time_s, numbers in notes.deaf)
        while self._deaf and self._deaf[0][0] <= self.time_s:
            self._pipeline.watcher.episodes.beams.deaf = self._deaf.popleft()[1]
        while self._beams and self._beams[0].time_s + self._beams[0].blocked_s <= self.time_s:
            self._pipeline.add_beam(self._beams.popleft())


def _no_board(where: str) -> str:
    return f"No carrom board found in {where}: film the whole board. If one is there, give its pockets with --pockets."


def _given_pockets(pockets_px: Sequence[Sequence[float]]) -> Points:
    if (points := four_points(pockets_px)) is None:
        raise MediaError("The pockets given are not four points: give the x and y pixel of each.")
    return np.array(points)
