"""Routes each episode to what should score it: the match's referee, a round of practice, or nothing during a pause."""

import time
from collections.abc import Callable

from carromcam.live.drill import DrillMarker
from carromcam.live.practice import PracticeCounter
from carromcam.referee.counts import SeenCounts
from carromcam.referee.decoder import LatestBed
from carromcam.referee.referee import Referee
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source
from carromcam.vision.evidence.episode import Episode

MISCOUNTED_COINS = 2


class StrokeRouter:
    """The pipeline's scorer at a live table.

    Phones may change the desk between any two strokes, so the route is chosen anew for each, under the desk's lock.
    """

    def __init__(self, desk: Desk, entered: Callable[[str, Episode], None]) -> None:
        """`entered` is called with each stroke's id in the log, after the screens have it, so that it delays none."""
        self._desk, self._entered = desk, entered
        self._mode: tuple[object, ...] | None = None
        self._scorer: Referee | PracticeCounter | DrillMarker | None = None
        self._latest_number = self._ignored_number = 0  # Episodes up to the second are not scored.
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
        """The referee, if it is still the right one for the desk."""
        scorer = self._scorer if self._mode == self._current_mode() else None
        return scorer if isinstance(scorer, Referee) else None

    def add_episode(self, episode: Episode) -> None:
        with self._desk.changing():
            if self._is_abandoned():
                self._mode = None  # What was abandoned is never revised, whatever is now done on the bed.
                if episode.number <= self._latest_number or episode.flicks[0].chance <= 0.5:
                    self._latest_number = max(self._latest_number, episode.number)
                    return
                if not self._goes_on(episode):
                    self._desk.clear_table()
            if (mode := self._current_mode()) != self._mode:
                self._mode, self._scorer, self._ignored_number = mode, self._new_scorer(), self._latest_number
            if episode.number > self._latest_number and self._entered_by_hand(episode):
                self._ignored_number = episode.number
            self._latest_number = max(self._latest_number, episode.number)
            if self._scorer is None or episode.number <= self._ignored_number:
                return
            self._scorer.add_episode(episode)
            self._mode = self._current_mode()  # The referee may have started a match.
            play_id = self._referee and self.last_stroke is episode and self._referee.play_id(episode)
        if play_id:
            self._entered(play_id, episode)

    def add_bed(self, now: LatestBed) -> None:
        with self._desk.changing():
            if (referee := self._referee) and not self._is_abandoned():
                referee.add_bed(now)
                self._mode = self._current_mode()

    def _current_mode(self) -> tuple[object, ...]:
        """What the table is doing: practice, a pause or a match, and which. When it changes, a new scorer is made."""
        desk = self._desk
        if desk.practice:
            return "practice", desk.practice.id
        paused = desk.match and desk.match.paused and not desk.match.state.winner
        return "paused" if paused else "match", desk.match and desk.match.id, desk.next_set_up

    def _is_abandoned(self) -> bool:
        """Whether the players have left what is on the table, or a person has removed its match."""
        desk = self._desk
        return desk.is_abandoned or bool(desk.match and desk.match.removed and not desk.practice)

    def _goes_on(self, episode: Episode) -> bool:
        """Whether play goes on after a long rest: there is no new rack, and the coins about match the score."""
        desk, seen = self._desk, SeenCounts(episode.before).likeliest
        if episode.is_at_a_rack:
            return False
        if isinstance(desk.practice, DrillRound):
            return sum(seen) == len(desk.practice.drill.coins)
        if desk.practice:
            return abs(sum(seen) - desk.practice.left) <= MISCOUNTED_COINS
        board = desk.view.sheet.state.board
        off = abs(seen.white - board.white) + abs(seen.black - board.black)
        return board.begun and off <= MISCOUNTED_COINS and not desk.view.removed

    def _new_scorer(self) -> Referee | PracticeCounter | DrillMarker | None:
        desk, kind = self._desk, self._current_mode()[0]
        if kind == "match":
            return Referee(desk.next_set_up, lambda set_up: desk.start_match(set_up, Source.CAMERA), desk.match)
        if isinstance(desk.practice, DrillRound):
            return DrillMarker(desk)
        return PracticeCounter(desk) if kind == "practice" else None

    def _entered_by_hand(self, episode: Episode) -> bool:
        """Whether a person was quicker than the camera, and has entered a stroke since this episode's flick."""
        desk = self._desk
        if desk.practice:
            entered_s = desk.practice_stroke_entered_s
        elif desk.match and (last := desk.match.events[-1]).source is Source.PERSON and isinstance(last.action, Stroke):
            entered_s = last.wall_s
        else:
            return False
        return 0 <= time.time() - entered_s < self.now_s - episode.time_s
