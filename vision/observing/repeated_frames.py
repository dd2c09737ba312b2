"""Leaves out frames that only repeat the picture before: in them a sliding piece would seem to stop and start."""

from collections import deque

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import POCKETS_MM, project

SAMPLES_ACROSS = 80  # About four across a coin.
NOISE_LEVELS = 8  # An encoder changes a repeated pixel by less than this.
# A frame's change is the mean square, over the samples, of the difference beyond the noise.
FAINT_CHANGE = 0.25  # A piece that creeps to rest.
CLEAR_CHANGE = 1.2  # A piece that slides, or a hand.
GRAIN_CHANGE = 5.0  # Added if every sample differs at all: a sensor's noise is new in each picture, and in no repeat.
REPEAT_SHARE = 0.05  # Of a new picture's change. An encoder that sharpens a repeat reaches about 0.02.
LONGEST_REPEAT_S = 0.21  # A longer pause is a board at rest.
FEWEST_REPEATS = 4  # Fewer may be one thing stopping as another starts.
SMOOTH_STEPS = 10  # After so many with no repeat there is no pattern,
REST_S = 2.0  # and for this long none is looked for. Shorter is sooner to follow a camera that slows, and costs more.


class RepeatedFrames:
    """A filter that learns the pattern in which a camera repeats its frames, and leaves the repeats out.

    A board at rest cannot be told from a repeat, so the pattern is learnt while something moves.

    Until there is a pattern every frame passes as it is. With one, a still picture passes whenever a new one is due.
    """

    def __init__(self) -> None:
        self.period_s: float | None = None  # From one new picture to the next; None unless frames are repeated.
        self._longest_s = 0.0
        self._steps: deque[tuple[float, bool]] = deque(maxlen=40)  # How long each took, and whether it had repeats.
        self._grid: tuple[tuple[int, ...], tuple[slice, slice]] | None = None  # For pictures of this shape.
        self._sample: Picture | None = None
        self._change, self._smooth_steps = 0.0, 0
        self._pause: deque[float] = deque(maxlen=30)  # The changes of the frames since the last new picture.
        self._frame_s = self._new_s = self._rested_s = self._passed_s = self._taken_s = -np.inf

    def look_at(self, pose: Homography, shape: tuple[int, ...]) -> None:
        """Compare only the board's part of the picture: a clock or a pointer beside it may move in every frame."""
        pockets_px = project(pose, POCKETS_MM).clip(0, np.subtract(shape[1::-1], 1)).astype(int)
        self._lay_grid(shape, *pockets_px.min(axis=0).tolist(), *pockets_px.max(axis=0).tolist())

    def fresh(self, frame: Frame, *, moving: bool = True) -> Frame | None:
        """The frame, with the time at which its picture was most likely taken; or None for a repeat.

        `moving` is false if nothing is known to move, which saves looking for a pattern.
        """
        now_s = frame.time_s
        tick_s, self._frame_s = now_s - self._frame_s, now_s
        if self.period_s is None and (not moving or now_s < self._rested_s):
            self._sample = None
            return frame
        repeat = self._is_repeat(frame)
        if self.period_s and repeat and now_s - self._passed_s < self._longest_s - tick_s / 2:
            return None
        self._passed_s = now_s
        if self.period_s is None:
            self._taken_s = now_s
            return frame
        # With 24 in 30 the pictures come unevenly, each up to a frame late. A period too long is cut short here.
        due_s = self._taken_s + 1.02 * self.period_s
        self._taken_s = due_s if now_s - min(tick_s, self.period_s) < due_s < now_s else now_s
        return Frame(self._taken_s, lambda: frame.grey, lambda: frame.bgr)

    def _lay_grid(self, shape: tuple[int, ...], left: int, top: int, right: int, bottom: int) -> None:
        down, across = (max(round(span_px / SAMPLES_ACROSS), 1) for span_px in (bottom - top, right - left))
        self._grid, self._sample = (shape, np.s_[top : bottom + 1 : down, left : right + 1 : across]), None

    def _is_repeat(self, frame: Frame) -> bool:
        grey = frame.grey
        if self._grid is None or self._grid[0] != grey.shape:
            self._lay_grid(grey.shape, 0, 0, grey.shape[1], grey.shape[0])
        assert self._grid
        last, self._sample = self._sample, grey[self._grid[1]].copy()
        if last is None:
            return False
        difference = cv2.absdiff(self._sample, last)
        beyond_noise = cv2.subtract(difference, np.array([NOISE_LEVELS], float))
        change = cv2.norm(beyond_noise, cv2.NORM_L2SQR) / difference.size
        change += GRAIN_CHANGE * (cv2.countNonZero(difference) / difference.size) ** 2
        step_s = frame.time_s - self._new_s
        last_change = self._change if step_s < LONGEST_REPEAT_S else 0.0
        if change < max(FAINT_CHANGE, REPEAT_SHARE * last_change):
            self._pause.append(change)
            return True
        # A hand slows down and gathers speed by degrees. Around a repeat, all stops dead and goes on as before.
        weaker, stronger = sorted((change, last_change))
        if weaker > max(CLEAR_CHANGE, stronger / 4) and max(self._pause, default=0) < REPEAT_SHARE * weaker:
            self._learn(step_s, frame.time_s)
        self._new_s, self._change = frame.time_s, change
        self._pause.clear()
        return False

    def _learn(self, step_s: float, now_s: float) -> None:
        self._steps.append((step_s, bool(self._pause)))
        self._smooth_steps = 0 if self._pause else self._smooth_steps + 1
        repeated_s = sorted(step_s for step_s, repeated in self._steps if repeated)
        if self._smooth_steps >= SMOOTH_STEPS:
            self.period_s, self._smooth_steps, self._rested_s = None, 0, now_s + REST_S
            self._steps.clear()
        elif len(repeated_s) >= FEWEST_REPEATS:
            self._longest_s = repeated_s[-FEWEST_REPEATS]
            usual_s = [step_s for step_s, _ in self._steps if step_s < 1.55 * self._longest_s]
            self.period_s = sum(usual_s) / len(usual_s)
