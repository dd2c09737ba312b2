"""Does the dashboard's long work in another process at the lowest priority, so that a live match never waits for it."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from carromcam.hardware.recording import notes as recording

NOTICE_STOP_S = 0.1
_FAILED = "The work on this video broke off. Try again, and look for the cause in carromcam's terminal."


class WorkerProcess:
    def __init__(self, data: Path) -> None:
        self._data = data
        self.recordings_folder = data / recording.FOLDER

    def find_recorded(self, play_ids: Iterable[str]) -> Mapping[str, tuple[Path, float]]:
        return recording.find_recorded(self._data, play_ids)

    def run(self, task: str, folder: Path, tell: Callable[[float | None], None], stop: threading.Event) -> str | None:
        problems: list[str | None] = []
        # With -P, so that no file in the user's folder is imported. In a group of its own, so that
        # Ctrl-C comes only to us; in a session of its own, Linux would give it a fair share whatever its priority.
        # It ends by itself if we are killed, as its input closes.
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "carromcam.report.worker", task, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )

        def listen() -> None:
            for news in map(json.loads, worker.stdout or ()):
                if "share" in news:
                    tell(news["share"])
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
