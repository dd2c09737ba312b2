"""How soon each of the camera's rulings reaches a crowd: `make bench-viewers`.

A real `live` plays the sample video. The time runs from the making of the log's event, before it is saved, to its
arrival at a viewer's socket. Each viewer is unpaired, has a loopback address of its own, and takes what the TV takes.
"""

import json
import os
import re
import selectors
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from carromcam.cli.commands.live import DEMO_VIDEO
from tools.tables import Table

VIEWERS = 100
STALLED = 15
TV_PARTS = "parts=scoreboard,bed,club"
_SCOREBOARD = re.compile(rb"event: scoreboard\ndata: (.*)")


def connect(number: int, port: int, query: str, *, stalled: bool = False) -> socket.socket:
    """An unpaired viewer's event stream, from a loopback address of its own."""
    viewer = socket.socket()
    if stalled:
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    viewer.bind((f"127.0.1.{number + 1}", 0))
    viewer.connect(("127.0.0.1", port))
    viewer.sendall(f"GET /api/events?{query} HTTP/1.0\r\nHost: localhost\r\nX-Forwarded-For: crowd\r\n\r\n".encode())
    return viewer


def _listen(viewers: list[socket.socket]) -> list[list[tuple[float, bytes]]]:
    """Each viewer's scoreboards and when they came, until the video ends. They are parsed later."""
    received: list[list[tuple[float, bytes]]] = [[] for _ in viewers]
    unread = [b""] * len(viewers)
    with selectors.DefaultSelector() as selector:
        for number, viewer in enumerate(viewers):
            selector.register(viewer, selectors.EVENT_READ, number)
        while selector.get_map():
            for key, _ in selector.select():
                if not (data := viewers[key.data].recv(2**20)):
                    sys.exit("A viewer was turned away, or the server stopped.")
                whole, _gap, unread[key.data] = (unread[key.data] + data).rpartition(b"\n\n")
                received[key.data] += [(time.time(), text) for text in _SCOREBOARD.findall(whole)]
                if b'"status":"ended"' in whole:
                    selector.unregister(key.fileobj)
    return received


def _delays_ms(received: list[list[tuple[float, bytes]]]) -> list[list[float]]:
    """For each ruling, each viewer's wait for it, or for a later one that took its place."""
    lasts = {text: json.loads(text)["last"].get("at") for each in received for _, text in each}
    return [
        [1000 * (next(time_s for time_s, text in each if (lasts[text] or 0) >= at_s) - at_s) for each in received]
        for at_s in sorted(set(filter(None, lasts.values())))
    ]


def measure(table: Table, stalled: int) -> None:
    with TemporaryDirectory() as folder, ExitStack() as opened:
        words = ["live", "--camera", str(DEMO_VIDEO), "--data", folder, "--port", "0", "--no-browser"]
        program = Path(sys.executable).with_name("carromcam")
        live = opened.enter_context(
            subprocess.Popen([program, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        )
        opened.callback(live.terminate)
        assert live.stdout
        port, started_s = int(re.findall(rb":(\d+)/", live.stdout.readline())[0]), time.monotonic()
        crowd = [
            opened.enter_context(connect(n, port, TV_PARTS, stalled=n >= VIEWERS)) for n in range(VIEWERS + stalled)
        ]
        before = os.times()
        delays_ms = np.array(_delays_ms(_listen(crowd[:VIEWERS])))
    after, each_ms = os.times(), np.percentile(delays_ms, 95, axis=1)
    cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
    table.add(
        f"{VIEWERS}, and {stalled} that never read",
        len(delays_ms),
        f"{np.percentile(delays_ms, 95):.0f} ms",
        f"{np.median(delays_ms):.0f} ms",
        f"{each_ms.max():.0f} ms",
        f"{cpu_s / (time.monotonic() - started_s):.0%} of a core",
        f"{os.getloadavg()[0]:.1f}",
    )


if __name__ == "__main__":
    waits = ("95% arrive within", "Median", "The slowest ruling reaches 95% of viewers in")
    figures = Table("Viewers", "Rulings", *waits, "The server uses", "Load")
    measure(figures, stalled=0)
    measure(figures, stalled=STALLED)
