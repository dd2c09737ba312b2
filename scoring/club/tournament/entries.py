"""Who takes part: entries, check-in, late arrivals and withdrawals."""

import math
from collections.abc import Sequence

from carromcam.scoring.club.tournament.changes import Change, CheckedIn, Entered, EntryRemoved, JoinedLate, Withdrawn
from carromcam.scoring.club.tournament.fixtures import by_withdrawal, withdrawal_walkovers
from carromcam.scoring.club.tournament.plan import MAX_ENTRANTS, Entrant, TournamentError
from carromcam.scoring.club.tournament.scores import MatchOutcomes, fixture_status
from carromcam.scoring.club.tournament.state import Tournament
from carromcam.scoring.errors import quoted


def enter(tournament: Tournament, entrants: Sequence[Entrant], *, checked_in: bool = False) -> list[Change]:
    """Add all of these entrants, or none. Each has a new id."""
    tournament.require_open()
    if len(tournament.entrants) + len(entrants) > MAX_ENTRANTS:
        raise TournamentError(f"A tournament holds at most {MAX_ENTRANTS} entrants: split it in two.")
    ids = set(tournament.entrants)
    players = {player.id for entrant in tournament.entrants.values() for player in entrant.players}
    for entrant in entrants:
        if len(entrant.players) != 1 + tournament.plan.doubles:
            cure = "doubles: enter two partners" if tournament.plan.doubles else "singles: enter one player"
            raise TournamentError(f"{quoted(entrant.name)} cannot play {cure}.")
        if entrant.rating is not None and not math.isfinite(entrant.rating):
            raise TournamentError(f"The rating of {quoted(entrant.name)} is not a number: give one, or none.")
        for player in entrant.players:
            if player.id in players or entrant.id in ids:
                raise TournamentError(f"{quoted(player.name)} is entered already: a player may enter only once.")
            players.add(player.id)
        ids.add(entrant.id)
    changes: list[Change] = [Entered(entrant) for entrant in entrants]
    if checked_in:
        changes += check_in(tournament.after(changes), [entrant.id for entrant in entrants])
    return changes


def check_in(tournament: Tournament, entrant_ids: Sequence[str]) -> list[Change]:
    """Mark these entrants as here. After the first round is paired that is a late entry, if there is room for one."""
    changes: list[Change] = []
    for entrant in [_entrant(tournament, it) for it in dict.fromkeys(entrant_ids)]:
        if entrant.id not in tournament.checked_in:
            changes.append(CheckedIn(entrant.id, True))
        if tournament.rounds and entrant.id not in tournament.seeds and entrant.id not in tournament.withdrawn:
            changes += (joined := _join_late(tournament, entrant))
            tournament = tournament.after(joined)
    return changes


def check_out(tournament: Tournament, entrant_id: str) -> list[Change]:
    """Take back a check-in, before the entrant has joined the draw."""
    entrant = _entrant(tournament, entrant_id)
    if entrant_id in tournament.seeds:
        raise TournamentError(f"{quoted(entrant.name)} is in the draw already: withdraw them instead.")
    return [CheckedIn(entrant_id, False)]


def remove_entry(tournament: Tournament, entrant_id: str) -> list[Change]:
    """Strike out an entrant who has had no fixture."""
    entrant = _entrant(tournament, entrant_id)
    if any(entrant_id in fixture.entrants for fixture in tournament.fixtures.values()):
        raise TournamentError(f"{quoted(entrant.name)} has been paired already: withdraw them instead.")
    return [EntryRemoved(entrant_id)]


def withdraw(tournament: Tournament, outcomes: MatchOutcomes, entrant_id: str) -> list[Change]:
    """Take an entrant out. Their results stand, and each fixture of theirs that has none becomes a walkover."""
    _entrant(tournament, entrant_id)
    if entrant_id in tournament.withdrawn:
        return []
    theirs = [it for it in tournament.fixtures.values() if entrant_id in it.entrants]
    unplayed = [
        it
        for it in theirs
        if not fixture_status(tournament, outcomes, it).settled
        or (not tournament.round_of(it).started and (it.two is None or by_withdrawal(tournament, it)))
    ]
    change = Withdrawn(entrant_id, True)
    return [change, *withdrawal_walkovers(tournament.after([change]), unplayed)]


def come_back(tournament: Tournament, entrant_id: str) -> list[Change]:
    """Take back a withdrawal. Its walkovers in rounds that have started stand, unless they are reopened."""
    entrant = _entrant(tournament, entrant_id)
    changes: list[Change] = [Withdrawn(entrant_id, False)]
    back = tournament.after(changes)
    if back.rounds and entrant_id in back.checked_in and entrant_id not in back.seeds:
        return changes + _join_late(back, entrant)
    to_come = (it for each in back.rounds if not each.started for it in each.fixtures)
    theirs = [it for it in to_come if entrant_id in it.entrants and by_withdrawal(back, it)]
    return changes + withdrawal_walkovers(back, theirs)


def _join_late(tournament: Tournament, entrant: Entrant) -> list[Change]:
    name = quoted(entrant.name)
    if tournament.knock_out_rounds:
        raise TournamentError(f"{name} is too late, as the knock-out has been paired: take back its pairing first.")
    if not tournament.groups:
        if len(tournament.rounds) >= tournament.league_length:
            raise TournamentError(f"{name} is too late, as the last round has been paired: add a round first.")
        return [JoinedLate(entrant.id, None)]
    # Only in the place of a bye does a newcomer meet everybody, and leave nobody a free win that the rest lack.
    with_a_bye = [number for number, group in enumerate(tournament.groups) if len(group) % 2]
    if not with_a_bye:
        raise TournamentError(
            f"No group has a bye whose place {name} could take: take back the pairings to draw again."
        )
    change = JoinedLate(entrant.id, min(with_a_bye, key=lambda number: len(tournament.groups[number])))
    joined = tournament.after([change])
    return [change, *withdrawal_walkovers(joined, [it for it in joined.fixtures.values() if it.two == entrant.id])]


def _entrant(tournament: Tournament, entrant_id: str) -> Entrant:
    tournament.require_open()
    if (entrant := tournament.entrants.get(entrant_id)) is None:
        raise TournamentError("That entrant is no longer in the tournament: look at the list again.")
    return entrant
