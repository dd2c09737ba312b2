"""How soon a stroke at one of many tables reaches the wall: `python -m tools.benchmarks.many_tables`.

A real `live` runs a tournament on all its tables. Half of the viewers follow the wall, and the rest one table each, as
its TV does. The time runs from sending a stroke until its tile, or a later one, is at each wall's socket.
"""

import json
import re
import selectors
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tools.benchmarks.viewers import connect
from tools.tables import Table

STROKES_EACH = 20
GAP_S = 2.0  # Between one table's strokes: four times playing speed.
_TILE = re.compile(rb'event: tiles\ndata: .*?"key":"(\d+)".*?"title":"Stroke (\d+)"')

_Arrivals = list[tuple[float, int, int]]  # When, at which table, and which stroke.


def _post(port: int, route: str, **body: object) -> Any:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json"})
        answer = connection.getresponse()
        assert answer.status == 200, answer.read()
        return json.load(answer)


def _listen(viewers: list[socket.socket], heard: list[list[tuple[float, bytes]]], stop: threading.Event) -> None:
    with selectors.DefaultSelector() as selector:
        for number, viewer in enumerate(viewers):
            selector.register(viewer, selectors.EVENT_READ, number)
        while not stop.is_set():
            for key, _ in selector.select(0.1):
                heard[key.data].append((time.monotonic(), viewers[key.data].recv(2**20)))


def _arrivals(heard: list[tuple[float, bytes]]) -> _Arrivals:
    found, unread = _Arrivals(), b""
    for time_s, data in heard:
        whole, _, unread = (unread + data).rpartition(b"\n\n")
        found += [(time_s, int(table), int(stroke)) for table, stroke in _TILE.findall(whole)]
    return found


def _start_tournament(port: int, tables: int) -> None:
    route = f"tournaments/{_post(port, 'tournaments', name='Benchmark')['tournament']}"
    _post(port, f"{route}/entries", entries=[{"players": [{"name": f"Player {n}"}]} for n in range(2 * tables)])
    for step in ("pair", "start", "start_countdown"):
        _post(port, route, do=step)


def _play(port: int, tables: int) -> _Arrivals:
    sent, started_s = _Arrivals(), time.monotonic()
    for number in range(tables * STROKES_EACH):
        stroke, table = divmod(number, tables)
        time.sleep(max(0, started_s + number * GAP_S / tables - time.monotonic()))
        sent.append((time.monotonic(), table + 1, stroke + 1))
        _post(port, f"matches/current/log?table={table + 1}", do="play", play="-" if stroke % 3 else "white")
    time.sleep(1)
    return sent


def measure(figures: Table, tables: int, viewers: int) -> None:
    with TemporaryDirectory() as folder, ExitStack() as opened:
        words = ["live", "--camera", "none", "--tables", str(tables), "--data", folder, "--port", "0", "--no-browser"]
        live = subprocess.Popen([Path(sys.executable).with_name("carromcam"), *words], stdout=subprocess.PIPE)
        opened.enter_context(live)
        opened.callback(live.terminate)
        assert live.stdout
        _start_tournament(port := int(re.findall(rb":(\d+)/", live.stdout.readline())[0]), tables)
        queries = ["parts=hall,tiles,news,club"] * (walls := viewers // 2)
        queries += [f"parts=scoreboard,bed,club,news&table={n % tables + 1}" for n in range(viewers - walls)]
        crowd = [opened.enter_context(connect(number, port, query)) for number, query in enumerate(queries)]
        heard: list[list[tuple[float, bytes]]] = [[] for _ in crowd]
        (listener := threading.Thread(target=_listen, args=(crowd, heard, stop := threading.Event()))).start()
        opened.callback(listener.join)
        opened.callback(stop.set)
        time.sleep(2)
        sent = _play(port, tables)
    assert all(each[0][1].startswith(b"HTTP/1.0 200") for each in heard), "A viewer was turned away."
    delays_ms = [
        1000 * (next(at_s for at_s, at, shown in arrivals if at == table and shown >= stroke) - sent_s)
        for arrivals in map(_arrivals, heard[:walls])
        for sent_s, table, stroke in sent
    ]
    figures.add(tables, viewers, len(sent), *(f"{it:.0f} ms" for it in np.percentile(delays_ms, (50, 95))))


if __name__ == "__main__":
    table = Table("Tables", "Viewers", "Strokes", "Median", "95% arrive within")
    for size in ((32, 200), (8, 200), (32, 50)):
        measure(table, *size)
