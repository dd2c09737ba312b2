"""Reads a small text file, however an editor saved it."""

import math
from pathlib import Path

from carromcam.scoring.errors import ScoringError

MAX_TEXT_BYTES = 1_000_000  # A long match is under 10,000.

# In order of preference. The library's own ranking needs more text than a password or a short game has.
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", *_UNMARKED_UTF_16]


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
    if (text := decoded(content)) is None:
        raise error_type(f"{path} is not a text file: save it as plain text.")
    return text


def decoded(content: bytes) -> str | None:
    """The text in the first encoding that makes sense of it, if any does."""
    from charset_normalizer import from_bytes  # Here, as it would slow `import carromcam`.

    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    for encoding in sorted((name for it in readings for name in it.could_be_from_charset), key=_ENCODINGS.index):
        text = content.decode(encoding)
        # Nearly any bytes are valid UTF-16, but games and settings are mostly ASCII.
        is_garbled = encoding in _UNMARKED_UTF_16 and 2 * sum(map(str.isascii, text)) <= len(text)
        if "\0" not in text and not is_garbled:
            return text.lstrip("\ufeff").rstrip("\x1a")  # Old Windows tools end a file with Ctrl-Z.
    return None
