"""Pairing a round, starting it and taking it back, and telling when the results have moved under a pairing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from carromcam.scoring.club.tournament.changes import (
    Change,
    CountdownSet,
    Fixture,
    RoundPaired,
    RoundStarted,
    RoundUnpaired,
    Score,
)
from carromcam.scoring.club.tournament.fixtures import by_withdrawal, require_settled, withdrawal_walkovers
from carromcam.scoring.club.tournament.knock_out import BracketPlace, bracket, first_places, qualifiers
from carromcam.scoring.club.tournament.plan import MAX_GROUP_SIZE, TournamentError
from carromcam.scoring.club.tournament.ranking import standings
from carromcam.scoring.club.tournament.scores import MatchOutcomes, fixture_status, unsettled
from carromcam.scoring.club.tournament.state import Tournament, TournamentRound
from carromcam.scoring.club.tournament.swiss import Places, pair_neighbours


class OutdatedPairing(NamedTuple):
    """A round that was paired from results that have `changed` since.

    `wrongly_through` are the ids of the entrants in a knock-out round who would not be there now.
    """

    round: TournamentRound
    changed: tuple[Fixture, ...]
    wrongly_through: tuple[str, ...]


class _Meeting(NamedTuple):
    """A fixture before it has its id."""

    one: str
    two: str | None
    group: int | None = None
    bracket_place: int | None = None


def next_round_title(tournament: Tournament, outcomes: MatchOutcomes) -> str | None:
    """The title of the round that is to be paired next, or None if the last one has been."""
    if _is_league_next(tournament):
        return f"Round {len(tournament.rounds) + 1}"
    to_come = bracket(tournament, outcomes)[len(tournament.knock_out_rounds) :]
    return to_come[0].title if to_come else None


def pair_next_round(tournament: Tournament, outcomes: MatchOutcomes, rng: Random) -> list[Change]:
    """Pair the next round. `rng` makes a random first round. Groups may be paired while the last round is in play."""
    tournament.require_open()
    if next_round_title(tournament, outcomes) is None:
        raise TournamentError("The last round has been paired: finish the tournament when it has been played.")
    if tournament.rounds and not (last := tournament.rounds[-1]).started:
        raise TournamentError(f"The last pairing ({last.title}) has not been started: start it, or take it back.")
    if not tournament.rounds:
        paired = _first_round(tournament, rng)
    elif tournament.groups and _is_league_next(tournament):
        paired = _round(tournament, _group_meetings(tournament.groups, len(tournament.rounds)))
    else:
        require_settled(tournament, outcomes)
        pair = _swiss_round if _is_league_next(tournament) else _knock_out_round
        paired = replace(pair(tournament, outcomes), rests_on=_new_scores(tournament, outcomes))
    changes = [paired, *withdrawal_walkovers(tournament.after([paired]), paired.fixtures)]
    if tournament.countdown and not unsettled(tournament, outcomes):
        changes.append(CountdownSet(None))
    return changes


def start_round(tournament: Tournament) -> list[Change]:
    """Start the round that has been paired."""
    tournament.require_open()
    if not tournament.rounds or tournament.rounds[-1].started:
        raise TournamentError("No round is waiting to start: pair the next one first.")
    return [RoundStarted(len(tournament.rounds))]


def unpair_round(tournament: Tournament, number: int, *, confirmed: bool = False) -> list[Change]:
    """Take back the last round, whose `number` guards against a second press. If it has begun, it must be confirmed."""
    tournament.require_open()
    if not tournament.rounds or number != len(tournament.rounds):
        raise TournamentError("Only the last round that was paired can be taken back: look at the rounds again.")
    if has_begun(tournament, tournament.rounds[-1]) and not confirmed:
        raise TournamentError("Play has begun in this round, and its results would no longer count: confirm it.")
    return [RoundUnpaired(number)]


def has_begun(tournament: Tournament, paired: TournamentRound) -> bool:
    """Whether any of the round's fixtures has gone to a table, or was given a result by a manager."""
    return any(it.id in tournament.attempts and not by_withdrawal(tournament, it) for it in paired.fixtures)


def outdated_pairings(tournament: Tournament, outcomes: MatchOutcomes) -> list[OutdatedPairing]:
    """The rounds that rest on a result which has changed. Within a knock-out, only a change of winner matters."""
    now = {it.id: fixture_status(tournament, outcomes, it) for it in tournament.fixtures.values()}
    outdated, then = [], dict[str, Score]()
    for before, paired in zip(tournament.rounds, tournament.rounds[1:], strict=False):
        then.update(paired.rests_on)
        if before.is_knock_out:
            changed = [it for it in before.fixtures if _leader(then.get(it.id)) != _leader(now[it.id].score)]
            out = {loser for it in changed if now[it.id].settled for loser in {*it.entrants} - {now[it.id].winner}}
        else:
            changed = [tournament.fixtures[it] for it, score in then.items() if score != now[it].score]
            out = set()
            if paired.is_knock_out and changed and all(now[it.id].settled for it in changed):
                out = set(paired.seeds).difference(qualifiers(tournament, outcomes, paired.passed_over))
        if changed:
            wrong = tuple(entrant_id for it in paired.fixtures for entrant_id in it.entrants if entrant_id in out)
            outdated.append(OutdatedPairing(paired, tuple(changed), wrong))
    return outdated


def _leader(score: Score | None) -> int | None:
    return None if score is None else (score[0] > score[1]) - (score[0] < score[1])


def _new_scores(tournament: Tournament, outcomes: MatchOutcomes) -> tuple[tuple[str, Score], ...]:
    """The scores that the earlier pairings do not hold, or hold otherwise."""
    held = {fixture_id: score for each in tournament.rounds for fixture_id, score in each.rests_on}
    scores = ((it.id, fixture_status(tournament, outcomes, it).score) for it in tournament.fixtures.values())
    return tuple((fixture_id, score) for fixture_id, score in scores if score and score != held.get(fixture_id))


def _is_league_next(tournament: Tournament) -> bool:
    if tournament.plan.system == "knock_out" or tournament.knock_out_rounds:
        return False
    return not tournament.rounds or len(tournament.rounds) < tournament.league_length


def _round(tournament: Tournament, meetings: Iterable[_Meeting]) -> RoundPaired:
    number, pairing = len(tournament.rounds) + 1, tournament.pairings_made + 1
    return RoundPaired(number, tuple(Fixture(f"{pairing}-{n}", number, *it) for n, it in enumerate(meetings, 1)))


def _first_round(tournament: Tournament, rng: Random) -> RoundPaired:
    plan, entrants = tournament.plan, tournament.present
    if len(entrants) < 2:
        raise TournamentError("A round takes at least two entrants: check in those who are here.")
    rng.shuffle(entrants)
    if plan.seeding == "rating":
        entrants.sort(key=lambda it: (it.rating is None, -(it.rating or 0)))
    seeds = tuple(entrant.id for entrant in entrants)
    if plan.system == "knock_out":
        return replace(_bracket_round(tournament, first_places(seeds)), seeds=seeds)
    if plan.system == "round_robin":
        groups = _snaked(seeds, plan.groups)
        return replace(_round(tournament, _group_meetings(groups, 0)), seeds=seeds, groups=groups)
    half = len(seeds) // 2
    meetings = [_Meeting(*_sides(seeds[at], seeds[half + at], swap=at % 2 == 1)) for at in range(half)]
    return replace(_round(tournament, [*meetings, *(_Meeting(it, None) for it in seeds[2 * half :])]), seeds=seeds)


def _sides(first: str, second: str, *, swap: bool) -> tuple[str, str]:
    return (second, first) if swap else (first, second)


def _snaked(seeds: Sequence[str], count: int) -> tuple[tuple[str, ...], ...]:
    """The seeds dealt into groups: A, B, C, C, B, A, A, ..."""
    if len(seeds) < 2 * count:
        raise TournamentError(f"{len(seeds)} entrants are too few for {count} groups: plan at most {len(seeds) // 2}.")
    if len(seeds) > MAX_GROUP_SIZE * count:
        raise TournamentError(f"A group holds at most {MAX_GROUP_SIZE} entrants: plan more groups, or a Swiss.")
    lap = 2 * count
    return tuple(tuple(it for at, it in enumerate(seeds) if at % lap in {n, lap - 1 - n}) for n in range(count))


def _group_meetings(groups: Sequence[Sequence[str]], played: int) -> list[_Meeting]:
    """The next round of each group that has one, by the circle method.

    The bye stands in the middle of the circle, so a late entrant who takes its place changes no other fixture.
    """
    meetings = []
    for number, group in enumerate(groups):
        size = len(group) - 1 + len(group) % 2
        if played >= size:
            continue
        for step in range(1, size // 2 + 1):
            pair = group[(played + step) % size], group[(played - step) % size]
            meetings.append(_Meeting(*_sides(*pair, swap=step % 2 == 0), number))
        if size < len(group):
            meetings.append(_Meeting(*_sides(group[played], group[size], swap=played % 2 == 1), number))
        else:
            meetings.append(_Meeting(group[played], None, number))
    return meetings


def _swiss_round(tournament: Tournament, outcomes: MatchOutcomes) -> RoundPaired:
    lines = [it for it in standings(tournament, outcomes)[0] if it.entrant_id not in tournament.withdrawn]
    if len(lines) < 2:
        raise TournamentError("Fewer than two entrants are left: bring one back, or finish the tournament.")
    ids, bye = [line.entrant_id for line in lines], len(lines)
    place_of = {entrant_id: place for place, entrant_id in enumerate(ids)}
    met, breaks = Counter[Places]({(place, bye): line.byes for place, line in enumerate(lines)}), Counter[str]()
    as_sides = Counter((it.one, it.two) for it in tournament.fixtures.values())
    for (one, two), times in as_sides.items():
        if two is not None:
            breaks.update({one: times, two: -times})
            if one in place_of and two in place_of:
                met[min(place_of[one], place_of[two]), max(place_of[one], place_of[two])] += times

    def meeting(higher: int, lower: int) -> _Meeting:
        if lower == bye:
            return _Meeting(ids[higher], None)
        # Side A goes to whoever has had it less: against this opponent, and then in all.
        first, second = ids[higher], ids[lower]
        swap = (as_sides[first, second], breaks[first]) > (as_sides[second, first], breaks[second])
        return _Meeting(*_sides(first, second, swap=swap))

    more_rounds = len(tournament.rounds) + 1 < tournament.league_length
    pairs = pair_neighbours([line.points for line in lines], met, more_rounds=more_rounds)
    return _round(tournament, (meeting(*pair) for pair in sorted(pairs, key=lambda pair: pair[1] == bye)))


def _knock_out_round(tournament: Tournament, outcomes: MatchOutcomes) -> RoundPaired:
    if played := len(tournament.knock_out_rounds):
        return _bracket_round(tournament, bracket(tournament, outcomes)[played].places)
    if len(seeds := qualifiers(tournament, outcomes, tournament.withdrawn)) < 2:
        raise TournamentError("Fewer than two entrants are left: bring one back, or finish the tournament.")
    return replace(_bracket_round(tournament, first_places(seeds)), seeds=tuple(seeds))


def _bracket_round(tournament: Tournament, places: Sequence[BracketPlace]) -> RoundPaired:
    meetings = []
    for number, place in enumerate(places):
        # Where neither side of a fixture turned up, the next opponent has a bye.
        if through := [it for it in (place.one, place.two) if it is not None]:
            meetings.append(_Meeting(through[0], through[1] if through[1:] else None, bracket_place=number))
    if not meetings:
        raise TournamentError("Nobody has gone through to the next round: reopen a fixture, or finish the tournament.")
    return replace(_round(tournament, meetings), bracket_places=len(places))
