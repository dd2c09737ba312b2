"""Pictures of the bed before and after each of the latest strokes, for a person who must settle one."""

from collections import deque
from contextlib import suppress
from pathlib import Path

import cv2

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import flatten, square_view

FOLDER = "pictures"  # In the data folder.
_OURS = "[0-9a-f]" * 32 + "-after.jpg"  # The folder may hold a person's own pictures too.
SAMPLE_EVERY_S = 0.5  # How often a picture of the bed is remembered, in case a stroke follows.
SAMPLES_KEPT = 24  # Enough to reach back past the longest stroke.
LEAD_S = 0.15  # The flick's time is only known to a few frames.
STROKES_KEPT = 200  # About 15 MB.
_SIZE_PX = 480
_VIEW = square_view(_SIZE_PX, _SIZE_PX / 800)


def jpeg(picture: Picture, quality: int = 82) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class StrokePictures:
    """The folder of pictures of the latest strokes. A disk that fails only loses pictures.

    Feed it from one thread; `ids` and `read` may be used from any.
    """

    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER
        self._samples: deque[tuple[float, Picture]] = deque(maxlen=SAMPLES_KEPT)
        kept: list[Path] = []
        with suppress(OSError):
            kept = sorted(self._folder.glob(_OURS), key=lambda path: path.stat().st_mtime)
        self._kept = deque(path.name.removesuffix("-after.jpg") for path in kept)
        self.ids = frozenset(self._kept)

    def sample(self, frame: Frame, pose: Homography) -> None:
        """Remember how the bed looks now, in case a stroke follows."""
        if not self._samples or frame.time_s - self._samples[-1][0] >= SAMPLE_EVERY_S:
            self._samples.append((frame.time_s, _from_above(frame, pose)))

    def keep(self, play_id: str, flick_s: float, frame: Frame, pose: Homography) -> None:
        """Save a stroke's two pictures. `frame` shows the bed after it; a second call replaces only that picture."""
        before = next((bed for time_s, bed in reversed(self._samples) if time_s <= flick_s - LEAD_S), None)
        with suppress(OSError):
            if play_id not in self.ids:
                if before is None:
                    return
                self._folder.mkdir(exist_ok=True)
                self._path(play_id, "before").write_bytes(jpeg(before))
            self._path(play_id, "after").write_bytes(jpeg(_from_above(frame, pose)))
            self._kept += [] if play_id in self.ids else [play_id]
            while len(self._kept) > STROKES_KEPT:
                oldest = self._kept.popleft()
                for when in ("before", "after"):
                    self._path(oldest, when).unlink(missing_ok=True)
        self.ids = frozenset(self._kept)

    def read(self, play_id: str, when: str) -> bytes | None:
        with suppress(OSError):
            return self._path(play_id, when).read_bytes() if play_id in self.ids else None
        return None

    def _path(self, play_id: str, when: str) -> Path:
        return self._folder / f"{play_id}-{when}.jpg"


def _from_above(frame: Frame, pose: Homography) -> Picture:
    return flatten(frame.bgr, pose, _VIEW, (_SIZE_PX, _SIZE_PX))
