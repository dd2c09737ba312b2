"""Learns this set's own coin size and colours.

Under warm light the net takes an orange coin for the queen, until it is compared with her.
"""

from collections import deque

import numpy as np

from carromcam.vision.arrays import Colour, Numbers
from carromcam.vision.detection.detections import BLACK, STRIKER, WHITE
from carromcam.vision.tracking.tracks import Rest

HUE_SPREAD = 0.05  # In logs of BGR. Hue hardly changes across a bed,
SHADE_SPREAD = 0.25  # but shade does.
UNSURE_LOG_ODDS = 2.5  # Of white against black.
MOST_STRIKERS = 4  # One for each player. More than that are a small board's coins, which are large for its bed.


class SetAppearance:
    """The coin size and each kind's usual colour, in the set being played with.

    Colours are logs relative to the bed, so that they outlast a change of light.
    """

    def __init__(self) -> None:
        self.coin_radius_mm = 15.5
        self.sized = False
        self.confidence = np.full(4, np.nan)  # The net's usual confidence in each kind.
        self.white_lean = 0.0  # To be added to the net's log odds of white against black.
        self._examples: list[deque[Rest]] = [deque(maxlen=size) for size in (18, 18, 5, 8)]
        self._usual: list[Colour | None] = [None] * 4
        self._shades = (np.nan, np.nan)  # Of the darker coins and the lighter, whatever the net calls them.

    def learn(self, resting: list[Rest]) -> None:
        """Take examples from the resting pieces that are clearly in view."""
        clear = [rest for rest in resting if rest.colour is not None and rest.belief > 0.55 and not rest.hidden]
        kinds = [int(rest.pooled.logs.argmax()) for rest in clear]
        large_coins = kinds.count(STRIKER) > MOST_STRIKERS
        radii = sorted(
            it.pooled.radius_mm for it, kind in zip(clear, kinds, strict=True) if large_coins or kind != STRIKER
        )
        if len(radii) >= (8 if self.sized else 3):
            self.coin_radius_mm, self.sized = radii[len(radii) // 2], True
        fresh = [(rest, kind) for rest, kind in zip(clear, kinds, strict=True) if not self._has(rest)]
        for rest, kind in fresh:
            self._examples[kind].append(rest)
        for kind in {kind for _, kind in fresh}:
            self._usual[kind] = np.median([rest.colour for rest in self._examples[kind] if rest.colour is not None], 0)
            self.confidence[kind] = np.median([rest.clear_confidence for rest in self._examples[kind]])
        if fresh:
            self._split_shades()
            self._lean_by_shade(resting)

    def forget_colours(self) -> None:
        self._usual, self._shades, self.white_lean = [None] * 4, (np.nan, np.nan), 0.0
        for examples in self._examples:
            examples.clear()

    def unlikeness(self, colour: Colour | None) -> list[float]:
        """How many spreads a colour is from each kind's usual one; NaN where either is not known."""
        return [np.nan if colour is None or usual is None else colour_distance(colour, usual) for usual in self._usual]

    def lightness(self, colour: Colour | None) -> float:
        """A colour's shade, from 0 for this set's darker coins to 1 for its lighter; NaN until two shades are known."""
        dark, light = self._shades
        return np.nan if colour is None else (float(colour.mean()) - dark) / (light - dark)

    def _has(self, rest: Rest) -> bool:
        return any(rest in examples for examples in self._examples)

    def _split_shades(self) -> None:
        """Split the coins' shades into a dark group and a light one, if they are far enough apart."""
        coins = [*self._examples[WHITE], *self._examples[BLACK]]
        shades = np.sort([rest.colour.mean() for rest in coins if rest.colour is not None])
        if len(shades) >= 4:
            cuts = np.arange(1, len(shades))
            below = np.cumsum(shades - shades.mean())[:-1]
            dark, light = np.split(shades, [cuts[(below**2 / cuts / cuts[::-1]).argmax()]])
            if light.mean() - dark.mean() > max(SHADE_SPREAD, 3 * dark.std(), 3 * light.std()):
                self._shades = float(dark.mean()), float(light.mean())

    def _lean_by_shade(self, resting: list[Rest]) -> None:
        """If the net is unsure of one whole shade, draw the line between white and black midway between the two."""
        coins = [rest for rest in (*self._examples[WHITE], *self._examples[BLACK]) if rest.colour is not None]
        odds = np.array([rest.pooled.logs[WHITE] - rest.pooled.logs[BLACK] for rest in coins])
        is_light = np.array([self.lightness(rest.colour) > 0.5 for rest in coins], bool)
        if min(is_light.sum(), (~is_light).sum()) < 3:
            return
        light, dark = float(np.median(odds[is_light])), float(np.median(odds[~is_light]))
        if min(light, -dark) < UNSURE_LOG_ODDS < light - dark:
            self.white_lean += (lean := -(light + dark) / 2)
            for rest in {*resting, *coins}:
                rest.pooled.logs = leaning_white(rest.pooled.logs, lean)


def leaning_white(logs: Numbers, lean: float) -> Numbers:
    """These logs of the kinds, with this added to the log odds of white against black. Other kinds are unchanged."""
    leant, coins = logs.copy(), [WHITE, BLACK]
    leant[..., WHITE] += lean
    before, after = (np.logaddexp.reduce(it[..., coins], axis=-1, keepdims=True) for it in (logs, leant))
    leant[..., coins] += before - after
    return leant


def colour_distance(a: Colour, b: Colour) -> float:
    """How many spreads apart two log colours are."""
    blue, green, red = (a - b).tolist()
    shade = (blue + green + red) / 3
    hue = ((blue - shade) ** 2 + (green - shade) ** 2 + (red - shade) ** 2) / 3
    return float((hue / HUE_SPREAD**2 + (shade / SHADE_SPREAD) ** 2) ** 0.5)
