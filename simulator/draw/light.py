"""The room's light, and the tone curve that a camera puts on it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Colour, Homography, Point3D
from carromcam.vision.geometry import project
from simulator.draw.randomness import NO_TINT, Rng, noise, tinted

_UNITY = 80  # The gain that leaves a pixel as it is.
_WHITE = 128  # Lit pictures are kept at half scale, so that the tone curve has highlights to roll off.


@dataclass(frozen=True)
class Light:
    """One room's light, with the camera's tone curve."""

    gain: Picture  # Bytes.
    glare: Picture  # Bytes, added after the gain.
    curve: Picture  # (256, 1, 3): what the camera makes of each level.

    def on(self, picture: Picture, exposure: float = 1.0) -> Picture:
        """The picture as it looks in this light."""
        lit = cv2.multiply(picture, self.gain, scale=exposure * _WHITE / 255 / _UNITY)
        return cv2.LUT(cv2.add(lit, self.glare), self.curve)

    def filtered(self, tint: Colour) -> "Light":
        """This light seen through a coloured filter."""
        return replace(self, curve=(self.curve * tint).astype(np.uint8))


def random_light(
    rng: Rng, shape: tuple[int, ...], pose: Homography, harshness: float, lamp_mm: Point3D | None, metered: bool = False
) -> Light:
    """Uneven light with a colour cast, perhaps shadows, a patch of sun, and reflections.

    A lamp at `lamp_mm` leaves the room dark, and may burn out the bed below it. Unless it is `metered`, the whole
    picture may be far too dark or too bright.
    """
    small = (shape[0] // 4, shape[1] // 4)
    y, x = np.indices(small, np.float32) / max(small)
    middle = np.array(small[::-1], np.float32) / max(small) / 2
    field = 1 + noise(rng, small, rng.uniform(2, 5)) * rng.uniform(0, 0.16) * harshness
    field -= ((x - middle[0]) ** 2 + (y - middle[1]) ** 2) * rng.uniform(0, 0.8) * harshness
    if rng.random() < 0.3 * harshness:
        patches = noise(rng, small, rng.uniform(2, 7), rng.uniform(2, 18)) - rng.uniform(0, 1)
        field *= 1 + np.clip(patches * rng.uniform(1, 12), 0, 1) * rng.uniform(-0.5, 0.3) * harshness
    field = np.maximum(field, 0.3)
    glare = np.full(small, rng.random() ** 3 * 0.18 * harshness, np.float32)
    for _ in range(rng.poisson(0.7 * harshness)):
        cx, cy = (middle + rng.uniform(-0.35, 0.35, 2)).tolist()
        wide, tall = (rng.uniform(0.07, 0.42) ** 2 * rng.uniform(0.6, 1.6, 2)).tolist()
        spot = np.exp(-((((x - cx) / wide) ** 2 + ((y - cy) / tall) ** 2) ** rng.uniform(0.7, 2)))
        strength = rng.uniform(0.1, 0.95 if wide * tall < 0.003 else 0.45) * min(1, harshness)
        glare += spot * strength * (1 + 0.12 * noise(rng, small, rng.uniform(10, 80)))
    if lamp_mm is not None:
        on_bed = project(np.linalg.inv(pose), np.dstack([x, y]) * 4 * max(small) + 1.5)
        away_mm = np.linalg.norm(on_bed - lamp_mm[:2], axis=2).astype(np.float32)
        spot = np.exp(-((away_mm / rng.uniform(70, 300)) ** 2)) * rng.uniform(0, 1) * min(1, harshness + 0.3)
        falloff = (1 + (away_mm / lamp_mm[2]) ** 2) ** -rng.uniform(0.4, 1.5)
        field *= (1.1 * falloff + rng.uniform(0.03, 0.2)) * (1 + spot * rng.uniform(0.2, 1.1))
        field /= field.max() ** (0.7 * metered)
        glare += spot * rng.random() ** 2 * 0.5 * harshness
    glare, size = np.clip(glare, 0, 0.92), (shape[1], shape[0])
    gain = tinted(field * (1 - glare), NO_TINT * (_UNITY / 255))
    if rng.random() < 0.3 * harshness:  # Daylight on one side, and a bulb on the other.
        mixed = noise(rng, small, 2.5) * rng.uniform(0, 0.07)
        gain = cv2.convertScaleAbs(gain * np.dstack([1 + mixed, np.ones_like(mixed), 1 - mixed]))
    shine = tinted(glare, NO_TINT * (rng.uniform(1, 1.2) * _WHITE / 255))
    return Light(cv2.resize(gain, size), cv2.resize(shine, size), _tone_curve(rng, harshness, metered))


def _tone_curve(rng: Rng, harshness: float, metered: bool) -> Picture:
    """Exposure and white balance, then highlights clipped or rolled off, lifted or crushed shadows, and contrast."""
    warmth, green = rng.normal(0.02, 0.09) * harshness, rng.normal(0, 0.03) * harshness
    if rng.random() < 0.12 * harshness:
        warmth = rng.uniform(0.15, 0.36)
    cast = np.exp([-1.4 * warmth, green - 0.2 * warmth, 0.6 * warmth])
    roll, level = rng.random(), 1 + rng.uniform(-0.2, 0.15) * harshness
    if roll < 0.42 and not metered:
        level = rng.uniform(0.33, 0.78) if roll < 0.24 else rng.uniform(1.15, 1.6)
    exposed, shoulder = np.arange(256)[:, None] / _WHITE * level * cast, rng.uniform(4, 20)
    tones = (exposed / (1 + exposed**shoulder) ** (1 / shoulder)) ** np.exp(rng.normal(0, 0.18) * harshness)
    tones += (tones * tones * (3 - 2 * tones) - tones) * rng.uniform(-0.3, 0.6) * harshness
    return np.asarray(np.round(tones * 255), np.uint8)[:, None]
