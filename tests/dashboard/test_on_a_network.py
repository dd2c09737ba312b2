"""`--lan` for real: a table's computer and a phone, each a network namespace, with one cable between them."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from os import environ

import pytest

from tests.app.conftest import PROGRAM, Running
from tests.waiting import PATIENCE_S

pytestmark = pytest.mark.system

TABLE, PHONE = "192.0.2.1", "192.0.2.2"
NO_CONNECTION = 7  # curl's status.


class Computer:
    """A network namespace in which commands run, as if on another computer."""

    def __init__(self, pid):
        self.pid, self.inside = pid, ["nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials"]

    def run(self, *words):
        return subprocess.check_output([*self.inside, *map(str, words)], text=True, timeout=PATIENCE_S)

    def ask(self, url, body=None, token=None, method=None):
        words = ["curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}", url]
        words += ["--json", json.dumps(body)] if body is not None else []
        words += ["--oauth2-bearer", token] if token else []
        said = self.run(*words, *(["--request", method] if method else []))
        return int(said[-3:]), json.loads(said[:-3])

    @contextmanager
    def serving(self, *words):
        """Gives what it says on starting, a line at a time."""
        running = Running(*self.inside[1:], PROGRAM, *words, "--no-browser", program=self.inside[0])
        try:
            yield running.process.stdout.readline
        finally:
            running.process.kill()
            running.end()


@contextmanager
def computer(*unshare):
    """It lasts until its input is closed."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*unshare, "sh", "-c", "echo made; cat"], text=True, **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"This machine makes no network namespaces: {holder.stderr.read().strip()}")
        yield Computer(holder.pid)


@pytest.fixture
def network():
    ip = shutil.which("ip", path=f"{environ['PATH']}:/usr/sbin")
    if not (ip and shutil.which("unshare")):
        pytest.skip("Network namespaces need Linux, with `unshare` and `ip`.")
    with (
        computer("unshare", "--user", "--map-root-user", "--net") as table,
        computer(*table.inside, "unshare", "--net") as phone,
    ):
        table.run(ip, "link", "add", "wlan0", "type", "veth", "peer", "name", "wlan0", "netns", phone.pid)
        for each, address in ((table, TABLE), (phone, PHONE)):
            each.run(ip, "address", "add", f"{address}/24", "dev", "wlan0")
            each.run(ip, "link", "set", "wlan0", "up")
            each.run(ip, "link", "set", "lo", "up")
        yield table, phone


def test_a_phone_watches_then_plays_then_manages(network, tmp_path):
    table, phone = network

    def token(*options):
        page, code = re.search(
            r"open (\S+)#code=(\d+)", table.run(PROGRAM, "pair", "--data", tmp_path, *options)
        ).groups()
        assert page == f"http://{TABLE}:8740/{'set-up' if options else 'control'}"
        return phone.ask(f"{api}/pairing", {"code": code})[1]["token"]

    def statuses(token=None):
        tries = (("state", None), ("matches/current/log", {"do": "play", "play": "-"}), ("equipment", None))
        return [phone.ask(f"{api}/{route}", body, token)[0] for route, body in tries]

    with table.serving("live", "--lan", "--camera", "none", "--data", tmp_path) as said:
        assert "http://127.0.0.1:8740/" in said()
        api = re.search(r"From other devices: (\S+)", said())[1] + "api"
        assert api == f"http://{TABLE}:8740/api"
        assert (statuses(), phone.ask(f"{api}/pairing")[1]["code"]) == ([200, 401, 401], None)
        assert statuses(token()) == [200, 200, 403]
        assert phone.ask(f"{api}/equipment", token=token("--manager"))[0] == 200
        listed = table.ask("http://127.0.0.1:8740/api/phones")[1]["phones"]
        assert [(each["label"], each["role"]) for each in listed] == [
            (f"Device at {PHONE}", role) for role in ("manager", "player")
        ]


def test_without_lan_a_phone_cannot_connect(network, tmp_path):
    table, phone = network
    with table.serving("live", "--camera", "none", "--data", tmp_path) as said:
        assert table.ask(re.search(r"http\S+", said())[0] + "api/state")[0] == 200
        with pytest.raises(subprocess.CalledProcessError) as refusal:
            phone.ask(f"http://{TABLE}:8740/api/state")
        assert refusal.value.returncode == NO_CONNECTION


def test_a_phone_may_only_watch_a_hall(network, tmp_path):
    table, phone = network
    with table.serving("hall", "--lan", "--mqtt", "127.0.0.1", "--data", tmp_path) as said:
        here, there = (re.search(r"http\S+", said())[0] + "api/tables" for _ in range(2))
        assert (there, phone.ask(there)[0]) == (f"http://{TABLE}:8750/api/tables", 200)
        assert (phone.ask(there, method="DELETE")[0], table.ask(here, method="DELETE")[0]) == (401, 404)
