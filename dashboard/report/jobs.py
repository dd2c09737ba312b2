"""Long work on uploads, one job at a time. The work itself is done by a worker, which the dashboard is handed."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from carromcam.dashboard.report.clips import StrokeClip

ANALYSE = "analyse"  # The other tasks are the names of the films.


class VideoPicture(NamedTuple):
    """One picture of an uploaded video. `size_px` is the video's, which the JPEG may be smaller than."""

    jpeg: bytes
    size_px: tuple[int, int]
    length_s: float | None  # Of the whole video, if its files say.


class Worker(Protocol):
    """What analyses uploads, makes their films, and finds the recordings of live matches."""

    @property
    def recordings_folder(self) -> Path:
        """Where live matches are recorded."""

    def find_recorded(self, play_ids: Iterable[str]) -> Mapping[str, tuple[Path, float]]:
        """The recording of each of these strokes that has one, and the flick's time in it."""

    def clip(self, stroke: StrokeClip) -> bytes:
        """A stroke as an MP4."""

    def picture(self, paths: Sequence[Path], time_s: float) -> VideoPicture:
        """An upload's picture at this time. Raises `UploadError`."""

    def check_pockets(self, paths: Sequence[Path], time_s: float, pockets_px: Sequence[Sequence[float]]) -> None:
        """Raise `UploadError` if these are plainly not the pockets in that picture."""

    def run(
        self, task: str, folder: Path, on_progress: Callable[[float | None], None], stop: threading.Event
    ) -> str | None:
        """Do a task on an upload until it ends or is stopped, reporting the share done. Returns why it failed."""


@dataclass
class Job:
    """One task on one upload: waiting, running or done."""

    begun: bool = False
    share: float | None = 0.0
    problem: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    future: Future[None] = field(default_factory=Future)


class Jobs:
    """The queue of tasks on uploads. Safe to use from several threads."""

    def __init__(self, worker: Worker) -> None:
        self.worker, self._lock = worker, threading.Lock()
        self._executor = ThreadPoolExecutor(1, "report")
        self._jobs: dict[tuple[Path, str], Job] = {}

    def of(self, folder: Path) -> dict[str, Job]:
        """An upload's latest job of each task."""
        with self._lock:
            return {task: job for (place, task), job in self._jobs.items() if place == folder}

    def start(self, folder: Path, task: str) -> None:
        """Queue a task, unless it is under way."""
        with self._lock:
            if (folder, task) not in self._jobs or self._jobs[folder, task].future.done():
                job = self._jobs[folder, task] = Job()
                job.future = self._executor.submit(self._run, job, folder, task)

    def stop(self, folder: Path | None = None) -> None:
        """Stop one upload's jobs, or all. When this returns, nothing more is written."""
        with self._lock:
            jobs = [self._jobs.pop(key) for key in list(self._jobs) if folder in {None, key[0]}]
        for job in jobs:
            job.stop.set()
        wait([job.future for job in jobs if not job.future.cancel()])

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        self.stop()

    def _run(self, job: Job, folder: Path, task: str) -> None:
        def on_progress(share: float | None) -> None:
            job.share = share

        job.begun = True
        job.problem = self.worker.run(task, folder, on_progress, job.stop)
