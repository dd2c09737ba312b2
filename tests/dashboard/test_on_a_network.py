"""The network for real, between a table's computer and a phone."""

import re
import subprocess
import sys

import pytest

from tests.app.conftest import PROGRAM
from tests.network import PHONE, TABLE, two_computers
from tests.waiting import wait_until

pytestmark = pytest.mark.system

NO_CONNECTION = 7  # curl's status.
LOOK_UP = """
import sys, zeroconf
found = zeroconf.AddressResolver(sys.argv[1] + ".")
found.request(zeroconf.Zeroconf(), 2000)
print(*found.parsed_addresses())
"""


@pytest.fixture
def network():
    with two_computers() as both:
        yield both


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


def test_a_manager_turns_the_network_on_and_off_and_it_is_remembered(network, tmp_path):
    table, phone = network
    live, here = ("live", "--camera", "none", "--data", tmp_path), "http://127.0.0.1:8740/api/computer"

    def reaches():
        try:
            return phone.ask(f"http://{TABLE}:8740/api/state")[0] == 200
        except subprocess.CalledProcessError:
            return False

    with table.serving(*live) as said:
        said()
        assert (reaches(), phone.run(sys.executable, "-c", LOOK_UP, "carromcam.local")) == (False, "\n")
        table.ask(f"{here}/network", {"on": True}, method="PUT")
        assert reaches()
    with table.serving(*live, "--no-lan") as said:
        assert (bool(said()), reaches()) == (True, False)
    with table.serving(*live) as said:
        assert (bool(said()), reaches()) == (True, True)
        watching = ["curl", "--silent", "--no-buffer", "--noproxy", "*", f"http://{TABLE}:8740/api/events"]
        with subprocess.Popen([*phone.inside, *watching], stdout=subprocess.PIPE) as viewer:
            assert viewer.stdout.readline()
            table.ask(f"{here}/network", {"on": False}, method="PUT")
            viewer.communicate(timeout=60)
        assert not reaches()
    with table.serving(*live) as said:
        assert (bool(said()), reaches()) == (True, False)


def test_each_computer_announces_a_name_of_its_own_and_answers_to_it(network, tmp_path):
    table, phone = network

    def name_of(computer):
        addresses = computer.ask("http://127.0.0.1:8740/api/computer")[1]["addresses"]
        return addresses[0] if len(addresses) == 2 else None

    with table.serving("live", "--lan", "--camera", "none", "--data", tmp_path / "a") as said:
        assert (bool(said()), wait_until(lambda: name_of(table))) == (True, "http://carromcam.local:8740/")
        assert phone.run(sys.executable, "-c", LOOK_UP, "carromcam.local").split() == [TABLE]
        words = ("curl", "--fail", "--silent", "--noproxy", "*", "--resolve", f"carromcam.local:8740:{TABLE}")
        assert "scoreboard.js" in phone.run(*words, "http://carromcam.local:8740/")
        with phone.serving("live", "--lan", "--camera", "none", "--data", tmp_path / "b") as second:
            assert (bool(second()), wait_until(lambda: name_of(phone))) == (True, "http://carromcam-2.local:8740/")
