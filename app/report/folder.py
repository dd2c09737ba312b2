"""The folder that `analyse --out` writes. It replaces only its own files, and those only if nobody has changed them."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from carromcam.hardware.files import MediaError
from carromcam.system.drafts import draft_folder

LIST_NAME = ".carromcam-report.json"
LARGEST_LIST_BYTES = 2_000_000  # An hour of video adds 25,000.
HASHED_BYTES = 4_000_000  # Of each end of a file. Text is covered whole; hashing all of a video would take minutes.
# Every name that a report may write.
_OURS = re.compile(
    r"index\.html|(video|annotated|highlights)\.mp4|(card(-\d+)?\.html|(strokes|players)(-\d+)?\.csv)"
    r"|match(-\d+)?\.(txt|json)|page/(data\.js|report\.(js|css)|card\.css|icon\.svg|tracks-\d+\.js)",
    re.IGNORECASE,
)


@contextmanager
def report_folder(folder: Path, videos: Sequence[Path]) -> Iterator[Path]:
    """Gives an empty folder to write in. If the block ends well, what is in it becomes the report in `folder`.

    Raises `MediaError` at once if anything is in the way, and later if the disk fails.
    """
    is_new = not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check(folder, videos)
        with draft_folder(folder) as draft:
            yield draft
            _publish(draft, folder, _check(folder, videos))
    except OSError as error:
        raise MediaError(f"{folder} cannot be written ({error.strerror}): give --out another folder.") from None
    finally:
        with suppress(OSError):  # It is only removed if nothing came of it.
            if is_new:
                folder.rmdir()


def _check(folder: Path, videos: Sequence[Path]) -> list[Path]:
    """The files of an earlier report, which may all be replaced. Raises `MediaError` if any other is in the way."""
    page, listed = folder / "page", _listed(folder)
    if os.path.lexists(page) and (page.is_symlink() or not page.is_dir()):
        raise _in_the_way(page, "was not written by carromcam")
    present = (*folder.iterdir(), *(page.iterdir() if page.is_dir() else ()))
    ours = {name: path for path in present if _OURS.fullmatch(name := path.relative_to(folder).as_posix())}
    for name, path in ours.items():
        if name not in listed or path.is_symlink() or not path.is_file():
            raise _in_the_way(path, "was not written by carromcam")
        if _fingerprint(path) not in listed[name]:
            raise _in_the_way(path, "has been changed since carromcam wrote it")
        if any(path.samefile(video) for video in videos):
            raise _in_the_way(path, "is the video itself")
    return list(ours.values())


def _listed(folder: Path) -> dict[str, list[str]]:
    """The fingerprints that each file of the earlier report may have, by its name."""
    path = folder / LIST_NAME
    if not os.path.lexists(path):
        return {}
    is_plain = path.is_file() and not path.is_symlink() and path.stat().st_size <= LARGEST_LIST_BYTES
    with suppress(ValueError, RecursionError):
        match json.loads(path.read_bytes()) if is_plain else None:
            case {"version": 1, "files": dict(files)} if all(isinstance(each, list) for each in files.values()):
                return files
    raise _in_the_way(path, "is not a list that this carromcam wrote")


def _publish(draft: Path, folder: Path, earlier: list[Path]) -> None:
    """Move the draft's files into the folder, in place of the `earlier` ones.

    The list names both the old files and the new until the last has moved, so a kill leaves none unlisted.
    """
    new = {path.relative_to(draft).as_posix(): [_fingerprint(path)] for path in draft.rglob("*") if path.is_file()}
    old = _listed(folder)
    _write_list(draft, folder, {name: old.get(name, []) + new.get(name, []) for name in old | new})
    for path in earlier:
        path.unlink()
    (folder / "page").mkdir(exist_ok=True)
    for name in new:
        (draft / name).replace(folder / name)
    _write_list(draft, folder, new)


def _write_list(draft: Path, folder: Path, files: dict[str, list[str]]) -> None:
    (draft / LIST_NAME).write_text(json.dumps({"version": 1, "files": files}), encoding="utf-8")
    (draft / LIST_NAME).replace(folder / LIST_NAME)


def _fingerprint(path: Path) -> str:
    size = path.stat().st_size
    with path.open("rb") as file:
        digest = hashlib.sha256(file.read(HASHED_BYTES))
        file.seek(max(size - HASHED_BYTES, file.tell()))
        digest.update(file.read())
    return f"{size}:{digest.hexdigest()}"


def _in_the_way(path: Path, why: str) -> MediaError:
    return MediaError(f"{path} {why}, and the report would replace it: move it, or give --out another folder.")
