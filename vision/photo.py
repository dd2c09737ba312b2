"""Everything that one picture can tell: the board, its measurements and the pieces on its bed."""

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Points
from carromcam.vision.board.finder import BoardFinder, pose_from_given, require_marks
from carromcam.vision.board.hidden_pockets import covered_pockets, unseen_pockets
from carromcam.vision.board.layout import marks, measure_layout
from carromcam.vision.detection.detections import KINDS, read_detections
from carromcam.vision.detection.nets import PHOTO_NET, PIECE_NET, SET_NET, Net, PieceMap, steady_view_maps
from carromcam.vision.detection.occlusion import Occlusion
from carromcam.vision.detection.set_kinds import CANDIDATE_SURENESS, MOST_CANDIDATES, judge_as_a_set
from carromcam.vision.geometry import flatten
from carromcam.vision.results import DetectedBoard, Piece

PIECE_SURENESS = 0.6  # Lower finds pieces half under a hand, and glints and logos too.
POCKET_SURENESS = 0.2  # Less, and something hides it, though that may look like no hand or thing.


class PhotoReader:
    def __init__(self) -> None:
        self._net, self._set_net = Net(PHOTO_NET), Net(SET_NET)
        self._finder = BoardFinder(Net(PIECE_NET))  # The photo net places no more boards, in four times as long.

    def read(self, picture: Picture, pockets_px: Points | None = None) -> DetectedBoard:
        """Raises NoBoardError."""
        pose = self._finder.find(picture) if pockets_px is None else pose_from_given(pockets_px, picture)
        view = flatten(picture, pose)
        maps = steady_view_maps(self._net, view)
        if pockets_px is None:
            require_marks(maps)
        layout = measure_layout(view, maps, pose)
        found, cover = read_detections(maps, CANDIDATE_SURENESS), Occlusion(maps[PieceMap.COVER])
        found = found.where(np.flatnonzero(layout.on_bed(found.at_mm))[:MOST_CANDIDATES])
        found = judge_as_a_set(self._set_net, found, view, cover)
        found = found.where(found.sureness > PIECE_SURENESS)
        kinds = found.kind_logs.argmax(axis=1)
        rows = zip(kinds, found.at_mm.tolist(), found.radius_mm.tolist(), strict=True)
        pieces = tuple(Piece(i, KINDS[k], (x, y), r) for i, (k, (x, y), r) in enumerate(rows, 1))
        unseen = unseen_pockets(marks(maps, PieceMap.POCKET_HEAT, POCKET_SURENESS))
        return DetectedBoard(pose, layout, pieces, covered_pockets(cover) | unseen)
