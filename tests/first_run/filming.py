"""The sample video as Chromium's fake camera."""

from itertools import cycle, islice, takewhile

import cv2

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.hardware.video.reader import Video

FPS, PLAY_S = 30, 17.6  # Four strokes.


def write_film(path, before_s, play_s, after_s):
    """The rack for a while, then the sample's start, then the bed at rest. With no time before, it is only the last."""

    def jpeg(bgr):
        return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()

    def at_rest(bgr, seconds):  # A camera whose pictures are all the same passes for frozen.
        return islice(cycle([jpeg(cv2.add(bgr, (noise,) * 3)) for noise in (0, 1)]), round(seconds * FPS))

    with Video(DEMO_VIDEO) as video, (draft := path.with_suffix(".draft")).open("wb") as film:
        last = next(video)
        film.writelines(at_rest(last.bgr, before_s))
        for last in takewhile(lambda frame: frame.time_s <= play_s, video):
            film.write(jpeg(last.bgr) if before_s else b"")
        film.writelines(at_rest(last.bgr, after_s))
    return draft.replace(path)


def as_camera(film):
    """Chromium's options. The second is the tap that allows the camera."""
    return (
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    )
