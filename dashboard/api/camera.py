"""A phone's browser as a table's camera: pairing it, taking its pictures, and helping to aim it."""

from flask import Blueprint, Response, abort, jsonify, request

from carromcam.dashboard.api.bodies import needed, read
from carromcam.dashboard.api.phones import Code, device_label, invitation_json, set_token
from carromcam.dashboard.api.tables import OpenTable, Tables, watched_table
from carromcam.dashboard.server.access import (
    LARGEST_BODY_BYTES,
    Access,
    body_limit,
    camera_table,
    for_cameras,
    is_manager,
    open_to_all,
)
from carromcam.dashboard.server.pairing import Role
from carromcam.dashboard.table import SentFrames


def camera_routes(tables: Tables, access: Access) -> Blueprint:
    routes = Blueprint("camera", __name__, url_prefix="/camera")

    def is_table_plain() -> bool:
        """A manager needs no code, but their pictures must never go to a table that was only assumed."""
        return len(tables.open) == 1 or bool(request.args.get("table"))

    def its_table() -> OpenTable:
        if (number := camera_table()) is None:
            return watched_table(tables)
        return tables.open.get(number) or abort(409, "This camera's table was removed: add it again in Set-up.")

    @routes.get("/invitation")
    def invitation() -> Response:
        code = access.pairing.code(Role.CAMERA, watched_table(tables).desk.number)
        return jsonify(invitation_json(access, code, "camera"))

    @routes.post("/pairing")
    @open_to_all
    def pair() -> Response:
        token = access.pairing.pair_camera(needed(read(Code).code, "code"), request.remote_addr or "", device_label())
        set_token(response := jsonify({}), access, token, "camera")
        return response

    @routes.get("/pairing")
    @open_to_all
    def is_paired() -> Response:
        return jsonify(paired=access.camera() is not None or (is_manager() and is_table_plain()))

    @routes.post("/frames")
    @for_cameras
    @body_limit(LARGEST_BODY_BYTES)
    def frames() -> Response:
        if camera_table() is None and not is_table_plain():
            abort(403, "This phone is no table's camera now: scan its table's code in Set-up.")
        asked = request.args
        size_px, percent = (asked.get("width", 0, int), asked.get("height", 0, int)), asked.get("battery", type=int)
        battery = (percent if percent in range(101) else None), "charging" in asked
        its_table().equipment.receive_frames(SentFrames(asked.get("sender", "")[:64], size_px, request.data, *battery))
        return Response(status=204)

    @routes.get("/aim")
    @for_cameras
    def aim() -> Response:
        table = its_table()
        return jsonify(table.equipment.aim_json() | {"table": table.desk.shown_name})

    return routes
