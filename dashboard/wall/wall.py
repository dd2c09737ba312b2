"""What the wall knows of the tables, as JSON for its pages and as their streams."""

import re
from typing import Any, NamedTuple

from carromcam.dashboard.server.streams import Streams, event_text
from carromcam.dashboard.table import Bed, CameraStatus
from carromcam.dashboard.views.club import lobby_json
from carromcam.dashboard.views.scoreboard import bed_json
from carromcam.dashboard.views.scoreboard_types import CameraJson, ScoreboardJson
from carromcam.scoring.club.club import ClubView
from carromcam.scoring.rules.state import StateJson
from carromcam.scoring.storage.hall_store import WRONG_CLOCK_S

_ON_A_TILE = {"phase", "paused", "heading", "sides", "practice"}
_OFFLINE = "This table is offline."


class HeardTable(NamedTuple):
    """A table as it was last heard. `behind_s` is how far its clock is behind the hall's."""

    name: str
    state: StateJson
    scoreboard: ScoreboardJson
    needs: list[str]
    online: bool = False
    duplicate: bool = False
    bed: Bed | None = None
    behind_s: float = 0.0
    number: int | None = None  # Of a table that this computer scores. Its own pages stream its full view.


class Wall(Streams):
    """What the wall shows of the tables, and the server's event streams.

    Safe to use from several threads. Each table has streamed parts of its own, so a stroke costs one tile.
    """

    def __init__(self) -> None:
        super().__init__()
        self.tables: dict[str, HeardTable] = {}  # By key, in the wall's order. Replaced whole, never changed.
        self.club = lobby_json(ClubView())
        self.news: dict[str, Any] = {}
        self._trouble: str | None = None
        self._notices: list[str] = []

    def show_table(self, key: str, table: HeardTable | None) -> None:
        """Put a table on the wall, or bring it up to date. With None, it is taken off."""
        with self.lock:
            if table == (was := self.tables.get(key)):
                return
            tables = {other: heard for other, heard in (self.tables | {key: table}).items() if heard}
            is_in_place = table and was and table.name == was.name
            if table is None and not (was and was.number):
                self._events = {name: text for name, text in self._events.items() if name.partition("/")[2] != key}
            self.tables = (
                tables if is_in_place else dict(sorted(tables.items(), key=lambda pair: _in_order(pair[1].name)))
            )
            events = {} if is_in_place else {"hall": event_text("hall", self.hall_json())}
            if table and not table.number:
                events[f"bed/{key}"] = event_text("bed", bed_json(table.bed))
            if table and not (was and was._replace(bed=table.bed) == table):
                events[f"tiles/{key}"] = event_text("tiles", [tile_json(key, table)])
                if not table.number:
                    events[f"scoreboard/{key}"] = event_text("scoreboard", full_view_json(table))
            self.publish(events)

    def show_hall(self, trouble: str | None, notices: list[str]) -> None:
        """Show the hall's notices, and its `trouble`, which is why there is no connection to the broker."""
        with self.lock:
            if "hall" not in self._events or (trouble, notices) != (self._trouble, self._notices):
                self._trouble, self._notices = trouble, notices
                self.publish({"hall": event_text("hall", self.hall_json())})

    def show_club(self, club: ClubView) -> None:
        with self.lock:
            self.club = lobby_json(club)
            self.publish({"club": event_text("club", self.club)})

    def show_news(self, news: dict[str, Any]) -> None:
        with self.lock:
            if news != self.news:
                self.news = news
                self.publish({"news": event_text("news", news)})

    def hall_json(self) -> dict[str, Any]:
        broker = {"connected": self._trouble is None, "trouble": self._trouble}
        return {"keys": list(self.tables), "broker": broker, "notices": self._notices}


def tables_json(wall: Wall) -> dict[str, Any]:
    """The tables as other programs read them."""
    hall = wall.hall_json()
    tables = [{"name": t.name, "online": t.online, "needs": _needs(t), "state": t.state} for t in wall.tables.values()]
    return {"tables": tables, "broker": hall["broker"], "notices": hall["notices"]}


def wall_parts_json(wall: Wall) -> dict[str, object]:
    """The wall's own parts, for a page that polls."""
    return {"hall": wall.hall_json(), "tiles": [tile_json(*pair) for pair in wall.tables.items()], "news": wall.news}


def tile_json(key: str, table: HeardTable) -> dict[str, Any]:
    """What the wall shows of one table among the others."""
    shown = {name: value for name, value in table.scoreboard.items() if name in _ON_A_TILE}
    last = {name: value for name, value in table.scoreboard["last"].items() if name in {"title", "call", "ruling"}}
    shown |= {"heading": [part for part in table.scoreboard["heading"] if part != table.name], "number": table.number}
    return shown | {"key": key, "name": table.name, "online": table.online, "needs": _needs(table), "last": last}


def full_view_json(table: HeardTable) -> ScoreboardJson:
    """The table's own scoreboard, under its name and by the hall's clock."""

    def by_halls_clock(ends_s: float | None) -> float | None:
        return ends_s + table.behind_s if table.online and ends_s else None

    shown = table.scoreboard.copy()
    clocks, moment = shown["clocks"], shown["moment"]
    shown["heading"] = [table.name, *(part for part in shown["heading"] if part != table.name)]
    shown["clocks"] = clocks | {
        "shot_ends": by_halls_clock(clocks["shot_ends"]),
        "game_ends": by_halls_clock(clocks["game_ends"]),
    }
    if moment:
        shown["moment"] = moment | {"at": moment["at"] + table.behind_s}
    if table.online:
        return shown
    if shown["last"]["id"] is None:  # Its advice to the players.
        shown["last"] = shown["last"] | {"call": _OFFLINE, "sequel": "", "ruling": _OFFLINE}
    camera = CameraJson(
        status=CameraStatus.LOST, words="Table offline", detail="This is the last score that was heard."
    )
    return shown | {"camera": camera, "sensors": None, "recording": False, "troubles": [], "moment": None}


def _needs(table: HeardTable) -> list[str]:
    seen_from_here = {"Name used twice": table.duplicate, "Clock is wrong": abs(table.behind_s) > WRONG_CLOCK_S}
    return [*table.needs, *(words for words, so in seen_from_here.items() if so)] if table.online else []


def _in_order(name: str) -> list[str | int]:
    """A sort key by which Table 2 comes before Table 10."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name.casefold()))]
