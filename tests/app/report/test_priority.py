import os
import threading

import pytest

from carromcam.dashboard.report.jobs import ANALYSE
from carromcam.report import worker_process
from carromcam.report.worker_process import WorkerProcess
from carromcam.system.workers import start_worker


@pytest.mark.parametrize(
    ("options", "niceness"),
    [({}, 19), ({"lowest_priority": False}, os.getpriority(os.PRIO_PROCESS, 0))],
    ids=["by default", "as tests run it"],
)
def test_the_worker_starts_at_the_lowest_priority_unless_told_otherwise(tmp_path, monkeypatch, options, niceness):
    """It is stopped at once, so nothing waits for work at that priority."""
    found, stop = [], threading.Event()

    def start_and_stop(*arguments, **named):
        worker = start_worker(*arguments, **named)
        found.append(os.getpriority(os.PRIO_PROCESS, worker.pid))
        stop.set()
        return worker

    monkeypatch.setattr(worker_process, "start_worker", start_and_stop)
    problem = WorkerProcess(tmp_path, **options).run(ANALYSE, tmp_path, lambda _: None, stop)
    assert (found, problem) == ([niceness], None)
