"""What the raw pixels show of a piece that the net lost: a stir in a pocket, a streak over the frame."""

from collections import deque

import cv2
import numpy as np

from vision.geometry import POCKETS_MM, Array, flatten, project, square_view

WIDE_PX = 208
WIDE = square_view(WIDE_PX, WIDE_PX / 1160)  # The board and 130 mm or more of what is around it.
LONGEST_FRAMES = 400


class Traces:
    """Small grey pictures of the board and its surroundings during one stroke."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Array]] = deque(maxlen=LONGEST_FRAMES)

    def add(self, time_s: float, grey: Array, pose: Array) -> None:
        self._frames.append((time_s, flatten(grey, pose, WIDE, (WIDE_PX, WIDE_PX))))

    def _changes(self, start_s: float, end_s: float) -> list[Array]:
        """From each frame in a span of time to the next, as shares of the bed's brightness."""
        pictures = [picture.astype(np.float32) for time_s, picture in self._frames if start_s <= time_s <= end_s]
        levels = [cv2.mean(picture[50:-50, 50:-50])[0] + 20 for picture in pictures]
        even = [picture / level for picture, level in zip(pictures, levels, strict=True)]
        return [cv2.absdiff(a, b) for a, b in zip(even, even[1:], strict=False)]

    def stir(self, pocket: int, radius_mm: float, time_s: float) -> float:
        """The greatest change inside a pocket just after this time."""
        side, (x, y) = max(round(1.1 * radius_mm * WIDE[0, 0]), 2), project(WIDE, POCKETS_MM[pocket])
        changes = self._changes(time_s - 0.01, time_s + 0.35)
        return max((float(cv2.getRectSubPix(change, (side, side), (x, y)).mean()) for change in changes), default=0.0)

    def streak(self, from_mm: Array, heading: Array, time_s: float) -> float:
        """The clearest narrow change along a line that leaves the bed here, just after this time. An arm is wider."""
        angles = np.arctan2(heading[1], heading[0]) + np.radians([-16, -8, 0, 8, 16])
        along = np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, None, None]
        out, side = np.arange(42.0, 220, 7)[:, None], np.array([-45.0, 0, 45])[:, None, None]
        points = from_mm + along * out + along[..., ::-1] * (1, -1) * side
        outside = np.abs(points[:, 1]).max(axis=-1) > np.abs(from_mm).max() + 35
        x, y = project(WIDE, points).astype(np.float32).reshape(-1, len(out), 2).transpose(2, 0, 1)
        best = 0.0
        for change in self._changes(time_s - 0.01, time_s + 0.3):
            left, middle, right = (
                cv2.remap(cv2.blur(change, (3, 3)), x, y, cv2.INTER_LINEAR).reshape(5, 3, -1).swapaxes(0, 1)
            )
            ridge = cv2.blur((middle - 1.5 * np.maximum(left, right)) * outside, (3, 1))
            best = max(best, float(ridge.max()))
        return best
