"""Tables' names, which are users' own text."""

from urllib.parse import quote

from carromcam.scoring.text.names import name_key


def table_key(name: str) -> str:
    """The form of a table's name in topics and comparisons: ASCII, with no character that is special in a topic."""
    return quote(name_key(name).replace(" ", "-"), safe="")
