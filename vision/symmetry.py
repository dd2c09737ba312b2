"""The eight base circles are the same from every seat. That outvotes a coin taken for a pocket, or a hidden pocket."""

import numpy as np
from scipy.optimize import least_squares

from vision.geometry import POCKETS_MM, Array, pose_from_pockets, project

FEWEST_CIRCLES = 6
PRINT_ERROR_MM = 2.0


def pockets_by_symmetry(circles_mm: Array) -> Array:
    """Where the pockets must be, in the coordinates of a rough pose, for these circles to be symmetrical."""
    near, far = np.sort(np.abs(circles_mm), axis=1).T
    circles_mm = circles_mm[(near > 130) & (far < 320) & (far - near < 110)]
    if len(set(np.arctan2(*circles_mm.T) // (np.pi / 4))) < FEWEST_CIRCLES:
        return POCKETS_MM.copy()

    def misfits(pockets_mm: Array) -> Array:
        seen = project(np.linalg.inv(pose_from_pockets(pockets_mm.reshape(4, 2))), circles_mm)
        folded = np.sort(np.abs(seen), axis=1)
        return np.concatenate([(folded - folded.mean(axis=0)).ravel(), (pockets_mm - POCKETS_MM.ravel()) / 4])

    fit = least_squares(
        misfits, POCKETS_MM.ravel(), loss="soft_l1", f_scale=PRINT_ERROR_MM, diff_step=np.full(8, 1e-3), max_nfev=30
    )
    agreeing = np.hypot(*fit.fun[:-8].reshape(-1, 2).T) < 2.5 * PRINT_ERROR_MM
    return np.asarray(fit.x.reshape(4, 2)) if agreeing.sum() >= FEWEST_CIRCLES else POCKETS_MM
