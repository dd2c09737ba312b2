"""Observations in, a scored match out. `analyse`, `live` and `demo` all run this."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from carromcam.hardware.beam import Beam
from carromcam.referee.counts import SeenCounts
from carromcam.referee.decoder import LatestBed
from carromcam.referee.reminders import after_a_gap, reminders
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.reminder import Reminder
from carromcam.vision.evidence.episode import Episode, RestState
from carromcam.vision.evidence.hand_changes import HandChanges, hand_changes
from carromcam.vision.notices import MIRRORED, NEWS_SHOWN_S, NO_STROKE
from carromcam.vision.observation import Observation
from carromcam.vision.picture_check import SOME_PLAY_S
from carromcam.vision.results import DetectedBoard
from carromcam.vision.watcher import Watcher

COUNT_EVERY_S = 0.5  # How often the bed is counted between strokes, while anything on it changes.


class EpisodeScorer(Protocol):
    """What a pipeline hands its episodes to: the `Referee`, or at a live table the `StrokeRouter`."""

    @property
    def match(self) -> MatchLog | None: ...

    @property
    def last_stroke(self) -> Episode | None: ...

    def add_episode(self, episode: Episode) -> None: ...

    def add_bed(self, now: LatestBed) -> None: ...


AnyReferee = TypeVar("AnyReferee", bound=EpisodeScorer)


class Pipeline(Generic[AnyReferee]):
    """The path from each frame's observation to the referee. It also has the notices and reminders for the screens."""

    def __init__(self, referee: AnyReferee, *, patient: bool = False) -> None:
        """A `patient` one is for a video, where nobody waits: it saves work by passing on only finished episodes."""
        self.referee, self.watcher = referee, Watcher(patient=patient)
        self._patient = patient
        self._bed: RestState | None = None
        self._time_s = self._counted_s = self._changed_s = 0.0
        self._flicked_s = -float("inf")
        self._mirrored = False

    def update(self, seen: Observation) -> None:
        """Take one frame's observation. They come in order of time, and any may be left out."""
        self._time_s, self._changed_s = seen.frame_s, seen.frame_s if seen.patches else self._changed_s
        self._pass_on(self.watcher.update(seen))
        due = self._changed_s + 2 * COUNT_EVERY_S > self._time_s > self._counted_s + COUNT_EVERY_S
        if due and seen.scene and not (self._patient or self.watcher.episodes.scheduler.movements.under_way):
            self._count_bed(final=False)

    def add_beam(self, beam: Beam) -> None:
        """Take an interruption of a pocket's beam, as soon as it comes."""
        self.watcher.episodes.beams.add(beam)

    def finish(self) -> None:
        """The video has ended: score a stroke that was still being watched."""
        self._pass_on(self.watcher.episodes.finish())
        self._count_bed(final=True)
        check, match = self.watcher.picture_check, self.referee.match
        if check.moved_s > SOME_PLAY_S and not (match and match.sheet.stroke_rows):
            check.notices.give([NO_STROKE], self._time_s)

    @property
    def notices(self) -> tuple[str, ...]:
        """What a person should know about the picture now."""
        return self._still_true(self.watcher.picture_check.notices.standing(self._time_s))

    @property
    def all_notices(self) -> dict[str, float]:
        """Every notice so far, and when it was first given."""
        first_s = self.watcher.picture_check.notices.first_s
        return {notice: first_s[notice] for notice in self._still_true(first_s)}

    @property
    def board(self) -> DetectedBoard | None:
        """The board and its pieces in the last frame; None while no board is in view."""
        return self.watcher.board

    @property
    def reminders(self) -> tuple[Reminder, ...]:
        """What the players have yet to put back, or have put wrong."""
        match, stroke, bed, board = self.referee.match, self.referee.last_stroke, self._bed, self.board
        if match is None or board is None or self.watcher.moving:
            return ()
        if self._flicked_s < (lost_s := self.watcher.episodes.scheduler.movements.lost_s):
            seen_whole = bed and bed.time_s > lost_s + COUNT_EVERY_S and bed.unseen[:3].max() < 0.3
            return after_a_gap(match.state, SeenCounts(bed).likeliest) if bed and seen_whole else ()
        if stroke is None or stroke.time_s < self._flicked_s:
            return ()
        done = hand_changes(stroke.after, bed) if bed and bed.time_s > stroke.rest_s else HandChanges()
        return reminders(match.sheet.rows[-1], done, board)

    def _pass_on(self, episodes: list[Episode]) -> None:
        """Give the episodes to the referee, and note when a coin was last struck."""
        for episode in episodes:
            self.referee.add_episode(episode)
            if episode.flicks[0].chance > 0.5 and episode.contact > 0.5:
                self._flicked_s = max(self._flicked_s, episode.time_s)
            self._note_mirror()

    def _count_bed(self, *, final: bool) -> None:
        """Give the referee the bed as it lies now."""
        episodes = self.watcher.episodes
        self._bed, self._counted_s = episodes.bed(), self._time_s
        if self._bed:
            self.referee.add_bed(LatestBed(self._bed, episodes.scheduler.movements.lost_s, final))
            self._note_mirror()

    def _note_mirror(self) -> None:
        """Give a notice when the referee first finds that the picture is mirrored."""
        was, self._mirrored = self._mirrored, bool(self.referee.match and self.referee.match.state.mirrored)
        if self._mirrored and not was:
            self.watcher.picture_check.notices.give([MIRRORED], self._time_s, NEWS_SHOWN_S)

    def _still_true(self, notices: Iterable[str]) -> tuple[str, ...]:
        """The notices, without the one about a mirrored picture if later play has disproved it."""
        return tuple(notice for notice in notices if notice != MIRRORED or self._mirrored)
