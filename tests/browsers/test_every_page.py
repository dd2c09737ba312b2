"""Every page in Firefox and WebKitGTK, in doubles and with awkward names. Chromium's tests go deeper."""

import pytest
from flask import Response, request
from typer.testing import CliRunner

from carromcam.cli.main import app
from carromcam.hall.collector import SWEEP_S
from tests.app.hall.evening import Evening
from tests.app.hall.scenes import open_table
from tests.app.report import forms
from tests.app.report.club import club_with_reports, uploaded
from tests.browsers.drivers import NOTE_ERRORS, NOTE_ERRORS_NAME, Window, firefox, noting_errors, webkit
from tests.dashboard.manager import Manager
from tests.dashboard.tables import AWKWARD, BED, EVIDENCE, WATCHING
from tests.scoring.filmed import filmed, game

pytestmark = pytest.mark.system
TV, PHONE = (1280, 820), (500, 950)  # Of the window. Firefox makes none narrower.
IN_DIALOG = "//dialog"


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as driver:
            yield Window(driver, request.param.__name__)


def note_errors_in(served):
    @served.after_request
    def add_script(response):
        if request.path == f"/static/{NOTE_ERRORS_NAME}":
            return Response(NOTE_ERRORS, mimetype="text/javascript")
        if response.mimetype == "text/html":
            response.direct_passthrough = False
            response.set_data(noting_errors(response.get_data(as_text=True), "/static/"))
        return response


@pytest.fixture
def pub(tmp_path, window):
    with club_with_reports(tmp_path) as pub:
        note_errors_in(pub.app)
        with pub.served() as pub.address:
            yield pub
            window.driver.get("about:blank")


@pytest.fixture(scope="module")
def report_on_disk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    names = [word for name in AWKWARD for word in ("--player", name)]
    clip = forms.write(folder / "clip.mp4")
    result = CliRunner().invoke(app, ["analyse", str(clip), "--out", str(folder / "out"), "--doubles", *names])
    assert result.exit_code == 0, result.output
    index = folder / "out" / "index.html"
    index.with_name(NOTE_ERRORS_NAME).write_text(NOTE_ERRORS)
    index.write_text(noting_errors(index.read_text("utf-8"), ""), "utf-8")
    return index


def test_the_errors_of_a_script_are_noticed(window, pub):
    pub.app.view_functions["static"] = lambda filename: Response("missing();", mimetype="text/javascript")
    window.open(f"{pub.address}/overlay", TV)
    window.until("errors.some((error) => error.includes('missing'))")
    with pytest.raises(AssertionError):
        window.check("broken")


def test_a_phone_starts_a_match_plays_a_stroke_and_corrects_it(window, pub):
    window.open(f"{pub.address}/control", PHONE)
    window.tap("Doubles")
    for box, name in zip(window.driver.find_elements("css selector", "[placeholder=Name]"), AWKWARD, strict=True):
        window.driver.execute_script("arguments[0].value = arguments[1]; arguments[0].oninput()", box, name)
    window.shows(".seating .far", AWKWARD[2])
    window.check("new-match")
    window.tap("Side A")
    window.tap("Start match")
    window.tap("White")
    window.shows("#last", "Stroke 1")
    window.check("control")
    window.tap("Wrong? Fix it")
    window.tap("Queen", f"{IN_DIALOG}//*[@aria-label='Pocketed']")
    window.check("correct")
    window.tap("Save: white + queen", IN_DIALOG)
    window.shows("#last .reading", "ueen")
    window.check("corrected")
    assert [row.play.pocketed for row in pub.desk.match.sheet.rows] == [("white", "queen")]


def test_the_tv_follows_and_replays_a_stroke_and_the_overlay_shows_it(window, pub):
    pub.start(*AWKWARD, rules="icf").show(health=WATCHING, bed=BED)
    window.open(pub.address, TV)
    window.shows(".piece.queen")
    pub.play("white from_bottom", evidence=EVIDENCE | {"rest": 4.9, "from": [60, 251]})
    window.shows(".side.lit", "8 white")
    window.shows("#bed .trail")
    window.check("tv")
    window.driver.find_element("tag name", "body").send_keys("r")
    window.until("document.querySelector('.last-stroke .drop')")
    window.check("replay")
    window.open(f"{pub.address}/overlay", TV)
    window.shows(".line.lit", AWKWARD[2])
    window.check("overlay")


def test_the_club_and_the_set_up(window, pub):
    match = pub.start(*AWKWARD).win_match().desk.match
    window.open(f"{pub.address}/club", TV)
    window.shows(".results", AWKWARD[2])
    window.check("club")
    window.open(f"{pub.address}/set-up", TV)
    window.tap("Save house rules")
    window.shows(".toast", "Saved")
    window.check("set-up")
    window.open(f"{pub.address}/club#match={match.id}", PHONE)
    window.shows(".score", "Winner")
    window.check("match")


def test_the_first_run_and_the_cameras_page(window, pub):
    window.open(f"{pub.address}/start", TV)
    window.tap("A phone")
    window.shows("#step .qr")
    window.check("start")
    window.open(f"{pub.address}/camera", PHONE)
    window.shows("#sending", "No pictures")
    window.check("camera")


def test_a_tournament_is_run_shown_and_printed(window, pub):
    its_id = Manager(pub.client(), AWKWARD, knock_out_size=2, swiss_rounds=1).play_round().shown["id"]
    window.open(f"{pub.address}/tournaments#id={its_id}", PHONE)
    window.tap("Pair: Final")
    window.tap("Start: Final")
    window.shows(".bracket .playing")
    window.check("tournament")
    for page, part in (
        ("wall", "#tournament .fixture"),
        (f"print#cards={its_id}", ".paper-card"),
        ("club#players", ".listed"),
    ):
        window.open(f"{pub.address}/{page}", TV)
        window.shows(part)
        window.check(f"tournament-{page.partition('#')[0]}")


def test_an_upload_is_listed_and_corrected(window, pub):
    url = uploaded(pub, filmed(game("uploaded")[:6], players=AWKWARD[:2]), name="W" * 90)
    window.open(f"{pub.address}/replay/", PHONE)
    window.shows("#videos", "Open")
    window.check("library")
    window.open(pub.address + url, TV)
    window.tap("Correct")
    window.tap("Foul", IN_DIALOG)
    window.check("report-correct")
    window.tap("Save", IN_DIALOG)
    window.shows("#tools", "Undo the correction of stroke 1")
    window.check("report-corrected")


def test_a_report_on_disk_plays_its_stroke(window, report_on_disk):
    window.open(report_on_disk.as_uri(), TV)
    window.shows("#plays button")
    window.driver.find_elements("css selector", "#plays button")[-1].click()
    window.until("video.played.length && video.paused && document.querySelector('#overlay .drop')")
    window.shows("#board .piece")
    window.check("report")
    for section, drawing in (("figures", ".map"), ("course", ".line")):
        window.driver.execute_script(f"{section}.scrollIntoView()")
        window.shows(f"#{section} {drawing}")
        window.check(f"report-{section}")


def test_the_wall(window, tmp_path):
    with Evening(tmp_path) as evening:
        hall = evening.hall()
        note_errors_in(hall.app)
        evening.table("W" * 40).start(*AWKWARD)
        for number in range(1, 6):
            open_table(evening, number)
        evening.settle(SWEEP_S)
        with hall.served() as address:
            window.open(address, TV)
            window.shows(".tile", "<img")
            window.check("wall")
            window.driver.get("about:blank")
