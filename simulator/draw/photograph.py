"""What a lens, a sensor and a phone's processing do to a picture."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Grid
from simulator.draw.randomness import Rng


def photograph(rng: Rng, picture: Picture, scale: float) -> Picture:
    """The picture at this scale, after bloom, softness, noise, smoothing, sharpening and compression."""
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    height, width = picture.shape[:2]
    if rng.random() < 0.5:
        wide = cv2.GaussianBlur(cv2.resize(picture, (width // 6 + 1, height // 6 + 1)), (0, 0), rng.uniform(0.8, 4))
        amount = rng.uniform(-0.35, 0.25)  # Above 0, light bleeds into dark things. Below, a phone's local contrast.
        picture = cv2.addWeighted(picture, 1 - amount, cv2.resize(wide, (width, height)), amount, 0)
    if rng.random() < 0.35:
        picture = cv2.GaussianBlur(picture, (0, 0), *rng.uniform(0.3, 0.5 + scale, 1))
    if rng.random() < 0.4:
        grey, saturation = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), rng.uniform(0.6, 1.45)
        picture = cv2.addWeighted(picture, saturation, cv2.merge([grey] * 3), 1 - saturation, 0)
    coarse = rng.uniform(1, 2.5)
    grain: Grid = rng.standard_normal((int(height / coarse) + 1, int(width / coarse) + 1), np.float32)
    grain = cv2.convertScaleAbs(cv2.resize(grain, (width, height)), alpha=rng.random() ** 2 * 8, beta=128)
    picture = cv2.addWeighted(picture, 1, cv2.merge([grain] * 3), 1, -128)
    if rng.random() < 0.15:
        picture = cv2.medianBlur(picture, 3)
    if rng.random() < 0.45:
        amount = rng.uniform(0.2, 1.4)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2)), -amount, 0
        )
    if rng.random() < 0.85:
        # At a low quality WebP loses detail as H.264 does.
        webp = picture.size < 600_000 and rng.random() < 0.3
        suffix, option = (".webp", cv2.IMWRITE_WEBP_QUALITY) if webp else (".jpg", cv2.IMWRITE_JPEG_QUALITY)
        packed = cv2.imencode(suffix, picture, [option, int(rng.integers(10 if webp else 35, 96))])[1]
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return picture
