"""`carromcam live`, `carromcam demo` and `carromcam` alone: score a table, and serve its scoreboard."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from carromcam.cli.options import (
    CAMERA_HELP,
    CAMERA_NAMES,
    MQTT_ADDRESS,
    RULES_NAMES,
    DataOption,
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
from carromcam.scoring.storage.store import FILE_NAME, data_folder
from carromcam.scoring.text.names import clean_name
from carromcam.system.boot import Boot
from carromcam.system.lock import is_live_in
from carromcam.system.process import use_one_thread
from carromcam.system.terminal import say, warn

if TYPE_CHECKING:
    from carromcam.live.hosting import TableOptions

DEFAULT_PORT = 8740
OPENING_S = 1.0  # For the browser to be started, before this process ends.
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
    record: Annotated[
        bool | None,
        typer.Option("--record/--no-record", help="Keep the video and sensor events. By default as set up, or not."),
    ] = None,
    record_gb: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="With --record: the oldest recordings are deleted to stay under this. By default as last time, or 10.",
        ),
    ] = None,
    lan: Annotated[
        bool | None,
        typer.Option(
            "--lan/--no-lan", help="Let other devices on the network see the pages. By default as set up, or not."
        ),
    ] = None,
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
        warn("--record-gb does nothing without --record.")
    chosen_rules = None if rules is None else load_rules(rules)
    name, cameras = _table_name(table, mqtt), _cameras(camera or [], tables)
    if mqtt is None and (mqtt_password_file or mqtt_ca):
        raise typer.BadParameter("A password or a certificate needs the broker's address.", param_hint="--mqtt")
    broker = None if mqtt is None else read_broker(mqtt, mqtt_password_file, mqtt_ca)
    use_one_thread()
    from carromcam.live.hosting import TableOptions

    files = {"--data": data_folder(data), "--mqtt-password-file": mqtt_password_file, "--mqtt-ca": mqtt_ca}
    words = [word for option, path in files.items() if path for word in (option, str(path.absolute()))]
    words += ["--mqtt", mqtt, "--table", name] if mqtt and name else []
    boot = Boot(["live", "--port", str(port or DEFAULT_PORT), *words])
    options = TableOptions(data, port, not no_browser, lan, chosen_rules, doubles, name, broker, tables=tables)
    options = replace(options, record=record, record_gb=record_gb if record else None, boot=boot)
    _serve(options, cameras, sensors)


def start(port: int) -> None:
    """Open the scoreboard in a browser. The first time, and until that is seen through, it is set up step by step."""
    use_one_thread()
    from carromcam.live.choices import keep_choices, recall_choices
    from carromcam.live.hosting import TableOptions
    from carromcam.live.rig.remembered import Remembered, keep, tables_set_up_in
    from carromcam.system.announcing import show_in_browser

    folder = data_folder(None)
    if is_live_in(folder):  # As when it starts at boot.
        say(f"carromcam is running already. Its scoreboard is usually at {(address := f'http://127.0.0.1:{port}/')}")
        show_in_browser(address)
        time.sleep(OPENING_S)
        return
    if not (tables_set_up_in(folder) or (folder / FILE_NAME).exists()):
        keep(folder, Remembered(camera="none"))  # A laptop's own camera looks at its owner.
        keep_choices(folder, first_run=True)
    page = "start" if recall_choices(folder).first_run else ""
    boot = Boot(["live", "--port", str(port or DEFAULT_PORT), "--data", str(folder)])
    _serve(TableOptions(None, port, open_browser=True, page=page, boot=boot), [], None)


def demo(port: PortOption = DEFAULT_PORT, no_browser: NoBrowserOption = False) -> None:
    """Show the scoreboard scoring a sample video. Nothing is kept."""
    use_one_thread()
    from carromcam.live.hosting import TableOptions

    with TemporaryDirectory(prefix="carromcam-demo-") as folder:
        _serve(TableOptions(Path(folder), port, not no_browser, opening_view="both"), [str(DEMO_VIDEO)], None)


def _serve(options: "TableOptions", cameras: list[str], sensors: str | None) -> None:
    """Run the tables. They stop for as long as a backup from the browser takes to restore."""
    from carromcam.backup.in_browser import BrowserBackups
    from carromcam.live.hosting import run

    backups = BrowserBackups(data_folder(options.data))
    while port := run(options, cameras, sensors, backups, backups.restore_is_due):
        warn("Restoring a backup.")
        backups.restore_now()
        options = replace(options, port=port, open_browser=False, rules=None, doubles=None, tables=None)
    backups.tidy()


def _table_name(typed: str | None, mqtt: str | None) -> str | None:
    name = clean_name(typed or "")
    if mqtt is not None and not name:
        raise typer.BadParameter("With --mqtt, give this table a name, such as 'Table 1'.", param_hint="--table")
    return None if typed is None else name


def _cameras(names: list[str], tables: int | None) -> list[str]:
    if len(names) > (tables or MAX_TABLES):
        raise typer.BadParameter("Give at most one camera for each table.", param_hint="--camera")
    if len(real := [name for name in names if name.strip().lower() not in {"none", "browser"}]) > len(set(real)):
        raise typer.BadParameter("Two tables cannot share a camera: give each its own, or none.", param_hint="--camera")
    return names
