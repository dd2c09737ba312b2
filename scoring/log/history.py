"""Reads the log's undos and corrections, to find the plays that stand."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.log.events import Amend, ClockJump, Delete, Event, Insert, Pause, Redo, Remove, SetUp, Undo
from carromcam.scoring.rules.plays import Play, Stroke
from carromcam.scoring.terms import Source

PERSON_FIRST_STROKES = 10  # After so many of the camera's strokes, an undo no longer means a person's earlier change.
PART_OF = "part_of"  # In an event's evidence: the id of the change that it is undone and redone with.


class MatchClock(NamedTuple):
    """A match's own time at one event: the wall clock's without its jumps, and how much of that was paused."""

    time_s: float = 0.0
    paused_s: float = 0.0
    jumps: int = 0


class Entry(NamedTuple):
    """A play as it stands. `event` first entered it; `reading` is that event, or its latest amendment."""

    play: Play
    event: Event
    reading: Event
    clock: MatchClock = MatchClock()


class History:
    """The events that have not been undone, and those that can be redone."""

    def __init__(self) -> None:
        self.paused = self.removed = False
        self.clock = MatchClock()  # At the last event.
        self._jumped_s = 0.0
        self._changes: list[tuple[Event, MatchClock]] = []  # The undone ones too: a later insertion may name one.
        self._undone: frozenset[str] = frozenset()
        self._to_redo: tuple[Event, ...] = ()  # The next one last.

    @property
    def standing(self) -> list[Event]:
        return [event for event, _ in self._changes if event.id not in self._undone]

    @property
    def redoable(self) -> Event | None:
        return self._to_redo[-1] if self._to_redo else None

    def to_take_back(self) -> list[Event]:
        """The events that a person's undo takes back, in order: one change, and whatever only followed from it.

        Their own recent change comes before the strokes that the camera has entered since.
        """
        standing = self.standing[1:]
        taken_out = _taken_out(standing)
        changes = [n for n, it in enumerate(standing) if not (n and _only_follows(it, taken_out))]
        own = next((standing[n] for n in reversed(changes) if standing[n].source is Source.PERSON), None)
        if own and own is not standing[changes[-1]]:
            since = (it for it, _ in self._changes if it.sequence > own.sequence and it.source is Source.CAMERA)
            if sum(isinstance(it.action, Stroke) for it in since) < PERSON_FIRST_STROKES:
                return [own, *(it for it in standing if _part_of(it) == own.id)]
        return standing[changes[-1] :] if changes else []

    @property
    def redo_only_follows(self) -> bool:
        """Whether the next event to be redone is part of the same change as the one that just was."""
        return bool(self._to_redo) and _only_follows(self._to_redo[-1], _taken_out(self._to_redo))

    def copy(self) -> "History":
        twin = copy(self)
        twin._changes = self._changes.copy()
        return twin

    def add(self, event: Event) -> None:
        self._jumped_s += event.action.by_s if isinstance(event.action, ClockJump) else 0
        time_s = event.wall_s - self._jumped_s
        paused_s = self.clock.paused_s + self.paused * max(0.0, time_s - self.clock.time_s)
        self.clock = MatchClock(time_s, paused_s, self.clock.jumps + isinstance(event.action, ClockJump))
        match event.action:
            case Pause(paused):
                self.paused = paused
            case Remove(removed):
                self.removed = removed
            case ClockJump():
                pass
            case Undo(target):
                self._undo(target)
            case Redo():
                if not self._to_redo:
                    raise LogError("There is nothing to redo.")
                self._undone, self._to_redo = self._undone - {self._to_redo[-1].id}, self._to_redo[:-1]
            case _:
                self._changes.append((event, self.clock))
                self._to_redo = ()

    def corrected(self) -> tuple[SetUp, list[Entry]]:
        """The set-up in force, and the plays in order with every correction applied."""
        set_ups: list[SetUp] = []
        entries: list[Entry] = []
        gone: set[str] = set(self._undone)  # They keep their places until the end, for insertions.
        for event, clock in self._changes:
            match action := event.action:
                case _ if isinstance(action, Play):
                    entries.append(Entry(action, event, event, clock))
                case Insert(before, play):
                    index = _find(entries, before, set())
                    entries.insert(index, Entry(play, event, event, entries[index].clock))
                case _ if event.id in self._undone:
                    pass
                case SetUp():
                    set_ups.append(action)
                case Amend(target, play):
                    index = _find(entries, target, gone)
                    entries[index] = entries[index]._replace(play=play, reading=event)
                case Delete(target):
                    gone.add(entries[_find(entries, target, gone)].event.id)
        return set_ups[-1], [entry for entry in entries if entry.event.id not in gone]

    def _undo(self, target: str | None) -> None:
        standing = (event for event, _ in self._changes[:0:-1] if event.id not in self._undone)
        if (event := next((it for it in standing if target in {None, it.id}), None)) is None:
            raise LogError("There is nothing to undo.")
        self._undone, self._to_redo = self._undone | {event.id}, (*self._to_redo, event)


def _only_follows(event: Event, taken_out: set[str]) -> bool:
    """Whether an event is no change of its own: a part of another, the clock's, or a revision by the camera."""
    if event.source is not Source.CAMERA:
        return event.source is Source.CLOCK or _part_of(event) is not None
    return isinstance(event.action, Amend | Insert | Delete) or event.id in taken_out


def _taken_out(events: Sequence[Event]) -> set[str]:
    """The ids of the plays that the camera has deleted."""
    return {it.action.target for it in events if isinstance(it.action, Delete) and it.source is Source.CAMERA}


def _part_of(event: Event) -> object:
    return event.evidence.get(PART_OF) if isinstance(event.evidence, dict) else None


def _find(entries: Sequence[Entry], play_id: str, gone: set[str]) -> int:
    for index in reversed(range(len(entries))):  # Corrections are nearly always recent.
        if entries[index].event.id == play_id and play_id not in gone:
            return index
    raise no_such_play(play_id)


def no_such_play(play_id: str) -> LogError:
    return LogError(f"This match has no play {quoted(play_id)}: it may have been undone or deleted.")
