"""Gives height and shape to a film's arms and heads, which the game moves only in a plane."""

from dataclasses import replace

import numpy as np

from carromcam.vision.arrays import Point3D
from simulator.draw.shape import Shape
from simulator.draw.solids import Solid
from simulator.play.timeline import Arm

SHOULDER_MM, HIPS_MM = 250, -180  # Heights above the bed.


def point_mm(arm: Arm, at: complex, shape: Shape) -> Point3D:
    """Where a fingertip or a head is, with its height.

    A fingertip clears the frame and comes down to the bed. A head comes down as it leans in.
    """
    out_mm = max(abs(at.real), abs(at.imag))
    if arm.grip is None:
        return np.array([at.real, at.imag, np.interp(out_mm, (350, 900), (190, 430))])
    height_mm = np.interp(out_mm - shape.cushion_mm, (-20, 10), (3, shape.frame_height_mm))
    return np.array([at.real, at.imag, height_mm])


def posed(arm: Arm, at: complex, shape: Shape) -> Solid:
    """The solid of an arm, or of a head and body, that has reached this point."""
    point, shoulder = point_mm(arm, at, shape), arm.shoulder
    if arm.grip is None:
        return arm.person.body(point, np.array([shoulder.real, shoulder.imag, HIPS_MM]))
    bend = 0.18 * np.sin(abs(at - arm.home) / 90 + np.arange(4) / 2)  # Fingers open and close as the hand moves.
    grip = replace(arm.grip, curls=np.maximum(arm.grip.curls + bend, 0))
    scale = (shape.coin_radius_mm / Shape.coin_radius_mm) ** 0.6
    return arm.person.arm(grip, point, np.array([shoulder.real, shoulder.imag, SHOULDER_MM]), arm.left, scale)
