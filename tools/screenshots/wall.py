"""Retakes the manual's picture of the wall. Given a folder, it also leaves there the wall at other sizes."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from carromcam.hall.collector import SWEEP_S
from tests.app.hall.evening import Evening
from tests.app.hall.scenes import open_table
from tests.dashboard.chromium import PHONE, TV, Visit, chromium
from tools.paths import IMAGES

IN_THE_MANUAL = 9


def main():
    others = Path(sys.argv[1]) if sys.argv[1:] else None
    with (
        TemporaryDirectory() as name,
        Evening(Path(name)) as evening,
        evening.hall().served() as address,
        chromium() as browser,
    ):
        tv, phone = Visit(browser, TV).page, Visit(browser, PHONE).page

        def take(page, path):
            evening.settle(SWEEP_S)
            page.goto(address)
            page.wait_for_selector(".tile")
            page.evaluate("document.fonts.ready")
            page.wait_for_timeout(700)  # For the last part to be drawn.
            page.screenshot(path=path)

        for number in range(1, 33 if others else IN_THE_MANUAL + 1):
            open_table(evening, number)
            if number == IN_THE_MANUAL:
                take(tv, IMAGES / "wall.png")
            if others and number in {1, 4, 32}:
                take(tv, others / f"wall-{number}.png")
        if others:
            take(phone, others / "wall-phone.png")


if __name__ == "__main__":
    main()
