"""Tournaments. Anyone may follow one, and a manager runs it."""

import datetime
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from random import SystemRandom
from typing import Annotated, Literal

from flask import Blueprint, Response, abort, jsonify
from pydantic import Field

from carromcam.dashboard.api.bodies import ChangeBody, needed, read
from carromcam.dashboard.api.roster import Entries
from carromcam.dashboard.server.access import body_limit, open_to_all
from carromcam.dashboard.views.tournaments import summary_json, tournament_json
from carromcam.scoring.club import tournament as commands
from carromcam.scoring.club.director import Command, Director
from carromcam.scoring.club.exchange.listed import MAX_LIST_BYTES
from carromcam.scoring.club.exchange.sol_export import sol_dump
from carromcam.scoring.club.tournament.plan import Plan, Seeding, System
from carromcam.scoring.errors import MovedOnError, did_you_mean, quoted
from carromcam.scoring.rules.settings import CLUB, Rules, rule_set
from carromcam.scoring.text.names import clean_name

Points = Annotated[int, Field(ge=0, le=999)]
_USUAL = Plan("", datetime.date.min, CLUB)


class PlanChange(ChangeBody):
    """A request for a new tournament, or to change a plan. What is left out is as usual, or as it was."""

    name: str = _USUAL.name
    date: datetime.date = _USUAL.date
    rules: str = _USUAL.rules.name
    draws: bool = _USUAL.rules.draw_when_level
    doubles: bool = _USUAL.doubles
    system: System = _USUAL.system
    groups: int = _USUAL.groups
    swiss_rounds: int = _USUAL.swiss_rounds
    knock_out_size: int | None = _USUAL.knock_out_size
    seeding: Seeding = _USUAL.seeding
    countdown_minutes: int = _USUAL.countdown_minutes
    warning_minutes: int = _USUAL.warning_minutes
    tables: tuple[str, ...] = _USUAL.tables
    on_paper: bool = _USUAL.on_paper

    def applied_to(self, plan: Plan, rule_choices: Mapping[str, Rules]) -> Plan:
        given = self.model_dump(exclude_unset=True, exclude={"key", "after", "rules", "draws"})
        rules = rule_set(self.rules, rule_choices) if "rules" in self.model_fields_set else plan.rules
        if "draws" in self.model_fields_set:
            rules = replace(rules, draw_when_level=self.draws)
        plan = replace(plan, **given, rules=rules)
        return replace(plan, tables=tuple(map(clean_name, plan.tables)))


class NewEntries(Entries):
    """A request to enter players or pairs."""

    checked_in: bool = True


class TournamentChange(ChangeBody):
    """A manager's request about a tournament. `do` says which of the other fields it needs."""

    do: str
    entrant: str | None = None
    fixture: str | None = None
    round: int | None = None
    winner: Literal[1, 2] | None = None
    games: Annotated[list[tuple[Points, Points]], Field(max_length=99)] = []  # noqa: RUF012 (pydantic copies it)
    minutes: float = 0
    confirmed: bool = False

    @property
    def fixture_id(self) -> str:
        return needed(self.fixture, "fixture")

    def command(self) -> Command:
        def entrant() -> str:
            return needed(self.entrant, "entrant")

        now_s = time.time()
        known: dict[str, Command] = {
            "check_in": lambda it, _: commands.check_in(it, [self.entrant] if self.entrant else list(it.entrants)),
            "check_out": lambda it, _: commands.check_out(it, entrant()),
            "remove_entry": lambda it, _: commands.remove_entry(it, entrant()),
            "withdraw": lambda it, outcomes: commands.withdraw(it, outcomes, entrant()),
            "come_back": lambda it, _: commands.come_back(it, entrant()),
            "pair": self._pair,
            "start": lambda it, _: commands.start_round(it),
            "unpair": lambda it, _: commands.unpair_round(it, self.round or 0, confirmed=self.confirmed),
            "walkover": lambda it, _: commands.give_walkover(it, self.fixture_id, self.winner),
            "reopen": lambda it, _: commands.reopen(it, self.fixture_id),
            "finish": commands.finish,
            "carry_on": lambda it, _: commands.carry_on(it),
            "delete": lambda it, _: commands.delete(it),
            "bring_back": lambda it, _: commands.bring_back(it),
            "start_countdown": lambda it, _: commands.start_countdown(it, now_s),
            "pause_countdown": lambda it, _: commands.pause_countdown(it, now_s),
            "resume_countdown": lambda it, _: commands.resume_countdown(it, now_s),
            "set_countdown": lambda it, _: commands.set_countdown(it, 60 * self.minutes, now_s),
            "stop_countdown": lambda it, _: commands.stop_countdown(it),
        }
        if self.do not in known:
            abort(400, f"A tournament cannot {quoted(self.do)}. {did_you_mean(self.do, [*known, 'card'])}")
        return known[self.do]

    def _pair(self, tournament: commands.Tournament, outcomes: commands.MatchOutcomes) -> list[commands.Change]:
        if self.round not in {None, len(tournament.rounds) + 1}:
            raise MovedOnError("That round has been paired already: look at the rounds again.")
        return commands.pair_next_round(tournament, outcomes, SystemRandom())


def tournament_routes(director: Director, rule_choices: Callable[[], Mapping[str, Rules]]) -> Blueprint:
    routes, club = Blueprint("tournaments", __name__), director.club
    written: dict[str, tuple[str, bytes]] = {}  # Every screen in the room asks for the same at the same moment.

    def known(tournament_id: str) -> str:
        if tournament_id not in director.tournaments:
            abort(404, f"There is no tournament {quoted(tournament_id)}: check the id.")
        return tournament_id

    def change(tournament_id: str, command: Command, key: str | None) -> Response:
        with club.lock:
            director.change(known(tournament_id), command, key)
        return jsonify(tournament=tournament_id)

    @routes.get("/tournaments")
    @open_to_all
    def listing() -> Response:
        found = [summary_json(its_id, each, director) for its_id, each in director.tournaments.items()]
        return jsonify(tournaments=found[::-1], rules=list(rule_choices()))

    @routes.get("/tournaments/<tournament_id>")
    @open_to_all
    def one(tournament_id: str) -> Response:
        with club.lock:
            club.catch_up()
            version = f"{club.version} {known(tournament_id) in director.running()}"
            if written.get(tournament_id, ("",))[0] != version:
                written[tournament_id] = version, jsonify(tournament_json(tournament_id, director)).get_data()
            return Response(written[tournament_id][1], mimetype="application/json")

    @routes.post("/tournaments")
    def create() -> Response:
        body, today = read(PlanChange), datetime.datetime.now().astimezone().date()
        with club.lock:
            return jsonify(
                tournament=director.create(body.applied_to(replace(_USUAL, date=today), rule_choices()), body.key)
            )

    @routes.post("/tournaments/<tournament_id>/plan")
    def edit(tournament_id: str) -> Response:
        body, choices = read(PlanChange), rule_choices()
        return change(tournament_id, lambda it, _: commands.edit_plan(it, body.applied_to(it.plan, choices)), body.key)

    @routes.post("/tournaments/<tournament_id>/entries")
    @body_limit(MAX_LIST_BYTES)
    def enter(tournament_id: str) -> Response:
        body = read(NewEntries)
        with club.lock:
            director.enter(known(tournament_id), body.listed(), checked_in=body.checked_in, key=body.key)
        return jsonify(tournament=tournament_id)

    @routes.post("/tournaments/<tournament_id>")
    def run(tournament_id: str) -> Response:
        if (body := read(TournamentChange)).do != "card":
            return change(tournament_id, body.command(), body.key)
        with club.lock:
            director.enter_card(known(tournament_id), body.fixture_id, body.games, body.key)
        return jsonify(tournament=tournament_id)

    @routes.get("/tournaments/<tournament_id>/sol")
    def for_sol(tournament_id: str) -> Response:
        with club.lock:
            club.catch_up()
            tournament = director.tournaments[known(tournament_id)]
            dump = sol_dump(tournament, director.outcomes(tournament_id), club.roster)
        attached = f'attachment; filename="tournament-{tournament.plan.date.isoformat()}.sol"'
        return Response(dump, mimetype="application/json", headers={"Content-Disposition": attached})

    return routes
