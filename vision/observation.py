"""What one frame shows. These are values: they depend on no decision, and nothing later writes into them."""

from dataclasses import dataclass
from typing import NamedTuple

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid, Homography, Numbers
from carromcam.vision.board.layout import Layout
from carromcam.vision.detection.detections import Detections


class Patch(NamedTuple):
    """A part of the flat view that the net has just been run on, at half size."""

    left_px: int
    top_px: int
    pixels: Picture


class Flash(NamedTuple):
    """A small thing beyond the cushions in one frame, and not just before or after: perhaps a piece that jumps.

    An arm stays longer.
    """

    time_s: float
    x_mm: float
    y_mm: float
    strength: float  # 1 is the bed's brightness.


@dataclass(frozen=True)
class Scene:
    """The board and its detections in one frame. Frames in which nothing changed share one."""

    pose: Homography
    size_px: tuple[int, int]  # Width and height.
    layout: Layout
    detections: Detections  # On the bed.
    clearance_mm: Grid  # For each cell, the distance to the nearest hand or thing, up to 255.
    grey: bool  # The picture has no colour.


@dataclass(frozen=True)
class Observation:
    """The observer's account of one frame."""

    frame_s: float
    time_s: float  # When the picture was most likely taken: a little before `frame_s` where frames are repeated.
    scene: Scene | None  # None while no board is in view.
    looked: bool = False  # False for a frame that was skipped, as a repeat or to save work.
    patches: tuple[Patch, ...] = ()
    pockets: Numbers | None = None  # (4, 9, 9, 3), while a piece may drop: each pocket's crop, with the bed at 128.
    flashes: tuple[Flash, ...] = ()  # In a frame or two before this one.
    sliding: bool = False  # Some piece may be sliding.
    changed: bool = False  # An area as large as a coin has changed.
    turned: bool = False  # The picture has just turned or flipped.
    held_s: float = 0.0  # If no board is in view, when one last was.
    repeat_s: float | None = None  # From one new picture to the next, if frames are repeated.
