"""What a manager chooses for the whole computer: the network, recording, and starting at boot."""

from typing import Annotated

from flask import Blueprint, Response, jsonify
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, Switch, read
from carromcam.dashboard.computer import Computer


class Recording(Switch):
    """A request to turn recording on or off. With no quota, that stays as it is."""

    quota_gb: Annotated[float, Field(ge=0.01, le=1e6)] | None = None


def computer_routes(computer: Computer) -> Blueprint:
    routes = Blueprint("computer", __name__, url_prefix="/computer")

    @routes.get("")
    def now() -> Response:
        return jsonify(computer.to_json())

    @routes.put("/network")
    def use_network() -> Response:
        computer.use_network(read(Switch).on)
        return now()

    @routes.put("/recording")
    def use_recording() -> Response:
        asked = read(Recording)
        computer.use_recording(asked.on, asked.quota_gb)
        return now()

    @routes.put("/boot")
    def start_at_boot() -> Response:
        computer.start_at_boot(read(Switch).on)
        return now()

    @routes.delete("/first-run")
    def end_first_run() -> Response:
        read(Body)
        computer.end_first_run()
        return now()

    return routes
