"""Follows the picture's condition, and gives the notices about it."""

import numpy as np

from hardware.frame import Frame
from vision import notices
from vision.eye import Eye
from vision.monochrome import Monochrome
from vision.repeats import Repeats
from vision.sight import as_displayed, covered_pockets, pockets_out_of_view, sight_warnings

REVIEW_S = 2.0
COVERED_S = 20.0  # A hand rests on a corner for less.
MOVING_S = 0.3  # How long after a change the bed counts as moving.
FEWEST_MOVING_CELLS = 12  # About a coin.
LONGEST_STEP_S = 1.1  # Between two changes of one movement, in the jerkiest video.
SOME_PLAY_S = 2.5  # A whole video with this much movement on the bed most likely shows a stroke.
MUCH_PLAY_S = 60.0  # Between two strokes. Racking the coins takes less.


class Condition:
    def __init__(self) -> None:
        self.notices = notices.Notices()
        self.repeats, self.monochrome = Repeats(), Monochrome()
        self.moved_s = 0.0  # How long things have moved on the bed since a stroke was last found.
        self._changed_s = self._reviewed_s = -np.inf
        self._covered_s: dict[str, float] = {}  # Since when each pocket has been covered at every review.

    def fresh(self, frame: Frame) -> Frame | None:
        """None if the frame only repeats the picture before."""
        return self.repeats.fresh(frame, moving=frame.time_s - self._changed_s < MOVING_S)

    def note(self, now_s: float, eye: Eye, *, stroke_found: bool) -> None:
        """Call for each frame in which the board is in view, once the eye has had it."""
        if np.count_nonzero(eye.changed) >= FEWEST_MOVING_CELLS:
            step_s, self._changed_s = now_s - self._changed_s, now_s
            self.moved_s += step_s if step_s < LONGEST_STEP_S else 0
        if stroke_found:
            self.moved_s = 0.0
        if now_s - self._reviewed_s >= REVIEW_S:
            self._reviewed_s = now_s
            self._covered_s = {name: self._covered_s.get(name, now_s) for name in covered_pockets(eye.cover)}
            self.notices.give(self._troubles(eye), now_s)

    def _troubles(self, eye: Eye) -> list[str]:
        holding = {
            notices.NO_COLOUR: self.monochrome.grey,
            notices.FEW_PICTURES: (self.repeats.period_s or 0) > 1 / notices.FEWEST_PICTURES_PER_S,
            notices.NO_STROKE: self.moved_s > MUCH_PLAY_S,
        }
        troubles = [notice for notice, holds in holding.items() if holds]
        covered = [name for name, since_s in self._covered_s.items() if self._reviewed_s - since_s > COVERED_S]
        hidden = pockets_out_of_view(eye.pose, (eye.height_px, eye.width_px), covered)
        return sight_warnings(as_displayed(hidden, eye.pose)) + troubles if hidden else troubles
