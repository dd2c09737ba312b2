"""Reads the log's undos and corrections, to find the plays that stand."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.errors import LogError, quoted
from scoring.events import Amend, Delete, Event, Insert, Pause, Redo, SetUp, Undo
from scoring.plays import Play
from scoring.words import Source


class Entry(NamedTuple):
    """A play as it stands. `event` first entered it; `reading` is that event, or its latest amendment."""

    play: Play
    event: Event
    reading: Event
    paused_s: float = 0.0  # How long the match had stood paused, in all, when it was entered.


class History:
    """The events that have not been undone, and those that can be redone."""

    def __init__(self) -> None:
        self.standing: list[Event] = []
        self._undone: list[Event] = []
        self._pauses: tuple[Event, ...] = ()  # By turns, the start of one and its end.

    @property
    def paused(self) -> bool:
        return len(self._pauses) % 2 == 1

    def paused_s(self, event: Event) -> float:
        """How long the match had stood paused, in all, by the time of this event."""
        times_s = [pause.wall_s for pause in self._pauses if pause.sequence < event.sequence] + [event.wall_s]
        return sum(max(0.0, end_s - start_s) for start_s, end_s in zip(times_s[::2], times_s[1::2], strict=False))

    def entry(self, play: Play, event: Event) -> Entry:
        return Entry(play, event, event, self.paused_s(event) if self._pauses else 0.0)

    @property
    def can_undo(self) -> bool:
        return len(self.standing) > 1  # The opening set-up stays.

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def is_retelling(self, *, undone: bool = False) -> bool:
        """Whether the last event that stands, or the next to be redone, is only the camera changing its mind.

        That is a correction of its own, or a play that it has since taken out.
        """
        events = [*self.standing[1:], *reversed(self._undone)]
        index = len(self.standing) - 2 + undone
        if not (0 < index < len(events) and events[index].source is Source.CAMERA):
            return False
        taken_out = (it.action == Delete(events[index].id) and it.source is Source.CAMERA for it in events[index:])
        return isinstance(events[index].action, Amend | Insert | Delete) or any(taken_out)

    def copy(self) -> "History":
        twin = History()
        twin.standing, twin._undone, twin._pauses = self.standing.copy(), self._undone.copy(), self._pauses
        return twin

    def add(self, event: Event) -> None:
        if isinstance(event.action, Pause):
            self._pauses += (event,) * (event.action.paused != self.paused)
        elif isinstance(event.action, Undo):
            if not self.can_undo:
                raise LogError("There is nothing to undo.")
            self._undone.append(self.standing.pop())
        elif isinstance(event.action, Redo):
            if not self.can_redo:
                raise LogError("There is nothing to redo.")
            self.standing.append(self._undone.pop())
        else:
            self.standing.append(event)
            self._undone.clear()

    def corrected(self) -> tuple[SetUp, list[Entry]]:
        """The set-up in force, and the plays in order with every correction applied."""
        set_ups: list[SetUp] = []
        entries: list[Entry] = []
        for event in self.standing:
            match action := event.action:
                case _ if isinstance(action, Play):
                    entries.append(self.entry(action, event))
                case SetUp():
                    set_ups.append(action)
                case Amend(target, play):
                    index = _find(entries, target)
                    entries[index] = entries[index]._replace(play=play, reading=event)
                case Insert(before, play):
                    index = _find(entries, before)
                    entries.insert(index, Entry(play, event, event, entries[index].paused_s))
                case Delete(target):
                    del entries[_find(entries, target)]
        return set_ups[-1], entries


def _find(entries: Sequence[Entry], play_id: str) -> int:
    for index in reversed(range(len(entries))):  # Corrections are nearly always recent.
        if entries[index].event.id == play_id:
            return index
    raise LogError(f"This match has no play {quoted(play_id)}: it may have been undone or deleted.")
