"""What the match log holds. Nothing in it is ever changed: a correction is one more event."""

from dataclasses import dataclass
from typing import Any

from carromcam.scoring.rules.plays import Play
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.terms import Source


@dataclass(frozen=True, slots=True)
class SetUp:
    """Opens every log, with every setting spelt out. A later one re-scores the whole match.

    `players` are names in the order of the turn, or none at all. An empty name is a player who gave none.
    `mirrored` says that the seats are named from a mirrored picture, in which the turn passes clockwise.
    """

    rules: Rules
    doubles: bool
    players: tuple[str, ...] = ()
    mirrored: bool = False


@dataclass(frozen=True, slots=True)
class Amend:
    """The play with id `target` was really this one."""

    target: str
    play: Play


@dataclass(frozen=True, slots=True)
class Insert:
    """This play was missed, just before the one with id `before`."""

    before: str
    play: Play


@dataclass(frozen=True, slots=True)
class Delete:
    """The play with id `target` never happened."""

    target: str


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back the play or correction with the event id `target`; with None, the last that still stands."""

    target: str | None = None


@dataclass(frozen=True, slots=True)
class Redo:
    """Restores what was last undone, if nothing has been entered since."""


@dataclass(frozen=True, slots=True)
class Pause:
    """Stops the match's clocks, or starts them again. An undo passes over it."""

    paused: bool


@dataclass(frozen=True, slots=True)
class Remove:
    """Takes the match out of the history and the ladder, or brings it back. An undo passes over it."""

    removed: bool


@dataclass(frozen=True, slots=True)
class ClockJump:
    """The wall clock is this much further on than play is: it was set, or the match was not on the table."""

    by_s: float


Action = Play | SetUp | Amend | Insert | Delete | Undo | Redo | Pause | Remove | ClockJump


@dataclass(frozen=True, slots=True)
class Event:
    """An action with its provenance.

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
