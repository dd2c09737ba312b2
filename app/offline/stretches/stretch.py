"""One stretch of a video, observed apart from what comes before it."""

from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carromcam.hardware.video.reader import Video
from carromcam.vision.geometry import POCKETS_MM, project
from carromcam.vision.observation import Observation
from carromcam.vision.observing.observer import Observer

RUN_UP_S = 0.45  # Observed before the stretch and dropped, so that a piece that is already sliding is known to be.
SAME_POSE_MM = 1.5  # A larger step would seem to move every coin.


class Stretch(NamedTuple):
    """A part of one video file, for a worker to observe.

    It has the frames after the first that reaches `from_s`, up to and including the first that reaches `to_s`.
    """

    path: Path
    offset_s: float  # When the file begins.
    from_s: float
    to_s: float


class ObservedStretch(NamedTuple):
    """What a worker found in a stretch."""

    before: Observation  # The last frame of the run-up.
    observations: list[Observation]
    observer: Observer  # As it is after them.
    coding: Hashable | None  # The `Video`'s plain coding.

    def follows(self, last: Observation) -> bool:
        """Whether the run-up ended on this very frame, and saw the board as it is seen there."""
        ours, theirs = last.scene, self.before.scene
        if ours is None or theirs is None or abs(last.frame_s - self.before.frame_s) > 1e-4:
            return False
        apart_mm = np.abs(project(np.linalg.inv(ours.pose) @ theirs.pose, POCKETS_MM) - POCKETS_MM).max()
        same_repeats = (last.repeat_s is None) == (self.before.repeat_s is None)
        return (
            bool(apart_mm < SAME_POSE_MM)
            and same_repeats
            and (ours.size_px, ours.grey) == (theirs.size_px, theirs.grey)
        )


def observe_stretch(stretch: Stretch, observer: Observer) -> ObservedStretch | None:
    """Observe a stretch, with an `observer` that already knows the board. None if it is damaged or cut short."""
    before, observations = None, []
    with Video(stretch.path, stretch.from_s - stretch.offset_s - RUN_UP_S, early_s=0) as video:
        for frame in video:
            frame.time_s += stretch.offset_s
            seen = observer.observe(frame)
            if before:
                observations.append(seen)
                if seen.frame_s >= stretch.to_s:
                    return (
                        ObservedStretch(before, observations, observer, video.plain_coding) if video.is_sound else None
                    )
            elif seen.frame_s >= stretch.from_s:
                before = seen
                observer.look_at_all()  # The run-up's patches are not passed on.
    return None
