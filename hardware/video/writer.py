"""Writes pictures as an H.264 video with no sound."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from carromcam.hardware.frame import Picture

LONG_SIDE_PX = 1280  # Enough to see a coin's edge, and quick on one core.
TICK_S = Fraction(1, 90_000)
_BT709 = 1
# No frame leans on a later one and key frames are near, so that stepping back through it is quick.
_OPTIONS = {"preset": "veryfast", "crf": "23", "bf": "0", "g": "60", "threads": "1"}


def fitted_size(picture: Picture) -> tuple[int, int]:
    """The width and height at which a picture is written: both even, as H.264 needs."""
    height, width = picture.shape[:2]
    scale = min(1, LONG_SIDE_PX / max(width, height))
    return max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2)


def resized(picture: Picture, size_px: tuple[int, int]) -> Picture:
    if picture.shape[1::-1] == size_px:
        return picture
    while picture.shape[1] >= 2 * size_px[0] and picture.shape[0] >= 2 * size_px[1]:  # Halving has a fast path.
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
    return np.asarray(cv2.resize(picture, size_px), np.uint8)


class H264Writer:
    """Use it in a `with` block. Every picture is fitted to the first one's size. A full disk raises `OSError`."""

    def __init__(self, path: Path) -> None:
        self._container = av.open(f"file:{path.absolute()}", "w", format="mp4")
        self._stream = self._container.add_stream("libx264", 30, _OPTIONS)
        coder = self._stream.codec_context
        coder.time_base, coder.color_range = TICK_S, ColorRange.MPEG
        coder.colorspace = coder.color_primaries = coder.color_trc = _BT709
        self._converter = VideoReformatter()
        self._ticks = -1

    def add(self, time_s: float, bgr: Picture) -> None:
        coder = self._stream.codec_context
        if self._ticks < 0:
            coder.width, coder.height = fitted_size(bgr)
        picture = av.VideoFrame.from_ndarray(resized(bgr, (coder.width, coder.height)), "bgr24")
        picture = self._converter.reformat(
            picture, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG, threads=1
        )
        self._ticks = max(self._ticks + 1, round(time_s / TICK_S))
        picture.pts, picture.time_base = self._ticks, TICK_S
        self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._container:
            if self._ticks >= 0:
                self._ticks = -1
                self._container.mux(self._stream.encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
