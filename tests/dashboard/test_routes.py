import json
import socket

import pytest

from dashboard import updates as updates_module
from dashboard.app import create_app
from dashboard.server import listen, serving
from dashboard.table import CameraStatus
from dashboard.updates import Updates
from scoring.words import Source
from tests.dashboard.tables import BED, EVIDENCE, TypedTable


def client(table, updates=None):
    return create_app(table, updates or Updates(table)).test_client()


def scoreboard(table):
    return client(table).get("/page/now").json["scoreboard"]


def events(chunk):
    lines = chunk.decode().replace("\n\n", "\n").splitlines()
    return {name[7:]: json.loads(data[6:]) for name, data in zip(lines[::2], lines[1::2], strict=True)}


def test_the_state_has_the_strokes_and_their_drops():
    answer = client(TypedTable().play("white from_top", evidence=EVIDENCE)).get("/api/state").json
    assert answer.keys() == {"state", "strokes"}
    assert answer["state"]["on_board"] == {"white": 8, "black": 9}
    assert [(each["time"], each["seat"], each["drops"]) for each in answer["strokes"]] == [
        (4.2, "top", EVIDENCE["drops"])
    ]


@pytest.mark.parametrize("route", ["/", "/api/state", "/static/link.js", "/nowhere"])
def test_every_answer_carries_the_security_policy(route):
    with client(TypedTable()).get(route) as answer:
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_a_stream_sends_only_what_changed_and_the_latest_of_it(monkeypatch):
    monkeypatch.setattr(updates_module, "HEARTBEAT_S", 0.01)
    updates = Updates(table := TypedTable())
    stream = client(table, updates).get("/page/events").response
    assert events(next(stream)).keys() == {"bed", "scoreboard"}
    table.show(bed=BED._replace(pieces=()))
    assert events(next(stream)).keys() == {"bed"}
    table.play("white").play("white")
    assert events(next(stream))["scoreboard"]["sides"][0]["coins"] == 7
    assert events(next(stream)) == {"heartbeat": None}
    updates.close()
    assert list(stream) == []


def test_streams_are_capped_and_a_closed_one_frees_its_place(monkeypatch):
    monkeypatch.setattr(updates_module, "MAX_STREAMS", 1)
    viewers = client(TypedTable())
    first = viewers.get("/page/events")
    assert (first.status_code, viewers.get("/page/events").status_code) == (200, 204)
    first.close()
    assert viewers.get("/page/events").status_code == 200


def test_the_server_is_on_loopback_and_gives_its_port_back():
    listener = listen(0, lan=False)
    host, port = listener.getsockname()
    with serving(TypedTable(), listener), socket.create_connection((host, port)) as viewer:
        viewer.sendall(b"GET /api/state HTTP/1.0\r\n\r\n")
        assert viewer.recv(15) == b"HTTP/1.0 200 OK"
    assert host == "127.0.0.1"
    listen(port, lan=False).close()


def test_turn_colour_seat_dues_and_queen():
    shown = scoreboard(TypedTable(doubles=True).play("white from_left", "-", "striker", "queen"))
    assert [(side["status"], side["colour"], side["coins"], side["dues"]) for side in shown["sides"]] == [
        ("To play from the right", "white", 8, None),
        (None, "black", 9, "Owes 1"),
    ]
    assert [(seat["seat"], seat["side"]) for seat in shown["seats"] if seat["on_turn"]] == [("right", "A")]
    assert (shown["queen"]["words"], shown["last"]["title"]) == ("A must cover", "Stroke 4, by A")


def test_a_new_game_starts_a_new_row_of_boards():
    table = TypedTable("icf").win_board()
    assert scoreboard(table)["boards"][0] == {"number": 1, "winner": "A", "points": 12}
    shown = scoreboard(table.play("concede_game B"))
    assert [board["winner"] for board in shown["boards"]] == [None] * 8
    assert (shown["sides"][0]["games"], shown["heading"][2:4]) == ("Games 1", ["Game 2", "Board 1 of 8"])


def test_a_finished_match_shows_its_winner_and_no_next_board():
    shown = scoreboard(TypedTable().play("white from_top", "concede_match A"))
    assert [(side["status"], side["coins"]) for side in shown["sides"]] == [(None, None), ("Winner", None)]
    assert (shown["queen"], shown["seats"]) == (None, [])


def test_a_doubt_gives_its_reason():
    table = TypedTable().play("white", evidence=EVIDENCE)
    assert scoreboard(table)["last"]["doubt"] is None
    assert scoreboard(table.play("white doubtful", evidence=EVIDENCE))["last"]["doubt"] == EVIDENCE["doubts"][0]
    table.play("concede_game B", source=Source.CAMERA)
    assert scoreboard(table)["last"]["doubt"] == "Check this against the board."


def test_each_camera_status_has_its_own_words():
    shown = [scoreboard(TypedTable().show(camera=status)) for status in CameraStatus]
    assert len({each["camera"]["words"] for each in shown}) == len({each["last"]["ruling"] for each in shown}) == 4
