"""The club's ladder, players and matches, which anyone may read. These routes need no table."""

from flask import Blueprint, Response, abort, jsonify, request

from carromcam.dashboard.server.access import open_to_all
from carromcam.dashboard.views.club import club_json, match_json, player_json, result_json
from carromcam.scoring.club.club import Club
from carromcam.scoring.errors import quoted
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.text.names import clean_name

PAGE_OF_MATCHES = 30


def club_routes(club: Club) -> Blueprint:
    routes, store = Blueprint("club", __name__), club.store

    @routes.get("/club")
    @open_to_all
    def whole() -> Response:
        return jsonify(club_json(club, request.args.get("season")))

    @routes.get("/club/player")
    @open_to_all
    def player() -> Response:
        return jsonify(player_json(club, asked_name()))

    @routes.get("/matches")
    @open_to_all
    def matches() -> Response:
        name, skip = clean_name(request.args.get("player", "")), asked_skip()
        if (removed := request.args.get("removed", "0")) not in {"0", "1"}:
            abort(400, f"removed cannot be {quoted(removed)}: give 1 for the removed matches, or leave it out.")
        found = club.results(name, removed=removed == "1", skip=skip, most=PAGE_OF_MATCHES + 1)
        return jsonify(matches=list(map(result_json, found[:PAGE_OF_MATCHES])), more=len(found) > PAGE_OF_MATCHES)

    @routes.get("/matches/<match_id>")
    @open_to_all
    def match(match_id: str) -> Response:
        found = stored_match(store, match_id)
        shown = match_json(found, other_version=store.is_other_version(match_id))
        superseded = club.is_superseded(found.sheet.set_up.ticket)
        return jsonify(shown | {"superseded": superseded, "rated": shown["rated"] and not superseded})

    return routes


def asked_name() -> str:
    return clean_name(request.args.get("name", "")) or abort(400, "Say which player, with ?name=.")


def asked_skip() -> int:
    if not ((skip := request.args.get("skip", "0")).isascii() and skip.isdigit() and len(skip) < 10):
        abort(400, f"skip cannot be {quoted(skip)}: it is how many to pass over.")
    return int(skip)


def stored_match(store: MatchRecords, match_id: str) -> MatchLog:
    if not store.has_match(match_id):
        abort(404, f"There is no match {quoted(match_id)}: check the id.")
    return store.match(match_id)
