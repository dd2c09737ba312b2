import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from carromcam.dashboard.server import streams
from carromcam.dashboard.table import CameraStatus, EquipmentHealth
from carromcam.live.rig.rig import Rig
from carromcam.scoring.reminder import Concern, Reminder
from carromcam.scoring.rules.settings import ICF, with_settings
from tests.dashboard.chromium import FROM_THE_WIFI, HOLD_MOMENTS, PHONE, SPILT, TV, serious_findings
from tests.dashboard.tables import AWKWARD, BED, EVIDENCE, MOVED, ONE, THREE, TWO, WATCHING, Pub
from tests.hardware.peers import PretendArduino

pytestmark = pytest.mark.system
VOICES = """
    window.said = [];
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.getVoices = () => [{ lang: "en-GB", default: true }, { lang: "en-IN", localService: true }];
    speechSynthesis.speak = (words) => said.push(`${words.voice.lang}: ${words.text}`);
    navigator.wakeLock.request = async (kind) => (window.awake = kind);
"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).last


def test_the_tv_follows_the_table_speaks_when_asked_and_keeps_awake(pub, visit, address):
    tv = visit(TV)
    tv.add_init_script(VOICES)
    tv.goto(address)
    expect(tv.locator("#welcome")).to_be_visible()
    assert serious_findings(tv) == []
    pub.start(ONE, TWO, rules="icf").show(health=WATCHING, bed=BED).play("white from_bottom", evidence=EVIDENCE)
    expect(tv.locator(".piece")).to_have_count(4)
    expect(tv.locator(".trail")).to_have_count(2)
    expect(tv.locator(".side.lit .disc.white")).to_have_count(8)
    expect(tv.locator("#shot-clock")).to_have_text(re.compile(r"^(1[0-4]|\d)$"))
    tv.locator("#caller").dispatch_event("click")
    pub.play("striker")
    expect(tv.locator("#put-back")).to_contain_text(f"{TWO} puts one white coin")
    assert tv.evaluate("[awake, said[0], said[1].slice(0, 24), said.length]") == [
        *("screen", "en-IN: The caller is on.", "en-IN: Striker pocketed.", 2)
    ]
    tv.evaluate(HOLD_MOMENTS)
    pub.win_board()
    expect(tv.locator("#moment")).to_contain_text(f"Board won{TWO}+12 points")
    assert serious_findings(tv) == []


def test_a_page_with_no_stream_polls_and_the_overlay_is_clear(pub, visit, address, monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAMS", 0)
    pub.start(ONE, TWO)
    overlay = visit(TV, f"{address}/overlay")
    expect(overlay.locator(".line.lit")).to_contain_text(ONE)
    pub.play("-")
    expect(overlay.locator(".line.lit")).to_contain_text(TWO)
    alpha = cv2.imdecode(np.frombuffer(overlay.screenshot(omit_background=True), np.uint8), cv2.IMREAD_UNCHANGED)[
        ..., 3
    ]
    assert (alpha[:500].max(), alpha[650, 100]) == (0, 255)
    assert serious_findings(overlay) == []


def test_the_qr_code_pairs_a_phone_until_it_is_unpaired(pub, visit, address):
    tv = visit(TV, address)
    png = tv.locator("#invitation img").screenshot()
    link = cv2.QRCodeDetector().detectAndDecode(
        cv2.resize(cv2.imdecode(np.frombuffer(png, np.uint8), 0), None, fx=3, fy=3)
    )[0]
    assert link.endswith(f"/control#code={pub.access.pairing.code()}")
    phone = visit(PHONE, address, **FROM_THE_WIFI)
    expect(phone.locator("#invitation img")).to_be_visible()
    expect(phone.locator("#invitation span")).to_be_hidden()
    phone.goto(f"{address}/{link.rpartition('/')[2]}")
    expect(button(phone, "Start match")).to_be_visible()
    assert "code" not in phone.url
    tv.goto(f"{address}/set-up")
    button(tv, "Unpair").click()
    expect(button(tv, "Unpair")).to_be_hidden()
    button(phone, "Start match").click()
    expect(phone.get_by_label("Pairing code")).to_be_visible()
    assert (pub.desk.match, "401" in phone.errors.pop()) == (None, True)


def test_another_sites_page_can_neither_change_the_score_nor_frame_it(pub, visit, address):
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        page = visit(TV, f"http://127.0.0.1:{other.server_port}/")
        outcomes = page.evaluate(
            """async (src) => {
                const post = (how) => fetch(`${src}/api/matches`, { method: "POST", body: "{}", ...how });
                const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src }));
                const tries = await Promise.allSettled([
                    post({ mode: "no-cors" }),
                    post({ headers: { "Content-Type": "application/json" } }),
                    fetch(`${src}/api/pairing`),
                    new Promise((loaded) => (frame.onload = loaded)),
                ]);
                return tries.map((each) => each.status);
            }""",
            address,
        )
        other.shutdown()
    assert (outcomes[:3], pub.desk.match) == (["rejected"] * 3, None)
    assert page.frames[1].url.startswith("chrome-error:")
    page.errors.clear()


def test_a_double_tap_or_a_lost_answer_enters_one_stroke(pub, visit, address):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    pub.start(ONE, TWO)
    phone = visit(PHONE, f"{address}/control")
    button(phone, "White").dblclick()
    expect(phone.locator("#last h2")).to_contain_text("Stroke 1")
    phone.route("**/log", lose_the_answer, times=1)
    with phone.expect_response("**/log"):
        button(phone, "Black").click()
    assert [row.play.pocketed for row in pub.table.view.sheet.rows] == [("white",), ("black",)]
    assert "ERR_FAILED" in phone.errors.pop()


def test_every_sheet_of_the_phone_does_its_job(pub, visit, address):
    def through(*names, says):
        for name in names[:-1]:
            button(phone, name).click()
            expect(phone.locator("dialog")).to_be_visible()
            assert serious_findings(phone) == []
        button(phone, names[-1]).click()
        expect(phone.locator("main")).to_contain_text(says)

    pub.start(ONE, TWO).play("white off_baseline")
    phone = visit(PHONE, f"{address}/control")
    through("It is a foul", says=f"Foul by {ONE}")
    button(phone, "Something else").click()
    phone.get_by_role("radiogroup", name="Black coins pocketed").get_by_role("radio", name="3").check()
    through("Enter: 3 black", says="6 black")
    through(
        "Every stroke", "Change stroke 1", "It never happened", "Let them follow the turn", says=f"Stroke 1 · {ONE}"
    )
    through("Umpire's calls", "Wrong count, or wrong side on turn", "Save the count", says="follows the board")
    through("Umpire's calls", "The set has more or fewer coins", "Save the set", says="has 9 white and 9 black coins")
    button(phone, "Names and rules").click()
    phone.get_by_role("textbox", name="Side B").fill(THREE)
    through("Save", says=THREE)
    through("Pause", says="the camera scores nothing")
    through("Play on", says="what went down?")
    through("Solo practice", "Start practice", says="Coins left19")
    through("Two", says="Coins left17")
    through("End practice", says="6 black")


def test_each_beam_can_be_tested(visit, tmp_path):
    with (
        PretendArduino() as arduino,
        Rig(tmp_path, "none", arduino.port) as rig,
        Pub(tmp_path, rig) as pub,
        pub.served() as address,
    ):
        page = visit(PHONE, f"{address}/set-up")
        expect(page.locator("#beams li")).to_contain_text(["Drop a coin"] * 4)
        arduino.drop(2)
        expect(page.locator("#beams li")).to_contain_text(["Drop a coin", "Drop a coin", "Felt 1", "Drop a coin"])
        assert serious_findings(page) == []
        page.close()


def test_warnings_leave_the_word_paused_clear(pub, visit, address):
    pub.start(ONE, TWO).show(health=EquipmentHealth(CameraStatus.WATCHING, warnings=("Check the light. " * 6,) * 3))
    pub.client().post("/api/matches/current/log", json={"do": "pause"})
    page = visit(TV, address)
    expect(page.locator("#paused")).to_be_visible()
    page.evaluate("document.fonts.ready")
    overlap_px = """(paused) => {
        const word = new Range();
        word.selectNodeContents(paused);
        return word.getBoundingClientRect().bottom - document.querySelector("#notices").getBoundingClientRect().top;
    }"""
    for width, height in (TV, PHONE):
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("#paused").evaluate(overlap_px) < 0


def test_awkward_names_stay_text_and_a_crowded_page_fits_every_screen(pub, visit, address):
    past = pub.start(*AWKWARD).play("white", "concede_match B").desk.match.id
    page = visit(TV, address)
    expect(page.locator("#lobby")).to_contain_text(AWKWARD[2])
    assert page.evaluate(SPILT) == []
    pub.start(*AWKWARD, rules=with_settings(ICF, {"time_limit_minutes": 30})).play("white from_bottom", "queen")
    pub.play("white black striker foul jumped_black off_baseline doubtful", evidence=EVIDENCE)
    pub.show(health=WATCHING, bed=BED, reminders=(Reminder(Concern.PUT_BACK, "Still to go back: the queen."), MOVED))
    expect(page.locator("#warnings")).to_have_text("Moved by hand: the queen.")
    for width, height in [(1280, 721), (3840, 2160), (1024, 768), (844, 390), PHONE]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(SPILT) == [], (width, height)
    page.set_viewport_size({"width": 320, "height": 640})
    for path in ("/control", "/club", f"/club#match={past}", f"/club#player={AWKWARD[0]}"):
        page.goto("about:blank")
        page.goto(address + path)
        expect(page.locator("main")).to_contain_text(AWKWARD[2])
        assert (page.evaluate(SPILT), page.locator("main img").count(), serious_findings(page)) == ([], 0, []), path
