"""The eight base circles are the same from every seat. That places a hidden pocket, and outvotes a false one."""

import numpy as np
from scipy.optimize import least_squares

from vision.geometry import POCKETS_MM, Array, pose_from_pockets, project

PRINT_ERROR_MM = 2.0
POCKET_ERROR_MM = 1.2  # Of one that the net is sure of.
ROUGH_ERROR_MM = 12.0
POCKET_REACH_MM = 45.0  # Further than this from where the rough pose has a pocket, it is something else.


def pockets_by_symmetry(circles_mm: Array, pockets_mm: Array, sureness: Array) -> Array:
    """Where the four pockets must be, in the coordinates of a rough pose, given the circles and pockets seen in it."""
    near, far = np.sort(np.abs(circles_mm), axis=1).T
    circles_mm = circles_mm[(near > 120) & (far < 330) & (far - near < 110)]
    apart_mm = np.linalg.norm(pockets_mm[:, None] - POCKETS_MM, axis=2)
    seen = apart_mm.min(axis=1) < POCKET_REACH_MM
    which, pockets_mm, sureness = apart_mm.argmin(axis=1)[seen], pockets_mm[seen], sureness[seen, None]

    def misfits(guess: Array) -> Array:
        """In likely errors. The last two of the guess are the circles' place, the same in every eighth."""
        corners_mm = guess[:8].reshape(4, 2)
        folded = np.sort(np.abs(project(np.linalg.inv(pose_from_pockets(corners_mm)), circles_mm)), axis=1)
        parts = (
            (folded - guess[8:]) / PRINT_ERROR_MM,
            (corners_mm[which] - pockets_mm) * sureness / POCKET_ERROR_MM,
            (corners_mm - POCKETS_MM) / ROUGH_ERROR_MM,
        )
        return np.concatenate(parts).ravel()

    usual = np.median(np.sort(np.abs(circles_mm), axis=1), axis=0) if len(circles_mm) else np.ones(2)
    guess = np.concatenate([POCKETS_MM.ravel(), usual])
    for loss in ("soft_l1", "cauchy"):  # The first finds its way from afar; the second ignores what does not fit.
        guess = least_squares(misfits, guess, loss=loss, f_scale=1.5, diff_step=np.full(10, 1e-3), max_nfev=20).x
    return np.asarray(guess[:8].reshape(4, 2))
