"""The three ways to score by hand, on a phone in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from carromcam.scoring.text.notation import write_play
from tests.app.report.club import club_with_reports
from tests.dashboard.chromium import PHONE, SPILT, TV
from tests.dashboard.tables import AWKWARD, MOVED, ONE, TWO, WATCHING
from tests.dashboard.test_putting_right_in_browser import check, tap

pytestmark = pytest.mark.system
WON, COINS, QUEEN = "Who won?", "Coins that the loser had left", "Who covered the queen?"


@pytest.fixture
def pub(tmp_path):
    with club_with_reports(tmp_path) as pub:
        yield pub


def answer(page, *answers):
    """Each answer is a question, and the place of the button to tap."""
    for question, place in answers:
        expect(page.locator("body")).not_to_have_class(re.compile("busy"))
        page.get_by_role("group", name=question).last.get_by_role("button").nth(place).click()


def lines(pub):
    return [write_play(row.play) for row in pub.desk.match.sheet.rows]


def test_a_match_of_doubles_is_scored_in_all_three_ways(pub, address, visit):
    pub.start(*AWKWARD, rules="icf")
    tv, page = visit(TV, address), visit(PHONE, f"{address}/control")
    tap(page, "Nothing")
    expect(page.locator("#last")).to_contain_text("Stroke 1")
    check(page, "by-strokes")
    page.get_by_label("Each board").check()
    answer(page, (WON, 0), (WON, 1), (COINS, 4))
    check(page, "by-boards")
    answer(page, (QUEEN, 1))
    expect(page.locator("#pad h2")).to_have_text("Game 1, board 2")
    expect(page.locator("#pad [aria-pressed=true]")).to_have_count(0)
    expect(tv.locator("#last")).to_contain_text("the board with seven points")
    expect(tv.locator("#moment")).to_be_empty()
    check(tv, "by-boards-tv")
    assert tv.evaluate(SPILT) == []
    page.reload()
    tap(page, "It ended another way")
    answer(page, (WON, 0), ("Their points", 2))
    tap(page, "Undo the board won by")
    expect(page.locator("#pad h2")).to_have_text("Game 1, board 2")
    page.get_by_label("Final score").check()
    a, b = page.get_by_role("spinbutton").all()
    a.fill("25")
    b.fill("6")
    tap(page, "Enter the final score")
    expect(page.get_by_role("alert").last).to_contain_text("stands at 0\u20137 already")
    assert "400" in page.errors.pop()
    b.fill("13")
    pub.show(reminders=(MOVED,))
    expect(page.locator("#questions")).to_contain_text(MOVED.text)
    expect(b).to_be_focused()
    check(page, "by-result")
    tap(page, "Enter the final score")
    expect(page.locator("#pad h2")).to_have_text("Game 2")
    assert lines(pub) == ["-", "board B coins=4 queen=B", "result A=25 B=13"]
    expect(visit(PHONE, f"{address}/control").get_by_label("Each stroke")).to_be_checked()


def test_at_home_a_board_takes_one_tap_and_a_double_tap_counts_once(pub, address, visit):
    pub.start(ONE, TWO, rules="home")
    page = visit(PHONE, f"{address}/control")
    page.get_by_label("Each board").check()
    page.get_by_role("button", name=TWO, exact=True).dblclick()
    expect(page.locator("#pad h2")).to_have_text("Game 2")
    assert lines(pub) == ["board B"]


def test_a_board_is_entered_while_the_camera_watches(pub, address, visit):
    pub.start(ONE, TWO).play("white").show(health=WATCHING)
    tap(page := visit(PHONE, f"{address}/control"), "Enter a board or the final score")
    answer(page, (WON, 0), (COINS, 2), (QUEEN, 1))
    expect(page.locator("#last")).to_contain_text(f"{ONE} wins the board with two points")


def test_a_past_card_is_corrected_under_club(pub, address, visit):
    match = pub.start(ONE, TWO).play("board A 7", "board B 2", "result A=25 B=13").desk.match
    page = visit(PHONE, f"{address}/club#match={match.id}")
    tap(page, "Change whole board")
    expect(page.get_by_role("group", name=WON)).to_be_visible()
    check(page, "change-board")
    answer(page, (WON, 0), (COINS, 9), (QUEEN, 0))
    expect(page.locator(".plays").last).to_contain_text("Nine coins left")
    tap(page, "Change whole board")
    tap(page, "Add a board before it")
    expect(page.locator("dialog h2")).to_have_text("Before this whole board")
    answer(page, (WON, 1), (COINS, 1), (QUEEN, 0))
    tap(page, "Change the result")  # The final score can no longer be reached.
    expect(page.locator(".plays li")).to_have_count(4)
    tap(page, "Change final score")
    for box, points in zip((page.get_by_label(ONE), page.get_by_label(TWO)), ("12", "14"), strict=True):
        box.fill(points)
    tap(page, "Enter the final score")
    tap(page, "Change the result")
    expect(page.locator("dialog")).to_have_count(0)
    assert lines(pub) == ["board B coins=1 queen=A", "board A coins=9 queen=A", "board B 2", "result A=12 B=14"]


@pytest.mark.parametrize(
    ("plays", "bands"),
    [
        (["result A=25 B=13"], 1),
        (["white", "queen white", "board A 7", "board B 3", "white", "-", "black", "result A=25 B=13"], 2),
    ],
)
def test_the_report_draws_only_what_was_seen(pub, address, visit, plays, bands):
    match = pub.start(ONE, TWO).play(*plays).desk.match
    page = visit((1280, 2200), f"{address}/replay/matches/{match.id}/")
    expect(page.locator("#chart .band")).to_have_count(bands)
    expect(page.locator("#unseen")).to_be_visible()
    expect(page.locator("#head-to-head")).to_be_visible(visible=bands > 1)
    expect(page.locator("#scoreline li").last).to_have_text("25\u201313")
    check(page, f"report-{bands}")
    page.set_viewport_size({"width": 800, "height": 700})
    page.goto(f"{address}/replay/matches/{match.id}/card.html")
    check(page, f"card-{bands}")
