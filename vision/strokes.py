"""Finds the strokes in the tracks: starts a Play at each flick, and tells of it once it is counted."""

from collections import deque
from math import hypot

from hardware.frame import Frame
from vision.census import lying
from vision.eye import Eye
from vision.flick import Flick, departure, flies, traced_back
from vision.handwork import Handwork, handwork
from vision.play import Moment, Play
from vision.stroke import SeenStroke
from vision.track import Track
from vision.tracker import Tracker

MOMENT_S = 0.12


class StrokeFinder:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=6)
        self._moving: Play | None = None
        self._last: Play | None = None
        self._told: SeenStroke | None = None
        self._number = 0

    @property
    def in_motion(self) -> bool:
        return self._moving is not None

    def handwork(self, eye: Eye, tracker: Tracker) -> Handwork | None:
        """None until a stroke has been told, and while the next is played."""
        if self._told is None or self._last is None or self._last.aftermath is None or self._moving:
            return None
        return handwork(self._last.aftermath.coins, tracker.tracks, eye.cover)

    def update(self, frame: Frame, eye: Eye, tracker: Tracker, changed: bool) -> list[SeenStroke]:
        """The strokes that this frame settles or corrects. `changed`: the tracks were updated for it."""
        now_s, news = frame.time_s, []
        if changed and not (self._moving and self._moving.proven):
            self._look_for_flick(now_s, eye, tracker)
        if self._moving and not self._moving.watch(frame, eye, tracker):
            news += self._settle(now_s, eye, tracker)
        if self._last and not (self._moving and self._moving.proven):
            revised = self._last.review(now_s, eye, tracker)
            if (revised or self._told is None) and self._last.ready(now_s):
                news += self._tell(eye, tracker)
        if changed and (not self._moments or now_s - self._moments[-1].time_s > MOMENT_S):
            self._remember(now_s, eye, tracker)
        return news

    def finish(self, time_s: float, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        """The picture has ended: tell what is known."""
        cut_short = self._moving is not None
        news = self._settle(time_s, eye, tracker) if cut_short else []
        return news + self._tell(eye, tracker)

    def _look_for_flick(self, now_s: float, eye: Eye, tracker: Tracker) -> None:
        for track in tracker.tracks:
            if track.still and track.visible:
                continue
            flick = self._flick_of(track, eye, now_s)
            if flick and not (self._moving and flick.time_s < self._moving.flick.time_s + 0.15):
                earlier = [moment for moment in self._moments if moment.time_s <= flick.time_s + 1e-6]
                if earlier:
                    self._moving = Play(flick, earlier[-1], self._placed(flick))
                    return

    def _flick_of(self, track: Track, eye: Eye, now_s: float) -> Flick | None:
        # Whatever a hand has put on a base line since the last stroke may be a striker that looks like a coin.
        newcomer = self._last is not None and track.born_s > self._last.rest_s and track.known_kind is None
        if track.confirmed and (track.is_striker or newcomer) and now_s - track.shown_s < 0.1:
            flick = departure(track, eye.layout)
            if flick and eye.cover.clearance_mm(flick.at_mm) < 90:
                return flick
        if track.is_striker and flies(track) and not self._moving and now_s - track.born_s < 0.3:
            return traced_back(track, eye.cover, eye.layout)
        return None

    def _placed(self, flick: Flick) -> bool:
        stopped = self._last.aftermath.striker if self._last and self._last.aftermath else None
        return stopped is None or hypot(*(stopped.at_mm - flick.at_mm)) > 5

    def _settle(self, now_s: float, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        play, self._moving = self._moving, None
        if play is None or not play.proven or not play.settle(now_s, eye, tracker):
            return []
        news = self._tell(eye, tracker)
        self._last, self._told = play, None
        self._number += 1
        return news

    def _tell(self, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        if self._last is None:
            return []
        was, now = self._told, self._last.told(self._number, eye, tracker)
        if was and _verdict(was) == _verdict(now):
            return []
        self._told = now
        return [now]

    def _remember(self, now_s: float, eye: Eye, tracker: Tracker) -> None:
        coins = [lying(track, eye.view) for track in tracker.tracks if track.confirmed and not track.is_striker]
        sure = self._last is None or self._last.aftermath is None or self._last.aftermath.all_seen
        self._moments.append(Moment(now_s, eye.view.copy(), coins, sure))


def _verdict(stroke: SeenStroke) -> tuple[object, ...]:
    return stroke.reading.pocketed, stroke.reading.jumped, stroke.contact, stroke.doubtful
