"""Reads one photograph: the board, its measurements and the pieces on its bed."""

from collections.abc import Sequence

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Points
from carromcam.vision.board.finder import BoardFinder, pose_from_given, require_marks
from carromcam.vision.board.hidden_pockets import occluded_pockets, unseen_pockets
from carromcam.vision.board.layout import marks, measure_layout
from carromcam.vision.detection.detections import KINDS, read_detections
from carromcam.vision.detection.nets import PHOTO_NET, PIECE_NET, SET_NET, Net, PieceMap, averaged_view_maps
from carromcam.vision.detection.occlusion import Occlusion
from carromcam.vision.detection.set_kinds import CANDIDATE_CONFIDENCE, MOST_CANDIDATES, judge_as_a_set
from carromcam.vision.geometry import flatten
from carromcam.vision.results import DetectedBoard, Piece

PIECE_CONFIDENCE = 0.6  # Lower finds pieces half under a hand, and glints and logos too.
POCKET_CONFIDENCE = 0.2  # With less, something hides the pocket, even if the net sees no hand or thing there.


def check_marked_pockets(pockets_px: Sequence[Sequence[float]], picture: Picture) -> None:
    """Raise NoBoardError if pockets that were marked by hand are plainly in the wrong place."""
    BoardFinder(Net(PIECE_NET)).check_given(np.array(pockets_px), picture)


class PhotoReader:
    """A reader of single photographs, which holds the nets that they need."""

    def __init__(self) -> None:
        self._net, self._set_net = Net(PHOTO_NET), Net(SET_NET)
        self._finder = BoardFinder(Net(PIECE_NET))  # The photo net finds no more boards, and is four times slower.

    def read(self, picture: Picture, pockets_px: Points | None = None) -> DetectedBoard:
        """Find the board, unless its pockets are given, and the pieces on it. Raises NoBoardError."""
        pose = self._finder.find(picture) if pockets_px is None else pose_from_given(pockets_px, picture)
        view = flatten(picture, pose)
        maps = averaged_view_maps(self._net, view)
        if pockets_px is None:
            require_marks(view, maps)
        layout = measure_layout(view, maps, pose)
        detections, occlusion = read_detections(maps, CANDIDATE_CONFIDENCE), Occlusion(maps[PieceMap.OCCLUSION])
        detections = detections.where(np.flatnonzero(layout.on_bed(detections.at_mm))[:MOST_CANDIDATES])
        detections = judge_as_a_set(self._set_net, detections, view, occlusion)
        detections = detections.where(detections.confidence > PIECE_CONFIDENCE)
        kinds = detections.kind_logs.argmax(axis=1)
        rows = zip(kinds, detections.at_mm.tolist(), detections.radius_mm.tolist(), strict=True)
        pieces = tuple(Piece(i, KINDS[k], (x, y), r) for i, (k, (x, y), r) in enumerate(rows, 1))
        unseen = unseen_pockets(marks(maps, PieceMap.POCKET_HEAT, POCKET_CONFIDENCE))
        return DetectedBoard(pose, layout, pieces, occluded_pockets(occlusion) | unseen)
