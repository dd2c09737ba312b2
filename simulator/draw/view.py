"""Where the camera and the lamp are."""

from dataclasses import dataclass

import numpy as np

from carromcam.vision.arrays import Coordinates, Homography, Matrix, Point, Point3D
from carromcam.vision.geometry import POCKETS_MM, project, shift, span_px
from simulator.draw.randomness import Rng, direction, turn


@dataclass(frozen=True)
class Viewpoint:
    """The places of the camera and the lamp, and the look of the lamp's shadows."""

    foot_mm: Point  # The point of the board's plane under the camera.
    height_mm: float
    lamp_mm: Point3D  # x, y and height of the light that casts the shadows.
    shadow_depth: float
    shadow_softness: float  # Millimetres of blur for each mm of height.

    @property
    def camera_mm(self) -> Point3D:
        """The camera's x, y and height."""
        return np.array([*self.foot_mm, self.height_mm])

    @property
    def tilt(self) -> float:
        """The camera's angle from straight above, in radians."""
        return float(np.arctan2(np.hypot(*self.foot_mm), self.height_mm))

    def shadow_per_mm(self, at_mm: Coordinates) -> Coordinates:
        """How far, and which way, a shadow falls here for each mm of height."""
        return np.asarray((at_mm - self.lamp_mm[:2]) / self.lamp_mm[2])

    def raised(self, height_mm: float) -> Homography:
        """The homography from things at this height to where they appear in the plane of the bed."""
        grow = self.height_mm / (self.height_mm - height_mm)
        return np.asarray(shift(*self.foot_mm) @ np.diag([grow, grow, 1]) @ shift(*-self.foot_mm))

    def projection(self, pose: Homography) -> Matrix:
        """The 3x4 matrix from x, y and height to pixels. Its last row gives depth, as a share of the centre's."""
        (x, y), height = self.foot_mm, self.height_mm
        return np.asarray(pose / pose[2, 2] @ [[1, 0, -x / height, 0], [0, 1, -y / height, 0], [0, 0, -1 / height, 1]])

    def pose(self, roll: float, across_px: float, centre_px: Point, upright: bool = False) -> Homography:
        """The pose of a pinhole camera here, aimed at the centre, with about this much between pockets.

        With no roll, the bottom seat is at the bottom of the picture; or, if `upright`, the camera's own side is.
        """
        camera = np.array([*self.foot_mm, -self.height_mm])
        forward = -camera / np.linalg.norm(camera)
        right = np.cross([*self.foot_mm, 0] if upright else [0, 1, 0], forward)
        right /= np.linalg.norm(right)
        axes = np.array([right, np.cross(forward, right), forward])
        pose = turn(roll) @ np.column_stack([axes[:, 0], axes[:, 1], -axes @ camera])
        pose = np.diag([across_px / span_px(pose)] * 2 + [1]) @ pose
        corners = project(pose, POCKETS_MM)
        pose = shift(*(centre_px - (corners.min(axis=0) + corners.max(axis=0)) / 2)) @ pose
        return np.asarray(pose / pose[2, 2])


def random_viewpoint(rng: Rng, tilt_degrees: float, bearing: float | None = None, lamp: bool = False) -> Viewpoint:
    """A random camera and lamp.

    `bearing` is from the centre to the camera, in radians from +x. A `lamp` hangs low over the centre.
    """
    distance, tilt = rng.uniform(950, 2200), np.radians(tilt_degrees)
    bearing = rng.uniform(0, 2 * np.pi) if bearing is None else bearing
    ceiling = [*direction(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.2, 1.25) ** 2 * 1800, 1800]
    return Viewpoint(
        foot_mm=direction(bearing) * distance * np.sin(tilt),
        height_mm=distance * np.cos(tilt),
        lamp_mm=np.array([*rng.normal(0, 45, 2), rng.uniform(480, 800)] if lamp else ceiling),
        shadow_depth=rng.uniform(0.3, 0.8) if lamp else rng.uniform(0.15, 0.8) ** 2,
        shadow_softness=rng.uniform(0.05, 0.2) if lamp else rng.uniform(0.08, 0.6),
    )
