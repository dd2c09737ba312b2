"""Decides the kinds of all the pieces in a picture together.

The photo net sees one piece at a time, but a set has two colours and one size. The set net compares each detection with
every other. It is given measurements, and no pixels.
"""

import cv2
import numpy as np
from scipy.special import logit

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Matrix, NetMaps, Row
from carromcam.vision.detection.detections import KINDS, Detections, face_colours, normalised
from carromcam.vision.detection.nets import Net, bed_colour, chance
from carromcam.vision.detection.occlusion import CELLS_MM, Occlusion
from carromcam.vision.geometry import POCKET_MM

CANDIDATE_CONFIDENCE = 0.3
MOST_CANDIDATES = 96  # Five sets. The work grows with the square.
PHOTO_NET_WEIGHT = 1.5  # The weight of the photo net's log odds that a detection is a piece at all.
NO_PIECE = len(KINDS)  # The set net's last answer, after the kinds.
OWN_MEASURES, PAIR_MEASURES = 19, 7
_BED = np.abs(CELLS_MM).max(axis=2) < POCKET_MM - 15


def judge_as_a_set(set_net: Net, detections: Detections, view: Picture, occlusion: Occlusion) -> Detections:
    """The same detections, with their confidences and kinds revised by the set net."""
    if not len(detections):
        return detections
    logs = normalised(set_net(pairs_of(measures(detections, view, occlusion)))[:, :, 0].T)
    # The set net alone would drop a clear piece that is unlike any it has met, such as an outsize striker.
    odds = (np.logaddexp.reduce(logs[:, :NO_PIECE], axis=1) - logs[:, NO_PIECE]) / 2 + PHOTO_NET_WEIGHT * _odds(
        detections
    )
    return Detections(detections.at_mm, detections.radius_mm, chance(odds), normalised(logs[:, :NO_PIECE]))


def _odds(detections: Detections) -> Row:
    return np.asarray(logit(detections.confidence.clip(0.01, 0.99)))


def measures(detections: Detections, view: Picture, occlusion: Occlusion) -> Matrix:
    """The set net's measures of each detection, (n, 2 + OWN_MEASURES), scaled to about 1.

    A row is the piece's place, its colour over the bed's, its radius, and then the rest.
    """
    face = np.log(face_colours(view, detections.at_mm, detections.radius_mm) + 15)
    bed = _bed_beside(detections, view, occlusion)
    parts = (
        detections.at_mm / POCKET_MM,
        2 * (face - bed),
        4 * np.log(detections.radius_mm / 18),
        np.maximum(detections.kind_logs, -8) / 3,
        _odds(detections),
        2 * (bed - np.log(bed_colour(view) + 15)),
        2 * (bed - 5),
        np.sort(np.abs(detections.at_mm), axis=1) / POCKET_MM,
        [min(occlusion.clearance_mm(at_mm), 60) / 30 for at_mm in detections.at_mm],
        np.full(len(detections), np.log(len(detections)) - 2),
    )
    return np.column_stack(parts).astype(np.float32)


def pairs_of(measured: Matrix) -> NetMaps:
    """The set net's input, (channels, n, n): the row's own measures, then how it differs from the column."""
    count, change = len(measured), measured[:, None] - measured
    apart, colour, size = np.linalg.norm(change[..., :2], axis=2), change[..., 2:5], change[..., 5]
    own = np.broadcast_to(measured[:, None, 2:], (count, count, OWN_MEASURES))
    shade, near = colour.mean(axis=2), 1 / (1 + (5 * apart) ** 2)
    pair = (shade, np.abs(shade), 4 * colour.std(axis=2), size, near, np.exp(-20 * apart), np.eye(count))
    return np.dstack([own, *pair]).transpose(2, 0, 1).astype(np.float32)


def _bed_beside(detections: Detections, view: Picture, occlusion: Occlusion) -> Matrix:
    """For each detection, the log BGR of the nearest bed that shows. A lamp's hot spot is only a few coins wide."""
    bare = _BED & (occlusion.clearance_map_mm > 10) & (detections.clearance_map_mm(1.3) > 0)
    bare = bare if bare.any() else _BED
    unprinted = cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    beds = cv2.resize(unprinted, bare.shape, interpolation=cv2.INTER_AREA)[bare] + 15.0
    weights = np.maximum(np.linalg.norm(detections.at_mm[:, None] - CELLS_MM[bare], axis=2), 1) ** -5
    return np.asarray(weights @ np.log(beds) / weights.sum(axis=1, keepdims=True))
