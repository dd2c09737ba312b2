"""Hands each episode that the camera sees to whoever should count it: the match's referee, a practice round, nobody."""

import time
from collections.abc import Callable

from carromcam.live.practice import PracticeCounter
from carromcam.referee.counts import SeenCounts
from carromcam.referee.decoder import LatestBed
from carromcam.referee.referee import Referee
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source
from carromcam.vision.evidence.episode import Episode

MISCOUNTED_COINS = 2


class StrokeRouter:
    """Phones change the desk between any two strokes, so who is listening is settled anew for each, under its lock."""

    def __init__(self, desk: Desk, entered: Callable[[str, Episode], None]) -> None:
        """`entered` is given a stroke's id in the log, once the screens have been told, so that it delays none."""
        self._desk, self._entered = desk, entered
        self._stage: tuple[object, ...] | None = None
        self._listener: Referee | PracticeCounter | None = None
        self._heard = self._passed_over = 0  # Episodes up to these numbers.
        self.now_s = 0.0  # The frames' time.

    @property
    def match(self) -> MatchLog | None:
        return self._desk.match

    @property
    def last_stroke(self) -> Episode | None:
        return self._referee.last_stroke if self._referee else None

    def take_news(self) -> list[str]:
        return self._referee.take_news() if self._referee else []

    @property
    def _referee(self) -> Referee | None:
        listener = self._listener if self._stage == self._current_stage() else None
        return listener if isinstance(listener, Referee) else None

    def hear(self, episode: Episode) -> None:
        with self._desk.changing():
            if self._is_left():
                self._stage = None  # What was left is settled, whatever is now done on the bed.
                if episode.number <= self._heard or episode.flicks[0].chance <= 0.5:
                    self._heard = max(self._heard, episode.number)
                    return
                if not self._goes_on(episode):
                    self._desk.clear_table()
            if (stage := self._current_stage()) != self._stage:
                self._stage, self._listener, self._passed_over = stage, self._new_listener(), self._heard
            if episode.number > self._heard and self._entered_by_hand(episode):
                self._passed_over = episode.number
            self._heard = max(self._heard, episode.number)
            if self._listener is None or episode.number <= self._passed_over:
                return
            self._listener.hear(episode)
            self._stage = self._current_stage()  # The referee may have started a match.
            play_id = self._referee and self.last_stroke is episode and self._referee.play_id(episode)
        if play_id:
            self._entered(play_id, episode)

    def see(self, now: LatestBed) -> None:
        with self._desk.changing():
            if (referee := self._referee) and not self._is_left():
                referee.see(now)
                self._stage = self._current_stage()

    def _current_stage(self) -> tuple[object, ...]:
        desk = self._desk
        if desk.practice:
            return "practice", desk.practice.id
        paused = desk.match and desk.match.paused and not desk.match.state.winner
        return "paused" if paused else "match", desk.match and desk.match.id, desk.next_set_up

    def _is_left(self) -> bool:
        desk = self._desk
        return desk.is_abandoned or bool(desk.match and desk.match.removed and not desk.practice)

    def _goes_on(self, episode: Episode) -> bool:
        """After a long rest, the coins are still about as the score has them."""
        desk, seen = self._desk, SeenCounts(episode.before).likeliest
        if episode.is_at_a_rack:
            return False
        if desk.practice:
            return abs(sum(seen) - desk.practice.left) <= MISCOUNTED_COINS
        board = desk.view.sheet.state.board
        off = abs(seen.white - board.white) + abs(seen.black - board.black)
        return board.begun and off <= MISCOUNTED_COINS and not desk.view.removed

    def _new_listener(self) -> Referee | PracticeCounter | None:
        desk, kind = self._desk, self._current_stage()[0]
        if kind == "match":
            return Referee(desk.next_set_up, lambda set_up: desk.start_match(set_up, Source.CAMERA), desk.match)
        return PracticeCounter(desk) if kind == "practice" else None

    def _entered_by_hand(self, episode: Episode) -> bool:
        """A person was quicker than the camera: their stroke came after this flick, and before this telling."""
        last = self._desk.match.events[-1] if self._desk.match and not self._desk.practice else None
        if last is None or last.source is not Source.PERSON or not isinstance(last.action, Stroke):
            return False
        return 0 <= time.time() - last.wall_s < self.now_s - episode.time_s
