"""`carromcam hall`: every table of a club on one wall."""

from typing import Annotated

import typer

from carromcam.cli.options import (
    MQTT_ADDRESS,
    DataOption,
    LanOption,
    MqttAuthorityOption,
    MqttPasswordOption,
    NoBrowserOption,
    PortOption,
)
from carromcam.hall.broker import read_broker

DEFAULT_PORT = 8750  # Not a table's, so that one computer can be both.


def hall(
    mqtt: Annotated[str, typer.Option(metavar=MQTT_ADDRESS, help="The broker that the tables publish to.")],
    mqtt_password_file: MqttPasswordOption = None,
    mqtt_ca: MqttAuthorityOption = None,
    port: PortOption = DEFAULT_PORT,
    data: DataOption = None,
    lan: LanOption = False,
    no_browser: NoBrowserOption = False,
) -> None:
    """Serve a wall of all the club's tables, with one history and ladder, until stopped."""
    broker = read_broker(mqtt, mqtt_password_file, mqtt_ca)
    from carromcam.hall.run import run

    run(broker, data, port, lan=lan, open_browser=not no_browser)
