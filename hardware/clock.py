"""The one clock that frames and beams are stamped by, and how a device's own times are brought onto it."""

import sys
import threading
import time

# How much faster than a device's clock ours may run. An Arduino's ceramic resonator is out by up to 0.5%.
DRIFT = 1.01
LONGEST_DELAY_S = 1.0  # If a message seems to have taken longer to arrive, the device's clock was reset.


class Clock:
    """A clock of the seconds since it was first read. It never goes back, whatever happens to the time of day."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._began_s: float | None = None

    def now_s(self) -> float:
        with self._lock:
            now_s = _steady_s()
            if self._began_s is None:
                self._began_s = now_s
            return now_s - self._began_s


class ClockAligner:
    """A converter from a device's own times to the `Clock`'s. Its times never go back.

    The device gives the steps between its messages, and the quickest arrivals show when those were sent. So a message
    that was held up on its way keeps its true time.
    """

    def __init__(self) -> None:
        self._last_s: float | None = None

    def sent_s(self, step_s: float | None, arrived_s: float) -> float:
        """When a message was sent. `step_s` is the time since the last one by the device's clock, if that is known."""
        if self._last_s is None or step_s is None or step_s < 0:
            self._last_s = arrived_s
        else:
            self._last_s = min(max(self._last_s + step_s * DRIFT, arrived_s - LONGEST_DELAY_S), arrived_s)
        return self._last_s


def _steady_s() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)  # Counts a closed laptop's sleep, which is a gap in the play.
    return time.perf_counter()
