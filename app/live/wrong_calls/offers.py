"""Follows the corrections at a table: which can still be saved, and how many there have been."""

import json
import math
import time
from contextlib import suppress
from typing import NamedTuple

from carromcam.dashboard.table import CorrectionCount, WrongCallOffer
from carromcam.hardware.frame import Frame
from carromcam.live.wrong_calls.ring import Ring
from carromcam.live.wrong_calls.saving import wrong_call_file
from carromcam.scoring.analysis.corrected_calls import CameraCall, CorrectedCall, camera_calls, corrected_calls
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.text.wording import describe_reading
from carromcam.vision.observation import Observation

BEFORE_S, AFTER_S = 6.0, 5.0  # Around a stroke: the striker is placed, and the hands leave the bed again.
LEAD_S = 1.0  # The least that a clip must show before the flick.
APART_S = 0.5  # A clip keeps so far from the strokes before and after.
LONGEST_S = 60.0  # Of the clip of a stroke that was missed, which has no time of its own.
MATCHES_COUNTED = 20


class _Savable(NamedTuple):
    corrected: CorrectedCall
    start_s: float
    end_s: float


class WrongCalls:
    """A table's wrong calls. Call `add` and `offers` from the thread that scores, and the rest from any."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._ring = desk, Ring()
        self._began_s = time.time()  # The frames' times of an earlier run mean nothing now.
        self._ahead_s = 0.0  # How far the wall clock is ahead of the frames'.
        self._version: str | None = None
        self._savable: list[_Savable] = []
        self._setting = desk.own_setting("camera's matches")
        self._match_ids: list[str] = json.loads(desk.store.recall(self._setting) or "[]")

    def add(self, frame: Frame, seen: Observation) -> None:
        self._ahead_s = time.time() - frame.time_s
        self._ring.add(frame, seen)

    def offers(self) -> tuple[WrongCallOffer, ...]:
        """The corrected strokes of the table's match that are still in the ring."""
        match = self._desk.match
        if match is None or self._ring.first_s is None:
            return ()
        if match.version != self._version:
            self._version = match.version
            self._follow(match)
        return tuple(WrongCallOffer(it.corrected.event.id, _in_words(it.corrected)) for it in self._in_ring())

    def file(self, play_id: str, *, marked: bool) -> bytes | None:
        found = next((it for it in self._in_ring() if it.corrected.event.id == play_id), None)
        frames = self._ring.between(found.start_s, found.end_s) if found else []
        return wrong_call_file(found.corrected, frames, marked=marked) if found and frames else None

    def count(self) -> CorrectionCount:
        """Over the latest matches that this table's camera scored."""
        store = self._desk.store
        matches = [store.match(match_id) for match_id in self._match_ids if store.has_match(match_id)]
        corrected = [it for match in matches for it in corrected_calls(match)]
        strokes = sum(len(camera_calls(match)) for match in matches) + sum(it.call is None for it in corrected)
        return CorrectionCount(len(matches), strokes, len(corrected))

    def _in_ring(self) -> list[_Savable]:
        """Those whose clip still starts before the stroke."""
        first_s = self._ring.first_s or 0.0
        return [
            it
            for it in self._savable
            if first_s <= ((it.corrected.event.video_s or 0) - LEAD_S if it.corrected.call else it.start_s)
        ]

    def _follow(self, match: MatchLog) -> None:
        calls = [call for call in camera_calls(match) if call.event.wall_s >= self._began_s]
        corrected = (it for it in corrected_calls(match) if it.event.wall_s >= self._began_s)
        self._savable = [_Savable(it, *self._span_s(it, calls, match)) for it in corrected]
        if calls and match.id not in self._match_ids:
            self._match_ids = [*self._match_ids, match.id][-MATCHES_COUNTED:]
            with suppress(StoreError):  # It is only counted by.
                self._desk.store.keep(self._setting, json.dumps(self._match_ids))

    def _span_s(self, corrected: CorrectedCall, calls: list[CameraCall], match: MatchLog) -> tuple[float, float]:
        """When a correction's clip starts and ends. It holds no other stroke that the camera called."""
        others = [call for call in calls if call.event is not corrected.event]
        if call := corrected.call:
            flick_s = call.event.video_s or 0.0
            start_s, end_s = flick_s - BEFORE_S, _rest_s(call) + AFTER_S
            earlier = [it for it in others if (it.event.video_s or 0) < flick_s]
        else:
            start_s, end_s = -math.inf, corrected.event.wall_s - self._ahead_s
            later_ids = {row.id for row in match.sheet.rows[len(corrected.before.rows) :]}
            earlier = [it for it in others if it.event.id not in later_ids and _rest_s(it) < end_s]
        later = others[len(earlier) :]
        end_s = min([end_s, *((it.event.video_s or 0) - APART_S for it in later)])
        first_s = -math.inf if earlier or call else self._ring.first_s or 0
        return max([start_s, first_s, end_s - LONGEST_S, *map(_rest_s, earlier)]), end_s


def _rest_s(call: CameraCall) -> float:
    return call.evidence.rest_s or (call.event.video_s or 0) + APART_S


def _in_words(corrected: CorrectedCall) -> str:
    def words(stroke: Stroke) -> str:
        return f"“{describe_reading(stroke).lower()}”"

    if corrected.call and corrected.truth:
        return f"The camera called {words(corrected.call.stroke)}, and it was {words(corrected.truth)}."
    return "The camera called a stroke that never happened." if corrected.call else "The camera missed a stroke."
