"""What a paired phone may change: which match is on the table, a match's log, and solo practice."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from flask import Blueprint, Response, abort, jsonify

from carromcam.dashboard.api.bodies import ChangeBody, needed, read
from carromcam.dashboard.api.club import stored_match
from carromcam.dashboard.api.log_changes import LogChange
from carromcam.dashboard.api.tables import Tables, may_use, players_table
from carromcam.dashboard.server.access import for_players, is_manager, require_manager, visitor
from carromcam.dashboard.views.control import match_control_json
from carromcam.scoring.analysis.trails import trails_by_id
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.drills import drill_from, drill_named
from carromcam.scoring.errors import LogError, MovedOnError
from carromcam.scoring.log.drills import Drill, DrillRound
from carromcam.scoring.log.events import Insert, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import latest_edition
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Source
from carromcam.scoring.text.names import clean_name, clean_players
from carromcam.scoring.text.notation import read_play

SAME_STROKE_S = 3.0  # Nobody fetches the striker and plays again so soon, so a second scorer means the same stroke.
SAME_INSERTION_S = 60.0  # Finding the place of a missed stroke takes two people very different times.


class NewMatch(ChangeBody):
    """A request to start a match."""

    players: list[str] = []  # noqa: RUF012 (pydantic copies it)
    doubles: bool | None = None
    rules: str | None = None
    breaker: Literal["A", "B", "toss", 1, 2, 3, 4] = "A"
    rematch: bool = False
    friendly: bool | None = None


class PracticeChange(ChangeBody):
    """A request to start, change or stop a round of solo practice or of a drill.

    A drill is named, or is made from the missed `play` of a `match`. With neither, it is the one on the table again.
    """

    do: Literal["start", "stroke", "recount", "drill", "attempt", "undo", "stop"]
    player: str = ""
    coins: int = 0
    striker: bool = False
    made: bool = False
    drill: str | None = None
    match: str | None = None
    play: str | None = None


def playing_routes(tables: Tables) -> Blueprint:
    routes, venue = Blueprint("playing", __name__), tables.venue
    # By table: the last play that a person entered or inserted, and who did.
    scorers: defaultdict[int, dict[str, str | None]] = defaultdict(dict)

    def done(desk: Desk) -> Response:
        return jsonify(match=desk.view.match_id, version=desk.view.version)

    def change(desk: Desk, make: Callable[[], None]) -> Response:
        body = read(ChangeBody)
        with desk.changing(after=body.after, key=body.key) as new:
            if new:
                make()
        return done(desk)

    def desk_for(match: MatchLog) -> Desk:
        """The desk through which this match is changed: its own, or for an earlier match the asked table's."""
        return venue.desk_with(match) or players_table(tables).desk

    def may_change(match: MatchLog) -> bool:
        return is_manager() or bool((desk := venue.desk_with(match)) and may_use(desk))

    def changeable(match: MatchLog) -> MatchLog:
        if not may_change(match):
            require_manager("change another table's match" if venue.desk_with(match) else "change an earlier match")
        return match

    @routes.post("/matches")
    @for_players
    def start() -> Response:
        body, desk = read(NewMatch), players_table(tables).desk
        with desk.changing(after=body.after, key=body.key) as new:
            if new:
                desk.require_unbooked()
                desk.start_match(replace(_new_set_up(desk, body), friendly=_is_friendly(desk, body)))
        return done(desk)

    @routes.get("/matches/<match_id>/control")
    @for_players
    def control(match_id: str) -> Response:
        match = stored_match(venue.store, match_id)
        rights = {"may_change": may_change(match), "may_remove": is_manager()}
        return jsonify(match_control_json(match) | rights | {"on_table": match is desk_for(match).match})

    @routes.post("/matches/<match_id>/log")
    @for_players
    def log(match_id: str) -> Response:
        body = read(LogChange)
        about = None if match_id == "current" else stored_match(venue.store, match_id)
        desk = desk_for(about) if about and body.do != "dismiss" else players_table(tables).desk
        with desk.changing(after=body.after, key=None if body.preview else body.key, about=about) as new:
            if not new:
                pass
            elif body.preview:
                if body.do in {"dismiss", "new_players"} or not (about or desk.match):
                    abort(400, "Only a change to a match's log can be previewed.")
                return jsonify(body.consequences(desk, changeable(about) if about else _current(desk, body)))
            elif body.do == "dismiss":
                desk.dismiss(needed(body.target, "target"))
            elif body.do == "new_players":
                desk.hand_over(changeable(about) if about else _current(desk, body), needed(body.target, "target"))
            else:
                _enter(desk, changeable(about) if about else _current(desk, body), body, scorers[desk.number])
        return done(desk)

    @routes.post("/matches/<match_id>/resume")
    @for_players
    def resume(match_id: str) -> Response:
        match, desk = stored_match(venue.store, match_id), players_table(tables).desk
        return change(desk, lambda: desk.resume(changeable(match)))

    @routes.post("/matches/<match_id>/remove")
    def remove(match_id: str) -> Response:
        desk = desk_for(match := stored_match(venue.store, match_id))
        return change(desk, lambda: desk.set_removed(match, removed=True))

    @routes.post("/matches/<match_id>/bring_back")
    @for_players
    def bring_back(match_id: str) -> Response:
        desk = desk_for(match := changeable(stored_match(venue.store, match_id)))
        if match is not desk.match:
            require_manager("bring back a match that was removed")
        return change(desk, lambda: desk.set_removed(match, removed=False))

    @routes.post("/practice")
    @for_players
    def practise() -> Response:
        body, desk = read(PracticeChange), players_table(tables).desk
        with desk.changing(after=body.after, key=body.key) as new:
            if new:
                _practise(desk, body)
        return done(desk)

    return routes


def _is_friendly(desk: Desk, body: NewMatch) -> bool:
    return body.rematch and desk.view.sheet.set_up.friendly if body.friendly is None else body.friendly


def _new_set_up(desk: Desk, body: NewMatch) -> SetUp:
    """The set-up that was asked for. Side A always breaks first, so the players are listed from the breaker on."""
    if body.rematch:
        if desk.match is None:
            raise LogError("There is no match to play again: start a new one.")
        last = desk.match.sheet.set_up
        return SetUp(latest_edition(last.rules), last.doubles, last.players[1:] + last.players[:1])
    usual = desk.next_set_up
    doubles = (len(body.players) == 4 if body.players else usual.doubles) if body.doubles is None else body.doubles
    players = clean_players(body.players, doubles)
    breaker = secrets.choice((1, 2)) if body.breaker == "toss" else body.breaker
    first = breaker - 1 if isinstance(breaker, int) else "AB".index(breaker)
    if first > 1 and not doubles:
        raise LogError("In singles the breaker is player 1 or 2.")
    rules = usual.rules if body.rules is None else desk.next_match.rules_named(body.rules)
    return SetUp(rules, doubles, players[first:] + players[:first])


def _current(desk: Desk, body: LogChange) -> MatchLog:
    """The match that a change to "current" is about. If there is none, only a possible play starts one."""
    if desk.match and not desk.practice and (not desk.match.removed or body.do != "play" or body.preview):
        return desk.match
    if not desk.practice:
        if body.do != "play":
            raise LogError("There is no match yet: start one.")
        rule(Sheet(desk.next_set_up).state, read_play(needed(body.play, "play")))
    return desk.match_in_play()


def _enter(desk: Desk, match: MatchLog, body: LogChange, scorers: dict[str, str | None]) -> None:
    action = body.action(desk, match) if body.do in {"play", "insert"} else None
    if isinstance(action, Stroke):
        _refuse_second_scorer(match, scorers)
    elif isinstance(action, Insert):
        _refuse_second_insertion(match, action, scorers)
    if (event := body.make(desk, match)) and isinstance(action, Stroke | Insert):
        scorers.clear()
        scorers[event.id] = visitor()


def _refuse_second_insertion(match: MatchLog, action: Insert, scorers: dict[str, str | None]) -> None:
    """Refuse a stroke that another phone has just added.

    The version cannot show this: a correction carries none, so that it can be made while play goes on.
    """
    for event in (row.entry.event for row in match.sheet.rows):
        by_another = scorers.get(event.id, visitor()) != visitor()
        if by_another and event.action == action and abs(time.time() - event.wall_s) < SAME_INSERTION_S:
            raise MovedOnError("Another phone has just added that stroke, so yours was left out.")


def _refuse_second_scorer(match: MatchLog, scorers: dict[str, str | None]) -> None:
    """Refuse a stroke that comes straight after another scorer's, as it is the same stroke.

    The version cannot show this: a phone whose screen has only just shown that stroke has the right one.
    """
    last = match.events[-1]
    by_another = last.source is not Source.PERSON or scorers.get(last.id, visitor()) != visitor()
    if isinstance(last.action, Stroke) and by_another and abs(time.time() - last.wall_s) < SAME_STROKE_S:
        who = "Another phone" if last.source is Source.PERSON else "The camera"
        raise MovedOnError(f"{who} has just entered a stroke, so yours was left out. Enter it again if it is another.")


def _practise(desk: Desk, body: PracticeChange) -> None:
    played = desk.practice
    if body.do == "start":
        desk.start_round(clean_name(body.player))
    elif body.do == "drill":
        desk.start_round(clean_name(body.player), _drill_asked_for(desk, body))
    elif body.do == "stop":
        desk.set_round(None)
    elif played is None:
        raise LogError("Nobody is practising: start a round first.")
    elif body.do == "undo":
        desk.set_round(played.undone())
    elif isinstance(played, DrillRound) != (body.do == "attempt"):
        raise LogError("A drill takes attempts, and solo practice takes strokes and recounts.")
    elif isinstance(played, DrillRound):
        desk.set_round(played.with_attempt(body.made))
    elif body.do == "stroke":
        desk.set_round(played.with_stroke(body.coins, body.striker))
    else:
        desk.set_round(played.recounted(body.coins))
    if body.do in {"stroke", "attempt"}:
        desk.practice_stroke_entered_s = time.time()


def _drill_asked_for(desk: Desk, body: PracticeChange) -> Drill:
    if body.match is None:
        again = desk.practice.drill if isinstance(desk.practice, DrillRound) and body.drill is None else None
        return again or drill_named(needed(body.drill, "drill"))
    rows = stored_match(desk.store, body.match).sheet.rows
    row = next((row for row in rows if row.id == body.play), None)
    if (drill := row and drill_from(row, trails_by_id(rows)[row.id])) is None:
        raise LogError("A drill needs a missed stroke that the camera saw, and not a break: choose another.")
    return drill
