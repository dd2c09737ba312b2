"""`carromcam live` and `carromcam demo`: score a table, and serve its scoreboard."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from carromcam.cli.options import (
    CAMERA_HELP,
    CAMERA_NAMES,
    MQTT_ADDRESS,
    RULES_NAMES,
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
from carromcam.scoring.club.venue import MAX_TABLES
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.storage.store import data_folder
from carromcam.scoring.text.names import clean_name
from carromcam.system.process import use_one_thread
from carromcam.system.terminal import warn

DEFAULT_PORT = 8740
DEMO_VIDEO = SAMPLES / "whole-board.mp4"


def live(
    camera: Annotated[
        list[str] | None, typer.Option(metavar=CAMERA_NAMES, help=f"{CAMERA_HELP} Give it again for the next table.")
    ] = None,
    sensors: SensorsOption = None,
    rules: Annotated[
        str | None, typer.Option(metavar=RULES_NAMES, help="By default the last match's, or club.")
    ] = None,
    doubles: Annotated[
        bool | None, typer.Option("--doubles/--singles", help="By default as in the last match, or singles.")
    ] = None,
    port: PortOption = DEFAULT_PORT,
    data: DataOption = None,
    record: Annotated[bool, typer.Option("--record", help="Keep the first table's video and sensor events.")] = False,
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
        str | None, typer.Option(metavar="NAME", help="The first table's name, which --mqtt needs. It is remembered.")
    ] = None,
    tables: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MAX_TABLES, help="How many tables to score. By default as last time, or 1."
        ),
    ] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar=MQTT_ADDRESS, help="The club's broker, for a hall. By default there is none.")
    ] = None,
    mqtt_password_file: MqttPasswordOption = None,
    mqtt_ca: MqttAuthorityOption = None,
) -> None:
    """Score one table or several, and serve their scoreboards until stopped."""
    if record_gb is not None and not 0.01 <= record_gb <= 1e6:
        raise typer.BadParameter("Give a number of gigabytes, from 0.01 up.", param_hint="--record-gb")
    if record_gb is not None and not record:
        warn("--record-gb does nothing without --record: nothing is recorded.")
    chosen_rules = None if rules is None else load_rules(rules)
    name, cameras = _table_name(table, mqtt), _cameras(camera or [], tables)
    if mqtt is None and (mqtt_password_file or mqtt_ca):
        raise typer.BadParameter("A password or a certificate needs the broker's address.", param_hint="--mqtt")
    broker = None if mqtt is None else read_broker(mqtt, mqtt_password_file, mqtt_ca)
    use_one_thread()
    from carromcam.live.hosting import TableOptions, run
    from carromcam.live.rig.quota import choose_quota

    record_bytes = choose_quota(data_folder(data), record_gb) if record else None
    run(
        TableOptions(data, port, not no_browser, lan, chosen_rules, doubles, name, broker, tables=tables),
        cameras,
        sensors,
        record_bytes,
    )


def demo(port: PortOption = DEFAULT_PORT, no_browser: NoBrowserOption = False) -> None:
    """Show the scoreboard scoring a sample video. Nothing is kept."""
    use_one_thread()
    from carromcam.live.hosting import TableOptions, run

    with TemporaryDirectory(prefix="carromcam-demo-") as folder:
        run(TableOptions(Path(folder), port, not no_browser, opening_view="both"), [str(DEMO_VIDEO)], None, None)


def _table_name(typed: str | None, mqtt: str | None) -> str | None:
    name = clean_name(typed or "")
    if mqtt is not None and not name:
        raise typer.BadParameter("With --mqtt, give this table a name, such as 'Table 1'.", param_hint="--table")
    return None if typed is None else name


def _cameras(names: list[str], tables: int | None) -> list[str]:
    if len(names) > (tables or MAX_TABLES):
        raise typer.BadParameter("Give at most one camera for each table.", param_hint="--camera")
    if len(real := [name for name in names if name.strip().lower() != "none"]) > len(set(real)):
        raise typer.BadParameter("Two tables cannot share a camera: give each its own, or none.", param_hint="--camera")
    return names
