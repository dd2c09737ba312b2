import asyncio
import json
import socket
import threading
from urllib.request import urlopen

import pytest

from carromcam.dashboard.api import updates
from carromcam.dashboard.server import streams
from carromcam.dashboard.server.port import Port
from tests.dashboard.tables import BED, MOVED
from tests.waiting import wait_until


def events(stream):
    """The next that are more than the time."""
    for chunk in stream:
        lines = chunk.decode().replace("\n\n", "\n").splitlines()
        found = {name[7:]: json.loads(data[6:]) for name, data in zip(lines[::2], lines[1::2], strict=True)}
        if found.pop("time", None) is None or found:
            return found
    return None


@pytest.mark.parametrize("address", ["127.0.0.1", "192.0.2.7"])
def test_a_stream_sends_only_what_changed_and_the_latest_of_it(pub, address):
    stream = pub.start().client(address).get("/api/events?parts=bed,scoreboard").response
    assert events(stream).keys() == {"bed", "scoreboard"}
    pub.show(bed=BED)
    assert events(stream).keys() == {"bed"}
    pub.play("white").play("white")
    assert events(stream)["scoreboard"]["sides"][0]["coins"] == 7
    pub.client().post("/api/screens/replay", json={})
    assert events(stream)["cue"]["do"] == "replay"
    pub.tables.wall.close()
    assert events(stream) is None


def test_a_ruling_is_written_once_before_any_stream_wakes_and_wakes_only_those_who_want_it(pub, monkeypatch):
    written, write = [], updates.PARTS["scoreboard"]
    monkeypatch.setitem(updates.PARTS, "scoreboard", lambda view: written.append(view) or write(view))
    viewers = [pub.start().tables.wall.admit([f"{part}/1"], None) for part in ("scoreboard", "scoreboard", "bed")]
    pub.updates.write()
    opened = list(map(iter, viewers))
    assert all(map(events, opened))
    written.clear()
    pub.play("white")
    for viewer in viewers:
        viewer.loop.run_until_complete(asyncio.sleep(0))
    assert (len(written), [viewer.news.is_set() for viewer in viewers]) == (1, [True, True, False])
    assert [events(stream)["scoreboard"]["sides"][0]["coins"] for stream in opened[:2]] == [8, 8]
    assert len(written) == 1


def test_a_view_that_cannot_be_written_ends_the_streams_but_not_the_scoring(pub, monkeypatch):
    stream = pub.start().client().get("/api/events?parts=scoreboard").response
    assert events(stream)
    monkeypatch.setitem(updates.PARTS, "scoreboard", lambda _: 1 / 0)
    assert (len(pub.play("white").table.view.sheet.rows), events(stream)) == (1, None)


def test_a_quiet_stream_tells_the_time(pub, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.01)
    stream = pub.client().get("/api/events?parts=bed").response
    assert [next(stream).count(b"event: ") for _ in range(3)] == [2, 1, 1]


def test_streams_are_capped_for_each_onlooker_and_for_all_but_not_against_the_paired(pub, monkeypatch):
    for name, value in {"MAX_STREAMS": 4, "KEPT_FOR_PAIRED": 1, "STREAMS_EACH": 2}.items():
        monkeypatch.setattr(streams, name, value)
    addresses = ["192.0.2.1"] * 3 + ["192.0.2.2"] * 2 + ["127.0.0.1"] * 2
    answers = [pub.client(address).get("/api/events") for address in addresses]
    assert [answer.status_code for answer in answers] == [200, 200, 204, 200, 204, 200, 204]
    answers[0].close()
    assert pub.client("192.0.2.2").get("/api/events").status_code == 200


def test_a_viewer_that_stops_reading_holds_up_nobody(pub):
    with pub.play("-").served() as address, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", int(address.rpartition(":")[2])))
        stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        with urlopen(f"{address}/api/events?parts=scoreboard", timeout=120) as reader:
            for number in range(40):  # 16 MB, which is more than any buffers on the way.
                pub.show(reminders=(MOVED._replace(text=f"news {number}." + "." * 200_000),))
                assert any(f"news {number}.".encode() in line for line in reader)


def test_an_unknown_part_is_named(pub):
    assert pub.client().get("/api/view?parts=bad").json == {"error": "There is no part 'bad'. Did you mean 'bed'?"}


def test_the_server_is_on_loopback_and_gives_its_port_back(pub):
    with Port(0, lan=False) as claimed:
        host, port = claimed.socket.getsockname()
    with pub.served(port), socket.create_connection((host, port)) as viewer:
        viewer.sendall(b"GET /api/state HTTP/1.0\r\n\r\n")
        assert viewer.recv(15) == b"HTTP/1.0 200 OK"
    assert host == "127.0.0.1"
    Port(port, lan=False).socket.close()


def test_stopping_ends_every_stream_and_thread_even_with_a_stalled_viewer(pub):
    before = set(threading.enumerate())
    with socket.socket() as stalled, socket.socket() as silent:
        with pub.play("-").served() as address:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            for viewer in (stalled, silent):
                viewer.connect(("127.0.0.1", int(address.rpartition(":")[2])))
            stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
            reader = urlopen(f"{address}/api/events?parts=scoreboard", timeout=120)
            for number in range(40):
                pub.show(reminders=(MOVED._replace(text=f"news {number}." + "." * 200_000),))
                assert any(f"news {number}.".encode() in line for line in reader)
        with reader:
            reader.read()  # It raises if the stream was cut off.
        assert silent.recv(1) == b""
        wait_until(lambda: set(threading.enumerate()) <= before)
