"""A real table, store and application, with strokes typed in place of a camera's."""

from contextlib import contextmanager
from copy import copy

import numpy as np

from carromcam.backup.in_browser import BrowserBackups
from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.dashboard.api.backups import backup_routes
from carromcam.dashboard.app import create_app
from carromcam.dashboard.server.access import Access
from carromcam.dashboard.server.certificate import Certificate
from carromcam.dashboard.server.pairing import Pairing, Role
from carromcam.dashboard.server.port import Port
from carromcam.dashboard.server.serving import Server
from carromcam.dashboard.table import Bed, CameraStatus, EquipmentHealth, SeenLine, SeenPiece
from carromcam.hardware.cameras import camera
from carromcam.hardware.frame import Frame
from carromcam.hardware.sensors.listener import BeamState
from carromcam.hardware.video.reader import Video
from carromcam.live.computer import LiveComputer
from carromcam.live.rig.rig import BeamStatus, Rig
from carromcam.live.tables import LiveTables
from carromcam.scoring.club.venue import Venue
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.reminder import Concern, Reminder
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Kind, Seat, Source
from carromcam.scoring.text.notation import read_play

ONE, TWO, THREE, FOUR, FIVE, SIX = (f"Player {number}" for number in ("One", "Two", "Three", "Four", "Five", "Six"))
STRANGER = "192.0.2.7"  # Only ever the address that a request claims to be from.
# Very long, "the second player" in Arabic, markup, and "player" in Tamil and Japanese.
AWKWARD = ("W" * 100, "اللاعب الثاني", "<img src=x onerror=alert(1)>", "வீரர் 選手")
PIECES = [(Kind.WHITE, 120, -40), (Kind.WHITE, -200, 130), (Kind.BLACK, 30, 180), (Kind.QUEEN, -60, -90)]
BED = Bed(
    346,
    22,
    tuple(SeenLine(seat, 251, 16, 219) for seat in Seat),
    tuple(SeenPiece(number, *piece, 16) for number, piece in enumerate(PIECES)),
)
WATCHING = EquipmentHealth(CameraStatus.WATCHING)
MOVED = Reminder(Concern.FAULT, "Moved by hand: the queen.")
EVIDENCE = {
    "doubts": ["A coin may lie under a hand."],
    "drops": [{"kind": "white", "time": 4.6, "pocket": "top-left"}],
    "paths": [
        {"kind": "striker", "points": [[4.2, 60, 251], [4.3, -150, -120], [4.9, -300, -60]]},
        {"kind": "white", "points": [[4.3, -170, -150], [4.6, -346, -346]]},
    ],
}


def first_frame():
    with Video(DEMO_VIDEO) as video:
        return Frame.from_bgr(0, next(video).bgr)


def plain_frame(time_s, grey):
    return Frame.from_bgr(time_s, np.full((240, 320, 3), grey, np.uint8))


class FilmRig(Rig):
    """A rig with four sound sensors, whose camera shows whichever frame it was last handed."""

    frame, health = None, camera.CameraState.LIVE

    def picture(self):
        return self.frame

    @property
    def status(self):
        beams = tuple(BeamStatus(number, 0, BeamState.CLEAR, None, None) for number in range(4))
        texts = {"health_text": "The camera is working.", "sensors_text": "The pocket sensors are working."}
        return super().status._replace(camera="camera 0", health=self.health, beams=beams, **texts)


class Pub:
    """It guards itself as if it were on the network, and listens only on loopback."""

    def __init__(self, folder, rig=None, lan=True, opening_view=None, tables=None):
        self.rig, self.store = rig or Rig(folder, camera="none"), Store(folder)
        self.venue = Venue(self.store)
        self.venue.set_number_of_tables(tables or len(self.venue.desks))
        self.tables = LiveTables(self.venue, lambda number: Rig(folder, table=number) if number > 1 else self.rig)
        self.table, self.equipment, self.updates, _ = self.tables.open[1]
        self.desk, self.access = self.table.desk, Access(Pairing(folder), 8740, lan)
        self.computer, self.backups = (
            LiveComputer(self.tables, self.access, lambda _: None, None),
            BrowserBackups(folder),
        )
        self.app = create_app(self.tables, self.access, self.computer, [backup_routes(self.backups)], opening_view)

    def at(self, number):
        """The same pub, whose `start`, `play` and so on are about another of its tables."""
        other = copy(self)
        other.table, other.equipment, other.updates, _ = self.tables.open[number]
        other.desk = other.table.desk
        return other

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()

    @contextmanager
    def served(self, port=0):
        claimed = Port(port, lan=False)
        with Server(self.app, self.tables.wall, claimed, Certificate(self.store.path.parent).context):
            yield f"http://127.0.0.1:{claimed.number}"

    def client(self, address="127.0.0.1", paired=False):
        """This computer, which is a manager; or from another address a stranger, or if `paired` a player."""
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        if paired:
            assert client.post("/api/pairing", json={"code": self.access.pairing.code()}).status_code == 200
        return client

    def player(self, address="192.0.2.8"):
        return self.client(address, paired=True)

    def manager(self, address="192.0.2.9"):
        """A phone that was given the manager's code."""
        client = self.client(address)
        assert client.post("/api/pairing", json={"code": self.access.pairing.code(Role.MANAGER)}).status_code == 200
        return client

    def view(self, part="scoreboard"):
        return self.client().get("/api/view").json[part]

    def show(self, **seen):
        self.table._show(**seen)
        return self

    def start(self, *players, rules="club", doubles=False):
        with self.desk.changing():
            self.desk.start_match(SetUp(RULE_SETS.get(rules, rules), doubles or len(players) == 4, players))
        return self

    def play(self, *lines, evidence=None, source=Source.PERSON):
        for line in lines:
            with self.desk.changing():
                self.desk.match_in_play().record(read_play(line), source=source, video_s=4.2, evidence=evidence)
        return self

    def win_board(self, side=None, by=9):
        """The side, or the one on turn, takes the queen and all its coins, leaving `by` of the others."""
        if by < 9:
            self.play(*["-"] * (self.desk.match.state.board.turn == side))
            board = self.desk.match.state.board
            self.play(*[board.colour_of(board.turn)] * (board.coins_of(board.turn) - by))
        if side and self.desk.match.state.board.turn != side:
            self.play("-")
        board = self.desk.match_in_play().state.board
        colour = board.colour_of(board.turn)
        return self.play(f"{colour}", f"queen {colour}", " ".join([colour] * (board.coins_of(board.turn) - 2)))

    def win_match(self, side="A"):
        while not self.desk.match.state.winner:
            self.win_board(side)
        return self
