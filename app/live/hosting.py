"""Keeps the tables' matches, serves their dashboard, and publishes them if there is a broker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from carromcam.dashboard.app import create_app
from carromcam.dashboard.report.routes import report_routes
from carromcam.dashboard.server.access import Access
from carromcam.dashboard.server.pairing import Pairing
from carromcam.dashboard.server.serving import listen, serving
from carromcam.hall.broker import Broker
from carromcam.hall.publishers import Publishers
from carromcam.live.loop import TICK_S, score_table
from carromcam.live.rig.rig import NONE, Rig
from carromcam.live.tables import LiveTables
from carromcam.report.worker_process import WorkerProcess
from carromcam.scoring.club.venue import Venue
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.storage.store import Store, data_folder
from carromcam.system.announcing import announce
from carromcam.system.lock import only_one
from carromcam.system.process import Interruption
from carromcam.system.terminal import say, warn


@dataclass(frozen=True)
class TableOptions:
    """What the command line asked of the tables. Whatever is None is as it was the last time."""

    data: Path | None
    port: int
    open_browser: bool
    lan: bool = False
    rules: Rules | None = None
    doubles: bool | None = None
    table_name: str | None = None
    broker: Broker | None = None
    opening_view: str | None = None
    tables: int | None = None


def run(options: TableOptions, cameras: Sequence[str], sensors: str | None, record_bytes: int | None) -> None:
    """Score the tables until interrupted. The `cameras` are those of the first tables. A store that fails ends it."""
    folder = data_folder(options.data)
    first = Rig(folder, cameras[0] if cameras else None, sensors, record_bytes)
    waiting, taken = list(cameras[1:]), [first.camera_name, *cameras]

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
        hosting(options, rig_for, len(cameras)) as tables,
        closing(Publishers(options.broker)) as publishers,
        tables.scoring(score_table),
    ):
        while not interruption.asked:
            publishers.follow({tables.venue.name_of(number): table for number, table in tables.live.items()})
            tables.venue.follow()
            tables.wait(TICK_S)


@contextmanager
def hosting(options: TableOptions, rig_for: Callable[[int], Rig], at_least: int = 1) -> Iterator[LiveTables]:
    """Open the store and serve the tables' pages, until the block ends."""
    with listen(options.port, lan=options.lan) as listener, Store(options.data) as store:
        access = Access(Pairing(store.path.parent), listener.getsockname()[1], options.lan)
        access.pairing.serve_on(access.port if options.lan else None)
        tables = LiveTables(_open_venue(store, options, at_least), rig_for)
        with (
            report_routes(tables, WorkerProcess(store.path.parent)) as reports,
            serving(create_app(tables, access, [reports], options.opening_view), tables.wall, listener),
        ):
            hint = "(`carromcam pair` prints the code for a phone)"
            announce("Scoreboard", access.port, lan=options.lan, open_browser=options.open_browser, lan_hint=hint)
            if len(tables.open) > 1:
                say(f"All {len(tables.open)} tables: http://127.0.0.1:{access.port}/wall")
            yield tables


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
