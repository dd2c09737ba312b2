"""This set's own colours. Under warm light the net takes an orange coin for the queen, until it is held against her."""

from collections import deque

import numpy as np

from vision.geometry import Array
from vision.sightings import QUEEN

HUE_SPREAD = 0.05  # In logs of BGR. Hue hardly changes across a bed,
SHADE_SPREAD = 0.25  # but shade does.
MOST_SAY = 3.0  # In log odds. The net is right more often, so it keeps the last word where it is sure.


def colour_distance(a: Array, b: Array) -> Array:
    """How many spreads apart two log colours are, along the last axis."""
    change = a - b
    return np.asarray(np.hypot(change.std(axis=-1) / HUE_SPREAD, change.mean(axis=-1) / SHADE_SPREAD))


class SetColours:
    """Colours here are logs relative to the bed, so that they outlast a change of light."""

    def __init__(self) -> None:
        self._examples: list[deque[Array]] = [deque(maxlen=size) for size in (18, 18, 6)]

    def learn(self, kind: int, colour: Array) -> None:
        self._examples[kind].append(colour)

    def kind_logs(self, colour: Array) -> Array:
        """What colour alone adds to the log odds of each kind. Nothing, for a colour unlike all three."""
        logs = np.zeros(4)
        if all(self._examples):
            apart = np.array([np.quantile(colour_distance(np.array(e), colour), 0.3) for e in self._examples])
            if apart.min() < 3:
                logs[: QUEEN + 1] = -np.minimum(1.2 * (apart - apart.min()), MOST_SAY)
        return logs
