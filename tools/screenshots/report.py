"""Retakes the manual's pictures of the report, from a sample video uploaded to a real dashboard."""

import tempfile
from pathlib import Path

from tests.app.report.club import club_with_reports
from tests.app.report.forms import SAMPLE
from tests.dashboard.chromium import chromium
from tests.dashboard.tables import ONE, TWO
from tests.waiting import wait_until
from tools.paths import IMAGES

SCORING_MS = 1_200_000


def show_stroke(page, tag):
    page.locator("#plays button", has_text=tag).first.click()
    wait_until(lambda: page.evaluate("() => video.played.length && video.paused && !video.seeking"))
    page.mouse.move(0, 0)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        club_with_reports(Path(data)) as pub,
        pub.served() as address,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 820})
        page.goto(f"{address}/replay/")
        page.locator("#files").set_input_files(SAMPLE)
        page.get_by_role("button", name="Score it").click()
        page.get_by_role("link", name="Open").click(timeout=SCORING_MS)
        page.get_by_role("button", name="Names and rules").click()
        page.get_by_label("Side A, who").fill(ONE)
        page.get_by_label("Side B", exact=True).fill(TWO)
        page.get_by_role("button", name="Save").click()
        page.locator("#scoreline", has_text=ONE).wait_for()
        show_stroke(page, "Queen covered")
        page.get_by_role("button", name="Correct").click()
        page.screenshot(path=IMAGES / "report-correcting.png")
        page.get_by_role("button", name="Cancel").click()
        # Without the dashboard's own buttons, it is the page that `analyse --out` writes.
        page.evaluate("() => document.querySelectorAll('#tools, .extra').forEach((it) => it.remove())")
        for drawn_when_seen, drawing in (("#figures", ".map"), ("#course", ".line")):
            page.locator(drawn_when_seen).scroll_into_view_if_needed()
            page.wait_for_selector(f"{drawn_when_seen} {drawing}")
        page.evaluate("() => scrollTo(0, 0)")
        top, bottom = page.locator("#figures").bounding_box(), page.locator("#course").bounding_box()
        whole = {"x": 0, "width": 1440}
        page.screenshot(path=IMAGES / "report.png", clip=whole | {"y": 0, "height": top["y"]})
        statistics = whole | {"y": top["y"] - 14, "height": bottom["y"] + bottom["height"] - top["y"] + 28}
        page.screenshot(path=IMAGES / "report-statistics.png", full_page=True, clip=statistics)


if __name__ == "__main__":
    main()
