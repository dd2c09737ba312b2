"""Keeps the tables' matches, serves their dashboard, and publishes them if there is a broker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from carromcam.dashboard.api.backups import backup_routes
from carromcam.dashboard.app import create_app
from carromcam.dashboard.computer import Backups
from carromcam.dashboard.report.routes import report_routes
from carromcam.dashboard.server.access import Access
from carromcam.dashboard.server.certificate import Certificate
from carromcam.dashboard.server.local_name import LocalName
from carromcam.dashboard.server.pairing import Pairing
from carromcam.dashboard.server.port import Port
from carromcam.dashboard.server.serving import Server
from carromcam.hall.broker import Broker
from carromcam.hall.publishers import Publishers
from carromcam.hardware.cameras.sources import is_browser
from carromcam.hardware.cameras.usb import ask_for_permission
from carromcam.live.choices import recall_choices
from carromcam.live.computer import LiveComputer
from carromcam.live.loop import TICK_S, score_table
from carromcam.live.rig.quota import choose_quota, quota_in_words
from carromcam.live.rig.rig import NONE, Rig
from carromcam.live.tables import LiveTables
from carromcam.report.worker_process import WorkerProcess
from carromcam.scoring.club.venue import Venue
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.storage.store import Store, data_folder
from carromcam.system.announcing import announce
from carromcam.system.boot import Boot
from carromcam.system.lock import only_one
from carromcam.system.process import Interruption, share_the_interpreter_often
from carromcam.system.terminal import say, warn


@dataclass(frozen=True)
class TableOptions:
    """What the command line asked of the tables. Whatever is None is as it was the last time."""

    data: Path | None
    port: int
    open_browser: bool
    lan: bool | None = None
    rules: Rules | None = None
    doubles: bool | None = None
    table_name: str | None = None
    broker: Broker | None = None
    opening_view: str | None = None
    tables: int | None = None
    record: bool | None = None
    record_gb: float | None = None
    page: str = ""  # The one to open in the browser.
    boot: Boot | None = None


def run(
    options: TableOptions, cameras: Sequence[str], sensors: str | None, backups: Backups, must_pause: Callable[[], bool]
) -> int | None:
    """Score the tables until interrupted. The `cameras` are those of the first tables. A store that fails ends it.

    It also ends once it `must_pause`, and then returns its port, to start on again.
    """
    folder = data_folder(options.data)
    first = Rig(folder, cameras[0] if cameras else None, sensors)
    waiting, taken = list(cameras[1:]), [name for name in (first.camera_name, *cameras) if not is_browser(name)]

    def rig_for(number: int) -> Rig:
        """Tables open in order, so each takes the next camera that was given."""
        if number == 1:
            return first
        if waiting:
            return Rig(folder, waiting.pop(0), table=number)
        rig = Rig(folder, table=number)
        return Rig(folder, NONE, table=number) if rig.camera_name and rig.camera_name in taken else rig

    with (
        Interruption() as interruption,
        only_one("live", folder),
        hosting(options, rig_for, len(cameras), backups) as (tables, port),
        closing(Publishers(options.broker)) as publishers,
        tables.scoring(score_table),
    ):
        while not (interruption.asked or must_pause()):
            publishers.follow({tables.venue.name_of(number): table for number, table in tables.live.items()})
            tables.venue.follow()
            ask_for_permission()
            tables.wait(TICK_S)
    return None if interruption.asked else port


@contextmanager
def hosting(
    options: TableOptions, rig_for: Callable[[int], Rig], at_least: int = 1, backups: Backups | None = None
) -> Iterator[tuple[LiveTables, int]]:
    """Open the store and serve the tables' pages, until the block ends. Gives the tables and the port."""
    share_the_interpreter_often()
    folder = data_folder(options.data)
    chosen = recall_choices(folder)
    lan = chosen.network if options.lan is None else options.lan
    with Port(options.port, lan=lan) as port, Store(options.data) as store, LocalName(port) as local:
        access = Access(Pairing(folder), port.number, lan, lambda: local.name)
        access.pairing.serve_on(port.number if lan else None)
        tables = LiveTables(_open_venue(store, options, at_least), rig_for)
        computer = LiveComputer(tables, access, lambda on: server.listen(lan=on), options.boot)
        if chosen.recording if options.record is None else options.record:
            computer.record_this_run(quota_bytes := choose_quota(folder, options.record_gb))
            warn(quota_in_words(folder, quota_bytes))
        with report_routes(tables, WorkerProcess(folder)) as reports:
            extras = [reports, backup_routes(backups)] if backups else [reports]
            app = create_app(tables, access, computer, extras, options.opening_view)
            server: Server = Server(app, tables.wall, port, Certificate(folder).context)
            with server:
                hint = "(the scoreboard shows the code for a phone, and so does `carromcam pair`)"
                announce(
                    "Scoreboard",
                    port.number,
                    lan=lan,
                    open_browser=options.open_browser,
                    lan_hint=hint,
                    page=options.page,
                )
                if len(tables.open) > 1:
                    say(f"All {len(tables.open)} tables: http://127.0.0.1:{port.number}/wall")
                yield tables, port.number


def _open_venue(store: Store, options: TableOptions, at_least: int) -> Venue:
    """Tables that go on with their latest matches, unless those are unfinished and other settings were asked for."""
    venue = Venue(store)
    if options.table_name is not None:
        venue.rename_table(venue.first, options.table_name)
    venue.set_number_of_tables(options.tables or max(len(venue.desks), at_least))
    cleared = venue.ask_for(options.rules, options.doubles)
    for desk in venue.desks.values():
        at, score = f"{desk.shown_name}: " * bool(desk.shown_name), desk.view.sheet.state.score
        if desk in cleared:
            warn(f"{at}The last match had other settings: it is kept unfinished, and the next break starts a new one.")
        elif desk.match and not desk.match.state.winner:
            warn(f"{at}Going on with the last match, at A {score.A}, B {score.B}.")
    return venue
