"""The logo, the picture from above, and the overlay's parts."""

from itertools import islice
from urllib.request import urlopen

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from carromcam.hardware.frame import Frame
from carromcam.scoring.rules.settings import ICF
from carromcam.scoring.terms import Source
from tests.app.report.club import club_with_reports
from tests.dashboard.chromium import close_pages
from tests.dashboard.drawn_strokes import attempts, evidence
from tests.dashboard.manager import Manager
from tests.dashboard.tables import BED, ONE, STRANGER, TWO, FilmRig, Pub, first_frame
from tests.dashboard.test_putting_right_in_browser import check

LOGO = cv2.imencode(".png", np.full((60, 120, 3), (40, 120, 220), np.uint8))[1].tobytes()


def keep_logo(client, content=LOGO):
    return client.put("/api/logo", data=content, content_type="application/octet-stream")


def test_a_manager_keeps_a_logo_that_is_a_picture_and_nothing_else(pub):
    assert keep_logo(pub.player()).status_code == 403
    assert "not a PNG" in keep_logo(pub.client(), b"<svg onload='alert(1)'/>").json["error"]
    keep_logo(pub.client())
    shown = pub.client(STRANGER).get("/api/logo")
    assert (shown.data, shown.mimetype) == (LOGO, "image/png")
    pub.client().delete("/api/logo")
    assert pub.client(STRANGER).get("/api/logo").status_code == 204


def pictures(stream):
    while line := stream.readline():
        if line.startswith(b"Content-Length"):
            stream.readline()
            yield cv2.imdecode(np.frombuffer(stream.read(int(line.split()[1])), np.uint8), cv2.IMREAD_COLOR)


def test_the_picture_from_above_streams_to_whoever_has_its_key_until_that_is_replaced(tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub, pub.served() as address:
        bgr = first_frame().bgr
        for number in range(40):
            pub.table.watch(Frame.from_bgr(number / 30, cv2.add(bgr, (number % 2,) * 3)))
        attempts(pub.start(ONE, TWO).play("white"), "cut", made=1)
        key = pub.client().post("/api/overhead/key", json={}).json["key"]
        url = f"{address}/api/overhead.mjpg?key={key}"
        with urlopen(url) as plain, urlopen(f"{url}&paths=1") as marked:
            bare, with_paths = next(pictures(plain)), next(pictures(marked))
            assert (bare.shape, bare.std() > 20) == ((720, 720, 3), True)
            assert 500 < np.count_nonzero(cv2.absdiff(bare, with_paths).max(axis=2) > 40) < 20_000
            as_a_phone = pub.client(STRANGER).get("/api/rules", headers={"Authorization": f"Bearer {key}"})
            pub.client().post("/api/overhead/key", json={})
            assert (as_a_phone.status_code, len(list(islice(pictures(plain), 50))) < 50) == (401, True)
        assert pub.client(STRANGER).get(f"/api/overhead.mjpg?key={key}").status_code == 401


@pytest.mark.system
def test_each_part_of_the_overlay_is_switched_by_its_address(tmp_path, visit, browser):
    with club_with_reports(tmp_path) as pub, pub.served() as address:
        keep_logo(pub.client())
        Manager(pub.client(), (ONE, TWO), pub.venue.follow, rules=ICF.name, system="knock_out").do("pair", "start")
        pub.show(bed=BED).play("white")
        parts = ("title", "round", "logo", "clocks", "queen", "ruling", "board", "replay")
        full, bare = (
            visit((1920, 1080), f"{address}/overlay?{'&'.join(f'{part}={on}' for part in parts)}") for on in (1, 0)
        )
        for page in (full, bare):
            expect(page.locator("#rows")).to_contain_text(ONE)
        pub.client().post(f"/api/tournaments/{pub.venue.director.on_show()}", json={"do": "start_countdown"})
        pub.venue.follow()
        pub.play("queen from_bottom", evidence=evidence("straight"), source=Source.CAMERA)
        expect(full.locator("#drawing figcaption")).to_be_visible()
        expect(full.locator("#event-name")).to_have_text("Night · Final")
        for part in ("#logo", "#event-name", "#game-clock", ".pending", "#ruling", "#drawing"):
            expect(full.locator(part)).to_be_visible()
            expect(bare.locator(part)).to_be_hidden()
        check(full, "overlay")
        close_pages(browser)


@pytest.mark.system
def test_a_word_that_switches_the_title_on_is_not_shown_as_the_title(pub, address, visit):
    Manager(pub.client(), (ONE, TWO), pub.venue.follow, system="knock_out").do("pair", "start")
    page = visit((1920, 1080), f"{address}/overlay?title=on&round=true")
    expect(page.locator("#event-name")).to_have_text("Night · Final")
