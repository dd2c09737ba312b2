"""Reads photo files for `carromcam detect`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from carromcam.hardware.files import MediaError
from carromcam.hardware.photo import read_photo, write_picture
from carromcam.offline.pixels import pieces_json
from carromcam.system.disk import unused_path
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.board.hidden_pockets import hidden_pocket_warnings, pockets_out_of_view
from carromcam.vision.markup import marked_up
from carromcam.vision.photo import PhotoReader


class Detector:
    """A reader of photo files, which can also save a marked-up copy of each."""

    def __init__(self, pockets_px: Sequence[Sequence[float]] | None, marked_folder: Path | None) -> None:
        """Raises `MediaError` if the folder for marked-up copies cannot be made."""
        if marked_folder:
            try:
                marked_folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise MediaError(f"{marked_folder} cannot be a folder ({error.strerror}): choose another.") from None
        self._pockets_px = None if pockets_px is None else np.array(pockets_px)
        self._marked_folder = marked_folder
        self._reader = PhotoReader()

    def answer(self, file: str) -> dict[str, Any]:
        """One photo's JSON: whatever was learnt of it, and an "error" if something failed."""
        answer: dict[str, Any] = {"file": file}
        try:
            picture, scale = read_photo(file)
            board = self._reader.read(picture, None if self._pockets_px is None else self._pockets_px / scale)
            in_file = replace(board, pose=np.diag([scale, scale, 1]) @ board.pose)
            answer |= {"pockets": in_file.pockets_px.round(1).tolist(), "pieces": pieces_json(in_file, with_ids=False)}
            hidden = pockets_out_of_view(board.pose, picture.shape, board.occluded)
            answer["out_of_view"] = [{"pocket": name, "reason": why.name.lower()} for name, why in hidden.items()]
            answer["warning"] = f"{file}: {' '.join(hidden_pocket_warnings(hidden))}" if hidden else None
            if self._marked_folder:
                marked = unused_path(self._marked_folder, f"{Path(file).stem}-marked", ".jpg")
                write_picture(marked, marked_up(picture, board))
                answer["marked"] = str(marked)
        except MediaError as error:
            answer["error"] = str(error)
        except NoBoardError as error:
            cure = " If one is there, give its pockets with --pockets." if self._pockets_px is None else ""
            answer["error"] = f"{file}: {error}{cure}"
        return answer
