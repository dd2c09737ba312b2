"""Runs the worker processes that observe stretches of a video."""

import os
import pickle
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from carromcam.offline.stretches.stretch import Stretch
from carromcam.system.workers import start_worker

MOST_WORKERS = 8  # More would only wait for the one process that follows the tracks.
BYTES_PER_WORKER = 10**9  # Of the computer's memory. One takes a fifth of this, or half for 4K.
_NOTHING = pickle.dumps(None)


def workers_wanted() -> int:
    """How many workers the computer has cores and memory for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    room = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // BYTES_PER_WORKER if os.name == "posix" else 4
    return max(min(cores, room, MOST_WORKERS), 1)


class WorkerPool:
    """A set of worker processes, each of which observes one stretch at a time. Close it after use."""

    def __init__(self) -> None:
        # A stretch that a worker fails on is read again in this process, which then reports the error.
        self._workers = [
            start_worker("carromcam.offline.stretches.worker", hide_errors=True) for _ in range(workers_wanted())
        ]
        self._idle = SimpleQueue[subprocess.Popen[bytes]]()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers), "stretches")

    def submit(self, stretch: Stretch, observer: bytes) -> Future[bytes]:
        """Observe a stretch with a pickled `Observer`. The result is pickled too, and is None if the worker died."""
        return self._threads.submit(self._ask, stretch, observer)

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError), worker:
                pass
            worker.wait()

    def _ask(self, stretch: Stretch, observer: bytes) -> bytes:
        worker = self._idle.get()
        assert worker.stdin
        assert worker.stdout
        try:
            pickle.dump((stretch, observer), worker.stdin)
            worker.stdin.flush()
            answer: bytes = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer = _NOTHING
        self._idle.put(worker)
        return answer
