"""What a match's outcome counts for. This is the one place where a score is made to fit SoL's cards."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from carromcam.scoring.club.tournament.changes import Fixture, Score, Sent, WalkoverGiven
from carromcam.scoring.club.tournament.state import Tournament
from carromcam.scoring.rules.settings import Rules

FULL_GAME_POINTS = 25  # SoL's cards stop here, and its bye is worth this.


class MatchOutcome(NamedTuple):
    """A finished match: the points of each game as (one, two), and the winner, or None for a draw."""

    games: tuple[Score, ...]
    winner: Literal[1, 2] | None


MatchOutcomes = Mapping[str, MatchOutcome]  # By ticket. An unfinished match is left out.


class FixtureStatus(NamedTuple):
    """Where a fixture stands.

    It is `playing` while its ticket has no outcome, and `level` when a knock-out match was drawn, which settles
    nothing. `score` is as the standings count it, and (0, 0) only if nobody turned up. `winner` is an entrant's id.
    """

    state: Literal["waiting", "playing", "level", "played", "walkover", "bye"]
    score: Score | None = None
    winner: str | None = None
    ticket: str | None = None
    table: str | None = None

    @property
    def settled(self) -> bool:
        return self.score is not None


def fixture_status(tournament: Tournament, outcomes: MatchOutcomes, fixture: Fixture) -> FixtureStatus:
    """Where the fixture stands, by its latest attempt."""
    attempt, full = tournament.attempts.get(fixture.id), full_score(tournament.plan.rules)
    winners = {1: fixture.one, 2: fixture.two, None: None}
    if isinstance(attempt, WalkoverGiven):
        score = full * (attempt.winner == 1), full * (attempt.winner == 2)
        return FixtureStatus("walkover", score, winners[attempt.winner])
    if fixture.two is None:
        return FixtureStatus("bye", (full, 0), fixture.one)
    if attempt is None:
        return FixtureStatus("waiting")
    ticket, table = attempt.ticket, attempt.table if isinstance(attempt, Sent) else None
    if (outcome := outcomes.get(ticket)) is None:
        return FixtureStatus("playing", ticket=ticket, table=table)
    if outcome.winner is None and tournament.round_of(fixture).is_knock_out:
        return FixtureStatus("level", ticket=ticket, table=table)
    score = fitted_score(_match_score(outcome, tournament.plan.rules), outcome.winner, full)
    return FixtureStatus("played", score, winners[outcome.winner], ticket, table)


def unsettled(tournament: Tournament, outcomes: MatchOutcomes) -> list[Fixture]:
    """The fixtures of every round that have no result yet."""
    return [it for it in tournament.fixtures.values() if not fixture_status(tournament, outcomes, it).settled]


def full_score(rules: Rules) -> int:
    """The most that a match counts for, as a bye does: 25 points, or where it has several games, those that win it."""
    return FULL_GAME_POINTS if rules.games_per_match == 1 else min(rules.games_per_match // 2 + 1, FULL_GAME_POINTS)


def fitted_score(score: Score, winner: Literal[1, 2] | None, full: int) -> Score:
    """The nearest score that is at most `full`, and that tells the winner by itself.

    A winner who is not ahead, as after a concession, gets the full score. To SoL 0-0 is "not played", so it is 1-1.
    """
    one, two = (min(points, full) for points in score)
    if winner is None:
        level = max(1, min(one, two))
        return level, level
    if winner == 1:
        return (one, two) if one > two else (full, min(two, full - 1))
    return (one, two) if two > one else (min(one, full - 1), full)


def _match_score(outcome: MatchOutcome, rules: Rules) -> Score:
    if rules.games_per_match > 1:
        return sum(one > two for one, two in outcome.games), sum(two > one for one, two in outcome.games)
    return outcome.games[-1] if outcome.games else (0, 0)
