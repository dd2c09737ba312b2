"""The report in a real browser: from disk, and in the dashboard."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from carromcam.dashboard.report.pages import script_calling, value_in
from carromcam.hardware.video.reader import Video
from carromcam.vision.geometry import POCKET_NAMES
from tests.app.report.club import play_recorded
from tests.app.report.forms import END_S, FLICK_S, SAMPLE, SIZE_PX, START_S, STROKE, TRUTH, pictures, unevenly, write
from tests.dashboard.chromium import chromium
from tests.dashboard.tables import ONE, TWO
from tests.waiting import PATIENCE_S, wait_until

pytestmark = pytest.mark.system
expect.set_options(timeout=20_000)

# Once the picture, the clock and the overlay all show the moment that the video is at.
SETTLED = """() => video.played.length && video.paused && !video.seeking && document.querySelector("#overlay .piece")
    && Math.abs(scrub.value - clock.textContent.split(":").reduce((sum, part) => 60 * sum + +part, 0)) < 0.075"""
CENTRES = """(selector) => [...document.querySelectorAll(selector)].map((shape) => {
    const [it, all] = [shape, video].map((element) => element.getBoundingClientRect());
    return [(it.x + it.width / 2 - all.x) / all.width, (it.y + it.height / 2 - all.y) / all.height];
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """It fails on any error, and on any request to another host."""
    page, troubles = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on(
        "console", lambda said: said.type == "error" and "status of 400" not in said.text and troubles.append(said.text)
    )
    near = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(near) or troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []


def watch_last_stroke(page):
    page.locator("#plays button").last.click()
    wait_until(lambda: page.evaluate(SETTLED), patience_s=60)


def open_edited(page, report, edit):
    data = value_in((report / "page/data.js").read_text())
    edit(data["matches"][0])
    (report / "page/data.js").write_text(script_calling("report", data))
    page.goto((report / "index.html").as_uri())


def on_screen(page):
    """The video's pixels as the browser shows them."""
    page.locator("#overlay").evaluate("(it) => (it.style.visibility = 'hidden')")
    picture = cv2.imdecode(np.frombuffer(page.locator("#video").screenshot(), np.uint8), cv2.IMREAD_COLOR)
    page.locator("#overlay").evaluate("(it) => (it.style.visibility = '')")
    return cv2.resize(picture, SIZE_PX, interpolation=cv2.INTER_AREA)


def assert_overlay_is_on_the_pieces(page, *, printed=1, hidden=0):
    """Every coin has its ring. With no whole set to count, the tracker may take one other thing for a coin."""
    picture = on_screen(page)

    def places(selector):
        return np.array(page.evaluate(CENTRES, f"#overlay {selector}")) * SIZE_PX - 0.5

    coins = places(".piece:is(.white, .black) > :first-child")
    bed = cv2.medianBlur(picture, 61)[*coins.mean(axis=0).astype(int)[::-1]]
    contrasts = [cv2.getRectSubPix(picture, (5, 5), place.tolist()).mean(axis=(0, 1)) - bed for place in coins]
    played = TRUTH["strokes"][: TRUTH["strokes"].index(STROKE) + 1]
    on_bed = 18 - sum(len(stroke["pocketed"]) for stroke in played)
    ringed = sum((blue > 25 and red > 0) or red < -100 for blue, _, red in contrasts)  # On white, or on black.
    assert on_bed - hidden <= ringed <= on_bed
    assert len(contrasts) - ringed <= printed
    with Video(SAMPLE) as video:
        scale = SIZE_PX[0] / next(video).grey.shape[1]
    pocket = np.array(TRUTH["pockets"][POCKET_NAMES.index(STROKE["pocket_events"][0]["pocket"])]) * scale
    assert places(".drop") == pytest.approx(pocket[None], abs=4)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {"turn": 90, "first_s": 7.5, "sound": "aac"}),
        ("a.mkv", {"codec": "libx265", "layout": "yuv420p10le", "hdr": "hlg", "turn": -90}),
        ("a.ts", {"first_s": 1000.0}),
    ],
    ids=["rotated", "not playable as it came", "another container"],
)
def test_a_click_shows_the_stroke_and_each_step_the_next_frame(carromcam, page, name, options):
    timed = unevenly(pictures())
    carromcam("analyse", write(Path(name), timed, **options), "--out", "a #1 report")
    page.goto(Path("a #1 report/index.html").absolute().as_uri())
    watch_last_stroke(page)
    expect(page.locator("#caption .disc")).to_have_attribute("aria-label", STROKE["pocketed"][0])
    assert_overlay_is_on_the_pieces(page)
    first = next(number for number, (time_s, _) in enumerate(timed) if time_s > FLICK_S + 0.05)
    page.locator("#scrub").evaluate(
        "(it, time) => { it.value = time; it.dispatchEvent(new Event('input')); }", timed[first][0]
    )
    for number, key in ((first, "."), (first + 1, "."), (first + 2, "."), (first + 3, ","), (first + 2, ",")):
        expect(page.locator("#clock")).to_have_text(f"0:{int(round(timed[number][0], 3) * 100 + 1e-6) / 100:05.2f}")
        picture = on_screen(page)
        assert np.argmin([(cv2.absdiff(picture, bgr) > 45).sum() for _, bgr in timed]) == number
        page.keyboard.press(key)


def test_keys_filters_and_slow_motion_on_a_stretch_of_a_video(carromcam, page):
    number = TRUTH["strokes"].index(STROKE) + 1
    names = ("--player", "<b>One</b>", "--player", TWO)
    carromcam("analyse", SAMPLE, "--start", TRUTH["strokes"][0]["time"] - 2, "--end", END_S, "--out", "out", *names)
    page.goto(Path("out/index.html").absolute().as_uri())
    expect(page.locator(".team.A bdi")).to_have_text("<b>One</b>")
    watch_last_stroke(page)
    assert float(page.locator("#scrub").input_value()) > START_S + FLICK_S
    assert_overlay_is_on_the_pieces(page, printed=0)
    page.keyboard.press("s")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#caption .number")).to_have_text(str(number - 1))
    assert page.evaluate("video.playbackRate") == 0.5
    page.locator("#filters").get_by_role("button", name="Best").click()
    scoring = [str(n) for n, stroke in enumerate(TRUTH["strokes"][:number], 1) if stroke["pocketed"]]
    expect(page.locator("#plays .number")).to_have_text(scoring)


def test_the_arrows_pass_over_a_call_unless_it_is_listed_without_its_stroke(page, report):
    def edit(match):
        call, stroke = match["plays"]
        match["plays"] = [call, stroke | {"doubt": None}]

    open_edited(page, report, edit)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    assert page.locator("#caption .number").text_content() == "1"
    page.locator("#filters").get_by_role("button", name="Doubt").click()
    expect(page.locator("#plays button").first).to_contain_text("middle of a board")
    expect(page.locator("#plays button")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#caption")).to_contain_text("middle of a board")


def test_a_long_match_is_built_as_it_comes_into_view(page, report):
    def edit(match):
        match["plays"] = [match["plays"][-1] | {"id": number, "number": number} for number in range(1, 101)]

    page.set_viewport_size({"width": 1280, "height": 600})
    open_edited(page, report, edit)
    rows = page.locator("#plays .number")
    assert (0 < rows.count() < 50, page.locator("#chart .line").count()) == (True, 0)
    wait_until(lambda: page.evaluate("plays.scrollTop = plays.scrollHeight") and rows.count() >= 100, patience_s=60)
    expect(rows).to_have_text([str(number) for number in range(1, 101)])
    for section, drawing in (("#figures", ".map"), ("#course", ".line")):
        page.locator(section).scroll_into_view_if_needed()
        expect(page.locator(f"{section} {drawing}")).to_have_count(2)


def test_a_report_without_its_video_is_still_drawn(browser, report):
    (report / "video.mp4").unlink()
    page = browser.new_page()
    page.goto((report / "index.html").as_uri())
    expect(page.locator("#no-video")).to_be_visible()
    page.locator("#plays button").last.click()
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    expect(page.locator("#board .drop")).to_have_count(1)
    page.close()


def test_from_an_upload_to_the_history(pub, page, clip):
    with pub.served() as address:
        page.goto(f"{address}/replay/")
        page.locator("#files").set_input_files(clip)
        page.get_by_role("button", name="Score it").click()
        page.get_by_role("link", name="Open").click(timeout=PATIENCE_S * 1000)
        watch_last_stroke(page)
        assert_overlay_is_on_the_pieces(page)
        page.get_by_role("button", name="Names and rules").click()
        page.get_by_label("Side A, who").fill(ONE)
        page.get_by_label("Side B", exact=True).fill(TWO)
        page.locator("dialog select").first.select_option("icf")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#scoreline")).to_contain_text("ICF laws")
        page.get_by_role("button", name="Correct").click()
        page.get_by_text("Jumped off the board").click()
        for how in ("Pocketed", "Jumped"):
            page.get_by_role("group", name=how, exact=True).get_by_label("Striker").check()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("dialog .notice")).to_contain_text("only one striker")
        page.get_by_role("group", name="Jumped", exact=True).get_by_label("Striker").uncheck()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#caption")).to_contain_text("Striker pocketed")
        page.get_by_role("button", name="Add to the history").click()
        expect(page.locator("#tools")).to_contain_text("In the history")
    (match_id,) = pub.store.match_ids()
    sheet = pub.store.match(match_id).sheet
    assert (sheet.set_up.players, sheet.rows[-1].play.pocketed) == ((ONE, TWO), (*STROKE["pocketed"], "striker"))


def test_a_recorded_live_match_has_the_same_view_and_the_tv_replays_its_last_stroke(pub, page):
    match = play_recorded(pub)
    with pub.served() as address:
        page.goto(f"{address}/replay/matches/{match.id}/")
        watch_last_stroke(page)
        # Only the log is drawn, which lacks a coin that lies beside the shooter's hand as the clip begins.
        assert_overlay_is_on_the_pieces(page, printed=0, hidden=1)
        page.goto(address)
        page.wait_for_selector("#replay:not([hidden])", state="attached")
        for paired in (True, False):
            page.set_extra_http_headers({} if paired else {"Via": "a proxy"})
            page.keyboard.press("r")
            page.wait_for_selector(".last-stroke .drop", state="attached")
            assert page.locator(".last-stroke video").count() == paired
            expect(page.locator(".last-stroke")).to_have_count(0)
        page.goto("about:blank")
