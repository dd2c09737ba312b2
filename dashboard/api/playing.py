"""What a paired phone may change: starting a match, its log, and solo practice."""

import secrets
import time
from dataclasses import replace
from typing import Literal

from flask import Blueprint, Response, jsonify

from dashboard.api.bodies import Change, needed, read
from dashboard.api.club import stored_match
from dashboard.guards import for_players, visitor
from scoring.desk import Desk
from scoring.errors import LogError, MovedOnError
from scoring.events import Action, Amend, Delete, Insert, Pause, SetUp
from scoring.match import Match
from scoring.names import clean_name, clean_players
from scoring.notation.lines import read_play
from scoring.plays import Stroke
from scoring.rules.umpire import rule
from scoring.settings import Rules, rule_set
from scoring.words import Source

SAME_STROKE_S = 3.0  # Nobody fetches the striker and plays again so soon, so a second scorer means the same stroke.
SAME_INSERTION_S = 60.0  # Finding the place of a missed stroke takes two people very different times.


class NewMatch(Change):
    players: list[str] = []  # noqa: RUF012 (pydantic copies it)
    doubles: bool | None = None
    rules: str | None = None
    breaker: Literal["A", "B", "toss"] = "A"


class LogChange(Change):
    do: Literal["play", "amend", "insert", "delete", "undo", "redo", "pause", "resume", "dismiss", "set_up"]
    play: str | None = None
    target: str | None = None
    players: list[str] | None = None
    rules: str | None = None


class PracticeChange(Change):
    do: Literal["start", "stroke", "recount", "undo", "stop"]
    player: str = ""
    coins: int = 0
    striker: bool = False


def playing_routes(desk: Desk) -> Blueprint:
    routes = Blueprint("playing", __name__)
    scorers: dict[str, str | None] = {}  # The last play that a person entered or inserted, and who did.

    def done() -> Response:
        return jsonify(match=desk.view.match_id, version=desk.view.version)

    @routes.post("/matches")
    @for_players
    def start() -> Response:
        body = read(NewMatch)
        with desk.changing(after=body.after, key=body.key) as new:
            if new:
                desk.start_match(_new_set_up(desk, body))
        return done()

    @routes.post("/matches/<match_id>/log")
    @for_players
    def log(match_id: str) -> Response:
        body = read(LogChange)
        with desk.changing(after=body.after, key=body.key) as new:
            if new and body.do == "dismiss":
                desk.dismiss(needed(body.target, "target"))
            elif new:
                match = _current(desk, body) if match_id == "current" else stored_match(desk.store, match_id)
                if body.do in {"undo", "redo"}:
                    (match.take_back if body.do == "undo" else match.bring_back)(key=body.key)
                else:
                    _enter(match, _action(desk, match, body), body.key, scorers)
        return done()

    @routes.post("/practice")
    @for_players
    def practise() -> Response:
        body = read(PracticeChange)
        with desk.changing(after=body.after, key=body.key) as new:
            if new:
                _practise(desk, body)
        return done()

    return routes


def _new_set_up(desk: Desk, body: NewMatch) -> SetUp:
    """Side A always breaks first, so the sides change letters if the other is to."""
    usual = desk.next_set_up
    doubles = (len(body.players) == 4 if body.players else usual.doubles) if body.doubles is None else body.doubles
    players = clean_players(body.players, doubles)
    if (secrets.choice("AB") if body.breaker == "toss" else body.breaker) == "B":
        players = tuple(players[number ^ 1] for number in range(len(players)))
    return SetUp(_rules(desk, body.rules) or usual.rules, doubles, players)


def _rules(desk: Desk, name: str | None) -> Rules | None:
    return None if name is None else rule_set(name, desk.rule_choices)


def _current(desk: Desk, body: LogChange) -> Match:
    """Only a play that can be made starts the table's first match."""
    if desk.match is None:
        if body.do != "play":
            raise LogError("There is no match yet: start one.")
        rule(desk.view.sheet.state, read_play(needed(body.play, "play")))
    return desk.match_in_play()


def _action(desk: Desk, match: Match, body: LogChange) -> Action:
    match body.do:
        case "play":
            return read_play(needed(body.play, "play"))
        case "amend":
            target, play = needed(body.target, "target"), read_play(needed(body.play, "play"))
            was = next((row.play for row in match.sheet.rows if row.id == target), None)
            if isinstance(play, Stroke) and isinstance(was, Stroke):  # The camera still knows who played it.
                play = replace(play, seat=play.seat or was.seat)
            return Amend(target, play)
        case "insert":
            return Insert(needed(body.target, "target"), read_play(needed(body.play, "play")))
        case "delete":
            return Delete(needed(body.target, "target"))
        case "set_up":
            now = match.sheet.set_up
            players = now.players if body.players is None else clean_players(body.players, now.doubles)
            return SetUp(_rules(desk, body.rules) or now.rules, now.doubles, players, now.mirrored)
        case _:
            return Pause(body.do == "pause")


def _enter(match: Match, action: Action, key: str | None, scorers: dict[str, str | None]) -> None:
    if isinstance(action, Stroke):
        _refuse_second_scorer(match, scorers)
    elif isinstance(action, Insert):
        _refuse_second_insertion(match, action, scorers)
    event = match.record(action, key=key)
    if isinstance(action, Stroke | Insert):
        scorers.clear()
        scorers[event.id] = visitor()


def _refuse_second_insertion(match: Match, action: Insert, scorers: dict[str, str | None]) -> None:
    """A correction carries no version, so that it can be made while play goes on."""
    for event in (row.entry.event for row in match.sheet.rows):
        by_another = scorers.get(event.id, visitor()) != visitor()
        if by_another and event.action == action and abs(time.time() - event.wall_s) < SAME_INSERTION_S:
            raise MovedOnError("Another phone has just added that stroke, so yours was left out.")


def _refuse_second_scorer(match: Match, scorers: dict[str, str | None]) -> None:
    """A phone whose screen has only just shown another's stroke has the right version, and still means that stroke."""
    last = match.events[-1]
    by_another = last.source is not Source.PERSON or scorers.get(last.id, visitor()) != visitor()
    if isinstance(last.action, Stroke) and by_another and abs(time.time() - last.wall_s) < SAME_STROKE_S:
        who = "Another phone" if last.source is Source.PERSON else "The camera"
        raise MovedOnError(f"{who} has just entered a stroke, so yours was left out. Enter it again if it is another.")


def _practise(desk: Desk, body: PracticeChange) -> None:
    played = desk.practice
    if body.do == "start":
        desk.start_round(clean_name(body.player))
    elif body.do == "stop":
        desk.set_round(None)
    elif played is None:
        raise LogError("Nobody is practising: start a round first.")
    elif body.do == "stroke":
        desk.set_round(played.with_stroke(body.coins, body.striker))
    else:
        desk.set_round(played.recounted(body.coins) if body.do == "recount" else played.undone())
