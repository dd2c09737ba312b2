"""Watches for faults of the picture, such as darkness or a hidden pocket, and gives notices about them."""

from collections import deque

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision import notices
from carromcam.vision.board.hidden_pockets import as_displayed, hidden_pocket_warnings, pockets_out_of_view
from carromcam.vision.detection.occlusion import cells_of
from carromcam.vision.geometry import POCKET_NAMES, POCKETS_MM
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.tracking.background import bed_samples

REVIEW_S = 2.0
DARK_LEVEL = 55  # Of the bed's strongest channel. Below it, pale coins are lost in a camera's noise.
OCCLUDED_S = 20.0  # A hand rests on a corner for less.
LONGEST_STEP_S = 1.1  # Between two changes of one movement, in the jerkiest video.
PACED_FRAMES = 40  # The frame rate is judged on this many. Fewer would take a brief stall for a slow computer.
SOME_PLAY_S = 2.5  # A whole video with this much movement on the bed most likely shows a stroke.
MUCH_PLAY_S = 60.0  # Between two strokes. Racking the coins takes less.


class PictureCheck:
    """A running check of the picture's quality, with the notices that it has given."""

    def __init__(self) -> None:
        self.notices = notices.Notices()
        self.moved_s = 0.0  # How long things have moved on the bed since a stroke was last found.
        self._changed_s = self._reviewed_s = self._frame_s = -np.inf
        # From the frame before, for frames in which something moved. Some cameras send few of a board at rest.
        self._frame_steps_s: deque[float] = deque(maxlen=PACED_FRAMES)
        self._occluded_s: dict[str, float] = {}  # Since when each pocket has been occluded at every review.

    def note(self, observation: Observation, picture: Picture, *, stroke_found: bool) -> None:
        """Take in one observation. `picture` is the flat view, as `Background` keeps it."""
        now_s, scene = observation.time_s, observation.scene
        if observation.turned:
            self.notices.give([notices.TURNED], now_s, notices.NEWS_SHOWN_S)
        if observation.changed:
            step_s, self._changed_s = now_s - self._changed_s, now_s
            self.moved_s += step_s if step_s < LONGEST_STEP_S else 0
            self._frame_steps_s.append(observation.frame_s - self._frame_s)
        self._frame_s = observation.frame_s
        if stroke_found:
            self.moved_s = 0.0
        if scene and observation.looked and now_s - self._reviewed_s >= REVIEW_S:
            self._reviewed_s, clearances_mm = now_s, scene.clearance_mm[cells_of(POCKETS_MM)]
            occluded = (
                name for name, clearance_mm in zip(POCKET_NAMES, clearances_mm, strict=True) if not clearance_mm
            )
            self._occluded_s = {name: self._occluded_s.get(name, now_s) for name in occluded}
            self.notices.give(self._troubles(scene, picture, observation.repeat_s), now_s)

    def _troubles(self, scene: Scene, picture: Picture, repeat_s: float | None) -> list[str]:
        level = np.percentile(bed_samples(picture).max(axis=2), 70)  # Arms hide some of the bed.
        steps_s = self._frame_steps_s
        frame_step_s = np.median(steps_s) if len(steps_s) == PACED_FRAMES else 0
        applies = {
            notices.TOO_DARK: level < DARK_LEVEL,
            notices.NO_COLOUR: scene.grey,
            notices.FEW_PICTURES: (repeat_s or 0) > 1 / notices.FEWEST_PICTURES_PER_S,
            notices.FEW_FRAMES: frame_step_s > 1 / notices.FEWEST_PICTURES_PER_S,
            notices.NO_STROKE: self.moved_s > MUCH_PLAY_S,
        }
        troubles = [notice for notice, holds in applies.items() if holds]
        occluded = [name for name, since_s in self._occluded_s.items() if self._reviewed_s - since_s > OCCLUDED_S]
        hidden = pockets_out_of_view(scene.pose, scene.size_px[::-1], occluded)
        return hidden_pocket_warnings(as_displayed(hidden, scene.pose)) + troubles if hidden else troubles
