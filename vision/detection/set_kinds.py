"""Names the pieces in one picture together. The photo net sees one at a time, but a set has two colours and one size.

The set net holds each sighting against every other. It is given measurements, and no pixels.
"""

import cv2
import numpy as np
from scipy.special import logit

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import NetMaps, Row, Table
from carromcam.vision.detection.detections import KINDS, Detections, face_colours, normalised
from carromcam.vision.detection.nets import Net, bed_colour, chance
from carromcam.vision.detection.occlusion import CELLS_MM, Occlusion
from carromcam.vision.geometry import POCKET_MM

CANDIDATE_SURENESS = 0.3
MOST_CANDIDATES = 96  # Five sets. The work grows with the square.
OWN_SAY = 1.5  # The weight of the photo net's log odds that a sighting is a piece at all.
NO_PIECE = len(KINDS)  # The set net's last answer, after the kinds.
OWN_MEASURES, PAIR_MEASURES = 19, 7
_BED = np.abs(CELLS_MM).max(axis=2) < POCKET_MM - 15


def judge_as_a_set(set_net: Net, found: Detections, view: Picture, cover: Occlusion) -> Detections:
    """The same sightings, with their sureness and kinds as the whole set has them."""
    if not len(found):
        return found
    logs = normalised(set_net(pairs_of(measures(found, view, cover)))[:, :, 0].T)
    # The set net alone would drop a plain piece that is unlike any it has met, such as an outsize striker.
    odds = (np.logaddexp.reduce(logs[:, :NO_PIECE], axis=1) - logs[:, NO_PIECE]) / 2 + OWN_SAY * _odds(found)
    return Detections(found.at_mm, found.radius_mm, chance(odds), normalised(logs[:, :NO_PIECE]))


def _odds(found: Detections) -> Row:
    return np.asarray(logit(found.sureness.clip(0.01, 0.99)))


def measures(found: Detections, view: Picture, cover: Occlusion) -> Table:
    """(n, 2 + OWN_MEASURES): each one's place; its colour over the bed's, and radius; the rest. All are about 1."""
    face, bed = np.log(face_colours(view, found.at_mm, found.radius_mm) + 15), _bed_beside(found, view, cover)
    parts = (
        found.at_mm / POCKET_MM,
        2 * (face - bed),
        4 * np.log(found.radius_mm / 18),
        np.maximum(found.kind_logs, -8) / 3,
        _odds(found),
        2 * (bed - np.log(bed_colour(view) + 15)),
        2 * (bed - 5),
        np.sort(np.abs(found.at_mm), axis=1) / POCKET_MM,
        [min(cover.clearance_mm(at_mm), 60) / 30 for at_mm in found.at_mm],
        np.full(len(found), np.log(len(found)) - 2),
    )
    return np.column_stack(parts).astype(np.float32)


def pairs_of(measured: Table) -> NetMaps:
    """The set net's input, (channels, n, n): the row's own measures, then how it differs from the column."""
    count, change = len(measured), measured[:, None] - measured
    apart, colour, size = np.linalg.norm(change[..., :2], axis=2), change[..., 2:5], change[..., 5]
    own = np.broadcast_to(measured[:, None, 2:], (count, count, OWN_MEASURES))
    shade, near = colour.mean(axis=2), 1 / (1 + (5 * apart) ** 2)
    pair = (shade, np.abs(shade), 4 * colour.std(axis=2), size, near, np.exp(-20 * apart), np.eye(count))
    return np.dstack([own, *pair]).transpose(2, 0, 1).astype(np.float32)


def _bed_beside(found: Detections, view: Picture, cover: Occlusion) -> Table:
    """The log BGR of the nearest bed that shows. A lamp's hot spot is only a few coins wide."""
    bare = _BED & (cover.clearance_map_mm > 10) & (found.clearance_map_mm(1.3) > 0)
    bare = bare if bare.any() else _BED
    unprinted = cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    beds = cv2.resize(unprinted, bare.shape, interpolation=cv2.INTER_AREA)[bare] + 15.0
    weights = np.maximum(np.linalg.norm(found.at_mm[:, None] - CELLS_MM[bare], axis=2), 1) ** -5
    return np.asarray(weights @ np.log(beds) / weights.sum(axis=1, keepdims=True))
