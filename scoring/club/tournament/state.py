"""A tournament as it stands, and the fold that makes it from its changes."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from carromcam.scoring.club.tournament import changes as log
from carromcam.scoring.club.tournament.changes import Attempt, Change, Countdown, Fixture, Score
from carromcam.scoring.club.tournament.plan import Entrant, Plan, TournamentError
from carromcam.scoring.errors import quoted
from carromcam.scoring.rules.settings import CLUB, ICF, Rules

_QUARTER_FINAL_PLACES = 4


def knock_out_title(places: int) -> str:
    """The name of a knock-out round with this many places for a fixture."""
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(places, f"Round of {2 * places}")


@dataclass(frozen=True, slots=True)
class TournamentRound:
    """A round that has been paired, as `RoundPaired` gave it. `passed_over` are those who had withdrawn by then."""

    number: int
    fixtures: tuple[Fixture, ...]
    bracket_places: int | None
    seeds: tuple[str, ...]
    rests_on: tuple[tuple[str, Score], ...]
    passed_over: frozenset[str]
    started: bool = False

    @property
    def title(self) -> str:
        return f"Round {self.number}" if self.bracket_places is None else knock_out_title(self.bracket_places)

    @property
    def is_knock_out(self) -> bool:
        return self.bracket_places is not None

    @property
    def is_quarter_finals_or_later(self) -> bool:
        return self.bracket_places is not None and self.bracket_places <= _QUARTER_FINAL_PLACES


@dataclass(frozen=True)
class Tournament:
    """All that a tournament's changes say. Results are not among them.

    `entrants` are by id, in the order of entry. `seeds` are the ids of those who take part, once a round is paired.
    `attempts` has the latest for each fixture, by its id, oldest first; a waiting fixture has none. `superseded` are
    the tickets of attempts that were replaced or reopened. `pairings_made` counts those that were taken back too.
    """

    plan: Plan
    entrants: Mapping[str, Entrant] = field(default_factory=dict)
    checked_in: frozenset[str] = frozenset()
    withdrawn: frozenset[str] = frozenset()
    seeds: tuple[str, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    rounds: tuple[TournamentRound, ...] = ()
    attempts: Mapping[str, Attempt] = field(default_factory=dict)
    superseded: frozenset[str] = frozenset()
    pairings_made: int = 0
    countdown: Countdown | None = None
    finished: bool = False
    deleted: bool = False

    @cached_property
    def fixtures(self) -> Mapping[str, Fixture]:
        """Every round's fixtures, by id."""
        return {fixture.id: fixture for each in self.rounds for fixture in each.fixtures}

    @cached_property
    def tickets(self) -> Mapping[str, Fixture]:
        """The tickets that count, each with its fixture."""
        played = (it for it in self.attempts.values() if not isinstance(it, log.WalkoverGiven))
        return {attempt.ticket: self.fixtures[attempt.fixture_id] for attempt in played}

    @property
    def league_rounds(self) -> list[TournamentRound]:
        """The rounds of the Swiss or of the groups."""
        return [each for each in self.rounds if not each.is_knock_out]

    @property
    def knock_out_rounds(self) -> list[TournamentRound]:
        return [each for each in self.rounds if each.is_knock_out]

    @property
    def league_length(self) -> int:
        """How many rounds the Swiss or the groups have in all. Groups have none until the first round is paired."""
        if self.plan.system == "swiss":
            return self.plan.swiss_rounds
        return max((len(group) - 1 + len(group) % 2 for group in self.groups), default=0)

    @property
    def present(self) -> list[Entrant]:
        """Those who are checked in and have not withdrawn."""
        return [it for it in self.entrants.values() if it.id in self.checked_in and it.id not in self.withdrawn]

    def after(self, changes: Iterable[Change]) -> "Tournament":
        """The tournament with these changes too. One that makes no sense where it stands is passed over."""
        folding = _Folding(self)
        for change in changes:
            folding.add(change)
        return folding.result()

    def round_of(self, fixture: Fixture) -> TournamentRound:
        return self.rounds[fixture.round_number - 1]

    def rules_of(self, fixture: Fixture) -> Rules:
        """The rules for a fixture's match. In a knock-out a level game goes on to another board."""
        rules, its_round = self.plan.rules, self.round_of(fixture)
        if rules.name == ICF.name and its_round.is_quarter_finals_or_later:
            rules = replace(rules, sides_change_only_at_half_target=True)
        return replace(rules, draw_when_level=False) if its_round.is_knock_out else rules

    def player_ids(self, fixture: Fixture) -> set[str]:
        return {player.id for entrant_id in fixture.entrants for player in self.entrants[entrant_id].players}

    def describe(self, fixture: Fixture) -> str:
        """The fixture, for a message."""
        return " v ".join(quoted(self.entrants[entrant_id].name) for entrant_id in fixture.entrants)

    def require_open(self) -> None:
        """Refuse a change to a tournament that is finished or deleted."""
        if self.deleted:
            raise TournamentError("This tournament has been deleted: bring it back first.")
        if self.finished:
            raise TournamentError("This tournament is finished: carry on with it first.")


def fold(changes: Iterable[Change]) -> Tournament:
    """The tournament that these changes make. It never raises, even if no plan is among them."""
    return Tournament(Plan("", datetime.date.min, CLUB)).after(changes)


class _Folding:
    """A tournament while changes are added. What most changes touch is copied once, and not for each of them."""

    def __init__(self, start: Tournament) -> None:
        self._now = start
        self._entrants, self._attempts = dict(start.entrants), dict(start.attempts)
        self._superseded, self._fixture_ids = set(start.superseded), set(start.fixtures)

    def result(self) -> Tournament:
        superseded = frozenset(self._superseded)
        return replace(self._now, entrants=self._entrants, attempts=self._attempts, superseded=superseded)

    def add(self, change: Change) -> None:
        now = self._now
        match change:
            case log.Planned(plan):
                self._now = replace(now, plan=plan)
            case log.Entered(entrant):
                self._entrants.setdefault(entrant.id, entrant)
            case log.EntryRemoved(entrant_id) if not any(entrant_id in it.entrants for it in now.fixtures.values()):
                self._remove(entrant_id)
            case log.CheckedIn(entrant_id, checked_in) if entrant_id in self._entrants:
                self._now = replace(now, checked_in=_with(now.checked_in, entrant_id, checked_in))
            case log.Withdrawn(entrant_id, withdrawn) if entrant_id in self._entrants:
                self._now = replace(now, withdrawn=_with(now.withdrawn, entrant_id, withdrawn))
            case log.JoinedLate(entrant_id, group) if entrant_id in self._entrants and entrant_id not in now.seeds:
                self._join(entrant_id, group)
            case log.RoundPaired(number) if number == len(now.rounds) + 1:
                self._pair(change)
            case log.RoundStarted(number):
                rounds = tuple(replace(it, started=True) if it.number == number else it for it in now.rounds)
                self._now = replace(now, rounds=rounds)
            case log.RoundUnpaired(number) if now.rounds and number == len(now.rounds):
                self._unpair()
            case log.Sent() | log.CardEntered() | log.WalkoverGiven() | log.Reopened():
                self._attempt(change)
            case log.CountdownSet(countdown):
                self._now = replace(now, countdown=countdown)
            case log.Finished(finished):
                self._now = replace(now, finished=finished, countdown=None)
            case log.Deleted(deleted):
                self._now = replace(now, deleted=deleted, countdown=None)

    def _remove(self, entrant_id: str) -> None:
        now = self._now
        self._entrants.pop(entrant_id, None)
        seeds = tuple(seed for seed in now.seeds if seed != entrant_id)
        gone = {entrant_id}
        self._now = replace(now, seeds=seeds, checked_in=now.checked_in - gone, withdrawn=now.withdrawn - gone)

    def _join(self, entrant_id: str, group: int | None) -> None:
        def filled(fixture: Fixture) -> Fixture:
            takes_bye = group is not None and fixture.group == group and fixture.two is None
            return replace(fixture, two=entrant_id) if takes_bye else fixture

        now = self._now
        self._now = replace(
            now,
            seeds=(*now.seeds, entrant_id),
            groups=tuple((*ids, entrant_id) if number == group else ids for number, ids in enumerate(now.groups)),
            rounds=tuple(replace(each, fixtures=tuple(map(filled, each.fixtures))) for each in now.rounds),
        )

    def _pair(self, paired: log.RoundPaired) -> None:
        now, number, fixtures = self._now, paired.round_number, paired.fixtures
        named = {*paired.seeds, *(entrant_id for fixture in fixtures for entrant_id in fixture.entrants)}
        if not named <= self._entrants.keys() or any(fixture.round_number != number for fixture in fixtures):
            return
        new = TournamentRound(number, fixtures, paired.bracket_places, paired.seeds, paired.rests_on, now.withdrawn)
        if not now.rounds:
            now = replace(now, seeds=paired.seeds, groups=paired.groups)
        self._now = replace(now, rounds=(*now.rounds, new), pairings_made=now.pairings_made + 1)
        self._fixture_ids.update(fixture.id for fixture in fixtures)

    def _unpair(self) -> None:
        now = self._now
        for fixture in now.rounds[-1].fixtures:
            self._attempts.pop(fixture.id, None)
            self._fixture_ids.discard(fixture.id)
        kept = now.rounds[:-1]
        self._now = replace(now, rounds=kept) if kept else replace(now, rounds=(), seeds=(), groups=())

    def _attempt(self, change: Attempt | log.Reopened) -> None:
        if change.fixture_id not in self._fixture_ids:
            return
        earlier = self._attempts.pop(change.fixture_id, None)
        if isinstance(earlier, log.Sent | log.CardEntered) and earlier != change:
            self._superseded.add(earlier.ticket)
        if not isinstance(change, log.Reopened):
            self._attempts[change.fixture_id] = change


def _with(ids: frozenset[str], entrant_id: str, wanted: bool) -> frozenset[str]:
    return ids | {entrant_id} if wanted else ids - {entrant_id}
