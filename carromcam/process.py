"""What a command does to its whole process. The Python API leaves these to its caller."""

import os
import signal
from types import FrameType
from typing import Self


def use_one_thread() -> None:
    """The patches are small, so more threads only burn CPU. Call it before NumPy loads, which reads these once."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    import cv2

    cv2.setNumThreads(1)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # Its complaints would bury our own sentence.


class Interruption:
    """Within a `with` block, Ctrl-C and SIGTERM only set `asked`, so that work stops between frames.

    A second one acts as it normally would, in case the work is stuck.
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
