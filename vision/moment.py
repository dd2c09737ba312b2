"""The board as it was a moment ago, kept in case a flick follows."""

from dataclasses import dataclass

import numpy as np

from vision.census import Coin
from vision.cover import Cover
from vision.geometry import Array
from vision.sightings import STRIKER, normalised
from vision.track import Track


@dataclass(frozen=True)
class AtHand:
    """A piece with a hand at it, which may be the striker being lined up. It may also be a fingertip."""

    track: Track
    at_mm: Array
    steady: bool
    striker_chance: float
    rested: bool

    @classmethod
    def of(cls, track: Track) -> "AtHand":
        by_look = float(np.exp(normalised(track.kind_evidence())[STRIKER]))
        # A striker can look like a coin: it may be what no count has met, or what the last took for one.
        chance = max(by_look, {None: 0.4, STRIKER: 0.55}.get(track.known_kind, 0)) * min(track.sureness / 0.55, 1)
        return cls(track, track.at_mm, track.speed < 60, chance, track.still)


@dataclass(frozen=True)
class Moment:
    time_s: float
    view: Array
    cover: Cover
    coins: list[Coin]
    at_hand: list[AtHand]
    last_left: dict[Coin, int]  # The coins as the last stroke left them.
    racked: bool
    sure: bool  # The whole bed has been seen since the last stroke.
    after_gap: bool  # Play may have gone on unseen since then.
    last_struck: bool  # The last stroke moved a coin.
