import re
import socket
import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from carromcam.cli.main import app
from carromcam.dashboard.server import addresses, pairing
from carromcam.dashboard.server.access import LARGEST_BODY_BYTES
from tests.dashboard.tables import STRANGER, Pub

LOG = "/api/matches/current/log"
MISS = {"do": "play", "play": "-"}
OPEN_TO_ALL = {
    *(f"GET {page}" for page in ("/", "/overlay", "/control", "/club", "/set-up", "/static/x")),
    *(f"GET {page}" for page in ("/wall", "/tournaments", "/print", "/start", "/camera")),
    *(f"GET /api/{name}" for name in ("tables", "queue", "players", "players/like", "tournaments", "tournaments/x")),
    *(f"GET /api/{name}" for name in ("state", "view", "events", "club", "club/player", "matches", "matches/x")),
    *(f"GET /api/club/player/{name}" for name in ("season", "season.csv", "rounds")),
    *(f"GET /api/{name}" for name in ("drills", "logo", "matches/x/strokes/x")),
    *(f"{method} /api/{name}" for method in ("GET", "POST") for name in ("pairing", "camera/pairing")),
}
FOR_PLAYERS = {
    *("GET /api/tables/mine", "POST /api/queue", "POST /api/queue/step_down", "DELETE /api/queue/x"),
    *("GET /api/matches/x/control", "POST /api/matches/x/resume", "POST /api/matches/x/bring_back"),
    *(f"POST /api/{name}" for name in ("matches", "matches/x/log", "practice", "screens/replay")),
    *(f"GET /api/{name}" for name in ("rules", "equipment/live.jpg", "pictures/x/after.jpg")),
    *("GET /api/equipment/corrections", "GET /api/wrong-calls/x.zip"),
}


def routes(pub):
    for rule in pub.app.url_map.iter_rules():
        path = re.sub("<.*?>", "x", rule.rule.replace("<any(before, after):when>", "after"))
        yield from ((method, path) for method in rule.methods - {"HEAD", "OPTIONS"})


def answered(client, method, path, **options):
    with client.open(path, method=method, **options) as answer:
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert "Access-Control-Allow-Origin" not in answer.headers
        return answer.status_code


def test_a_stranger_may_only_watch(pub):
    stranger = pub.client(STRANGER)
    let_in = {f"{method} {path}" for method, path in routes(pub) if answered(stranger, method, path, json={}) != 401}
    assert let_in == OPEN_TO_ALL


def test_a_player_may_only_keep_the_score_and_a_manager_may_do_all(pub):
    def let_in(phone):
        tried = ((method, path) for method, path in routes(pub) if (method, path) != ("DELETE", "/api/phones"))
        return {f"{method} {path}" for method, path in tried if answered(phone, method, path, json={}) != 403}

    assert let_in(pub.player()) == OPEN_TO_ALL | FOR_PLAYERS | {"GET /api/overhead.mjpg"}
    assert pub.player().get("/api/overhead.mjpg").status_code == 401  # It asks for its own key.
    assert let_in(pub.manager()) == let_in(pub.client()) > OPEN_TO_ALL | FOR_PLAYERS
    refused = pub.player().delete("/api/phones")
    assert (refused.status_code, "the manager's code" in refused.json["error"]) == (403, True)
    assert pub.manager().delete("/api/phones").status_code == 200


def test_only_a_manager_is_shown_the_code(pub):
    code = pairing.spaced(pub.access.pairing.code())
    assert pub.client().get("/api/pairing").json["code"] == pub.manager().get("/api/pairing").json["code"] == code
    plain = pub.client(STRANGER).get("/api/pairing").json
    assert (plain["paired"], plain["code"]) == (False, None)
    assert plain["qr"] != pub.client().get("/api/pairing").json["qr"]
    assert pub.client(STRANGER, paired=True).get("/api/pairing").json == plain | {"paired": True, "role": "player"}
    assert pub.client().get("/api/pairing", headers={"X-Forwarded-For": STRANGER}).json == plain | {"secure": None}


def test_a_pairing_outlasts_a_restart_and_ends_when_revoked(tmp_path):
    with Pub(tmp_path) as pub:
        code = pub.access.pairing.code(pairing.Role.MANAGER)
        first, second = (pub.client(STRANGER).post("/api/pairing", json={"code": code}) for _ in range(2))
    assert re.search("HttpOnly.*SameSite=Strict", first.headers["Set-Cookie"])
    assert first.json["token"].encode() not in (tmp_path / pairing.FILE_NAME).read_bytes()
    assert (tmp_path / pairing.FILE_NAME).stat().st_mode & 0o077 == 0
    with Pub(tmp_path) as pub:

        def phones(paired):
            return pub.client(STRANGER).get("/api/phones", headers={"Authorization": f"Bearer {paired.json['token']}"})

        (first_id,) = [phone["id"] for phone in phones(first).json["phones"] if phone["yours"]]
        pub.client().delete(f"/api/phones/{first_id}")
        assert (phones(first).status_code, phones(second).status_code) == (401, 200)
        assert pub.client(STRANGER).post("/api/pairing", json={"code": code}).status_code == 403
        pub.client().delete("/api/phones")
        assert phones(second).status_code == 401


def test_there_is_no_default_code_and_each_runs_out(tmp_path, monkeypatch):
    first, second = (pairing.Pairing(tmp_path / name) for name in "ab")
    old, made_s = first.code(), time.time()
    assert old != second.code()
    monkeypatch.setattr(time, "time", lambda: made_s + pairing.CODE_LIFE_S - 60)
    assert first.code() != old
    in_bengali = "".join(chr(0x9E6 + int(digit)) for digit in old)
    assert first.phone_with(first.pair(f" {in_bengali[:4]}-{old[4:]}", STRANGER, "phone"))
    monkeypatch.setattr(time, "time", lambda: made_s + pairing.CODE_LIFE_S + 60)
    with pytest.raises(pairing.WrongCodeError):
        first.pair(old, STRANGER, "phone")


def test_wrong_codes_are_limited_for_each_address_and_for_all(pub, monkeypatch):
    def tried(number, code=""):
        return pub.client(f"192.0.2.{number}").post("/api/pairing", json={"code": code}).status_code

    now_s = [0.0]
    monkeypatch.setattr(pairing, "time", SimpleNamespace(time=time.time, monotonic=lambda: now_s[0]))
    code = pub.access.pairing.code()
    assert [tried(1) for _ in range(6)] + [tried(1, code), tried(2, code)] == [403] * 5 + [429, 429, 200]
    assert [tried(number) for number in range(10, 66)] == [403] * 55 + [429]
    now_s[0] += 61
    assert tried(1, code) == 200


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"json": MISS, "headers": {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}}, 200),
        ({"json": MISS, "headers": {"Origin": "http://example.test"}}, 403),
        ({"json": MISS, "headers": {"Origin": "http://localhost:9"}}, 403),
        ({"json": MISS, "headers": {"Origin": "null"}}, 403),
        ({"json": MISS, "headers": {"Sec-Fetch-Site": "same-site"}}, 403),
        ({"data": '{"do": "play", "play": "-"}', "content_type": "text/plain"}, 415),
        ({"data": MISS}, 415),
        ({"json": MISS | {"play": "-" + " " * 20_000}}, 413),
    ],
)
def test_a_forged_or_oversize_change_is_refused(pub, options, status):
    assert answered(pub.client(), "POST", LOG, **options) == status
    assert len(pub.table.view.sheet.rows) == (status == 200)


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_lan"),
    [
        *((host, 200, 200) for host in ("localhost:8740", "127.0.0.1", "[::1]:8740")),
        *((host, 421, 200) for host in ("192.0.2.1:8740", "Board.local", "board")),
        *((host, 421, 421) for host in ("example.test", "board.example.test", "127.0.0.1.example.test")),
    ],
)
def test_it_answers_only_to_its_own_names(tmp_path, monkeypatch, host, on_loopback, on_lan):
    monkeypatch.setattr(socket, "gethostname", lambda: "board")
    for lan, status in ((False, on_loopback), (True, on_lan)):
        with Pub(tmp_path, lan=lan) as pub:
            assert answered(pub.client(), "GET", "/api/state", headers={"Host": host}) == status


def test_the_server_sees_a_proxy_and_refuses_a_huge_body_unread(pub):
    def status(request):
        with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as connection:
            connection.sendall(f"{request}\r\nHost: {address.removeprefix('http://')}\r\n\r\n".encode())
            return int(connection.recv(12)[9:])

    with pub.served() as address:
        assert status("GET /api/phones HTTP/1.1") == 200
        assert status("GET /api/phones HTTP/1.0") == 401
        assert status(f"GET /api/phones HTTP/1.1\r\nX-Forwarded-For: {STRANGER}") == 401
        assert status(f"POST {LOG} HTTP/1.1\r\nContent-Length: {LARGEST_BODY_BYTES + 1}") == 413


def test_the_wifi_address_is_preferred(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "vboxnet0": "192.168.56.1", "wlan0": "198.51.100.4"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in cards.items()]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.pairing_link(80, "1234") == "http://198.51.100.4:80/control#code=1234"


def test_an_invitation_says_when_the_computer_is_on_no_network(pub, monkeypatch):
    warnings = []
    for ip in ("198.51.100.4", "127.0.0.1"):
        adapters = [SimpleNamespace(nice_name="wlan0", ips=[SimpleNamespace(ip=ip)])]
        monkeypatch.setattr(addresses.ifaddr, "get_adapters", adapters.copy)
        warnings.append(pub.client().get("/api/camera/invitation").json["warning"])
    assert (warnings[0], "on no network" in warnings[1]) == (None, True)


def test_the_pair_command(pub, tmp_path):
    def pair(*words, data=tmp_path):
        return CliRunner().invoke(app, ["pair", "--data", str(data), *words])

    assert "turn on phones in Set-up" in pair().stderr
    pub.access.pairing.serve_on(8740)
    code, link = re.search(r"code: (\d+ \d+).*\n.*(http\S+)", pair().stdout).groups()
    assert link.endswith(f":8740/control#code={code.replace(' ', '')}")
    phone = pub.client(STRANGER)
    phone.post("/api/pairing", json={"code": code})
    assert phone.post(LOG, json=MISS).status_code == 200
    assert code not in pair("--revoke").stdout
    assert phone.post(LOG, json=MISS).status_code == 401
    elsewhere = pair(data=tmp_path / "elsewhere")
    assert (elsewhere.exit_code, "No scoreboard has used" in elsewhere.stderr) == (1, True)
    (tmp_path / pairing.FILE_NAME).write_text("not a database" * 99)
    assert "delete the file" in pair().stderr
