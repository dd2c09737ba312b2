"""What is drawn on an annotated video: the paths over the picture, and the score in a band under it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.report.lettering import SMALLEST_PX, can_write, lines_of, width_px, write
from carromcam.scoring.terms import Side
from carromcam.vision.arrays import Homography
from carromcam.vision.geometry import project, span_px

# Blue, green and red, as on the report's page.
NIGHT, PANEL, TEXT, SHADOW = (24, 12, 7), (51, 29, 19), (251, 246, 244), (20, 16, 12)
SIDE_COLOURS = {Side.A: (61, 203, 255), Side.B: (240, 205, 76)}
TRAIL_COLOURS = {"white": (236, 250, 255), "black": (40, 34, 34), "queen": (80, 60, 255), "striker": (255, 170, 60)}
_SUBPIXEL_BITS = 4


class Caption(NamedTuple):
    """What the band under a picture says."""

    sides: tuple[str, str]
    score: tuple[int, int]
    playing: Side | None
    title: str
    words: str


def paint_trails(picture: Picture, pose: Homography, trails: Sequence[dict[str, Any]], since_flick_s: float) -> None:
    """Draw each trail as far as its piece has got."""
    scale_px = span_px(pose)
    for trail in trails:
        points = np.array([point for point in trail["points"] if point[0] <= since_flick_s + 1e-3])
        if len(points) < 2:
            continue
        line = np.round((project(pose, points[:, 1:]) - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        thickness = max(1, round(scale_px / (170 if trail["kind"] == "striker" else 260)))
        edge = TEXT if trail["kind"] == "black" else SHADOW
        for colour, width in ((edge, thickness + 2), (TRAIL_COLOURS[trail["kind"]], thickness)):
            cv2.polylines(picture, [line], False, colour, width, cv2.LINE_AA, _SUBPIXEL_BITS)
        if trail["pocket"] and len(points) == len(trail["points"]):
            radius = round(0.05 * scale_px * 2**_SUBPIXEL_BITS)
            cv2.circle(
                picture, line[-1].tolist(), radius, SIDE_COLOURS[Side.A], thickness + 1, cv2.LINE_AA, _SUBPIXEL_BITS
            )


@lru_cache(maxsize=2)
def caption_band(caption: Caption, width: int, unit: int, lines: int = 1) -> Picture:
    """The score over the title and the words. With several `lines`, the words have those to themselves."""
    band = np.full((2 * round(unit * (3 + 0.8 * lines * (lines > 1))), width, 3), NIGHT, np.uint8)
    middle, box, base = width // 2, round(3.4 * unit), round(2.2 * unit)
    band[: round(3.3 * unit)] = PANEL
    words = caption.words
    for side, name, score, way in zip(Side, caption.sides, caption.score, (-1, 1), strict=True):
        left = middle + way * (box // 2 + 2) - box // 2
        band[: round(3.3 * unit), left : left + box] = SIDE_COLOURS[side]
        write(band, str(score), (left + box // 2, base + unit // 3), 2.4 * unit, NIGHT, box, align=0.5)
        colour = SIDE_COLOURS[side] if side is caption.playing else TEXT
        for part in name.split(" & "):
            words = words if can_write(part) else words.replace(part, f"Side {side}")
        said, room = name if can_write(name) else f"Side {side}", middle - box - unit - unit // 2
        rows = [said] if width_px(said, round(1.1 * unit)) <= room else said.replace(" & ", " &\n", 1).split("\n")
        for row, down in zip(rows, [base] if len(rows) == 1 else [round(1.3 * unit), round(2.8 * unit)], strict=True):
            write(
                band,
                row,
                (middle + way * (box + unit // 2), down),
                (1.7, 1.1)[len(rows) > 1] * unit,
                colour,
                room,
                way < 0,
            )
    after = write(
        band, caption.title.upper(), (unit, 5 * unit), unit, SIDE_COLOURS[Side.A], width // (3 if lines == 1 else 1)
    )
    if lines == 1:
        write(band, words, (after + unit, 5 * unit), 1.1 * unit, TEXT, width - after - 2 * unit)
        return band
    size = round(1.1 * unit)
    while len(rows := lines_of(words, size, width - 2 * unit)) > lines and size > SMALLEST_PX:
        size -= 2
    for number, row in enumerate(rows):
        write(band, row, (unit, round((6.8 + 1.6 * number) * unit)), size, TEXT, width - 2 * unit)
    return band
