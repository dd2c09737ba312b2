"""Scores episodes without asking anyone: enters the likeliest explanation at once, and revises it as play goes on.

Steps stay *open*, and are decoded again after each episode, until the next board is well under way. They are then
*settled*: their rows are never revised, and the search starts from the state after them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from carromcam.referee import priors
from carromcam.referee.decoder import Decision, Decoder, DecoderStep, LatestBed
from carromcam.referee.log_writer import LogWriter
from carromcam.referee.search.hypothesis import Explanation, Hypothesis, scored_count
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.idleness import ABANDONED_S
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import PaperEntry
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Source
from carromcam.vision.evidence.episode import Episode

STROKES_INTO_NEXT_BOARD = 4  # After so many, the board before is settled.
MOST_OPEN_STEPS, SETTLED_AT_ONCE = 200, 80  # A board has some 60 episodes.
PATIENT_STEPS = 30  # A patient referee decodes only after every so many episodes.


def start_in_memory(set_up: SetUp) -> MatchLog:
    """Start a match that is not saved anywhere."""
    return MatchLog.start(set_up.rules, set_up.doubles, players=set_up.players, source=Source.CAMERA)


class Referee:
    """The scorer of one table's episodes. It decodes them, writes the match log, and starts each new match."""

    def __init__(
        self,
        set_up: SetUp,
        start_match: Callable[[SetUp], MatchLog] = start_in_memory,
        match: MatchLog | None = None,
        *,
        patient: bool = False,
    ) -> None:
        """A match with this `set_up` is started when play begins with none under way. `match` is one to go on with.

        A `patient` referee enters each board only once it is settled, so that the log needs no corrections.
        """
        self._set_up, self._start_match, self._patient = set_up, start_match, patient
        self._log = LogWriter(match) if match else None
        self._episodes: dict[int, Episode] = {}
        self._latest_bed: LatestBed | None = None
        self._latest_number = self._settled_number = 0
        self._undone_after: int | None = None  # The last episode before an undo that can still be redone.
        self._root: Hypothesis | None = None  # After the last step that was settled.
        self._decoder: Decoder | None = None
        self._last_stroke: Episode | None = None
        self._news: list[str] = []
        self._played_s: float | None = None  # When a coin was last struck.

    @property
    def match(self) -> MatchLog | None:
        return self._log.match if self._log else None

    @property
    def last_stroke(self) -> Episode | None:
        """The episode of the log's last row, if that is a stroke of the camera's."""
        rows, episode = self.match.sheet.rows if self.match else (), self._last_stroke
        return episode if episode and rows and rows[-1].id == self.play_id(episode) else None

    def play_id(self, episode: Episode) -> str | None:
        """The log's id for it, if it is entered as a stroke that may yet be revised."""
        return self._log.id_of(episode) if self._log else None

    def take_news(self) -> list[str]:
        """Sentences about the strokes that have been revised since this was last asked."""
        news, self._news = self._news, []
        return news

    def add_episode(self, episode: Episode) -> None:
        """Score a new episode, or a better version of an earlier one, which has the same number."""
        if episode.number <= self._settled_number:
            return
        if self._patient and episode.number > self._latest_number:  # At a live table, the `StrokeRouter` does this.
            self._end_match_after_long_rest(episode)
        self._episodes[episode.number] = episode
        if self._latest_bed and self._latest_bed.bed.time_s < episode.rest_s:
            self._latest_bed = None
        if not self._patient or len(self._episodes) % PATIENT_STEPS == 0:
            self._decide()
        self._latest_number = max(self._latest_number, episode.number)

    def add_bed(self, now: LatestBed) -> None:
        """Weigh the bed as it lies between episodes, or at the end of the video."""
        self._latest_bed = now
        if now.final or not self._patient:
            self._decide()

    def _end_match_after_long_rest(self, episode: Episode) -> None:
        """Close the match if this episode is a break that comes long after the last stroke."""
        rested = self._played_s is not None and episode.time_s - self._played_s > ABANDONED_S
        if rested and episode.is_at_a_rack and (last := self._episodes.get(self._latest_number)):
            played = (it for it in self._episodes.values() if it.time_s == self._played_s)
            self.add_bed(LatestBed(next(played, last).after, last.lost_s, final=True))
            self._settled_number, self._episodes = self._latest_number, {}
            self._log = self._root = self._latest_bed = self._played_s = None
        if min(episode.flicks[0].chance, episode.contact) > 0.5:
            self._played_s = episode.time_s

    def _time_ran_out_before(self, decisions: Sequence[Decision]) -> bool:
        """Whether the game's time ran out between two boards, before the next stroke that is to be entered.

        If it did, that is entered in the log, and all before it is settled.
        """
        for index, (step, explanation, *_) in enumerate(decisions):
            if self._log and explanation.stroke and isinstance(step, Episode) and not self._log.id_of(step):
                if ran_out := self._log.match.call_time(round(step.time_s, 3)):
                    self._settle(decisions[:index])
                    self._log.settle_all()
                return ran_out
        return False

    def _decide(self) -> None:
        """Decode the open steps, write the result to the log, and settle what is old enough.

        A patient referee under a time limit writes one board at a time. If a new match has begun, the old one is closed
        first. In both cases the rest is then decided afresh.
        """
        self._settle_at_paper_entry()
        decisions, final = self._decoded(), bool(self._latest_bed and self._latest_bed.final)
        if self._waits_for_redo(decisions) and not final:
            return
        if self._time_ran_out_before(decisions):
            decisions = self._decoded()
        next_match = next((n for n, it in enumerate(decisions) if it.explanation.closing is not None), None)
        settled = decisions[: _settled_steps(decisions) if next_match is None else next_match]
        written = settled if next_match is not None or (self._patient and not final) else decisions
        ends = (n for n, it in enumerate(written[:-1], 1) if it.explanation.plays and not it.after.state.board.begun)
        if self._patient and self._set_up.rules.time_limit_minutes and (end := next(ends, None)):
            # Only the sheet knows whether time ran out in this board.
            self._write(written[:end])
            self._settle(written[:end])
            self._decide()
        elif next_match is not None:
            self._write([*settled, *self._closing_calls(settled, decisions[next_match])])
            self._settle(settled)
            self._log, self._root = None, None
            self._decide()
        else:
            self._write(written)
            if written and self._log and self._log.match.state != written[-1].after.state:
                self._settle(written)  # The sheet knows more, such as a game's time limit.
                self._log.settle_all()
            elif settled:
                self._settle(settled)

    def _settle_at_paper_entry(self) -> None:
        """Settle all that a person had before them when they entered a board or a final score.

        A revision could otherwise end that board by itself, and their entry would count for the next.
        """
        if self._log and self._log.has_open_paper_entry:
            self._log.settle_all()
            self._root, self._settled_number = None, self._latest_number
            self._episodes = {number: it for number, it in self._episodes.items() if number > self._settled_number}

    def _waits_for_redo(self, decisions: Sequence[Decision]) -> bool:
        """Whether to write nothing, so that a person can still redo. Only a new stroke may make an undo final."""
        if not (self.match and self.match.can_redo):
            self._undone_after = None
            return False
        after = self._undone_after = self._latest_number if self._undone_after is None else self._undone_after
        return not any(
            it.explanation.stroke and isinstance(it.step, Episode) and it.step.number > after for it in decisions
        )

    def _closing_calls(self, before: Sequence[Decision], first: Decision) -> list[Decision]:
        """The calls that end a match, which were found only at the `first` stroke of the next."""
        if not (first.explanation.closing and isinstance(first.step, Episode)):
            return []
        last = before[-1].after if before else Hypothesis(self.match.state if self.match else self._opening())
        return [Decision(LatestBed(first.step.before, first.step.lost_s), Explanation(first.explanation.closing), last)]

    def _decoded(self) -> list[Decision]:
        """A decision for each open episode and person's entry, and a last one for the bed as it lies."""
        log, episodes = self._log, [self._episodes[number] for number in sorted(self._episodes)]
        steps: Sequence[DecoderStep] = log.steps(episodes, self._latest_number) if log else episodes
        roots = self._roots(log.settled if log else Sheet(self._set_up))
        if self._decoder is None or self._decoder.roots != roots:
            self._decoder = Decoder(roots, self._opening)
        # Always end on a view of the bed, or "no stroke" would pay nothing for what the last episode moved.
        last = max(episodes, key=lambda episode: episode.rest_s, default=None)
        now = self._latest_bed or (last and LatestBed(last.after, last.lost_s))
        return self._decoder.decode([*steps, now] if now else steps, log.refused if log else frozenset())

    def _opening(self) -> MatchState:
        """The state in which a new match begins."""
        return Sheet(self._set_up).state

    def _roots(self, settled: Sheet) -> dict[Hypothesis, float]:
        """The hypotheses that the search starts from, with their weights.

        In the first board of doubles there are two, as the picture may be mirrored. The board itself cannot show that,
        but the way that the turn passes round it can.
        """
        sheets = [settled]
        if settled.set_up.doubles and not settled.state.boards:
            ways = (replace(settled.set_up, mirrored=mirrored) for mirrored in (False, True))
            sheets = [settled.rescored(set_up, [row.entry for row in settled.rows]) for set_up in ways]
        out_of_turn = [sum(row.ruling.out_of_turn for row in sheet.rows if row.ruling) for sheet in sheets]
        roots = {}
        for sheet, strokes in zip(sheets, out_of_turn, strict=True):
            known = self._root is not None and self._root.state == sheet.state
            root = self._root if self._root and known else _hypothesis_after(sheet)
            roots[root] = priors.OUT_OF_TURN ** (strokes - min(out_of_turn)) * priors.MIRRORED**sheet.set_up.mirrored
        return roots

    def _write(self, decisions: Sequence[Decision]) -> None:
        """Make the log's open rows match the decisions. The first play starts the match."""
        if self._log is None and any(decision.explanation.plays for decision in decisions):
            self._log = LogWriter(self._start_match(self._set_up))
        if self._log is None or not decisions:
            return
        match, mirrored = self._log.match, decisions[-1].after.state.mirrored
        if mirrored != match.sheet.set_up.mirrored:
            match.record(replace(match.sheet.set_up, mirrored=mirrored), source=Source.CAMERA)
        self._news += self._log.write(decisions)
        strokes = (it.step for it in reversed(decisions) if it.explanation.stroke and isinstance(it.step, Episode))
        self._last_stroke = next(strokes, None)

    def _settle(self, decisions: Sequence[Decision]) -> None:
        """Drop these steps from the search, which starts after them from now on."""
        if self._log:
            self._log.settle(decisions)
        numbers = [it.step.number for it in decisions if isinstance(it.step, Episode)]
        self._settled_number = max([self._settled_number, *numbers])
        self._episodes = {number: it for number, it in self._episodes.items() if number > self._settled_number}
        self._root = decisions[-1].after if decisions else self._root


def _hypothesis_after(sheet: Sheet) -> Hypothesis:
    """All that a sheet tells of the table, with no view of the bed."""
    last = None if sheet.state.board.begun else sheet.last_ending
    paper_left = scored_count(last.before.board) if last and isinstance(last.play, PaperEntry) else None
    return Hypothesis(sheet.state, started=bool(sheet.rows), paper_left=paper_left)


def _settled_steps(decisions: Sequence[Decision]) -> int:
    """How many steps to settle: those up to a board's end once the next is well under way, or else any excess."""
    strokes = 0
    for index in range(len(decisions) - 1, 0, -1):
        strokes += decisions[index].explanation.stroke is not None
        ended = len(decisions[index].after.state.boards) > len(decisions[index - 1].after.state.boards)
        if ended and strokes > STROKES_INTO_NEXT_BOARD:
            return index + 1
    return SETTLED_AT_ONCE if len(decisions) > MOST_OPEN_STEPS else 0
