"""Runs `carromcam` commands side by side, and leaves none behind."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STOPPING_S = 10


@contextmanager
def running(*words: object, stdout: int | None = None) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a command for the length of the block. It has its own session, so that only this process stops it."""
    command = [str(word) for word in (Path(sys.executable).with_name("carromcam"), *words)]
    process = subprocess.Popen(command, stdout=stdout, start_new_session=True)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(STOPPING_S)
        finally:
            process.kill()
