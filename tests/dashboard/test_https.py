import json
import socket
import ssl
import threading
from contextlib import ExitStack
from datetime import timedelta
from urllib.request import urlopen

from carromcam.dashboard.server import certificate, serving
from carromcam.dashboard.server.certificate import FILE_NAME, Certificate
from tests.waiting import PATIENCE_S

SECURE = {"base_url": "https://localhost"}


def port_of(address):
    return int(address.rpartition(":")[2])


def test_one_port_speaks_both_and_keeps_its_certificate(pub, tmp_path):
    Certificate(tmp_path).context()  # As in an earlier run.
    shown = (tmp_path / FILE_NAME).read_text().partition("-----BEGIN PRIVATE")[0]
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
    with pub.play("white").served() as address:
        trusting = ssl.create_default_context(cadata=shown)
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        for url in (address, address.replace("http:", "https:")):
            with urlopen(f"{url}/api/state", timeout=PATIENCE_S, context=trusting) as answer:
                assert len(json.load(answer)["strokes"]) == 1
            with urlopen(f"{url}/api/events?parts=bed", timeout=PATIENCE_S, context=trusting) as stream:
                assert stream.readline() == b"event: time\n"


def test_a_certificate_that_is_damaged_or_out_of_date_is_made_again(tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_text("-----BEGIN CERT")
    with monkeypatch.context() as patched:
        patched.setattr(certificate, "LIFE", timedelta(hours=1))
        Certificate(tmp_path).context()
    expired = (tmp_path / FILE_NAME).read_text()
    assert Certificate(tmp_path).context()
    assert "PRIVATE KEY" in expired != (tmp_path / FILE_NAME).read_text()


def test_a_token_from_https_is_never_sent_in_the_clear(pub):
    phone = pub.client("192.0.2.8")
    assert phone.get("/api/pairing").json["secure"] == {"port": 8740, "known": False}
    cookies = phone.post("/api/pairing", json={"code": pub.access.pairing.code()}, **SECURE)
    (holding,) = [line for line in cookies.headers.getlist("Set-Cookie") if cookies.json["token"] in line]
    assert "; Secure" in holding
    assert (phone.get("/api/pairing", **SECURE).json["secure"], phone.get("/api/pairing").json["secure"]["known"]) == (
        None,
        True,
    )


def test_a_phone_that_moves_to_https_stays_paired_and_its_old_token_is_useless(pub):
    phone = pub.player()
    old = {"Authorization": f"Bearer {phone.get_cookie(pub.access.cookie()).value}"}
    assert pub.client("192.0.2.7").get("/api/rules", headers=old).status_code == 200
    assert phone.get("/api/pairing", **SECURE).json["role"] == "player"
    assert phone.get("/api/rules", **SECURE).status_code == 200
    assert pub.client("192.0.2.7").get("/api/rules", headers=old).status_code == 401


def test_viewers_take_no_threads(pub):
    with pub.served() as address, ExitStack() as viewers:
        before = threading.active_count()
        for _ in range(100):
            viewers.enter_context(urlopen(f"{address}/api/events?parts=bed", timeout=PATIENCE_S)).readline()
        assert threading.active_count() - before < 10


def test_connections_past_the_limit_wait_and_nonsense_leaves_no_trace(pub, monkeypatch, caplog):
    monkeypatch.setattr(serving, "MAX_CONNECTIONS", 2)
    with pub.served() as address, ExitStack() as opened:
        place = "127.0.0.1", port_of(address)
        first, second, third = (opened.enter_context(socket.create_connection(place)) for _ in range(3))
        third.sendall(b"GET /api/state HTTP/1.0\r\n\r\n")
        first.sendall(b"\x16\x03\x01\x00\x05hello")
        second.sendall(b"nonsense\r\n\r\n")
        assert (second.recv(12)[9:], third.recv(12)[9:]) == (b"400", b"200")
    assert caplog.text == ""
