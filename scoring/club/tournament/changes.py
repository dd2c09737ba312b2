"""What a tournament's log holds. These are stored for ever: add fields with defaults, and never rename one."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from carromcam.scoring.club.tournament.plan import Entrant, Plan

Score = tuple[int, int]  # Of entrant one, and of entrant two.


@dataclass(frozen=True, slots=True)
class Fixture:
    """Two entrants, by id, who are to meet. `one` is side A and breaks first; with no `two` it is a bye.

    `group` in a round-robin, and `bracket_place` from the top of a knock-out round, count from 0. An id is never used
    again, even when the round is paired afresh.
    """

    id: str
    round_number: int
    one: str
    two: str | None
    group: int | None = None
    bracket_place: int | None = None

    @property
    def entrants(self) -> tuple[str, ...]:
        return (self.one,) if self.two is None else (self.one, self.two)


@dataclass(frozen=True, slots=True)
class Countdown:
    """The room's clock, which had `left_s` to go at the Unix time `running_since_s`. With None there it is paused."""

    left_s: float
    running_since_s: float | None

    @property
    def ends_s(self) -> float | None:
        """The Unix time at which it runs out, unless it is paused."""
        return self.running_since_s + self.left_s if self.running_since_s else None

    def left_at(self, now_s: float) -> float:
        """The seconds to go at this Unix time. It stays at 0, and a clock that is set back adds nothing."""
        gone_s = 0.0 if self.running_since_s is None else max(0.0, now_s - self.running_since_s)
        return max(0.0, self.left_s - gone_s)


@dataclass(frozen=True, slots=True)
class Planned:
    """The plan. It opens every log, and a later one replaces it."""

    plan: Plan
    type: Literal["planned"] = "planned"


@dataclass(frozen=True, slots=True)
class Entered:
    """A new entrant, who is not yet checked in."""

    entrant: Entrant
    type: Literal["entered"] = "entered"


@dataclass(frozen=True, slots=True)
class EntryRemoved:
    """The removal of an entrant who has no fixture."""

    entrant_id: str
    type: Literal["entry_removed"] = "entry_removed"


@dataclass(frozen=True, slots=True)
class CheckedIn:
    """An entrant's check-in, or its taking back."""

    entrant_id: str
    checked_in: bool
    type: Literal["checked_in"] = "checked_in"


@dataclass(frozen=True, slots=True)
class JoinedLate:
    """An entrant's joining after the first round was paired, as last seed. In a `group`, they take its byes."""

    entrant_id: str
    group: int | None
    type: Literal["joined_late"] = "joined_late"


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """An entrant's withdrawal, or their coming back."""

    entrant_id: str
    withdrawn: bool
    type: Literal["withdrawn"] = "withdrawn"


@dataclass(frozen=True, slots=True)
class RoundPaired:
    """The next round's fixtures.

    A knock-out round has `bracket_places`: 1 in the final, 2 in the semi-finals, and so on. The first round, and the
    first of a knock-out, give the entrants' ids in `seeds`, best first. The first of a round-robin gives its `groups`.
    `rests_on` has fixtures' ids with the scores that the pairing was made from, less those that earlier ones hold.
    """

    round_number: int
    fixtures: tuple[Fixture, ...]
    bracket_places: int | None = None
    seeds: tuple[str, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    rests_on: tuple[tuple[str, Score], ...] = ()
    type: Literal["round_paired"] = "round_paired"


@dataclass(frozen=True, slots=True)
class RoundStarted:
    """The start of a round, from which its fixtures go to tables and its byes count."""

    round_number: int
    type: Literal["round_started"] = "round_started"


@dataclass(frozen=True, slots=True)
class RoundUnpaired:
    """The taking back of the last round. Its matches stay in the club's history, but no longer count here."""

    round_number: int
    type: Literal["round_unpaired"] = "round_unpaired"


@dataclass(frozen=True, slots=True)
class Sent:
    """An attempt at a fixture on the table of this name. Its match carries the ticket."""

    fixture_id: str
    table: str
    ticket: str
    type: Literal["sent"] = "sent"


@dataclass(frozen=True, slots=True)
class CardEntered:
    """An attempt at a fixture that a manager typed from a card. Its match carries the ticket."""

    fixture_id: str
    ticket: str
    type: Literal["card_entered"] = "card_entered"


@dataclass(frozen=True, slots=True)
class WalkoverGiven:
    """A fixture that was settled without play, for entrant 1 or 2. With no `winner`, neither turned up."""

    fixture_id: str
    winner: Literal[1, 2] | None
    by_withdrawal: bool = False
    type: Literal["walkover_given"] = "walkover_given"


@dataclass(frozen=True, slots=True)
class Reopened:
    """A fixture's return to waiting, to be played again."""

    fixture_id: str
    type: Literal["reopened"] = "reopened"


@dataclass(frozen=True, slots=True)
class CountdownSet:
    """The room's countdown from now on. None stops it."""

    countdown: Countdown | None
    type: Literal["countdown_set"] = "countdown_set"


@dataclass(frozen=True, slots=True)
class Finished:
    """The end of the tournament, or its carrying on after all."""

    finished: bool
    type: Literal["finished"] = "finished"


@dataclass(frozen=True, slots=True)
class Deleted:
    """The tournament's removal from the club's list, or its return."""

    deleted: bool
    type: Literal["deleted"] = "deleted"


Attempt = Sent | CardEntered | WalkoverGiven
_OfEntrant = Entered | EntryRemoved | CheckedIn | JoinedLate | Withdrawn
_OfRound = RoundPaired | RoundStarted | RoundUnpaired
Change = Planned | _OfEntrant | _OfRound | Attempt | Reopened | CountdownSet | Finished | Deleted


def change_to_json(change: Change) -> str:
    """The change as a JSON object, with its kind under "type"."""
    return _adapter().dump_json(change).decode()


def change_from_json(text: str | bytes) -> Change:
    """The change in this JSON. Raises `ValueError` if it is not one."""
    return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[Change]:
    return TypeAdapter(Annotated[Change, Field(discriminator="type")])
