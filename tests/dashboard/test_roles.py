import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from carromcam.cli.main import app
from carromcam.dashboard.server import pairing
from carromcam.dashboard.server.pairing import FILE_NAME, Pairing, Role, spaced
from carromcam.scoring.errors import StoreError
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, TV, serious_findings
from tests.dashboard.tables import ONE, TWO

FIRST_FORMAT = min(Path(__file__).parents[1].glob(f"stored/*/{FILE_NAME}"))


def you(client):
    return client.get("/api/pairing").json["role"]


def test_each_code_gives_its_role(pub):
    clients = (pub.client("192.0.2.7"), pub.player(), pub.manager(), pub.client())
    assert list(map(you, clients)) == [None, "player", "manager", "manager"]
    assert [phone["role"] for phone in pub.client().get("/api/phones").json["phones"]] == ["manager", "player"]


def test_a_player_becomes_a_manager_and_stays_one(pub):
    phone = pub.client("192.0.2.7")
    tokens, ids = [], set()
    for code, role in ((Role.PLAYER, "player"), (Role.MANAGER, "manager"), (Role.PLAYER, "manager")):
        answer = phone.post("/api/pairing", json={"code": pub.access.pairing.code(code)}).json
        assert answer["role"] == you(phone) == role
        tokens.append(answer["token"])
        ids |= {each.id for each in pub.access.pairing.phones()}
    assert (len(ids), pub.access.pairing.phone_with(tokens[0])) == (1, None)


def test_no_screen_is_told_the_managers_code(pub):
    players, managers = pub.access.pairing.code(), pub.access.pairing.code(Role.MANAGER)
    before = pub.client().get("/api/pairing").json
    assert before["code"] == spaced(players) != spaced(managers)
    routes = [rule.rule for rule in pub.app.url_map.iter_rules() if not rule.arguments and rule.rule != "/api/events"]
    for client in (pub.client(), pub.manager()):
        said = "".join(client.get(route).text for route in routes if not route.endswith(".jpg"))
        assert managers not in said.replace(" ", "")


def test_pairing_over_and_over_pushes_out_nobody_else(pub, monkeypatch):
    monkeypatch.setattr(pairing, "MAX_PHONES", 3)
    manager, player = pub.manager(), pub.player()
    others = [pub.player("192.0.2.66") for _ in range(5)]
    assert list(map(you, [manager, player, *others])) == ["manager", "player", None, None, None, "player", "player"]


def test_the_command_prints_the_managers_code_only_when_asked(pub, tmp_path):
    def pair(*words):
        said = CliRunner().invoke(app, ["pair", "--data", str(tmp_path), *words]).stdout
        (code,) = re.findall(r"code: (\d+ \d+)", said)
        return pub.client("192.0.2.7").post("/api/pairing", json={"code": code}).json["role"], said

    pub.access.pairing.serve_on(8740)
    (manager, link), (player, _) = pair("--manager"), pair()
    assert (manager, player, ":8740/set-up#code=" in link) == ("manager", "player", True)
    code = pub.access.pairing.code(Role.MANAGER)
    pair("--revoke")
    assert pub.client("192.0.2.7").post("/api/pairing", json={"code": code}).status_code == 403


def test_the_first_format_is_upgraded_once_and_a_newer_one_is_refused(tmp_path):
    shutil.copyfile(FIRST_FORMAT, tmp_path / FILE_NAME)
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("INSERT INTO codes VALUES ('12345678', strftime('%s'))")
        with ThreadPoolExecutor(4) as programs:
            opened, *_ = programs.map(Pairing, [tmp_path] * 4)
        assert database.execute("PRAGMA user_version").fetchone() == (4,)
        opened.pair("12345678", "192.0.2.7", "Phone")
        assert [phone.role for phone in opened.phones()] == [Role.PLAYER] * 2
        database.execute("PRAGMA user_version = 5")
    with pytest.raises(StoreError, match="newer carromcam"):
        Pairing(tmp_path)


@pytest.mark.system
def test_the_set_up_page_asks_a_player_for_the_managers_code(pub, visit, address):
    def give(role):
        phone.get_by_label("Manager's code").fill(pub.access.pairing.code(role))
        phone.get_by_role("button", name="Become a manager").click()

    pub.start(ONE, TWO).player()
    phone = visit(PHONE, f"{address}/control#code={pub.access.pairing.code()}", **FROM_THE_WIFI)
    expect(phone.locator("html")).to_have_attribute("data-role", "player")
    phone.goto(f"{address}/club")
    expect(phone.locator("html")).to_have_attribute("data-role", "player")
    phone.get_by_role("link", name="Set-up").click()
    expect(phone.get_by_text("carromcam pair --manager")).to_be_visible()
    assert serious_findings(phone) == []
    give(Role.PLAYER)
    expect(phone.get_by_role("alert")).to_contain_text("That is the players' code")
    give(Role.MANAGER)
    expect(phone.locator("#phones small")).to_contain_text(["Manager", "Player"])
    expect(phone.locator("html")).to_have_attribute("data-role", "manager")
    here = visit(TV, f"{address}/set-up")
    expect(here.locator(".pairing-code")).to_have_text(spaced(pub.access.pairing.code()))
    assert spaced(pub.access.pairing.code(Role.MANAGER)) not in here.content() + phone.content()


@pytest.mark.system
def test_the_managers_link_opens_the_set_up_page(pub, visit, address):
    phone = visit(PHONE, f"{address}/set-up#code={pub.access.pairing.code(Role.MANAGER)}", **FROM_THE_WIFI)
    expect(phone.locator("#phones small")).to_contain_text(["Manager"])
    assert "code" not in phone.url
