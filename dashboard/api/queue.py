"""A pub's queue, which paired phones join and anyone may read."""

from typing import Annotated

from flask import Blueprint, Response, abort, jsonify
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.api.tables import Tables, players_table
from carromcam.dashboard.server.access import for_players, is_manager, open_to_all, require_manager, visitor
from carromcam.dashboard.views.news import queue_json
from carromcam.scoring.terms import Side


class QueueSwitch(Body):
    """A request to start or stop the queue."""

    on: bool
    doubles: bool = False


class Joining(Body):
    """A request to join the queue, alone or as a pair."""

    names: Annotated[list[str], Field(max_length=2)]


class SteppingDown(Body):
    """A request to take a side off a table, if that still has the version `after`."""

    side: Side
    after: str | None = None


def queue_routes(tables: Tables) -> Blueprint:
    routes, venue, queue = Blueprint("queue", __name__), tables.venue, tables.venue.queue

    @routes.get("/queue")
    @open_to_all
    def now() -> Response:
        with venue.club.lock:
            own = [it.id for it in queue.state.waiting if is_manager() or it.joined_by == visitor()]
            return jsonify(queue_json(venue) | {"may_take_off": own})

    @routes.put("/queue")
    def switch() -> Response:
        body = read(QueueSwitch)
        with venue.club.lock:
            queue.switch(is_on=body.on, doubles=body.doubles)
        return now()

    @routes.post("/queue")
    @for_players
    def join() -> Response:
        names = read(Joining).names
        with venue.club.lock:
            queue.join(names, visitor() or "")
        return now()

    @routes.delete("/queue/<challenger_id>")
    @for_players
    def leave(challenger_id: str) -> Response:
        with venue.club.lock:
            if (found := next((it for it in queue.state.waiting if it.id == challenger_id), None)) is None:
                abort(404, "They are no longer in the queue: their game may have been called.")
            if found.joined_by != visitor():
                require_manager("take somebody else off the queue")
            queue.leave(challenger_id)
        return now()

    @routes.post("/queue/step_down")
    @for_players
    def step_down() -> Response:
        body, desk = read(SteppingDown), players_table(tables).desk
        with desk.changing(after=body.after):
            queue.step_down(desk, body.side)
        return now()

    return routes
