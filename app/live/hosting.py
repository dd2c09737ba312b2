"""Keeps a table's match, serves its dashboard, and publishes it if there is a broker."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from carromcam.dashboard.api.updates import Updates
from carromcam.dashboard.app import create_app
from carromcam.dashboard.hall.names import table_key
from carromcam.dashboard.report.routes import report_routes
from carromcam.dashboard.server.access import Access
from carromcam.dashboard.server.pairing import Pairing
from carromcam.dashboard.server.serving import listen, serving
from carromcam.hall.broker import Broker
from carromcam.hall.link import Link
from carromcam.hall.publisher import Publisher
from carromcam.hall.topics import topic_of
from carromcam.live.equipment import RigEquipment
from carromcam.live.rig.rig import Rig
from carromcam.live.table import LiveTable
from carromcam.report.worker_process import WorkerProcess
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.storage.store import Store
from carromcam.system.announcing import announce
from carromcam.system.terminal import say, warn


@dataclass(frozen=True)
class TableOptions:
    """What the command line asked of a table. Where `rules` or `doubles` is None, the last match's is used."""

    data: Path | None
    port: int
    open_browser: bool
    lan: bool = False
    rules: Rules | None = None
    doubles: bool | None = None
    table_name: str = ""
    broker: Broker | None = None
    opening_view: str | None = None


@contextmanager
def hosting(options: TableOptions, rig: Rig) -> Iterator[LiveTable]:
    """Open the table's store and serve its pages, until the block ends."""
    with listen(options.port, lan=options.lan) as listener, Store(options.data) as store:
        access = Access(Pairing(store.path.parent), listener.getsockname()[1], options.lan)
        access.pairing.serve_on(access.port if options.lan else None)
        table = LiveTable(_open_desk(store, options), rig)
        updates, equipment = Updates(table), RigEquipment(rig, table)
        with (
            report_routes(table.desk, WorkerProcess(store.path.parent)) as reports,
            serving(create_app(table, equipment, updates, access, [reports], options.opening_view), updates, listener),
        ):
            hint = "(`carromcam pair` prints the code for a phone)"
            announce("Scoreboard", access.port, lan=options.lan, open_browser=options.open_browser, lan_hint=hint)
            with _publishing(table, options.table_name, options.broker) if options.broker else nullcontext():
                yield table


def _open_desk(store: Store, options: TableOptions) -> Desk:
    """A desk that goes on with the latest match, unless that is unfinished and other settings were asked for."""
    desk = Desk(store)
    with desk.changing():
        if desk.ask_for(options.rules, options.doubles):
            warn("The last match had other settings: it is kept unfinished, and the next break starts a new one.")
        elif desk.match and not desk.match.state.winner:
            warn(f"Going on with the last match, at A {desk.match.state.score.A}, B {desk.match.state.score.B}.")
    return desk


@contextmanager
def _publishing(table: LiveTable, name: str, broker: Broker) -> Iterator[None]:
    publisher = Publisher(name, table)
    say(f"Publishing to {broker}, under {topic_of(table_key(name), '')}")
    with Link(broker, publisher):
        yield
