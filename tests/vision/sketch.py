"""Observations with no net and no film: discs that slide as they are told, on a plain bed seen from above."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from carromcam.scoring.terms import Kind, Seat
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.layout import BaseLine, Layout
from carromcam.vision.detection.detections import KINDS, Detections
from carromcam.vision.detection.occlusion import CELLS_MM
from carromcam.vision.geometry import POCKETS_MM, VIEW, VIEW_PX, project, zoom
from carromcam.vision.observation import Observation, Patch, Scene

LAYOUT = Layout(22.25, dict.fromkeys(Seat, BaseLine(251, 16, 219)), np.zeros(2), 0, CameraPosition.of(VIEW))
HALF = zoom(0.5) @ VIEW
COLOURS = {"white": (200, 225, 240), "black": (30, 30, 30), "queen": (50, 40, 190), "striker": (230, 170, 90)}
FRAME_S = 1 / 30


@dataclass
class Disc:
    """It is there from its first key to its last. A key is seconds, x and y."""

    kind: str
    keys: list
    confidence: float = 0.85
    undetected_s: tuple = (0, 0)  # The net misses it between these times.
    radius_mm: float = field(init=False)

    def __post_init__(self):
        self.radius_mm = 20.4 if self.kind == "striker" else 15.5

    def at(self, time_s):
        times_s, *axes = np.transpose(self.keys)
        return (
            np.array([np.interp(time_s, times_s, it) for it in axes]) if times_s[0] <= time_s <= times_s[-1] else None
        )


def lying(kind, x, y, **changes):
    return Disc(kind, [(0, x, y), (99, x, y)], **changes)


def slide(start_s, start, end, seconds):
    """Keys of a piece that friction brings to rest."""
    shares = np.linspace(0, 1, 20)
    return [(start_s + seconds * s, *(np.add(start, np.subtract(end, start) * s * (2 - s)))) for s in shares]


def observations(discs, hands=(), seconds=4.0, flashes=()):
    """A hand is a Disc too, and reaches from its place to beyond the nearest side."""
    for number in range(round(seconds / FRAME_S)):
        time_s, picture = number * FRAME_S, np.full((VIEW_PX // 2, VIEW_PX // 2, 3), (120, 170, 200), np.uint8)
        clearance_mm = np.full(CELLS_MM.shape[:2], 255.0)
        for tip in (at for hand in hands if (at := hand.at(time_s)) is not None):
            out = np.sign(tip) * (np.abs(tip) == np.abs(tip).max())
            along = np.maximum((CELLS_MM - tip) @ out, 35)[..., None]
            clearance_mm = np.minimum(clearance_mm, np.linalg.norm(CELLS_MM - tip - along * out, axis=2) - 35)
        shown = [(disc, at) for disc in discs if (at := disc.at(time_s)) is not None]
        for at in POCKETS_MM:
            cv2.circle(picture, project(HALF, at).round().astype(int).tolist(), 6, (20, 20, 20), -1)
        for disc, at in shown:
            middle, radius = (project(HALF, at) * 16).astype(int).tolist(), int(16 * disc.radius_mm * HALF[0, 0])
            cv2.circle(picture, middle, radius, COLOURS[disc.kind], -1, cv2.LINE_AA, 4)
        clearance_mm = clearance_mm.clip(0, 255).astype(np.uint8)
        seen = [(disc, at) for disc, at in shown if _is_detected(disc, at, time_s, clearance_mm)]
        detections = Detections(
            np.reshape([at for _, at in seen], (-1, 2)),
            np.array([disc.radius_mm for disc, _ in seen]),
            np.array([disc.confidence + 0.001 * (number % 7) for disc, _ in seen]),
            np.reshape([[-0.003 if kind is Kind(disc.kind) else -7 for kind in KINDS] for disc, _ in seen], (-1, 4)),
        )
        pockets = np.array([cv2.getRectSubPix(picture, (15, 15), at) for at in project(HALF, POCKETS_MM).tolist()])
        yield Observation(
            time_s,
            time_s,
            Scene(VIEW, (VIEW_PX, VIEW_PX), LAYOUT, detections, clearance_mm, grey=False),
            looked=True,
            patches=(Patch(0, 0, picture),),
            pockets=np.array([cv2.resize(it, (9, 9), interpolation=cv2.INTER_AREA) for it in pockets]) * 0.7,
            flashes=tuple(flash for flash in flashes if 0 <= time_s - flash.time_s - 0.06 < FRAME_S),
        )


def _is_detected(disc, at, time_s, clearance_mm):
    occluded = clearance_mm[np.unravel_index(np.linalg.norm(CELLS_MM - at, axis=2).argmin(), clearance_mm.shape)] == 0
    in_pocket = LAYOUT.in_pocket(at)
    return not (occluded or in_pocket or disc.undetected_s[0] < time_s < disc.undetected_s[1])
