"""Writes pictures as an MP4 video with no sound. Reports, recordings and the simulator's films all use it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import IO, Literal, Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from carromcam.hardware.frame import Picture

LONG_SIDE_PX = 1280  # Enough to see a coin's edge, and quick on one core.
TICK_S = Fraction(1, 90_000)
# FFmpeg's numbers for two ways of coding colour. A video is tagged with its own, or a browser would have to guess.
BT_601, BT_709 = 6, 1


@dataclass(frozen=True)
class Encoding:
    """The settings with which a video is written. The options are FFmpeg's."""

    codec_options: Mapping[str, str]
    container_options: Mapping[str, str] = field(default_factory=dict)
    tick_s: Fraction = TICK_S  # Times are rounded to this.
    fps: int = 30  # Only a hint, as each picture has a time of its own.
    colours: int = BT_601  # OpenCV converts to BT_601, which is quicker than FFmpeg's conversion to BT_709.
    long_side_px: int | None = None  # A larger picture is scaled down to this. With None, none is scaled.
    codec: Literal["libx264", "mjpeg"] = "libx264"  # MJPEG is for the simulator, to imitate a webcam.


# No frame depends on a later one and key frames are near, so that stepping back through the video is quick.
FOR_REPORTS = Encoding(
    {"preset": "veryfast", "crf": "23", "bf": "0", "g": "60"}, colours=BT_709, long_side_px=LONG_SIDE_PX
)


def fitted_size(picture: Picture, long_side_px: int = LONG_SIDE_PX) -> tuple[int, int]:
    """The picture's width and height, scaled down to fit. Both are even, as H.264 needs."""
    height, width = picture.shape[:2]
    scale = min(1, long_side_px / max(width, height))
    return max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2)


def resized(picture: Picture, size_px: tuple[int, int]) -> Picture:
    if picture.shape[1::-1] == size_px:
        return picture
    while picture.shape[1] >= 2 * size_px[0] and picture.shape[0] >= 2 * size_px[1]:  # Halving has a fast path.
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
    return np.asarray(cv2.resize(picture, size_px), np.uint8)


class H264Writer:
    """A video file that is being written, on one thread. Use it in a `with` block.

    The first picture sets the video's size. A full disk raises `OSError`.
    """

    def __init__(self, target: Path | IO[bytes], encoding: Encoding = FOR_REPORTS) -> None:
        self._encoding = encoding
        # The prefix keeps a name with a colon from being taken for an address.
        file = f"file:{target.absolute()}" if isinstance(target, Path) else target
        self._container = av.open(file, "w", "mp4", container_options=dict(encoding.container_options))
        stream = self._container.add_stream(encoding.codec, encoding.fps, {**encoding.codec_options, "threads": "1"})
        assert isinstance(stream, av.VideoStream)
        self._stream, codec = stream, stream.codec_context
        codec.pix_fmt = "yuvj420p" if encoding.codec == "mjpeg" else "yuv420p"
        codec.time_base, codec.colorspace = encoding.tick_s, encoding.colours
        if encoding.colours == BT_709:
            codec.color_range, codec.color_primaries, codec.color_trc = ColorRange.MPEG, BT_709, BT_709
        self._converter = VideoReformatter()
        self._ticks = -1

    def add(self, time_s: float, bgr: Picture) -> None:
        """Add a picture, to be shown at this time, or one tick after the last picture if that is later."""
        picture, tick_s = self._as_yuv(self._fitted(bgr)), self._encoding.tick_s
        self._ticks = max(self._ticks + 1, round(time_s / tick_s))
        picture.pts, picture.time_base = self._ticks, tick_s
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

    def _fitted(self, bgr: Picture) -> Picture:
        """The picture at the video's size. One that is not scaled loses its last row or column, if that is odd."""
        codec, long_side_px = self._stream.codec_context, self._encoding.long_side_px
        if self._ticks < 0:
            even_px = bgr.shape[1] // 2 * 2, bgr.shape[0] // 2 * 2
            codec.width, codec.height = fitted_size(bgr, long_side_px) if long_side_px else even_px
        return resized(bgr, (codec.width, codec.height)) if long_side_px else bgr[: codec.height, : codec.width]

    def _as_yuv(self, bgr: Picture) -> av.VideoFrame:
        if self._encoding.colours == BT_709:
            return self._converter.reformat(
                av.VideoFrame.from_ndarray(bgr, "bgr24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
        planes = np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420), np.uint8)
        picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        picture.colorspace = BT_601
        return picture
