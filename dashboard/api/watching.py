"""What anyone on the network may read."""

import time
from collections.abc import Collection

from flask import Blueprint, Response, abort, jsonify, request

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.api.updates import PARTS, Updates
from carromcam.dashboard.server.access import for_players, is_paired, open_to_all
from carromcam.dashboard.server.streams import Streams
from carromcam.dashboard.table import Table
from carromcam.scoring.errors import did_you_mean, quoted


def watching_routes(table: Table, updates: Updates) -> Blueprint:
    routes = Blueprint("watching", __name__)

    @routes.get("/state")
    @open_to_all
    def state() -> Response:
        return jsonify(table.view.sheet.to_json())

    @routes.get("/view")
    @open_to_all
    def view() -> Response:
        now = table.view
        return jsonify({name: PARTS[name](now) for name in asked_parts(PARTS)} | {"time": time.time()})

    @routes.get("/events")
    @open_to_all
    def events() -> Response:
        return stream_of(updates, asked_parts(PARTS))

    @routes.post("/screens/replay")
    @for_players
    def replay() -> Response:
        read(Body)
        updates.cue("replay")
        return jsonify({})

    return routes


def stream_of(streams: Streams, parts: Collection[str]) -> Response:
    viewer = streams.admit(parts, None if is_paired() else request.remote_addr or "unknown")
    if viewer is None:
        return Response(status=204)  # Tells a browser, without an error, not to try again. The page then polls.
    response = Response(streams.stream(viewer), mimetype="text/event-stream")
    response.headers["X-Accel-Buffering"] = "no"  # Or nginx would hold the events back until it had a bufferful.
    response.call_on_close(lambda: streams.leave(viewer))
    return response


def asked_parts(known: Collection[str]) -> list[str]:
    asked = request.args.get("parts", ",".join(known)).split(",")
    for name in asked:
        if name not in known:
            abort(400, f"There is no part {quoted(name)}. {did_you_mean(name, known)}")
    return [name for name in known if name in asked]
