"""Finds recordings, and reads the notes beside each video. docs/reference/files.md defines them."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from carromcam.hardware.beam import Beam
from carromcam.hardware.files import MediaError, size_bytes
from carromcam.hardware.sensors.protocol import BEAMS

FOLDER = "recordings"  # In the data folder.
FORMAT, VERSION = "carromcam_recording", 1
LONGEST_LINE = 10_000
LARGEST_NOTES_BYTES = 50_000_000  # A beam that chatters for hours leaves a fifth of this.
# A serial number comes first, because a Raspberry Pi with no network does not know the date.
_NAME = re.compile(r"[0-9]{6,12}_[0-9]{4}-[0-9]{2}-[0-9]{2}_[0-9]{4}\.mp4")
_POCKET = re.compile(r"(top|bottom)-(left|right)")

Points = tuple[tuple[float, float], ...]


class RecordingNotes(NamedTuple):
    """The notes of one recording: what `live` knew besides the pictures. Beams are in order, on the video's clock."""

    beams: list[Beam]
    beam_pockets: dict[int, str]
    pockets_px: Points | None
    deaf: list[tuple[float, frozenset[int]]]  # From each time on, the beams that were unplugged or stuck.


class RecordedStroke(NamedTuple):
    """A stroke in a recording. `time_s` is its flick."""

    video: Path
    time_s: float


def notes_path(video: Path) -> Path:
    return video.with_suffix(".jsonl")


def notes_beside(video: Path | str) -> RecordingNotes:
    """A video's notes, which are empty for an ordinary video. Raises `MediaError` for those of a later release."""
    beams, beam_pockets, pockets_px, deaf = [], {}, None, []
    for note in _notes(Path(video)):
        match note:
            case {"beam": int(number), "time": time_s, "blocked": blocked_s} if number in range(BEAMS) and _finite(
                time_s, blocked_s
            ):
                beams.append(Beam(number, time_s, blocked_s))
            case {"deaf": list(numbers), "time": time_s} if _finite(time_s, *numbers):
                deaf.append((time_s, frozenset(numbers)))
            case {"pockets": pockets, "beam_pockets": dict(learnt)}:
                beam_pockets = {n: learnt[str(n)] for n in range(BEAMS) if _POCKET.fullmatch(str(learnt.get(str(n))))}
                pockets_px = four_points(pockets)
    return RecordingNotes(sorted(beams, key=lambda beam: beam.time_s), beam_pockets, pockets_px, deaf)


def find_recorded(data: Path, play_ids: Iterable[str]) -> dict[str, RecordedStroke]:
    """Where these strokes of live matches are on film. Those that are not are left out."""
    wanted, found = set(play_ids), {}
    for video in reversed(recordings(data)):
        if not wanted:
            break
        called = {note["stroke"]: note["time"] for note in _stroke_notes(video) if _finite(note.get("time"))}
        for play_id, time_s in called.items():
            if play_id in wanted:
                wanted.remove(play_id)
                found[play_id] = RecordedStroke(video, time_s)
    return found


def shows_play(video: Path) -> bool:
    """Whether a recording has any stroke. One that a person entered counts, as the camera's miss is worth a look."""
    return bool(_stroke_notes(video))


def recordings(data: Path) -> list[Path]:
    """The recordings in a data folder, oldest first, and no other files. After a restore, two may share a number."""
    try:
        ours = [path for path in (data / FOLDER).iterdir() if _NAME.fullmatch(path.name)]
    except OSError:
        return []
    return sorted(ours, key=lambda video: (serial_number(video), video))


def recording_bytes(video: Path) -> int:
    """The size of a recording with its notes."""
    return size_bytes(video) + size_bytes(notes_path(video))


def serial_number(video: Path) -> int:
    return int(video.name.partition("_")[0])


def four_points(value: Any) -> Points | None:
    """The value as four points, or None if it is anything but four pairs of numbers."""
    try:
        points = tuple((float(x), float(y)) for x, y in value)
    except (TypeError, ValueError, OverflowError):
        return None
    return points if len(points) == 4 and all(_finite(*point) for point in points) else None


def _stroke_notes(video: Path) -> list[dict[str, Any]]:
    try:
        return [note for note in _notes(video) if isinstance(note.get("stroke"), str)]
    except MediaError:
        return []


def _notes(video: Path) -> Iterator[dict[str, Any]]:
    """Each line of a video's notes. Half a line, as a kill leaves, is empty. Another program's file gives none."""
    path = notes_path(video) if video.name else video
    try:
        if not path.is_file():
            return
        with path.open("rb") as file:
            head = _note(file.readline(LONGEST_LINE))
            if FORMAT not in head:
                return
            if head[FORMAT] != VERSION:
                raise MediaError(f"{path} was written by a newer carromcam: upgrade, or move it away from the video.")
            if path.stat().st_size > LARGEST_NOTES_BYTES:
                raise MediaError(f"{path} is over {LARGEST_NOTES_BYTES // 10**6} MB: move it away from the video.")
            yield head
            yield from map(_note, iter(lambda: file.readline(LONGEST_LINE), b""))
    except OSError as error:
        raise MediaError(f"{path} cannot be read ({error.strerror}): check its permissions.") from None


def _note(line: bytes) -> dict[str, Any]:
    try:
        note = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return note if isinstance(note, dict) else {}


def _finite(*values: object) -> bool:
    return all(isinstance(value, int | float) and abs(value) < 1e12 for value in values)
