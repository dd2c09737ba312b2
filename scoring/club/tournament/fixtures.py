"""What becomes of a fixture: which table it goes to, a typed card, a walkover, and playing it again."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from carromcam.scoring.club.tournament.changes import CardEntered, Change, Fixture, Reopened, Sent, WalkoverGiven
from carromcam.scoring.club.tournament.plan import TournamentError
from carromcam.scoring.club.tournament.scores import MatchOutcomes, fixture_status, unsettled
from carromcam.scoring.club.tournament.state import Tournament
from carromcam.scoring.errors import quoted


def next_sittings(
    tournament: Tournament, outcomes: MatchOutcomes, free_tables: Sequence[str], busy_players: Collection[str] = ()
) -> list[tuple[Fixture, str]]:
    """The waiting fixtures that can be played now, earliest first, each with the table that its entrants know least.

    `busy_players` are the ids of those in some other match. This tournament's own tables and players in play are known.
    """
    if tournament.finished or tournament.deleted:
        return []
    taken, busy = _in_play(tournament, outcomes)
    busy.update(busy_players)
    tables = [it for it in dict.fromkeys(free_tables) if it not in taken and tournament.plan.uses(it)]
    sent = [it for it in tournament.attempts.values() if isinstance(it, Sent)]
    visits = Counter((entrant, it.table) for it in sent for entrant in tournament.fixtures[it.fixture_id].entrants)
    sittings = []
    for fixture in (fixture for each in tournament.rounds if each.started for fixture in each.fixtures):
        if not tables or fixture.two is None or fixture.id in tournament.attempts:
            continue
        if busy.isdisjoint(players := tournament.player_ids(fixture)):
            table = min(tables, key=lambda it: sum(visits[entrant, it] for entrant in fixture.entrants))
            sittings.append((fixture, table))
            tables.remove(table)
            busy |= players
    return sittings


def enter_card(tournament: Tournament, fixture_id: str, ticket: str) -> list[Change]:
    """Settle a fixture by the match that carries this new ticket, in place of any earlier attempt."""
    _playable(tournament, fixture_id, ticket)
    return [CardEntered(fixture_id, ticket)]


def give_walkover(tournament: Tournament, fixture_id: str, winner: Literal[1, 2] | None) -> list[Change]:
    """Settle a fixture without play, in place of any earlier attempt. With no winner, neither turned up."""
    _between_two(tournament, fixture_id)
    return [WalkoverGiven(fixture_id, winner)]


def reopen(tournament: Tournament, fixture_id: str) -> list[Change]:
    """Make a fixture wait for a table again. Its earlier attempt no longer counts."""
    fixture = _between_two(tournament, fixture_id)
    if gone := [tournament.entrants[it].name for it in fixture.entrants if it in tournament.withdrawn]:
        raise TournamentError(f"{quoted(gone[0])} has withdrawn: bring them back first.")
    return [Reopened(fixture_id)] if fixture_id in tournament.attempts else []


def require_settled(tournament: Tournament, outcomes: MatchOutcomes) -> None:
    """Refuse to go on while any fixture has no result."""
    if not (waiting := unsettled(tournament, outcomes)):
        return
    first = tournament.describe(waiting[0])
    if fixture_status(tournament, outcomes, waiting[0]).state == "level":
        raise TournamentError(f"{first} was drawn, which cannot settle a knock-out: correct it, or play it again.")
    which = f"{first} has" if len(waiting) == 1 else f"{first} and {len(waiting) - 1} more have"
    raise TournamentError(f"{which} no result: wait for play to end, enter a card or give a walkover.")


def withdrawal_walkovers(tournament: Tournament, fixtures: Iterable[Fixture]) -> list[Change]:
    """The walkovers that these unplayed fixtures need for whoever has withdrawn, or no longer need."""
    changes: list[Change] = []
    for fixture in fixtures:
        here = [it for it in fixture.entrants if it not in tournament.withdrawn]
        if len(here) < len(fixture.entrants):
            winner: Literal[1, 2] | None = None if not here else 1 if here == [fixture.one] else 2
            changes.append(WalkoverGiven(fixture.id, winner, by_withdrawal=True))
        elif by_withdrawal(tournament, fixture):
            changes.append(Reopened(fixture.id))
    return changes


def by_withdrawal(tournament: Tournament, fixture: Fixture) -> bool:
    """Whether the fixture is a walkover that followed from a withdrawal."""
    attempt = tournament.attempts.get(fixture.id)
    return isinstance(attempt, WalkoverGiven) and attempt.by_withdrawal


def on_tables(tournament: Tournament, outcomes: MatchOutcomes) -> list[Sent]:
    """The attempts that hold a table now."""
    # Only a table's last fixture can be on it. An earlier one has no outcome when its match was removed or undone.
    last = {it.table: it for it in tournament.attempts.values() if isinstance(it, Sent)}
    return [it for it in last.values() if it.ticket not in outcomes]


def _in_play(tournament: Tournament, outcomes: MatchOutcomes) -> tuple[set[str], set[str]]:
    """The names of the tables, and the ids of the players, that this tournament is using now."""
    playing = {it.table: tournament.fixtures[it.fixture_id] for it in on_tables(tournament, outcomes)}
    return set(playing), {player for fixture in playing.values() for player in tournament.player_ids(fixture)}


def _between_two(tournament: Tournament, fixture_id: str) -> Fixture:
    tournament.require_open()
    if (fixture := tournament.fixtures.get(fixture_id)) is None:
        raise TournamentError("That fixture is no longer in the tournament: look at the round again.")
    if fixture.two is None:
        raise TournamentError(f"{tournament.describe(fixture)} has a bye, which is not played: choose another fixture.")
    return fixture


def _playable(tournament: Tournament, fixture_id: str, ticket: str) -> Fixture:
    fixture = _between_two(tournament, fixture_id)
    if not tournament.round_of(fixture).started:
        raise TournamentError("That fixture's round has not started: start it first.")
    if ticket in tournament.tickets or ticket in tournament.superseded:
        raise TournamentError("That match has been entered already: look at the round again.")
    return fixture
