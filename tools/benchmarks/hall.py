"""How soon a stroke is on the wall, and what each table costs: `make bench-hall`. Linux only.

Every table is a real `live --camera none`, fed typed games through its HTTP API. With a real Mosquitto, `hall` and
Chromium, they all share this computer. The time runs from sending a stroke to its table until Chromium has drawn a
frame with that stroke, or a later one, on its tile.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Page, sync_playwright

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.storage import hall_store
from carromcam.scoring.storage.store import Store
from carromcam.scoring.text.notation import read_play, write_play
from tools.mosquitto import Mosquitto
from tools.processes import running
from tools.tables import Table

STROKE_GAP_S = 8.0  # Brisk play: the ICF's shot clock allows 15.
PAST_MATCHES = 10  # At each table, for the hall to fetch.
VIDEO_S = 30
PATIENCE_S = 600
LINES = {"-": 10, "white": 4, "black": 4, "white white": 1, "black black": 1, "queen": 1, "striker": 1}
WATCH_THE_WALL = """() => {
    window.drawn = [];
    new MutationObserver((changes) => {
        const shown = changes.map(({ target }) => [target.querySelector("h2").textContent, target.title]);
        const note = () => drawn.push(...shown.map((each) => [...each, Date.now() / 1000]));
        requestAnimationFrame(() => setTimeout(note));
    }).observe(document.querySelector("#tiles"), { subtree: true, attributeFilter: ["title"] });
}"""


class Server:
    """A table or a hall, in a process of its own."""

    def __init__(self, started: ExitStack, *words: object) -> None:
        self.process = started.enter_context(running(*words, "--port", 0, "--no-browser", stdout=subprocess.PIPE))
        assert self.process.stdout
        self.port = int(re.findall(rb":(\d+)/", self.process.stdout.readline())[0])

    def ask(self, route: str, body: object = None) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            text = None if body is None else json.dumps(body)
            connection.request("POST" if text else "GET", f"/api/{route}", text, {"Content-Type": "application/json"})
            answer = connection.getresponse()
            assert answer.status == 200, answer.read()
            return json.load(answer)


class Usage(NamedTuple):
    """What a process has used so far, by Linux's count."""

    cpu_s: float
    read_bytes: int
    memory_mb: float

    @classmethod
    def of(cls, process: "subprocess.Popen[bytes]") -> "Usage":
        stat = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        read_bytes = int(Path(f"/proc/{process.pid}/io").read_text().split()[1])
        cpu_s = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
        return cls(cpu_s, read_bytes, int(stat[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6)

    def since(self, earlier: "Usage") -> "Usage":
        return Usage(self.cpu_s - earlier.cpu_s, self.read_bytes - earlier.read_bytes, self.memory_mb)


def typed_game(rng: random.Random, players: tuple[str, ...] = ()) -> MatchLog:
    match = MatchLog.start(players=players)
    while not match.state.winner:
        with suppress(ImpossiblePlayError):
            match.record(read_play(rng.choices(list(LINES), list(LINES.values()))[0]))
    return match


def players_of(rng: random.Random) -> tuple[str, ...]:
    return tuple(f"Player {number}" for number in rng.sample(range(1, 100), 2))


def feed(table: Server, games: list[MatchLog], gap_s: float, until_s: float) -> list[tuple[int, float]]:
    """Send the games' strokes. Returns each one's number and when it was sent. A slow answer delays no later one."""
    rng, sent, due_s = random.Random(table.port), list[tuple[int, float]](), time.time()
    for game in games:
        table.ask("matches", {"players": game.sheet.set_up.players})
        for number, row in enumerate(game.sheet.rows, 1):
            if (due_s := due_s + gap_s * rng.uniform(0.5, 1.5)) > until_s:
                return sent
            time.sleep(max(0.0, due_s - time.time()))
            sent.append((number, time.time()))
            table.ask("matches/current/log", {"do": "play", "play": write_play(row.play)})
        time.sleep(gap_s)  # The final score is looked at before the next match starts.
    return sent


def delays_ms(sent: list[tuple[int, float]], drawn: list[tuple[int, float]]) -> Iterator[float]:
    """How long each stroke took to be drawn. One that never was counts as infinitely late."""
    for number, sent_s in sent:
        later = (at_s for shown, at_s in drawn if at_s >= sent_s and number <= shown < number + 20)
        yield 1000 * (next(later, np.inf) - sent_s)


def wait_until(happened: Callable[[], object]) -> None:
    deadline_s = time.monotonic() + PATIENCE_S
    while not happened():
        assert time.monotonic() < deadline_s
        time.sleep(0.2)


def events_in(folder: Path) -> int:
    with hall_store.HallStore(folder) as store:
        return int(store.run("SELECT coalesce(max(rowid), 0) FROM events")[0][0])


def matches_of(server: Server) -> list[Any]:
    found: list[Any] = []
    while page := server.ask(f"matches?skip={len(found)}")["matches"]:
        found += page
    return found


def measure_catching_up(started: ExitStack, folder: Path, broker: Mosquitto, events: int) -> Server:
    hall = Server(started, "hall", "--mqtt", broker.address, "--data", folder)
    began_s, before = time.monotonic(), Usage.of(hall.process)
    wait_until(lambda: events_in(folder) == events)
    took_s, used = time.monotonic() - began_s, Usage.of(hall.process).since(before)
    size = sum(file.stat().st_size for file in folder.glob(f"{hall_store.FILE_NAME}*"))
    Table("Events that a new hall fetched", "Time", "CPU time", "Disk for each event").add(
        f"{events:,}", f"{took_s:.0f} s", f"{used.cpu_s:.0f} s", f"{size / events:.0f} bytes"
    )
    return hall


def measure_play(wall: Page, broker: Mosquitto, hall: Server, tables: list[Server], speed: float, seconds: int) -> None:
    gap_s, rng = STROKE_GAP_S / speed, random.Random(1)
    games = [[typed_game(rng, players_of(rng)) for _ in range(2 + int(seconds / gap_s / 50))] for _ in tables]
    wall.goto(f"http://127.0.0.1:{hall.port}/")
    wall.locator(".tile:not(.offline)").nth(len(tables) - 1).wait_for()
    wall.evaluate(WATCH_THE_WALL)
    processes = [hall.process, broker.process, *(table.process for table in tables)]
    before, until_s = list(map(Usage.of, processes)), time.time() + seconds
    with ThreadPoolExecutor(len(tables)) as pool:
        sent = list(pool.map(lambda table, its_games: feed(table, its_games, gap_s, until_s), tables, games))
    at_hall, at_broker, *at_tables = (Usage.of(each).since(was) for each, was in zip(processes, before, strict=True))
    load = os.getloadavg()[0]
    wall.wait_for_timeout(3000)
    drawn: dict[str, list[tuple[int, float]]] = {}
    for name, title, at_s in wall.evaluate("drawn"):
        if stroke := re.match(r"Stroke (\d+)", title):
            drawn.setdefault(name, []).append((int(stroke[1]), at_s))
    waits_ms = [ms for n, each in enumerate(sent, 1) for ms in delays_ms(each, drawn.get(f"Table {n}", []))]
    median, most, slowest = np.percentile(waits_ms, [50, 95, 100], method="higher")
    strokes = len(waits_ms)
    cpu_s = (at_hall.cpu_s, at_broker.cpu_s, sum(used.cpu_s for used in at_tables))
    hall_ms, broker_ms, table_ms = (1000 * each_s / strokes for each_s in cpu_s)
    figures = Table(f"{len(tables)} tables at {speed:g} times playing speed", "Result")
    figures.add("Strokes", f"{strokes:,}")
    figures.add("The computer's load", f"{load:.1f}")
    figures.add("95% of strokes are on the wall within", f"{most:.0f} ms")
    figures.add("The median stroke, and the slowest", f"{median:.0f} ms, {slowest:.0f} ms")
    figures.add("CPU time a stroke at the hall", f"{hall_ms:.1f} ms")
    figures.add("CPU time a stroke at the broker", f"{broker_ms:.1f} ms")
    figures.add("CPU time a stroke at its table, with all else that a table does", f"{table_ms:.1f} ms")
    figures.add("Sent to the broker for a stroke", f"{at_broker.read_bytes / strokes / 1000:.1f} KB")
    figures.add("The hall uses", f"{at_hall.cpu_s / seconds:.0%} of a core, {at_hall.memory_mb:.0f} MB")
    theirs = sorted((match for table in tables for match in matches_of(table)), key=lambda match: match["id"])
    wait_until(lambda: sorted(matches_of(hall), key=lambda match: match["id"]) == theirs)
    figures.add("Matches at the hall, all exactly the tables' own", len(theirs))


def measure_a_camera(folder: Path, broker: Mosquitto) -> None:
    """Measure a table with a camera, which also sends the paths of each stroke and the pieces as they move."""
    with ExitStack() as started:
        hall = Server(started, "hall", "--mqtt", broker.address, "--data", folder)
        table = Server(
            started, "live", "--camera", DEMO_VIDEO, "--table", "1", "--mqtt", broker.address, "--data", folder
        )
        wait_until(lambda: table.ask("state")["strokes"])
        before = Usage.of(hall.process), Usage.of(broker.process)
        time.sleep(VIDEO_S)
        at_hall, at_broker = Usage.of(hall.process).since(before[0]), Usage.of(broker.process).since(before[1])
    figures = Table("One table on the sample video", "Result")
    figures.add("Sent to the broker", f"{at_broker.read_bytes / VIDEO_S / 1000:.1f} KB a second")
    figures.add("The hall uses", f"{at_hall.cpu_s / VIDEO_S:.1%} of a core, {at_hall.memory_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=32)
    parser.add_argument("--speed", type=float, nargs="+", default=[10], help="times playing speed; one run for each")
    parser.add_argument("--seconds", type=int, default=90)
    asked, rng = parser.parse_args(), random.Random(0)
    with TemporaryDirectory() as name, Mosquitto(folder := Path(name)) as broker:
        with ExitStack() as started:
            tables, events = [], 0
            for number in range(1, asked.tables + 1):
                with Store(data := folder / str(number)) as store:
                    for _ in range(PAST_MATCHES):
                        store.adopt(typed_game(rng, players_of(rng)).events)
                    events += store.last_position
                joining = ("--table", f"Table {number}", "--mqtt", broker.address, "--data", data)
                tables.append(Server(started, "live", "--camera", "none", *joining))
            hall = measure_catching_up(started, folder / "hall", broker, events)
            chromium = started.enter_context(sync_playwright()).chromium
            browser = started.enter_context(closing(chromium.launch(executable_path=shutil.which("chromium"))))
            wall = browser.new_page(viewport={"width": 1920, "height": 1080})
            for speed in asked.speed:
                measure_play(wall, broker, hall, tables, speed, asked.seconds)
        broker.kill()
        broker.start()  # Without the tables that it retained.
        measure_a_camera(folder / "camera", broker)


if __name__ == "__main__":
    main()
