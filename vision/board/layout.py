"""Measures one board's pockets and base lines. Many boards are smaller than regulation, or printed otherwise."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from math import hypot
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.terms import Seat
from carromcam.vision.arrays import Coordinates, Grid, Homography, Mask, Matrix, NetMaps, Numbers, Point, Points, Row
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.detection.nets import PieceMap, chance, peak_px, peaks
from carromcam.vision.detection.occlusion import CELLS_MM
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, VIEW, VIEW_PX_PER_MM, project

# For each seat, the rotation that shows the board as that player sees it: own cushion at +y, right hand at +x.
FACING = {
    seat: np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns).astype(float) for turns, seat in enumerate(Seat)
}
SEEN_HEIGHT_MM = 4.8  # The middle of a piece's outline is this far above the bed.
FRAME_HEIGHT_MM, POCKET_RADIUS_MM = 22.0, 22.25  # Regulation.
_ALONG = np.linspace(-0.85, 0.85, 35)  # Where a line is sampled, as shares of its half length.


class Marks(NamedTuple):
    """The pockets, or the base circles, that the net has detected: a row for each."""

    at_mm: Points
    radius_mm: Row
    confidence: Row


@dataclass(frozen=True)
class BaseLine:
    """One seat's pair of base lines, in that seat's FACING."""

    middle_mm: float  # From the centre to midway between the two lines, at their ends.
    half_gap_mm: float
    end_mm: float  # To the centre of an end circle.
    bow_mm: float = 0.0  # How much further out a wide lens shows their middle.
    printed: bool = True  # False when too worn to see; regulation sizes are then assumed.

    def outward_mm(self, at: Point) -> float:
        """How far a point, in this seat's FACING, lies from midway between the lines; positive towards the player."""
        return float(at[1] - self.middle_mm - self.bow_mm * (1 - (at[0] / self.end_mm) ** 2))


@dataclass(frozen=True)
class Layout:
    """One board's measurements, and where the camera is."""

    pocket_radius_mm: float
    base_lines: dict[Seat, BaseLine]
    centre_mm: Point
    bow_mm: float  # How much further out a wide lens shows the middle of a cushion.
    camera: CameraPosition

    @property
    def cushion_mm(self) -> float:
        """The distance from the centre to a cushion."""
        return POCKET_MM + self.pocket_radius_mm

    @cached_property
    def open_bed(self) -> Mask:
        """The cells that are clear of the cushions and the pockets."""
        off_pockets = np.linalg.norm(np.abs(CELLS_MM) - POCKET_MM, axis=2) > self.pocket_radius_mm + 8
        return np.asarray(off_pockets & (self.past_cushion_mm(CELLS_MM) < -8))

    def past_cushion_mm(self, at_mm: Coordinates) -> Numbers:
        """How far each point lies beyond the nearest cushion; negative on the bed."""
        x, y = np.abs(at_mm[..., 0]), np.abs(at_mm[..., 1])
        along, out = np.minimum(x, y), np.maximum(x, y)
        return np.asarray(out - self.cushion_mm - self.bow_mm * (1 - (along / POCKET_MM) ** 2))

    def foot_mm(self, at_mm: Coordinates) -> Coordinates:
        """Where pieces stand that appear at these points. From a low camera the two are a centimetre apart."""
        return self.camera.under_mm(at_mm, SEEN_HEIGHT_MM)

    def in_pocket(self, at_mm: Coordinates) -> Numbers:
        """Whether a piece at each point is in a pocket. One with its centre on the lip may be hanging, so it is not."""
        from_pocket = np.abs(self.foot_mm(at_mm)) - POCKET_MM
        return np.asarray(
            (np.linalg.norm(from_pocket, axis=-1) < 0.8 * self.pocket_radius_mm) | (from_pocket > 0).all(-1)
        )

    def on_bed(self, at_mm: Coordinates) -> Numbers:
        """Whether a piece at each point is inside the cushions, and in no pocket."""
        return np.asarray((self.past_cushion_mm(self.foot_mm(at_mm)) < 0) & ~self.in_pocket(at_mm))


def nearest_pocket(at_mm: Point) -> tuple[int, float]:
    """The nearest pocket's index in POCKETS_MM, and the distance to its centre."""
    x, y = at_mm.tolist()
    return ((0, 1), (3, 2))[y > 0][x > 0], hypot(abs(x) - POCKET_MM, abs(y) - POCKET_MM)


def measure_layout(view: Picture, maps: NetMaps, pose: Homography) -> Layout:
    """Measure the board from a flat view and the piece net's maps of it. Pieces and hands may be on the board."""
    pockets, pocket_radii, _ = marks(maps, PieceMap.POCKET_HEAT, 0.1)
    real = np.hypot(*(np.abs(pockets) - POCKET_MM).T) < 20
    pocket_radius = float(np.median(pocket_radii[real])) if real.any() else POCKET_RADIUS_MM
    circles, radii, _ = marks(maps, PieceMap.CIRCLE_HEAT, 0.25)
    ends, middles = np.sort(np.abs(circles), axis=1).T
    real = (middles > 170) & (middles < 300) & (middles - ends > 12) & (middles - ends < 75)
    if real.sum() >= 3:
        middle, radius, end = (float(np.median(values[real])) for values in (middles, radii, ends))
        guess = BaseLine(middle, radius, end)
    else:
        guess = BaseLine(POCKET_MM + pocket_radius - 117.4, 15.9, 219.0, printed=False)
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
    ink = cv2.absdiff(grey, cv2.medianBlur(grey, 9)).astype(np.float32) / max(float(np.median(grey)), 10)
    lines = {seat: _base_line(ink, facing, guess) for seat, facing in FACING.items()}
    reach = {seat: line.middle_mm + line.bow_mm for seat, line in lines.items()}
    centre = np.array([reach[Seat.RIGHT] - reach[Seat.LEFT], reach[Seat.BOTTOM] - reach[Seat.TOP]]) / 2
    # Barrel distortion bows a line by its distance from the centre times the square of its length.
    bow = float(np.mean([line.bow_mm for line in lines.values()])) * (POCKET_MM / guess.end_mm) ** 2 * 1.35
    return Layout(pocket_radius, lines, centre, max(bow, 0.0), CameraPosition.of(pose))


def pooled_layout(layouts: Sequence[Layout]) -> Layout:
    """The median of many measurements. In any one an arm may hide a line, or a coin pass for a circle."""

    def line_of(seat: Seat) -> BaseLine:
        lines = [layout.base_lines[seat] for layout in layouts]
        printed = [line for line in lines if line.printed]
        believed = len(printed) >= len(lines) / 3
        middle, gap, end, bow = np.median([astuple(line)[:4] for line in (printed if believed else lines)], axis=0)
        return BaseLine(float(middle), float(gap), float(end), float(bow), believed)

    radius, bow, *centre = np.median([(it.pocket_radius_mm, it.bow_mm, *it.centre_mm) for it in layouts], axis=0)
    lines = {seat: line_of(seat) for seat in Seat}
    return Layout(float(radius), lines, np.array(centre), float(bow), layouts[-1].camera)


def marks(maps: NetMaps, heat: PieceMap, least: float) -> Marks:
    """The pockets or base circles, as `heat` chooses, that the maps show with at least this confidence."""
    rows, columns = peaks(maps[heat], least)
    centres = project(np.linalg.inv(VIEW), peak_px(maps[PieceMap.MARK_DX :], rows, columns))
    radii = np.exp(maps[PieceMap.MARK_RADIUS, rows, columns]) * 8 / VIEW_PX_PER_MM
    return Marks(centres, radii, chance(maps[heat, rows, columns]))


def corner_confidence(pockets: Marks) -> Row:
    """The confidence of the best mark near each corner, in the order of POCKETS_MM; 0 where there is none."""
    near = np.linalg.norm(pockets.at_mm[:, None] - POCKETS_MM, axis=2) < 40
    return np.asarray((near * pockets.confidence[:, None]).max(axis=0, initial=0))


def pockets_seen(maps: NetMaps) -> float:
    """About how many corners show a pocket: the sum of their squared confidences."""
    return float((corner_confidence(marks(maps, PieceMap.POCKET_HEAT, 0.1)) ** 2).sum())


def marks_seen(maps: NetMaps) -> float:
    """The same for pockets and base circles together."""
    circles = np.sort(marks(maps, PieceMap.CIRCLE_HEAT, 0.1).confidence)[-8:]
    return pockets_seen(maps) + float((circles**2).sum())


def _base_line(ink: Grid, facing: Matrix, guess: BaseLine) -> BaseLine:
    """The pair of lines near the guess with the most ink along them; a median ignores whatever lies across."""
    slack_mm = 8 if guess.printed else 34
    depths = guess.middle_mm + np.arange(-64.0, 65)
    best, best_ink = BaseLine(guess.middle_mm, guess.half_gap_mm, guess.end_mm, printed=False), 0.03
    middles = np.arange(64 - slack_mm, 65 + slack_mm)[:, None]
    gaps = np.arange(-3, 2) + min(round(guess.half_gap_mm), 27)
    for bow in (0.0, 2.0, -2.0, 4.0, 6.0, 8.0):
        x, y = np.broadcast_arrays(_ALONG * guess.end_mm, depths[:, None] + bow * (1 - _ALONG**2))
        samples = project(VIEW, np.dstack([x, y]) @ facing).astype(np.float32)
        profile = np.median(cv2.remap(ink, samples[..., 0], samples[..., 1], cv2.INTER_LINEAR), axis=1)
        paired = 2 * np.sqrt(profile[middles - gaps] * profile[middles + gaps])
        row, column = np.unravel_index(paired.argmax(), paired.shape)
        if paired[row, column] > best_ink * 1.05:
            best_ink = paired[row, column]
            best = BaseLine(float(depths[middles[row, 0]]), float(gaps[column]), guess.end_mm, bow)
    return best
