"""Writes a simulated film as H.264, or as MJPEG."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from carromcam.hardware.frame import Picture
from carromcam.hardware.video.writer import Encoding, H264Writer


def write_video(
    path: Path, pictures: Iterable[tuple[float, Picture]], fps: int, quality: int, preset: str, mjpeg: bool = False
) -> None:
    """Write pairs of a time and a BGR picture as an MP4. `quality` is x264's CRF, so lower is better.

    Tests know each film's faults, so a change to these settings changes their results.
    """
    steps = str(quality // 3)
    options = {"qmin": steps, "qmax": steps} if mjpeg else {"crf": str(quality), "preset": preset}
    encoding = Encoding(
        options, {"movflags": "+faststart"}, Fraction(1, 1000), fps, codec="mjpeg" if mjpeg else "libx264"
    )
    with H264Writer(path, encoding) as writer:
        for time_s, picture in pictures:
            writer.add(time_s, picture)
