"""The same by a phone, in Chromium."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from carromcam.scoring.rules.settings import ICF
from tests.dashboard.chromium import PHONE, TV, serious_findings
from tests.dashboard.tables import AWKWARD, FOUR, ONE, THREE, TWO
from tests.dashboard.test_putting_right import camera_of, plays, pocketed

pytestmark = pytest.mark.system
# As in Safari before 15.4.
NO_DIALOGS = """
    for (const name of ["showModal", "show", "close", "open", "returnValue"]) delete HTMLDialogElement.prototype[name];
    delete window.HTMLDialogElement;
"""


def tap(page, name):
    expect(page.locator("body")).not_to_have_class(re.compile("busy"))
    page.get_by_role("button", name=name).last.click()


def check(page, name):
    """With PICTURES set to a folder, a screenshot is kept there."""
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("PICTURES"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_the_form_shows_where_to_sit_and_follows_house_rules_that_are_saved_meanwhile(pub, address, visit):
    page = visit(PHONE, f"{address}/control")
    page.get_by_label("Doubles").check()
    for box, name in zip(page.get_by_placeholder("Name").all(), AWKWARD, strict=True):
        box.fill(name)
    expect(page.locator(".seating .right")).to_have_text(AWKWARD[1])
    pub.client().put("/api/rules/house", json={"rules": "club", "settings": {"target_points": 29}})
    expect(page.get_by_label("House")).to_be_checked()
    page.get_by_role("radio", name="B's partner").check()
    check(page, "seating")
    tap(page, "Start match")
    expect(page.locator("#pad")).to_be_visible()
    set_up = pub.desk.match.sheet.set_up
    assert (set_up.players, set_up.rules.target_points) == ((AWKWARD[3], *AWKWARD[:3]), 29)
    pub.play("concede_match A")
    page.goto(f"{address}/club")
    expect(page.locator(".results small")).to_contain_text("House rules")


def test_undo_names_what_it_takes_back(pub, address, visit):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "white")
    page = visit(PHONE, f"{address}/control")
    tap(page, "Wrong? Fix it")
    tap(page, "2 white")
    expect(page.locator("dialog")).to_have_count(0)
    bed.take("white").flick("bottom")
    expect(page.locator("#last")).to_contain_text("Stroke 2")
    tap(page, "Undo the correction of stroke 1")
    expect(page.get_by_role("button", name="Undo the camera's stroke 2")).to_be_enabled()
    page.mouse.wheel(0, 400)
    check(page, "undo")
    assert pocketed(pub) == ["white", ""]


def test_a_second_phone_is_asked_before_it_leaves_a_match_and_the_first_is_told(pub, address, visit):
    old = pub.start(*AWKWARD).play("white").desk.match
    first, second = (visit(PHONE, f"{address}/control") for _ in range(2))
    tap(second, "New match")
    tap(second, "Rematch")
    expect(second.get_by_role("heading", name="Leave the match in play?")).to_be_visible()
    check(second, "leave")
    assert pub.desk.match is old
    tap(second, "Start the new match")
    expect(first.get_by_role("heading", name="A match was left unfinished")).to_be_visible()
    check(first, "left")
    tap(first, "Go back to that match")
    expect(second.locator("#last")).to_contain_text("Stroke 1")
    assert pub.desk.match is old


def test_new_players_say_so_with_one_tap(pub, address, visit):
    camera_of(pub.start(ONE, TWO)).flick("bottom", "white").flick("bottom").lay().flick("top", "white")
    tv, page = visit(TV, address), visit(PHONE, f"{address}/control")
    expect(tv.locator("body")).to_contain_text("New players?")
    expect(page.locator("#questions")).to_contain_text("Have new players come?")
    check(tv, "new-players-tv")
    check(page, "new-players")
    tap(page, "New players")
    expect(page.locator("#score")).to_contain_text("Side A")
    assert pocketed(pub) == ["white"]


def test_a_past_match_is_given_its_result_removed_and_brought_back(pub, address, visit):
    past = pub.start(*AWKWARD).win_board("A").play("concede_match A").desk.match
    live = pub.start(THREE, FOUR).play("white").desk.match
    page = visit(PHONE, f"{address}/club#match={past.id}")
    tap(page, "Undo the call “concede match”")
    expect(page.locator("dialog")).to_contain_text("This changes the result")
    check(page, "result")
    assert past.state.winner == "B"
    tap(page, "Change the result")
    expect(page.get_by_role("button", name="Resume at the table")).to_be_visible()
    check(page, "past")
    tap(page, "Calls, or end it")
    check(page, "calls")
    tap(page, "End as it stands")
    tap(page, "Change the result")
    expect(page.locator(".score")).to_contain_text("Winner")
    assert (past.state.winner, len(live.sheet.rows)) == ("A", 1)
    tap(page, "Remove this match")
    tap(page, "Remove it")
    expect(page.locator(".score")).to_contain_text("Removed")
    page.goto(f"{address}/club#removed")
    page.locator(".results a").click()
    tap(page, "Bring it back")
    expect(page.get_by_role("button", name="Remove this match")).to_be_visible()
    assert not past.removed


def test_an_unfinished_match_is_resumed_from_the_club(pub, address, visit):
    old = pub.start(ONE, TWO).play("white").desk.match
    pub.start(THREE, FOUR).play("black")
    page = visit(PHONE, f"{address}/club#match={old.id}")
    tap(page, "Resume at the table")
    tap(page, "Resume this one")
    expect(page.locator("#score")).to_contain_text(ONE)


def test_a_correction_by_hand_offers_to_keep_later_strokes_with_who_played_them(pub, address, visit):
    pub.start(ONE, TWO).play("white", "white", "-")
    page = visit(PHONE, f"{address}/control")
    tap(page, "Every stroke")
    tap(page, "Change stroke 1")
    page.locator("dialog .picks").get_by_role("button", name="Nothing").click()
    expect(page.locator("dialog")).to_contain_text(f"Stroke 2 would go to {TWO}")
    check(page, "turns")
    tap(page, "Keep them with who played them")
    expect(page.locator("dialog")).to_have_count(0)
    assert [play["by"] for play in plays(pub) if play["by"]] == [ONE] * 3


def test_a_stroke_is_corrected_in_a_browser_that_has_no_dialogs(pub, address, visit):
    pub.start(ONE, TWO).play("white")
    page = visit(PHONE)
    page.add_init_script(NO_DIALOGS)
    page.goto(f"{address}/control")
    tap(page, "Wrong? Fix it")
    expect(page.locator("dialog + .backdrop")).to_be_visible()
    tap(page, "2 white")
    expect(page.locator("dialog, .backdrop, ._dialog_overlay")).to_have_count(0)
    assert pub.desk.match.sheet.rows[0].play.pocketed == ("white", "white")


def test_the_tv_names_a_home_games_winner_and_asks_for_the_toss(pub, address, visit):
    tv = visit(TV, address)
    pub.start(*AWKWARD, rules="home").play("white", "queen white", "white " * 7)
    expect(tv.locator(".side").first).to_contain_text("Winner")
    expect(tv.locator("#moment")).to_be_empty()
    check(tv, "home")
    pub.start(ONE, TWO, rules=replace(ICF, board_limit=2)).play("forfeit A", "forfeit B")
    expect(tv.locator("#last")).to_contain_text("toss")
    tap(page := visit(PHONE, f"{address}/control"), f"{TWO} to break")
    expect(page.locator("#questions")).to_be_empty()
    assert pub.desk.match.state.board.turn == "B"


def test_the_first_runs_link_asks_for_names_though_a_test_stroke_was_played(pub, address, visit):
    pub.start().play("white")
    page = visit(PHONE, f"{address}/control#new-match")
    expect(page.locator("dialog form.new-match")).to_be_visible()
    assert page.url == f"{address}/control"
