"""Names in four scripts, short and long, in singles and doubles, on every page that shows any."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from carromcam.scoring.club import director
from tests.app.report.club import club_with_reports
from tests.dashboard.chromium import PHONE, TV
from tests.dashboard.manager import Manager
from tests.dashboard.tables import BED

pytestmark = pytest.mark.system
ILLEGIBLE = f"(own) => {{ {Path(__file__).with_name('legibility.js').read_text()} return illegible(own); }}"
A4, STREAM = (718, 1040), (1920, 1080)  # The first is within a printer's margins.
# What long names begin and end with, which is "player" and the like; and "first" to "fourth", which tell them apart.
SCRIPTS = {
    "latin": ("Wednesday Evening Championship Player", "Gyorgy Quigley Pygmy Jiggly", "of the Northern Riverside Club"),
    "tamil": (
        "விளையாட்டு வீரர் சுண்டாட்டக் குழு உறுப்பினர்",
        "முதலாமவர் இரண்டாமவர் மூன்றாமவர் நான்காமவர்",
        "வடக்கு ஆற்றங்கரை மன்றம்",
    ),
    "bengali": ("বুধবার সন্ধ্যার প্রতিযোগিতার খেলোয়াড়", "প্রথম দ্বিতীয় তৃতীয় চতুর্থ", "উত্তর নদীতীর ক্রীড়া সংঘের সদস্য"),
    "arabic": ("لاعب بطولة مساء الأربعاء للكيرم", "الأول الثاني الثالث الرابع", "من نادي ضفة النهر الشمالية الرياضي"),
}


@pytest.fixture
def pub(tmp_path, monkeypatch):
    monkeypatch.setattr(director, "RESULT_SHOWN_S", 3600)
    with club_with_reports(tmp_path) as pub:
        yield pub


@pytest.mark.parametrize("doubles", [False, True], ids=["singles", "doubles"])
@pytest.mark.parametrize("length", ["short", "long"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_every_name_can_be_read_and_told_from_the_others(pub, address, visit, script, length, doubles):
    before, telling, after = SCRIPTS[script]
    own = telling.split()[: 4 if doubles else 2]
    names = [f"{before} {word} {after}" if length == "long" else word for word in own]
    page, faults = visit(TV), {}

    def look(name, size, path, ready, words=own, media="screen"):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(media=media)
        if path is not None:
            page.goto("about:blank")
            page.goto(address + path)
        expect(page.locator(ready).first).to_be_visible()
        faults[name] = page.evaluate(ILLEGIBLE, words)
        if folder := os.environ.get("PICTURES"):
            page.screenshot(path=Path(folder, f"{name}-{script}-{length}-{len(own)}.png"))

    manager = Manager(pub.client(), names, pub.venue.follow, doubles=doubles, swiss_rounds=1).do("pair", "start")
    tournament, match = manager.url.rpartition("/")[2], pub.show(bed=BED).play("white", "striker").desk.match
    look("tv", TV, "/", ".side .fitted")
    look("tv-on-a-phone", PHONE, "/", ".side .fitted")
    look("wall", TV, "/wall", ".fitted")
    look("control", PHONE, "/control", "#score .fitted, #score bdi")
    look("cards", A4, f"/print#cards={tournament}", "table", media="print")
    look("overlay", STREAM, "/overlay?board=1", ".line")
    pub.play("black striker")
    look("overlay-ruling", STREAM, None, "#ruling")
    assert page.locator("#ruling").bounding_box()["height"] < 0.17 * STREAM[1]
    pub.win_match().venue.follow()
    look("overlay-won", STREAM, None, "#ruling.moment")
    banner = page.locator("#ruling").bounding_box()
    assert banner["width"] * banner["height"] < 0.06 * STREAM[0] * STREAM[1]
    look("tv-won", TV, "/", ".fitted", own[: len(own) // 2])
    look("wall-won", TV, "/wall", ".fitted")
    look("tournament", PHONE, f"/tournaments#id={tournament}", "table")
    look("results", A4, f"/print#results={tournament}", "table", media="print")
    look("club", PHONE, "/club", ".results li")
    look("roster", PHONE, "/club#players", "main li")
    look("player", PHONE, f"/club#player={names[0]}", ".measures", own[:1])
    look("match", PHONE, f"/club#match={match.id}", "main li")
    look("report", PHONE, f"/replay/matches/{match.id}/", "#plays button")
    look("report-wide", TV, None, "#plays button")
    look("card-on-a-phone", PHONE, f"/replay/matches/{match.id}/card.html", "table")
    look("card", A4, None, "table", media="print")
    manager.do("finish", "delete")
    with pub.desk.changing():
        pub.desk.clear_table()
    look("tv-waiting", TV, "/", "ol .fitted")
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("width: 3em; overflow: hidden; white-space: nowrap", "is cut by"),
        ("height: 1em; line-height: 0.6; overflow: hidden", "is cut by"),
        ("width: 1em; word-break: break-all", "is broken"),
        ("display: none", "is not shown"),
    ],
)
def test_the_check_finds_each_kind_of_fault(visit, style, fault):
    page = visit(PHONE)
    page.set_content(f"<p style='{style}'>மூன்றாமவர்</p>")
    assert fault in page.evaluate(ILLEGIBLE, ["மூன்றாமவர்"])[0]
