"""Retakes the manual's picture of a tournament on the wall."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.dashboard.chromium import TV, Visit, chromium
from tests.dashboard.manager import Manager
from tests.dashboard.tables import Pub
from tools.paths import IMAGES


def main():
    with TemporaryDirectory() as name, Pub(Path(name), tables=4) as pub, pub.served() as address, chromium() as browser:
        manager = Manager(pub.client(), [f"Player {letter}" for letter in "ABCDEFGHIJKLMN"])
        manager.post(f"{manager.url}/plan", name="Club night")
        manager.play_round().do("pair", "start", "start_countdown")
        for number, line in enumerate(("board A 7", "board B 4", "white", "board A 11"), 1):
            pub.at(number).play(line)
        page = Visit(browser, TV).page
        page.goto(f"{address}/wall")
        page.wait_for_selector(".fixture")
        page.evaluate("document.fonts.ready")
        page.wait_for_timeout(700)  # For the last part to be drawn.
        page.screenshot(path=IMAGES / "tournament.png")


if __name__ == "__main__":
    main()
