"""One stroke as a link and as a clip."""

from io import BytesIO
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from markupsafe import escape
from playwright.sync_api import expect

from carromcam.dashboard.report.clips import clip_of
from carromcam.dashboard.report.content import match_content_json
from carromcam.dashboard.report.segments import on_recordings
from carromcam.report.drawn_board import BED
from carromcam.scoring.terms import Source
from tests.app.report.club import play_recorded, uploaded
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, close_pages
from tests.dashboard.conftest import browser, visit  # noqa: F401
from tests.dashboard.drawn_strokes import attempts, evidence
from tests.dashboard.tables import ONE, STRANGER, TWO
from tests.dashboard.test_putting_right_in_browser import check

PLAYS = "(video) => video.currentTime > 0.3 && video.videoWidth === 720"


def pictures(content):
    with av.open(BytesIO(content)) as clip:
        return [(frame.time, frame.to_ndarray(format="bgr24")) for frame in clip.decode(video=0)]


def is_drawn(content):
    picture = pictures(content)[0][1]
    return np.mean(cv2.absdiff(picture, np.full_like(picture, BED)).max(axis=2) < 4) > 0.4


def test_a_paired_phones_clip_is_filmed_and_a_strangers_is_drawn(pub):
    match = play_recorded(pub)
    url = f"/replay/matches/{match.id}/stroke-{match.sheet.stroke_rows[0].id}.mp4"
    filmed, drawn = (client.get(url).data for client in (pub.player(), pub.client("192.0.2.7")))
    assert (is_drawn(filmed), is_drawn(drawn)) == (False, True)
    assert all(3 < pictures(it)[-1][0] < 8 and len(it) < 1_500_000 for it in (filmed, drawn))


def test_a_stroke_that_was_typed_has_no_clip(pub):
    match = pub.start(ONE, TWO).play("white").desk.match
    answer = pub.client().get(f"/replay/matches/{match.id}/stroke-{match.sheet.rows[0].id}.mp4")
    assert (answer.status_code, "did not see it" in answer.text) == (404, True)


def test_the_clip_of_a_games_first_stroke_starts_from_that_games_score(pub):
    pub.start(ONE, TWO, rules="icf").win_board("A")
    assert any(pub.desk.match.state.score)
    pub.play("concede_game B").play("-", evidence=evidence("cut", made=False), source=Source.CAMERA)
    sheet = pub.desk.match.sheet
    clip = clip_of(match_content_json(on_recordings(sheet, {})), sheet.rows[-1].id, Path)
    assert clip.score_before == (0, 0)


def test_an_uploads_clip_is_for_paired_phones(pub):
    match = attempts(pub.start(ONE, TWO).play("white"), "cut", made=1).desk.match
    url = f"{uploaded(pub, match)}stroke-{match.sheet.rows[1].id}.mp4"
    assert (is_drawn(pub.player().get(url).data), pub.client("192.0.2.7").get(url).status_code) == (True, 401)


def test_the_command_saves_a_clip_from_a_report_on_disk_and_replaces_no_file(carromcam, written_report, tmp_path):
    out = tmp_path / "stroke.mp4"
    assert carromcam("clip", written_report, 1, "--out", out).exit_code == 0
    assert not is_drawn(saved := out.read_bytes())
    for args, why in (
        ((written_report, 1), "another name"),
        ((written_report, 9), "only 1 stroke"),
        ((tmp_path, 1), "not a whole report"),
    ):
        assert why in carromcam("clip", *args, "--out", out).stderr
    assert out.read_bytes() == saved


@pytest.mark.system
def test_a_shared_link_gives_an_unpaired_viewer_the_drawing_and_a_clip_that_plays(pub, visit, browser):  # noqa: F811
    match = play_recorded(pub.start(ONE, TWO))
    with pub.served() as address:
        player = visit(PHONE, f"{address}/control")
        player.get_by_role("link", name="Share this stroke").click()
        player.wait_for_function("() => video.currentTime > 0.5")
        assert player.locator("#pictures").bounding_box()["width"] >= PHONE[0]
        check(player, "one-stroke")
        player.get_by_role("button", name="Share").click()
        link = player.locator("dialog input").input_value()
        assert link == f"{address}/replay/matches/{match.id}/?stroke={match.sheet.stroke_rows[0].id}"
        viewer, asked = visit(PHONE, **FROM_THE_WIFI), []
        viewer.on("request", lambda request: asked.append(request.url))
        viewer.goto(link)
        expect(viewer.locator("#caption")).to_contain_text("pockets")
        expect(viewer.locator("#stage.drawn")).to_be_visible()
        check(viewer, "one-stroke-drawn")
        for page in (player, viewer):
            page.set_viewport_size({"width": PHONE[1], "height": PHONE[0]})
            expect(page.locator("#pictures")).to_be_in_viewport(ratio=0.99)
            assert page.locator("#pictures").bounding_box()["height"] > 0.85 * PHONE[0]
        expect(viewer.locator("#caption")).to_be_in_viewport(ratio=0.99)
        check(viewer, "one-stroke-sideways")
        viewer.get_by_role("button", name="Share").click()
        viewer.wait_for_function(PLAYS, arg=viewer.locator("dialog video").element_handle())
        expect(viewer.get_by_role("button", name="Copy the link")).to_be_in_viewport(ratio=0.99)
        check(viewer, "share")
        assert not [url for url in asked if "/recordings/" in url]
        close_pages(browser)


@pytest.mark.system
def test_a_link_that_no_other_device_can_open_says_so(pub, visit, browser):  # noqa: F811
    match, pub.access.lan = attempts(pub.start(ONE, TWO).play("white"), "cut", made=1).desk.match, False
    with pub.served() as address:
        page = visit(PHONE, f"{address}/replay/matches/{match.id}/?stroke={match.sheet.rows[1].id}")
        page.get_by_role("button", name="Share").click()
        expect(page.locator("dialog[open]")).to_contain_text("only on this computer")
        close_pages(browser)


@pytest.mark.system
def test_a_deleted_video_says_that_it_is_gone(pub, visit, browser):  # noqa: F811
    url = uploaded(pub, pub.start(ONE, TWO).play("white").desk.match)
    pub.client().delete(url)
    with pub.served() as address:
        page = visit(PHONE, address + url)
        expect(page.locator("body")).to_contain_text("no such video")
        expect(page.locator("body")).not_to_contain_text("air")
        page.errors.clear()
        close_pages(browser)


def test_a_link_to_nothing_is_explained_to_a_stranger_on_a_page_and_to_a_program_as_json(pub):
    video = uploaded(pub, pub.start(ONE, TWO).play("white").desk.match)
    pub.client().delete(video)
    for url in (video, "/replay/matches/<b>gone/"):
        page = pub.client(STRANGER).get(url, headers={"Accept": "text/html,*/*;q=0.8"})
        words = pub.client(STRANGER).get(url, headers={"Accept": "*/*"}).json["error"]
        assert (page.status_code, page.mimetype) == (404, "text/html")
        assert escape(words) in page.text
        assert "pair" not in words.lower()
