"""What vision reports of a board, its pieces and their paths."""

from dataclasses import dataclass
from typing import NamedTuple

from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Homography, Points
from carromcam.vision.board.layout import Layout
from carromcam.vision.geometry import POCKETS_MM, project


@dataclass(frozen=True)
class Piece:
    """A piece on the bed. `id` is the same in every frame of a video for as long as the piece is followed."""

    id: int
    kind: Kind
    at_mm: tuple[float, float]
    radius_mm: float


@dataclass(frozen=True)
class DetectedBoard:
    """A board in one picture. `project(pose, piece.at_mm)` is a piece's pixel."""

    pose: Homography
    layout: Layout
    pieces: tuple[Piece, ...]
    occluded: frozenset[str] = frozenset()  # The pockets that something lies over, in a photograph.

    @property
    def pockets_px(self) -> Points:
        return project(self.pose, POCKETS_MM)


class PiecePath(NamedTuple):
    """The path that one piece took. Each point is a time in seconds, and x and y in board mm."""

    kind: Kind
    points: tuple[tuple[float, float, float], ...]
