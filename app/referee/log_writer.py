"""Makes a match's log agree with the decoder, and tells the decoder what people have entered.

A row is settled or open. The camera may revise its own open rows, until a person edits or deletes one. From then on
that row is a fixed step for the decoder, in place of the episode that it came from.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, NamedTuple

from carromcam.referee.decoder import Decision, DecoderStep, PersonsEntry
from carromcam.referee.priors import ASK_AGAIN_AFTER_PLAYS
from carromcam.referee.readings import as_evidence, marked, score_is_sure
from carromcam.scoring.log.events import Amend, Delete, Insert
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import CoinSet, PaperEntry, Play, Resync, Stroke
from carromcam.scoring.terms import Source
from carromcam.scoring.text.wording import describe_reading
from carromcam.vision.evidence.episode import Episode


class _Key(NamedTuple):
    """Names a play of the camera's across revisions. An episode has at most one play of each type."""

    number: float  # Of the episode; infinite for a call since the last one.
    play_type: type[Play]


class _Wanted(NamedTuple):
    """A play that the log should have, with what is stored beside it."""

    play: Play
    video_s: float
    evidence: Callable[[], dict[str, Any] | None] = lambda: None  # Made only if needed: most plays are in the log.
    score_is_sure: bool = False


class LogWriter:
    """The link between one match's log and the decoder: `steps` reads the log, and `write` revises it."""

    def __init__(self, match: MatchLog) -> None:
        self.match = match
        self._settled = {row.id for row in match.sheet.rows}
        self._camera_rows: dict[_Key, tuple[str, Play]] = {}  # The open ones that it may revise: id and play.
        self._deleted: dict[str, tuple[_Key, Play]] = {}  # Rows that the camera took out. An undo may bring one back.
        self._places: dict[str, float] = {}  # Of people's entries, among the episodes' numbers.
        self._taken_over_s: list[tuple[float, float]] = []  # The spans of the strokes that a person has edited.
        self._refused: dict[Play, float] = {}  # Each call is refused until the log has so many rows.

    @property
    def settled(self) -> Sheet:
        """The sheet up to its last settled row."""
        sheet = self.match.sheet
        count = next((n for n in range(len(sheet.rows), 0, -1) if sheet.rows[n - 1].id in self._settled), 0)
        return sheet._replace(rows=sheet.rows[:count])

    @property
    def has_open_paper_entry(self) -> bool:
        return any(isinstance(row.play, PaperEntry) for row in self.match.sheet.rows[len(self.settled.rows) :])

    @property
    def refused(self) -> frozenset[Play]:
        """The calls that the camera may not make: those that a person took out, and a set of coins that one gave."""
        rows = (row for row in self.match.sheet.rows if row.entry.reading.source is Source.PERSON)
        refused = (play for play, until in self._refused.items() if len(self.match.sheet.rows) < until)
        return frozenset({*refused, *(row.play for row in rows if isinstance(row.play, CoinSet))})

    def id_of(self, episode: Episode) -> str | None:
        """The id of the camera's open stroke for this episode, if there is one."""
        return self._camera_rows[key][0] if (key := _Key(episode.number, Stroke)) in self._camera_rows else None

    def steps(self, episodes: Sequence[Episode], latest: int) -> list[DecoderStep]:
        """The decoder's steps, in order: the episodes that no person has taken over, and people's open entries.

        A person's new row at the end of the log is placed after the episode numbered `latest`.
        """
        rows = {row.id: row for row in self.match.sheet.rows[len(self.settled.rows) :]}
        self._release_touched_rows(rows, {episode.number: episode for episode in episodes}, latest)
        # A person's row is placed half a step before the next row of the camera's, and then keeps that place.
        numbers, place = {row_id: key.number for key, (row_id, _) in self._camera_rows.items()}, latest + 0.5
        for row_id in reversed(rows):
            place = min(place, numbers[row_id] - 0.5) if row_id in numbers else self._places.setdefault(row_id, place)
        entered = [(self._places[id_], _entered(row)) for id_, row in rows.items() if id_ not in numbers]
        removed = [(place, PersonsEntry(row_id, None)) for row_id, place in self._places.items() if row_id not in rows]
        free = [it for it in episodes if not any(start <= it.time_s <= end for start, end in self._taken_over_s)]
        placed: list[tuple[float, DecoderStep]] = [*removed, *entered, *((episode.number, episode) for episode in free)]
        return [step for _, step in sorted(placed, key=lambda pair: pair[0])]

    def _release_touched_rows(self, rows: dict[str, Row], episodes: dict[float, Episode], latest: int) -> None:
        """Stop revising each row that a person has edited or deleted, and for a stroke also its episode's calls."""
        self._follow_undos(rows)
        touched = [
            key
            for key, (row_id, _) in self._camera_rows.items()
            if row_id not in rows or rows[row_id].entry.reading.source is Source.PERSON
        ]
        strokes = {key.number for key in touched if key.play_type is Stroke}
        self._taken_over_s += [(episodes[number].time_s - 0.6, episodes[number].rest_s) for number in strokes]
        for key in [key for key in self._camera_rows if key in touched or key.number in strokes]:
            row_id, play = self._camera_rows.pop(key)
            if row_id in rows or key.play_type is Stroke:
                self._places[row_id] = min(key.number, latest + 1) - 0.5 * (key.play_type is not Stroke)
            else:
                wait = ASK_AGAIN_AFTER_PLAYS if isinstance(play, Resync) else inf
                self._refused[play] = len(self.match.sheet.rows) + wait

    def _follow_undos(self, rows: dict[str, Row]) -> None:
        """Catch up with revisions of the camera's that an undo has reverted. A person has not refused those."""
        for row_id in rows.keys() & self._deleted.keys():
            key, play = self._deleted.pop(row_id)
            self._camera_rows.setdefault(key, (row_id, play))
        for key, (row_id, _) in list(self._camera_rows.items()):
            if row_id in rows:
                self._camera_rows[key] = row_id, rows[row_id].entry.play
            elif self._was_undone_insertion(row_id):
                del self._camera_rows[key]

    def _was_undone_insertion(self, row_id: str) -> bool:
        events = self.match.events
        inserted = any(event.id == row_id and isinstance(event.action, Insert) for event in events)
        return inserted and not any(event.action == Delete(row_id) for event in events)

    def write(self, decisions: Iterable[Decision]) -> list[str]:
        """Make the open rows match these decisions. Returns a sentence for each earlier stroke that this changed."""
        wanted: list[tuple[_Key | str, _Wanted | None]] = []
        for decision in decisions:
            if isinstance(step := decision.step, PersonsEntry):
                wanted += [(step.id, None)] if step.play else []
            else:
                number = step.number if isinstance(step, Episode) else inf
                wanted += ((_Key(number, type(play)), _wanted(play, decision)) for play in decision.explanation.plays)
        # The latest first, so that each is named by the number that the screens have shown.
        unwanted = sorted(self._camera_rows.keys() - dict(wanted).keys(), key=lambda key: -key.number)
        news = [self._delete(key) for key in unwanted]
        for index, (key, want) in enumerate(wanted):
            if isinstance(key, _Key) and want:
                later = [it for it, _ in wanted[index + 1 :]]
                news.append((self._amend if key in self._camera_rows else self._add)(key, want, later))
        return list(filter(None, news))

    def settle(self, decisions: Sequence[Decision]) -> None:
        """Never revise the rows of these decisions, which have been written."""
        numbers = {it.step.number for it in decisions if isinstance(it.step, Episode)}
        entered = {it.step.id for it in decisions if isinstance(it.step, PersonsEntry)}
        self._settled |= entered | {
            self._camera_rows.pop(key)[0] for key in list(self._camera_rows) if key.number in numbers
        }
        self._deleted = {row_id: it for row_id, it in self._deleted.items() if it[0].number > max(numbers, default=0)}
        self._places = {row_id: place for row_id, place in self._places.items() if row_id not in entered}
        self._taken_over_s = self._taken_over_s[-50:]
        self._refused = {play: until for play, until in self._refused.items() if isinstance(play, CoinSet)}

    def settle_all(self) -> None:
        """Never revise any row that is in the log now."""
        self._settled = {row.id for row in self.match.sheet.rows}
        self._camera_rows, self._deleted, self._places = {}, {}, {}

    def _delete(self, key: _Key) -> str | None:
        row_id, play = self._camera_rows.pop(key)
        self._deleted[row_id] = key, play
        name = self._name(row_id) if isinstance(play, Stroke) else None
        self.match.record(Delete(row_id), source=Source.CAMERA)
        return name and f"{name} was taken out: later play shows that it was no stroke."

    def _amend(self, key: _Key, want: _Wanted, later: list[_Key | str]) -> str | None:
        row_id, was = self._camera_rows[key]
        if _without_alternatives(was) == _without_alternatives(want.play) and not self._sureness_changed(row_id, want):
            return None
        self._camera_rows[key] = row_id, want.play
        self.match.record(Amend(row_id, want.play), source=Source.CAMERA, evidence=want.evidence())
        if not (isinstance(was, Stroke) and isinstance(want.play, Stroke)):
            return None
        before, now = (describe_reading(stroke).lower() for stroke in (was, want.play))
        why = "later play" if later else "a clearer view"
        return f"{self._name(row_id)} is now “{now}”, not “{before}”: {why} shows it." if now != before else None

    def _sureness_changed(self, row_id: str, want: _Wanted) -> bool:
        """Whether a stroke's lasting doubt has begun or ceased to affect the score. Phones ask only if it does."""
        if not (isinstance(want.play, Stroke) and want.play.doubtful):
            return False
        row = next(row for row in reversed(self.match.sheet.rows) if row.id == row_id)
        return evidence_of(row.entry).score_is_sure != want.score_is_sure

    def _add(self, key: _Key, want: _Wanted, later: list[_Key | str]) -> str | None:
        """Enter a play before the first of the `later` ones that is in the log, or else at the end."""
        ids = (
            it if isinstance(it, str) else self._camera_rows[it][0]
            for it in later
            if isinstance(it, str) or it in self._camera_rows
        )
        before_id = next(ids, None)
        action = Insert(before_id, want.play) if before_id else want.play
        event = self.match.record(action, source=Source.CAMERA, video_s=want.video_s, evidence=want.evidence())
        self._camera_rows[key] = event.id, want.play
        if later and isinstance(want.play, Stroke):
            return f"{self._name(event.id)} was added: later play shows that it had been missed."
        return None

    def _name(self, row_id: str) -> str:
        return f"Stroke {[row.id for row in self.match.sheet.stroke_rows].index(row_id) + 1}"


def _wanted(play: Play, decision: Decision) -> _Wanted:
    step = decision.step
    assert not isinstance(step, PersonsEntry)
    if not isinstance(step, Episode):
        return _Wanted(play, round(step.bed.time_s, 3))
    if not isinstance(play, Stroke):
        return _Wanted(play, round(step.time_s, 3))
    stroke = marked(play, decision, step)
    evidence = partial(as_evidence, stroke, decision, step)
    return _Wanted(stroke, round(step.time_s, 3), evidence, score_is_sure(decision, step))


def _entered(row: Row) -> PersonsEntry:
    side = row.ruling.side if row.ruling and isinstance(row.play, Stroke) else None
    return PersonsEntry(row.id, row.play, row.ruling is not None, side)


def _without_alternatives(play: Play) -> Play:
    return replace(play, alternatives=()) if isinstance(play, Stroke) else play
