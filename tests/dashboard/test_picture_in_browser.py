"""The switch between the drawing and the camera's picture."""

from itertools import combinations

import cv2
import pytest
from playwright.sync_api import expect

from carromcam.dashboard.table import CameraStatus, EquipmentHealth
from carromcam.hardware.cameras import camera
from carromcam.hardware.frame import Frame
from carromcam.scoring.rules.settings import ICF, with_settings
from tests.dashboard.chromium import FROM_THE_WIFI, PHONE, SPILT, TV, serious_findings
from tests.dashboard.tables import AWKWARD, MOVED, ONE, TWO, FilmRig, Pub, first_frame, plain_frame
from tests.waiting import wait_until

pytestmark = pytest.mark.system
# The grey in the middle of the picture, to the nearest ten because of JPEG; null where nothing is drawn.
GREY = """(canvas) => {
    if (!canvas.width) return null;
    const [grey, , , alpha] = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return alpha ? 10 * Math.round(grey / 10) : null;
}"""


@pytest.fixture
def pub(tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        pub.start(ONE, TWO).table.watch(plain_frame(0, 200))
        yield pub


def expect_view(page, *parts):
    for part in sorted(("table", "picture", "lobby", "feed"), key=lambda part: part not in parts):
        expect(page.locator(f"#{part}")).to_be_visible(visible=part in parts)


def expect_grey(page, grey):
    wait_until(lambda: page.locator("#picture canvas").evaluate(GREY) == grey)


def pictures_asked_for(page):
    asked = []
    page.on("request", lambda request: "live.jpg" in request.url and asked.append(request.url))
    return asked


def test_a_screen_switches_by_button_key_and_address_and_remembers(pub, visit, address):
    tv = visit(TV)
    asked = pictures_asked_for(tv)
    tv.goto(f"{address}/?view=nonsense")
    expect(tv.locator("#view")).to_have_text("View: drawing")
    expect_view(tv, "table")
    assert asked == []
    tv.get_by_role("button", name="View: drawing").press("Enter")
    expect_view(tv, "picture")
    expect_grey(tv, 200)
    pub.table.watch(plain_frame(0.1, 60))
    expect_grey(tv, 60)
    tv.keyboard.press("v")
    tv.goto(address)
    expect_view(tv, "table", "picture")
    expect_grey(tv, 60)
    assert serious_findings(tv) == []
    tv.goto(f"{address}/?view=camera")
    expect_view(tv, "picture")
    expect_view(visit(TV, address), "table")


@pytest.mark.parametrize(
    "look_away",
    [
        lambda page: page.keyboard.press("v"),
        lambda page: page.evaluate("Object.defineProperty(document, 'hidden', { value: true }) && 0"),
    ],
    ids=["switched off", "tab hidden"],
)
def test_a_screen_that_is_not_looking_stops_asking(pub, visit, address, look_away):
    page, witness = (visit(TV, f"{address}/?view=both") for _ in range(2))
    expect_grey(page, 200)
    look_away(page)
    asked = pictures_asked_for(page)
    for grey in range(1, 9):
        pub.table.watch(plain_frame(grey / 30, 20 * grey))
        expect_grey(witness, 20 * grey)
    assert len(asked) <= 1  # One may have been on its way.


def test_an_unpaired_screen_has_only_the_drawing(pub, visit, address):
    page = visit(TV, **FROM_THE_WIFI)
    asked = pictures_asked_for(page)
    with page.expect_response("**/api/pairing"):
        page.goto(f"{address}/?view=camera")
    expect_view(page, "table")
    page.keyboard.press("v")
    expect(page.locator("#view")).to_be_hidden()
    assert asked == []
    page.request.post(f"{address}/api/pairing", data={"code": pub.access.pairing.code()})
    page.reload()
    expect_view(page, "picture")
    expect_grey(page, 200)
    pub.client().delete("/api/phones")
    expect_view(page, "table")
    expect_grey(page, None)
    assert "401" in page.errors.pop()


def test_the_picture_goes_with_the_camera_and_stays_when_a_file_ends(pub, visit, address):
    page = visit(PHONE, f"{address}/?view=camera")
    expect_grey(page, 200)
    pub.rig.health = camera.CameraState.LOST
    pub.table.tick()
    expect(page.locator("#no-picture")).to_contain_text("Camera lost")
    expect(page.locator("#no-picture")).to_be_visible()
    expect_grey(page, None)
    pub.rig.health = camera.CameraState.ENDED
    pub.table.watch(plain_frame(0.1, 60))
    pub.table.finish()
    expect(page.locator("#camera")).to_have_text("Video ended")
    expect_grey(page, 60)
    pub.show(health=EquipmentHealth(CameraStatus.NONE)).play("-")
    expect_view(page, "feed")
    expect(page.locator("#view")).to_be_hidden()


def test_between_matches_a_switch_shows_the_board_for_a_while(pub, visit, address):
    pub.play("white", "concede_match B")
    page = visit(TV)
    page.clock.install()
    page.goto(address)
    expect(page.locator("#view")).to_be_visible()
    expect_view(page, "lobby")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 600"))
    page.keyboard.press("v")
    expect_view(page, "picture")
    page.clock.fast_forward(10_000)
    expect_view(page, "lobby")


def test_the_demos_view_wins_over_a_remembered_one_and_leaves_it_alone(visit, tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none"), opening_view="both") as pub, pub.served() as address:
        page = visit(TV, f"{address}/overlay")
        page.evaluate("localStorage.setItem('view', 'camera')")
        page.goto(address)
        expect_view(page, "table", "picture")
        page.keyboard.press("v")
        page.reload()
        expect(page.locator("#view")).to_have_text("View: drawing")
        assert page.evaluate("localStorage.getItem('view')") == "camera"
        page.close()


def test_both_fit_every_screen_with_awkward_names_and_a_portrait_picture(pub, visit, address):
    pub.start(*AWKWARD, rules=with_settings(ICF, {"time_limit_minutes": 30})).win_board().play("white from_bottom")
    pub.play("queen", "white black striker foul jumped_black off_baseline")
    pub.table.watch(Frame.from_bgr(5, cv2.rotate(first_frame().bgr, cv2.ROTATE_90_CLOCKWISE)))
    pub.show(reminders=(MOVED,))
    page = visit(TV, f"{address}/?view=both")
    expect(page.locator("#picture canvas")).to_be_visible()
    for width, height in [(1280, 721), (3840, 2160), (1024, 768), (844, 390), PHONE]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(SPILT) == [], (width, height)
        boxes = [page.locator(f"#{part}").bounding_box() for part in ("sides", "standing", "last", "bed", "picture")]
        assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == [], (width, height)


def overlap(one, other):
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 1
        for at, size in (("x", "width"), ("y", "height"))
    )
