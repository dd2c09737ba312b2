"""The standings, worked out from the outcomes as SoL works them out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from carromcam.scoring.club.tournament.scores import MatchOutcomes, fixture_status
from carromcam.scoring.club.tournament.state import Tournament, TournamentRound

WIN_POINTS = 2
DRAW_POINTS = 1


class EntrantStanding(NamedTuple):
    """One line of the standings. `byes` are among those `won`. `net` and `total` are of the counted scores."""

    entrant_id: str
    played: int
    won: int
    drawn: int
    lost: int
    byes: int
    points: int
    buchholz: int
    net: int
    total: int


def standings(tournament: Tournament, outcomes: MatchOutcomes) -> list[list[EntrantStanding]]:
    """The standings of each group, best first. A Swiss has one list; a plain knock-out, or one not begun, has none."""
    if not (rounds := tournament.league_rounds):
        return []
    lines = standings_by_seed(tournament, outcomes, rounds, tournament.seeds)
    # The sorts are stable, so the seeding settles what is left.
    if not tournament.groups:
        return [sorted(lines, key=lambda it: (-it.points, -it.buchholz, -it.net, -it.total))]
    lines.sort(key=lambda it: (-it.points, -it.net, -it.total))
    return [[line for line in lines if line.entrant_id in group] for group in tournament.groups]


def standings_by_seed(
    tournament: Tournament, outcomes: MatchOutcomes, rounds: Iterable[TournamentRound], seeds: Sequence[str]
) -> list[EntrantStanding]:
    """These entrants' lines, in the order given, from those of the rounds that have started."""
    scores = defaultdict[str, list[tuple[int, int]]](list)
    opponents = defaultdict[str, list[str | None]](list)
    missed = defaultdict[str, int](int)
    for fixture in (fixture for each in rounds if each.started for fixture in each.fixtures):
        score = fixture_status(tournament, outcomes, fixture).score
        if score == (0, 0) and fixture.two is not None:  # Both lose, and as they never met it adds no Buchholz.
            missed[fixture.one] += 1
            missed[fixture.two] += 1
        elif score is not None and any(score):
            scores[fixture.one].append(score)
            opponents[fixture.one].append(fixture.two)
            if fixture.two is not None:
                scores[fixture.two].append((score[1], score[0]))
                opponents[fixture.two].append(fixture.one)
    won = {seed: sum(own > other for own, other in scores[seed]) for seed in seeds}
    drawn = {seed: sum(own == other for own, other in scores[seed]) for seed in seeds}
    points = {seed: WIN_POINTS * won[seed] + DRAW_POINTS * drawn[seed] for seed in seeds}
    return [
        EntrantStanding(
            seed,
            played=len(scores[seed]) + missed[seed],
            won=won[seed],
            drawn=drawn[seed],
            lost=sum(own < other for own, other in scores[seed]) + missed[seed],
            byes=opponents[seed].count(None),
            points=points[seed],
            buchholz=sum(points[opponent] for opponent in opponents[seed] if opponent is not None),
            net=sum(own - other for own, other in scores[seed]),
            total=sum(own for own, _ in scores[seed]),
        )
        for seed in seeds
    ]
