"""A wrong call as a file that can be scored again. docs/reference/files.md defines it."""

import zlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from carromcam.hardware.files import MediaError, read_head
from carromcam.offline.analysis import Analysis, AnalysisRequest
from carromcam.scoring.analysis.corrected_calls import same_reading
from carromcam.scoring.errors import ScoringError
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play, write_play
from carromcam.scoring.text.typed_games import read_game

NOTES, CLIP, OBSERVATIONS = "call.json", "clip.mp4", "observations.jsonl"
LARGEST_BYTES = 50_000_000  # Of each file in it. A minute's clip has some 10 MB.


class CallNotes(BaseModel):
    """What `call.json` holds. Strokes and the `game` before them are as they are typed."""

    carromcam_wrong_call: Literal[1] = 1
    carromcam: str  # Its version.
    call: str | None
    truth: str | None
    confidence: float | None
    flick: float | None  # Seconds into the clip.
    game: str
    pockets: list[tuple[float, float]] | None  # In the clip's pixels, if a person had marked them.


class WrongCall(NamedTuple):
    """A wrong call's notes and clip."""

    notes: CallNotes
    clip: bytes

    def zipped(self, observations: str) -> bytes:
        with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr(NOTES, self.notes.model_dump_json(indent=1))
            archive.writestr(CLIP, self.clip, ZIP_STORED)
            archive.writestr(OBSERVATIONS, observations)
        return content.getvalue()

    @classmethod
    def at(cls, path: Path) -> Self:
        """Read a zip, or the folder that unzipping it made. Raises `MediaError`."""
        try:
            return cls(CallNotes.model_validate_json(_member(path, NOTES)), _member(path, CLIP))
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("carromcam_wrong_call",):
                raise MediaError(f"{path} was written by a newer carromcam: upgrade to read it.") from None
        except (OSError, BadZipFile, zlib.error, EOFError, RuntimeError, StopIteration):
            pass
        raise MediaError(f"{path} is not a saved wrong call, or is damaged: use the file as the phone saved it.")


def _member(path: Path, name: str) -> bytes:
    if path.is_dir():
        read_head(path / name, "wrong call")
        with (path / name).open("rb") as file:
            return file.read(LARGEST_BYTES)
    read_head(path, "wrong call")
    with ZipFile(path) as archive:
        plain = (it for it in archive.infolist() if it.compress_type in {ZIP_STORED, ZIP_DEFLATED})
        with archive.open(next(it for it in plain if it.filename.rpartition("/")[2] == name)) as member:
            return member.read(LARGEST_BYTES)


def wrong_calls_in(path: Path) -> list[Path]:
    """The wrong call at a path, or those in a folder. Raises `MediaError` if there is none."""
    if not path.is_dir() or (path / NOTES).is_file():
        return [path]
    found = [it for it in path.glob("[!.]*") if it.suffix.lower() == ".zip" or (it / NOTES).is_file()]
    if not found:
        raise MediaError(f"{path} holds no saved wrong calls: name the folder with their .zip files.")
    return sorted(found)


def replay(path: Path) -> dict[str, Any]:
    """Score a wrong call's clip again, from the state before it. Returns what `evaluate --json` prints of it."""
    notes, clip = WrongCall.at(path)
    try:
        match, truth = read_game(notes.game), None if notes.truth is None else read_play(notes.truth)
    except ScoringError as error:
        raise MediaError(f"{path} has notes that cannot be read: {error}") from None
    with TemporaryDirectory() as folder:
        (video := Path(folder, CLIP)).write_bytes(clip)
        try:
            with Analysis(AnalysisRequest([video], match.sheet.set_up, notes.pockets, earlier=match)) as analysis:
                for _ in analysis:
                    pass
                sheets = analysis.finish().sheets
        except MediaError as error:
            raise MediaError(str(error).replace(str(video), f"the clip of {path}")) from None
    rows = [row for sheet in sheets for row in sheet.stroke_rows if row.entry.event.source is Source.CAMERA]
    now = [row.play for row in rows if isinstance(row.play, Stroke)]
    right = len(now) < 2 and isinstance(truth, Stroke | None) and same_reading(next(iter(now), None), truth)
    answer = {"file": str(path), "truth": notes.truth, "then": notes.call, "now": list(map(stroke_line, now))}
    return answer | {"right": right, "doubtful": any(row.doubtful for row in rows)}


def stroke_line(stroke: Stroke) -> str:
    """What a camera can see of a stroke, as it is typed."""
    return write_play(Stroke(stroke.pocketed, stroke.jumped, stroke.flags, seat=stroke.seat))
