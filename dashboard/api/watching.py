"""What anyone on the network may read."""

import time
from collections.abc import Collection

from flask import Blueprint, Response, abort, jsonify, request

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.api.tables import OpenTable, Tables, bring_wall_up_to_date, players_table, watched_table
from carromcam.dashboard.api.updates import PARTS
from carromcam.dashboard.server.access import for_players, is_paired, open_to_all
from carromcam.dashboard.server.streams import Streams
from carromcam.dashboard.wall.wall import wall_parts_json
from carromcam.scoring.errors import did_you_mean, quoted

WALL_PARTS = ("hall", "tiles", "news")


def watching_routes(tables: Tables) -> Blueprint:
    routes = Blueprint("watching", __name__)

    def parts_and_table() -> tuple[list[str], OpenTable]:
        parts = asked_parts([*PARTS, *WALL_PARTS] if "parts" in request.args else PARTS)
        if {"hall", "tiles"} & set(parts):
            bring_wall_up_to_date(tables)
        return parts, watched_table(tables)

    @routes.get("/state")
    @open_to_all
    def state() -> Response:
        return jsonify(watched_table(tables).table.view.sheet.to_json())

    @routes.get("/view")
    @open_to_all
    def view() -> Response:
        parts, watched = parts_and_table()
        now, walls = watched.table.view, wall_parts_json(tables.wall) if set(parts) - PARTS.keys() else {}
        return jsonify(
            {name: PARTS[name](now) if name in PARTS else walls[name] for name in parts} | {"time": time.time()}
        )

    @routes.get("/events")
    @open_to_all
    def events() -> Response:
        parts, watched = parts_and_table()
        own = watched.updates.streamed(["cue", *(name for name in parts if name in PARTS)])
        response = stream_of(tables.wall, [*own, *(name for name in parts if name in WALL_PARTS)])
        for each in tables.open.values() if "tiles" in parts else [watched]:
            each.updates.write()  # Nobody may have wanted these parts until now.
        return response

    @routes.post("/screens/replay")
    @for_players
    def replay() -> Response:
        read(Body)
        players_table(tables).updates.cue("replay")
        return jsonify({})

    return routes


def stream_of(streams: Streams, parts: Collection[str]) -> Response:
    viewer = streams.admit(parts, None if is_paired() else request.remote_addr or "unknown")
    if viewer is None:
        return Response(status=204)  # Tells a browser, without an error, not to try again. The page then polls.
    response = Response(viewer, mimetype="text/event-stream", direct_passthrough=True)
    response.headers["X-Accel-Buffering"] = "no"  # Or nginx would hold the events back until it had a bufferful.
    return response


def asked_parts(known: Collection[str]) -> list[str]:
    asked = request.args.get("parts", ",".join(known)).split(",")
    for name in asked:
        if name not in known:
            abort(400, f"There is no part {quoted(name)}. {did_you_mean(name, known)}")
    return [name for name in known if name in asked]
