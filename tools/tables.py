"""Prints figures as Markdown tables, which can be pasted into the manual."""


class Table:
    """A table whose rows are printed as they are added, so that a long benchmark shows its figures as it goes."""

    def __init__(self, *headings: str) -> None:
        self._headings, self._begun = headings, False

    def add(self, *cells: object) -> None:
        """Print a row, with a cell for each heading. The headings are printed with the first row."""
        assert len(cells) == len(self._headings)
        if not self._begun:
            self._begun = True
            print(f"\n{_row(self._headings)}\n|{'---|' * len(cells)}")
        print(_row(cells), flush=True)


def _row(cells: tuple[object, ...]) -> str:
    return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"
