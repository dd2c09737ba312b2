"""Settings that a command applies to its whole process. The Python API leaves these to its caller."""

import ctypes
import gc
import os
import signal
import sys
from types import FrameType
from typing import Self

TRIM_EVERY_S = 60.0
TURN_S = 0.0001  # Python's own is 50 times this.
LOWEST_NICENESS = 19  # The niceness that gives the lowest priority.


def use_one_thread() -> None:
    """Keep NumPy and OpenCV to one thread. Call it before NumPy loads, which reads these settings once.

    The pictures that they work on are small, so more threads only burn CPU.
    """
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    import cv2

    cv2.setNumThreads(1)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # Its complaints would bury our own sentence.


def share_the_interpreter_often() -> None:
    """Let the server's one thread take its turn soon. It waits once for each viewer that it writes to."""
    sys.setswitchinterval(TURN_S)


def lower_own_priority() -> None:
    """Drop to the lowest priority, so that a live table on the same computer comes first. Not on Windows."""
    if hasattr(os, "nice"):
        os.nice(LOWEST_NICENESS)


class MemoryTrimmer:
    """A periodic clean-up that returns unused memory to the system. Make it once the program has started up.

    A piece's track refers to itself and lives long, and Python collects such cycles only every few hours of play.
    """

    def __init__(self) -> None:
        gc.freeze()  # What is there already is never searched, so a search takes less time than a frame.
        # glibc keeps the holes that pictures and decoders leave in its heap, until it is asked for them.
        self._malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
        self._trimmed_s = 0.0

    def trim_if_due(self, now_s: float) -> None:
        if now_s - self._trimmed_s >= TRIM_EVERY_S:
            self._trimmed_s = now_s
            gc.collect()
            if self._malloc_trim:
                self._malloc_trim(ctypes.c_size_t(0))


class Interruption:
    """A `with` block in which Ctrl-C and SIGTERM only set `asked`, so that work can stop between frames.

    A second signal acts as it normally would, in case the work is stuck.
    """

    def __init__(self) -> None:
        self.asked = False

    def __enter__(self) -> Self:
        self._usual = {number: signal.signal(number, self._ask) for number in (signal.SIGINT, signal.SIGTERM)}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._usual.items():
            signal.signal(number, handler)

    def _ask(self, _number: int, _frame: FrameType | None) -> None:
        self.asked = True
        self.__exit__()
