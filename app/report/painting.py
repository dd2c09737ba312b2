"""What is drawn on an annotated video: the paths over the picture, and the score in a band under it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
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
def caption_band(caption: Caption, width: int) -> Picture:
    unit = max(width // 64, 12)
    band = np.full((6 * unit, width, 3), NIGHT, np.uint8)
    middle, box, base = width // 2, 4 * unit, round(2.3 * unit)
    band[: round(3.3 * unit)] = PANEL
    for side, name, score, way in zip(Side, caption.sides, caption.score, (-1, 1), strict=True):
        left = middle + way * (box // 2 + 2) - box // 2
        band[: round(3.3 * unit), left : left + box] = SIDE_COLOURS[side]
        _write(band, str(score), (left + box // 2, base + unit // 4), 2.4 * unit, NIGHT, box, align=0.5)
        colour = SIDE_COLOURS[side] if side is caption.playing else TEXT
        said = name if _can_write(name) else f"Side {side}"
        _write(band, said, (middle + way * (box + unit), base), 1.7 * unit, colour, middle - box - 2 * unit, way < 0)
    after = _write(band, caption.title.upper(), (unit, 5 * unit), unit, SIDE_COLOURS[Side.A], width // 3)
    words = caption.words
    for side, name in zip(Side, caption.sides, strict=True):
        for part in (name, *name.split(" & ")) if not _can_write(name) else ():
            words = words.replace(part, f"Side {side}")
    _write(band, words, (after + unit, 5 * unit), 1.1 * unit, TEXT, width - after - 2 * unit)
    return band


def _write(
    band: Picture, text: str, at: tuple[int, int], size_px: float, colour: Sequence[int], room_px: int, align: float = 0
) -> int:
    """Write text, smaller if it would not fit, and return where it ends. `align` 0 starts at `at`; 1 ends there."""
    text = text.translate({0x2068: None, 0x2069: None})
    if not text:
        return at[0]
    size = round(size_px)
    while (wide := cv2.getTextSize(band.shape[1::-1], text, (0, size), _font(), size, 600)[2]) > room_px and size > 7:
        size -= 1
    left = round(at[0] - align * wide)
    cv2.putText(band, text, (left, at[1]), colour, _font(), size, 600)
    return left + wide


def _can_write(text: str) -> bool:
    """Whether OpenCV's font has every letter. It lacks many scripts, and draws question marks for them."""
    return all(letter in "?\u2068\u2069" or not np.array_equal(_glyph(letter), _glyph("?")) for letter in text)


def _glyph(letter: str) -> Picture:
    picture = np.zeros((32, 32, 3), np.uint8)
    cv2.putText(picture, letter, (4, 24), TEXT, _font(), 20, 600)
    return picture


@cache
def _font() -> cv2.FontFace:
    return cv2.FontFace("sans")
