"""Writes pictures as an H.264 video, or as MJPEG."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from carromcam.vision.geometry import Array

_TICK_S = Fraction(1, 1000)


def write_video(
    path: Path, pictures: Iterable[tuple[float, Array]], fps: int, quality: int, preset: str, mjpeg: bool = False
) -> None:
    """`pictures` are times and BGR. `quality` is the CRF."""
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
        if mjpeg:
            steps = str(quality // 3)
            stream = container.add_stream("mjpeg", fps, {"qmin": steps, "qmax": steps, "threads": "1"})
            stream.pix_fmt = "yuvj420p"
        else:
            stream = container.add_stream("libx264", fps, {"crf": str(quality), "preset": preset, "threads": "1"})
        stream.codec_context.time_base = _TICK_S
        stream.codec_context.colorspace = 6  # BT.601, which is what OpenCV converts to.
        for number, (time_s, picture) in enumerate(pictures):
            if not number:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).view(np.uint8), "yuv420p")
            frame.pts, frame.time_base, frame.colorspace = round(time_s / _TICK_S), _TICK_S, 6
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
