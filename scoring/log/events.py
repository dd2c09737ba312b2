"""What the match log holds. Nothing in it is ever changed: a correction is one more event."""

from dataclasses import dataclass
from typing import Any

from carromcam.scoring.rules.plays import Play
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.terms import Source


@dataclass(frozen=True, slots=True)
class SetUp:
    """A match's rules and players, with every setting spelt out. It opens every log; a later one re-scores the match.

    `players` are names in the order of the turn, or none at all. An empty name is a player who gave none. `mirrored`
    says that the seats are named from a mirrored picture, in which the turn passes clockwise.

    `player_ids` are given only where they do not follow from the names. A `friendly` is not rated. `table` is named
    where there are several. A `ticket` ties the match to a tournament or the queue.
    """

    rules: Rules
    doubles: bool
    players: tuple[str, ...] = ()
    mirrored: bool = False
    player_ids: tuple[str, ...] = ()
    friendly: bool = False
    table: str = ""
    ticket: str = ""


@dataclass(frozen=True, slots=True)
class Amend:
    """A correction: the play with id `target` was really this one."""

    target: str
    play: Play


@dataclass(frozen=True, slots=True)
class Insert:
    """A correction: this play was missed, just before the one with id `before`."""

    before: str
    play: Play


@dataclass(frozen=True, slots=True)
class Delete:
    """A correction: the play with id `target` never happened."""

    target: str


@dataclass(frozen=True, slots=True)
class Undo:
    """An undo of the play or correction with the event id `target`; with None, of the last that still stands."""

    target: str | None = None


@dataclass(frozen=True, slots=True)
class Redo:
    """A redo of what was last undone. It is possible only if nothing has been entered since."""


@dataclass(frozen=True, slots=True)
class Pause:
    """A pause of the match's clocks, or their restart. An undo passes over it."""

    paused: bool


@dataclass(frozen=True, slots=True)
class Remove:
    """The match's removal from the history and the ladder, or its return. An undo passes over it."""

    removed: bool


@dataclass(frozen=True, slots=True)
class ClockJump:
    """A gap between the wall clock and the time played: the clock was set, or the match was off the table."""

    by_s: float


Action = Play | SetUp | Amend | Insert | Delete | Undo | Redo | Pause | Remove | ClockJump


@dataclass(frozen=True, slots=True)
class Event:
    """One entry in a match's log: an action, who entered it, and when.

    `sequence` counts from 0 within the match, and `key` is unique within it, so that a repeat can be recognised.
    `wall_s` is Unix time, `video_s` is the frames' time, and `evidence` is any JSON.
    """

    id: str
    match_id: str
    sequence: int
    key: str
    action: Action
    source: Source
    wall_s: float
    video_s: float | None = None
    evidence: Any = None
