"""No visitor of a proxy on this computer counts as this computer, and this computer's own programs still do."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from carromcam.dashboard.server.pairing import Role
from carromcam.dashboard.server.peers import is_from_web_server
from tests.app.hall.evening import Evening
from tests.dashboard.chromium import PHONE, TV
from tests.dashboard.nginx import nginx
from tests.dashboard.tables import ONE, TWO
from tests.waiting import PATIENCE_S

HTTP_1_1 = "proxy_http_version 1.1;"
KEEP_ALIVE = f'{HTTP_1_1} proxy_set_header Connection "";'  # What a bare proxy_pass does from nginx 1.29.7 on.
LINES = [
    "",
    "proxy_set_header Host $host;",
    "proxy_set_header Host $http_host;",
    HTTP_1_1,
    f"{HTTP_1_1} proxy_set_header Host $http_host;",
    f'{HTTP_1_1} proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";',
    f"{KEEP_ALIVE} proxy_set_header Host $host;",
    f"{KEEP_ALIVE} proxy_set_header X-Forwarded-Proto $scheme;",
]
AS_ROOT = pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0, reason="Only root on Linux can start nginx under another account."
)


def asked(address, route="/api/pairing", method="GET", headers=None):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE_S)) as connection:
        connection.request(method, route, headers=headers or {})
        answer = connection.getresponse()
        return answer.status, json.loads(answer.read())


@pytest.fixture
def hall(tmp_path):
    with Evening(tmp_path) as evening, evening.hall().served() as address:
        yield address


@pytest.mark.parametrize(
    "headers",
    [
        *({name: "192.0.2.7"} for name in ("Forwarded", "Via", "X-Real-IP", "True-Client-IP", "CF-Connecting-IP")),
        *({f"X-Forwarded-{name}": "x"} for name in ("For", "Host", "Proto", "Port", "By", "Server")),
        {"Host": "localhost"},
        {"Connection": "close", "User-Agent": "curl"},
        {"Accept-Language": "en"},
    ],
    ids=lambda headers: next(iter(headers)),
)
def test_the_server_lets_the_guards_see_each_sign_of_forwarding(address, headers):
    assert (asked(address, "/api/phones")[0], asked(address, "/api/phones", headers=headers)[0]) == (200, 401)


def test_programs_on_this_computer_are_still_managers(address):
    with build_opener(ProxyHandler({})).open(f"{address}/api/pairing") as answer:
        assert json.load(answer)["role"] == "manager"
    like_a_browser = {"Connection": "keep-alive", "Accept-Language": "en"}
    assert asked(address.replace("127.0.0.1", "localhost"), headers=like_a_browser)[1]["role"] == "manager"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux says whose a socket is.")
def test_a_connection_that_was_closed_is_not_taken_for_this_computers():
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as caller:
        ends = (*caller.getsockname(), listener.getsockname()[1])
        assert not is_from_web_server(*ends)
        caller.close()
        assert is_from_web_server(*ends)


@pytest.mark.system
@pytest.mark.parametrize(
    ("lines", "user"), [*((lines, "root") for lines in LINES), pytest.param(KEEP_ALIVE, "www-data", marks=AS_ROOT)]
)
def test_whatever_a_visitor_of_nginx_sends_they_are_a_stranger(address, hall, tmp_path, lines, user):
    def disguises(upstream):
        browser = {"Connection": "keep-alive", "Accept-Language": "en"}
        return [
            {},
            browser,
            {"User-Agent": "Python-urllib", "Connection": "close"},
            {"Host": urlsplit(upstream).netloc},
        ]

    with nginx(tmp_path, address, lines, user) as proxy:
        for headers in disguises(address):
            _, pairing = asked(proxy, headers=headers)
            assert (pairing["paired"], pairing["role"], pairing["code"]) == (False, None, None)
            assert asked(proxy, "/api/phones", "DELETE", headers)[0] == 401
            assert asked(proxy, "/api/state", headers=headers)[0] == 200
    with nginx(tmp_path, hall, lines, user) as proxy:
        for headers in disguises(hall):
            assert asked(proxy, headers=headers)[1]["paired"] is False
            assert asked(proxy, "/api/tables?table=1", "DELETE", headers)[0] == 401
            assert asked(proxy, "/api/tables", headers=headers)[0] == 200
    assert (asked(address)[1]["role"], asked(hall)[1]["paired"]) == ("manager", True)


@pytest.mark.system
def test_curl_on_this_computer_is_a_manager(address):
    said = subprocess.check_output(["curl", "--silent", "--noproxy", "*", f"{address}/api/pairing"])
    assert json.loads(said)["role"] == "manager"


@pytest.mark.system
def test_behind_a_bare_nginx_a_phone_pairs_and_the_tv_keeps_up(pub, visit, address, tmp_path):
    with nginx(tmp_path, address) as proxy:
        with closing(HTTPConnection(urlsplit(proxy).netloc, timeout=PATIENCE_S)) as stream:
            stream.request("GET", "/api/events?parts=bed")
            assert stream.getresponse().readline() == b"event: time\n"
        tv, phone = visit(TV, proxy), visit(PHONE, f"{proxy}/control")
        expect(tv.locator("#invitation img")).to_be_visible()
        expect(tv.locator("#invitation span")).to_be_hidden()
        phone.get_by_label("Pairing code").fill(pub.access.pairing.code())
        phone.get_by_role("button", name="Pair").click()
        phone.get_by_role("button", name="Start match").wait_for()
        pub.start(ONE, TWO)
        expect(tv.locator(".side").first).to_contain_text(ONE)
        (paired,) = pub.access.pairing.phones()
        assert (paired.label, paired.role) == ("Linux behind a proxy", Role.PLAYER)
        tv.close(), phone.close()


@pytest.mark.parametrize(("origin", "status"), [("http://192.0.2.1", 200), ("http://example.test", 403), ("null", 403)])
def test_behind_a_proxy_changes_still_come_only_from_the_scoreboards_pages(pub, origin, status):
    headers = {"Via": "proxy", "Origin": origin}
    assert (
        pub.client().post("/api/pairing", json={"code": pub.access.pairing.code()}, headers=headers).status_code
        == status
    )
