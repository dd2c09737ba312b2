"""The knock-out: who qualifies, where they stand in the bracket, and who has won."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from carromcam.scoring.club.tournament.changes import Fixture
from carromcam.scoring.club.tournament.plan import MAX_GROUPS
from carromcam.scoring.club.tournament.ranking import WIN_POINTS, EntrantStanding, standings
from carromcam.scoring.club.tournament.scores import MatchOutcomes, fixture_status, full_score, unsettled
from carromcam.scoring.club.tournament.state import Tournament, TournamentRound, knock_out_title


class BracketPlace(NamedTuple):
    """A place for a fixture in the bracket. Until its round is paired, it has only those who are through to it."""

    one: str | None = None
    two: str | None = None
    winner: str | None = None
    fixture: Fixture | None = None


class BracketRound(NamedTuple):
    """A column of the bracket, from the top. The winners of places 0 and 1 meet in the next one's place 0."""

    title: str
    places: tuple[BracketPlace, ...]


def bracket(tournament: Tournament, outcomes: MatchOutcomes) -> list[BracketRound]:
    """Every round of the knock-out up to the final, paired or not. There are none if the plan has no knock-out."""
    if not tournament.plan.has_knock_out:
        return []
    paired = {each.bracket_places: each for each in tournament.knock_out_rounds}
    expected = len(tournament.present)
    if tournament.plan.knock_out_size is not None:
        expected = min(expected, tournament.plan.knock_out_size)
    count = next(iter(paired), None) or len(_seed_order(expected)) // 2
    columns, winners = [], list[str | None]([None] * 2 * count)
    while count:
        if count in paired:
            places = _paired_places(tournament, outcomes, paired[count], count)
        else:
            places = tuple(BracketPlace(winners[2 * place], winners[2 * place + 1]) for place in range(count))
        columns.append(BracketRound(knock_out_title(count), places))
        count, winners = count // 2, [place.winner for place in places]
    return columns


def champion(tournament: Tournament, outcomes: MatchOutcomes) -> str | None:
    """The id of the final's winner or, with no knock-out, of the leader at the end. Several groups have none."""
    if tournament.plan.has_knock_out:
        return bracket(tournament, outcomes)[-1].places[0].winner
    rounds, tables = tournament.rounds, standings(tournament, outcomes)
    if len(tables) != 1 or not rounds[-1].started or unsettled(tournament, outcomes):
        return None
    return tables[0][0].entrant_id if tournament.finished or len(rounds) >= tournament.league_length else None


def first_places(seeds: Sequence[str]) -> list[BracketPlace]:
    """The first round of a knock-out, with the better seed as side A. The best seeds get the byes."""
    order = _seed_order(len(seeds))
    pairs = (sorted(order[at : at + 2]) for at in range(0, len(order), 2))
    return [BracketPlace(seeds[better], seeds[worse] if worse < len(seeds) else None) for better, worse in pairs]


def qualifiers(tournament: Tournament, outcomes: MatchOutcomes, passed_over: Collection[str]) -> list[str]:
    """Those who go from the Swiss or the groups to the knock-out, as its seeds: all winners, then all seconds, ..."""
    tables = [[it for it in table if it.entrant_id not in passed_over] for table in standings(tournament, outcomes)]
    room, full = tournament.plan.knock_out_size or 0, full_score(tournament.plan.rules)
    tiers: list[list[str]] = []
    for level in zip_longest(*tables):
        lines = sorted(filter(None, level), key=lambda line: _per_match(line, full), reverse=True)
        if tier := [line.entrant_id for line in lines[:room]]:
            tiers.append(tier)
            room -= len(tier)
    return _kept_apart(tiers, tournament.groups) if len(tables) > 1 else [seed for tier in tiers for seed in tier]


def _paired_places(
    tournament: Tournament, outcomes: MatchOutcomes, paired: TournamentRound, count: int
) -> tuple[BracketPlace, ...]:
    filled = {
        it.bracket_place: BracketPlace(it.one, it.two, fixture_status(tournament, outcomes, it).winner, it)
        for it in paired.fixtures
    }
    return tuple(filled.get(place, BracketPlace()) for place in range(count))


def _seed_order(entrants: int) -> list[int]:
    """The seeds, counted from 0, from the top of the bracket to its foot. Those beyond the entrants are byes."""
    order = [0, 1]
    while len(order) < entrants:
        last = 2 * len(order) - 1
        order = [it for at, seed in enumerate(order) for it in ((last - seed, seed) if at % 2 else (seed, last - seed))]
    return order


def _per_match(line: EntrantStanding, full: int) -> list[Fraction]:
    """Points, net and total for each match, without byes, so that groups of different sizes can be compared."""
    earned = line.points - WIN_POINTS * line.byes, line.net - full * line.byes, line.total - full * line.byes
    return [Fraction(figure, max(1, line.played - line.byes)) for figure in earned]


def _kept_apart(tiers: list[list[str]], groups: Sequence[Sequence[str]]) -> list[str]:
    """The seeds, with each tier put in the order in which those of one group would meet again as late as can be."""
    from scipy.optimize import linear_sum_assignment  # Here, as it would slow every other command.

    order = _seed_order(sum(map(len, tiers)))
    line_of = {seed: line for line, seed in enumerate(order)}
    group_of = {entrant_id: number for number, group in enumerate(groups) for entrant_id in group}
    seeds: list[str] = []

    def clash(entrant_id: str, seed: int) -> int:
        mates = (other for other, mate in enumerate(seeds) if group_of[mate] == group_of[entrant_id])
        # Two lines of the bracket meet in the round of the highest bit in which their numbers differ.
        return sum((len(order) >> (line_of[seed] ^ line_of[mate]).bit_length()) ** 3 for mate in mates)

    for tier in tiers:
        costs = [
            [
                clash(entrant_id, len(seeds) + at) * MAX_GROUPS**3 + (at - rank) ** 2
                for rank, entrant_id in enumerate(tier)
            ]
            for at in range(len(tier))
        ]
        seeds += [tier[rank] for rank in linear_sum_assignment(costs)[1]]
    return seeds
