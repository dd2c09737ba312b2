"""Observes footage from start to end, but skips each stretch that a worker has already observed.

Which stretches there are, and which observer each starts from, depends only on the video. So the result is the same on
any number of cores.
"""

import math
import pickle
from bisect import bisect_left
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, wait
from pathlib import Path

from carromcam.hardware.video.footage import Footage
from carromcam.offline.stretches.pool import MOST_WORKERS, WorkerPool
from carromcam.offline.stretches.stretch import RUN_UP_S, ObservedStretch, Stretch
from carromcam.vision.observation import Observation
from carromcam.vision.observing.observer import Observer

READ_FIRST_S = 12.0  # Read in this process before the first stretch, while the board is measured.
SUBMIT_EVERY_S = 1.5  # Stretches are submitted this far apart at first, as a later observer knows the board better.
STRETCH_S = (7.0, 30.0)  # Longer has fewer run-ups; shorter, near the end, lets the workers finish together.
SHORTEST_S = 45.0  # A file with less left is not worth starting workers for.
AFTER_KEY_FRAME_S = 0.15  # An index may give the time at which a frame is decoded, a little before it is shown.
WAKE_S = 0.1


class ObservationReader:
    """The observations of some footage, in order. Iterate over it once, then close it.

    While it waits for a worker it gives None, so that the caller can check for an interruption.
    """

    def __init__(self, footage: Footage, observer: Observer) -> None:
        self._footage, self._observer = footage, observer
        self._pool: WorkerPool | None = None
        self._pending: deque[tuple[Stretch, Future[bytes]]] = deque()
        self._part: tuple[Path, float] | None = None
        self._joins_s: list[float] = []  # Where in this file a stretch may begin or end.
        self._since_s, self._refusals = math.inf, 0
        self.passed_over_s = 0.0

    def __iter__(self) -> Generator[Observation | None, None, None]:
        for frame in self._footage:
            seen = self._observer.observe(frame)
            yield seen
            self._submit_stretches(seen)
            while self._pending and seen.frame_s >= self._pending[0][0].from_s:
                future = self._pending.popleft()[1]
                while not wait([future], WAKE_S).done:
                    yield None
                observed: ObservedStretch | None = pickle.loads(future.result())
                if observed and observed.follows(seen) and self._footage.can_pass_to(observed.observations[-1].frame_s):
                    self.passed_over_s += observed.observations[-1].frame_s - seen.frame_s
                    self._observer, self._refusals, seen = observed.observer, 0, observed.observations[-1]
                    self._submit_stretches(seen)
                    yield from self._pass_over(observed)
                else:  # The camera has moved, say. The wait grows, in case it never stops.
                    self._start_again(seen.frame_s + READ_FIRST_S * (2**self._refusals - 1))
                    self._refusals += 1

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def _pass_over(self, observed: ObservedStretch) -> Iterator[Observation]:
        """Give a worker's observations, and move the footage past their frames."""
        for seen in observed.observations:
            self._footage.pass_to(seen.frame_s, observed.coding)
            yield seen

    def _start_again(self, since_s: float) -> None:
        """Cancel the pending stretches, and submit no more until this time in the video."""
        while self._pending:
            self._pending.pop()[1].cancel()
        self._since_s = since_s

    def _submit_stretches(self, seen: Observation) -> None:
        """Give the workers the next stretches, each with a copy of the observer as it is now."""
        now_s, footage = seen.frame_s, self._footage
        if seen.scene is None:
            return
        if self._part != footage.part:
            self._part, self._refusals = footage.part, 0
            joins_s = [key_s + AFTER_KEY_FRAME_S + RUN_UP_S for key_s in footage.key_frames_s()]
            self._joins_s = [join_s for join_s in joins_s if footage.can_pass_to(join_s + 1)]
            self._joins_s = self._joins_s if max(self._joins_s, default=0) > now_s + SHORTEST_S else []
            self._start_again(now_s)
        observer = b""
        while len(self._pending) <= min((now_s - self._since_s) / SUBMIT_EVERY_S, MOST_WORKERS - 1):
            if not (stretch := self._next_stretch(now_s)):
                return
            self._pool, observer = self._pool or WorkerPool(), observer or pickle.dumps(self._observer)
            self._pending.append((stretch, self._pool.submit(stretch, observer)))

    def _next_stretch(self, now_s: float) -> Stretch | None:
        joins_s, (path, offset_s) = self._joins_s, self._footage.part
        first = bisect_left(joins_s, self._pending[-1][0].to_s if self._pending else now_s + READ_FIRST_S)
        if first + 1 >= len(joins_s) or not self._footage.can_pass_to(joins_s[first]):
            return None
        length_s = min(max((joins_s[-1] - joins_s[first]) / 4, STRETCH_S[0]), STRETCH_S[1])
        to_s = joins_s[min(bisect_left(joins_s, joins_s[first] + length_s), len(joins_s) - 1)]
        return Stretch(path.absolute(), offset_s, joins_s[first], to_s)
