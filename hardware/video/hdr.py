"""Brings a phone's HDR pictures to ordinary brightness and colour. Untreated, they look washed out."""

from functools import cache

import av
import cv2
import numpy as np

from carromcam.hardware.frame import Picture

PQ, HLG = 16, 18  # The numbers of the two transfer curves in ITU-T H.273.
WHITE_NITS = 203  # A sheet of paper, by ITU-R BT.2408.
KNEE = 0.7  # Light above this share of white is squeezed, so that glare keeps some detail.
GAMMA = 2.4
# From BT.2020's primaries to BT.709's, for blue, green and red.
_PRIMARIES = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


def is_hdr(decoded: av.VideoFrame) -> bool:
    return decoded.color_trc in (PQ, HLG)


def ordinary_grey(grey: Picture, curve: int) -> Picture:
    return np.asarray(cv2.LUT(grey, _levels(curve)), np.uint8)


def ordinary_bgr(bgr: Picture, curve: int) -> Picture:
    """An HDR picture in ordinary brightness and colour.

    The primaries are changed after the gamma. That is a little wrong for vivid colours, and five times as fast.
    """
    return np.asarray(cv2.transform(cv2.LUT(bgr, _levels(curve)), _PRIMARIES), np.uint8)


@cache
def _levels(curve: int) -> Picture:
    signal = np.linspace(0, 1, 256)
    if curve == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / WHITE_NITS
    light = np.where(light < KNEE, light, KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE)))
    return np.asarray(np.round(255 * light ** (1 / GAMMA)), np.uint8)
