"""What a real camera and room do to a film over time: shake, bumps, a wide lens, flicker, hunting, noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Coordinates, Homography, Point3D, Row
from carromcam.vision.geometry import pixel_grid, project, shift
from simulator.draw.light import Light, random_light
from simulator.draw.randomness import NO_TINT, Rng, turn
from simulator.play.script import Script

ROOM_HARDSHIPS = ("dim", "warm", "flicker", "harsh light", "hunting", "hand-held", "wide lens", "frames dropped")
CAMERA_HARDSHIPS = ("rolling shutter", "MJPEG")


@dataclass(frozen=True)
class Bump:
    """A knock that moves the camera."""

    time_s: float
    move: Row  # Pixels right and down, and radians.


class SimulatedCamera:
    """A camera and a room's light, with the faults that a script asks for."""

    def __init__(self, rng: Rng, script: Script, pose: Homography, lamp_mm: Point3D | None) -> None:
        size_px, fps, hardships = script.size_px, script.fps, script.set_up
        self._pose, self._lamp_mm, self._harshness = pose, lamp_mm, 0.15 if script.plain else 0.4
        self._rng, self._size, self._fps, self._hardships = rng, size_px, fps, hardships
        self.shutter_s = min(rng.uniform(0.004, 0.016) * (1.8 if "dim" in hardships else 1), 1 / fps)
        self.readout_s = 0.8 / max(fps, 30) * ("rolling shutter" in hardships)
        self._shape = (size_px[1], size_px[0])
        self._lights = [(0.0, self._light())]
        self._bumps: list[Bump] = []
        self._phases = rng.uniform(0, 7, (3, 3))
        self._barrel = rng.uniform(0.04, 0.09) if "wide lens" in hardships else 0.0
        grid = pixel_grid(*size_px)
        self._lens_x, self._lens_y = cv2.split(self._unbent(grid).astype(np.float32))
        sigma = rng.uniform(3, 5) if "dim" in hardships else rng.uniform(0.7, 2)
        grain = np.round(rng.normal(0, sigma, (size_px[1] + 64, size_px[0], 1)).repeat(3, 2))
        self._grain = [np.maximum(part, 0).astype(np.uint8) for part in (grain, -grain)]  # Bytes add fastest.

    def _light(self) -> Light:
        harshness = 1.0 if "harsh light" in self._hardships else self._harshness
        light = random_light(self._rng, self._shape, self._pose, harshness, self._lamp_mm, metered=True)
        tint = np.array([0.6, 0.85, 1.0]) if "warm" in self._hardships else NO_TINT
        return light.filtered(tint * (0.42 if "dim" in self._hardships else 1))

    def switch_lights(self, time_s: float) -> None:
        self._lights.append((time_s, self._light().filtered(NO_TINT * (0.6 if len(self._lights) % 2 else 1.0))))

    def bump(self, time_s: float) -> None:
        """Every other bump undoes the last, so that the board stays in view."""
        fresh = self._rng.uniform(-1, 1, 3) * (self._size[1] / 45, self._size[1] / 45, 0.025)
        self._bumps.append(Bump(time_s, -self._bumps[-1].move if len(self._bumps) % 2 else fresh))

    def times_s(self, end_s: float) -> list[float]:
        """The time of each frame, up to this end."""
        times = np.arange(0, end_s, 1 / self._fps)
        if "frames dropped" in self._hardships:
            times = (times + self._rng.uniform(0, 0.3 / self._fps, len(times)))[self._rng.random(len(times)) > 0.12]
        return [round(float(time_s - times[0]), 3) for time_s in times]

    def _shake(self, time_s: float) -> Homography | None:
        move = sum((bump.move * np.clip((time_s - bump.time_s) / 0.12, 0, 1) for bump in self._bumps), np.zeros(3))
        if "hand-held" in self._hardships:
            sway = np.sin(time_s * np.array([0.7, 2.3, 9.0]) + self._phases) @ np.array([1, 0.4, 0.06])
            move = move + sway * (self._size[1] / 70, self._size[1] / 70, 0.015)
        middle = np.array(self._size) / 2
        return shift(*(middle + move[:2])) @ turn(move[2]) @ shift(*-middle) if move.any() else None

    def _unbent(self, points_px: Coordinates) -> Coordinates:
        """The points of the ideal picture that a wide lens shows at these pixels."""
        middle = np.array(self._size) / 2
        out = (points_px - middle) / middle.min()
        return np.asarray(middle + (points_px - middle) * (1 + self._barrel * ((out**2).sum(-1, keepdims=True) - 1)))

    def shown_px(self, points_px: Coordinates, time_s: float) -> Coordinates:
        """Where points of the steady picture end up."""
        shake = self._shake(time_s)
        target = shown = points_px if shake is None else project(shake, points_px)
        for _ in range(8 if self._barrel else 0):
            shown = shown + target - self._unbent(shown)
        return shown

    def record(self, picture: Picture, time_s: float) -> Picture:
        """The picture as this camera gives it at this time."""
        exposure = 1 + 0.09 * np.sin(time_s * 61) * ("flicker" in self._hardships)
        if "hunting" in self._hardships:
            exposure *= 1 + 0.18 * np.sin(time_s * 1.3)
            if (blur_px := (np.sin(time_s * 0.9) - 0.7) * self._size[1] / 110) > 0.2:
                picture = cv2.GaussianBlur(picture, (0, 0), blur_px)
        picture = [light for start_s, light in self._lights if start_s <= time_s][-1].on(picture, float(exposure))
        if self.readout_s and "flicker" in self._hardships:  # The mains make bands that creep along the picture.
            rows_s = time_s * 1.003 + np.linspace(0, self.readout_s, self._size[1])
            bands = np.round(120 + 8 * np.sin(rows_s * 200 * np.pi)).astype(np.uint8)[:, None]
            picture = cv2.multiply(picture, cv2.merge([cv2.resize(bands, self._size)] * 3), scale=1 / 120)
        if (shake := self._shake(time_s)) is not None:
            picture = cv2.warpPerspective(picture, shake, self._size, borderMode=cv2.BORDER_REPLICATE)
        if self._barrel:
            picture = cv2.remap(picture, self._lens_x, self._lens_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        top = int(self._rng.integers(64))
        lighter, darker = (part[top : top + self._size[1]] for part in self._grain)
        return cv2.subtract(cv2.add(picture, lighter), darker)
