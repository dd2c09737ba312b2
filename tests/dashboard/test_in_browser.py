from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from dashboard import updates
from dashboard.server import listen, serving
from dashboard.table import CameraStatus
from tests.dashboard.chromium import chromium
from tests.dashboard.tables import BED, EVIDENCE, TypedTable

pytestmark = pytest.mark.system
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.errors, page.requests_made = [], []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.requests_made.append(request.url))
    yield page
    page.close()


@contextmanager
def watching(page, table):
    listener = listen(0, lan=False)
    port = listener.getsockname()[1]
    with serving(table, listener):
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator(".side")).to_have_count(2)
        yield port
        assert page.errors == []
        assert {url.split("/")[2] for url in page.requests_made} == {f"127.0.0.1:{port}"}


def test_the_page_follows_the_match_by_itself(page):
    table = TypedTable().show(camera=CameraStatus.LOOKING, bed=None)
    with watching(page, table):
        expect(page.locator("#camera")).to_have_text("Looking for the board")
        table.show(camera=CameraStatus.WATCHING, bed=BED).play("white from_bottom doubtful", evidence=EVIDENCE)
        expect(page.locator("#ruling")).to_have_text("A pockets. A plays again.")
        expect(page.locator("#doubt")).to_be_visible()
        expect(page.locator(".side.lit")).to_contain_text("To play from the bottom")
        expect(page.locator(".side.lit .disc.white")).to_have_count(8)
        expect(page.locator(".piece")).to_have_count(4)
        expect(page.locator(".trail")).to_have_count(2)
        table.show(bed=BED._replace(pieces=BED.pieces[:1])).win_board()
        expect(page.locator(".score")).to_have_text(["12", "0"])
        expect(page.locator(".piece")).to_have_count(1)
        expect(page.locator("#doubt")).to_be_hidden()
        assert sum(url.endswith("/") for url in page.requests_made) == 1


def test_a_page_with_no_stream_polls(page, monkeypatch):
    monkeypatch.setattr(updates, "MAX_STREAMS", 0)
    with watching(page, table := TypedTable()):
        table.play("queen")
        expect(page.locator("#queen")).to_contain_text("A must cover")


def test_a_lost_server_shows_and_a_restarted_one_is_found(page):
    with watching(page, TypedTable()) as port:
        expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator("#stale")).to_be_visible()
    with serving(TypedTable().win_board(), listen(port, lan=False)):
        expect(page.locator(".score")).to_have_text(["12", "0"])
        expect(page.locator("#stale")).to_be_hidden()


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    with watching(page, TypedTable().play("- doubtful", evidence={"doubts": [markup]}).show(reminders=(markup,))):
        expect(page.locator("#reminders li")).to_have_text(markup)
        expect(page.locator("#doubt span")).to_have_text(markup)


@pytest.mark.parametrize("font", [None, "monospace"], ids=["own font", "wide font"])
def test_a_crowded_page_fits_every_screen(page, font):
    table = TypedTable("icf", doubles=True).play("white from_bottom", "queen")
    table.play("white black striker foul jumped_black off_baseline doubtful", evidence=EVIDENCE)
    reminders = (
        "Still to go back inside the centre circle, off the red spot: 2 white coins.",
        "Moved by hand: the queen.",
    )
    with watching(page, table.show(reminders=reminders, camera=CameraStatus.LOOKING)):
        page.evaluate("font => document.body.style.fontFamily = font", font)
        for width, height in [(1280, 721), (3840, 2160), (1024, 768), (390, 844), (844, 390)]:
            page.set_viewport_size({"width": width, "height": height})
            spilt = page.evaluate(
                """async () => {
                    await new Promise(requestAnimationFrame);
                    return [...document.querySelectorAll("html, header, .side, .fits, #standing, #last")]
                        .filter((box) => box.scrollWidth > box.clientWidth + 1
                            || (innerWidth > innerHeight && box.scrollHeight > box.clientHeight * 1.04))
                        .map((box) => box.id || box.className || box.tagName);
                }"""
            )
            assert spilt == [], (width, height)
