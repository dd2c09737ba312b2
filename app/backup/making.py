"""Makes a backup of a data folder, in which play may be going on."""

import os
import re
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

from carromcam.backup.archive import Packer, may_hold
from carromcam.backup.mending import Findings, mend
from carromcam.backup.stores import STORES, RuinedStoreError, snapshot
from carromcam.dashboard.report.uploads import Uploads
from carromcam.hardware.cameras.addresses import is_address, without_secrets
from carromcam.hardware.files import size_bytes
from carromcam.hardware.recording.notes import FOLDER as RECORDINGS_FOLDER
from carromcam.live import stroke_pictures
from carromcam.live.rig import remembered
from carromcam.scoring.errors import StoreError
from carromcam.system.disk import check_room, dated, flush_names, new_file, unused_path
from carromcam.system.drafts import draft_folder


class MadeBackup(NamedTuple):
    """The result of a backup. `matches` are counted by their owner, the table or the hall.

    `notes` say what was left out. `damage` has a sentence for each store that needs a person's attention.
    """

    path: Path
    matches: dict[str, int]
    notes: list[str]
    damage: list[str]


def make_backup(data: Path, where: str, *, with_videos: bool) -> MadeBackup:
    """Write a backup, whole or not at all. `where` is a new file, or a folder to put one in. Raises `StoreError`."""
    stores = [data / name for name in STORES if os.path.isfile(data / name)]  # noqa: PTH113, as Path may raise
    if not stores:
        raise StoreError(f"{data} holds no matches: give the --data that `live` or `hall` was given.")
    try:
        path = _new_path(where)
        videos = _video_files(data)
        wanted = videos if with_videos else []
        with draft_folder(path.parent) as drafts:  # First, as it may clear the room that a killed backup took.
            # A store lies beside its zipped copy for a while.
            check_room(path.parent, sum(map(size_bytes, [*wanted, *data.glob("*.sqlite3*"), *stores])))
            draft = drafts / "backup.zip"
            with new_file(draft) as file, ZipFile(file, "w") as zip_file:
                packer = Packer(zip_file)
                matches, notes, damage = _pack_stores(packer, stores, drafts)
                notes += _pack_the_rest(packer, data, wanted, drafts)
            path = _new_path(where)  # Its name may have been taken meanwhile.
            draft.rename(path)
        flush_names(path.parent)
    except OSError as error:
        raise StoreError(
            f"No backup was made in {where} ({error.strerror}): check that the disk has room and may be written."
        ) from None
    if left_bytes := sum(size_bytes(path) for path in videos if path.suffix == ".mp4" and not with_videos):
        notes.append(f"{left_bytes // 10**6 + 1:,} MB of video is left out: --videos takes it too.")
    return MadeBackup(path, matches, notes, damage)


def _new_path(where: str) -> Path:
    path = Path(where)
    if path.is_dir():
        return unused_path(path, dated("carromcam"), ".zip")
    if os.path.lexists(path):
        raise StoreError(f"{path} exists already, and was left as it is: give another name, or only a folder.")
    if not (folder := path if re.search(r"[/\\]$", where) else path.parent).is_dir():
        raise StoreError(f"There is no folder {folder}: check its name, and that its disk is plugged in.")
    return path


def _video_files(data: Path) -> list[Path]:
    """The files that `--videos` adds. It leaves out uploads not yet scored, and films, which can be made again."""
    folders = [data.absolute() / RECORDINGS_FOLDER, data.absolute() / stroke_pictures.FOLDER]
    folders += [upload.folder for upload in Uploads(data).all() if upload.record.analysed]
    found = (path for folder in folders for path in sorted(folder.rglob("*")))
    return [path for path in found if may_hold(_name(path, data)) and path.is_file()]


def _pack_stores(packer: Packer, stores: list[Path], scratch: Path) -> tuple[dict[str, int], list[str], list[str]]:
    """Returns a `MadeBackup`'s matches, notes and damage. A ruined store does not stop the other being saved."""
    matches, notes, damage = {}, [], []
    for store in stores:
        try:
            found = _pack_store(packer, store.name, store, scratch)
        except RuinedStoreError as error:
            damage.append(str(error))
            continue
        matches[STORES[store.name].owner] = found.matches
        if found.lost:
            damage.append(
                f"{store} is damaged in {'; '.join(found.lost)}. The rest is saved, and restoring this backup leaves "
                "out only that: keep your earlier backups, which may have it whole."
            )
        elif found.bad_pages:
            damage.append(
                f"{store} is damaged in its structure, but all of it is saved: restore this backup to mend it."
            )
        if found.bad_cache:
            notes.append(f"{store} is damaged in its cached results. Nothing is lost: they are worked out again.")
    if not matches:
        raise StoreError(" ".join([*damage, "No backup was made."]))
    return matches, notes, damage


def _pack_the_rest(packer: Packer, data: Path, videos: list[Path], scratch: Path) -> list[str]:
    notes, left_out = [], {}
    for table in remembered.tables_set_up_in(data):
        try:
            rig = remembered.recall(data, table)
        except StoreError as error:  # The matches matter more.
            notes.append(f"The set-up is left out. {error}")
            continue
        if is_address(rig.camera) and without_secrets(rig.camera) != rig.camera.rstrip("/"):
            rig, left_out[table] = rig.model_copy(update={"camera": "none"}), without_secrets(rig.camera)
            notes.append(f"The address of the camera at {left_out[table]} is left out, as it may hold a password.")
        text = rig.model_dump_json(indent=1).encode()
        packer.add(remembered.file_name(table), BytesIO(text), len(text))
    for path in videos:
        try:
            if path.name not in STORES:
                _pack_video_file(packer, _name(path, data), path)
            elif lost := _pack_store(packer, _name(path, data), path, scratch).lost:
                notes.append(f"An upload's store, {path}, is damaged in {'; '.join(lost)}: upload that video again.")
        except StoreError as error:
            if path.exists():  # Else it has just been deleted, from a phone or to keep to the quota.
                notes.append(f"{path} is left out, as it is damaged or cannot be read ({error}).")
    packer.finish(left_out)
    return notes


def _pack_store(packer: Packer, name: str, store: Path, scratch: Path) -> Findings:
    """Add a store as it is, damage and all, in case more can be recovered one day. Returns what is damaged."""
    with TemporaryDirectory(dir=scratch) as folder:
        snapshot(store, copy := Path(folder) / store.name)
        with copy.open("rb") as file:
            packer.add(name, file, size_bytes(copy))
        try:
            return mend(copy, known_as=store)
        except RuinedStoreError:
            packer.disown(name)
            raise


def _pack_video_file(packer: Packer, name: str, path: Path) -> None:
    """Add one file. Raises `StoreError` only if nothing of it was added."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise StoreError(error.strerror) from None
    with file:
        packer.add(name, file, os.fstat(file.fileno()).st_size)


def _name(path: Path, data: Path) -> str:
    return path.relative_to(data.absolute()).as_posix()
