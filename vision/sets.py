"""Names the pieces in one picture together. The net sees one at a time, but a set has only two colours and one size."""

import cv2
import numpy as np

from vision.colours import colour_distance
from vision.cover import CELLS_MM
from vision.geometry import Array
from vision.sightings import BLACK, QUEEN, STRIKER, WHITE, Sightings, face_colours, normalised, striker_by_size

FEWEST = 4  # Fewer pieces say too little about each other.
NETS_SAY = 7.0  # In log odds. The net is never believed to be surer than this.
LIKENESS_SAY = 1.0
ALIKE = 1.5  # In spreads of colour.
UNLIKE_ALL = 0.05  # How well a coin fits that is like none of its colour: some sets are made up from two.
ONE_OF_A_KIND = 0.15  # How well a queen or a striker fits, which has nothing to be like.
SHADE_SAY = 2.0
SECOND_QUEEN = 0.2  # Odds. A spare is rare, and an orange coin under a warm lamp is not.


def judge_as_a_set(found: Sightings, view: Array, bare: Array) -> Array:
    """The log of each kind's chance for each piece. `bare` are the cells of the bed that no hand hides."""
    own = np.maximum(found.kind_logs, -NETS_SAY)
    if len(found) < FEWEST:
        return own
    own[:, STRIKER] += striker_by_size(found.radius_mm, float(np.quantile(found.radius_mm, 0.45)))
    colours = _against_bed(found, view, bare)
    own[:, [WHITE, BLACK]] += SHADE_SAY * _lighter(colours, np.exp(normalised(own)))[:, None] * (0.5, -0.5)
    likeness = 1 / (1 + (colour_distance(colours[:, None], colours) / ALIKE) ** 2) ** 2
    others, logs = 1 - np.eye(len(found)), normalised(own)
    for _ in range(3):
        chances = np.exp(logs)
        fits = np.full_like(chances, ONE_OF_A_KIND)
        coins = chances[:, [WHITE, BLACK]]
        fits[:, [WHITE, BLACK]] = UNLIKE_ALL + ((likeness * others) @ coins + ONE_OF_A_KIND / 2) / (
            others @ coins + 0.5
        )
        logs = own + LIKENESS_SAY * np.log(fits)
        logs[:, QUEEN] += np.log(SECOND_QUEEN) * np.minimum(others @ chances[:, QUEEN], 1)
        logs = normalised(logs)
    return logs


def _against_bed(found: Sightings, view: Array, bare: Array) -> Array:
    """The log of each one's BGR over that of the nearest bed that shows. A lamp's hot spot is only a few coins wide."""
    bare = bare & (found.clearance_map_mm(1.3) > 0)
    unprinted = cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    beds = cv2.resize(unprinted, bare.shape, interpolation=cv2.INTER_AREA)[bare] + 15.0
    apart_mm = np.linalg.norm(found.at_mm[:, None] - CELLS_MM[bare], axis=2)
    weights = np.maximum(apart_mm, 1) ** -5
    light = weights @ np.log(beds) / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    return np.asarray(np.log(face_colours(view, found.at_mm, found.radius_mm) + 15) - light)


def _lighter(colours: Array, chances: Array) -> Array:
    """1 for the lighter of two clear shades of coin, and -1 for the darker. All are 0 if there is only one shade."""
    shades = colours.mean(axis=1)
    ranked = np.sort(shades[chances[:, [WHITE, BLACK]].sum(axis=1) > 0.5])
    if len(ranked) < FEWEST:
        return np.zeros(len(shades))
    cut = min(range(1, len(ranked)), key=lambda n: ranked[:n].var() * n + ranked[n:].var() * (len(ranked) - n))
    dark, light = ranked[:cut], ranked[cut:]
    gap = light.mean() - dark.mean()
    clear = gap > max(0.2, 2.5 * (dark.std() + light.std()))
    return np.asarray(np.clip((shades - dark.mean()) / gap * 2 - 1, -1, 1) if clear else np.zeros(len(shades)))
