"""One picture of a video or camera, and when it was taken."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeAlias

import cv2
import numpy as np

# Bytes: grey of shape (height, width), or BGR of shape (height, width, 3). OpenCV's results do not say their dtype.
Picture: TypeAlias = np.ndarray[tuple[int, int, *tuple[Any, ...]], np.dtype[Any]]


class Frame:
    """A picture as it is displayed: upright, with square pixels.

    Each view is made on first use and kept, so a frame that nobody looks at costs only its decoding.
    Treat both views as read-only: they may share memory with the decoder.
    """

    def __init__(self, time_s: float, make_grey: Callable[[], Picture], make_bgr: Callable[[], Picture]) -> None:
        self.time_s = time_s
        self._make_grey = make_grey
        self._make_bgr = make_bgr

    @classmethod
    def from_bgr(cls, time_s: float, bgr: Picture) -> Self:
        """A frame of a picture that is already decoded, of shape (height, width, 3)."""
        return cls(
            time_s,
            lambda: np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), np.uint8),
            lambda: np.ascontiguousarray(bgr),
        )

    @cached_property
    def grey(self) -> Picture:
        """Brightness, of shape (height, width), for noticing change.

        It keeps the source's own range (16 to 235 in most videos), and need not be contiguous.
        """
        return self._make_grey()

    @cached_property
    def bgr(self) -> Picture:
        """Colour in the full range, contiguous, of shape (height, width, 3)."""
        return self._make_bgr()
