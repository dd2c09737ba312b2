"""A manager's and a player's jobs in Chromium, which once needed a terminal."""

import json
import re
import signal
from itertools import takewhile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.dashboard.report.uploads import Uploads
from carromcam.hardware.video.reader import Video
from carromcam.hardware.video.writer import H264Writer
from tests.app.conftest import start  # noqa: F401
from tests.app.report.club import club_with_reports
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, TV
from tests.dashboard.conftest import browser, visit  # noqa: F401
from tests.dashboard.tables import FilmRig, Pub, first_frame
from tests.dashboard.test_putting_right_in_browser import check, tap

pytestmark = pytest.mark.system


def first_seconds(end_s):
    with Video(DEMO_VIDEO) as video:
        yield from takewhile(lambda frame: frame.time_s < end_s, video)


def test_recording_and_a_backup_there_and_back(start, visit, tmp_path):  # noqa: F811
    live = start("live", "--camera", "none", "--data", tmp_path / "data", "--port", 0, "--no-browser")
    live.get("/api/state")
    page = visit(TV, f"http://127.0.0.1:{live.port}/set-up")

    def play():
        page.request.post(f"http://127.0.0.1:{live.port}/api/matches/current/log", data={"do": "play", "play": "white"})

    recording = page.locator("#recording")
    recording.get_by_role("button", name="Turn on").click()
    tap(page, "Change the limit")
    page.get_by_label("Gigabytes").fill("2.5")
    page.get_by_label("Gigabytes").press("Enter")
    expect(recording).to_contain_text("stay under 2.5 GB")
    assert live.get("/api/computer")["recording"]
    play()
    with page.expect_download() as download:
        tap(page, "Download a backup")
    download.value.save_as(backup := tmp_path / download.value.suggested_filename)
    play()
    page.locator("#backups input[type=file]").set_input_files(backup)
    expect(page.locator("dialog")).to_contain_text("It lacks what this computer has")
    check(page, "restore")
    tap(page, "Restore it")
    expect(page.locator("#backups")).to_contain_text("Restored 1 match")
    assert len(live.get("/api/state")["strokes"]) == 1
    page.errors.clear()  # Of the moment when it was stopped.
    page.close()
    assert live.end(signal.SIGTERM)[0] == 0


def test_a_wrong_call_is_saved_in_one_tap_and_the_set_up_page_counts_it(visit, tmp_path):  # noqa: F811
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub, pub.served() as address:
        for pub.rig.frame in first_seconds(6.4):
            pub.table.watch(pub.rig.frame)
        page = visit(PHONE, f"{address}/control")
        tap(page, "Wrong? Fix it")
        tap(page, re.compile("^Queen$"))
        expect(page.locator("dialog")).to_have_count(0)
        pub.table.tick()
        expect(page.locator("#wrong-call")).to_contain_text("last match: 1 of 1.")
        check(page, "wrong-call")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save the file").click()
        with ZipFile(download.value.path()) as archive:
            assert json.loads(archive.read("call.json"))["truth"].startswith("queen")
        expect(page.locator("#wrong-call")).to_be_hidden()
        page.set_viewport_size({"width": 1280, "height": 1900})
        page.goto(f"{address}/set-up")
        expect(page.locator("#health")).to_contain_text("last match: 1 of 1.")
        expect(page.locator("#health")).to_contain_text("All four are in view")
        check(page, "set-up")
        tap(page, "Pair a manager's phone")
        phone = visit(PHONE, f"{address}/set-up", **FROM_THE_WIFI)
        phone.get_by_label("Manager's code").fill(page.locator("dialog .pairing-code").text_content())
        tap(phone, "Become a manager")
        tap(phone, "Use a phone")
        expect(phone.locator("#phone-code img")).to_be_visible()
        check(phone, "set-up-phone")
        for each in (page, phone):
            each.close()


def test_an_upload_with_a_long_lead_in_is_shown_where_play_begins(visit, tmp_path):  # noqa: F811
    with H264Writer(video := Path(tmp_path, "Late start.mp4")) as writer:
        for time_s in range(0, 660, 20):
            writer.add(time_s, np.full_like(first_frame().bgr, 60 + time_s // 20))
        for frame in first_seconds(6.4):
            writer.add(660 + frame.time_s, frame.bgr)
    with club_with_reports(tmp_path / "data") as pub, pub.served() as address:
        page = visit(PHONE, f"{address}/replay/")
        page.locator("#files").set_input_files(video)
        tap(page, "Score it")
        expect(page.locator("#videos")).to_contain_text(
            "first 10 minutes of Late start.mp4. If one is there, show when"
        )
        check(page, "upload-no-board")
        tap(page, "Show it the board")
        expect(page.get_by_role("slider")).to_have_attribute("max", "665")
        page.get_by_role("slider").fill("660")
        page.get_by_text("Mark the pockets by hand").click(force=True)
        tap(page, "Score it from here")
        expect(page.locator(".toast")).to_contain_text("is not on a pocket")
        page.errors.clear()
        picture, size = page.locator(".ringed img").bounding_box(), first_frame().grey.shape[::-1]
        pockets = json.loads(DEMO_VIDEO.with_suffix(".json").read_text())["pockets"]
        page.locator(".toast").click()
        for ring, (x, y) in zip(page.locator(".pocket").all(), np.divide(pockets, size), strict=True):
            ring.hover()
            page.mouse.down()
            page.mouse.move(picture["x"] + x * picture["width"], picture["y"] + y * picture["height"])
            page.mouse.up()
        check(page, "upload-help")
        tap(page, "Score it from here")
        expect(page.get_by_role("link", name="Open")).to_be_visible()
        (upload,) = Uploads(tmp_path / "data").all()
        assert np.abs(np.subtract(upload.record.pockets_px, pockets)).max() < 6
        (stroke,) = pub.client().get(f"/replay/videos/{upload.folder.name}/match.json").json["strokes"]
        assert stroke["time"] == pytest.approx(663.1, abs=0.3)
        page.close()
