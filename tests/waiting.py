"""Tests wait for a condition, never for a time, so that a busy machine fails none."""

import time

PATIENCE_S = 300  # Only so that a hang fails.


def wait_until(happened, patience_s=PATIENCE_S):
    """Returns what `happened` gave."""
    deadline_s = time.monotonic() + patience_s
    while not (answer := happened()):
        assert time.monotonic() < deadline_s
        time.sleep(0.02)
    return answer
