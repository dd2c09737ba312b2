"""Retakes the manual's picture of the scoreboard from the running demo. Run it with `make screenshot`."""

import re
import subprocess
import sys
from pathlib import Path

from tests.dashboard.chromium import chromium

PICTURE = Path(__file__).parent / "images" / "scoreboard.png"
# Well into the board, just after a stroke that pocketed something and needs no checking.
GOOD_MOMENT = """() => document.querySelectorAll(".coins .down").length >= 5 && document.querySelector(".dropped")
    && document.querySelector("#doubt").hidden && !document.querySelector("#reminders li")"""
VIDEO_ENDED = "() => document.body.dataset.camera === 'ended'"


def main() -> None:
    command = [Path(sys.executable).with_name("carromcam"), "demo", "--port", "0", "--no-browser"]
    with chromium() as browser, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            page = browser.new_page(viewport={"width": 1600, "height": 900})
            page.goto(re.search(r"http://\S+", demo.stdout.readline())[0])
            while not page.evaluate(GOOD_MOMENT):
                if page.evaluate(VIDEO_ENDED) or demo.poll() is not None:
                    sys.exit("The demo ended with no moment worth showing. The old picture is kept.")
                page.wait_for_timeout(200)
            page.screenshot(path=PICTURE, animations="disabled")
        finally:
            demo.terminate()


if __name__ == "__main__":
    main()
