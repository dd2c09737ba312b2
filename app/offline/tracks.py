"""The file that `analyse --tracks` writes: a line of JSON for each frame, as the frames pass."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from carromcam.hardware.files import MediaError
from carromcam.offline.pixels import pieces_json
from carromcam.vision.observation import Observation
from carromcam.vision.results import DetectedBoard

LONGEST_LINE = 100_000
_PIECE = rb'\{"id": \d+, "kind": "[a-z]+", "x": [-.\de+]+, "y": [-.\de+]+\}'
_OUR_LINE = re.compile(rb'\{"time": [-.\de+]+, "pieces": \[(%b(, %b)*)?\]\}\r?\n' % (_PIECE, _PIECE))
_CUT_SHORT = re.compile(rb'\{[-\w.+":, \[\]{}]*\0*|\0+')  # A kill leaves half a line, and a power cut zeros.
_OF_A_DATA_FOLDER = re.compile(r".*\.sqlite3(-\w+)?|(live|hall)\.lock")  # These may be in use while they are empty.


class TracksFile:
    """A tracks file that is being written. Use it in a `with` block.

    Raises `MediaError` if it cannot be written, or would replace a file of another kind.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            if path.is_block_device() or (path.is_file() and not _holds_only_tracks(path)):
                raise MediaError(
                    f"{path} holds something other than tracks, and was left as it is: "
                    "give --tracks another name, for the file that it is to write."
                )
            self._file = path.open("w", encoding="utf-8")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._explained():
            self._file.close()

    def write(self, seen: Observation, board: DetectedBoard | None) -> None:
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


def _holds_only_tracks(path: Path) -> bool:
    """Whether the file may be replaced: it is empty, or every line is exactly as `TracksFile` writes one."""
    if _OF_A_DATA_FOLDER.fullmatch(path.resolve().name):
        return False
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b"")):
            if not _OUR_LINE.fullmatch(line):
                return number > 0 and _CUT_SHORT.fullmatch(line) is not None and not file.read(1)
    return True
