"""What the dashboard needs to know of a table. Places are mm from the board's centre, x right and y down."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from scoring.sheet import Sheet
from scoring.words import Kind, Seat


class CameraStatus(StrEnum):
    NONE = auto()
    LOOKING = auto()
    WATCHING = auto()
    ENDED = auto()


class SeenPiece(NamedTuple):
    id: int
    kind: Kind
    x_mm: int
    y_mm: int
    radius_mm: int


class SeenLine(NamedTuple):
    """A seat's base lines: from the centre to midway between them, from there to each, and out to an end circle."""

    seat: Seat
    middle_mm: int
    half_gap_mm: int
    end_mm: int


class Bed(NamedTuple):
    """The board as the camera sees it. `pocket_mm` is from the centre to a pocket's, along either axis."""

    pocket_mm: int
    pocket_radius_mm: int
    base_lines: tuple[SeenLine, ...]
    pieces: tuple[SeenPiece, ...]


class TableView(NamedTuple):
    """A table at one moment. It never changes, so any thread may read it."""

    sheet: Sheet
    camera: CameraStatus
    bed: Bed | None = None
    reminders: tuple[str, ...] = ()


class Table(Protocol):
    @property
    def view(self) -> TableView:
        """The table now. It is asked for from many threads."""

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call this, from any thread, whenever `view` has become another."""
