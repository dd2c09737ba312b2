import re

import pytest
from playwright.sync_api import expect

from carromcam.hall.collector import SWEEP_S
from carromcam.hall.topics import topic_of
from carromcam.scoring.rules.settings import CLUB, with_settings
from tests.app.hall.scenes import open_table
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, TV, close_pages, serious_findings
from tests.dashboard.tables import AWKWARD, BED, EVIDENCE, ONE, TWO, WATCHING

pytestmark = pytest.mark.system
# What does not fit its box or the screen, and how high the smallest score is.
LAYOUT = """async () => {
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const wide = (box) => box.scrollWidth > box.clientWidth + 1;
    const fixed = (box) => innerWidth > innerHeight && box.matches("html, #tiles");
    const tall = (box) => fixed(box) && box.scrollHeight > box.clientHeight + 1;
    const boxes = [...document.querySelectorAll("html, header, #tiles, .top, .side")];
    const sizes = [...document.querySelectorAll(".score")].map((score) => parseFloat(getComputedStyle(score).fontSize));
    return [boxes.filter((box) => wide(box) || tall(box)).map((box) => box.outerHTML.slice(0, 80)), Math.min(...sizes)];
}"""


@pytest.fixture
def hall(evening, browser):
    hall = evening.hall()
    with hall.served() as hall.address:
        yield hall
        close_pages(browser)


def test_the_wall_fits_one_four_and_thirty_two_tables(evening, hall, visit):
    wall, opened = visit(TV, hall.address), 0
    expect(wall.locator("#empty")).to_be_visible()
    for count, score_px in ((1, 150), (4, 70), (32, 30)):
        for number in range(opened + 1, count + 1):
            open_table(evening, number)
        opened = count
        evening.settle(SWEEP_S)
        expect(wall.locator(".tile h2")).to_have_text([f"Table {number}" for number in range(1, count + 1)])
        spilt, smallest_px = wall.evaluate(LAYOUT)
        assert (spilt, smallest_px >= score_px) == ([], True), smallest_px
        assert serious_findings(wall) == []
    expect(wall.locator(".offline h2")).to_have_text(["Table 5", "Table 25"])
    expect(wall.locator(".needy .mark")).to_have_text(["Doubtful call"] * 2 + ["Camera lost", "Doubtful call"])
    expect(wall.locator("#ladder li").first).to_be_visible()
    phone = visit(PHONE, hall.address, **FROM_THE_WIFI)
    expect(phone.locator(".tile")).to_have_count(32)
    assert (phone.evaluate(LAYOUT)[0], phone.locator(".forget").count(), serious_findings(phone)) == ([], 0, [])


def test_a_volunteer_opens_a_table_and_the_club_and_forgets_a_table(evening, hall, visit):
    name = "<i>a/b</i> & #1+"
    pub = evening.table(name).start(ONE, TWO).win_match().start(*AWKWARD)
    evening.settle(SWEEP_S)
    page = visit(TV, hall.address)
    expect(page.locator(".tile h2")).to_have_text(name)
    assert page.evaluate(LAYOUT)[0] == []
    page.locator(".tile").click()
    expect(page.locator("#heading li").first).to_have_text(name)
    pub.show(health=WATCHING, bed=BED).play("white from_bottom", evidence=EVIDENCE), evening.settle(1)
    expect(page.locator(".piece")).to_have_count(4)
    expect(page.locator(".trail")).to_have_count(2)
    page.mouse.move(9, 9)
    expect(page.locator("#tools a:visible")).to_have_text(["All tables", "Club"])
    page.goto(f"{page.url}&view=camera")
    expect(page.locator("#table")).to_be_visible()
    expect(page.locator("#view")).to_be_hidden()
    assert page.request.get(f"{hall.address}/api/equipment/live.jpg").status == 404
    assert serious_findings(page) == []

    page.locator("#tools a[href=club]").dispatch_event("click")
    page.locator(".results a").last.click()
    expect(page.get_by_role("region", name="Every stroke")).to_be_visible()
    expect(page.locator("main button, main a[href*=report]")).to_have_count(0)
    page.get_by_role("link", name="Wall").click()

    evening.publish(topic_of("x", "view"), b"<b>"), evening.cut(pub), evening.cut(hall)
    expect(page.locator("#notices")).to_contain_text("is not a JSON object")
    expect(page.locator("#lost")).to_have_text("Not live. The broker is gone.")
    assert serious_findings(page) == []
    evening.connect(hall)
    expect(page.locator("#lost")).to_be_hidden()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name=re.compile("^Forget")).click()
    expect(page.locator("#empty")).to_be_visible()
    assert hall.tables == {}


def test_the_history_shows_both_versions_of_a_match_and_the_hall_chooses_one(evening, hall, visit):
    pub = evening.table("1").start(*AWKWARD, rules=with_settings(CLUB, {"queen_points": 5}))
    evening.copy(pub.play("-"), "backup")
    pub.win_match("A"), evening.settle(), evening.cut(pub)
    evening.table("1", "backup").win_match("B"), evening.settle()
    page = visit(TV, f"{hall.address}/club")
    leader = page.get_by_role("region", name="Ladder").locator("tbody .who").first
    expect(page.locator(".results small")).to_have_text([re.compile("^Other version.*House"), re.compile("^(?!Other)")])
    expect(leader).to_have_text(AWKWARD[2])
    page.locator(".results a").first.click()
    expect(page.get_by_role("region", name="Other version")).to_be_visible()
    phone = visit(PHONE, page.url, **FROM_THE_WIFI)
    expect(phone.get_by_role("region", name="Other version")).to_contain_text("The hall's own computer")
    assert (phone.locator("main button").count(), serious_findings(page)) == (0, [])
    page.get_by_role("button", name="Count this version").click()
    expect(leader).to_have_text(AWKWARD[1])


def test_a_game_won_at_home_rules_is_on_the_ladder(evening, hall, visit):
    evening.table("1").start(ONE, TWO, rules="home").play("-", "concede_game A"), evening.settle()
    page = visit(PHONE, f"{hall.address}/club")
    expect(page.locator(".results .won")).to_have_text([TWO, "1"])
    expect(page.get_by_role("region", name="Ladder").locator("tbody .who")).to_have_text([TWO, ONE])
