"""What the club's pages and a hall's sync cost as the history grows. Times are CPU time.

Two tables and a hall are the real parts, in one process, with their messages handed straight across. The matches
are of one stroke and a concession, so that the cost of scoring them hides nothing.
"""

import random
import statistics
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from paho.mqtt.client import topic_matches_sub

from carromcam.dashboard.hall.app import create_hall_app
from carromcam.dashboard.wall.wall import Wall
from carromcam.hall.collector import Collector
from carromcam.hall.publisher import Publisher
from carromcam.live.rig.rig import Rig
from carromcam.live.table import LiveTable
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.director import Director
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.storage.hall_store import HallStore
from carromcam.scoring.storage.store import Store
from carromcam.scoring.text.notation import read_play
from tools.tables import Table

SIZES = (2_000, 20_000)
MOST_GROWTH = 2.0
PLAYERS = [f"Player {number}" for number in range(1, 61)]
REPEATS = 101
MATCH_GAP_S = 600.0
EXCHANGE_S = 0.05  # How long a question to a table and its answer are taken to last.


def finish(match: MatchLog, rng: random.Random) -> MatchLog:
    for line in ("white", f"concede_match {rng.choice('AB')}"):
        match.record(read_play(line))
    return match


class SmallClub:
    """Two tables that have played so many matches between them, by turns, and a hall that has none of them yet."""

    idle = True

    def __init__(self, opened: ExitStack, matches: int) -> None:
        folder = Path(opened.enter_context(TemporaryDirectory()))
        self.rng, self._now_s, self._flying = random.Random(0), 0.0, deque[tuple[str, bytes]]()
        self.desks, self._tables = list[Desk](), list[Publisher]()
        for number in range(2):
            store = opened.enter_context(Store(data := folder / str(number)))
            store._save(
                [
                    replace(event, wall_s=event.wall_s - (matches - n) * MATCH_GAP_S)
                    for n in range(number, matches, 2)
                    for event in finish(MatchLog.start(players=self._players()), self.rng).events
                ]
            )
            self.desks.append(desk := Desk(store))
            self._tables.append(Publisher(str(number), LiveTable(desk, Rig(data, camera="none")), lambda: self._now_s))
        hall, wall = opened.enter_context(HallStore(folder / "hall")), Wall()
        self.at_hall = Club(hall)
        self._members: list[Collector | Publisher] = [
            collector := Collector(hall, director := Director(self.at_hall), wall, lambda: self._now_s)
        ]
        self.pages = create_hall_app(wall, director, hall, collector.forget, lan=False).test_client()

    def send(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        self._flying.append((topic, payload))

    def connect(self) -> None:
        """Connect one table after the other, so that the second one's matches go in among the first one's."""
        for table in self._tables:
            self._members.append(table)
            table.join(self)
            self.exchange()

    def exchange(self) -> None:
        """Pass messages until none is left, and the wall shows the ladder."""
        for pause_s in (0.0, 1.0, 1.0):
            self._now_s += pause_s
            self._work()
            while self._flying:
                self._now_s += EXCHANGE_S
                for topic, payload in [self._flying.popleft() for _ in range(len(self._flying))]:
                    for member in self._members:
                        if any(topic_matches_sub(wanted, topic) for wanted in member.listens_to):
                            member.receive(topic, payload, False)
                self._work()

    def play(self) -> None:
        finish(self.desks[0].store.start_match(players=self._players()), self.rng)

    def get(self, *routes: str) -> None:
        for route in routes:
            assert self.pages.get(route).status_code == 200

    def _work(self) -> None:
        for member in self._members:
            member.work(self)

    def _players(self) -> tuple[str, ...]:
        return tuple(self.rng.sample(PLAYERS, 2))


def cpu_ms(work: Callable[[], object]) -> float:
    began_s = time.process_time()
    work()
    return 1000 * (time.process_time() - began_s)


def one_round(club: SmallClub) -> dict[str, float]:
    club.play()
    player = f"/api/club/player?name={PLAYERS[0]}", f"/api/matches?player={PLAYERS[0]}"
    return {
        "The club's memory after a finished match": cpu_ms(club.desks[0].club.memory),
        "The hall's sync of a finished match": cpu_ms(club.exchange),
        "/api/club": cpu_ms(lambda: club.get("/api/club")),
        "A player's page": cpu_ms(lambda: club.get(*player)),
        "/api/matches": cpu_ms(lambda: club.get("/api/matches")),
    }


def main() -> None:
    with ExitStack() as opened:
        clubs, first_ms = [], []
        for size in SIZES:
            clubs.append(club := SmallClub(opened, size))
            first_ms.append(cpu_ms(club.connect) / size)
            assert len(club.at_hall.results()) == size
        rounds = [[one_round(club) for club in clubs] for _ in range(REPEATS)]  # By turns, so that noise is shared.
    costs_ms = {
        name: [statistics.median(costs[n][name] for costs in rounds) for n in range(len(SIZES))]
        for name in rounds[0][0]
    }
    costs_ms["A hall's first sync, for each match"] = first_ms
    table = Table("CPU time of", *(f"With {size:,} matches" for size in SIZES), "Growth")
    for name, (small_ms, large_ms) in costs_ms.items():
        table.add(name, f"{small_ms:.2f} ms", f"{large_ms:.2f} ms", f"{large_ms / small_ms:.2f} times")
    if any(large_ms > MOST_GROWTH * small_ms for small_ms, large_ms in costs_ms.values()):
        sys.exit(f"A cost grew by more than {MOST_GROWTH:g} times.")


if __name__ == "__main__":
    main()
