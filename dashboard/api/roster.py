"""The roster and the seasons. Anyone may read them, and a manager changes them."""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Annotated, Any

from flask import Blueprint, Response, jsonify, request
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, ChangeBody, read
from carromcam.dashboard.server.access import body_limit, is_manager, open_to_all
from carromcam.dashboard.views.club import roster_json, seasons_json
from carromcam.scoring.club.director import Director
from carromcam.scoring.club.exchange.listed import MAX_LIST_BYTES, MAX_LISTED, Entry, PlayerList
from carromcam.scoring.club.exchange.lists import read_lists
from carromcam.scoring.club.players import edits
from carromcam.scoring.club.players.likeness import like
from carromcam.scoring.club.players.roster import Player, RosterChange
from carromcam.scoring.club.seasons import season_named, with_season
from carromcam.scoring.errors import LogError
from carromcam.scoring.text.names import clean_name, name_key

SUGGESTIONS = 5
NOTES_SHOWN = 20
MOST_COMPARISONS = 20_000  # Of names, in looking over one list. More would keep a manager waiting.


class Named(ChangeBody):
    """A request to add a player, or to rename one."""

    name: str


class Merging(ChangeBody):
    """A request to merge a player into the one with this id."""

    into: Annotated[str, Field(max_length=64)]


class NewSeason(Named):
    """A request for a season that starts on this day, or else now."""

    starts: Annotated[date, Field(ge=date(1971, 1, 1), le=date(2999, 1, 1))] | None = None


class ListedPlayer(Body):
    """A player as a list gave them."""

    name: str
    first: str = ""
    last: str = ""
    sol_guid: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")] = ""

    def player(self) -> Player:
        if not (name := clean_name(self.name)):
            raise LogError("Give the player's name.")
        return Player("", name, clean_name(self.first), clean_name(self.last), self.sol_guid)


class ListedEntry(Body):
    """A player or a pair as a list gave them."""

    players: Annotated[list[ListedPlayer], Field(min_length=1, max_length=2)]
    rating: float | None = None


class Entries(ChangeBody):
    """A request to add a list's players."""

    entries: Annotated[list[ListedEntry], Field(max_length=MAX_LISTED)]

    def listed(self) -> list[Entry]:
        return [Entry(tuple(player.player() for player in it.players), it.rating) for it in self.entries]


def _list_json(listed: PlayerList, known: list[str]) -> dict[str, Any]:
    """A list for a manager to look over. `like` has the roster's names that a new player's may be a spelling of."""
    keys = set(map(name_key, known))
    is_short = len(listed.entries) * len(known) < MOST_COMPARISONS
    entries = []
    for entry in listed.entries:
        new = [it.name for it in entry.players if name_key(it.name) not in keys]
        players = [{name: getattr(it, name) for name in ListedPlayer.model_fields} for it in entry.players]
        similar = [other for name in new if is_short for other in like(name, known, 1)]
        entries.append({"players": players, "rating": entry.rating, "is_new": bool(new), "like": similar})
    return {"title": listed.title, "entries": entries, "notes": listed.notes[:NOTES_SHOWN]}


def roster_routes(director: Director) -> Blueprint:
    routes, club = Blueprint("roster", __name__), director.club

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
        return change(body, lambda: edits.add(club, [ListedPlayer(name=body.name).player()])[0])

    @routes.post("/players/lists")
    @body_limit(MAX_LIST_BYTES)
    def look_over() -> Response:
        """Read a file or pasted text. Nothing is changed."""
        lists, known = read_lists(request.get_data(), doubles=request.args.get("doubles") == "1"), club.players()
        return jsonify(lists=[_list_json(it, known) for it in lists])

    @routes.post("/players/import")
    @body_limit(MAX_LIST_BYTES)
    def add_all() -> Response:
        body = read(Entries)
        return change(body, lambda: edits.add(club, [player for it in body.listed() for player in it.players])[0])

    @routes.post("/players/<player_id>/rename")
    def rename(player_id: str) -> Response:
        body = read(Named)
        return change(body, lambda: edits.rename(club, player_id, body.name))

    @routes.post("/players/<player_id>/merge")
    def merge(player_id: str) -> Response:
        body = read(Merging)

        def merged() -> RosterChange:
            made = edits.merge(club, player_id, body.into)
            director.refuse_merging(made.player_ids)
            return made

        return change(body, merged)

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
