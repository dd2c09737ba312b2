"""The pages of a club night in Chromium, with awkward names and in doubles."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, SPILT, TV, close_pages
from tests.dashboard.manager import Manager
from tests.dashboard.tables import AWKWARD, ONE, THREE, TWO, Pub
from tests.dashboard.test_putting_right_in_browser import check, tap

pytestmark = pytest.mark.system
LONG = [*AWKWARD, *(f"A player with quite a long name, number {number}" for number in range(12))]


@pytest.fixture
def pub(tmp_path, browser):
    with Pub(tmp_path, tables=3) as pub, pub.served() as pub.address:
        yield pub
        close_pages(browser)


def printed(page, name):
    check(page, name)
    page.pdf(path=Path(folder, f"{name}.pdf") if (folder := os.environ.get("PICTURES")) else None, format="A4")


def test_a_tournament_of_doubles_on_the_wall_on_a_phone_and_on_paper(pub, visit):
    manager = Manager(pub.client(), LONG, doubles=True, rules="icf", system="round_robin", groups=2, knock_out_size=4)
    its_id = manager.play_round().do("pair", "start", "start_countdown").shown["id"]
    wall, phone = visit(TV, f"{pub.address}/wall"), visit(PHONE, f"{pub.address}/tournaments#id={its_id}")
    expect(wall.locator(".countdown")).to_contain_text("44:")
    seen = set()
    for number in range(int(wall.locator("#page-title").text_content().split()[-1])):
        check(wall, f"wall-{number}")
        assert wall.evaluate(
            "(it => it.scrollHeight <= it.clientHeight + 1)(document.querySelector('#tournament-page'))"
        )
        seen |= set(wall.locator("#tournament-page bdi").all_text_contents())
        wall.locator("#page-title").click()
    assert seen >= {it["name"] for it in manager.shown["entrants"]}
    check(visit(PHONE, f"{pub.address}/wall"), "wall-phone")
    check(phone, "tournament")
    phone.locator(".fixture.playing").first.click()
    check(phone, "settle")
    paper = visit(TV, f"{pub.address}/print#cards={its_id}")
    expect(paper.locator(".paper-card")).to_have_count(4)
    printed(paper, "cards")
    for fixture in manager.fixtures:
        manager.card(fixture, (3, 25), (25, 0), (9, 25))
    manager.play_round().play_round().do("pair", "start")
    expect(wall.locator("#page-title")).to_contain_text("Final")
    wall.locator("#page-title").click()
    check(wall, "bracket")
    onlooker = visit(TV, f"{pub.address}/tournaments#id={its_id}", **FROM_THE_WIFI)
    expect(onlooker.locator(".bracket .fixture")).to_have_count(3)
    expect(onlooker.get_by_role("button")).to_have_count(0)
    check(onlooker, "tournament-wide")
    paper.goto(f"{pub.address}/print#results={its_id}")
    expect(paper.locator(".standings")).to_have_count(2)
    printed(paper, "results")


def test_a_label_opens_its_own_table(pub, visit):
    paper = visit(TV, f"{pub.address}/print#labels")
    expect(paper.locator(".label")).to_have_count(3)
    printed(paper, "labels")
    pub.at(2).start(ONE, TWO)
    phone = visit(PHONE, f"{pub.address}/control#label={pub.access.pairing.label(2)}", **FROM_THE_WIFI)
    tap(phone, "Nothing")
    expect(phone.locator("#last")).to_contain_text("Stroke 1")
    expect(phone.locator("#which-table")).to_contain_text("Scoring Table 2")
    expect(phone.locator("#which-table select")).to_have_count(0)
    assert (pub.desk.match, len(pub.at(2).desk.match.sheet.rows)) == (None, 1)
    wall = visit(TV, f"{pub.address}/wall")
    wall.locator(".tile", has_text=ONE).click()
    expect(wall.locator("#heading")).to_contain_text("Table 2")


def test_a_misspelt_name_is_offered_the_right_one_and_can_be_merged_while_the_ladder_follows(pub, visit):
    for winner in (ONE, "Playr One"):
        pub.start(winner, AWKWARD[0]).play("result A=25 B=3").venue.follow()
    ladder, page = visit(PHONE, f"{pub.address}/club"), visit(PHONE, f"{pub.address}/club#players")
    rows = ladder.get_by_role("region", name="Ladder").locator("tbody .who")
    expect(rows).to_have_count(3)
    tap(page, "Change: Playr One")
    page.get_by_label("Is the same person as").select_option(label=ONE)
    check(page, "player")
    tap(page, "Merge")
    expect(rows).to_have_count(2)
    check(page, "roster"), check(ladder, "ladder")
    tap(page, "Undo: Merged")
    expect(rows).to_have_count(3)
    tap(page, "Import a list")
    page.get_by_label("Paste the names").fill("\n".join(["One Player", THREE, THREE, *AWKWARD]))
    tap(page, "Read the list")
    expect(page.locator("dialog")).to_contain_text(f"New, but like {ONE}")
    check(page, "import")
    page.get_by_label("One Player").uncheck()
    tap(page, "Add those")
    expect(page.get_by_role("region", name="Players").locator("li")).to_have_count(7)
    tap(page, "Start a season")
    page.get_by_label("Its name").fill("Spring")
    tap(page, "Start it")
    expect(rows).to_have_count(0)
    ladder.get_by_label("Season").select_option("")
    expect(rows).to_have_count(3)
    page.goto(f"{pub.address}/control")
    page.get_by_placeholder("Name").first.fill("Plaier Tree")
    tap(page, THREE)
    expect(page.get_by_placeholder("Name").first).to_have_value(THREE)
    check(page, "new-match")
    page.goto(f"{pub.address}/tournaments")
    tap(page, "New tournament")
    expect(page.get_by_label("Swiss rounds")).to_be_visible()
    check(page, "plan")


def test_people_join_a_queue_from_their_phones(pub, visit):
    pub.venue.set_number_of_tables(1), pub.venue.follow()
    set_up, tv = visit(PHONE, f"{pub.address}/set-up"), visit(TV, pub.address)
    set_up.get_by_role("radiogroup", name="Winner stays on").get_by_label("Singles").check()
    check(set_up, "set-up-tables")
    phone = visit(PHONE, f"{pub.address}/control#code={pub.access.pairing.code()}", **FROM_THE_WIFI)
    for name in AWKWARD[::-1]:
        tap(phone, "Join the queue")
        phone.get_by_label("Your name").fill(name)
        tap(phone, "Join")
        expect(phone.locator("dialog")).to_have_count(0)
    expect(tv.locator("#sides")).to_contain_text(AWKWARD[2])
    expect(tv.locator("#queue")).to_contain_text(f"{AWKWARD[0][:20]}WWW…")
    phone.locator("#queue").scroll_into_view_if_needed()
    check(phone, "queue"), check(tv, "queue-tv")
    assert tv.evaluate(SPILT) == []
    tap(phone, f"Not here: {AWKWARD[2]}")
    expect(tv.locator("#sides")).to_contain_text(AWKWARD[1])
    tap(phone, f"Leave: {AWKWARD[0]}")
    expect(tv.locator("#queue")).to_contain_text("join the queue")
