"""A match: its append-only log, and the score sheet that follows from it."""

import json
import math
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, Self

from carromcam.scoring.errors import ImpossiblePlayError, LogError
from carromcam.scoring.log.events import Action, Amend, ClockJump, Event, Insert, Redo, SetUp, Undo
from carromcam.scoring.log.history import Entry, History, MatchClock, no_such_play
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Play, Resync, Stroke, TimeUp
from carromcam.scoring.rules.resync import room_for
from carromcam.scoring.rules.settings import CLUB, Rules
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Source

MAX_KEY_CHARACTERS = 200
MAX_EVIDENCE_BYTES = 1_000_000  # Room for a stroke's tracks. Pictures belong in files that the evidence names.
CLOCK_JUMP_S = 2.0  # The wall clock is only ever slewed by less.

# Saves events, all or none, before they count. It raises if it cannot.
Save = Callable[[list[Event]], None]


class Naming(Protocol):
    """A club's roster, as a log needs it."""

    def shown(self, set_up: SetUp) -> SetUp:
        """The set-up with each player under the name that they have now."""

    def to_log(self, set_up: SetUp, earlier: SetUp | None) -> SetUp:
        """The set-up with the ids of the players that its names stand for."""


class _Draft(NamedTuple):
    """What the match becomes if these events are saved."""

    events: list[Event]
    history: History
    sheet: Sheet


class MatchLog:
    """A match's log and its score sheet. Safe to use from several threads.

    With no `save` it lives in memory; `Store` makes ones that last.
    """

    def __init__(
        self, events: Iterable[Event], save: Save | None = None, naming: Callable[[], Naming | None] = lambda: None
    ) -> None:
        """Open a log that exists. `MatchLog.start` begins a new one."""
        self.naming = naming
        self._events = list(events)
        self._save = save
        self._lock = threading.RLock()
        self._by_key = {event.key: event for event in self._events}
        self._history = History()
        for event in self._events:
            self._history.add(event)
        set_up, entries = self._history.corrected()
        self._sheet = Sheet(set_up).extended(entries)
        self._named: tuple[Sheet, Naming | None, Sheet] = self._sheet, None, self._sheet
        self.id = self._events[0].match_id
        self._ran_s = 0.0  # The clock, since the last event and until it was last stopped.
        self._running_since_s: float | None = None

    @classmethod
    def start(
        cls,
        rules: Rules = CLUB,
        doubles: bool = False,
        *,
        players: tuple[str, ...] = (),
        source: Source = Source.PERSON,
    ) -> Self:
        return cls.set_up_as(SetUp(rules, doubles, players), source)

    @classmethod
    def set_up_as(cls, set_up: SetUp, source: Source = Source.PERSON) -> Self:
        event_id = uuid.uuid4().hex
        first = Event(event_id, uuid.uuid4().hex, 0, event_id, set_up, source, time.time())
        match = cls([first])
        match.run_clock(True)
        return match

    @property
    def sheet(self) -> Sheet:
        """The rows and the state, of one and the same moment. The players have the names that the roster gives them."""
        logged, naming, (was_logged, was_naming, named) = self._sheet, self.naming(), self._named
        if logged is not was_logged or naming is not was_naming:
            set_up = naming.shown(logged.set_up) if naming else logged.set_up
            named = logged if set_up is logged.set_up else logged._replace(set_up=set_up)
            self._named = logged, naming, named
        return named

    @property
    def logged_sheet(self) -> Sheet:
        """The sheet with the names as they were typed."""
        return self._sheet

    @property
    def state(self) -> MatchState:
        return self._sheet.state

    @property
    def events(self) -> tuple[Event, ...]:
        with self._lock:
            return tuple(self._events)

    @property
    def version(self) -> str:
        """An id of the log as it stands. It changes with every event."""
        return f"{self.id}.{len(self._events)}"

    @property
    def can_redo(self) -> bool:
        return self.redoable is not None

    @property
    def undoable(self) -> Event | None:
        """What `take_back` would take back."""
        return next(iter(self._history.to_take_back()), None)

    @property
    def redoable(self) -> Event | None:
        return self._history.redoable

    @property
    def paused(self) -> bool:
        return self._history.paused

    @property
    def removed(self) -> bool:
        return self._history.removed

    @property
    def clock(self) -> MatchClock:
        """The match's clock now."""
        with self._lock:
            (time_s, paused_s, jumps), played_s = self._history.clock, self._played_s()
            jumps += self._jump_s(time.time()) is not None
            return MatchClock(time_s + played_s, paused_s + self.paused * played_s, jumps)

    def run_clock(self, running: bool) -> None:
        """Start or stop the match's clock. A new match's runs; that of one which was read from its log is stopped."""
        with self._lock:
            if running != (self._running_since_s is not None):
                self._ran_s, self._running_since_s = self._played_s(), time.monotonic() if running else None

    def call_time(self, video_s: float | None = None) -> bool:
        """Enter that time is up, if it has run out between two boards; and say whether it has."""
        with self._lock:
            if due := self._sheet.time_must_be_called(self.clock, video_s):
                self.record(TimeUp(), source=Source.CLOCK, video_s=video_s)
            return due

    def has_key(self, key: str) -> bool:
        return key in self._by_key

    def record(
        self,
        action: Action,
        *,
        source: Source = Source.PERSON,
        video_s: float | None = None,
        key: str | None = None,
        evidence: Any = None,
    ) -> Event:
        """Add a play, a correction, an undo or a redo. When this returns, it is saved and scored.

        A `key` that was used before changes nothing, and returns the earlier event. A person's impossible play
        raises `ImpossiblePlayError`. A camera's never does: if it needs pieces that the log says are down, the
        state is resynchronised first; otherwise it is kept and marked.
        """
        _check(key, video_s)
        evidence = _own_copy(evidence)
        with self._lock:
            if key in self._by_key:
                return self._by_key[key]
            if isinstance(action, Stroke):
                self.call_time(video_s)
            elif isinstance(action, SetUp):
                action = self._following_on(action)
            draft = self._draft([action], source, video_s, key, evidence)
            if problem := _problem(draft):
                if source is Source.PERSON:
                    raise ImpossiblePlayError(problem)
                if isinstance(action, Stroke) and (count := _count_that_allows(action, self.state)):
                    draft = self._draft([count, replace(action, doubtful=True)], source, video_s, key, evidence)
            self._commit(draft)
            return draft.events[-1]

    def take_back(self, *, key: str | None = None) -> None:
        """Undo as a person means it: their own last change first, or else a stroke with the camera's revisions."""
        _check(key, None)
        with self._lock:
            if key not in self._by_key:
                undos: list[Action] = [Undo(event.id) for event in reversed(self._history.to_take_back())]
                self._commit(self._draft(undos or [Undo()], Source.PERSON, None, key, None))

    def bring_back(self, *, key: str | None = None) -> None:
        """Redo all that `take_back` undid."""
        with self._lock:
            self.record(Redo(), key=key)
            while self._history.redo_only_follows:
                self.record(Redo())

    def copy(self) -> "MatchLog":
        """A copy in memory, on which a change can be tried."""
        with self._lock:
            twin = copy(self)
            twin._events, twin._by_key = self._events.copy(), self._by_key.copy()
            twin._save, twin._lock = None, threading.RLock()
            return twin

    def catch_up(self, events: Sequence[Event]) -> None:
        """Take the further events of a longer copy of this log."""
        with self._lock:
            news, history = list(events[len(self._events) :]), self._history.copy()
            for event in news:
                history.add(event)
            self._commit(_Draft(news, history, self._sheet.rescored(*history.corrected())))

    def _following_on(self, set_up: SetUp) -> SetUp:
        """A later set-up as it is logged. No correction moves a match to another table or out of its tournament."""
        earlier, naming = self._sheet.set_up, self.naming()
        set_up = replace(set_up, table=earlier.table, ticket=earlier.ticket)
        return naming.to_log(set_up, earlier) if naming else set_up

    def _commit(self, draft: _Draft) -> None:
        if self._save:
            self._save(draft.events)
        self._events += draft.events
        self._by_key.update((event.key, event) for event in draft.events)
        self._history, self._sheet = draft.history, draft.sheet
        self._ran_s, self._running_since_s = 0.0, None if self._running_since_s is None else time.monotonic()

    def _played_s(self) -> float:
        """How long the clock has run since the last event."""
        return self._ran_s + (0 if self._running_since_s is None else time.monotonic() - self._running_since_s)

    def _jump_s(self, wall_s: float) -> float | None:
        """How far the wall clock has got ahead of the time played, if that matters to a time limit."""
        jump_s = wall_s - self._events[-1].wall_s - self._played_s()
        return jump_s if abs(jump_s) > CLOCK_JUMP_S and self.state.rules.time_limit_minutes else None

    def _draft(
        self, actions: list[Action], source: Source, video_s: float | None, key: str | None, evidence: Any
    ) -> _Draft:
        """What the match would become with these actions. The key and the evidence belong to the last of them."""
        wall_s, events = time.time(), list[Event]()

        def add(action: Action, source: Source) -> None:
            event_id, sequence = uuid.uuid4().hex, len(self._events) + len(events)
            events.append(Event(event_id, self.id, sequence, event_id, action, source, wall_s, video_s))

        if jump_s := self._jump_s(wall_s):
            add(ClockJump(jump_s), Source.CLOCK)
        for action in actions:
            if isinstance(action, Insert) and not any(row.id == action.before for row in reversed(self._sheet.rows)):
                raise no_such_play(action.before)
            add(action, source)
        events[-1] = replace(events[-1], key=key or events[-1].id, evidence=evidence)
        history = self._history.copy()
        for event in events:
            history.add(event)
        entries = [Entry(it.action, it, it, history.clock) for it in events if isinstance(it.action, Play)]
        sheet = self._sheet.extended(entries) if entries else self._sheet.rescored(*history.corrected())
        return _Draft(events, history, sheet)


def _problem(draft: _Draft) -> str | None:
    """Why the play that the draft enters is impossible, if it is."""
    event = draft.events[-1]
    if not isinstance(event.action, Play | Amend | Insert):
        return None
    return next(row.problem for row in reversed(draft.sheet.rows) if row.entry.reading is event)


def _count_that_allows(stroke: Stroke, state: MatchState) -> Resync | None:
    count = room_for(stroke, state.board)
    with suppress(ImpossiblePlayError):
        rule(rule(state, count)[0], stroke)
        return count
    return None


def checked_key(key: str) -> str:
    if not (0 < len(key) <= MAX_KEY_CHARACTERS and key.isprintable()):
        raise LogError(f"An event's key must be from 1 to {MAX_KEY_CHARACTERS} printable characters.")
    return key


def _check(key: str | None, video_s: float | None) -> None:
    if key is not None:
        checked_key(key)
    if video_s is not None and not math.isfinite(video_s):
        raise LogError("An event's video time must be a finite number of seconds.")


def _own_copy(evidence: Any) -> Any:
    """The evidence as it would come back from the store, out of the caller's reach."""
    if evidence is None:
        return None
    try:
        text = json.dumps(evidence, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise LogError(f"Evidence must be plain JSON: {error}.") from None
    if len(text) > MAX_EVIDENCE_BYTES:
        raise LogError(f"Evidence is limited to {MAX_EVIDENCE_BYTES // 10**6} MB: keep pictures in files.")
    return json.loads(text)
