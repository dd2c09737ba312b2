"""A player's page, and a drill that the camera marks, in Chromium."""

import pytest
from playwright.sync_api import expect

from carromcam.hardware.frame import Frame
from simulator.film.film import Film
from simulator.play.script import Script
from tests.dashboard.chromium import PHONE, TV
from tests.dashboard.tables import ONE, FilmRig, Pub
from tests.dashboard.test_putting_right_in_browser import check, tap
from tests.dashboard.test_season import with_a_weak_cut

pytestmark = pytest.mark.system
ATTEMPTS = ("made", "missed", "misplaced", "made", "made", "missed", "made", "made", "missed", "made", "made")


@pytest.fixture
def pub(tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        yield pub


def test_a_players_page_names_the_weakest_kind_plays_an_example_and_makes_a_drill_of_it(pub, address, visit):
    with_a_weak_cut(pub)
    page = visit((PHONE[0], 3000), f"{address}/club#player={ONE}")
    expect(page.locator("main")).to_contain_text("Strongest: straight. Weakest: cut.")
    expect(page.locator(".trend").first.locator(".own circle")).to_have_count(4)
    check(page, "season")
    page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    page.get_by_role("button", name="Missed").last.click()
    expect(page.locator("svg.example .piece").first).to_be_visible()
    check(page, "example")
    tap(page, "Make a drill of it")
    expect(page.locator("#score")).to_contain_text("Missed stroke")
    check(page, "own-drill")
    expect(visit(PHONE, address).locator("#print .print > g")).to_have_count(4)  # The base lines, with no camera.


def test_the_camera_sets_and_marks_a_drill_on_a_simulated_film(pub, address, visit):
    film = Film(Script(18, ATTEMPTS, drill="short-pot", plain=True, fps=24))
    frames = (Frame.from_bgr(n / 24, film.frame(n / 24)[0]) for n in range(int(24 * film.game.table.now_s) + 24))

    def watch_until(words):
        for frame in frames:
            pub.table.watch(frame)
            pub.table.tick()
            if words in pub.view()["last"]["ruling"]:
                return

    phone, tv = visit(PHONE, f"{address}/control"), visit(TV, address)
    tap(phone, "Drills")
    phone.get_by_label("Your name, to keep your rounds").fill(ONE)
    check(phone, "drills")
    tap(phone, "1. Short pot")
    expect(tv.locator("#last")).to_contain_text("Put a coin on the ring.")
    check(tv, "drill-set-up")
    watch_until("Ready: play")
    expect(tv.locator("#last")).to_contain_text("Ready: play")
    check(tv, "drill-ready")
    watch_until("of 10 made")
    assert pub.desk.practice.steps == tuple(it == "made" for it in ATTEMPTS if it != "misplaced")
    expect(tv.locator("#last")).to_contain_text("7 of 10 made.")
    check(tv, "drill-over")
    phone.goto(f"{address}/club#player={ONE}")
    expect(phone.locator("li", has_text="Short pot")).to_contain_text("7 of 10")
