"""The tables of one `live`: which one a request is about, and adding, renaming and labelling them."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, Protocol

from flask import Blueprint, Response, abort, jsonify, request
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.api.phones import qr_code
from carromcam.dashboard.api.updates import Updates
from carromcam.dashboard.server.access import Access, for_players, open_to_all, own_table
from carromcam.dashboard.server.addresses import pairing_link
from carromcam.dashboard.server.live_pictures import LivePictures
from carromcam.dashboard.table import Equipment, Table
from carromcam.dashboard.wall.wall import Wall, tables_json
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.venue import Venue
from carromcam.scoring.errors import quoted


class OpenTable(NamedTuple):
    """A table that is being served."""

    table: Table
    equipment: Equipment
    updates: Updates
    pictures: LivePictures

    @property
    def desk(self) -> Desk:
        return self.table.desk


class Tables(Protocol):
    """A computer's tables as the dashboard needs them."""

    @property
    def venue(self) -> Venue: ...

    @property
    def wall(self) -> Wall: ...

    @property
    def open(self) -> Mapping[int, OpenTable]:
        """The venue's tables by number, as of its last `follow`."""


class TableName(Body):
    """A request to add a table, or to rename one. With no name it goes by its number."""

    name: Annotated[str, Field(max_length=1000)] = ""


def watched_table(tables: Tables) -> OpenTable:
    """The table that `?table=` names. By default it is the one whose label paired this phone, or else the first."""
    name = request.args.get("table") or str(own_table() or 1)
    if (desk := tables.venue.desk_called(name)) is None or (found := tables.open.get(desk.number)) is None:
        abort(404, f"There is no table {quoted(name)}: choose one on the wall, or scan its label.")
    return found


def players_table(tables: Tables) -> OpenTable:
    """As `watched_table`, for what only that table's players may see or do."""
    found = watched_table(tables)
    if not may_use(found.desk):
        abort(403, "This phone is paired for another table: scan the label on this one.")
    return found


def may_use(desk: Desk) -> bool:
    return own_table() in {None, desk.number}


def bring_wall_up_to_date(tables: Tables) -> None:
    for each in tables.open.values():
        each.updates.show_on_wall()


def table_routes(tables: Tables, access: Access) -> Blueprint:
    routes, venue = Blueprint("tables", __name__), tables.venue

    def named_desk() -> Desk:
        if not request.args.get("table"):
            abort(400, "Say which table, with ?table=.")
        return watched_table(tables).desk

    def entry(desk: Desk) -> Response:
        return jsonify(number=desk.number, name=venue.name_of(desk.number))

    @routes.get("/tables")
    @open_to_all
    def listing() -> Response:
        bring_wall_up_to_date(tables)
        return jsonify(tables_json(tables.wall))

    @routes.get("/tables/mine")
    @for_players
    def mine() -> Response:
        return entry(players_table(tables).desk)

    @routes.post("/tables")
    def add() -> Response:
        return entry(venue.add_table(read(TableName).name))

    @routes.put("/tables")
    def rename() -> Response:
        venue.rename_table(desk := named_desk(), read(TableName).name)
        return entry(desk)

    @routes.delete("/tables")
    def close() -> Response:
        venue.close_table(named_desk())
        return jsonify({})

    @routes.post("/tables/clear")
    def clear() -> Response:
        with (desk := named_desk()).changing():
            desk.require_unbooked()
            desk.clear_table()
        return jsonify({})

    @routes.get("/labels")
    def labels() -> Response:
        """What to print for each table. Without `lan` no phone could follow a label, so there are none."""
        links = {n: pairing_link(access.port, label=access.pairing.label(n)) for n in venue.desks if access.lan}
        found = [
            {"number": n, "name": venue.name_of(n), "link": link, "qr": qr_code(link)} for n, link in links.items()
        ]
        return jsonify(labels=found, address=pairing_link(access.port) if access.lan else None)

    @routes.delete("/labels")
    def void_labels() -> Response:
        access.pairing.void_labels()
        return jsonify({})

    return routes
