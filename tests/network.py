"""A table's computer and a phone, each a network namespace, with one cable between them."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from os import environ

import pytest

from tests.app.conftest import PROGRAM, Running
from tests.waiting import PATIENCE_S

IP = shutil.which("ip", path=f"{environ['PATH']}:/usr/sbin")
TABLE, PHONE = "192.0.2.1", "192.0.2.2"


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


@contextmanager
def two_computers():
    if not (IP and shutil.which("unshare")):
        pytest.skip("Network namespaces need Linux, with `unshare` and `ip`.")
    with (
        computer("unshare", "--user", "--map-root-user", "--net") as table,
        computer(*table.inside, "unshare", "--net") as phone,
    ):
        table.run(IP, "link", "add", "wlan0", "type", "veth", "peer", "name", "wlan0", "netns", phone.pid)
        for each, address in ((table, TABLE), (phone, PHONE)):
            each.run(IP, "address", "add", f"{address}/24", "dev", "wlan0")
            each.run(IP, "link", "set", "wlan0", "up")
            each.run(IP, "link", "set", "lo", "up")
        yield table, phone
