"""The score card, in a real browser."""

import pytest

from carromcam.dashboard.report.pages import Report
from carromcam.dashboard.report.segments import Segment, on_one_segment
from carromcam.scoring.log.match import MatchLog
from tests.dashboard.chromium import chromium
from tests.scoring.table import go_on

pytestmark = pytest.mark.system

PLAYERS = (
    "Venkatanarasimha Rajuvaripeta Senior",
    "Venkatanarasimha Rajuvaripeta Junior",
    "W" * 100,
    "عبد الرحمن بن محمد بن خلدون الحضرمي",
)
A4_PX = 794


def test_long_names_are_whole_and_fit_the_paper(tmp_path):
    match = go_on(
        MatchLog.start(doubles=True, players=PLAYERS), "- | - | white | striker | - | forfeit A | concede_match A"
    )
    (tmp_path / "page").mkdir()
    for name, make in Report("Final", [on_one_segment(match.sheet, Segment(None))]).files().items():
        (tmp_path / name).write_text(make(), "utf-8")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": A4_PX, "height": 1123})
        page.goto((tmp_path / "card.html").as_uri())
        for part in (".score", ".halves section:first-child", ".halves section:last-child", ".signed", ".strokes"):
            assert [name for name in PLAYERS if name not in page.inner_text(part)] == []
        spilt = "[...document.querySelectorAll('html, main *')].filter((box) => box.scrollWidth > box.clientWidth + 1)"
        assert page.evaluate(f"{spilt}.map((box) => box.outerHTML)") == []
