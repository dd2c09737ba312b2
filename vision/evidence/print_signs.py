"""Measures the signs that what the net takes for a piece is printed on the bed, for the model `piece`.

Print is the same from every seat, is found again and again in one place, and lets pieces slide over it. Like a coin,
and unlike the striker, it also stays through other strokes; that is measured here for the model `kind`.
"""

from itertools import pairwise

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.evidence.trees import Features
from carromcam.vision.tracking.background import crop, difference
from carromcam.vision.tracking.tracker import SAME_REST_MM, Tracker
from carromcam.vision.tracking.tracks import TOUCH_MM, Rest

SLID_MM = 30.0  # What has slid this far is no print.
LEAST_CONFIDENCE = 0.4  # Of a sliding piece.
STROKE_S = 2.5  # What slides later than this after a piece has stopped belongs to another stroke.


class PrintSigns:
    """The signs of print at one moment, from the board's picture and the tracks that are still kept."""

    def __init__(self, tracker: Tracker, picture: Picture) -> None:
        self._radius_mm = tracker.set_appearance.coin_radius_mm
        self._turned = [np.ascontiguousarray(np.rot90(picture, turns)) for turns in range(4)]
        faded = [it for it in tracker.ended_rests if not it.departure or it.departure.length_mm < 10]
        self._faded_s = np.array([rest.gone_s for rest in faded])
        self._faded_mm = np.array([complex(*rest.at_mm) for rest in faded])
        slides = [it for it in tracker.ended_flights if len(it.steps) > 4]
        moves = (move for flight in slides for move in pairwise(flight.steps))
        free = [(a, b) for a, b in moves if b.confidence > LEAST_CONFIDENCE and b.gap_mm > TOUCH_MM]
        self._slid_s = np.array([b.time_s for _, b in free])
        from_mm, self._slid_mm = (np.array([(a.at_mm, b.at_mm) for a, b in free]).reshape(-1, 2, 2) @ (1, 1j)).T
        self._steps_mm = np.abs(self._slid_mm - from_mm)

    def of(self, rest: Rest) -> Features:
        at_mm = complex(*rest.at_mm)
        while_there = (self._slid_s > rest.born_s + 0.2) & (self._slid_s < rest.there_s - 0.2)
        features = {
            "faded_here": np.count_nonzero(
                (np.abs(self._faded_mm - at_mm) < SAME_REST_MM) & (self._faded_s < rest.born_s)
            ),
            "run_over": np.abs(self._slid_mm[while_there] - at_mm).min(initial=2 * self._radius_mm) / self._radius_mm,
            "lay_through_mm": min(self._steps_mm[while_there & (self._slid_s > rest.born_s + STROKE_S)].sum(), 2000),
        }
        if rest.approach.slid_mm < SLID_MM:
            here, *others = (crop(picture, rest.at_mm, self._radius_mm) for picture in self._turned)
            least, middle, _ = sorted(difference(here, other) for other in others)
            features |= {"unlike_nearest_turn": least, "unlike_turned": middle}
        return features
