"""The roster and the seasons. Anyone may read them, and a manager changes them."""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Annotated

from flask import Blueprint, Response, jsonify, request
from pydantic import Field

from carromcam.dashboard.api.bodies import ChangeBody, read
from carromcam.dashboard.server.access import is_manager, open_to_all
from carromcam.dashboard.views.club import roster_json, seasons_json
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.players import edits
from carromcam.scoring.club.players.likeness import like
from carromcam.scoring.club.players.roster import Player, RosterChange
from carromcam.scoring.club.seasons import season_named, with_season
from carromcam.scoring.errors import LogError
from carromcam.scoring.text.names import clean_name

SUGGESTIONS = 5


class Named(ChangeBody):
    """A request to add a player, or to rename one."""

    name: str


class Merging(ChangeBody):
    """A request to merge a player into the one with this id."""

    into: Annotated[str, Field(max_length=64)]


class NewSeason(Named):
    """A request for a season that starts on this day, or else now."""

    starts: Annotated[date, Field(ge=date(1971, 1, 1), le=date(2999, 1, 1))] | None = None


def roster_routes(club: Club) -> Blueprint:
    routes = Blueprint("roster", __name__)

    def change(body: ChangeBody, make: Callable[[], RosterChange]) -> Response:
        with club.lock:
            if not club.log.has_key(body.key):
                club.change_roster(make(), body.key)
        return players()

    @routes.get("/players")
    @open_to_all
    def players() -> Response:
        return jsonify(roster_json(club, with_changes=is_manager()))

    @routes.get("/players/like")
    @open_to_all
    def suggestions() -> Response:
        return jsonify(names=like(clean_name(request.args.get("name", "")), club.players(), SUGGESTIONS))

    @routes.post("/players")
    def add() -> Response:
        body = read(Named)
        if not (name := clean_name(body.name)):
            raise LogError("Give the player's name.")
        return change(body, lambda: edits.add(club, [Player("", name)])[0])

    @routes.post("/players/<player_id>/rename")
    def rename(player_id: str) -> Response:
        body = read(Named)
        return change(body, lambda: edits.rename(club, player_id, body.name))

    @routes.post("/players/<player_id>/merge")
    def merge(player_id: str) -> Response:
        body = read(Merging)
        return change(body, lambda: edits.merge(club, player_id, body.into))

    @routes.post("/players/<player_id>/remove")
    def remove(player_id: str) -> Response:
        return change(read(ChangeBody), lambda: edits.remove(club, player_id))

    @routes.post("/players/changes/<change_id>/undo")
    def undo(change_id: str) -> Response:
        return change(read(ChangeBody), lambda: edits.undo(club, change_id))

    @routes.post("/seasons")
    def start_season() -> Response:
        body = read(NewSeason)
        starts = datetime.combine(body.starts, time()) if body.starts else datetime.now().astimezone()
        with club.lock:
            if not club.log.has_key(body.key):
                club.keep_seasons(with_season(club.seasons, body.name, starts.timestamp()), body.key)
        return jsonify(seasons=seasons_json(club))

    @routes.delete("/seasons")
    def delete_season() -> Response:
        """Its matches stay, and join the season before."""
        with club.lock:
            season = season_named(club.seasons, request.args.get("name", ""))
            club.keep_seasons(tuple(it for it in club.seasons if it != season))
        return jsonify(seasons=seasons_json(club))

    return routes
