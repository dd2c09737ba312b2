"""The file that `analyse --tracks` writes: a line of JSON for each frame, as the frames pass."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from carromcam.pixels import pieces_json
from hardware.files import MediaError
from hardware.recordings.recording import notes_beside, notes_path, shows_play
from vision.observation import Observation
from vision.photo import Board


class TracksFile:
    """Use it in a `with` block. Raises `MediaError` if it cannot be written, or is the video or its notes."""

    def __init__(self, path: Path, videos: Sequence[Path]) -> None:
        self._path = path
        with self._explained():
            if path.exists() and any(map(path.samefile, videos)):
                raise MediaError(f"{path} is the video itself: give --tracks another name.")
            recorded = (video for video in videos if any(notes_beside(video)) or shows_play(video))
            if path.exists() and any(path.samefile(notes_path(video)) for video in recorded):
                raise MediaError(f"{path} holds the recording's strokes and sensors: give --tracks another name.")
            self._file = path.open("w", encoding="utf-8")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._explained():
            self._file.close()

    def write(self, seen: Observation, board: Board | None) -> None:
        pieces = pieces_json(board, with_ids=True) if board else []
        line = json.dumps({"time": round(seen.frame_s, 3), "pieces": pieces})
        with self._explained():
            self._file.write(line + "\n")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise MediaError(f"{self._path} cannot be written ({error.strerror}): choose another place.") from None
