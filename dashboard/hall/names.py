"""Tables' names, which are users' own text."""

from urllib.parse import quote

from carromcam.scoring.text.names import name_key


def table_key(name: str) -> str:
    """Two names with one key are one table. It is plain ASCII, with no character that means anything in a topic."""
    return quote(name_key(name).replace(" ", "-"), safe="")
