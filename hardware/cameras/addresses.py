"""Recognises a network camera's address, and hides its password, which may be anywhere but in the host."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from carromcam.hardware.files import MediaError

SCHEMES = ("rtsp", "rtsps", "http", "https", "tcp")
# An address with one of these schemes may hold a key anywhere in its path, so no error may quote it.
SECRET_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps")

# A mistyped address must not be taken for a file or a USB camera, whose errors would repeat its password.
_ADDRESS = re.compile(
    r"""\w\w:/ | :.*@ | [?/].*= | ^\s*(?i:rtsps?|https?)([:;]|//) | [@:][0-9]{1,3}(\.[0-9]{1,3}){3}
    | ^\s* ([0-9]{1,3}(\.[0-9]{1,3}){3} | [\w.-]+:[1-9][0-9]+  # No scheme.
        | [\w.-]+\.(?i:local|localdomain|lan|home|box|internal|arpa|net|org|com)) (:[0-9]+)? (/|\s*$)""",
    re.VERBOSE,
)
_HOST = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.%]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?")

_NO_SCHEME = re.compile(r"(?!(?i:rtsps?|https?|tcp)[:;])([^/]*@)?([\w-]+(\.[\w-]+)+(:[0-9]+)?|[\w-]+:[0-9]+)([/?].*)?")
_CUT_SHORT = re.compile(r"(?!localhost:)[\w-]+:[0-9]+")  # A shell ends an address at a & or ; in its password.


def is_address(name: str) -> bool:
    """Whether a camera's name is an address, even a mistyped one."""
    return _ADDRESS.search(name) is not None


def parsed(address: str) -> SplitResult:
    """An address in its parts. The scheme may be left out. Raises `MediaError` for one that can never work."""
    with suppress(ValueError):  # As for a port that is no number.
        parts = urlsplit(f"//{address}" if _NO_SCHEME.fullmatch(address) else address, allow_fragments=False)
        known = parts.scheme in SCHEMES or _NO_SCHEME.fullmatch(address)
        if known and parts.hostname and parts.port != 0 and address.isprintable():
            return parts
    starts = ", ".join(f"{each}://" for each in SCHEMES)
    raise MediaError(
        f"The camera given is neither a file nor an address: give its IP address, or start with {starts}. "
        "In a password, write / as %2F and ? as %3F."
    )


def without_secrets(address: str) -> str:
    """Only an address's scheme and host. Even the host goes, if a stray @ leaves unclear which part is the password."""
    address = address.strip()
    scheme, mark, rest = ("", "", address) if _NO_SCHEME.fullmatch(address) else address.partition("://")
    plain = None if _CUT_SHORT.fullmatch(rest) else _HOST.fullmatch(rest)
    return f"{scheme.lower() if scheme.isalpha() else ''}{mark}{plain[1] if plain else '...'}"
