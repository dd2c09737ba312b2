"""Uploaded videos on disk. Each has a folder: first its parts as they arrive, then its tracks, video and match log."""

import json
import re
import shutil
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from carromcam.dashboard.report.segments import Segment
from carromcam.scoring.errors import ScoringError
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.storage.store import Store

FOLDER = "videos"  # In the data folder.
MAX_BYTES = 50 * 10**9  # Two hours of 4K.
MAX_PARTS = 50
SPARE_BYTES = 500 * 10**6  # The live match must always have room to be saved.
_ID = re.compile(r"[0-9a-f]{32}")
_WRITING = threading.Lock()


class UploadError(ScoringError):
    """An upload cannot be taken, or read. The text is a sentence for the user."""


class Part(NamedTuple):
    """One file of an upload, with its size in bytes."""

    name: str
    size: int


class Analysed(BaseModel):
    """What the analysis of an upload left: its video, any warning, and its matches."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    segment: Segment = Field(validation_alias="reel", serialization_alias="reel")  # Its stored name.
    warning: str | None
    match_ids: list[str]


class UploadRecord(BaseModel):
    """What `upload.json` holds.

    `owner` is the visitor who uploaded it. `filmed` is each match's last event when the films were asked for.
    `dropped` names the matches whose changes that missed the history are not wanted. `start_s` and `pockets_px` are a
    person's help in finding the board, and `needs_help` says that the files are kept for that after an `error`.
    """

    version: int = 1
    added_s: float
    parts: list[Part]
    set_up: SetUp
    analysed: Analysed | None = None
    error: str | None = None
    owner: str | None = None
    filmed: list[str] | None = None
    dropped: list[str] = []
    start_s: float = 0.0
    pockets_px: list[tuple[float, float]] | None = None
    needs_help: bool = False


class Upload(NamedTuple):
    """An uploaded video's folder, and the record in it."""

    folder: Path
    record: UploadRecord

    @classmethod
    def at(cls, folder: Path) -> Self:
        """The upload in a folder. Raises `FileNotFoundError` if there is none, and `UploadError` if it is unusable."""
        text = (folder / "upload.json").read_bytes()
        with suppress(ValidationError, ValueError, AttributeError):
            if json.loads(text).get("version") == 1:
                return cls(folder, UploadRecord.model_validate_json(text))
        raise UploadError("This video's record is damaged, or from a newer carromcam: upgrade, or upload it again.")

    @property
    def title(self) -> str:
        name = self.record.parts[0].name
        return name.rpartition(".")[0] or name

    @property
    def paths(self) -> list[Path]:
        """The parts' files. They are only numbered, so that no name that was sent reaches the disk or the decoder."""
        return [self.folder / f"part-{number:02}" for number in range(len(self.record.parts))]

    @property
    def received(self) -> list[int]:
        return [_size(path) for path in self.paths]

    @property
    def is_whole(self) -> bool:
        return self.received == [part.size for part in self.record.parts]

    @property
    def data(self) -> Path:
        """The data folder that it is in."""
        return self.folder.parents[1]

    @property
    def match_ids(self) -> list[str]:
        return self.record.analysed.match_ids if self.record.analysed else []

    def matches(self, own: Store, history: Store) -> list[MatchLog]:
        """Each match's one log: the history's if it is there, and then the one in the `own` store is never added to."""
        return [(history if history.has_match(match_id) else own).match(match_id) for match_id in self.match_ids]

    def receive(self, number: int, offset: int, content: bytes) -> None:
        """Add a piece to a part. It may be sent again, if its answer was lost."""
        with _WRITING, _explained():
            if self.record.analysed or self.record.error or number >= len(self.paths):
                raise UploadError("This video is not waiting for that part: upload it again.")
            path = self.paths[number]
            if not 0 <= offset <= _size(path) or offset + len(content) > self.record.parts[number].size:
                raise UploadError("A piece of the video came out of order, or past its end: upload it again.")
            _check_room(self.folder, len(content))
            with path.open("ab") as file:
                file.write(content[_size(path) - offset :])

    def note(self, **changes: Any) -> None:
        with _explained():
            draft = self.folder / "upload.draft"
            draft.write_text(self.record.model_copy(update=changes).model_dump_json(), encoding="utf-8")
            draft.replace(self.folder / "upload.json")


class Uploads:
    """The uploads in a data folder."""

    def __init__(self, data: Path) -> None:
        self._folder = (data / FOLDER).absolute()

    def add(self, parts: Sequence[Part], set_up: SetUp, owner: str | None = None, start_s: float = 0.0) -> Upload:
        size = sum(part.size for part in parts)
        if not 0 < len(parts) <= MAX_PARTS:
            raise UploadError(f"Choose from 1 to {MAX_PARTS} files.")
        if empty := next((part for part in parts if part.size <= 0), None):
            raise UploadError(f"{empty.name} is empty: copy the video again.")
        if size > MAX_BYTES:
            raise UploadError(f"That is over {MAX_BYTES // 10**9} GB: upload one match at a time.")
        record = UploadRecord(added_s=time.time(), parts=list(parts), set_up=set_up, owner=owner, start_s=start_s)
        upload = Upload(self._folder / uuid.uuid4().hex, record)
        with _explained():
            self._folder.mkdir(exist_ok=True)
            _check_room(self._folder, 2 * size)  # It lies beside its playable copy for a while.
            upload.folder.mkdir()
        upload.note()
        return upload

    def get(self, upload_id: str) -> Upload | None:
        with _explained(), suppress(FileNotFoundError):
            return Upload.at(self._folder / upload_id) if _ID.fullmatch(upload_id) else None
        return None

    def all(self) -> list[Upload]:
        """Every upload, newest first. One that cannot be used is left out, and left alone."""
        found = []
        for folder in self._folder.glob("*"):
            with suppress(UploadError):
                found.append(self.get(folder.name))
        return sorted(filter(None, found), key=lambda upload: -upload.record.added_s)

    def remove(self, upload: Upload) -> None:
        with _WRITING, _explained():
            shutil.rmtree(upload.folder)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _check_room(folder: Path, needed_bytes: int) -> None:
    if (short_bytes := needed_bytes + SPARE_BYTES - shutil.disk_usage(folder).free) > 0:
        raise UploadError(f"The disk is {short_bytes // 10**6 + 1:,} MB too full for this video: delete an older one.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UploadError(f"The video cannot be kept ({error.strerror}): check the data folder's disk.") from None
