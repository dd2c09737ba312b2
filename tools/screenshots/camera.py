"""Retakes the manual's picture of a phone that is the camera."""

from pathlib import Path
from tempfile import TemporaryDirectory

from carromcam.live.loop import score_table
from carromcam.live.rig.rig import Rig
from tests.dashboard.chromium import PHONE, Visit, chromium
from tests.dashboard.tables import Pub
from tests.first_run.filming import as_camera, write_film
from tools.paths import IMAGES


def main():
    with (
        TemporaryDirectory() as name,
        Pub(Path(name), Rig(Path(name), "browser")) as pub,
        pub.served() as address,
        pub.tables.scoring(score_table),
        chromium(*as_camera(write_film(Path(name, "rack.mjpeg"), 0, 0, 2))) as browser,
    ):
        page = Visit(browser, PHONE[::-1]).page
        page.goto(f"{address}/camera")
        page.wait_for_timeout(6000)  # For the frame rate to be counted.
        page.wait_for_selector("#verdict.good")
        page.screenshot(path=IMAGES / "camera.png")


if __name__ == "__main__":
    main()
