"""What the raw pixels show of a piece that the net lost: a stir in a pocket, a streak over the frame."""

from collections import deque

import cv2
import numpy as np

from vision.geometry import POCKETS_MM, Array, Flattener, project, square_view

WIDE_PX = 208
WIDE = square_view(WIDE_PX, WIDE_PX / 1160)  # The board and 130 mm or more of what is around it.
LONGEST_FRAMES = 720
_SCALE = 400  # Changes are kept as bytes: this many to the bed's brightness.
_POCKETS_PX = project(WIDE, POCKETS_MM).tolist()


class Traces:
    """How the board and its surroundings changed from frame to frame during one stroke, in small grey pictures."""

    def __init__(self) -> None:
        self._changes: deque[tuple[float, Array, list[float]]] = deque(maxlen=LONGEST_FRAMES)
        self._last: Array | None = None
        self._flattener: tuple[Array, Flattener] | None = None

    def add(self, time_s: float, grey: Array, pose: Array) -> None:
        if self._flattener is None or self._flattener[0] is not pose:
            self._flattener = pose, Flattener(pose, WIDE, (WIDE_PX, WIDE_PX), grey.shape)
        picture = self._flattener[1](grey)
        even = picture * np.float32(_SCALE / (cv2.mean(picture[50:-50, 50:-50])[0] + 20))
        if self._last is not None:
            change = cv2.convertScaleAbs(even - self._last)
            stirs = [cv2.mean(cv2.getRectSubPix(change, (5, 5), at))[0] / _SCALE for at in _POCKETS_PX]
            self._changes.append((time_s, cv2.blur(change, (2, 2)), stirs))
        self._last = even

    def stir(self, pocket: int, start_s: float, end_s: float) -> tuple[float, float]:
        """The greatest change in a pocket in a span of time, beyond its noise, and when. 1 is the bed's brightness."""
        stirs = [(stirs[pocket], at_s) for at_s, _, stirs in self._changes]
        most, when_s = max((stir for stir in stirs if start_s <= stir[1] <= end_s), default=(0, 0))
        return most - 2 * sorted(stirs)[len(stirs) // 2][0] if most else 0.0, when_s

    def streak(self, from_mm: Array, heading: Array, time_s: float) -> float:
        """The clearest narrow change along a line that leaves the bed here, just after this time. An arm is wider."""
        angles = np.arctan2(heading[1], heading[0]) + np.radians([-16, -8, 0, 8, 16])
        along = np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, None, None]
        out, side = np.arange(42.0, 260, 7)[:, None], np.array([-45.0, 0, 45])[:, None, None]
        points = from_mm + along * out + along[..., ::-1] * (1, -1) * side
        outside = np.abs(points[:, 1]).max(axis=-1) > np.abs(from_mm).max() + 35
        x, y = project(WIDE, points).astype(np.float32).reshape(-1, len(out), 2).transpose(2, 0, 1)

        def ridges(changes: list[Array]) -> Array:
            rays = np.array([cv2.remap(change, x, y, cv2.INTER_LINEAR) for change in changes]) / _SCALE
            left, middle, right = np.moveaxis(rays.reshape(len(changes), 5, 3, -1), 2, 0)
            return np.asarray(np.maximum(middle - 1.5 * np.maximum(left, right), 0) * outside)

        then = [change for at_s, change, _ in self._changes if time_s < at_s <= time_s + 0.3]
        others = [change for at_s, change, _ in self._changes if not time_s < at_s <= time_s + 0.3]
        if not then:
            return 0.0
        # Edges flicker all the time under a hand-held camera; a piece passes once.
        usual = ridges(others[:: len(others) // 16 + 1]).max(axis=0) if others else np.zeros(outside.shape)
        clear = np.maximum(ridges(then).max(axis=0) - 1.5 * cv2.dilate(usual, np.ones((1, 3), np.uint8)), 0)
        return float(cv2.blur(clear, (5, 1)).max())
