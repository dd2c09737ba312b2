"""Saves and loads a table's set-up, which is kept from one run to the next."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, PositiveInt, ValidationError

from carromcam.scoring.club.venue import MAX_TABLES
from carromcam.scoring.errors import StoreError
from carromcam.system.disk import replace_file

FILE_NAME = "rig.json"
LARGEST_BYTES = 100_000
MOST_CAMERAS = 20

Pocket = Literal["top-left", "top-right", "bottom-right", "bottom-left"]
Pockets = Annotated[tuple[tuple[FiniteFloat, FiniteFloat], ...], Field(min_length=4, max_length=4)]


class Remembered(BaseModel, frozen=True):
    """A table's set-up, as `rig.json` holds it."""

    version: Literal[1] = 1
    camera: str = "0"  # As `--camera` takes it, so it may hold a password.
    sensors: str | None = None
    pockets_px: dict[str, Pockets] = {}  # By `camera_key`.
    beam_pockets: dict[int, Pocket] = {}
    record_bytes: PositiveInt | None = None  # The quota of all the computer's recordings. The first table's counts.
    certificates: dict[str, str] = {}  # By `camera_key`: the fingerprint of the one that a person trusts.


def camera_key(name: str) -> str:
    """A key for a camera's name that does not show its password."""
    return sha256(os.fsencode(name)).hexdigest()[:16]


def file_name(table: int) -> str:
    return FILE_NAME if table == 1 else f"rig-{table}.json"


def tables_set_up_in(folder: Path) -> list[int]:
    """The numbers of the tables that have a set-up in this folder."""
    return [table for table in range(1, MAX_TABLES + 1) if os.path.lexists(folder / file_name(table))]


def recall(folder: Path, table: int = 1) -> Remembered:
    """Load the set-up. Raises `StoreError`, and leaves the file alone, if it cannot be understood."""
    path = folder / file_name(table)
    try:
        with path.open("rb") as file:
            return Remembered.model_validate_json(file.read(LARGEST_BYTES).removeprefix(b"\xef\xbb\xbf"))
    except (FileNotFoundError, NotADirectoryError):
        return Remembered() if table == 1 else Remembered(camera="none")
    except OSError as error:
        raise StoreError(f"{path} cannot be read ({error.strerror}): check its permissions.") from None
    except ValidationError as error:  # Its own text would quote the password.
        if error.errors()[0]["loc"] == ("version",):
            raise StoreError(f"{path} was written by a newer carromcam: upgrade, or delete the file.") from None
        raise StoreError(f"{path} is damaged: delete it, and choose the camera again. No match is lost.") from None


def keep(folder: Path, remembered: Remembered, table: int = 1) -> None:
    """Save the set-up. Raises `StoreError`."""
    replace_file(folder / file_name(table), remembered.model_dump_json(indent=1).encode())
