"""A network camera's address, which may hold a password anywhere but in its host."""

import re

# A mistyped address must not be taken for a file or a USB camera, whose errors would repeat its password.
_ADDRESS = re.compile(
    r"""\w\w:/ | :.*@ | [?/].*= | ^\s*(?i:rtsps?|https?)([:;]|//) | [@:][0-9]{1,3}(\.[0-9]{1,3}){3}
    | ^\s* ([0-9]{1,3}(\.[0-9]{1,3}){3} | [\w-]+\.local | [\w.-]+:[1-9][0-9]+) (:[0-9]+)? (/|\s*$)  # No scheme.""",
    re.VERBOSE,
)
_HOST = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.%]+\])(?::[0-9]+)?)(?:[/?#][^@]*)?")

_CUT_SHORT = re.compile(r"(?!localhost:)[\w-]+:[0-9]+")  # A shell ends an address at a & or ; in its password.


def is_address(name: str) -> bool:
    return _ADDRESS.search(name) is not None


def without_secrets(address: str) -> str:
    """The scheme and the host. Not even the host, where a stray @ leaves it unclear which part is the password."""
    scheme, _, rest = address.strip().partition("://")
    plain = None if _CUT_SHORT.fullmatch(rest) else _HOST.fullmatch(rest)
    return f"{scheme.lower() if scheme.isalpha() else ''}://{plain[1] if plain else '...'}"
