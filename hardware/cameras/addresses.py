"""Recognises a network camera's address, and hides its password, which may be anywhere but in the host."""

import re

# An address with one of these schemes may hold a key anywhere in its path, so no error may quote it.
SECRET_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps")

# A mistyped address must not be taken for a file or a USB camera, whose errors would repeat its password.
_ADDRESS = re.compile(
    r"""\w\w:/ | :.*@ | [?/].*= | ^\s*(?i:rtsps?|https?)([:;]|//) | [@:][0-9]{1,3}(\.[0-9]{1,3}){3}
    | ^\s* ([0-9]{1,3}(\.[0-9]{1,3}){3} | [\w-]+\.local | [\w.-]+:[1-9][0-9]+) (:[0-9]+)? (/|\s*$)  # No scheme.""",
    re.VERBOSE,
)
_HOST = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.%]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?")

_CUT_SHORT = re.compile(r"(?!localhost:)[\w-]+:[0-9]+")  # A shell ends an address at a & or ; in its password.


def is_address(name: str) -> bool:
    """Whether a camera's name is an address, even a mistyped one."""
    return _ADDRESS.search(name) is not None


def without_secrets(address: str) -> str:
    """Only an address's scheme and host. Even the host goes, if a stray @ leaves unclear which part is the password."""
    scheme, _, rest = address.strip().partition("://")
    plain = None if _CUT_SHORT.fullmatch(rest) else _HOST.fullmatch(rest)
    return f"{scheme.lower() if scheme.isalpha() else ''}://{plain[1] if plain else '...'}"
