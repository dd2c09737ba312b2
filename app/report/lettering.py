"""Writes a line of words on a picture, in any script for which there is a font."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from carromcam.hardware.frame import Picture

SMALLEST_PX = 7
ABOVE, HEIGHT = 1.15, 1.75  # In font sizes: room over the base line, and in all. Tamil and Bengali need it.
_OWN = Path()  # Stands for OpenCV's own font.
_RIGHT_TO_LEFT = {"R", "AL"}


def write(
    picture: Picture,
    text: str,
    at: tuple[int, int],
    size_px: float,
    colour: Sequence[int],
    room_px: int,
    align: float = 0,
) -> int:
    """Write text, smaller if it would not fit, and return where it ends. `align` 0 starts at `at`; 1 ends there."""
    size = round(size_px)
    while (wide := width_px(text, size)) > room_px and size > SMALLEST_PX:
        size = max(min(size - 1, size * room_px // wide), SMALLEST_PX)
    mask, left, top = _mask(text, size), max(round(at[0] - align * wide), 0), at[1] - round(ABOVE * size)
    part = picture[max(top, 0) : top + len(mask), left : left + wide]
    share = mask[max(-top, 0) :][: len(part), : part.shape[1], None] / 255
    part[:] = part * (1 - share) + np.array(colour) * share
    return left + wide


def width_px(text: str, size_px: int) -> int:
    return int(_mask(text, size_px).shape[1])


def can_write(text: str) -> bool:
    """Whether there is a font for every letter."""
    return all(_font_of(letter) for letter in text if not _follows(letter))


def lines_of(text: str, size_px: int, room_px: int) -> list[str]:
    """The text, broken between words into lines that fit. A name that is written from the right stays whole."""
    lines = [""]
    for word in re.findall("(?:\u2068.*?\u2069|\\S)+", text):
        longer = f"{lines[-1]} {word}".strip()
        lines[-1:] = [longer] if not lines[-1] or width_px(longer, size_px) <= room_px else [lines[-1], word]
    return lines


@lru_cache(maxsize=256)
def _mask(text: str, size_px: int) -> Picture:
    height_px, base_px = round(HEIGHT * size_px), round(ABOVE * size_px)
    masks: list[Picture] = [np.zeros((height_px, 1), np.uint8)]
    for font, words in _runs(text):
        if font == _OWN:
            wide = cv2.getTextSize((99_999, height_px), words, (0, base_px), _own_font(), size_px, 600)[2]
            masks.append(np.zeros((height_px, max(wide, 1)), np.uint8))
            cv2.putText(masks[-1], words, (0, base_px), (255,), _own_font(), size_px, 600)
        else:
            from carromcam.report.shaping import shaped

            masks.append(shaped(words, font, size_px, height_px, base_px))
    return np.hstack(masks)


def _runs(text: str) -> Iterator[tuple[Path, str]]:
    """The stretches of one font each, from left to right. A name between isolating marks has its own direction."""
    for part in re.split("[\u2068\u2069]", text):
        fonts = [_OWN]
        for letter in part:
            fonts.append(fonts[-1] if _follows(letter) else _font_of(letter) or _OWN)
        pairs = groupby(zip(fonts[1:], part, strict=True), key=lambda pair: pair[0])
        runs = [(font, "".join(letter for _, letter in run)) for font, run in pairs]
        ways = (way for way in map(unicodedata.bidirectional, part) if way in {"L", *_RIGHT_TO_LEFT})
        yield from reversed(runs) if next(ways, "L") in _RIGHT_TO_LEFT else runs


def _follows(letter: str) -> bool:
    """Whether it takes the font of the letter before it."""
    return letter == " " or unicodedata.category(letter) in {"Mn", "Mc", "Me", "Cf"}


@lru_cache(maxsize=4096)
def _font_of(letter: str) -> Path | None:
    """OpenCV draws a question mark for a letter that it lacks, and does not write from the right."""
    in_own = letter == "?" or not np.array_equal(_glyph(letter), _glyph("?"))
    if in_own and unicodedata.bidirectional(letter) not in _RIGHT_TO_LEFT:
        return _OWN
    if find_spec("uharfbuzz") is None:  # On Windows for ARM.
        return None
    from carromcam.report.shaping import font_with

    return font_with(letter)


def _glyph(letter: str) -> Picture:
    picture = np.zeros((32, 32), np.uint8)
    cv2.putText(picture, letter, (4, 24), (255,), _own_font(), 20, 600)
    return picture


@cache
def _own_font() -> cv2.FontFace:
    return cv2.FontFace("sans")
