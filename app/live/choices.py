"""What a manager has chosen for the whole computer. It is in no backup, so a restore opens no network."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from carromcam.scoring.errors import StoreError
from carromcam.system.disk import replace_file

FILE_NAME = "computer.json"
LARGEST_BYTES = 10_000


class Choices(BaseModel, frozen=True):
    """What `computer.json` holds."""

    version: Literal[1] = 1
    network: bool = False
    recording: bool = False
    first_run: bool = False  # It has begun, and has not been seen through.


def recall_choices(folder: Path) -> Choices:
    """Raises `StoreError`, and leaves the file alone, if it cannot be understood."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            return Choices.model_validate_json(file.read(LARGEST_BYTES).removeprefix(b"\xef\xbb\xbf"))
    except (FileNotFoundError, NotADirectoryError):
        return Choices()
    except OSError as error:
        raise StoreError(f"{path} cannot be read ({error.strerror}): check its permissions.") from None
    except ValidationError:
        raise StoreError(f"{path} is damaged, or from a newer carromcam: delete it. No match is lost.") from None


def keep_choices(folder: Path, **changes: bool) -> None:
    choices = recall_choices(folder).model_copy(update=changes)
    replace_file(folder / FILE_NAME, choices.model_dump_json(indent=1).encode())
