"""Draws what players leave on the bed in a film: powder, and a phone."""

from dataclasses import replace

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, SoftMask
from carromcam.vision.geometry import shift, square_view
from simulator.draw.randomness import Rng, noise
from simulator.draw.solids import DrawnSolid, draw_solid, warp_box
from simulator.draw.things import phone
from simulator.draw.view import Viewpoint
from simulator.play.table import SimulatedTable
from simulator.play.timeline import OUT_OF_SIGHT, Keyframe

POWDER_PX, POWDER_PX_PER_MM = 100, 0.5


class PowderAndPhone:
    """The powder and the phone in one film, each drawn once for each place."""

    def __init__(self, rng: Rng, table: SimulatedTable, view: Viewpoint, pose: Homography, outline: SoftMask) -> None:
        self._rng, self._table, self._view, self._pose, self._outline = rng, table, view, pose, outline
        self._phone = phone(rng, np.array([0.0, 0, 0]))
        self._phone_drawn: tuple[tuple[complex, float], DrawnSolid] | None = None
        self._powder: dict[complex, DrawnSolid] = {}

    def lay_on(self, picture: Picture, occlusion: SoftMask | None, time_s: float) -> None:
        for shaken_s, at in self._table.powder[-8:]:
            if shaken_s < time_s:
                self._powder[at] = self._powder.get(at) or self._draw_powder(at)
                self._powder[at].lay_on(picture, None)
        if (key := self._table.phone.at(time_s)).lift_mm != OUT_OF_SIGHT:
            self._draw_phone(key).lay_on(picture, occlusion)

    def _draw_phone(self, key: Keyframe) -> DrawnSolid:
        if self._phone_drawn is None or self._phone_drawn[0] != (key.at, key.lift_mm):
            move = np.array([key.at.real, key.at.imag, key.lift_mm])
            moved = [it._replace(start_mm=it.start_mm + move, end_mm=it.end_mm + move) for it in self._phone.capsules]
            drawn = draw_solid(replace(self._phone, capsules=moved), self._view, self._pose, self._outline)
            self._phone_drawn = (key.at, key.lift_mm), drawn
        return self._phone_drawn[1]

    def _draw_powder(self, at: complex) -> DrawnSolid:
        dims = (POWDER_PX, POWDER_PX)
        fade = np.maximum(1 - np.hypot(*(np.indices(dims) / (POWDER_PX / 2) - 1)), 0)
        dust = fade * np.clip(0.6 + 0.5 * noise(self._rng, dims, 30, 6), 0, 1.5) * self._rng.uniform(0.15, 0.45)
        warp = self._pose @ shift(at.real, at.imag) @ np.linalg.inv(square_view(POWDER_PX, POWDER_PX_PER_MM))
        if (placed := warp_box(warp, dims, self._outline.shape)) is None:
            return DrawnSolid()
        box, warp, size = placed
        white = cv2.merge([cv2.warpPerspective(cv2.convertScaleAbs(dust, alpha=255), warp, size)] * 3)
        return DrawnSolid(body=(box, 255 - white, white))
