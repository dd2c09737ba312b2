"""`carromcam`, whose camera sees the sample video's break once the file named by $CUE appears, and doubts it.

A real camera does not wait, so a busy machine would miss the stroke. This hands over every frame of it.
"""

import os
from itertools import takewhile
from pathlib import Path

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.cli.main import app
from carromcam.hardware.video.reader import Video
from carromcam.live.table import LiveTable
from carromcam.referee import readings

AT_REST_S = 5.6
watch = LiveTable.watch


def watch_until_cued(table, frame):
    watch(table, frame)
    if (cue := Path(os.environ["CUE"])).exists():
        cue.unlink()
        with Video(DEMO_VIDEO) as video:
            for filmed in takewhile(lambda filmed: filmed.time_s < AT_REST_S, video):
                filmed.time_s += frame.time_s + 1 / 30
                watch(table, filmed)
        LiveTable.watch = lambda *_: None


if __name__ == "__main__":
    readings.DOUBTFUL_BELOW, LiveTable.watch = 2, watch_until_cued
    app()
