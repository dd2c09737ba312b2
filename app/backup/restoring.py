"""Puts a backup into a data folder. All of it is checked before anything changes, and what it replaces is kept."""

import os
import re
import shutil
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from carromcam.backup.archive import Backup, open_backup
from carromcam.backup.mending import Findings, mend
from carromcam.backup.newer_data import lacking
from carromcam.backup.stores import STORES, RuinedStoreError, check_format, snapshot
from carromcam.hardware.cameras.addresses import without_secrets
from carromcam.live.rig import remembered
from carromcam.scoring.errors import StoreError
from carromcam.scoring.storage.counts_cache import cache_path
from carromcam.system.disk import check_room, dated, flush_names, new_file, unused_path
from carromcam.system.lock import AlreadyLiveError, only_one

DRAFTS = ".restoring"


class Restored(NamedTuple):
    """The result of a restore. `made` is when the backup was made."""

    made: datetime
    matches: dict[str, int]  # By their owner, the table or the hall.
    notes: list[str]
    damage: list[str]  # A sentence for each store of which something was left out.


def restore_backup(path: Path, data: Path, *, replace: bool) -> Restored:
    """Restore a backup into a data folder. Raises `StoreError`.

    Without `replace`, it refuses if the folder would lose play, practice, house rules or the club's records.
    """
    try:
        with open_backup(path) as backup, ExitStack() as locks:
            for kind in STORES.values():
                locks.enter_context(only_one(kind.command, data))
            drafts = data / DRAFTS
            shutil.rmtree(drafts, ignore_errors=True)  # Left by one that was killed.
            try:
                return _restore(backup, data, drafts, replace)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
    except AlreadyLiveError:
        raise StoreError(
            f"carromcam is running on {data}, so nothing was restored: stop it first, or give another --data."
        ) from None
    except OSError as error:
        raise StoreError(
            f"{data} cannot be written ({error.strerror}): check the disk, and try again. No match there is lost."
        ) from None


def preview_backup(path: Path, data: Path) -> tuple[Restored, list[str]]:
    """What a restore would bring, and what the folder has that the backup lacks. Play may be going on."""
    try:
        with open_backup(path) as backup, TemporaryDirectory(dir=path.parent) as folder:
            drafts, files = Path(folder), backup.manifest.files
            own, stores = [name for name in files if "/" not in name], [name for name in STORES if name in files]
            check_room(data, sum(entry.bytes for entry in files.values()))
            _unpack(backup, own, drafts)
            found = _mend(backup, stores, drafts)
            later = [words for name in stores for words in _compare(data / name, drafts)[0]]
            return _restored(backup, found, []), later
    except OSError as error:
        raise StoreError(f"{data} cannot be written ({error.strerror}): check the disk, and try again.") from None


def _restore(backup: Backup, data: Path, drafts: Path, replace: bool) -> Restored:
    files = backup.manifest.files
    own = [name for name in files if "/" not in name]
    videos = [name for name in files if "/" in name and not os.path.lexists(data / _unit(name))]
    stores = [name for name in STORES if name in files]
    beside = [f"{name}-{ending}" for name in stores for ending in ("wal", "shm", "journal")]
    replaced = [data / name for name in (*own, *beside) if (data / name).is_file()]
    check_room(data, sum(files[name].bytes for name in own + videos) + sum(path.stat().st_size for path in replaced))

    _unpack(backup, own, drafts)
    found, later, notes = _mend(backup, stores, drafts), list[str](), list[str]()
    for name in stores:
        only_here, about_it = _compare(data / name, drafts)
        later, notes = later + only_here, notes + about_it
    if later and not replace:
        raise StoreError(
            f"{data} has what the backup lacks ({'; '.join(later)}), so nothing was restored: "
            "add --replace to set that aside, or give another --data."
        )
    _unpack(backup, videos, drafts)
    for table in remembered.tables_set_up_in(drafts):
        notes += [
            it for it in _merge_set_up(table, backup.manifest.left_out_at(table), data, drafts) if it not in notes
        ]
    if replaced:
        named = f", with what the backup lacks: {'; '.join(later)}" * bool(later)
        notes.append(f"What was there before is kept in {_copy_aside(replaced, data, drafts)}{named}.")

    for unit in dict.fromkeys(map(_unit, videos)):
        (data / unit).parent.mkdir(exist_ok=True)
        (drafts / unit).rename(data / unit)
    for name in beside:  # SQLite would play the old store's log into the new one.
        (data / name).unlink(missing_ok=True)
    for name in stores:
        cache_path(data / name).unlink(missing_ok=True)
    flush_names(data)
    for name in own:
        (drafts / name).replace(data / name)
    flush_names(data)
    return _restored(backup, found, notes)


def _restored(backup: Backup, found: dict[str, Findings], notes: list[str]) -> Restored:
    damage = [
        f"{backup.path} has damage in its {name}, so this was left out: {'; '.join(it.lost)}. "
        "An earlier backup may have it whole."
        for name, it in found.items()
        if it.lost
    ]
    for name, it in found.items():
        if not it.lost and (it.bad_pages or it.bad_cache):
            part = "structure" if it.bad_pages else "cached results"
            notes.append(f"The backup's {name} was damaged in its {part}. That is mended, and nothing is lost.")
    return Restored(backup.manifest.made, {STORES[name].owner: it.matches for name, it in found.items()}, notes, damage)


def _unit(name: str) -> str:
    """The path that a file is restored with, whole or not at all: the file itself, or its upload's folder."""
    return "/".join(name.split("/")[:2])


def _unpack(backup: Backup, names: list[str], drafts: Path) -> None:
    for name in names:
        with new_file(drafts / name) as file:
            backup.unpack(name, file)


def _mend(backup: Backup, stores: list[str], drafts: Path) -> dict[str, Findings]:
    """Read all of the unpacked files, and leave only what `live` and `hall` can open."""
    try:
        for table in remembered.tables_set_up_in(drafts):
            remembered.recall(drafts, table)
        for name in stores:
            check_format(drafts / name, known_as=drafts / name)
        return {name: mend(drafts / name, known_as=drafts / name) for name in stores}
    except StoreError as error:
        why = re.split("[:,]", str(error).replace(f"{drafts}{os.sep}", "its "))[0]
        raise StoreError(f"{backup.path} cannot be restored, as {why}: upgrade, or use another backup.") from None


def _compare(store: Path, drafts: Path) -> tuple[list[str], list[str]]:
    """What the folder's store has that the backup's lacks, and notes on what could not be compared."""
    if not store.is_file():
        return [], []
    with TemporaryDirectory(dir=drafts) as folder:
        try:
            snapshot(store, copy := Path(folder) / store.name)
            lost = mend(copy, known_as=store).lost
        except RuinedStoreError:
            return [], [f"The {store.name} that was there was empty or damaged throughout."]
        except StoreError:
            return [f"a {store.name} that this carromcam cannot read"], []
        notes = [f"The {store.name} that was there was damaged in {'; '.join(lost)}."] * bool(lost)
        return lacking(copy, drafts / store.name), notes


def _merge_set_up(table: int, camera_left_out: str | None, data: Path, drafts: Path) -> list[str]:
    """Keep the folder's own quota, and a camera address that the backup left out. Returns notes for the user."""
    own, restored, notes = remembered.Remembered(), remembered.recall(drafts, table), []
    with suppress(StoreError):
        own = remembered.recall(data, table)
    if camera_left_out == without_secrets(own.camera):
        restored = restored.model_copy(update={"camera": own.camera})
    elif camera_left_out:
        notes.append(
            f"The address of the camera at {camera_left_out} is not in the backup: enter it again on the Set-up page."
        )
    restored = restored.model_copy(update={"record_bytes": own.record_bytes or restored.record_bytes})
    if (data / remembered.file_name(table)).exists() and restored != own:
        notes.append("The camera, the pockets and the sensors are now set up as in the backup.")
    remembered.keep(drafts, restored, table)
    return notes


def _copy_aside(paths: list[Path], data: Path, drafts: Path) -> Path:
    """Copy the files that will be replaced into a dated folder, and return that.

    They are copied byte for byte, as the store may be damaged. Moving would part it from its log for a moment.
    """
    for path in paths:
        with path.open("rb") as source, new_file(drafts / "before" / path.name) as copy:
            shutil.copyfileobj(source, copy)
    flush_names(drafts / "before")
    return (drafts / "before").rename(unused_path(data, dated("before-restore")))
