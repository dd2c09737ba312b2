"""The camera's page in Chromium, on loopback: poor Wi-Fi, sleep, the lens, and a second phone."""

import pytest
from playwright.sync_api import expect

from carromcam.live.loop import score_table
from carromcam.live.rig.rig import Rig
from tests.dashboard.chromium import FROM_THE_WIFI, PATIENCE_MS, PHONE, Visit, chromium, close_pages
from tests.dashboard.tables import Pub
from tests.dashboard.test_putting_right_in_browser import check
from tests.first_run.filming import as_camera, write_film
from tests.waiting import wait_until

pytestmark = pytest.mark.system

# As on Android. This one's exposure is said to be what it is not, so that locking it darkens the picture.
LENS = """
window.asked = [];
const modes = ["manual", "continuous"], draw = CanvasRenderingContext2D.prototype.drawImage;
MediaStreamTrack.prototype.getCapabilities = () => ({ focusMode: modes, exposureMode: modes });
MediaStreamTrack.prototype.getSettings = () => ({ focusDistance: 1.5, exposureTime: 10 });
MediaStreamTrack.prototype.applyConstraints = async ({ advanced }) => asked.push(...advanced);
CanvasRenderingContext2D.prototype.drawImage = function (...words) {
    this.filter = asked.at(-1)?.exposureMode === "manual" ? "brightness(0.6)" : "none";
    draw.apply(this, words);
};
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    expect.set_options(timeout=PATIENCE_MS)
    with chromium(*as_camera(write_film(tmp_path_factory.mktemp("film") / "rack.mjpeg", 0, 0, 2))) as browser:
        yield browser


@pytest.fixture
def pub(tmp_path, browser):
    with Pub(tmp_path, Rig(tmp_path, "browser")) as pub, pub.served() as pub.address, pub.tables.scoring(score_table):
        yield pub
        close_pages(browser)


def opened(browser, pub, script="", **options):
    page = Visit(browser, PHONE, **options).page
    page.add_init_script(script)
    page.goto(f"{pub.address}/camera")
    return page


def test_on_poor_wifi_the_pictures_shrink_and_stay_fresh_and_then_grow_again(browser, pub, monkeypatch):
    page, batches, receive = opened(browser, pub), [], pub.rig.phone.receive
    monkeypatch.setattr(pub.rig.phone, "receive", lambda *sent: batches.append(sent[2]) or receive(*sent))
    expect(page.locator("#view polygon")).to_be_visible()
    size, wifi = pub.rig.picture().grey.shape, page.context.new_cdp_session(page)

    def carry(bytes_a_second):
        limits = {"uploadThroughput": bytes_a_second, "downloadThroughput": -1, "latency": 0, "offline": False}
        wifi.send("Network.emulateNetworkConditions", limits)

    wifi.send("Network.enable")
    carry(300_000)
    expect(page.locator("#sending")).to_contain_text("The Wi-Fi is slow")
    batches.clear()
    wait_until(lambda: len(batches) > 25 and max(map(len, batches[-5:])) < 150_000)
    assert max(batch.count(b"\xff\xd8\xff") for batch in batches) <= 13  # No more than 0.4 s ever waits.
    assert (pub.rig.picture().grey.shape, pub.table.board is not None, pub.table.view.sheet.rows) == (size, True, ())
    check(page, "camera-upright")
    carry(-1)
    expect(page.locator("#sending")).not_to_contain_text("slow")
    assert pub.table.view.sheet.rows == ()


def test_it_locks_what_does_no_harm_shows_the_battery_and_opens_the_camera_again_after_sleep(browser, pub):
    page = opened(browser, pub, LENS + "navigator.getBattery = async () => ({ level: 0.17, charging: false });")
    expect(page.locator("#lens")).to_have_text("Locked: focus.")
    assert page.evaluate("asked") == [
        {"focusMode": "manual", "focusDistance": 1.5},
        {"exposureMode": "manual", "exposureTime": 10},
        {"exposureMode": "continuous"},
    ]
    expect(page.locator("#battery")).to_have_text("Battery: 17%, not charging. Plug the phone in.")
    assert pub.client().get("/api/equipment").json["battery"] == {"percent": 17, "charging": False}
    page.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
    stopped_s = pub.rig.picture().time_s
    wait_until(lambda: pub.rig.picture().time_s > stopped_s + 3)


def test_a_second_phone_types_the_code_and_the_first_stops_until_it_is_asked(browser, pub):
    first = opened(browser, pub)
    expect(first.locator("#view polygon")).to_be_visible()
    second = opened(browser, pub, **FROM_THE_WIFI)
    second.get_by_label("Camera's code").fill(pub.client().get("/api/camera/invitation").json["code"])
    check(second, "camera-code")
    second.get_by_role("button", name="Use this phone").click()
    expect(first.locator("#trouble")).to_have_text("Another page is this table's camera now.")
    expect(second.locator("#view polygon")).to_be_visible()
    first.get_by_role("button", name="Use this camera").click()
    expect(second.locator("#trouble")).to_contain_text("Another page")
