"""Real tables and a real hall, joined by a broker in memory that can be made to lose anything."""

import json
import sqlite3
from collections import deque
from contextlib import ExitStack, closing, contextmanager

from paho.mqtt.client import topic_matches_sub

from carromcam.dashboard.hall.app import create_hall_app
from carromcam.dashboard.server.port import Port
from carromcam.dashboard.server.serving import Server
from carromcam.dashboard.wall.wall import Wall
from carromcam.hall.collector import Collector
from carromcam.hall.publisher import Publisher
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.director import Director
from carromcam.scoring.storage.hall_store import HallStore
from carromcam.scoring.storage.store import FILE_NAME
from tests.dashboard.tables import Pub


class Wire:
    """A member's connection to the evening's make-believe broker."""

    idle = True

    def __init__(self, evening):
        self.evening = evening

    def send(self, topic, payload, *, retain=False):
        self.evening.publish(topic, payload, retain)


class Hall:
    """A hall's store, wall and pages, wired together with no network."""

    def __init__(self, folder, clock):
        self.store, self.wall = HallStore(folder), Wall()
        self.club = Club(self.store)
        self.director = Director(self.club)
        self.member = Collector(self.store, self.director, self.wall, clock)
        self.app = create_hall_app(self.wall, self.director, self.store, self.member.forget, lan=True)

    def get(self, route, **query):
        return self.app.test_client().get(route, query_string=query).json

    @property
    def tables(self):
        return {table["name"]: table for table in self.get("/api/tables")["tables"]}

    @property
    def notices(self):
        return self.get("/api/tables")["notices"]

    @contextmanager
    def served(self):
        port = Port(0, lan=False)
        with Server(self.app, self.wall, port):
            yield f"http://127.0.0.1:{port.number}"


class Evening(ExitStack):
    """Tables and halls around a make-believe broker, with a clock that the test moves."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.now_s = folder, 1000.0
        self.wires, self.retained, self.sent, self._flying = {}, {}, [], deque()
        self.loses = lambda topic: False

    def hall(self, folder="hall"):
        hall = Hall(self.folder / folder, lambda: self.now_s)
        self.callback(hall.store.close)
        return self.connect(hall)

    def table(self, name, folder=None):
        pub = self.enter_context(Pub(self.folder / (folder or "table")))
        pub.member = Publisher(name, pub.table, lambda: self.now_s)
        return self.connect(pub)

    def copy(self, pub, folder):
        """As a backup, or a copy of the data folder, would."""
        (self.folder / folder).mkdir()
        with closing(sqlite3.connect(self.folder / folder / FILE_NAME)) as copy:
            pub.store._database.backup(copy)

    def connect(self, party):
        member = party.member
        self.wires[member] = Wire(self)
        for topic, payload in list(self.retained.items()):
            if any(topic_matches_sub(wanted, topic) for wanted in member.listens_to):
                member.receive(topic, payload, True)
        member.join(self.wires[member])
        self.settle()
        return party

    def cut(self, party, *, will=True):
        del self.wires[party.member]
        party.member.part("The broker is gone.")
        if will and party.member.will:
            self.publish(*party.member.will, retain=True)
        self.settle()

    def publish(self, topic, payload, retain=False):
        self.sent.append((topic, payload))
        if retain:
            self.retained = {key: kept for key, kept in (self.retained | {topic: payload}).items() if kept}
        if not self.loses(topic):
            self._flying.append((topic, payload))

    def said(self, leaf):
        return [json.loads(payload) for topic, payload in self.sent if topic.endswith(f"/{leaf}") and payload]

    def settle(self, after_s=0.0):
        """Until nobody has anything more to say."""
        self.now_s += after_s
        for _ in range(1000):
            before = len(self.sent)
            while self._flying:
                topic, payload = self._flying.popleft()
                for member in self.wires:
                    if any(topic_matches_sub(wanted, topic) for wanted in member.listens_to):
                        member.receive(topic, payload, False)
            for member, wire in self.wires.items():
                member.work(wire)
            if len(self.sent) == before:
                return
        raise AssertionError("They never stop talking.")


def results(*parties):
    """Of a hall, or of some tables together, without the ids or the versions that do not count."""
    clubs = [party.club if isinstance(party, Hall) else party.desk.club for party in parties]
    return sorted((result[1:] for club in clubs for result in club.results() if result.counts), key=repr)
