"""Retakes the manual's pictures: `make screenshot`. Given a folder, it also leaves there every page in every state.

The camera's strokes are the real pipeline's, on the sample video. The club's past matches are typed.
"""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cv2
import numpy as np

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.dashboard.table import CameraStatus, EquipmentHealth
from carromcam.hardware.video.reader import Video
from carromcam.scoring.club.drills import drill_named
from carromcam.scoring.log.events import Amend, Pause
from carromcam.scoring.rules.settings import ICF, with_settings
from carromcam.scoring.terms import Source
from carromcam.system.process import use_one_thread
from tests.dashboard.chromium import FROM_THE_WIFI, HOLD_MOMENTS, chromium
from tests.dashboard.tables import AWKWARD, EVIDENCE, FIVE, FOUR, MOVED, ONE, SIX, THREE, TWO, FilmRig, Pub
from tests.dashboard.test_season import with_a_weak_cut
from tools.paths import IMAGES

MANUAL = {
    "scoreboard": ["tv-playing-both"],
    "scoreboard-moment": ["tv-match-won"],
    "scoreboard-ladder": ["tv-over"],
    "phones": ["phone-waiting", "phone-by-hand", "phone-doubt", "phone-correct"],
    "phones-club": ["phone-club", "phone-player", "phone-match", "phone-practice"],
    "phones-season": ["phone-charts", "phone-kinds", "phone-drills", "phone-drill"],
    "set-up": ["wide-set-up"],
    "overlay": ["overlay"],
}


def good_stroke():
    """How many strokes of the sample to play: up to the one in its first half that pockets most."""
    strokes = json.loads(DEMO_VIDEO.with_suffix(".json").read_text())["strokes"]
    return 1 + max(range(len(strokes) // 2), key=lambda number: (len(strokes[number]["pocketed"]), number))


class Studio:
    def __init__(self, browser, address):
        self.pictures, self.address = {}, address
        self.tv = browser.new_page(viewport={"width": 1280, "height": 720})
        self.phone = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=1.5, has_touch=True)

    def open(self, page, path):
        page.goto("about:blank")
        page.goto(self.address + path)
        page.wait_for_selector("main:not([hidden]) h2, #bug")
        return page

    def take(self, page, name, **options):
        page.evaluate("document.fonts.ready.then(() => document.body.classList.remove('stirred'))")
        page.wait_for_timeout(700)  # For the last request to be answered and drawn.
        self.pictures[name] = page.screenshot(animations="disabled", **options)

    def both(self, name):
        self.open(self.tv, "/").evaluate("document.querySelector('#moment').hidden = true")
        self.take(self.tv, f"tv-{name}")
        self.take(self.open(self.phone, "/control"), f"phone-{name}")

    def with_the_camera(self, name, pictured=True):
        """The scoreboard in the views that have the camera's picture."""
        for view in ("camera", "both"):
            for device, page in (("tv", self.tv), ("phone", self.phone)):
                self.open(page, f"/?view={view}").evaluate("document.querySelector('#moment').hidden = true")
                page.wait_for_selector("#picture:not(.blank)" if pictured else "#picture")
                self.take(page, f"{device}-{name}-{view}", full_page=True)

    @contextmanager
    def moment(self, name, path="/", **options):
        """What the block brings up is held on the screen, however slow the machine."""
        self.open(self.tv, path).evaluate(HOLD_MOMENTS)
        yield
        self.take(self.tv, name, **options)

    def sheet(self, button, name):
        self.open(self.phone, "/control").get_by_role("button", name=button).click()
        self.take(self.phone, f"phone-{name}")


def by_hand(pub, studio):
    studio.both("waiting")
    pub.start(ONE, TWO)
    studio.both("ready")
    pub.play("white", "white white", "-", "black", "black striker", "-", "-", "black", "-", "queen")
    studio.both("by-hand")
    for button in ("Something else", "Every stroke", "Umpire's calls", "Names and rules", "Solo practice", "New match"):
        studio.sheet(button, button.lower().replace(" ", "-").replace("'", ""))
    with studio.moment("tv-queen"):
        pub.play("white")
    for number, players in enumerate([(THREE, FOUR), (SIX, FIVE), (TWO, THREE), (ONE, FOUR), (ONE, SIX), (TWO, FIVE)]):
        pub.start(*players)
        for side, by in (("A", 5), ("B", 2 + number), ("A", 1 + number), ("A", 4)):
            pub.win_board(side, by)
    with studio.moment("tv-match-won"):
        pub.start(TWO, ONE).win_board("A", 6).win_board("B", 5).win_board("A", 7).win_board("A", 3)
    studio.both("over")
    with studio.moment("tv-cleared"), pub.desk.changing():
        pub.desk.start_round(THREE)
        for coins in [1, 0, 1, 2, 0, 1, 1] * 3 + [1]:
            pub.desk.set_round(pub.desk.practice.with_stroke(coins, False))
    with pub.desk.changing():
        pub.desk.start_round(THREE)
        pub.desk.set_round(pub.desk.practice.with_stroke(2, False).with_stroke(1, False).with_stroke(1, True))
    studio.both("practice")
    match_id = pub.desk.match.id
    for name, path in {"club": "", "player": f"#player={ONE}", "match": f"#match={match_id}"}.items():
        studio.take(studio.open(studio.phone, f"/club{path}"), f"phone-{name}")
        studio.take(studio.open(studio.tv, f"/club{path}"), f"wide-{name}")


def a_season(pub, studio):
    with_a_weak_cut(pub)
    page = studio.open(studio.phone, f"/club#player={ONE}")
    for name, title in (("charts", "Over time"), ("kinds", "Kinds of stroke")):
        page.get_by_role("heading", name=title).evaluate("(it) => it.parentElement.scrollIntoView()")
        studio.take(page, f"phone-{name}")
    studio.sheet("Drills", "drills")
    with pub.desk.changing():
        pub.desk.start_round(ONE, drill_named("past-a-guard"))
        pub.desk.set_round(pub.desk.practice.with_attempt(True).with_attempt(False))
    studio.both("drill")


def by_camera(pub, studio):
    pub.start(ONE, TWO).win_board("A", 6).win_board("B", 4)
    wanted = len(pub.table.view.sheet.rows) + good_stroke()
    with Video(DEMO_VIDEO) as video:
        for pub.rig.frame in video:
            pub.table.watch(pub.rig.frame)
            if len(pub.table.view.sheet.rows) >= wanted and not pub.table.view.bed.moving:
                break
    studio.both("playing")
    studio.with_the_camera("playing")
    studio.take(studio.open(studio.phone, "/"), "phone-watching", full_page=True)
    studio.take(studio.open(studio.tv, "/set-up"), "wide-set-up", full_page=True)
    studio.take(studio.open(studio.phone, "/set-up"), "phone-set-up", full_page=True)
    studio.sheet("Wrong? Fix it", "correct")
    row = pub.table.view.sheet.rows[-1]
    with pub.desk.changing():
        doubt = {**row.entry.reading.evidence, "doubts": EVIDENCE["doubts"]}
        pub.desk.match.record(Amend(row.id, replace(row.play, doubtful=True)), source=Source.CAMERA, evidence=doubt)
    studio.both("doubt")
    with studio.moment(
        "overlay",
        "/overlay?board=1&title=Club+final",
        omit_background=True,
        clip={"x": 0, "y": 380, "width": 1280, "height": 340},
    ):
        pub.play("black")
    pub.start(ONE, TWO)  # The sample may have left too few coins for `win_board`.
    with studio.moment("tv-board-won"):
        pub.win_board()


def in_trouble(pub, studio):
    pub.start(*AWKWARD, rules=with_settings(ICF, {"time_limit_minutes": 30})).win_board().play("white from_bottom")
    pub.play("queen", "white black striker foul jumped_black off_baseline").show(reminders=(MOVED,))
    studio.both("crowded")
    studio.with_the_camera("crowded")
    pub.start(ONE, TWO, THREE, FOUR, rules="icf").play("- from_left", "striker", "- off_baseline")
    studio.both("doubles")
    studio.with_the_camera("doubles")
    lost = EquipmentHealth(
        CameraStatus.LOST, "The camera has stopped sending pictures: check that it is on, and still connected."
    )
    pub.show(health=lost._replace(sensors=False, recording=True, warnings=("Beam 2 stays blocked.",)), bed=None)
    studio.both("lost")
    studio.with_the_camera("lost", pictured=False)
    with pub.desk.changing():
        pub.desk.match.record(Pause(True))
    studio.both("paused")
    studio.with_the_camera("paused", pictured=False)
    studio.phone.set_extra_http_headers(FROM_THE_WIFI["extra_http_headers"])
    studio.phone.goto(studio.address + "/control")
    studio.take(studio.phone, "phone-unpaired")


def side_by_side(pictures):
    decoded = [cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED) for png in pictures]
    if len(decoded) == 1:
        return decoded[0]
    gap = np.zeros((len(decoded[0]), 30, 4), np.uint8)
    return np.hstack([part for each in decoded for part in (gap, cv2.cvtColor(each, cv2.COLOR_BGR2BGRA))][1:])


def main():
    use_one_thread()
    pictures = {}
    with (
        TemporaryDirectory() as name,
        chromium() as browser,
        patch("carromcam.dashboard.server.addresses.lan_address") as address,
        patch("carromcam.dashboard.server.access.lan_address", address),
    ):
        folder, address.return_value = Path(name), "192.168.1.20"
        for data, rig, scenes in (
            (folder / "season", None, [a_season]),
            (folder, None, [by_hand]),
            (folder, FilmRig(folder, camera="none"), [by_camera, in_trouble]),
        ):
            with Pub(data, rig) as pub, pub.served() as served:
                studio = Studio(browser, served)
                for scene in scenes:
                    scene(pub, studio)
                pictures |= studio.pictures
        studio.tv.wait_for_selector("#stale:not([hidden])")
        pictures["tv-stale"] = studio.tv.screenshot()
    for name, parts in MANUAL.items():
        picture = side_by_side([pictures[part] for part in parts])
        cv2.imwrite(str(IMAGES / f"{name}.png"), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9])
    for folder in map(Path, sys.argv[1:]):
        folder.mkdir(parents=True, exist_ok=True)
        for name, png in pictures.items():
            (folder / f"{name}.png").write_bytes(png)


if __name__ == "__main__":
    main()
