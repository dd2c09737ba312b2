"""Starts one of this package's modules as a worker process."""

import os
import subprocess
import sys
from pathlib import Path

from carromcam.system.process import LOWEST_NICENESS


def start_worker(
    module: str, *arguments: str | Path, lowest_priority: bool = False, hide_errors: bool = False
) -> subprocess.Popen[bytes]:
    """Start the module with pipes for its input and output. It should end when its input closes, as we may be killed.

    `multiprocessing` is no use here, because it would run a user's script again in each worker.
    """
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],  # With -P, no file in the user's folder is imported.
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if hide_errors else None,
        # A group of its own keeps Ctrl-C from it. With a session of its own, Linux would give it a fair share of the
        # CPU whatever its priority.
        process_group=0,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0) if lowest_priority else 0,  # For Windows.
    )
    if lowest_priority and sys.platform != "win32":
        # macOS has one level more, from which a process may not be raised.
        os.setpriority(os.PRIO_PROCESS, worker.pid, max(LOWEST_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    return worker
