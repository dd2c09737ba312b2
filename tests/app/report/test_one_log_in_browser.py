"""Correcting an upload and adding it to the history, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from carromcam.scoring.log.events import Amend, Delete, SetUp
from carromcam.scoring.rules.settings import CLUB, HOME, with_settings
from carromcam.scoring.text.names import shooter
from carromcam.scoring.text.notation import read_play
from tests.app.report.club import own_store, uploaded
from tests.dashboard.chromium import chromium
from tests.dashboard.tables import AWKWARD, ONE, TWO
from tests.scoring.filmed import filmed, game

pytestmark = pytest.mark.system
expect.set_options(timeout=20_000)

GAME = game("uploaded")
ONE_BOARD = with_settings(CLUB, {"board_limit": 1})


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, pub):
    with pub.served() as address:
        page, troubles = browser.new_page(base_url=address, viewport={"width": 390, "height": 844}), []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        yield page
        page.close()
    assert troubles == []


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def add(pub, match, client=None):
    url = uploaded(pub, match, client)
    pub.client().post(f"{url}matches/0/history", json={})
    return url, pub.store.match(match.id)


def test_a_save_is_refused_after_a_change_under_club_and_counts_once_if_its_answer_is_lost(pub, page):
    url, match = add(pub, filmed(GAME[:6]))
    page.goto(url)
    tap(page, "Add a missed stroke here")
    pub.client().post(f"/api/matches/{match.id}/log", json={"do": "set_up", "players": [ONE, TWO]})
    tap(page, "Save")
    expect(page.locator("dialog .notice")).to_contain_text("Somebody has changed this match")
    expect(page.locator("#scoreline")).to_contain_text(ONE)
    assert len(match.sheet.rows) == 6

    def lose_the_answer(route):
        answer = route.fetch()
        route.fulfill(response=answer) if route.request.post_data_json.get("preview") else route.abort()

    page.route("**/matches/0", lose_the_answer, times=2)
    tap(page, "Save")
    expect(page.locator("dialog .notice")).to_contain_text("does not answer")
    tap(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)
    assert len(match.sheet.rows) == 7
    tap(page, "Undo the added stroke 2: nothing")
    tap(page, "Undo the change of names or rules")
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()
    assert len(match.sheet.rows) == 6


def test_a_change_of_the_result_is_asked_about_first(pub, page):
    url, match = add(pub, filmed(GAME, rules=ONE_BOARD, players=AWKWARD[:2]))
    page.goto(url)
    expect(page.locator("#scoreline")).to_contain_text("House rules")
    tap(page, "Names and rules")
    page.locator("dialog select").first.select_option("club")
    tap(page, "Save")
    asked = page.get_by_role("dialog", name="Change the result?")
    expect(asked).to_contain_text("unfinished")
    tap(asked, "Cancel")
    assert match.state.winner
    tap(page, "Save")
    tap(asked, "Change the result")
    expect(page.locator("#scoreline")).to_contain_text("Unfinished")
    assert match.state.winner is None


def test_strokes_that_were_entered_by_hand_can_stay_with_who_played_them(pub, page):
    url, match = add(pub, filmed(GAME[:1]))
    for line in ("-", "-"):
        match.record(read_play(line), video_s=match.events[-1].video_s + 2)
    players = [shooter(row) for row in match.sheet.stroke_rows]
    page.goto(url)
    page.locator("#plays button").nth(1).click()
    tap(page, "Correct")
    tap(page, "It never happened")
    tap(page, "Keep them with who played them")
    expect(page.locator("#tools")).to_contain_text("Undo the removal of stroke 2")
    assert [shooter(row) for row in match.sheet.stroke_rows] == [players[0], players[2]]


def test_the_editor_offers_the_cameras_other_readings_and_keeps_the_seat(pub, page):
    url, match = add(pub, filmed(GAME[:1]))
    stroke = replace(read_play("white from_bottom"), alternatives=(read_play("black jumped_white jumped_white"),))
    match.record(Amend(match.sheet.rows[0].id, stroke))
    page.goto(url)
    tap(page, "Correct")
    tap(page, "Black + 2 jumped white")
    expect(page.get_by_role("radiogroup", name="White coins jumped").get_by_role("radio", name="2")).to_be_checked()
    tap(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)
    assert match.sheet.rows[0].play == read_play("black jumped_white jumped_white from_bottom")


def test_a_second_copy_is_asked_about_and_a_removed_match_is_brought_back(pub, page):
    shots = game("at home", rules=HOME)
    (url, first), copy = add(pub, filmed(shots, rules=HOME, players=(ONE, TWO))), filmed(shots[2:], seed=1)
    page.goto(uploaded(pub, copy))
    tap(page, "Add to the history")
    expect(page.get_by_role("dialog")).to_contain_text("won by Player")
    tap(page, "Leave it out")
    assert pub.store.match_ids() == [first.id]
    tap(page, "Add to the history")
    tap(page, "Count this one instead")
    expect(page.locator("#tools")).to_contain_text("In the history")
    assert first.removed
    page.goto(url)
    expect(page.locator(".team.won")).to_contain_text("Winner")
    tap(page, "Bring it back to the history")
    tap(page, "It is another game: add it")
    expect(page.locator("#tools")).to_contain_text("In the history")
    assert (first.removed, pub.store.match(copy.id).removed) == (False, False)


def test_changes_that_missed_the_history_can_be_made_or_forgotten(pub, page):
    url, match = add(pub, filmed(GAME[:6]))
    match.record(Delete(match.sheet.rows[-1].id))
    with own_store(pub, url) as store:
        store.match(match.id).record(SetUp(CLUB, True, AWKWARD))
        store.match(match.id).record(Amend(match.sheet.rows[1].id, read_play("striker")))
    page.goto(url)
    tap(page, "Make stroke 2 “striker”")
    expect(page.locator("#tools")).to_contain_text("Undo the correction of stroke 2")
    tap(page, "Forget them")
    tap(page.get_by_role("dialog"), "Forget them")
    expect(page.locator(".missed")).to_have_count(0)
    assert (match.sheet.rows[1].play.pocketed, match.sheet.set_up.players) == (("striker",), ())


def test_a_player_is_offered_only_what_they_may_do(pub, page):
    player = pub.player()
    own, (kept, _) = uploaded(pub, filmed(GAME[:4]), player, "Mine.mp4"), add(pub, filmed(GAME[4:9]), player)
    others = uploaded(pub, filmed(GAME[:4]), name="W" * 90)
    token = player.get_cookie(pub.access.cookie()).value
    page.set_extra_http_headers({"Via": "a proxy", "Authorization": f"Bearer {token}"})
    page.goto("/replay/")
    expect(page.locator("#videos li", has=page.get_by_role("button", name="Delete"))).to_contain_text(["Mine"])
    expect(page.get_by_role("button", name="Delete")).to_have_count(1)
    assert page.evaluate("videos.scrollWidth <= videos.clientWidth")
    expect(page.get_by_role("link", name="Become a manager")).to_be_visible()
    for url, offered in ((own, ["Names and rules", "Add a missed stroke here", "Undo"]), (kept, []), (others, [])):
        page.goto(url)
        page.locator("#plays button").last.click()
        expect(page.locator("#caption .number")).to_be_visible()
        expect(page.get_by_role("link", name="Become a manager")).to_be_visible()
        expect(page.locator("#tools button")).to_have_text(offered)
        expect(page.get_by_role("button", name="Correct", exact=True)).to_have_count(len(offered[:1]))
