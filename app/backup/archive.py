"""The backup's format: a zip file, with a manifest that gives every other file's size and hash."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from io import BufferedReader, FileIO
from pathlib import Path
from typing import IO, Annotated, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, Field

from carromcam.backup.stores import STORES
from carromcam.scoring.errors import StoreError

MANIFEST_NAME = "carromcam-backup.json"
VERSION = 1
MOST_FILES = 200_000  # An hour of uploaded video makes 123.
LARGEST_MANIFEST_BYTES = 30_000_000  # And the largest table of contents of the zip.
MOST_SWELLING = 200  # A store unpacks to under 20 times its size in the zip.
_PIECE_BYTES = 2**20

# All that version 1 may hold, and so all that a restore may write.
_NAMES = re.compile(
    r"(matches|hall)\.sqlite3|rig(-\d{1,2})?\.json|pictures/[\w-]{1,64}-(before|after)\.jpg|recordings/[\d_-]{1,40}\.(mp4|jsonl)"
    r"|videos/[0-9a-f]{32}/(upload\.json|matches\.sqlite3|video\.mp4|page/tracks-\d{1,9}\.js)",
    re.ASCII,
)
_DAMAGED = "is damaged or cut short: copy it again, or use an earlier backup."
_UNZIP_IT = "has a password, or is zipped in an unusual way: unzip it, and name the folder that this makes."


class ManifestEntry(BaseModel, strict=True):
    """The size and hash of one file in a backup."""

    bytes: Annotated[int, Field(ge=0)]
    sha256: str


class Manifest(BaseModel):
    """A backup's list of its files. `camera_left_out` is the host of a camera whose address may hold a password."""

    carromcam_backup: Literal[1] = 1
    made: datetime
    camera_left_out: str | None = None
    cameras_left_out: dict[int, str] = {}  # The same for each further table, by its number.
    files: dict[str, ManifestEntry]

    def left_out_at(self, table: int) -> str | None:
        return self.camera_left_out if table == 1 else self.cameras_left_out.get(table)


class _ZipReader(BufferedReader):
    """A file that refuses very large reads.

    `ZipFile` reads its table of contents in one piece, and then takes ten times as much memory for it.
    """

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LARGEST_MANIFEST_BYTES:
            raise _foreign(Path(self.name))
        return super().read(size)


def may_hold(name: str) -> bool:
    """Whether a backup may have a file of this name."""
    return _NAMES.fullmatch(name) is not None


class Packer:
    """A backup that is being written. `add` each file, then `finish`. A failing disk raises `OSError`."""

    def __init__(self, zip_file: ZipFile) -> None:
        self._zip, self._files = zip_file, dict[str, ManifestEntry]()
        zip_file.compresslevel = 1  # The usual level takes several times as long, on a computer that may be scoring.

    def add(self, name: str, source: IO[bytes], size_bytes: int) -> None:
        """Add a file, but no more than `size_bytes` of it, as a recording may be growing."""
        self._zip.compression = ZIP_STORED if name.endswith((".mp4", ".jpg")) else ZIP_DEFLATED
        with self._zip.open(name, "w", force_zip64=size_bytes > 2**30) as target:
            self._files[name] = _copy(source.read, target, size_bytes)

    def disown(self, name: str) -> None:
        """Keep a file that was added out of the manifest, so that a restore passes over it."""
        del self._files[name]

    def finish(self, cameras_left_out: dict[int, str]) -> None:
        """Write the manifest. `cameras_left_out` are by their tables' numbers."""
        made = datetime.now().astimezone().replace(microsecond=0)
        first, others = cameras_left_out.get(1), {n: host for n, host in cameras_left_out.items() if n > 1}
        manifest = Manifest(made=made, camera_left_out=first, cameras_left_out=others, files=self._files)
        if len(text := manifest.model_dump_json(indent=1)) > LARGEST_MANIFEST_BYTES or len(self._files) > MOST_FILES:
            raise StoreError("There are too many files of video for one backup: delete some, or leave out --videos.")
        self._zip.writestr(ZipInfo(MANIFEST_NAME), text, ZIP_DEFLATED)


class Backup:
    """A backup that is being read. Whatever is wrong with it raises `StoreError`."""

    def __init__(self, path: Path, open_file: Callable[[str], IO[bytes]]) -> None:
        self.path, self._open_file = path, open_file
        with _reading(path), open_file(MANIFEST_NAME) as file:
            text = file.read(LARGEST_MANIFEST_BYTES)
            if sum(map(text.count, b"[{,")) > 3 * MOST_FILES + 10:  # Each would take 100 bytes or more once parsed.
                raise StoreError(f"{path} {_DAMAGED}")
            match fields := json.loads(text):
                case {"carromcam_backup": int(version)} if version > VERSION:
                    raise StoreError(f"{path} was written by a newer carromcam: upgrade to restore it.")
                case {"files": dict(files)}:  # One at a time, or the error would list every one that is wrong.
                    fields["files"] = {name: ManifestEntry.model_validate(entry) for name, entry in files.items()}
            self.manifest = Manifest.model_validate(fields)
        if STORES.keys().isdisjoint(self.manifest.files) or not all(map(may_hold, self.manifest.files)):
            raise StoreError(f"{path} lists files that are not a backup's: use one as `carromcam backup` made it.")

    def unpack(self, name: str, target: IO[bytes]) -> None:
        """Copy one file to the target, and check its hash. Only a failure of the target raises `OSError`."""
        entry = self.manifest.files[name]
        with ExitStack() as opened:
            with _reading(self.path):
                try:
                    source = opened.enter_context(self._open_file(name))
                except (KeyError, FileNotFoundError):
                    raise StoreError(f"{self.path} has lost its {name}: use the backup as it was made.") from None

            def read(size_bytes: int) -> bytes:
                with _reading(self.path):
                    return source.read(size_bytes)

            if _copy(read, target, entry.bytes + 1) != entry:
                raise StoreError(f"{self.path} has had its {name} changed: use the backup as it was made.")


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Open a backup's zip file. It may also have been unzipped, as Safari does unasked, or zipped again."""
    with ExitStack() as opened:
        with _reading(path):
            if not path.exists():
                raise StoreError(f"{path} does not exist: check the name and the folder.")
            if (path / MANIFEST_NAME).is_file():
                backup = Backup(path, lambda name: _open_plain(path / name))
            elif path.is_file() and _starts_like_zip(path):
                file = opened.enter_context(_ZipReader(FileIO(path)))
                backup = _in_zip(path, opened.enter_context(ZipFile(file)))
            else:
                raise _foreign(path)
        yield backup


def _foreign(path: Path) -> StoreError:
    return StoreError(f"{path} is not a carromcam backup: name a file that `carromcam backup` made.")


def _in_zip(path: Path, zip_file: ZipFile) -> Backup:
    infos = {info.filename.replace("\\", "/"): info for info in zip_file.infolist()}  # As old PowerShell writes them.
    tops = [name.removesuffix(MANIFEST_NAME) for name in infos if name.rpartition("/")[2] == MANIFEST_NAME]
    if not tops:
        raise _foreign(path)
    if len(tops) > 1:
        raise StoreError(f"{path} holds several backups: unzip it, and name one of their folders.")

    def open_file(name: str) -> IO[bytes]:
        info = infos[tops[0] + name]
        # Python unpacks the other methods with no limit on memory.
        if info.flag_bits & 1 or info.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
            raise StoreError(f"{path} {_UNZIP_IT}")
        return zip_file.open(info)

    backup = Backup(path, open_file)
    if sum(entry.bytes for entry in backup.manifest.files.values()) > MOST_SWELLING * path.stat().st_size:
        raise StoreError(f"{path} would unpack to over {MOST_SWELLING} times its size, as no backup does: use another.")
    return backup


def _starts_like_zip(path: Path) -> bool:
    """Whether the file begins as a zip does. An empty one passes, so that it is reported as cut short."""
    with path.open("rb") as file:
        return b"PK".startswith(file.read(2))


def _open_plain(path: Path) -> IO[bytes]:
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise FileNotFoundError
    return path.open("rb")


def _copy(read: Callable[[int], bytes], target: IO[bytes], most_bytes: int) -> ManifestEntry:
    digest, done_bytes = hashlib.sha256(), 0
    while piece := read(min(_PIECE_BYTES, most_bytes - done_bytes)):
        target.write(piece)
        digest.update(piece)
        done_bytes += len(piece)
    return ManifestEntry(bytes=done_bytes, sha256=digest.hexdigest())


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{path} cannot be read ({error.strerror}): check it, or copy it again.") from None
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise StoreError(f"{path} {_DAMAGED}") from None
