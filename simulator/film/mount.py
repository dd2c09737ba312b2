"""Where a film's camera stands."""

import numpy as np

from carromcam.scoring.terms import Seat
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import POCKETS_MM, clockwise, project
from simulator.draw.randomness import Rng, pick
from simulator.draw.view import Viewpoint, random_viewpoint
from simulator.play.script import Script

TRIPOD_DEGREES = (45, 60)


def mount_camera(rng: Rng, script: Script) -> tuple[Viewpoint, Homography, list[Seat]]:
    """Choose the camera's viewpoint and pose, and list the seats that it leaves free.

    A tripod stands at a corner, or at an empty side.
    """
    tripod, lamp, size = "tripod" in script.set_up, "lamp" in script.set_up, np.array(script.size_px)
    at_side = tripod and not script.doubles and rng.random() < 0.5
    if tripod:
        off_side = rng.normal(0, 6) if at_side else pick(rng, [-1, 1]) * rng.uniform(36, 42)
        view = random_viewpoint(rng, rng.uniform(*TRIPOD_DEGREES), np.radians(90 + off_side), lamp)
    else:
        view = random_viewpoint(rng, rng.uniform(*(26, 35) if "steep view" in script.set_up else (0, 25)), lamp=lamp)
    while True:  # Until the whole bed is in view, with its top side facing up as the truth's seats assume.
        centre = size / 2 + rng.uniform(-0.06, 0.06, 2) * size
        roll = rng.normal(0, 0.03 if tripod or script.plain else 0.2)
        pose = view.pose(roll, size.min() * rng.uniform(0.58, 1 if tripod else 0.8), centre, upright=tripod)
        corners = project(pose, POCKETS_MM * 1.17)
        if (corners > 0).all() and (corners < size).all() and np.allclose(clockwise(corners), corners):
            return view, pose, [Seat.LEFT, Seat.RIGHT] if at_side else list(Seat)
