"""Serves strokes' clips. One is made at a time, so a crowd takes no more from a live match than one person."""

import threading
from collections import OrderedDict
from io import BytesIO

from flask import Response, abort, send_file

from carromcam.dashboard.report.clips import StrokeClip
from carromcam.dashboard.report.jobs import Worker

MOST_KEPT = 12  # A browser asks for one clip several times.
MOST_WAITING = 3  # Each holds a thread of the server.


class ServedClips:
    """The latest clips that were asked for. Safe to use from several threads."""

    def __init__(self, worker: Worker) -> None:
        self._worker, self._making, self._places = worker, threading.Lock(), threading.Semaphore(MOST_WAITING)
        self._kept: OrderedDict[str, bytes] = OrderedDict()

    def response(self, clip: StrokeClip | None) -> Response:
        if clip is None:
            abort(404, "There is no clip of that stroke: the camera did not see it, or it was taken out.")
        content = self._kept.get(key := repr(clip)) or self._made(key, clip)
        return send_file(BytesIO(content), "video/mp4", download_name=f"carrom-stroke-{clip.play['number']}.mp4")

    def _made(self, key: str, clip: StrokeClip) -> bytes:
        if not self._places.acquire(blocking=False):
            abort(429, "Other clips are being made: try again in a few seconds.")
        try:
            with self._making:
                if key not in self._kept:
                    self._kept[key] = self._worker.clip(clip)
                if len(self._kept) > MOST_KEPT:
                    self._kept.popitem(last=False)
                return self._kept[key]
        finally:
            self._places.release()
