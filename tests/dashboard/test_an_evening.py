"""A whole match in Chromium, against the real command, with a network camera that shows the sample video's board."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.hardware.video.reader import Video
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, TV, serious_findings
from tests.dashboard.tables import ONE, TWO
from tests.hardware.peers import Phone
from tests.paths import ROOT

pytestmark = pytest.mark.system


def racked_board():
    """Gives a network camera its pictures, a few a second."""
    with Video(DEMO_VIDEO) as video:
        jpegs = cycle([cv2.imencode(".jpg", frame.bgr)[1].tobytes() for frame in islice(video, 9)])
    return lambda: time.sleep(1 / 6) or next(jpegs)


@pytest.fixture
def live(tmp_path, monkeypatch):
    monkeypatch.setenv("CUE", str(tmp_path / "cue"))
    monkeypatch.chdir(ROOT)
    with ExitStack() as started:

        def live(port, *words):
            command = [
                sys.executable,
                "-m",
                "tests.dashboard.cued_live",
                "live",
                "--data",
                tmp_path,
                "--port",
                str(port),
            ]
            process = started.enter_context(
                subprocess.Popen([*command, "--no-browser", *words], stdout=subprocess.PIPE, text=True)
            )
            started.callback(process.kill)
            return process, re.search(r"http://[\d.:]+", process.stdout.readline())[0]

        yield live


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).last.tap()
    expect(page.locator("body")).not_to_have_class(re.compile("busy"))


def set_up(page, camera):
    page.get_by_label("network camera's address").fill(camera.address)
    page.get_by_role("button", name="Use", exact=True).click()
    expect(page.locator("#found")).to_contain_text("Board found")
    assert "s3cret" not in page.content()
    before = page.request.get(page.url.replace("set-up", "api/equipment")).json()["pockets"]
    ring = page.locator(".pocket").first
    ring.hover()
    box = ring.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 2, box["y"] + box["height"] / 2)
    page.mouse.up()
    with page.expect_request("**/pockets") as sent:
        page.get_by_role("button", name="Use these pockets").click()
    assert 1 < np.subtract(sent.value.post_data_json["pockets"], before)[0, 0] < 10
    expect(page.locator("#found")).to_contain_text("Using the pockets that you marked")
    page.get_by_label("Most boards in a game").fill("1")
    page.get_by_role("button", name="Save house rules").click()
    expect(page.get_by_role("alert")).to_contain_text("Saved")
    assert serious_findings(page) == []
    page.close()


def test_a_match_from_set_up_to_its_winner(visit, live, tmp_path):
    server, address = live(0, "--camera", "none")
    with Phone(racked_board()) as camera:
        set_up(visit(TV, f"{address}/set-up"), camera)
        tv, phone = visit(TV, address), visit(PHONE, f"{address}/control", has_touch=True, **FROM_THE_WIFI)
        printed = subprocess.check_output([Path(sys.executable).with_name("carromcam"), "pair", "--data", tmp_path])
        phone.get_by_label("Pairing code").fill(re.search(rb"\d+ \d+", printed)[0].decode())
        assert serious_findings(phone) == []
        tap(phone, "Pair")

        phone.get_by_role("textbox", name="Side A").fill(ONE)
        phone.get_by_role("textbox", name="Side B").fill(TWO)
        assert serious_findings(phone) == []
        phone.get_by_role("radio", name="Side A").tap()
        tap(phone, "Start match")  # The second tap after the names; with a toss, the first.
        expect(tv.locator(".names")).to_have_text([ONE, TWO])
        expect(tv.locator("#heading")).to_contain_text("House rules")

        (tmp_path / "cue").touch()
        expect(tv.locator("#doubt")).to_be_visible()
        expect(tv.locator(".trail").first).to_be_visible()
        phone.wait_for_function("() => [...document.querySelectorAll('.pictures img')][1]?.naturalWidth")
        assert serious_findings(phone) == serious_findings(tv) == []
        phone.locator(".question").get_by_role("button", name=re.compile("^White( as scored)?$")).tap()
        expect(tv.locator("#ruling")).to_have_text(f"{ONE} pockets. {ONE} plays again.")
        expect(tv.locator("#doubt")).to_be_hidden()

        with tv.expect_response("**/replay/last"):
            tap(phone, "Replay on the TV")

        tap(phone, "Wrong? Fix it")
        tap(phone, "Black")  # The last stroke is corrected in two taps.
        expect(tv.locator(".left")).to_have_text(["9 white", "8 black"])
        tap(phone, re.compile("^↶ Undo"))
        expect(tv.locator(".left")).to_have_text(["8 white", "9 black"])

    assert tv.errors == phone.errors == []
    server.kill()
    expect(tv.locator("#stale")).to_be_visible()
    expect(phone.locator("#stale")).to_be_visible()
    live(address.rpartition(":")[2])
    expect(tv.locator("#camera")).to_have_text("Camera lost")  # The camera is remembered, and has gone.
    expect(tv.locator("#stale")).to_be_hidden()
    expect(phone.locator("#stale")).to_be_hidden()
    for page in (tv, phone):  # Chromium itself logs each try at a server that is down.
        page.errors[:] = [error for error in page.errors if "net::ERR_" not in error]

    expect(tv.locator(".left")).to_have_text(["8 white", "9 black"])
    tap(phone, "Queen")
    expect(tv.locator("#queen")).to_contain_text("To be covered")
    tap(phone, "White")
    expect(tv.locator("#queen")).to_contain_text(f"Covered by {ONE}")
    for name in ("2 white", "2 white", "2 white", "White"):
        tap(phone, name)
    expect(tv.locator(".score")).to_have_text(["12", "0"])
    expect(tv.locator(".side.lit")).to_contain_text("Winner")
    expect(tv.locator("#lobby li").first).to_contain_text(ONE)
    assert serious_findings(phone) == serious_findings(tv) == []
    tap(phone, f"Rematch: {TWO} to break")
    expect(tv.locator(".names")).to_have_text([TWO, ONE])
    tv.close(), phone.close()
