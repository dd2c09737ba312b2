"""The real commands, a real broker and real kills."""

import json
import shlex
import signal
import subprocess
import sys
import threading
import time
from urllib.request import Request, urlopen

import pytest

from carromcam.hall import link
from carromcam.hall.broker import read_broker
from carromcam.hall.messages import MAX_MESSAGE_BYTES
from carromcam.hall.topics import topic_of
from tests.dashboard.tables import FOUR, ONE, THREE, TWO
from tests.paths import ROOT
from tests.test_docs import blocks
from tests.waiting import PATIENCE_S, wait_until
from tools.mosquitto import Mosquitto

pytestmark = pytest.mark.system
QUIETLY = ("--port", 0, "--no-browser")
MANUAL = ROOT / "docs" / "guide" / "hall.md"


def post(table, route, **body):
    table.get("/api/state")
    request = Request(f"http://127.0.0.1:{table.port}/api/{route}", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    with urlopen(request, timeout=PATIENCE_S) as answer:
        return json.load(answer)["match"]


def play(table, *lines):
    for line in lines:
        post(table, "matches/current/log", do="play", play=line)


def listed(hall):
    return {table["name"]: table["online"] and table["state"] for table in hall.get("/api/tables")["tables"]}


def history(*servers):
    matches = [(server, match["id"]) for server in servers for match in server.get("/api/matches")["matches"]]
    return sorted((server.get(f"/api/matches/{match_id}") for server, match_id in matches), key=lambda m: m["id"])


def read_until(stream, words):
    """What was said, up to the line with these words."""
    said = ""
    while words not in said:
        said += (line := stream.readline())
        assert line, said
    return said


def test_broker_hall_and_table_are_each_killed_mid_match_and_no_result_is_lost_or_doubled(tmp_path, start):
    def table(name):
        return start("live", "--camera", "none", "--table", name, "--data", tmp_path / name, *joining)

    def level():
        states = {"1": first.get("/api/state")["state"], "2": second.get("/api/state")["state"]}
        return listed(hall) == states and history(hall) == history(first, second)

    with Mosquitto(tmp_path) as broker:
        joining = ("--mqtt", broker.address, *QUIETLY)
        first, second, hall = table("1"), table("2"), start("hall", "--data", tmp_path / "1", *joining)
        old = post(first, "matches", players=[ONE, TWO])
        post(second, "matches", players=[THREE, FOUR])
        play(first, "white"), play(second, "-")
        hall.wait_until(level)

        broker.process.send_signal(signal.SIGSTOP)  # So that it dies with messages on their way.
        play(first, "white white", "queen white")
        broker.kill()
        hall.wait_until(lambda: not hall.get("/api/tables")["broker"]["connected"])
        assert listed(hall) == {"1": False, "2": False}
        play(first, "white white white white white", "concede_match B"), play(second, "black", "black")
        post(first, "matches", players=[TWO, THREE]), play(first, "white")
        broker.start()
        hall.wait_until(level)

        play(second, "striker")
        hall.end(signal.SIGKILL)
        play(second, "white", "concede_match A"), post(first, f"matches/{old}/log", do="set_up", players=[FOUR, TWO])
        hall = start("hall", "--data", tmp_path / "1", *joining)
        hall.wait_until(level)

        broker.process.send_signal(signal.SIGSTOP)
        play(first, "white", "-", "black")
        first.end(signal.SIGKILL)
        broker.process.send_signal(signal.SIGCONT)
        hall.wait_until(lambda: listed(hall)["1"] is False)
        first = table("1")
        post(first, "matches/current/log", do="undo"), play(first, "concede_match A")
        hall.wait_until(level)

        assert sorted(match["winner"] for match in history(hall)) == ["A", "B", "B"]
        ladder = {line["name"]: (line["won"], line["lost"]) for line in hall.get("/api/club")["ladder"]}
        assert ladder == {FOUR: (2, 0), THREE: (1, 1), TWO: (0, 2)}
        assert hall.get("/api/tables")["notices"] == []
        assert first.end(signal.SIGINT)[0] == 0
        hall.wait_until(lambda: listed(hall)["1"] is False)
        status, _, said = hall.end(signal.SIGTERM)
        assert (status, "Traceback" in said) == (0, False)


def test_the_manuals_club_has_a_password_and_tls(tmp_path, start):
    def as_written(beginning, *changes):
        text = next(block for block in blocks(MANUAL, "sh") if block.startswith(beginning))
        for old, new in (("@192.168.1.10", f"@127.0.0.1:{broker.port}"), (" --lan", ""), *changes):
            text = text.replace(old, new)
        return text

    def command(beginning, *changes, more=()):
        words = shlex.split(as_written(beginning, *changes))[1:]
        return start(*words, *more, *QUIETLY, "--data", f"data{len(changes)}", cwd=tmp_path)

    settings = blocks(MANUAL, "ini")[0].replace("/etc/mosquitto", str(tmp_path)).removeprefix("listener 8883")
    broker = Mosquitto(tmp_path, settings)
    subprocess.run(["sh", "-ec", as_written("HALL=", ("192.168.1.10", "127.0.0.1"))], cwd=tmp_path, check=True)
    password = (tmp_path / "password.txt").read_text().strip()
    (tmp_path / "wrong.txt").write_text(f"{password}x")
    with broker:
        hall, table = command("carromcam hall"), command("carromcam live", more=["--camera", "none"])
        play(table, "white")
        hall.wait_until(lambda: listed(hall) == {"Table 1": table.get("/api/state")["state"]})
        subscriber = f"{as_written('mosquitto_sub').strip()} -C 1"
        heard = subprocess.check_output(["sh", "-c", subscriber], cwd=tmp_path, timeout=PATIENCE_S)
        assert json.loads(heard)["state"] == listed(hall)["Table 1"]
        said = [*hall.end(signal.SIGTERM)[1:], *table.end(signal.SIGTERM)[1:]]
        for change, words in {
            ("password.txt", "wrong.txt"): "refused the user or the password",
            (" --mqtt-ca ca.crt", ""): "is not trusted",
            ("@127.0.0.1", "@localhost"): "Hostname mismatch",
        }.items():
            hall = command("carromcam hall", change)
            said.append(read_until(hall.process.stderr, words))
            assert words in hall.get("/api/tables")["broker"]["trouble"]
            assert listed(hall) == {}
            hall.end(signal.SIGTERM)
    assert password not in "".join(said)
    assert not any(password.encode() in file.read_bytes() for file in tmp_path.glob("data*/*.*"))


def test_huge_messages_and_an_access_list_are_explained_and_stop_nothing(tmp_path, start):
    (tmp_path / "access").write_text("topic readwrite carromcam/#\nuser reader\ntopic read carromcam/#\n")
    with Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {tmp_path / 'access'}") as broker:
        for size in (MAX_MESSAGE_BYTES, link.MAX_PACKET_BYTES):
            words = ["mosquitto_pub", "-L", f"{broker.address}/{topic_of(str(size), 'view')}", "-r", "-s", "-q", "1"]
            subprocess.run(words, input=b"[" * (size + 1), check=True)
        options = ("--data", tmp_path, *QUIETLY)
        hall = start("hall", "--mqtt", broker.address, *options)
        reader = start("hall", "--mqtt", f"reader@127.0.0.1:{broker.port}", *QUIETLY, "--data", tmp_path / "reader")
        table = start("live", "--camera", "none", "--table", "மேசை/+#", "--mqtt", broker.address, *options)
        hall.wait_until(lambda: listed(hall) == {"மேசை/+#": table.get("/api/state")["state"]})
        hall.wait_until(lambda: hall.get("/api/tables")["notices"])
        too_large = f"A message on '{MAX_MESSAGE_BYTES}/view' was ignored, as it is over 512 KB."
        assert hall.get("/api/tables")["notices"] == [too_large]
        assert "Connected" not in read_until(reader.process.stderr, "check that this user may write")


class Laggard:
    """It keeps sending, and reads far more slowly than it is written to."""

    run, will, listens_to = "laggard", None, ("flood",)

    def __init__(self):
        self.wake, self.line, self.lagging = threading.Event(), None, True

    def join(self, line):
        self.line = line

    def work(self, line):
        if self.lagging:
            line.send("other", b"")

    def receive(self, *_):
        time.sleep(0.005 * self.lagging)

    def part(self, _trouble):
        pass


def test_a_link_recovers_from_falling_so_far_behind_that_the_broker_drops_acknowledgements(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "ECHO_S", 2)
    monkeypatch.setattr(link, "TICK_S", 0.01)
    member = Laggard()
    with Mosquitto(tmp_path) as broker, link.Link(read_broker(broker.address), member):
        wait_until(lambda: member.line)
        flood = (b"x" * 3000 + b"\n") * 6000
        subprocess.run(["mosquitto_pub", "-L", f"{broker.address}/flood", "-l", "-q", "1"], input=flood, check=True)
        member.lagging = False
        wait_until(lambda: member.line.idle)


def test_the_demo_shows_four_tables_and_ctrl_c_ends_it_all(start):
    demo = start("-m", "tools.club_night", *QUIETLY, program=sys.executable, cwd=ROOT)
    try:
        demo.wait_until(lambda: len([state for state in listed(demo).values() if state]) == 4)
    finally:
        status = demo.end(signal.SIGINT)[0]  # It reads to the end of the pipes that all its children hold.
    assert status == 0
