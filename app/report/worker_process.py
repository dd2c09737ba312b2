"""Does the dashboard's long work in another process at the lowest priority, so that a live match never waits for it."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import cv2

from carromcam.dashboard.report.clips import StrokeClip
from carromcam.dashboard.report.jobs import VideoPicture
from carromcam.dashboard.report.uploads import UploadError
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Picture
from carromcam.hardware.recording import notes
from carromcam.hardware.video.footage import Footage
from carromcam.hardware.video.writer import fitted_size, resized
from carromcam.report.clips import make_clip
from carromcam.system.workers import start_worker
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.photo import check_marked_pockets

NOTICE_STOP_S = 0.1
_FAILED = "The work on this video broke off. Try again, and look for the cause in carromcam's terminal."


class WorkerProcess:
    """The dashboard's `Worker`. It runs each task in a process of its own, by default at the lowest priority."""

    def __init__(self, data: Path, *, lowest_priority: bool = True) -> None:
        self._data, self._lowest_priority = data, lowest_priority
        self.recordings_folder = data / notes.FOLDER

    def find_recorded(self, play_ids: Iterable[str]) -> Mapping[str, tuple[Path, float]]:
        return notes.find_recorded(self._data, play_ids)

    def clip(self, stroke: StrokeClip) -> bytes:
        return make_clip(stroke)

    def picture(self, paths: Sequence[Path], time_s: float) -> VideoPicture:
        bgr, length_s = _picture_at(paths, time_s)
        jpeg = cv2.imencode(".jpg", resized(bgr, fitted_size(bgr)))[1].tobytes()
        return VideoPicture(jpeg, (bgr.shape[1], bgr.shape[0]), length_s)

    def check_pockets(self, paths: Sequence[Path], time_s: float, pockets_px: Sequence[Sequence[float]]) -> None:
        try:
            check_marked_pockets(pockets_px, _picture_at(paths, time_s)[0])
        except NoBoardError as error:
            raise UploadError(str(error)) from None

    def run(
        self, task: str, folder: Path, on_progress: Callable[[float | None], None], stop: threading.Event
    ) -> str | None:
        """Do a task on an upload, reporting what share is done, until it ends or is stopped. Returns why it failed."""
        problems: list[str | None] = []
        worker = start_worker("carromcam.report.worker", task, folder, lowest_priority=self._lowest_priority)

        def listen() -> None:
            for news in map(json.loads, worker.stdout or ()):
                if "share" in news:
                    on_progress(news["share"])
                else:
                    problems.append(news["problem"])

        with worker:
            listener = threading.Thread(target=listen, name="report worker", daemon=True)
            listener.start()
            while listener.is_alive() and not stop.wait(NOTICE_STOP_S):
                pass
            worker.kill()
            listener.join()
        return problems[0] if problems else None if stop.is_set() else _FAILED


def _picture_at(paths: Sequence[Path], time_s: float) -> tuple[Picture, float | None]:
    """A video's picture at this time, and its whole length."""
    try:
        with Footage(paths, time_s) as footage:
            return next(iter(footage)).bgr, footage.length_s and time_s + footage.length_s
    except (MediaError, StopIteration):
        raise UploadError("The video has no picture at that time: choose an earlier one.") from None
