"""Keeps a table's match, serves its dashboard, and publishes it if there is a broker."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from carromcam.announcing import announce
from carromcam.hall.broker import Broker
from carromcam.hall.link import Link
from carromcam.hall.publisher import Publisher
from carromcam.hall.topics import topic_of
from carromcam.live.equipment import RigEquipment
from carromcam.live.rig import Rig
from carromcam.live.table import LiveTable
from carromcam.report.workshop import ProcessWorkshop
from carromcam.terminal import say, warn
from dashboard.app import create_app
from dashboard.guards import Gate
from dashboard.hall.names import table_key
from dashboard.pairing import Pairing
from dashboard.replay.routes import replay_routes
from dashboard.server import listen, serving
from dashboard.updates import Updates
from scoring.desk import Desk
from scoring.settings import Rules
from scoring.store import Store


@dataclass(frozen=True)
class Venue:
    """What was asked for. `rules` and `doubles` are the last match's where they are None."""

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
def hosting(venue: Venue, rig: Rig) -> Iterator[LiveTable]:
    with listen(venue.port, lan=venue.lan) as listener, Store(venue.data) as store:
        gate = Gate(Pairing(store.path.parent), listener.getsockname()[1], venue.lan)
        gate.pairing.serve_on(gate.port if venue.lan else None)
        table = LiveTable(_take_up(store, venue), rig)
        updates, equipment = Updates(table), RigEquipment(rig, table)
        with (
            replay_routes(table.desk, ProcessWorkshop(store.path.parent)) as replay,
            serving(create_app(table, equipment, updates, gate, [replay], venue.opening_view), updates, listener),
        ):
            hint = "(`carromcam pair` prints the code for a phone)"
            announce("Scoreboard", gate.port, lan=venue.lan, open_browser=venue.open_browser, lan_hint=hint)
            with _publishing(table, venue.table_name, venue.broker) if venue.broker else nullcontext():
                yield table


def _take_up(store: Store, venue: Venue) -> Desk:
    """Go on with the latest match, unless it is unfinished and another sort of match was asked for."""
    desk = Desk(store)
    with desk.changing():
        if desk.ask_for(venue.rules, venue.doubles):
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
