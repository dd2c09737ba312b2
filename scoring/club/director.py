"""Runs a club's tournaments: stores their changes, reads their results from the matches, and gives out the tables."""

import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from carromcam.scoring.club.booking import RESULT_SHOWN_S, Booking
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.exchange.listed import Entry
from carromcam.scoring.club.players import edits
from carromcam.scoring.club.players.roster import Player
from carromcam.scoring.club.pub_queue import TICKET as QUEUE_TICKET
from carromcam.scoring.club.tournament import (
    Change,
    EnteredPlayer,
    Entrant,
    Fixture,
    MatchOutcome,
    MatchOutcomes,
    Plan,
    RoundStarted,
    Score,
    Sent,
    Tournament,
    TournamentError,
    change_from_json,
    change_to_json,
    create,
    enter,
    enter_card,
    fold,
    next_sittings,
    on_tables,
)
from carromcam.scoring.club.tournament.changes import Planned
from carromcam.scoring.errors import quoted
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import Result
from carromcam.scoring.rules.plays import PaperResult
from carromcam.scoring.text.names import name_key

# A tournament that nobody has touched for so long lets go of its tables, or next week's play would be scored for it.
RESTING_AFTER_S = 12 * 3600
_TOPIC = "tournament/"

Command = Callable[[Tournament, MatchOutcomes], list[Change]]


class TableUse(NamedTuple):
    """A table as a tournament needs to know it. `players` are those in a match there that is not over."""

    name: str
    is_free: bool
    players: tuple[str, ...] = ()


class Director:
    """The tournaments of a `live` or a hall. Call its methods while holding the club's lock."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self.tournaments = {  # By id, the oldest first.
            topic.removeprefix(_TOPIC): fold(map(change_from_json, club.log.changes(topic)))
            for topic in club.log.topics(_TOPIC)
        }
        self._outcomes: dict[str, tuple[str, MatchOutcomes]] = {}  # By id, with the club's version that they are of.
        self._booked_s: dict[str, float] = {}  # By table: when it was last seen to have a fixture.
        self.other_play: tuple[str, ...] = ()  # The tables that have something else on them, while a tournament runs.
        self._supersede()

    def running(self) -> dict[str, Tournament]:
        """The tournaments that hold tables now."""
        return {its_id: each for its_id, each in self._of_today().items() if not each.finished}

    def on_show(self) -> str | None:
        """The id of the newest tournament that is being played, or else of one that has just finished."""
        begun = {its_id: each for its_id, each in reversed(self._of_today().items()) if each.rounds}
        return min(begun, key=lambda its_id: begun[its_id].finished, default=None)

    def create(self, plan: Plan, key: str | None = None) -> str:
        tournament_id = uuid.uuid5(uuid.NAMESPACE_OID, key).hex if key else uuid.uuid4().hex
        if tournament_id not in self.tournaments:
            self._keep(tournament_id, create(plan))
        return tournament_id

    def change(self, tournament_id: str, command: Command, key: str | None = None) -> None:
        """Make a manager's change. The start of a round waits for no table's last result to be shown."""
        if not self.club.log.has_key(key):
            self.club.catch_up()
            changes = command(self.tournaments[tournament_id], self.outcomes(tournament_id))
            if self.tournaments[tournament_id].deleted and changes:
                self._refuse_entered_twice(self.tournaments[tournament_id])
            self._keep(tournament_id, changes, key)
            if any(isinstance(it, RoundStarted) for it in changes):
                self._booked_s.clear()

    def enter(self, tournament_id: str, entries: Sequence[Entry], *, checked_in: bool, key: str | None = None) -> None:
        """Enter all of these or none, and put any newcomers on the roster."""

        def command(tournament: Tournament, _: MatchOutcomes) -> list[Change]:
            added, players = edits.add(self.club, [player for entry in entries for player in entry.players])
            entered = {self.club.roster.main_id(p.id) for it in tournament.entrants.values() for p in it.players}
            if again := next((it for it in players if it.id in entered), None):
                raise TournamentError(f"{quoted(again.name)} is entered already: a player may enter only once.")
            ratings, found = {name_key(line.name): line.rating for line in self.club.ladder(None)}, iter(players)
            entrants = [_entrant([next(found) for _ in it.players], it.rating, ratings) for it in entries]
            changes = enter(tournament, entrants, checked_in=checked_in)
            self.club.change_roster(added)
            return changes

        self.change(tournament_id, command, key)

    def enter_card(self, tournament_id: str, fixture_id: str, games: Sequence[Score], key: str | None) -> None:
        """Settle a fixture by its games' final scores. They become a match, in place of any earlier one."""
        if self.club.log.has_key(key):
            return
        tournament, ticket = self.tournaments[tournament_id], uuid.uuid4().hex
        changes = enter_card(tournament, fixture_id, ticket)
        match = MatchLog.set_up_as(self._set_up(tournament, tournament.fixtures[fixture_id], ticket))
        for game in games:
            match.record(PaperResult(*game))
        if not match.state.winner:
            raise TournamentError("Those scores do not finish the match: give the final score of every game.")
        # In this order, a power cut between the two leaves a card to enter again, and no match that counts twice.
        self._keep(tournament_id, changes, key)
        self.club.store.adopt(match.events)
        self.club.catch_up()

    def outcomes(self, tournament_id: str) -> MatchOutcomes:
        """The results of a tournament's matches, as of the club's last `catch_up`."""
        version, outcomes = self._outcomes.get(tournament_id, ("", {}))
        if version != self.club.version:
            tournament = self.tournaments[tournament_id]
            results = {ticket: self.club.result_with(ticket) for ticket in tournament.tickets}
            outcomes = {
                ticket: self._outcome(tournament, tournament.tickets[ticket], result)
                for ticket, result in results.items()
                if result and result.winner and result.counts
            }
            self._outcomes[tournament_id] = self.club.version, outcomes
        return outcomes

    def players_of(self, entrant: Entrant) -> list[Player]:
        """An entrant's players as the roster has them now."""
        return [self.club.roster.player(player.id, player.name) for player in entrant.players]

    def name_of(self, entrant: Entrant) -> str:
        return " & ".join(player.name for player in self.players_of(entrant))

    def refuse_merging(self, player_ids: Sequence[str]) -> None:
        """Refuse to make one player of two who are in the same tournament."""
        merged = set(map(self.club.roster.main_id, player_ids))
        for each in self.tournaments.values():
            if not each.deleted and sum(player.id in merged for player in self._players_in(each)) > 1:
                raise TournamentError(
                    f"Both are entered in {quoted(each.plan.name)}, so they are two people. "
                    "If that is wrong, take back any round that has one of them in it, and take that one off its list."
                )

    def _players_in(self, tournament: Tournament) -> list[Player]:
        return [player for entrant in tournament.entrants.values() for player in self.players_of(entrant)]

    def _refuse_entered_twice(self, tournament: Tournament) -> None:
        players = self._players_in(tournament)
        if twice := next((it for it in players if players.count(it) > 1), None):
            raise TournamentError(f"Two of its entrants have been merged as {quoted(twice.name)}: undo that first.")

    def follow(self, tables: Sequence[TableUse]) -> dict[str, Booking]:
        """Send waiting fixtures to the tables that are free. Returns every table's booking, by the table's name."""
        now_s, bookings = time.monotonic(), self._bookings()
        self._booked_s |= dict.fromkeys(bookings, now_s)
        rested = [it for it in tables if now_s - self._booked_s.get(it.name, -RESULT_SHOWN_S) >= RESULT_SHOWN_S]
        for tournament_id, tournament in self.running().items():
            if not (free := [it.name for it in rested if it.is_free and it.name not in bookings]):
                break
            busy = {name_key(name) for it in tables for name in it.players}
            busy |= {name_key(name) for it in bookings.values() for name in it.set_up.players}
            entered = (player for entrant in tournament.entrants.values() for player in entrant.players)
            away = {it.id for it in entered if name_key(self.club.roster.player(it.id, it.name).name) in busy}
            if sittings := next_sittings(tournament, self.outcomes(tournament_id), free, away):
                sent: list[Change] = [Sent(fixture.id, table, uuid.uuid4().hex) for fixture, table in sittings]
                self._keep(tournament_id, sent)
                bookings = self._bookings()
        taken = tuple(it.name for it in tables if not (it.is_free or it.name in bookings)) if self.running() else ()
        if taken != self.other_play:
            self.other_play = taken
            self.club.note_change()
        return bookings

    def rename_tables(self, new_names: Mapping[str, str]) -> None:
        """Have the plans follow the tables, which they know by name. A change would wake one that is resting."""
        unplayed = {its_id: each for its_id, each in self.tournaments.items() if not each.rounds}
        for tournament_id, each in (unplayed | self.running()).items():
            if (tables := tuple(new_names.get(it, it) for it in each.plan.tables)) != each.plan.tables:
                self._keep(tournament_id, [Planned(replace(each.plan, tables=tables))])

    def _of_today(self) -> dict[str, Tournament]:
        since_s, changed_s = time.time() - RESTING_AFTER_S, self.club.log.changed_s
        return {key: it for key, it in self.tournaments.items() if not it.deleted and changed_s(_TOPIC + key) > since_s}

    def _bookings(self) -> dict[str, Booking]:
        bookings = {}
        for tournament_id, tournament in self.running().items():
            ends_s = tournament.countdown.ends_s if tournament.countdown else None
            for sent in on_tables(tournament, self.outcomes(tournament_id)):
                fixture = tournament.fixtures[sent.fixture_id]
                heading = tournament.plan.name, tournament.round_of(fixture).title
                bookings[sent.table] = Booking(self._set_up(tournament, fixture, sent.ticket), heading, ends_s)
        return bookings

    def _set_up(self, tournament: Tournament, fixture: Fixture, ticket: str) -> SetUp:
        sides = [self.players_of(tournament.entrants[entrant_id]) for entrant_id in fixture.entrants]
        players = [player for partners in zip(*sides, strict=True) for player in partners]
        names, ids = tuple(it.name for it in players), tuple(it.id for it in players)
        return SetUp(tournament.rules_of(fixture), tournament.plan.doubles, names, player_ids=ids, ticket=ticket)

    def _outcome(self, tournament: Tournament, fixture: Fixture, result: Result) -> MatchOutcome:
        """The result from the fixture's side. The names may have been swapped at the table, if the other side broke."""
        side_a, side_b = ({name_key(name) for name in result.players[first::2]} for first in range(2))
        one, two = ({name_key(p.name) for p in self.players_of(tournament.entrants[it])} for it in fixture.entrants)
        swapped = len(one & side_b) + len(two & side_a) > len(one & side_a) + len(two & side_b)
        games = tuple((game.B, game.A) if swapped else (game.A, game.B) for game in result.game_scores)
        return MatchOutcome(games, None if result.winner == "draw" else 1 if (result.winner == "A") != swapped else 2)

    def _keep(self, tournament_id: str, changes: Sequence[Change], key: str | None = None) -> None:
        self.club.log.add(_TOPIC + tournament_id, list(map(change_to_json, changes)), key)
        tournament = self.tournaments.get(tournament_id) or fold(())
        self.tournaments = self.tournaments | {tournament_id: tournament.after(changes)}
        self._supersede()

    def _supersede(self) -> None:
        self.club.supersede(frozenset().union(*(it.superseded for it in self.tournaments.values())))


def checked_change(now: SetUp, asked: SetUp) -> SetUp:
    """The set-up that was asked for, unless it would make a tournament's match another one. Seats may change."""
    if now.ticket in {"", QUEUE_TICKET}:
        return asked
    if (asked.rules, asked.friendly) != (now.rules, now.friendly):
        raise TournamentError("This is a tournament's match: it is played under the tournament's rules, and is rated.")
    was, wanted = ({frozenset(map(name_key, it.players[side::2])) for side in range(2)} for it in (now, asked))
    if was != wanted:
        raise TournamentError(
            "This is a tournament's match, so its players can only change places. A manager mends names under Club."
        )
    return asked


def _entrant(players: Sequence[Player], rating: float | None, ratings: dict[str, float]) -> Entrant:
    known = [ratings[key] for key in (name_key(player.name) for player in players) if key in ratings]
    entrant = Entrant(uuid.uuid4().hex[:12], tuple(EnteredPlayer(it.id, it.name) for it in players), rating)
    return replace(entrant, rating=sum(known) / len(known)) if rating is None and known else entrant
