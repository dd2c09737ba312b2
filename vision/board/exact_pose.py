"""Makes a rough pose exact by the printed lines, the cushions, the pockets and the base circles.

A fit can settle in the wrong place, with a coin for a pocket or one line on its neighbour. So unless the first is
plainly right, others are made from other starts, and the one that the picture bears out best is kept.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Mask, NetMaps
from carromcam.vision.board.bed_search import SeenBed, seen_bed, settled_bed
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.cushions import cushion_edges_mm
from carromcam.vision.board.layout import marks, marks_seen, pockets_seen
from carromcam.vision.board.printed_lines import pockets_by_lines, print_agreement
from carromcam.vision.board.symmetry import pockets_by_symmetry
from carromcam.vision.detection.detections import read_detections
from carromcam.vision.detection.nets import (
    BOARD_CELL_PX,
    BOARD_VIEW,
    CELL_PX,
    Net,
    PieceMap,
    averaged_view_maps,
    view_maps,
)
from carromcam.vision.geometry import (
    POCKETS_MM,
    VIEW,
    flatten,
    is_square_in_perspective,
    pose_from_pockets,
    poses_apart_mm,
    project,
    zoom,
)

OTHER_SIZES = (0.86, 0.93, 1.08)
CORNER_MOVE = 0.2  # Of the way from the centre to a pocket, for another start.
SAME_POSE_MM = 4.0
FEWEST_MARKS = 1.0  # About two clear pockets or base circles.
PLAIN_POCKETS, PLAIN_MARKS = 1.5, 4.0  # About three clear pockets; or two of them and four base circles.
NET_AGREES_MM = 20.0  # The board net's own error is seldom more.
# A fit's score is counted in marks seen. These are what wholly symmetrical print adds, and what each mm from the board
# net's pose takes away.
PRINT_MARKS, MARKS_PER_MM = 4.0, 0.01
_BED_TO_CELLS = zoom(1 / CELL_PX) @ VIEW @ np.linalg.inv(zoom(1 / BOARD_CELL_PX) @ BOARD_VIEW)


class Fit(NamedTuple):
    """A pose, with the flat view that it gives and what the two nets make of that."""

    pose: Homography
    view: Picture
    maps: NetMaps
    bed: SeenBed

    @property
    def bare(self) -> Mask:
        """The cells that show the bed with nothing on it."""
        bed = cv2.warpPerspective(self.bed.chances, _BED_TO_CELLS, self.maps.shape[1:]) > 0.6
        clear = cv2.dilate(self.maps[PieceMap.OCCLUSION], np.ones((3, 3), np.uint8)) < 0
        return np.asarray(bed & clear & (read_detections(self.maps, 0.3).clearance_map_mm(1.5) > 0))

    @property
    def is_plain(self) -> bool:
        """Whether the board net agrees with it, and so many marks are in their places that it must be right."""
        marked = pockets_seen(self.maps) > PLAIN_POCKETS or marks_seen(self.maps) > PLAIN_MARKS
        return marked and poses_apart_mm(self.pose, self.bed.pose) < NET_AGREES_MM

    def score(self) -> float:
        """How well the picture bears it out. Pockets count twice: only they tell a board from a smaller one's print."""
        seen = marks_seen(self.maps) + pockets_seen(self.maps) + PRINT_MARKS * print_agreement(self.view, self.bare)
        return seen - MARKS_PER_MM * min(poses_apart_mm(self.pose, self.bed.pose), 60)


class PoseFitter:
    """A fitter of exact poses to one picture."""

    def __init__(self, board_net: Net, piece_net: Net, picture: Picture) -> None:
        self._board_net, self._piece_net, self._picture = board_net, piece_net, picture

    def best_fit(self, rough: Homography) -> Fit:
        """The best fit near a rough pose."""
        best = self._fit(rough)
        if resized := self._resized(best):
            best = max(best, resized, key=Fit.score)
        if best.is_plain or marks_seen(best.maps) < FEWEST_MARKS:  # More tries would only find marks by chance.
            return best
        for other in map(self._fit, self._other_starts(rough)):
            found_again = poses_apart_mm(best.pose, other.pose) < SAME_POSE_MM
            best = max(best, other, key=Fit.score)
            if found_again:
                break
        return best

    def _resized(self, fit: Fit) -> Fit | None:
        """A fit from the size that shows the most pockets, if that is another.

        A pale frame can pass for more bed, and the piece net knows a pocket only near a corner.
        """
        if (to_beat := pockets_seen(fit.maps) + 0.15) < PLAIN_POCKETS:
            poses = [fit.pose @ np.diag([size, size, 1]) for size in OTHER_SIZES]
            seen = [pockets_seen(view_maps(self._piece_net, flatten(self._picture, pose))) for pose in poses]
            if max(seen) > to_beat:
                return self._fit(poses[int(np.argmax(seen))])
        return None

    def _other_starts(self, rough: Homography) -> Iterator[Homography]:
        """Yield the pose with each corner moved in turn, once the board net has put it right again."""
        for corner in np.eye(4)[..., None]:
            moved = pose_from_pockets(project(rough, POCKETS_MM * (1 - CORNER_MOVE * corner)))
            yield settled_bed(self._board_net, self._picture, moved).pose

    def _fit(self, pose: Homography) -> Fit:
        """Sharpen a pose until it holds still."""
        fit = self._looked_at(pose)
        for _ in range(5):
            pose = self._sharpened(fit)
            if not is_square_in_perspective(project(pose, POCKETS_MM)):
                break
            moved_mm, fit = poses_apart_mm(fit.pose, pose), self._looked_at(pose)
            if moved_mm < SAME_POSE_MM:
                break
        return fit

    def _looked_at(self, pose: Homography) -> Fit:
        view, bed = flatten(self._picture, pose), seen_bed(self._board_net, self._picture, pose)
        return Fit(pose, view, averaged_view_maps(self._piece_net, view), bed)

    def _sharpened(self, fit: Fit) -> Homography:
        found_mm = pockets_by_symmetry(
            marks(fit.maps, PieceMap.CIRCLE_HEAT, 0.25),
            marks(fit.maps, PieceMap.POCKET_HEAT, 0.12),
            pockets_by_lines(fit.view, fit.bare),
            project(np.linalg.inv(fit.pose) @ fit.bed.pose, POCKETS_MM),
            cushion_edges_mm(self._picture, fit.pose),
            CameraPosition.of(fit.pose),
        )
        return pose_from_pockets(project(fit.pose, found_mm))
