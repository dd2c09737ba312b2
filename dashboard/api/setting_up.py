"""The camera, the sensors and the house rules. Of these, a player sees only the board and the rule choices."""

import time
from dataclasses import asdict
from io import BytesIO
from typing import Annotated

from flask import Blueprint, Response, abort, jsonify, request, send_file
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, Switch, read
from carromcam.dashboard.api.tables import Tables, players_table
from carromcam.dashboard.server.access import for_players
from carromcam.dashboard.table import Equipment
from carromcam.scoring.rules.settings import LABELS, NUMBERS, rule_set, with_settings


class CameraChange(Body):
    """A request to use another camera."""

    camera: Annotated[str, Field(max_length=2000)] | None


class PocketsChange(Body):
    """A request to use these four pockets, in pixels; with None, to search for the board."""

    pockets: Annotated[list[tuple[float, float]], Field(min_length=4, max_length=4)] | None


class Trust(Body):
    """A request to trust the camera's certificate that has this fingerprint."""

    fingerprint: Annotated[str, Field(max_length=200)]


class HouseRules(Body):
    """A request to save house rules: a rule set's name, and the settings to change."""

    rules: str
    settings: dict[str, bool | int | str | None]


def setting_up_routes(tables: Tables) -> Blueprint:
    routes = Blueprint("setting_up", __name__)

    def equipment() -> Equipment:
        return players_table(tables).equipment

    @routes.get("/equipment")
    def now() -> Response:
        return jsonify(equipment().to_json())

    @routes.get("/equipment/cameras")
    def cameras() -> Response:
        return jsonify(cameras=equipment().cameras())

    @routes.put("/equipment/camera")
    def use_camera() -> Response:
        equipment().use_camera(read(CameraChange).camera)
        return now()

    @routes.put("/equipment/certificate")
    def trust_certificate() -> Response:
        equipment().trust_certificate(read(Trust).fingerprint)
        return now()

    @routes.get("/equipment/corrections")
    @for_players
    def corrections() -> Response:
        return jsonify(equipment().corrections()._asdict())

    @routes.get("/wrong-calls/<play_id>.zip")
    @for_players
    def wrong_call(play_id: str) -> Response:
        if (content := equipment().wrong_call(play_id)) is None:
            abort(404, "That stroke can no longer be saved: the table keeps only the last few minutes.")
        name = f"wrong-call-{time.strftime('%Y-%m-%d')}-{play_id[:6]}.zip"
        return send_file(BytesIO(content), "application/zip", as_attachment=True, download_name=name)

    @routes.put("/equipment/pockets")
    def use_pockets() -> Response:
        equipment().use_pockets(read(PocketsChange).pockets)
        return now()

    @routes.put("/equipment/sensors")
    def use_sensors() -> Response:
        equipment().use_sensors(read(Switch).on)
        return now()

    @routes.get("/equipment/picture.jpg")
    def picture() -> Response:
        jpeg = equipment().picture()
        return Response(jpeg, mimetype="image/jpeg") if jpeg else Response(status=204)

    @routes.get("/equipment/live.jpg")
    @for_players
    def live_picture() -> Response:
        picture, crowded = players_table(tables).pictures.after(request.args.get("after", type=int))
        headers = {"Retry-After": "1"} if crowded else {}
        if picture is None:
            return Response(status=204, headers=headers)
        box = ",".join(f"{share:.4f}" for share in picture.board_box)
        headers |= {"Picture-Number": str(picture.number), "Board-Box": box}
        return Response(picture.jpeg, mimetype="image/jpeg", headers=headers)

    @routes.get("/pictures/<play_id>/<any(before, after):when>.jpg")
    @for_players
    def stroke_picture(play_id: str, when: str) -> Response:
        if (jpeg := equipment().stroke_picture(play_id, when)) is None:
            abort(404, "There is no picture of that stroke: only the camera's latest strokes have them.")
        return Response(jpeg, mimetype="image/jpeg")

    @routes.get("/rules")
    @for_players
    def rules() -> Response:
        desk = players_table(tables).desk
        choices, usual = desk.next_match.rule_choices, desk.next_set_up
        return jsonify(
            choices={name: asdict(each) for name, each in choices.items()},
            next=next(name for name, each in choices.items() if each == usual.rules),
            doubles=usual.doubles,
            ranges={key: allowed._asdict() for key, allowed in NUMBERS.items()},
            labels=sorted(LABELS.items(), key=lambda pair: pair[0] not in NUMBERS),  # In the form's order.
        )

    @routes.put("/rules/house")
    def keep_house_rules() -> Response:
        body = read(HouseRules)
        tables.venue.keep_house_rules(with_settings(rule_set(body.rules), body.settings))
        return rules()

    return routes
