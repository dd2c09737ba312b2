"""Wires a hall together, and runs it until stopped."""

import time
from pathlib import Path

from carromcam.dashboard.hall.app import create_hall_app
from carromcam.dashboard.server.port import Port
from carromcam.dashboard.server.serving import Server
from carromcam.dashboard.wall.wall import Wall
from carromcam.hall.broker import Broker
from carromcam.hall.collector import Collector
from carromcam.hall.link import Link
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.director import Director
from carromcam.scoring.storage.hall_store import HallStore
from carromcam.scoring.storage.store import data_folder
from carromcam.system.announcing import announce
from carromcam.system.lock import only_one
from carromcam.system.process import Interruption

TICK_S = 0.1  # The longest wait before an interruption is noticed.


def run(broker: Broker, data: Path | None, port: int, *, lan: bool, open_browser: bool) -> None:
    with (
        Interruption() as interruption,
        only_one("hall", data_folder(data)),
        Port(port, lan=lan) as claimed,
        HallStore(data) as store,
    ):
        director, wall = Director(Club(store)), Wall()
        collector = Collector(store, director, wall)
        app = create_hall_app(wall, director, store, collector.forget, lan=lan)
        with Server(app, wall, claimed), Link(broker, collector):
            announce("Wall", claimed.number, lan=lan, open_browser=open_browser)
            while not interruption.asked:
                time.sleep(TICK_S)
