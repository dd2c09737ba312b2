"""The hall's Flask application. Anyone may watch; only this computer may change anything."""

import time
from collections.abc import Callable

from flask import Blueprint, Flask, Response, abort, jsonify, redirect, request
from flask.typing import ResponseReturnValue

from carromcam.dashboard.api.bodies import ChangeBody, read
from carromcam.dashboard.api.club import stored_match
from carromcam.dashboard.api.watching import asked_parts, stream_of
from carromcam.dashboard.app import CLUB_PAGES, add_club, guarded_app, marked_page
from carromcam.dashboard.server.access import is_paired, open_to_all, role
from carromcam.dashboard.views.news import club_news_json
from carromcam.dashboard.views.scoreboard import bed_json
from carromcam.dashboard.wall.names import table_key
from carromcam.dashboard.wall.wall import HeardTable, Wall, full_view_json, tables_json, wall_parts_json
from carromcam.scoring.club.director import Director
from carromcam.scoring.errors import quoted
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.storage.hall_store import HallStore
from carromcam.scoring.text.names import clean_name

PAGES = {"/": "wall", "/scoreboard": "scoreboard"} | CLUB_PAGES
WALL_PARTS = ("hall", "tiles", "club", "news")
TABLE_PARTS = ("scoreboard", "bed", "club", "news")


def create_hall_app(
    wall: Wall, director: Director, store: HallStore, forget: Callable[[str], None], *, lan: bool
) -> Flask:
    """The hall's pages and API. `forget` takes a table off by name, and raises `ScoringError` if it is online."""
    app, club = guarded_app(None, lan=lan), director.club

    def show_changes() -> None:
        with club.lock:
            wall.show_club(club.memory())
            wall.show_news(club_news_json(director))

    add_club(app, director, lambda: RULE_SETS, show_changes)
    app.register_blueprint(_table_routes(wall, forget), url_prefix="/api")

    @app.post("/api/matches/<match_id>/count")
    def count_version(match_id: str) -> Response:
        counted = store.count_version(stored_match(store, match_id).id, read(ChangeBody).after)
        return jsonify(match=counted)

    @open_to_all
    def page(name: str) -> ResponseReturnValue:
        """A table's own pages, marked so that they leave out what only a table can do."""
        if name == "scoreboard" and _asked_key() not in wall.tables:  # A bookmark of one that has been forgotten.
            return redirect("/")
        return marked_page(app, name, "data-hall")

    for path, name in PAGES.items():
        app.add_url_rule(path, name, page, defaults={"name": name})
    return app


def _asked_key() -> str:
    """The key of the table that is asked for. Its name is in the query, as no path could hold "A/B" or ".."."""
    return table_key(clean_name(request.args.get("table", "")))


def _table_routes(wall: Wall, forget: Callable[[str], None]) -> Blueprint:
    routes = Blueprint("tables", __name__)

    def asked_table() -> tuple[str, HeardTable]:
        if (table := wall.tables.get(key := _asked_key())) is None:
            name = request.args.get("table", "")
            abort(404, f"There is no table {quoted(name)}: give ?table= one of the names on the wall.")
        return key, table

    @routes.get("/tables")
    @open_to_all
    def tables() -> Response:
        return jsonify(tables_json(wall))

    @routes.delete("/tables")
    def forget_table() -> Response:
        forget(asked_table()[1].name)
        return jsonify({})

    @routes.get("/pairing")
    @open_to_all
    def pairing() -> Response:
        return jsonify(paired=is_paired(), role=role())

    @routes.get("/view")
    @open_to_all
    def view() -> Response:
        parts: dict[str, object] = {"club": wall.club, "news": wall.news}
        if "table" in request.args:
            _, table = asked_table()
            parts |= {"scoreboard": full_view_json(table), "bed": bed_json(table.bed)}
        else:
            parts |= wall_parts_json(wall)
        return jsonify({name: parts[name] for name in asked_parts(parts)} | {"time": time.time()})

    @routes.get("/events")
    @open_to_all
    def events() -> Response:
        if "table" not in request.args:
            return stream_of(wall, asked_parts(WALL_PARTS))
        key, _ = asked_table()
        return stream_of(wall, [part if part in WALL_PARTS else f"{part}/{key}" for part in asked_parts(TABLE_PARTS)])

    return routes
