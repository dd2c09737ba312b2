"""Every frame's time, pose and pieces, in files of half a minute, so that the page loads only what it shows.

A frame is `[ms]` if nothing changed, and otherwise `[ms, moved, gone]` or `[ms, moved, gone, pose]`. A moved piece is
`[id, kind, x, y]` in mm. A pose maps mm to shares of the picture's width and height, and is null with no board in view.
Each file starts afresh.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from carromcam.dashboard.report.pages import script_calling, value_in
from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import shift
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.results import DetectedBoard

CHUNK_S = 30.0


class ChunkWriter:
    """The writer of a report's track files. `add` each frame, then `flush`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / "page").mkdir(exist_ok=True)
        self.starts_s: list[float] = []
        self._frames: list[list[Any]] = []
        self._pieces: dict[int, tuple[int, Kind, int, int]] = {}
        self._pose: Homography | None = None

    def add(self, seen: Observation, board: DetectedBoard | None) -> None:
        if not self._frames or seen.frame_s - self.starts_s[-1] >= CHUNK_S:
            self.flush()
            self.starts_s.append(round(seen.frame_s, 3))
        now = {it.id: (it.id, it.kind, round(it.at_mm[0]), round(it.at_mm[1])) for it in board.pieces} if board else {}
        line: list[Any] = [round(seen.frame_s * 1000)]
        pose = board.pose if board else None
        if now != self._pieces or pose is not self._pose:
            line.append([piece for piece in now.values() if piece != self._pieces.get(piece[0])])
            line.append([piece_id for piece_id in self._pieces if piece_id not in now])
        if pose is not self._pose:
            line.append(seen.scene and _in_shares(seen.scene))
        self._frames.append(line)
        self._pieces, self._pose = now, pose

    def flush(self) -> None:
        if self._frames:
            number = len(self.starts_s) - 1
            script = script_calling("tracks", {"number": number, "frames": self._frames})
            _path(self._folder, number).write_text(script, encoding="utf-8")
        self._frames, self._pieces, self._pose = [], {}, None


class Poses:
    """The board's poses in a report's track files. Ask for them in order of time."""

    def __init__(self, folder: Path) -> None:
        self._changes = _pose_changes(folder)
        self._next = next(self._changes, None)
        self._pose: Homography | None = None

    def at(self, time_s: float) -> Homography | None:
        while self._next and self._next[0] <= time_s * 1000 + 1:
            self._pose = None if self._next[1] is None else np.array(self._next[1])
            self._next = next(self._changes, None)
        return self._pose


def _pose_changes(folder: Path) -> Iterator[tuple[int, Any]]:
    for path in (_path(folder, number) for number in count()):
        if not path.exists():
            return
        frames = value_in(path.read_text(encoding="utf-8"))["frames"]
        yield frames[0][0], None
        yield from ((line[0], line[3]) for line in frames if len(line) > 3)


def _in_shares(scene: Scene) -> list[list[float]]:
    """The pose, as a matrix from board mm to shares of the picture's width and height."""
    width, height = scene.size_px
    shares = np.diag([1 / width, 1 / height, 1]) @ shift(0.5, 0.5) @ scene.pose
    return [[float(f"{number:.5g}") for number in row] for row in shares]


def _path(folder: Path, number: int) -> Path:
    return folder / "page" / f"tracks-{number}.js"
