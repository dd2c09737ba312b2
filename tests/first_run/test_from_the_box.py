"""From a fresh install to the score on the TV. The computer and the phone each have a namespace."""

import json
import os
import shlex
import signal
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from carromcam.cli.commands.live import DEMO_VIDEO
from tests.app.conftest import Running
from tests.app.test_install import run, wheel  # noqa: F401
from tests.dashboard.chromium import PATIENCE_MS, TV, Visit, program
from tests.dashboard.test_putting_right_in_browser import check
from tests.first_run.filming import PLAY_S, as_camera, write_film
from tests.network import IP, TABLE, two_computers
from tests.waiting import wait_until

pytestmark = pytest.mark.system

ON_ITS_SIDE = (844, 390)
MOST_TAPS, CUT_S, BACK_WITHIN_S = 10, 5, 5


@pytest.fixture
def user(wheel, tmp_path):  # noqa: F811
    """The environment of somebody who has run the one command that installs it. Their browser notes its address."""
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {shlex.quote(str(tmp_path))}/opened\n')
    browser.chmod(0o755)
    places = {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin", "XDG_DATA_HOME": "data", "XDG_CONFIG_HOME": "config"}
    env = os.environ | {name: str(tmp_path / place) for name, place in places.items()} | {"BROWSER": str(browser)}
    run(Path(sys.executable).with_name("uv"), "tool", "install", "--quiet", "--python", sys.executable, wheel, env=env)
    return env


@contextmanager
def carromcam_on(computer, env):
    running = Running(
        *computer.inside[1:], Path(env["UV_TOOL_BIN_DIR"], "carromcam"), program=computer.inside[0], env=env
    )
    try:
        assert "Scoreboard" in running.process.stdout.readline()
        yield running
        status, _, errors = running.end(signal.SIGTERM)
        assert (status, "Traceback" in errors) == (0, False), errors
    finally:
        running.process.kill()


def chromium_on(computer, playwright, folder, *args):
    (wrapper := folder / f"chromium-{computer.pid}").write_text(
        f'#!/bin/sh\nexec {shlex.join(computer.inside)} {program()} "$@"\n'
    )
    wrapper.chmod(0o755)
    return closing(playwright.chromium.launch(executable_path=wrapper, args=["--no-proxy-server", *args]))


def scanned(image):
    picture = cv2.imdecode(np.frombuffer(image.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(picture, None, fx=2, fy=2))[0]


def calls(answer):
    return [(it["seat"], it["pocketed"], it["jumped"], it["flags"]) for it in answer["strokes"]]


def test_one_command_and_a_few_taps_put_the_first_stroke_on_the_tv_and_the_phone_comes_back(user, tmp_path):
    film, taps = write_film(tmp_path / "film.mjpeg", 12, PLAY_S, 120), []
    analysed = json.loads(run(tmp_path / "bin/carromcam", "analyse", DEMO_VIDEO, "--end", PLAY_S, "--json"))
    expect.set_options(timeout=PATIENCE_MS)

    def tap(target):
        taps.append(target)
        target.click()

    def state():
        return table.ask("http://127.0.0.1:8740/api/state")[1]

    def seconds_until_back():
        began_s = time.monotonic()
        wait_until(lambda: table.ask("http://127.0.0.1:8740/api/equipment")[1]["health"] == "live")
        expect(camera.locator("#sending")).to_contain_text("Sending")
        back_s = time.monotonic() - began_s
        expect(camera.locator("#view polygon")).to_be_visible()
        camera.wait_for_timeout(4000)  # A phantom would have been scored by now.
        assert state() == scored
        return back_s

    with (
        two_computers() as (table, phone),
        sync_playwright() as playwright,
        chromium_on(table, playwright, tmp_path) as on_table,
        chromium_on(phone, playwright, tmp_path, *as_camera(film)) as on_phone,
    ):
        screen, camera = Visit(on_table, TV).page, Visit(on_phone, ON_ITS_SIDE).page
        with carromcam_on(table, user):
            screen.goto(wait_until(lambda: (tmp_path / "opened").is_file() and (tmp_path / "opened").read_text()))
            expect(screen.get_by_role("heading", name="Which camera")).to_be_visible()
            check(screen, "start-choose")
            tap(screen.get_by_role("button", name="A phone"))
            taps.append(link := scanned(screen.locator("img.qr")))
            check(screen, "start-scan")
            assert link.startswith(f"http://{TABLE}:8740/camera#code=")

            camera.goto(link)
            expect(camera.get_by_text(f"Proceed to {TABLE} (unsafe)")).to_be_visible()
            check(camera, "camera-warning")
            tap(camera.get_by_role("link", name="Go on"))
            tap(camera.get_by_role("button", name="Advanced"))
            tap(camera.get_by_text(f"Proceed to {TABLE} (unsafe)"))
            taps.append("Allow the camera")
            expect(camera.locator("#view polygon")).to_be_visible()
            assert camera.url == f"https://{TABLE}:8740/camera"

            expect(screen.get_by_role("heading", name="The camera's call")).to_be_visible()
            wait_until(lambda: len(state()["strokes"]) >= len(analysed["strokes"]))
            check(screen, "start-call")
            tap(screen.get_by_role("button", name="That is right"))
            expect(screen.locator(".address")).to_have_text("carromcam.local:8740")
            check(screen, "start-tv")
            tap(screen.get_by_role("link", name="Show the score on this screen"))
            expect(screen.locator("#last")).to_contain_text("Stroke 4")
            assert len(taps) <= MOST_TAPS
            check(camera, "camera")
            scored = state()
            assert (calls(scored), scored["state"]) == (calls(analysed), analysed["state"])
            screen.close()

            write_film(film, 0, PLAY_S, 60)  # Chromium starts its film again whenever the camera is opened.
            table.run(IP, "route", "add", "blackhole", "192.0.2.2/32")
            camera.wait_for_timeout(1000 * CUT_S)
            expect(camera.locator("#trouble")).to_contain_text("does not answer")
            assert "stopped sending" in table.ask("http://127.0.0.1:8740/api/equipment")[1]["health_text"]
            table.run(IP, "route", "del", "blackhole", "192.0.2.2/32")
            assert seconds_until_back() < BACK_WITHIN_S
            began_s = time.monotonic()
            camera.reload()
            assert time.monotonic() - began_s + seconds_until_back() < BACK_WITHIN_S
            cookies = {it["name"]: it["secure"] for it in camera.context.cookies()}
            assert cookies == {"carromcam_8740_camera": True, "carromcam_8740_https": False}

        with carromcam_on(table, user):
            assert seconds_until_back() < BACK_WITHIN_S
            wait_until(lambda: (tmp_path / "opened").read_text().split()[1:] == ["http://127.0.0.1:8740/"])
