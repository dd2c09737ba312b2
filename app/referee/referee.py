"""Scores the episodes with nobody to ask: it enters the likeliest account at once, and revises it as play goes on."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from carromcam.referee import priors
from carromcam.referee.decoder import Decision, Decoder, DecoderStep, LatestBed
from carromcam.referee.hypotheses import Explanation, Hypothesis
from carromcam.referee.log_writer import LogWriter
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.idleness import ABANDONED_S
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Source
from carromcam.vision.evidence.episode import Episode

STROKES_INTO_NEXT_BOARD = 4  # After so many, the board before is settled.
MOST_OPEN_STEPS, SETTLED_AT_ONCE = 200, 80  # A board has some 60 episodes.
PATIENT_STEPS = 30


def start_in_memory(set_up: SetUp) -> MatchLog:
    return MatchLog.start(set_up.rules, set_up.doubles, players=set_up.players, source=Source.CAMERA)


class Referee:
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
        self._entries = LogWriter(match) if match else None
        self._episodes: dict[int, Episode] = {}
        self._now: LatestBed | None = None
        self._latest = self._settled_number = 0
        self._undone_after: int | None = None  # The last episode before an undo that can still be redone.
        self._root: Hypothesis | None = None  # After the last step that was settled.
        self._decoder: Decoder | None = None
        self._last_stroke: Episode | None = None
        self._news: list[str] = []
        self._played_s: float | None = None  # When a coin was last struck.

    @property
    def match(self) -> MatchLog | None:
        return self._entries.match if self._entries else None

    @property
    def last_stroke(self) -> Episode | None:
        """The episode of the log's last row, if that is a stroke of the camera's."""
        rows, episode = self.match.sheet.rows if self.match else (), self._last_stroke
        return episode if episode and rows and rows[-1].id == self.play_id(episode) else None

    def play_id(self, episode: Episode) -> str | None:
        """The log's id for it, if it is entered as a stroke that may yet be revised."""
        return self._entries.id_of(episode) if self._entries else None

    def take_news(self) -> list[str]:
        """What has been revised since this was last asked, in words."""
        news, self._news = self._news, []
        return news

    def hear(self, episode: Episode) -> None:
        """Take a new episode, or a new telling of an earlier one."""
        if episode.number <= self._settled_number:
            return
        if self._patient and episode.number > self._latest:  # At a table, the desk knows what people have done since.
            self._notice_long_rest(episode)
        self._episodes[episode.number] = episode
        if self._now and self._now.bed.time_s < episode.rest_s:
            self._now = None
        if not self._patient or len(self._episodes) % PATIENT_STEPS == 0:
            self._decide()
        self._latest = max(self._latest, episode.number)

    def see(self, now: LatestBed) -> None:
        """Take a look at the bed between episodes, or the last one."""
        self._now = now
        if now.final or not self._patient:
            self._decide()

    def _notice_long_rest(self, episode: Episode) -> None:
        """A break after one is another match's."""
        rested = self._played_s is not None and episode.time_s - self._played_s > ABANDONED_S
        if rested and episode.is_at_a_rack and (last := self._episodes.get(self._latest)):
            played = (it for it in self._episodes.values() if it.time_s == self._played_s)
            self.see(LatestBed(next(played, last).after, last.lost_s, final=True))
            self._settled_number, self._episodes = self._latest, {}
            self._entries = self._root = self._now = self._played_s = None
        if min(episode.flicks[0].chance, episode.contact) > 0.5:
            self._played_s = episode.time_s

    def _time_ran_out_before(self, decisions: Sequence[Decision]) -> bool:
        """Between two boards, before the next stroke that is to be entered. What came before it is then settled."""
        for index, (step, account, *_) in enumerate(decisions):
            if self._entries and account.stroke and isinstance(step, Episode) and not self._entries.id_of(step):
                if ran_out := self._entries.match.call_time(round(step.time_s, 3)):
                    self._settle(decisions[:index])
                    self._entries.settle_all()
                return ran_out
        return False

    def _decide(self) -> None:
        decisions, final = self._decoded(), bool(self._now and self._now.final)
        if self._waits_for_redo(decisions) and not final:
            return
        if self._time_ran_out_before(decisions):
            decisions = self._decoded()
        turn = next((n for n, it in enumerate(decisions) if it.account.closing is not None), None)
        settled = decisions[: _settled_steps(decisions) if turn is None else turn]
        written = settled if turn is not None or (self._patient and not final) else decisions
        ends = (n for n, it in enumerate(written[:-1], 1) if it.account.plays and not it.after.state.board.begun)
        if self._patient and self._set_up.rules.time_limit_minutes and (end := next(ends, None)):
            # Only the sheet knows whether time ran out in this board.
            self._write(written[:end])
            self._settle(written[:end])
            self._decide()
        elif turn is not None:
            self._write([*settled, *self._closing(settled, decisions[turn])])
            self._settle(settled)
            self._entries, self._root = None, None
            self._decide()
        else:
            self._write(written)
            if written and self._entries and self._entries.match.state != written[-1].after.state:
                self._settle(written)  # The sheet knows more, such as a game's time limit.
                self._entries.settle_all()
            elif settled:
                self._settle(settled)

    def _waits_for_redo(self, decisions: Sequence[Decision]) -> bool:
        """Anything that is entered after an undo makes it final, so only a new stroke is."""
        if not (self.match and self.match.can_redo):
            self._undone_after = None
            return False
        after = self._undone_after = self._latest if self._undone_after is None else self._undone_after
        return not any(
            it.account.stroke and isinstance(it.step, Episode) and it.step.number > after for it in decisions
        )

    def _closing(self, before: Sequence[Decision], first: Decision) -> list[Decision]:
        """The calls that end a match, as seen at the `first` stroke of the next."""
        if not (first.account.closing and isinstance(first.step, Episode)):
            return []
        last = before[-1].after if before else Hypothesis(self.match.state if self.match else self._opening())
        return [Decision(LatestBed(first.step.before, first.step.lost_s), Explanation(first.account.closing), last)]

    def _decoded(self) -> list[Decision]:
        entries, episodes = self._entries, [self._episodes[number] for number in sorted(self._episodes)]
        steps: Sequence[DecoderStep] = entries.steps(episodes, self._latest) if entries else episodes
        roots = self._roots(entries.settled if entries else Sheet(self._set_up))
        if self._decoder is None or self._decoder.roots != roots:
            self._decoder = Decoder(roots, self._opening)
        # With no look at the bed, a hypothesis that calls the last episode no stroke would not yet pay for what moved.
        last = max(episodes, key=lambda episode: episode.rest_s, default=None)
        now = self._now or (last and LatestBed(last.after, last.lost_s))
        return self._decoder.decode([*steps, now] if now else steps, entries.refused if entries else frozenset())

    def _opening(self) -> MatchState:
        return Sheet(self._set_up).state

    def _roots(self, settled: Sheet) -> dict[Hypothesis, float]:
        """A board has no left and right, but in doubles the turn has a way round: that shows a mirrored picture."""
        sheets = [settled]
        if settled.set_up.doubles and not settled.state.boards:
            ways = (replace(settled.set_up, mirrored=mirrored) for mirrored in (False, True))
            sheets = [settled.rescored(set_up, [row.entry for row in settled.rows]) for set_up in ways]
        out_of_turn = [sum(row.ruling.out_of_turn for row in sheet.rows if row.ruling) for sheet in sheets]
        roots = {}
        for sheet, strokes in zip(sheets, out_of_turn, strict=True):
            known = self._root is not None and self._root.state == sheet.state
            root = self._root if self._root and known else Hypothesis(sheet.state, started=bool(sheet.rows))
            roots[root] = priors.OUT_OF_TURN ** (strokes - min(out_of_turn)) * priors.MIRRORED**sheet.set_up.mirrored
        return roots

    def _write(self, decisions: Sequence[Decision]) -> None:
        if self._entries is None and any(decision.account.plays for decision in decisions):
            self._entries = LogWriter(self._start_match(self._set_up))
        if self._entries is None or not decisions:
            return
        match, mirrored = self._entries.match, decisions[-1].after.state.mirrored
        if mirrored != match.sheet.set_up.mirrored:
            match.record(replace(match.sheet.set_up, mirrored=mirrored), source=Source.CAMERA)
        self._news += self._entries.write(decisions)
        strokes = (it.step for it in reversed(decisions) if it.account.stroke and isinstance(it.step, Episode))
        self._last_stroke = next(strokes, None)

    def _settle(self, decisions: Sequence[Decision]) -> None:
        if self._entries:
            self._entries.settle(decisions)
        numbers = [it.step.number for it in decisions if isinstance(it.step, Episode)]
        self._settled_number = max([self._settled_number, *numbers])
        self._episodes = {number: it for number, it in self._episodes.items() if number > self._settled_number}
        self._root = decisions[-1].after if decisions else self._root


def _settled_steps(decisions: Sequence[Decision]) -> int:
    """Those up to the end of a board, once the next is well under way; and the oldest of too many."""
    strokes = 0
    for index in range(len(decisions) - 1, 0, -1):
        strokes += decisions[index].account.stroke is not None
        ended = len(decisions[index].after.state.boards) > len(decisions[index - 1].after.state.boards)
        if ended and strokes > STROKES_INTO_NEXT_BOARD:
            return index + 1
    return SETTLED_AT_ONCE if len(decisions) > MOST_OPEN_STEPS else 0
