"""Rounded things above and around the board, built from capsules and drawn in perspective with their shadows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid, Homography, Layers, Matrix, Numbers, Point, Point3D, Points, Row, SoftMask
from carromcam.vision.geometry import local_stretch, project, shift, square_view, zoom
from simulator.draw.view import Viewpoint

Box = tuple[slice, slice]
TEXTURE_PX = 96
TEXTURE_PX_PER_MM = 0.45
_SHADOWS_PX = 200
_SHADOWS = square_view(_SHADOWS_PX, 0.2)


class Capsule(NamedTuple):
    """A rod with rounded ends: all that lies within a radius of a line. Points are x, y and height in mm."""

    start_mm: Point3D
    end_mm: Point3D
    start_radius_mm: float
    end_radius_mm: float
    material: int


@dataclass(frozen=True)
class Solid:
    """A thing built from capsules, with their textures."""

    capsules: Sequence[Capsule]
    textures: Picture  # A square of TEXTURE_PX for each material, one below another.
    gloss: float = 0.1
    px_per_mm: float = 0.8  # It is drawn no finer than this.


@dataclass(frozen=True)
class DrawnSolid:
    """A solid as one camera sees it, to lay on any number of pictures. Either part may be out of view."""

    shadow: tuple[Box, Picture] | None = None
    body: tuple[Box, Picture, Picture] | None = None  # Bytes: how much shows through, and its own colour.

    def lay_on(self, picture: Picture, occlusion: SoftMask | None) -> None:
        """Paint it on a picture, and add to `occlusion` how much of each pixel it hides."""
        if self.shadow:
            box, light = self.shadow
            picture[box] = cv2.multiply(picture[box], light, scale=1 / 255)
        if self.body:
            box, clear, colour = self.body
            picture[box] = cv2.add(cv2.multiply(picture[box], clear, scale=1 / 255), colour)
            if occlusion is not None:
                occlusion[box] = np.maximum(occlusion[box], 1 - clear[..., 0] / np.float32(255))


def warp_box(
    warp: Homography, source: tuple[int, ...], target: tuple[int, ...]
) -> tuple[Box, Homography, list[int]] | None:
    """The part of the target that a warped source touches, and the warp and size for that part alone."""
    corners = project(warp, [(0, 0), (source[1], 0), (source[1], source[0]), (0, source[0])])
    left, top = np.maximum(np.floor(corners.min(axis=0)), 0).astype(int)
    right, bottom = np.minimum(np.ceil(corners.max(axis=0)), target[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return None
    return np.s_[top:bottom, left:right], shift(-left, -top) @ warp, [int(right - left), int(bottom - top)]


def draw_solid(
    solid: Solid, view: Viewpoint, pose: Homography, outline: SoftMask, smear_mm: tuple[float, float] = (0, 0)
) -> DrawnSolid:
    """Draw a solid and its shadow. `outline` is 1 at the board, which hides whatever is lower than its bed."""
    ends = np.array([(capsule.start_mm, capsule.end_mm) for capsule in solid.capsules])
    radii_mm = np.array([(capsule.start_radius_mm, capsule.end_radius_mm) for capsule in solid.capsules])
    shadow = _shadow(ends, radii_mm, view, pose, outline.shape)
    px_per_mm = float(np.linalg.norm(local_stretch(pose), 2))
    factor = min(1.0, solid.px_per_mm / px_per_mm)
    projection = view.projection(zoom(factor) @ pose)
    seen = ends @ projection[:, :3].T + projection[:, 3]
    depths = np.maximum(seen[..., 2], 0.2)
    ends_px, radii_px = seen[..., :2] / depths[..., None], radii_mm * px_per_mm * factor / depths
    limit = np.array(outline.shape[::-1]) * factor
    lows = np.maximum((ends_px - radii_px[..., None]).min(axis=1) - 2, 0).astype(int)
    highs = np.minimum((ends_px + radii_px[..., None]).max(axis=1) + 3, limit + 1).astype(int)
    shown = np.flatnonzero((highs > lows + 1).all(axis=1) & (seen[..., 2] > 0.2).all(axis=1))
    if not len(shown):
        return DrawnSolid(shadow)
    corner = lows[shown].min(axis=0)
    surface = _Surface(highs[shown].max(axis=0) - corner)
    distance_mm = float(np.linalg.norm(view.camera_mm))
    for index in shown.tolist():
        (left, top), (right, bottom) = lows[index] - corner, highs[index] - corner
        box, capsule = np.s_[top:bottom, left:right], solid.capsules[index]
        surface.add(box, ends_px[index] - corner, radii_px[index], depths[index] * distance_mm, capsule)
    lamp = view.lamp_mm - ends[shown].mean(axis=(0, 1))
    lamp /= np.linalg.norm(lamp)
    step = projection @ [*lamp, 1]
    towards_lamp = (step[:2] / step[2] - projection[:2, 3]) / (px_per_mm * factor)
    pixels = surface.lit(solid, np.array([*towards_lamp, lamp @ view.camera_mm / distance_mm]), view.shadow_depth)
    to_picture = zoom(1 / factor) @ shift(*corner)
    if (ends[..., 2] - radii_mm).min() < -20:
        pixels = _behind_board(pixels, surface.depth_mm / distance_mm, to_picture, pose, outline)
    smear_px = np.abs(project(pose, smear_mm) - project(pose, (0, 0))) * factor
    if smear_px.max() > 1:
        pixels = cv2.blur(pixels, np.minimum(smear_px + 1, 25).astype(int).tolist())
    if (placed := warp_box(to_picture, pixels.shape, outline.shape)) is None:
        return DrawnSolid(shadow)
    box, warp, size = placed
    warped = cv2.warpAffine(pixels, warp[:2], size, borderMode=cv2.BORDER_REPLICATE)
    clear = cv2.cvtColor(255 - warped[..., 3], cv2.COLOR_GRAY2BGR)
    return DrawnSolid(shadow, (box, clear, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)))


class _Surface:
    """A depth buffer: for each pixel, the nearest capsule's depth, slope and place in its texture."""

    def __init__(self, size_px: Point) -> None:
        dims = (int(size_px[1]), int(size_px[0]))
        self.depth_mm = np.full(dims, 1e5, np.float32)
        self._alpha, self._slope_x, self._slope_y, self._u, self._v, self._material = np.zeros((6, *dims), np.float32)

    def add(self, box: Box, ends_px: Points, radii_px: Row, depths_mm: Row, capsule: Capsule) -> None:
        (x0, y0), (x1, y1), (r0, r1), (d0, d1) = np.vstack([ends_px, radii_px, depths_mm]).tolist()
        x = np.arange(box[1].start, box[1].stop, dtype=np.float32) - x0
        y = np.arange(box[0].start, box[0].stop, dtype=np.float32)[:, None] - y0
        dx, dy = x1 - x0 + 1e-3, y1 - y0
        length, mm_per_px = (dx * dx + dy * dy) ** 0.5, float(capsule.start_radius_mm) / r0
        along_px = x * (dx / length) + y * (dy / length)
        share = np.clip(along_px / length, 0, 1)
        radius = r0 + (r1 - r0) * share
        slope_x, slope_y = (x - share * dx) / radius, (y - share * dy) / radius
        inside = 1 - slope_x * slope_x - slope_y * slope_y
        alpha = np.clip(inside * radius * 0.5 + 0.5, 0, 1)
        depth = d0 + (d1 - d0) * share - np.sqrt(np.maximum(inside, 0)) * radius * mm_per_px
        nearest = (alpha > 0) & (depth < self.depth_mm[box]) & (alpha >= 0.5 * self._alpha[box])
        np.maximum(self._alpha[box], alpha, out=self._alpha[box])
        texels = mm_per_px * TEXTURE_PX_PER_MM
        across = (x * (-dy / length) + y * (dx / length)) * texels
        for layer, values in (
            (self.depth_mm, depth),
            (self._slope_x, slope_x),
            (self._slope_y, slope_y),
            (self._u, across),
            (self._v, along_px * texels),
            (self._material, capsule.material),
        ):
            np.copyto(layer[box], values, where=nearest, casting="unsafe")

    def lit(self, solid: Solid, lamp: Point3D, contrast: float) -> Layers:
        """The shaded surface, as premultiplied BGRA bytes. `lamp` is the way to the light: right, down and near."""
        last = TEXTURE_PX - 1
        u, v = (np.abs(at / (2 * last) - np.rint(at / (2 * last))) * (2 * last) for at in (self._u + 48, self._v))
        albedo = cv2.remap(solid.textures, u, v + self._material * TEXTURE_PX, cv2.INTER_LINEAR)
        x, y = (cv2.blur(slope, (3, 3)) for slope in (self._slope_x, self._slope_y))
        towards = np.sqrt(np.maximum(1 - x * x - y * y, 0))
        lx, ly, lz = lamp.tolist()
        direct = np.maximum(x * lx + y * ly + towards * lz, 0)
        # Where a nearer part is close by, as between fingers, less light gets in.
        crease = np.minimum(self.depth_mm - cv2.erode(self.depth_mm, np.ones((3, 3), np.uint8)), 14) / 14
        share = 0.35 + 0.6 * contrast
        shade = (
            ((1 - share) * (0.7 + 0.42 * towards) + share * (0.12 + 1.15 * direct)) * (1 - 0.3 * crease) * self._alpha
        )
        square = direct * direct
        shine = square * square * square * self._alpha * (255 * solid.gloss)
        colours = (cv2.convertScaleAbs(channel * shade + shine) for channel in cv2.split(albedo))
        return cv2.merge([*colours, cv2.convertScaleAbs(self._alpha, alpha=255)])


def _behind_board(pixels: Layers, depth: Grid, to_picture: Homography, pose: Homography, outline: SoftMask) -> Layers:
    """The pixels without those that the board hides. `depth` is a share of the centre's."""
    rows, columns = depth.shape
    a, b, c = (np.linalg.inv(pose / pose[2, 2]) @ to_picture)[2].tolist()
    nearness = a * np.arange(columns, dtype=np.float32) + b * np.arange(rows, dtype=np.float32)[:, None] + c
    board = cv2.warpAffine(outline, to_picture[:2], (columns, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    shown = cv2.convertScaleAbs(1 - board * (depth * nearness > 1), alpha=255)
    return cv2.multiply(pixels, cv2.merge([shown] * 4), scale=1 / 255)


def _shadow(
    ends: Numbers, radii_mm: Matrix, view: Viewpoint, pose: Homography, shape: tuple[int, ...]
) -> tuple[Box, Picture] | None:
    heights = np.clip(ends[..., 2], 0, 0.7 * view.lamp_mm[2])
    grow = view.lamp_mm[2] / (view.lamp_mm[2] - heights)
    cast = project(_SHADOWS, view.lamp_mm[:2] + (ends[..., :2] - view.lamp_mm[:2]) * grow[..., None])
    dark: Picture = np.zeros((_SHADOWS_PX, _SHADOWS_PX), np.uint8)
    for (start, end), width, height in zip(cast, (radii_mm * grow).sum(axis=1), heights.mean(axis=1), strict=True):
        if height > 0 and np.abs([start, end]).max() < 2000:
            strength = 255 / (1 + view.shadow_softness * height / width)  # A thin thing high up casts little.
            points = np.round([start * 16, end * 16]).astype(np.int32)
            cv2.polylines(dark, [points], False, (strength,), max(1, round(width * _SHADOWS[0, 0])), shift=4)
    blur_mm = 3 + view.shadow_softness * min(float(heights.mean()), 120) / 2
    dark = cv2.GaussianBlur(dark, (0, 0), blur_mm * _SHADOWS[0, 0])
    left, top, width, height = cv2.boundingRect(dark)
    warp = pose @ np.linalg.inv(_SHADOWS) @ shift(left, top)
    if not width or (placed := warp_box(warp, (height, width), shape)) is None:
        return None
    box, warp, size = placed
    dark = cv2.convertScaleAbs(dark[top : top + height, left : left + width], alpha=0.85 * view.shadow_depth)
    return box, cv2.cvtColor(255 - cv2.warpPerspective(dark, warp, size), cv2.COLOR_GRAY2BGR)
