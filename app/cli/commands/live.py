"""`carromcam live` and `carromcam demo`: score a table, and serve its scoreboard."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from carromcam.cli.options import (
    MQTT_ADDRESS,
    RULES_NAMES,
    CameraOption,
    DataOption,
    LanOption,
    MqttAuthorityOption,
    MqttPasswordOption,
    NoBrowserOption,
    PortOption,
    SensorsOption,
)
from carromcam.hall.broker import read_broker
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.storage.store import data_folder
from carromcam.scoring.text.names import clean_name
from carromcam.system.process import use_one_thread
from carromcam.system.terminal import warn

DEFAULT_PORT = 8740
DEMO_VIDEO = SAMPLES / "whole-board.mp4"


def live(
    camera: CameraOption = None,
    sensors: SensorsOption = None,
    rules: Annotated[
        str | None, typer.Option(metavar=RULES_NAMES, help="By default the last match's, or club.")
    ] = None,
    doubles: Annotated[
        bool | None, typer.Option("--doubles/--singles", help="By default as in the last match, or singles.")
    ] = None,
    port: PortOption = DEFAULT_PORT,
    data: DataOption = None,
    record: Annotated[bool, typer.Option("--record", help="Keep video and sensor events in the data folder.")] = False,
    record_gb: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="With --record: the oldest recordings are deleted to stay under this. By default as last time, or 10.",
        ),
    ] = None,
    lan: LanOption = False,
    no_browser: NoBrowserOption = False,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --mqtt: this table's name on the wall.")
    ] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar=MQTT_ADDRESS, help="The club's broker, for a hall. By default there is none.")
    ] = None,
    mqtt_password_file: MqttPasswordOption = None,
    mqtt_ca: MqttAuthorityOption = None,
) -> None:
    """Score a table, and serve its scoreboard until stopped."""
    if record_gb is not None and not 0.01 <= record_gb <= 1e6:
        raise typer.BadParameter("Give a number of gigabytes, from 0.01 up.", param_hint="--record-gb")
    if record_gb is not None and not record:
        warn("--record-gb does nothing without --record: nothing is recorded.")
    chosen_rules = None if rules is None else load_rules(rules)
    name = _table_name(table, mqtt)
    if mqtt is None and (mqtt_password_file or mqtt_ca):
        raise typer.BadParameter("A password or a certificate needs the broker's address.", param_hint="--mqtt")
    broker = None if mqtt is None else read_broker(mqtt, mqtt_password_file, mqtt_ca)
    use_one_thread()
    from carromcam.live.hosting import TableOptions
    from carromcam.live.loop import run
    from carromcam.live.rig.quota import choose_quota

    record_bytes = choose_quota(data_folder(data), record_gb) if record else None
    run(
        TableOptions(data, port, not no_browser, lan, chosen_rules, doubles, name, broker),
        camera,
        sensors,
        record_bytes,
    )


def demo(port: PortOption = DEFAULT_PORT, no_browser: NoBrowserOption = False) -> None:
    """Show the scoreboard scoring a sample video. Nothing is kept."""
    use_one_thread()
    from carromcam.live.hosting import TableOptions
    from carromcam.live.loop import run

    with TemporaryDirectory(prefix="carromcam-demo-") as folder:
        run(TableOptions(Path(folder), port, not no_browser, opening_view="both"), str(DEMO_VIDEO), None, None)


def _table_name(typed: str | None, mqtt: str | None) -> str:
    name = clean_name(typed or "")
    if mqtt is not None and not name:
        raise typer.BadParameter("With --mqtt, give this table a name, such as 'Table 1'.", param_hint="--table")
    if mqtt is None and typed is not None:
        warn("--table does nothing without --mqtt: this table plays alone.")
    return name
