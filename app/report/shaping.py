"""Draws words in a script that OpenCV's font lacks, with a font of the system's. HarfBuzz joins the letters."""

import os
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import uharfbuzz

from carromcam.hardware.frame import Picture

FINER = 4  # Outlines are filled at this many times their size, and then scaled down.
_CURVE = np.linspace(0, 1, 7)[1:, None]
_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", f"{os.environ.get('WINDIR', '/Windows')}/Fonts"),
)


@cache
def _font_files() -> list[Path]:
    """The plainest and boldest first."""
    files = (path for folder in _FOLDERS for path in Path(folder).expanduser().rglob("*.[oOtT][tT][fFcC]"))
    return sorted(files, key=lambda path: ("Sans" not in path.name, not path.stem.endswith("Bold"), path.name))


@lru_cache(maxsize=4096)
def font_with(letter: str) -> Path | None:
    """A font that has this letter, and is best named after its script."""
    script = unicodedata.name(letter, "?").split()[0].capitalize()
    by_name = sorted(_font_files(), key=lambda path: script not in path.name)
    return next((path for path in by_name if _font(path).get_nominal_glyph(ord(letter))), None)


@lru_cache(maxsize=16)
def _font(path: Path) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path)) if os.access(path, os.R_OK) else b""))


def shaped(text: str, path: Path, size_px: int, height_px: int, base_px: int) -> Picture:
    """Words of one script as a mask, of this height and with their base line so far down."""
    font, letters = _font(path), uharfbuzz.Buffer()
    letters.add_str(text)
    letters.guess_segment_properties()
    uharfbuzz.shape(font, letters)
    scale = FINER * size_px / font.face.upem * np.array([1, -1])
    width_px = max(round(sum(it.x_advance for it in letters.glyph_positions) * size_px / font.face.upem), 1)
    winding, pen = np.zeros((FINER * height_px, FINER * width_px), np.int16), np.array([0.0, FINER * base_px])
    for glyph, place in zip(letters.glyph_infos, letters.glyph_positions, strict=True):
        font.draw_glyph_with_pen(glyph.codepoint, outline := _Outline())
        for contour in outline.contours:
            _wind(winding, (pen + (np.array(contour) + np.array([place.x_offset, place.y_offset])) * scale).round())
        pen[0] += place.x_advance * scale[0]
    inked: Picture = (winding != 0).astype(np.uint8) * 255
    return cv2.resize(inked, (width_px, height_px), interpolation=cv2.INTER_AREA)


def _wind(winding: Picture, contour: Picture) -> None:
    """Add a contour. One that runs the other way round is a hole."""
    points, inside = contour.astype(np.int32), np.zeros(winding.shape, np.uint8)
    left, top, width, height = cv2.boundingRect(points)
    box = np.s_[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    cv2.fillPoly(inside, [points], (1,))
    winding[box] += inside[box].astype(np.int16) * (1 if cv2.contourArea(points, oriented=True) > 0 else -1)


class _Outline:
    """A pen, as HarfBuzz takes one, that keeps a glyph's contours as points."""

    def __init__(self) -> None:
        self.contours: list[list[tuple[float, float]]] = []

    def moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.contours.append([point])

    def curveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        steps = [np.array(point) + 0 * _CURVE for point in (self.contours[-1][-1], *points)]
        while len(steps) > 1:
            steps = [start + (end - start) * _CURVE for start, end in pairwise(steps)]
        self.contours[-1] += map(tuple, steps[0])

    lineTo = qCurveTo = curveTo  # noqa: N815

    def closePath(self) -> None:  # noqa: N802
        pass
