"""Renders a board on the floor, and pieces on the board, as one camera sees them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, Layers, Numbers, Point, Points, SoftMask
from carromcam.vision.geometry import local_stretch, project, shift
from simulator.draw.board.board import BoardPicture
from simulator.draw.pieces import PieceAppearance
from simulator.draw.randomness import blend, fill
from simulator.draw.solids import Box, warp_box
from simulator.draw.sprites import sprite
from simulator.draw.view import Viewpoint


@dataclass(frozen=True)
class PlacedPiece:
    """A piece and where it is during one exposure."""

    appearance: PieceAppearance
    path_mm: Points  # (n, 2): where its foot was while the shutter was open.
    lift_mm: float = 0.0  # Negative in a pocket.
    on_edge: bool = False
    brightness: float = 1.0

    @property
    def at_mm(self) -> Point:
        return np.asarray(self.path_mm[len(self.path_mm) // 2])


@dataclass(frozen=True, eq=False)
class _Patch:
    """One piece and its shadow, drawn in a box of the picture."""

    box: Box
    body: Layers
    shadow: SoftMask
    area_px: float  # Of the whole piece, hidden parts included.


class BoardRenderer:
    """A renderer of one board and any pieces on it, for one camera.

    `outline`, `bed` and `frame` are masks of the picture: the whole board, its bed in view, and its frame's top.
    """

    def __init__(self, board: BoardPicture, view: Viewpoint, pose: Homography, floor: Picture) -> None:
        self._view, self._pose, self._px_per_mm = view, pose, float(board.pose[0, 0])
        frame, size, picture = board.frame, floor.shape[1::-1], floor.copy()
        self.outline, self.frame = frame.draw_walls(picture, view, pose), frame.top_mask(floor.shape, view, pose)
        self.bed = fill(floor.shape, project(pose, frame.inner_mm)) * (1 - self.frame)
        self._holes = cv2.warpPerspective(board.holes, pose @ np.linalg.inv(board.pose), size)
        top = pose @ view.raised(frame.height_mm)
        picture = blend(picture, _warped(board.pixels, board.pose, pose, size), self.bed)
        self.empty = blend(picture, _warped(frame.pixels, frame.pose, top, size), self.frame)
        self._picture = self.empty.copy()
        self._resting: dict[tuple[int, bytes, float, bool], _Patch | None] = {}

    def draw(self, pieces: Sequence[PlacedPiece]) -> Picture:
        """The board with these pieces on it. Only what has moved since the last call is drawn again."""
        picture, before = self._picture, self._resting
        furthest_first = sorted(pieces, key=lambda p: (p.lift_mm, -np.hypot(*(p.at_mm - self._view.foot_mm))))
        keyed = {_key(piece): piece for piece in furthest_first}
        self._resting = {key: before.get(key) or self._patch(piece) for key, piece in keyed.items()}
        patches = [patch for patch in self._resting.values() if patch]
        stale = [patch for key in before.keys() ^ keyed.keys() if (patch := before.get(key) or self._resting.get(key))]
        for patch in stale if before else ():  # The list grows: whatever a redrawn patch touches is drawn again too.
            picture[patch.box] = self.empty[patch.box]
            stale += [other for other in patches if _overlap(patch.box, other.box) and other not in stale]
        patches = [patch for patch in patches if patch in stale]
        for patch in patches:
            picture[patch.box] = picture[patch.box] * (1 - patch.shadow[..., None])
        for patch in patches:
            _lay(picture, patch.box, patch.body)
        return picture.copy()

    def shares_in_view(self, pieces: Sequence[PlacedPiece], occlusion: SoftMask) -> list[float]:
        """How much of each piece last drawn shows, past the frame, nearer pieces, people and the picture's edge."""
        clear, shares = 1 - occlusion, {}
        for key, patch in reversed(self._resting.items()):
            if patch:
                shares[key] = float((patch.body[..., 3] * clear[patch.box]).sum()) / patch.area_px
                clear[patch.box] *= 1 - patch.body[..., 3]
        return [shares.get(_key(piece), 0.0) for piece in pieces]

    def _patch(self, piece: PlacedPiece) -> _Patch | None:
        path = project(self._view.raised(piece.lift_mm), piece.path_mm)
        middle = path[len(path) // 2]
        body, shadow = sprite(piece.appearance, middle, self._view, self._px_per_mm, piece.on_edge)
        body[..., :3] *= piece.brightness
        steps = np.round((path - middle) * self._px_per_mm).astype(int)
        corner = len(shadow) // 2 - steps.min(axis=0)
        body, shadow = _smeared(body, steps), _smeared(shadow, steps)
        to_picture = self._pose @ shift(*middle) @ np.diag([1 / self._px_per_mm] * 2 + [1]) @ shift(*-corner)
        placed = warp_box(to_picture, shadow.shape, self.empty.shape)
        if placed is None:
            return None
        stretch = local_stretch(to_picture, corner)
        area_px = float(body[..., 3].sum() * abs(np.linalg.det(stretch)))
        box, warp, size = placed
        body, shadow = cv2.warpPerspective(body, warp, size), cv2.warpPerspective(shadow, warp, size)
        if piece.lift_mm < 10:
            shown = (1 - self.frame[box]) * (self._holes[box] if piece.lift_mm < 0 else 1)
            body, shadow = body * shown[..., None], shadow * shown
        return _Patch(box, body, shadow, area_px)


def _key(piece: PlacedPiece) -> tuple[int, bytes, float, bool]:
    return id(piece.appearance), piece.path_mm.tobytes(), piece.lift_mm, piece.on_edge


def _warped(drawing: Picture, own_pose: Homography, pose: Homography, size_px: tuple[int, ...]) -> Picture:
    """Warp a flat drawing into the picture. It is blurred the way that it is squashed, or thin lines break up."""
    warp, middle = pose @ np.linalg.inv(own_pose), own_pose[:2, 2]
    _, stretches, ways = np.linalg.svd(local_stretch(warp, middle).T)
    if stretches[1] < 0.8:
        spread = ways.T @ np.diag(np.maximum(0.2 / stretches**2 - 0.15, 0.08)) @ ways
        offsets = np.dstack(np.meshgrid(np.arange(-2, 3), np.arange(-2, 3)))
        kernel = np.exp(-((offsets @ np.linalg.inv(spread)) * offsets).sum(axis=2) / 2)
        drawing = cv2.filter2D(drawing, -1, kernel / kernel.sum())
    return cv2.warpPerspective(drawing, warp, size_px, borderMode=cv2.BORDER_REPLICATE)


def _overlap(a: Box, b: Box) -> bool:
    return all(one.start < other.stop and other.start < one.stop for one, other in zip(a, b, strict=True))


def _smeared(layer: Numbers, steps_px: Points) -> Numbers:
    """The mean of a layer moved by each step, on a sheet just large enough."""
    if len(steps_px) == 1:
        return layer
    steps_px = steps_px - steps_px.min(axis=0)
    height, width = layer.shape[:2]
    total = np.zeros((height + steps_px[:, 1].max(), width + steps_px[:, 0].max(), *layer.shape[2:]), np.float32)
    for x, y in steps_px:
        total[y : y + height, x : x + width] += layer
    return total / np.float32(len(steps_px))


def _lay(picture: Picture, box: Box, body: Layers) -> None:
    clear = cv2.cvtColor(1 - body[..., 3], cv2.COLOR_GRAY2BGR)
    under = cv2.multiply(picture[box], clear, dtype=cv2.CV_32F)
    picture[box] = cv2.convertScaleAbs(cv2.scaleAdd(cv2.cvtColor(body, cv2.COLOR_BGRA2BGR), 255, under))
