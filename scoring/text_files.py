"""Reads a small text file, however an editor saved it."""

import codecs
from pathlib import Path

from carromcam.scoring.errors import ScoringError

MAX_TEXT_BYTES = 1_000_000  # A long match is under 10,000.

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def read_text(path: Path, error_type: type[ScoringError]) -> str:
    """The file's text, or an `error_type` that names the file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
    except FileNotFoundError:
        raise error_type(f"{path} does not exist: check the name and the folder.") from None
    except OSError as error:
        raise error_type(f"{path} cannot be read ({error.strerror}): name a text file that you may read.") from None
    if len(content) > MAX_TEXT_BYTES:
        raise error_type(f"{path} is over {MAX_TEXT_BYTES // 10**6} MB: check that it is the right file.")
    if not content.strip():  # What a failed export leaves must not pass for a game of no strokes, or the usual rules.
        raise error_type(f"{path} is empty: check that it was saved.")
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a")  # Old Windows tools end a file with Ctrl-Z.
    raise error_type(f"{path} is not a text file: save it as plain text.")


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for marks, encoding in _MARKS:
        if content.startswith(marks):
            return (encoding,)
    if b"\0" in content:  # Unmarked UTF-16: every other byte of plain letters is zero.
        return ("utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be",)
    return ("utf-8", "cp1252")
