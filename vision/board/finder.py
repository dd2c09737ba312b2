"""Finds the board in a picture, with no markers and no clicks, and checks the pockets that a person gives."""

from itertools import chain

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, NetMaps, Points
from carromcam.vision.board.bed_search import proposed_poses, settled_bed
from carromcam.vision.board.exact_pose import FEWEST_MARKS, PoseFitter
from carromcam.vision.board.layout import marks_seen, pockets_seen
from carromcam.vision.board.printed_dots import corners_are_dots
from carromcam.vision.detection.nets import BOARD_NET, Net
from carromcam.vision.geometry import (
    POCKET_MM,
    POCKET_NAMES,
    POCKETS_MM,
    clockwise,
    is_square_in_perspective,
    pose_from_pockets,
    project,
    span_px,
)

CERTAIN_SUPPORT = 0.6  # A pose that this share of a bed supports ends the search.
LEAST_SUPPORT = 0.3  # Lower finds boards that are mostly hidden, and boards where there are none.
BEYOND_BASE_LINES = 1.3  # The square of the pockets, over that of the base lines.
PLAINLY_WRONG_MM = 70.0  # From a pocket's centre: a pocket and a half. The finder's own misses are under half of it.
NOT_FOUND = "No carrom board found: most of its bed must be in view."


class NoBoardError(Exception):
    """The error for a picture that shows no carrom board, or for given pockets that cannot be a board's."""


def pose_from_given(pockets_px: Points, picture: Picture) -> Homography:
    """The pose for four pockets that a person gave, in any order."""
    height, width = picture.shape[:2]
    corners_px = clockwise(pockets_px)
    if not (np.abs(corners_px / (width, height) - 0.5) < 0.75).all():
        raise NoBoardError(f"The pockets given lie outside the picture, which is {width} by {height} pixels.")
    if not is_square_in_perspective(corners_px):
        raise NoBoardError("The pockets given are not the four corners of a board. Give the centre of each pocket.")
    return pose_from_pockets(corners_px)


def require_marks(view: Picture, maps: NetMaps) -> None:
    """Raise NoBoardError unless the piece net's maps of a flat view show pockets or base circles.

    To the board net, any framed square with coins on it can be a bed.
    """
    dots = pockets_seen(maps) if corners_are_dots(view) else 0
    if marks_seen(maps) - dots < FEWEST_MARKS:
        raise NoBoardError(NOT_FOUND)


class BoardFinder:
    """A finder of the board's pose in a picture."""

    def __init__(self, piece_net: Net) -> None:
        self._net, self._piece_net = Net(BOARD_NET), piece_net

    def find(self, picture: Picture) -> Homography:
        """The pose of the most convincing board in a BGR picture."""
        best, best_support = None, LEAST_SUPPORT
        for proposal in proposed_poses(self._net, picture):
            pose, support, _ = settled_bed(self._net, picture, proposal)
            if support > best_support:
                best, best_support = pose, support
            if support > CERTAIN_SUPPORT:
                break
        if best is None:
            raise NoBoardError(NOT_FOUND)
        fitter = PoseFitter(self._net, self._piece_net, picture)
        fit = fitter.best_fit(best)
        outer = settled_bed(self._net, picture, fit.pose @ np.diag([BEYOND_BASE_LINES, BEYOND_BASE_LINES, 1]))
        # Filled base lines pass for a frame.
        if outer.support > CERTAIN_SUPPORT and span_px(outer.pose) > 1.15 * span_px(fit.pose):
            outer_fit = fitter.best_fit(outer.pose)
            if marks_seen(outer_fit.maps) > marks_seen(fit.maps) + FEWEST_MARKS:
                fit = outer_fit
        require_marks(fit.view, fit.maps)
        return pose_from_pockets(clockwise(project(fit.pose, POCKETS_MM)))

    def check_given(self, pockets_px: Points, picture: Picture) -> None:
        """Raise NoBoardError if a person's pockets cannot be a board's, or are far from those of a board that is clear.

        Where no board is clear they are believed, as that is when a person needs to give them.
        """
        given = pose_from_given(pockets_px, picture)
        for proposal in chain([given], proposed_poses(self._net, picture)):
            pose, support, _ = settled_bed(self._net, picture, proposal)
            if support > CERTAIN_SUPPORT:
                given_mm = project(np.linalg.inv(pose) @ given, POCKETS_MM)
                off_mm = np.linalg.norm(given_mm[:, None] - POCKETS_MM, axis=2).min(axis=1)
                if np.abs(given_mm.mean(axis=0)).max() < POCKET_MM and off_mm.max() > PLAINLY_WRONG_MM:
                    name = POCKET_NAMES[int(off_mm.argmax())]
                    raise NoBoardError(
                        f"The {name} ring is not on a pocket of the board: drag it to the pocket's centre."
                    )
                return
