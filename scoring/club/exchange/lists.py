"""Reads a list of players from a file or from pasted text, whichever kind it is."""

import gzip
import io
import re
import zipfile
import zlib

from carromcam.scoring.club.exchange.listed import MAX_LIST_BYTES, ListError, PlayerList
from carromcam.scoring.club.exchange.sol_import import read_sol
from carromcam.scoring.club.exchange.spreadsheets import read_rows
from carromcam.scoring.text_files import decoded

_SOL_OPENING = re.compile(r"\s*\[\s*\{|(---\s+)?(championships|clubs|players|rates|ratings|users):( \[\])?\r?\n[-a-z]")


def read_lists(content: bytes, *, doubles: bool) -> list[PlayerList]:
    """The lists in a CSV file, pasted text or a SoL dump. Only a dump has several. `doubles` asks for pairs."""
    if len(content := _unpacked(content)) > MAX_LIST_BYTES:
        raise ListError(f"That is over {MAX_LIST_BYTES // 10**6} MB: save only the players, or one SoL tournament.")
    if (text := decoded(content)) is None:
        raise ListError("That is not a text file: save it as CSV, or copy its names and paste them.")
    return read_sol(text, doubles=doubles) if _SOL_OPENING.match(text) else [read_rows(text, doubles=doubles)]


def _unpacked(content: bytes) -> bytes:
    """SoL packs one tournament with gzip, and a backup as a zip."""
    try:
        if content.startswith(b"\x1f\x8b"):
            return gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_LIST_BYTES + 1)
        if content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if "everything.sol" not in archive.namelist():
                    raise ListError("That is a workbook or an archive: save it as CSV, or paste its names.")
                return archive.open("everything.sol").read(MAX_LIST_BYTES + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise ListError("That file is damaged, or has a password: save it again.") from None
    return content
