"""`make hall-demo`: a broker on loopback, four tables on sample videos, and the wall. Nothing is kept.

Its arguments are the hall's, such as `--port 0 --no-browser`.
"""

import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from carromcam.cli.commands.live import DEMO_VIDEO
from tools.mosquitto import Mosquitto
from tools.processes import running

TABLES = (
    ("whole-board", "--rules", "club"),
    ("fouls", "--rules", "club"),
    ("jumps", "--rules", "icf"),
    ("whole-board", "--rules", "icf"),
)


def main() -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # A script's background jobs start deaf to Ctrl-C.
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), TemporaryDirectory(prefix="carromcam-hall-demo-") as name, ExitStack() as started:
        folder = Path(name)
        broker = started.enter_context(Mosquitto(folder))
        hall = started.enter_context(running("hall", "--mqtt", broker.address, "--data", folder, *sys.argv[1:]))
        for number, (video, *options) in enumerate(TABLES, 1):
            table = ["--table", f"Table {number}", "--mqtt", broker.address, "--data", folder / str(number)]
            camera = ["--camera", DEMO_VIDEO.with_stem(video), "--port", 0, "--no-browser"]
            started.enter_context(running("live", *table, *camera, *options, stdout=subprocess.DEVNULL))
        while hall.poll() is None:
            time.sleep(0.2)
        sys.exit(hall.returncode)


if __name__ == "__main__":
    main()
