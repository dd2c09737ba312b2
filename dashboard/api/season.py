"""A player's season, rounds and single strokes, which anyone may read. These routes need no table."""

from datetime import date, datetime
from io import BytesIO

from flask import Blueprint, Response, abort, jsonify, request, send_file

from carromcam.dashboard.api.club import asked_name, asked_skip, stored_match
from carromcam.dashboard.server.access import open_to_all
from carromcam.dashboard.views.club import seasons_json
from carromcam.dashboard.views.plays import stroke_drawing_json
from carromcam.dashboard.views.season import rounds_json, season_csv, season_json
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.drills import DRILLS
from carromcam.scoring.club.season_counts import SeasonCounts, Span
from carromcam.scoring.club.seasons import season_named
from carromcam.scoring.errors import quoted


def season_routes(club: Club) -> Blueprint:
    routes, counts = Blueprint("season", __name__), SeasonCounts(club)

    @routes.get("/club/player/season")
    @open_to_all
    def season() -> Response:
        name, span = asked_name(), _asked_span(club)
        with counts.lock:
            uncounted = counts.catch_up()
            return jsonify(
                season_json(club, counts, name, span) | {"uncounted": uncounted, "seasons": seasons_json(club)}
            )

    @routes.get("/club/player/season.csv")
    @open_to_all
    def spreadsheet() -> Response:
        name, span = asked_name(), _asked_span(club)
        with counts.lock:
            if uncounted := counts.catch_up():
                abort(503, f"{uncounted:,} matches are still to be counted: ask again, and it goes on with them.")
            text = season_csv(counts, name, span)
        return send_file(
            BytesIO(text.encode(errors="replace")), "text/csv", as_attachment=True, download_name="season.csv"
        )

    @routes.get("/club/player/rounds")
    @open_to_all
    def rounds() -> Response:
        return jsonify(rounds_json(club.rounds_of(asked_name()), asked_skip()))

    @routes.get("/matches/<match_id>/strokes/<play_id>")
    @open_to_all
    def stroke(match_id: str, play_id: str) -> Response:
        found = stroke_drawing_json(stored_match(club.store, match_id).sheet, play_id)
        return jsonify(found or abort(404, "That match has no such stroke: it may have been taken out."))

    @routes.get("/drills")
    @open_to_all
    def drills() -> Response:
        return jsonify(drills=[drill._asdict() for drill in DRILLS])

    return routes


def _asked_span(club: Club) -> Span:
    if name := request.args.get("season"):
        season, seasons = season_named(club.seasons, name), club.seasons
        first, *later = (
            datetime.fromtimestamp(it.starts_s).astimezone().date() for it in seasons[seasons.index(season) :]
        )
        return Span(first, later[0] if later else date.max, season)
    first, last = _asked_day("from", date.min), _asked_day("to", date.max)
    return Span(first, last) if first <= last else abort(400, "The last day is before the first: swap them.")


def _asked_day(name: str, usual: date) -> date:
    typed = request.args.get(name)
    try:
        return date.fromisoformat(typed) if typed else usual
    except ValueError:
        abort(400, f"{name} cannot be {quoted(typed)}: give a date such as 2026-03-06.")
