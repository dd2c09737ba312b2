"""Judges whether a camera's pictures are good enough to score from, and gives advice in plain words."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Frame, Picture
from carromcam.vision.arrays import Homography, Point
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.hidden_pockets import (
    ADVICE,
    HiddenReason,
    hidden_pocket_warnings,
    pockets_out_of_view,
    pockets_outside,
)
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, flatten, project, square_view
from carromcam.vision.observing.monochrome import MonochromeDetector
from carromcam.vision.results import DetectedBoard

COIN_MM = 31.8
BED_PX = 128  # The bed between the pockets' centres, for judging light. A coin is 6 px across.
BED = square_view(BED_PX, BED_PX / 2 / POCKET_MM)
PLACES = (("top left", "top", "top right"), ("left", "centre", "right"), ("bottom left", "bottom", "bottom right"))


class Grade(StrEnum):
    """How one check came out, as it is printed."""

    GOOD = "ok"
    FAIR = "warn"
    BAD = "FAIL"


class Finding(NamedTuple):
    """The result of one check: what was seen, and advice if that could be better."""

    grade: Grade
    subject: str
    seen: str
    advice: str = ""


def judged(subject: str, seen: str, advice: str, *, fair: bool, bad: bool = False) -> Finding:
    """A finding that is good unless `fair` or `bad`. A good one has no advice."""
    if bad or fair:
        return Finding(Grade.BAD if bad else Grade.FAIR, subject, seen, advice)
    return Finding(Grade.GOOD, subject, seen)


def view_of(frame: Frame, board: DetectedBoard) -> list[Finding]:
    """All the checks that one picture allows."""
    bed, monochrome = bed_of(frame.bgr, board), MonochromeDetector()
    monochrome.switched(frame, board.pose)
    placing = view_of_pockets(board, frame.grey.shape), angle(board), coin_size(board)
    return [*placing, light(bed), glare(bed, board), colour(grey=monochrome.grey)]


def darkness(frame: Frame) -> str:
    """A sentence to add if no board was found, and the light may be why."""
    return " The picture is very dark: is the light on?" if np.percentile(frame.grey[::8, ::8], 90) < 45 else ""


def brightness(frame: Frame) -> float:
    return float(frame.grey[::16, ::16].mean())


def frame_rate(times_s: Sequence[float], new_every_s: float | None = None) -> Finding:
    """Judge the frames' times. `new_every_s` is the time between new pictures, if frames are repeated."""
    steps_s = [later - earlier for earlier, later in pairwise(times_s)]
    fps = len(steps_s) / sum(steps_s) if steps_s else 0.0
    seen = f"{fps:.0f} a second."
    if new_every_s:
        fps, seen = 1 / new_every_s, f"{1 / new_every_s:.0f} new pictures a second, repeated to make {fps:.0f} frames."
    if fps >= 22 and max(steps_s) > 0.25:
        advice = "A stroke can hide in such a pause. Use a cable or better Wi-Fi, and close other programs."
        return Finding(Grade.FAIR, "Frame rate", f"{seen[:-1]}, with a pause of {max(steps_s):.1f} s.", advice)
    advice = (
        "Aim for 30. Most cameras slow down in dim light, so add light first. "
        "Then close other programs, and use a cable or better Wi-Fi. A stream needs no more than 720p."
    )
    return judged("Frame rate", seen, advice, fair=fps < 22, bad=fps < 12)


def view_of_pockets(board: DetectedBoard, shape: tuple[int, ...]) -> Finding:
    """Judge whether each pocket is in view with the frame around it. Else a jump cannot be told from a drop."""
    if hidden := pockets_out_of_view(board.pose, shape, board.occluded):
        grade = Grade.BAD if HiddenReason.OUTSIDE in hidden.values() else Grade.FAIR
        return Finding(grade, "Pockets", f"Out of view: {', '.join(hidden)}.", " ".join(hidden_pocket_warnings(hidden)))
    tight = pockets_outside(board.pose, shape, board.layout.pocket_radius_mm + 10)
    seen = f"At the picture's edge: {', '.join(tight)}." if tight else "All four are in view."
    return judged("Pockets", seen, f"{ADVICE[HiddenReason.OUTSIDE].capitalize()}.", fair=bool(tight))


def angle(board: DetectedBoard) -> Finding:
    degrees = CameraPosition.of(board.pose).degrees
    seen = f"About {5 * round(degrees / 5)} degrees from straight above."
    advice = "Arms, coins and the frame hide too much from so low. Raise the camera to within 60 degrees."
    return judged("Angle", seen, advice, fair=degrees > 62.5, bad=degrees > 67.5)


def colour(*, grey: bool) -> Finding:
    seen = "None: the queen and the striker look like coins." if grey else "The picture is in colour."
    return judged("Colour", seen, "Add light, and turn off the camera's night mode.", fair=grey)


def coin_size(board: DetectedBoard) -> Finding:
    across_px = COIN_MM * min(_least_px_per_mm(board.pose, pocket) for pocket in POCKETS_MM)
    seen = f"{across_px:.0f} pixels across, in the farthest corner."
    advice = "Aim for 16 or more. Bring the camera closer until the board fills the picture, or use 720p."
    return judged("Coin size", seen, advice, fair=across_px < 12, bad=across_px < 8)


def light(bed: Picture) -> Finding:
    """Judge how bright and how even the light is. `bed` is from `bed_of`."""
    grey = cv2.cvtColor(bed, cv2.COLOR_BGR2GRAY)
    level, third = float(np.median(grey)), BED_PX // 3
    seen = f"The bed's brightness is {level:.0f} of 255."
    if level < 70:
        return judged("Light", seen, "Add a lamp above the board.", fair=True, bad=level < 35)
    if level > 235:
        advice = "White coins vanish on a bed so bright. Dim the lamp, or lower the camera's exposure."
        return judged("Light", seen, advice, fair=True, bad=level > 248)
    thirds = grey[: 3 * third, : 3 * third].reshape(3, third, 3, third)
    levels = np.percentile(thirds, 75, axis=(1, 3))  # Above the print and the black coins.
    row, column = divmod(int(levels.argmin()), 3)
    uneven = bool(levels.min() < 0.5 * levels.max())
    seen += f" The {PLACES[row][column]} has under half the light of the brightest part." if uneven else ""
    return judged("Light", seen, "Raise the lamp or add another, and keep sunlight off the board.", fair=uneven)


def flicker(levels: Sequence[float]) -> Finding:
    """Judge flicker from each frame's mean brightness. The median step ignores an arm that passes."""
    if len(set(levels)) < 2:
        advice = "Wave a hand over the board and try again: if this stays, the camera is frozen or covered."
        return Finding(Grade.FAIR, "Flicker", "The picture did not change at all.", advice)
    share = float(np.median(np.abs(np.diff(levels)))) / max(float(np.median(levels)), 1)
    advice = "Set the camera's anti-flicker to your mains (50 or 60 Hz), or change the bulb and do not dim it."
    return judged("Flicker", f"Brightness changes by {share:.1%} from frame to frame.", advice, fair=share > 0.015)


def glare(bed: Picture, board: DetectedBoard) -> Finding:
    """Judge how much of the bed a lamp's reflection covers.

    A reflection adds white, so it lifts a pixel's weakest colour. So do pale pieces, which are left out.
    """
    weakest = bed.min(axis=2)
    usual = float(np.median(weakest))
    shining = (weakest > max(usual + 0.55 * (255 - usual), usual + 25)).astype(np.uint8)
    for piece in board.pieces:
        x, y = project(BED, piece.at_mm).round().astype(int).tolist()
        cv2.circle(shining, (x, y), round(piece.radius_mm * BED[0, 0]) + 1, (0,), cv2.FILLED)
    shining = cv2.morphologyEx(shining, cv2.MORPH_OPEN, np.ones((6, 6), np.uint8)).astype(np.uint8)
    if (share := float(shining.mean())) < 0.005:
        return Finding(Grade.GOOD, "Glare", "None.")
    _, _, patches, centres_px = cv2.connectedComponentsWithStats(shining)
    column, row = (int(px) * 3 // BED_PX for px in centres_px[1 + patches[1:, cv2.CC_STAT_AREA].argmax()])
    seen = f"On {share:.0%} of the bed, mostly at the {PLACES[row][column]}."
    advice = "Black coins look grey there. Move the camera or the lamp sideways until the shine is off the bed."
    return judged("Glare", seen, advice, fair=True, bad=share > 0.15)


def bed_of(picture: Picture, board: DetectedBoard) -> Picture:
    """A small picture of the bed from straight above."""
    return flatten(picture, board.pose, BED, (BED_PX, BED_PX))


def _least_px_per_mm(pose: Homography, at_mm: Point) -> float:
    """The picture's scale at a place on the board, in the direction that is most foreshortened."""
    return float(np.linalg.norm(project(pose, at_mm + np.eye(2)) - project(pose, at_mm), -2))
