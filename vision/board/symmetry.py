"""Places the pockets by the board's symmetry: the eight base circles are the same from every seat.

That places a hidden pocket, and outvotes a false one.
"""

import numpy as np

from carromcam.vision.arrays import Chosen, Coordinates, Points, Row
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.layout import FRAME_HEIGHT_MM, POCKET_RADIUS_MM, Marks
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, pose_from_pockets, project

# The likely error of each, if the net is confident of it. Print can be askew, so a clear pocket counts for most.
CIRCLE_ERROR_MM, POCKET_ERROR_MM = 1.0, 1.0
LINES_ERROR_MM, ROUGH_ERROR_MM = 4.0, 14.0
NET_ERROR_MM, NET_SIZE_ERROR_MM = 25.0, 7.0  # The board net's: of one corner, and of all four together.
EDGE_ERROR_MM = 2.5  # Of one end of a cushion against the other.
BED_END_ERROR_MM = 7.0  # The frame is of any height, and a pocket need not touch the cushion.
SIZE_ERROR = 0.05  # Of a rough pose.
POCKET_REACH_MM = 60.0  # Further than this from where the rough pose has a pocket, it is something else.


def pockets_by_symmetry(
    circles: Marks,
    pockets: Marks,
    by_lines_mm: Points | None,
    by_net_mm: Points,
    edges_mm: Coordinates,
    camera: CameraPosition,
) -> Points:
    """Where the four pockets must be, in the coordinates of a rough pose, given the marks seen in it.

    `by_lines_mm` is where the printed lines put them, but for the board's size, and `by_net_mm` where the board net
    does. `edges_mm` are the cushions' ends.
    """
    start_mm, start_error_mm = (POCKETS_MM, ROUGH_ERROR_MM) if by_lines_mm is None else (by_lines_mm, LINES_ERROR_MM)
    start = pose_from_pockets(start_mm)
    near, far = np.sort(np.abs(circles.at_mm), axis=1).T
    eighths = np.arctan2(*circles.at_mm.T) // (np.pi / 4)
    circles = _best_of_each(circles, eighths, (near > 120) & (far < 330) & (far - near < 110))
    apart_mm = np.linalg.norm(pockets.at_mm[:, None] - start_mm, axis=2)
    pockets = _best_of_each(pockets, apart_mm.argmin(axis=1), apart_mm.min(axis=1) < POCKET_REACH_MM)
    which = np.linalg.norm(pockets.at_mm[:, None] - start_mm, axis=2).argmin(axis=1)
    across = np.arange(len(edges_mm)), np.abs(edges_mm[:, 0] - edges_mm[:, 1]).argmin(axis=1)
    outward = np.sign(edges_mm[:, 0][across])
    cushion_mm = POCKET_MM + (np.median(pockets.radius_mm) if len(which) else POCKET_RADIUS_MM)
    # The frame on the camera's side hides a strip of the bed.
    hidden_mm = np.maximum(outward * camera.foot_mm[across[1]] - cushion_mm, 0) * FRAME_HEIGHT_MM / camera.height_mm

    def misfits(guess: Row) -> Row:
        """How far a guess is from each measurement, as a multiple of that measurement's likely error.

        The guess is the four pockets, the circles' place in every eighth, and the board's size.
        """
        corners_mm = guess[:8].reshape(4, 2)
        to_board = np.linalg.inv(pose_from_pockets(corners_mm))
        folded = np.sort(np.abs(project(to_board, circles.at_mm)), axis=1)
        first_mm, last_mm = (project(to_board, edges_mm[:, end])[across] for end in range(2))
        parts = (
            (folded - guess[8:10]) * circles.confidence[:, None] ** 3 / CIRCLE_ERROR_MM,
            (corners_mm[which] - pockets.at_mm) * pockets.confidence[:, None] ** 2 / POCKET_ERROR_MM,
            (corners_mm - project(start, POCKETS_MM * guess[10])) / start_error_mm,
            (corners_mm - by_net_mm) / NET_ERROR_MM,
            (np.abs(project(to_board, by_net_mm)).mean() - POCKET_MM) / NET_SIZE_ERROR_MM,
            (first_mm - last_mm) / EDGE_ERROR_MM,
            (outward * (first_mm + last_mm) / 2 + hidden_mm - cushion_mm) / (BED_END_ERROR_MM + 0.3 * hidden_mm),
        )
        return np.concatenate([*parts, [(guess[10] - 1) / SIZE_ERROR]], axis=None)

    from scipy.optimize import least_squares  # Slow to load, and most of the processes that observe never search.

    usual = np.median(np.sort(np.abs(circles.at_mm), axis=1), axis=0) if len(circles.at_mm) else np.ones(2)
    guess = np.concatenate([start_mm.ravel(), usual, [1]])
    for loss in ("soft_l1", "cauchy"):  # The first finds its way from afar; the second ignores what does not fit.
        guess = least_squares(misfits, guess, loss=loss, x_scale="jac", diff_step=np.full(11, 1e-3), max_nfev=25).x
    return np.asarray(guess[:8].reshape(4, 2))


def _best_of_each(marks: Marks, groups: Row, possible: Chosen) -> Marks:
    """Of the marks that are possible, the most confident in each group."""
    ranked = np.flatnonzero(possible)[np.argsort(-marks.confidence[possible])]
    chosen = ranked[np.unique(groups[ranked], return_index=True)[1]]
    return Marks(*(values[chosen] for values in marks))
