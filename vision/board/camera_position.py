"""Where the camera stands, and how far that makes things above the bed seem to lean away from it."""

from dataclasses import dataclass

import numpy as np

from carromcam.vision.arrays import Coordinates, Homography, Point
from carromcam.vision.geometry import local_stretch

DISTANCE_MM = (800.0, 2500.0)  # Perspective gives the distance only roughly, so it is kept to what rooms allow.


@dataclass(frozen=True)
class CameraPosition:
    """The camera's place above the board's plane, in board mm."""

    foot_mm: Point  # The point of the board's plane under it.
    height_mm: float

    @classmethod
    def of(cls, pose: Homography) -> "CameraPosition":
        """Work it out from a pose.

        A circle at the centre is squashed along the way to the camera, and its nearer side is the larger.
        """
        ways, stretches, _ = np.linalg.svd(local_stretch(pose))
        cos = stretches[1] / stretches[0]
        sin, receding = np.sqrt(1 - cos * cos), float(pose[2, :2] @ ways[:, 1] / pose[2, 2])
        distance_mm = float(np.clip(sin / max(abs(receding), 1e-9), *DISTANCE_MM))
        return cls(-ways[:, 1] * np.copysign(distance_mm * sin, receding), distance_mm * cos)

    @property
    def degrees(self) -> float:
        """The camera's tilt from straight above."""
        return float(np.degrees(np.arctan2(np.hypot(*self.foot_mm), self.height_mm)))

    def under_mm(self, seen_mm: Coordinates, height_mm: float) -> Coordinates:
        """The points of the bed below things that are at this height and appear at these places in the flat view."""
        return np.asarray(seen_mm + (self.foot_mm - seen_mm) * (height_mm / self.height_mm))
