"""Turns what FFmpeg decoded into frames as they are displayed."""

import threading
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from carromcam.hardware.frame import Frame, Picture
from carromcam.hardware.video.hdr import is_hdr, ordinary_bgr, ordinary_grey

# Formats whose first plane is brightness, one byte a pixel.
LUMA_FIRST = frozenset(
    {"gray", "nv12", "nv21", "yuva420p"} | {f"yuv{j}{n}p" for j in ("", "j") for n in (411, 420, 422, 440, 444)}
)
# FFmpeg gives the angle counter-clockwise.
QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class FrameMaker:
    """The maker of one stream's frames. Their views may be asked for later, and from any thread."""

    def __init__(self, pixel_aspect: Fraction | None) -> None:
        self._pixel_aspect = pixel_aspect or Fraction(1)
        # One converter for each view, because setting one up costs more than using it.
        self._converters = {"gray": VideoReformatter(), "bgr24": VideoReformatter()}
        self._lock = threading.Lock()

    def frame(self, time_s: float, decoded: av.VideoFrame) -> Frame:
        """Wrap a decoded picture. No pixel is touched until a view is used."""
        return Frame(time_s, lambda: self._grey(decoded), lambda: self._bgr(decoded))

    def _grey(self, decoded: av.VideoFrame) -> Picture:
        if is_hdr(decoded):
            grey = ordinary_grey(self._convert(decoded, "gray"), decoded.color_trc)
        elif self._pixel_aspect == 1 and decoded.format.name in LUMA_FIRST:
            plane = decoded.planes[0]
            rows: Picture = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
            grey = rows[: decoded.height, : decoded.width]
        else:
            grey = self._convert(decoded, "gray")
        return np.rot90(grey, _quarter_turns(decoded))

    def _bgr(self, decoded: av.VideoFrame) -> Picture:
        bgr = self._convert(decoded, "bgr24")
        if is_hdr(decoded):
            bgr = ordinary_bgr(bgr, decoded.color_trc)
        if turns := _quarter_turns(decoded):
            return np.asarray(cv2.rotate(bgr, QUARTER_TURNS[turns]), np.uint8)
        return np.ascontiguousarray(bgr)

    def _convert(self, decoded: av.VideoFrame, layout: str) -> Picture:
        width = round(decoded.width * self._pixel_aspect)
        with self._lock:
            converted = self._converters[layout].reformat(decoded, width=width, format=layout, threads=1)
        return np.asarray(converted.to_ndarray(), np.uint8)


def _quarter_turns(decoded: av.VideoFrame) -> int:
    return round(decoded.rotation / 90) % 4
