"""A whole club night in Chromium, against a real `live` that is killed in mid-round."""

import re
import signal

import pytest
from playwright.sync_api import expect

from carromcam.sample_videos import SAMPLES
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, TV
from tests.dashboard.test_putting_right_in_browser import check, tap
from tests.tournaments.sol import assert_same_standings, loaded_by_sol
from tests.waiting import PATIENCE_S

pytestmark = pytest.mark.system
NAMES = [f"Player {letter}" for letter in "ABCDEFGHIJKLMN"]


def settle(page, fixture, score):
    """Enters a card on the manager's page."""
    expect(page.locator("body")).not_to_have_class(re.compile("busy"))
    fixture.click()
    for box, points in zip(page.get_by_role("spinbutton").all(), score, strict=True):
        box.fill(str(points))
    tap(page, re.compile("(Enter|Correct) the result"))
    expect(page.locator("dialog")).to_have_count(0)


def begin(page, title):
    tap(page, f"Pair: {title}")
    tap(page, f"Start: {title}")
    expect(page.get_by_role("button", name=f"Start: {title}")).to_have_count(0)


def enter_cards(page, title):
    unplayed = page.get_by_role("region", name=title, exact=True).locator(".waiting, .playing")
    for left in range(unplayed.count(), 0, -1):
        settle(page, unplayed.last, (left, 0) if left % 2 else (0, left + 3))
        expect(unplayed).to_have_count(left - 1)


def test_fourteen_players_five_swiss_rounds_and_a_knock_out(start, visit, tmp_path):
    words = ("live", "--data", tmp_path / "data", "--no-browser")
    live = start(*words, "--camera", "none", "--port", 0)
    live.get("/api/state")
    address = f"http://127.0.0.1:{live.port}"
    page = visit(PHONE, f"{address}/set-up")
    for number in (2, 3, 4):
        tap(page, "Add a table")
        expect(page.locator("#tables li")).to_have_count(number)
    page.get_by_label("Most boards in a game").fill("1")  # The sample video is of one board.
    tap(page, "Save house rules")
    expect(page.locator(".toast")).to_contain_text("Saved")
    page.get_by_role("link", name="Club", exact=True).click()
    page.get_by_role("link", name="Tournaments").click()
    tap(page, "New tournament")
    page.get_by_label("Its name").fill("Club night")
    page.get_by_label("Then a knock-out of").fill("8")
    page.get_by_label("House").check()
    tap(page, "Create it")
    tap(page, "Import a list")
    listed = "\r\n".join(["Name;Paid", *(f"{name};yes" for name in NAMES)]).encode("utf-8-sig")
    page.get_by_label("Or choose a CSV").set_input_files({"name": "club.csv", "mimeType": "text/csv", "buffer": listed})
    tap(page, "Add those that are ticked")
    tap(page, "Check everybody in")
    begin(page, "Round 1")
    tap(page, "Start the countdown")
    url = f"/api/tournaments/{page.url.partition('#id=')[2]}"
    wall = visit(TV, f"{address}/wall", **FROM_THE_WIFI)
    expect(wall.locator(".tile .who")).to_have_count(8)
    expect(wall.locator("#tournament .fixture.waiting")).to_have_count(3)

    at_table = visit(PHONE, f"{address}/control?table=2")
    at_table.get_by_label("Each board").check()
    for question, place in (("Who won?", 1), ("Coins that the loser had left", 3), ("Who covered the queen?", 1)):
        at_table.get_by_role("group", name=question).get_by_role("button").nth(place).click()
    expect(page.locator(".fixture.played")).to_have_count(1)
    before = live.get(url)

    live.end(signal.SIGKILL)
    port, live = live.port, start(*words, "--camera", SAMPLES / "whole-board.mp4", "--port", live.port)
    after = live.get(url)
    assert (live.port, after["standings"], after["countdown"]) == (port, before["standings"], before["countdown"])
    filmed = page.locator(".fixture", has_text=after["rounds"][0]["fixtures"][0]["names"][0]).first
    expect(filmed).to_have_class(re.compile("played"), timeout=1000 * PATIENCE_S)
    assert live.get(url)["rounds"][0]["fixtures"][0]["score"] == [1, 0]
    for each in (page, wall, at_table):
        each.errors[:] = [error for error in each.errors if "net::ERR_" not in error]  # Of the restart.
    enter_cards(page, "Round 1")

    begin(page, "Round 2")
    paired = live.get(url)["rounds"][1]
    page.get_by_text("Round 1", exact=True).click()
    settle(page, page.locator("details .fixture").first, (0, 5))
    expect(wall.locator("#outdated")).to_contain_text("changed after the pairing of Round 2, which stands")
    assert [it["names"] for it in live.get(url)["rounds"][1]["fixtures"]] == [it["names"] for it in paired["fixtures"]]
    enter_cards(page, "Round 2")

    begin(page, "Round 3")
    page.get_by_text("Entrants", exact=True).click()
    tap(page, f"Withdraw: {NAMES[3]}")
    tap(page, "Withdraw them")
    expect(page.locator(".fixture.walkover")).to_have_count(1)
    check(page, "night-phone"), check(wall, "night-wall")
    enter_cards(page, "Round 3")
    for title in ("Round 4", "Round 5", "Quarter-finals", "Semi-finals", "Final"):
        begin(page, title)
        enter_cards(page, title)
    tap(page, "Finish the tournament")

    shown = live.get(url)
    expect(wall.locator("#champion")).to_have_text(f"Champion: {shown['rounds'][-1]['fixtures'][0]['names'][0]}")
    swiss = [frozenset(it["names"]) for each in shown["rounds"][:5] for it in each["fixtures"]]
    assert len(swiss) == len(set(swiss)) == 35
    best = [line["name"] for line in shown["standings"][0]["lines"] if not line["withdrawn"]][:8]
    assert sorted(name for it in shown["rounds"][5]["fixtures"] for name in it["names"]) == sorted(best)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export for SoL").click()
    download.value.save_as(tmp_path / "night.sol")
    ((league, knock_out),) = loaded_by_sol(tmp_path / "night.sol")
    assert_same_standings(league, shown["standings"][0]["lines"])
    assert knock_out["order"][0] == shown["champion"].lower()
    check(wall, "night-champion")
