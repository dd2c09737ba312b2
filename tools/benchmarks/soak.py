"""Memory, threads and open files over hours of play, as fast as the pipeline takes them. Linux only."""

import argparse
import math
import os
import threading
import time
from collections.abc import Generator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from carromcam.hardware.cameras.camera import Camera
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video
from carromcam.hardware.video.writer import Encoding, H264Writer
from carromcam.live.hosting import TableOptions, hosting
from carromcam.live.loop import ScoringLoop
from carromcam.live.rig.rig import Rig
from carromcam.scoring.storage.store import Store
from carromcam.system.process import use_one_thread
from tools.benchmarks.speed import SAMPLE
from tools.tables import Table

LONG_SIDE_PX = 640
FPS = 10  # A third of the frames for the same hours and strokes.
READINGS = 16
GAP_S = 2.0
REST_S = 300  # Before each board. The sample is played so fast that this brings it to a club's pace.
REST_FPS = 5


class LoopedCamera:
    """A camera that shows a racked board and one video, and then fails. It waits until each frame is taken."""

    backlog_s = 0.0
    label, frozen_s = "a looped video", math.inf

    def __init__(self, video: Path) -> None:
        self._video, self.taken = video, threading.Semaphore()
        self.time_s, self.connections = 0.0, 0

    def frames(self, _clock: Clock) -> Generator[Frame]:
        began_s, self.connections = self.time_s + GAP_S, self.connections + 1
        with Video(self._video) as video:
            racked = list(islice(video, 4))
            resting = ((number / REST_FPS, racked[number % 4]) for number in range(REST_S * REST_FPS))
            for time_s, frame in chain(resting, ((REST_S + frame.time_s, frame) for frame in video)):
                self.taken.acquire(timeout=2)
                self.time_s = began_s + time_s
                yield Frame(self.time_s, partial(getattr, frame, "grey"), partial(getattr, frame, "bgr"))
        raise MediaError("The loop has come round.")


class LoopedRig(Rig):
    """A rig with a `LoopedCamera`, which it lets go on as each frame is taken."""

    def __init__(self, folder: Path, camera: LoopedCamera) -> None:
        super().__init__(folder, "none")
        self._looped, self._camera = camera, Camera(camera, self._clock)

    def next_frame(self, timeout_s: float) -> Frame | None:
        if frame := super().next_frame(timeout_s):
            self._looped.taken.release()
        return frame


def shrunk(target: Path) -> Path:
    """Write the sample with fewer and smaller frames."""
    encoding = Encoding({"preset": "ultrafast", "crf": "20"}, fps=FPS, long_side_px=LONG_SIDE_PX)
    with Video(SAMPLE) as source, H264Writer(target, encoding) as writer:
        for number, frame in enumerate(islice(source, 0, None, 30 // FPS)):
            writer.add(number / FPS, frame.bgr)
    return target


def usage() -> tuple[float, int, int]:
    """Resident megabytes, threads and open files."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    threads, files = (len(list(Path("/proc/self", each).iterdir())) for each in ("task", "fd"))
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6, threads, files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=4)
    parser.add_argument("--record", action="store_true", help="within 50 MB, so that files come and go")
    args = parser.parse_args()
    use_one_thread()
    with TemporaryDirectory() as name:
        folder = Path(name)
        camera = LoopedCamera(shrunk(folder / "loop.mp4"))
        rig = LoopedRig(folder, camera)
        with hosting(TableOptions(folder, 0, open_browser=False), lambda _: rig) as (tables, _), rig:
            rig.record(50_000_000 if args.record else None)
            scoring, readings = (
                ScoringLoop(rig, tables.live[1]),
                Table("Hours of play", "Memory", "Threads", "Open files"),
            )
            for reading in range(1, READINGS + 1):
                while camera.time_s < args.hours * 3600 * reading / READINGS:
                    scoring.step()
                megabytes, threads, files = usage()
                readings.add(f"{camera.time_s / 3600:.2f}", f"{megabytes:.1f} MB", threads, files)
        with Store(folder) as store:
            strokes = [len(store.match(each).sheet.to_json()["strokes"]) for each in store.match_ids()]
    Table("Strokes", "Matches", "Connections", "CPU time").add(
        sum(strokes), len(strokes), camera.connections, f"{time.process_time():.0f} s"
    )


if __name__ == "__main__":
    main()
