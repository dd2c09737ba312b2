"""A piece's track is a chain of rests and flights. Only the tracker writes into them."""

from dataclasses import dataclass, field
from math import hypot
from typing import NamedTuple

import numpy as np

from carromcam.vision.arrays import Colour, Layers, Point, Row
from carromcam.vision.detection.detections import QUEEN, STRIKER, normalised
from carromcam.vision.geometry import ORIGIN

TOUCH_MM = 9.0  # A hand this near a piece's rim may be touching it.
QUEEN_SHARE = 0.05  # Of the coins.


class FlightStep(NamedTuple):
    """One detection of a moving piece."""

    time_s: float
    at_mm: Point
    gap_mm: float  # From the piece's rim to the nearest hand.
    confidence: float


@dataclass(eq=False)
class PooledDetections:
    """The running mean of one piece's detections: its kind and its radius."""

    weight: float = 0.0
    logs: Row = field(default_factory=lambda: np.zeros(4))
    radius_mm: float = 0.0

    def add(self, logs: Row, radius_mm: float, weight: float, *, grey: bool = False) -> None:
        """Pool one more detection.

        In a `grey` picture the queen looks like a coin, so she is known only by where she came from.
        """
        if grey:
            logs = _with_queen(logs, self.chances[QUEEN] / self.chances[:STRIKER].sum() if self.weight else QUEEN_SHARE)
        self.weight += weight
        share = max(weight / self.weight, weight / 12)
        self.logs = self.logs + share * (np.maximum(logs, -7) - self.logs)
        self.radius_mm += share * (radius_mm - self.radius_mm)

    def name_queen(self) -> None:
        """Take this piece to be the queen."""
        self.logs = _with_queen(self.logs, 1 - QUEEN_SHARE / 2)

    @property
    def chances(self) -> Row:
        """The chance of each kind, in the order of KINDS."""
        return np.asarray(np.exp(normalised(self.logs)))


def _with_queen(logs: Row, share: float) -> Row:
    """These logs, with the queen given this share of the coins' chance."""
    white, black, queen, striker = np.exp(normalised(logs)) + 1e-3
    coin, others = white + black + queen, (1 - share) / (white + black)
    return np.log([coin * white * others, coin * black * others, coin * share, striker])


@dataclass(eq=False)
class Flight:
    """A piece on the move, sliding or carried, for as long as it was followed without a leap."""

    piece_id: int
    steps: list[FlightStep]
    pooled: PooledDetections
    left: "Rest | None" = None  # The rest that it set off from, whose place is then its first step.
    leapt_here: bool = False  # It was taken for a piece that was last seen far away.
    leapt_on: bool = False  # Its piece was next seen far away, in a new flight.
    landed: "Rest | None" = None
    velocity: Point = field(default_factory=ORIGIN.copy)  # mm/s
    still_from: int = 0  # The first of the steps that lie where the last does.
    hidden: bool = False  # It was lost at a hand.
    clear_s: float = -np.inf  # When the place where it was first seen had last been in clear view.

    @property
    def speed(self) -> float:
        return hypot(*self.velocity)

    @property
    def length_mm(self) -> float:
        return float(np.abs(np.diff([complex(*step.at_mm) for step in self.steps])).sum())


class Approach(NamedTuple):
    """A summary of how a piece came to where it rests."""

    slid_mm: float = 0.0  # With no hand at it.
    carried_mm: float = 0.0
    start_s: float = np.nan
    kind_chances: Row = np.full(4, np.nan)
    last_speed: float = np.nan  # Friction stops a piece gently.
    start_gap_mm: float = np.nan  # From a hand. The striker sets off at one, and so does a coin that is tossed back.
    lay_s: float = np.nan  # How long it had rested, if it was seen to set off from a rest.

    @property
    def from_rest(self) -> bool:
        """Whether it had lain on the bed before, and did not only pause there."""
        return self.lay_s > 0.3


@dataclass(eq=False)
class Rest:
    """A thing that is seen in one place for a while: a piece, or print, a glint or a fingertip."""

    piece_id: int
    at_mm: Point
    born_s: float
    empty_s: float  # Until then its place was in view, without it.
    born_gap_mm: float
    approach: Approach
    pooled: PooledDetections = field(default_factory=PooledDetections)
    there_s: float = 0.0  # When it was last detected, or its place last looked as it had.
    gone_s: float = np.inf  # When its place was first in view without it.
    gap_mm: float = 0.0  # From its rim to the nearest hand, when it was last there.
    hidden: bool = False
    confidence: float = 0.0  # The net's, at the last look.
    best_confidence: float = 0.0
    clear_looks: int = 0  # With no hand at it.
    clear_confidence: float = 0.0  # The mean over those looks, with 0 for each in which the net did not see it.
    widest_gap_mm: float = -np.inf
    novelty: float = np.nan  # How unlike the bare bed its place looks.
    by_pixels: bool = False  # It was found by the change in the picture, and not by the net.
    on_lip: bool = False  # It was found in that way on a pocket's lip.
    beside_rack: bool = False  # It lay outside a full rosette, where no coin of the set can be.
    untouched_s: float = np.inf  # How long no hand had been near, when it went.
    colour: Colour | None = None
    template: Layers | None = None  # A crop in which it lies there.
    template_s: float = -np.inf
    moves: list[tuple[float, float]] = field(default_factory=list)  # When its detection last shifted, and how far.
    departure: Flight | None = None

    @property
    def may_be_a_piece(self) -> bool:
        """Whether to keep it while its place looks the same, and not to learn that place as bare bed."""
        return self.by_pixels or self.belief > 0.17 or (self.best_confidence > 0.5 and not self.novelty < 1)

    @property
    def belief(self) -> float:
        """A rough chance that it is a piece, for following and showing it. The evidence has a fitted one."""
        if self.on_lip:
            return 0.9
        confidence = self.clear_confidence if self.clear_looks else 0.8 * self.best_confidence
        like_bare_bed = self.novelty < 1 and confidence < 0.7
        outside_a_full_rack = self.beside_rack and not self.approach.carried_mm
        if like_bare_bed or outside_a_full_rack:
            return confidence / 3
        confirmed = self.novelty > 2 or self.approach.slid_mm > 30  # By its pixels, or by sliding here.
        return min(confidence * (1.8 if confirmed else 1), 1)
