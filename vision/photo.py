"""Everything that one picture can tell: the board, its measurements and the pieces on its bed."""

from dataclasses import dataclass

import numpy as np

from scoring.words import Kind
from vision.cover import Cover
from vision.finder import BoardFinder, pose_from_given, require_marks
from vision.geometry import POCKETS_MM, Array, flatten, project
from vision.layout import Layout, marks, measure_layout
from vision.nets import PHOTO_NET, PIECE_NET, SET_NET, Net, PieceMap, steady_view_maps
from vision.sets import CANDIDATE_SURENESS, MOST_CANDIDATES, judge_as_a_set
from vision.sight import covered_pockets, unseen_pockets
from vision.sightings import KINDS, read_sightings

PIECE_SURENESS = 0.6  # Lower finds pieces half under a hand, and glints and logos too.
POCKET_SURENESS = 0.2  # Less, and something hides it, though that may look like no hand or thing.


@dataclass(frozen=True)
class Piece:
    """A piece on the bed. `id` is the same in every frame of a video for as long as the piece is followed."""

    id: int
    kind: Kind
    at_mm: tuple[float, float]
    radius_mm: float


@dataclass(frozen=True)
class Board:
    """A board in one picture. `project(pose, piece.at_mm)` is a piece's pixel."""

    pose: Array
    layout: Layout
    pieces: tuple[Piece, ...]
    covered: frozenset[str] = frozenset()  # The pockets that something lies over, in a photograph.

    @property
    def pockets_px(self) -> Array:
        return project(self.pose, POCKETS_MM)


class PhotoReader:
    def __init__(self) -> None:
        self._net, self._set_net = Net(PHOTO_NET), Net(SET_NET)
        self._finder = BoardFinder(Net(PIECE_NET))  # The photo net places no more boards, in four times as long.

    def read(self, picture: Array, pockets_px: Array | None = None) -> Board:
        """Raises NoBoardError."""
        pose = self._finder.find(picture) if pockets_px is None else pose_from_given(pockets_px, picture)
        view = flatten(picture, pose)
        maps = steady_view_maps(self._net, view)
        if pockets_px is None:
            require_marks(maps)
        layout = measure_layout(view, maps, pose)
        found, cover = read_sightings(maps, CANDIDATE_SURENESS), Cover(maps[PieceMap.COVER])
        found = found.where(np.flatnonzero(layout.on_bed(found.at_mm))[:MOST_CANDIDATES])
        found = judge_as_a_set(self._set_net, found, view, cover)
        found = found.where(found.sureness > PIECE_SURENESS)
        kinds = found.kind_logs.argmax(axis=1)
        rows = zip(kinds, found.at_mm.tolist(), found.radius_mm.tolist(), strict=True)
        pieces = tuple(Piece(i, KINDS[k], (x, y), r) for i, (k, (x, y), r) in enumerate(rows, 1))
        unseen = unseen_pockets(marks(maps, PieceMap.POCKET_HEAT, POCKET_SURENESS))
        return Board(pose, layout, pieces, covered_pockets(cover) | unseen)
