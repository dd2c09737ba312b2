"""A short MP4 of one stroke, with its paths and its ruling. It is cut around the board, so that it fills a phone."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

import cv2
import numpy as np

from carromcam.dashboard.report.clips import StrokeClip
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Picture
from carromcam.hardware.video.reader import Video
from carromcam.hardware.video.writer import Encoding, H264Writer, resized
from carromcam.report.drawn_board import drawn_board, view_of_board
from carromcam.report.painting import Caption, caption_band, paint_trails
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import POCKETS_MM, project, shift, zoom

WIDTH_PX, UNIT_PX, RULING_LINES = 720, 24, 3
LEAD_IN_S, LINGER_S, HOLD_S = 1.0, 0.4, 2.0  # The last picture is held, for the ruling to be read.
FPS = 30  # A faster video's extra frames are left out.
REACH = 1.3  # As a multiple of the pockets' places.
_ENCODING = Encoding({"preset": "superfast", "crf": "23", "bf": "0"})

_Pictures = Iterator[tuple[float, Picture, Homography]]  # Each with its time from the flick, and the board's pose.


def make_clip(clip: StrokeClip) -> bytes:
    """If the video cannot be read, or does not yet hold the whole stroke, the stroke is drawn."""
    with suppress(MediaError):
        if clip.video and clip.play["pose"]:
            return _encoded(clip, _filmed(clip))
    return _encoded(clip, _drawn(clip.play))


def _encoded(clip: StrokeClip, pictures: _Pictures) -> bytes:
    play, title = clip.play, f"Stroke {clip.play['number']}"
    playing = Caption(clip.sides, clip.score_before, play["side"], title, play["by"])
    ruled = Caption(
        clip.sides,
        tuple(play["score"]),
        play["side"],
        "Doubtful" if play["doubt"] else play["highlight"] or title,
        play["ruling"],
    )
    with H264Writer(content := BytesIO(), _ENCODING) as writer:
        for since_s, picture, pose in pictures:
            paint_trails(picture, pose, play["trails"], since_s)
            band = caption_band(ruled if since_s >= play["lasts_s"] else playing, WIDTH_PX, UNIT_PX, RULING_LINES)
            writer.add(since_s + LEAD_IN_S, whole := np.asarray(cv2.vconcat([picture, band]), np.uint8))
        for held_s in np.arange(0.25, HOLD_S, 0.25):
            writer.add(since_s + LEAD_IN_S + held_s, whole)
    return content.getvalue()


def _drawn(play: dict[str, Any]) -> _Pictures:
    for since_s in np.arange(-LEAD_IN_S, play["lasts_s"] + LINGER_S, 1 / FPS).tolist():
        yield since_s, drawn_board(WIDTH_PX, play["trails"], since_s), view_of_board(WIDTH_PX)


def _filmed(clip: StrokeClip) -> _Pictures:
    assert clip.video
    since_s = last_s = -np.inf
    with Video(clip.video, max(clip.flick_s - LEAD_IN_S, 0)) as video:
        for frame in video:
            if (since_s := frame.time_s - clip.flick_s) > clip.play["lasts_s"] + LINGER_S:
                break
            if since_s - last_s > 0.9 / FPS:
                last_s = since_s
                yield since_s, *_around_the_board(frame.bgr, np.array(clip.play["pose"]))
    if last_s < clip.play["lasts_s"]:
        raise MediaError(f"{clip.video} ends before the stroke does.")


def _around_the_board(bgr: Picture, pose_in_shares: Homography) -> tuple[Picture, Homography]:
    size_px = bgr.shape[1::-1]
    pose = np.diag([*size_px, 1]) @ pose_in_shares
    corners_px = np.clip(project(pose, REACH * POCKETS_MM), 0, size_px).astype(int)
    (left, top), (right, bottom) = corners_px.min(axis=0), corners_px.max(axis=0)
    if min(right - left, bottom - top) < 16:
        raise MediaError("The board is not in this video's picture.")
    scale = WIDTH_PX / (right - left)
    part = resized(bgr[top:bottom, left:right], (WIDTH_PX, round((bottom - top) * scale / 2) * 2)).copy()
    return part, zoom(scale) @ shift(-left, -top) @ pose
