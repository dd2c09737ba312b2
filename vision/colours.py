"""This set's own colours. Under warm light the net takes an orange coin for the queen, until it is held against her."""

from collections import deque

import cv2
import numpy as np

from vision.geometry import VIEW, Array, project
from vision.sightings import BLACK, QUEEN, STRIKER, WHITE, face_colours
from vision.track import Track

HUE_SPREAD = 0.05  # In logs of BGR. Hue hardly changes across a bed,
SHADE_SPREAD = 0.25  # but shade does.
UNLIKE = 3.0  # In spreads. Further than this from every coin, a piece is more likely a striker.
MOST_SAY = 3.0  # In log odds. The net is right more often, so it keeps the last word where it is sure.
_FIRST_PX, _STEP_PX = 44, 18  # Where the bed is sampled. Nine steps span more than a rosette, or an arm.


def colours_of(tracks: list[Track], view: Array) -> Array:
    """The log of each one's BGR over that of the bed beside it, (n, 3)."""
    at_mm, radius_mm = np.array([t.at_mm for t in tracks]).reshape(-1, 2), np.array([t.radius_mm for t in tracks])
    return over_bed(view, at_mm, radius_mm)


def over_bed(view: Array, at_mm: Array, radius_mm: Array) -> Array:
    """Under a lamp, a black coin on the centre is as bright as a white one in a corner; but so is the bed there."""
    beds = cv2.medianBlur(view[_FIRST_PX:-_FIRST_PX:_STEP_PX, _FIRST_PX:-_FIRST_PX:_STEP_PX], 9)
    x, y = np.clip(np.rint((project(VIEW, at_mm) - _FIRST_PX) / _STEP_PX), 0, len(beds) - 1).astype(int).T
    return np.asarray(np.log((face_colours(view, at_mm, radius_mm) + 15) / (beds[y, x] + 15.0)))


def colour_distance(a: Array, b: Array) -> Array:
    """How many spreads apart two log colours are, along the last axis."""
    change = a - b
    return np.asarray(np.hypot(change.std(axis=-1) / HUE_SPREAD, change.mean(axis=-1) / SHADE_SPREAD))


class SetColours:
    """Colours here are logs relative to the bed, so that they outlast a change of light."""

    def __init__(self) -> None:
        self._examples: list[deque[Array]] = [deque(maxlen=size) for size in (18, 18, 6, 8)]

    def learn(self, kind: int, colour: Array) -> None:
        self._examples[kind].append(colour)

    def guess(self, colours: Array) -> None:
        """Before any stroke has been counted: of white and black coins together, the lighter ones are the white."""
        if (self._examples[WHITE] and self._examples[BLACK]) or len(colours) < 4:
            return
        colours = colours[np.argsort(colours.mean(axis=1))]
        shades = colours.mean(axis=1)
        cut = min(range(1, len(shades)), key=lambda n: shades[:n].var() * n + shades[n:].var() * (len(shades) - n))
        dark, light = shades[:cut], shades[cut:]
        if light.mean() - dark.mean() > max(SHADE_SPREAD, 4 * dark.std(), 4 * light.std()):
            self._examples[BLACK].extend(colours[:cut])
            self._examples[WHITE].extend(colours[cut:])

    def kind_logs(self, colour: Array) -> Array:
        """What colour alone adds to the log odds of each kind."""
        *coins, strikers = self._examples
        if not (coins[WHITE] and coins[BLACK]):
            return np.zeros(4)
        apart = [np.quantile(colour_distance(np.array(seen), colour), 0.3) if seen else UNLIKE for seen in coins]
        # Each player may have a striker of their own, so one that is like none so far is never ruled out.
        apart.append(min(colour_distance(np.array(strikers), colour).min() + 0.3, UNLIKE) if strikers else UNLIKE)
        logs = -np.minimum(1.2 * (np.minimum(apart, UNLIKE + 1.5) - min(apart)), MOST_SAY)
        logs[STRIKER] = max(logs[STRIKER], -1)
        logs[QUEEN] *= bool(coins[QUEEN])
        return np.asarray(logs)
