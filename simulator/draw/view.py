"""Where the camera and the lamp are."""

from dataclasses import dataclass

import numpy as np

from simulator.draw.chance import Rng, direction, turn
from vision.geometry import POCKETS_MM, Array, project, shift, span_px


@dataclass(frozen=True)
class Viewpoint:
    foot_mm: Array  # The point of the board's plane under the camera.
    height_mm: float
    shadow_per_mm: Array  # How far, and which way, a shadow falls for each mm of height.
    shadow_depth: float

    def raised(self, height_mm: float) -> Array:
        """Where things at this height appear in the plane of the bed."""
        grow = self.height_mm / (self.height_mm - height_mm)
        return np.asarray(shift(*self.foot_mm) @ np.diag([grow, grow, 1]) @ shift(*-self.foot_mm))

    def pose(self, roll: float, across_px: float, centre_px: Array) -> Array:
        """The pose of a pinhole camera here, aimed at the centre, with about this much between pockets."""
        eye = np.array([*self.foot_mm, -self.height_mm])
        forward = -eye / np.linalg.norm(eye)
        right = np.cross([0, 1, 0], forward)
        right /= np.linalg.norm(right)
        axes = np.array([right, np.cross(forward, right), forward])
        pose = turn(roll) @ np.column_stack([axes[:, 0], axes[:, 1], -axes @ eye])
        pose = np.diag([across_px / span_px(pose)] * 2 + [1]) @ pose
        corners = project(pose, POCKETS_MM)
        pose = shift(*(centre_px - (corners.min(axis=0) + corners.max(axis=0)) / 2)) @ pose
        return np.asarray(pose / pose[2, 2])


def random_viewpoint(rng: Rng, tilt_degrees: float) -> Viewpoint:
    distance, tilt = rng.uniform(950, 2200), np.radians(tilt_degrees)
    return Viewpoint(
        foot_mm=direction(rng.uniform(0, 2 * np.pi)) * distance * np.sin(tilt),
        height_mm=distance * np.cos(tilt),
        shadow_per_mm=direction(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.2, 1.25) ** 2,
        shadow_depth=rng.uniform(0.03, 0.6),
    )
