"""Words counts as the manual's accuracy page has them, and prints them as its tables."""

from collections.abc import Iterable, Sequence

from tools.tables import Table


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """Print a whole Markdown table, with commas in its large numbers."""
    table = Table(*headings)
    for row in rows:
        table.add(*(cell if isinstance(cell, str) else f"{cell:,}" for cell in row))


def out_of(part: int, whole: int) -> str:
    """For example, "930 of 1,244"."""
    return f"{part:,} of {whole:,}"


def percent(part: int, whole: int) -> str:
    """For example, "74.8%". A share of nothing is a dash."""
    return f"{part / whole:.1%}" if whole else "-"


def share(part: int, whole: int) -> str:
    """For example, "930 of 1,244 (74.8%)"."""
    return f"{out_of(part, whole)} ({percent(part, whole)})"
