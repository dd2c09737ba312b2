"""Wires a camera, the store and the scoreboard together, and runs them until stopped."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from carromcam.process import Interruption
from carromcam.table import LiveTable
from carromcam.terminal import say, warn
from carromcam.umpire import Umpire
from dashboard.server import listen, serving
from hardware.camera import Camera, open_camera
from scoring.events import SetUp
from scoring.settings import CLUB, Rules
from scoring.store import Store
from scoring.words import Source

NOTICE_STOP_S = 0.1  # The longest wait before an interruption is noticed.


@dataclass(frozen=True)
class Evening:
    """What was asked for. `rules` and `doubles` are the last match's where they are None."""

    camera: str | None
    data: Path | None
    port: int
    open_browser: bool
    lan: bool = False
    rules: Rules | None = None
    doubles: bool | None = None


def run(evening: Evening) -> None:
    """Scoring happens on this thread, so whatever fails, here or in the camera, ends the command with its error."""
    with Interruption() as interruption, ExitStack() as opened:
        listener = opened.enter_context(listen(evening.port, lan=evening.lan))
        umpire, set_up = _take_up(opened.enter_context(Store(evening.data)), evening)
        table = LiveTable(umpire, set_up, has_camera=evening.camera is not None)
        opened.enter_context(serving(table, listener))
        camera = None if evening.camera is None else opened.enter_context(open_camera(evening.camera))
        _announce(listener.getsockname()[1], evening)
        if camera:
            _watch(camera, table, interruption)
        while not interruption.asked:
            time.sleep(NOTICE_STOP_S)


def _take_up(store: Store, evening: Evening) -> tuple[Umpire, SetUp]:
    """Go on with the latest match, unless it is unfinished and another sort of match was asked for."""
    match = store.latest_match()
    last = match.sheet.set_up if match else SetUp(CLUB, doubles=False)
    set_up = SetUp(evening.rules or last.rules, last.doubles if evening.doubles is None else evening.doubles)
    if match and not match.state.winner:
        if set_up == last:
            warn(f"Going on with the last match, at A {match.state.score.A}, B {match.state.score.B}.")
        else:
            warn("The last match had other settings: it is kept unfinished, and the next break starts a new one.")
            match = None
    return Umpire(lambda: store.start_match(set_up.rules, set_up.doubles, source=Source.CAMERA), match), set_up


def _watch(camera: Camera, table: LiveTable, interruption: Interruption) -> None:
    while not camera.ended:
        if interruption.asked:
            return
        if frame := camera.newest(NOTICE_STOP_S):
            table.watch(frame)
    table.finish()
    if camera.warning:
        warn(camera.warning)
    if not table.found_a_board:
        warn("No carrom board was found in the video: all four pockets must be in view.")
    warn("The video has ended. The scoreboard stays up until Ctrl-C.")


def _announce(port: int, evening: Evening) -> None:
    address = f"http://127.0.0.1:{port}/"
    say(f"Scoreboard: {address} (Ctrl-C stops it)")
    if evening.lan:
        say(f"From other devices: http://{socket.gethostname()}:{port}/, or this computer's IP address")
    # With no screen, Python would start a text browser in this terminal.
    screenless = sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    if evening.open_browser and not screenless:
        threading.Thread(
            target=webbrowser.open, args=[address], daemon=True
        ).start()  # Some do not return until closed.
