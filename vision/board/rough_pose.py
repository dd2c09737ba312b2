"""Fits a pose to pixels whose places on the board are known but for the board's symmetry."""

from dataclasses import dataclass

import numpy as np

from carromcam.vision.arrays import Homography, Points, Row
from carromcam.vision.geometry import POCKET_MM, project, shift


@dataclass(frozen=True)
class PlacedPixels:
    """Pixels with their places on the board, which are known only up to the board's eight symmetries."""

    at_px: Points  # (n, 2)
    folded_mm: Points  # (n, 2): the larger and the smaller of |x| and |y|.
    spread_mm: Row  # How far off each is likely to be.

    def unfolded_mm(self, pose: Homography) -> tuple[Points, Points]:
        """Where a pose puts each pixel, and the nearest of the eight places that it could have."""
        at_mm = project(np.linalg.pinv(pose), self.at_px)
        sideways = np.abs(at_mm[:, :1]) > np.abs(at_mm[:, 1:])
        return at_mm, np.sign(at_mm) * np.where(sideways, self.folded_mm, self.folded_mm[:, ::-1])

    def errors_mm(self, pose: Homography) -> Row:
        """For each pixel, how far a pose puts it from its nearest possible place."""
        return np.asarray(np.hypot(*np.subtract(*self.unfolded_mm(pose)).T))

    def misfit_mm(self, pose: Homography) -> float:
        """The weighted mean of those errors, each capped."""
        return float(np.average(np.minimum(self.errors_mm(pose), 80), weights=1 / self.spread_mm))


def starting_poses(places: PlacedPixels) -> list[Homography]:
    """Poses to start a fit from, one for every 15 degrees of turn.

    Distances from the centre give the ellipse that a circle makes, but not how the board is turned in it.
    """
    middle = places.at_px.mean(axis=0)
    x, y = (places.at_px - middle).T
    terms = np.stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y, np.ones_like(x)], axis=1)
    a, b, c, d, e, _ = np.linalg.lstsq(terms, (places.folded_mm**2).sum(axis=1))[0]
    if a <= 0 or a * c <= b * b:
        return []
    start = shift(*middle - np.linalg.solve([[a, b], [b, c]], [d, e]))
    start[:2, :2] = np.linalg.inv(np.linalg.cholesky([[a, b], [b, c]]).T)
    turns = ((np.cos(angle), np.sin(angle)) for angle in np.radians(np.arange(0, 90, 15)))
    return [start @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]] for cos, sin in turns]


def fitted_pose(places: PlacedPixels, pose: Homography) -> Homography:
    """Fit a pose by repeated least squares from this start, with less weight on the pixels that disagree."""
    centring = np.diag([1 / places.at_px.std(axis=0).mean()] * 2 + [1]) @ shift(*-places.at_px.mean(axis=0))
    pixels = np.column_stack([project(centring, places.at_px), np.ones(len(places.at_px))])
    blank = np.zeros_like(pixels)
    for _ in range(6):
        at_mm, target_mm = places.unfolded_mm(pose)
        weights = np.tile(1 / np.hypot(places.spread_mm + 1, np.hypot(*(at_mm - target_mm).T) / 2), 2)
        x, y = (target_mm / POCKET_MM).T[..., None]
        terms = np.block([[pixels, blank, -x * pixels[:, :2]], [blank, pixels, -y * pixels[:, :2]]])
        fit = np.linalg.lstsq(terms * weights[:, None], np.concatenate([x, y])[:, 0] * weights)[0]
        pose = np.linalg.pinv(np.diag([POCKET_MM, POCKET_MM, 1]) @ np.append(fit, 1).reshape(3, 3) @ centring)
    return pose
