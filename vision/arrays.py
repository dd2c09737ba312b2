"""The types of the NumPy arrays that vision and the simulator pass around.

Most carry their shape, so mypy refuses points where a homography belongs. NumPy and OpenCV forget the shape in most of
their results, and mypy lets such a result pass for any of these. A variable's name gives its unit: `at_mm`, `at_px`.
Bytes of grey or BGR are a `Picture`, from `carromcam.hardware.frame`.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

_Number: TypeAlias = np.dtype[Any]
_Bool: TypeAlias = np.dtype[np.bool_]

Point: TypeAlias = np.ndarray[tuple[Literal[2]], _Number]
"""(2,): x to the right and y down, in board mm or in pixels. A direction or a velocity is one too."""

Points: TypeAlias = np.ndarray[tuple[int, Literal[2]], _Number]
"""(n, 2): a `Point` in each row."""

Coordinates: TypeAlias = np.ndarray[tuple[Any, ...], _Number]
"""(..., 2): a `Point`, `Points`, or points along more axes, such as one for each cell of a grid."""

Point3D: TypeAlias = np.ndarray[tuple[Literal[3]], _Number]
"""(3,): x, y and the height above the bed, in board mm."""

Homography: TypeAlias = np.ndarray[tuple[Literal[3], Literal[3]], _Number]
"""(3, 3): maps the points of one plane to those of another. A pose is the one from board mm to a picture's pixels."""

Colour: TypeAlias = np.ndarray[tuple[Literal[3]], _Number]
"""(3,): blue, green and red. Vision has them in levels up to 255, or as logs; the simulator from 0 to 1."""

Layers: TypeAlias = np.ndarray[tuple[int, int, int], _Number]
"""(height, width, channels): an image that is no plain `Picture`, as it has floats or an alpha channel."""

Grid: TypeAlias = np.ndarray[tuple[int, int], _Number]
"""(rows, columns): one number for each cell or pixel, such as a distance in mm or one channel of a net's answer."""

Mask: TypeAlias = np.ndarray[tuple[int, int], _Bool]
"""(rows, columns): true for the chosen cells or pixels."""

SoftMask: TypeAlias = np.ndarray[tuple[int, int], _Number]
"""(height, width): how much of each pixel is chosen, from 0 to 1."""

NetMaps: TypeAlias = np.ndarray[tuple[int, int, int], _Number]
"""(channels, rows, columns): a net's input, its answer, or the answer that it should give."""

Row: TypeAlias = np.ndarray[tuple[int], _Number]
"""(n,): one number for each of n things, such as a radius in mm, a time in seconds or a chance."""

Indices: TypeAlias = np.ndarray[tuple[int], np.dtype[np.integer[Any]]]
"""(n,): whole numbers that pick rows, columns or classes."""

Chosen: TypeAlias = np.ndarray[tuple[int], _Bool]
"""(n,): true or false for each of n things."""

Matrix: TypeAlias = np.ndarray[tuple[int, int], _Number]
"""(n, m): a `Row` for each of n things, such as each piece's chance of each kind."""

Numbers: TypeAlias = np.ndarray[tuple[Any, ...], _Number]
"""Any shape: for what works number by number, and for stacks of the types above. Say the shape where it is used."""


def as_points(points: Sequence[Point]) -> Points:
    """Stack points into one array, which has two columns even when there are none."""
    return np.asarray(np.reshape(points, (-1, 2)))
