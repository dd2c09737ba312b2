"""Remembers what the bare bed looks like, so that print which fools the net fools it only once."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from vision.change import CELLS
from vision.compare import PLAINLY_DIFFERENT, difference, unexplained_change
from vision.cover import CELL_MM, Cover, cell_of
from vision.geometry import VIEW_PX, Array
from vision.nets import CELL_PX
from vision.sightings import Sightings

CLEAR_MM = 40.0  # Nearer than this to a hand are its shadow, and fingers that the net missed.
TOO_FAINT = 0.15  # Too faint to start a track or lead one astray, and too common to be worth checking.
MOST_VERDICTS = 2000
BEYOND_DOUBT = 0.7  # A sighting this sure is a piece, even where the plate says that nothing has changed.


class Plate:
    def __init__(self) -> None:
        self._view = np.zeros((VIEW_PX, VIEW_PX, 3), np.uint8)
        self._known = np.zeros((CELLS, CELLS), bool)
        self._marks_mm: deque[Array] = deque(maxlen=40)  # Where the count has proved a sighting to be print.
        self._verdicts: dict[tuple[int, ...], float] = {}

    def learn(self, view: Array, cover: Cover, pieces_mm: Iterable[Array], radius_mm: float) -> None:
        """All that is neither near a hand nor under one of these pieces is bare bed."""
        bare = (cover.clearance_map_mm > CLEAR_MM).astype(np.uint8)
        for at_mm in pieces_mm:
            cv2.circle(bare, cell_of(at_mm)[::-1], round(1.2 * radius_mm / CELL_MM), (0,), -1)
        mask = cv2.resize(bare, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(view, mask, self._view)
        if not self._known.any():
            self._view = view.copy()
        self._known |= bare > 0
        bare_ones = [(key, verdict) for key, verdict in self._verdicts.items() if verdict < 1]
        self._verdicts = dict(bare_ones[-MOST_VERDICTS:])

    def mark(self, view: Array, at_mm: Array, radius_mm: float) -> None:
        """What is seen here now is no piece."""
        disc = cv2.circle(
            np.zeros((CELLS, CELLS), np.uint8), cell_of(at_mm)[::-1], round(radius_mm / CELL_MM) + 1, (1,), -1
        )
        cv2.copyTo(view, cv2.resize(disc, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_NEAREST), self._view)
        self._known |= disc > 0
        self._marks_mm.append(at_mm)
        self._verdicts = {}

    def difference(self, view: Array, at_mm: Array, radius_mm: float) -> float | None:
        """How unlike the bare bed a place is; None if that has never been seen."""
        return difference(view, self._view, at_mm, radius_mm) if self._known[cell_of(at_mm)] else None

    def glimpse(self, view: Array, open_cells: Array, known_mm: Iterable[Array], radius_mm: float) -> Array | None:
        """The place of something that is neither bare bed nor one of these pieces."""
        open_cells = open_cells & self._known
        enough = np.count_nonzero(open_cells) > 6
        return unexplained_change(view, self._view, open_cells, known_mm, radius_mm) if enough else None

    def weigh(self, seen: Sightings, view: Array, cover: Cover, coin_radius_mm: float) -> Sightings:
        """Drop doubtful sightings where the bed is as bare as ever, and believe those where it plainly is not.

        The verdict on a place holds for as long as its colour, and the net's sureness of it, stay about the same.
        """
        sureness = seen.sureness.copy()
        suspect = (sureness > TOO_FAINT) & (sureness < BEYOND_DOUBT)
        if self._marks_mm:
            suspect |= (np.abs(seen.at_mm[:, None] - np.array(self._marks_mm)).max(axis=2) < 4).any(axis=1)
        for row in np.flatnonzero(suspect):
            at_mm = seen.at_mm[row]
            cell = cell_of(at_mm)
            if self._known[cell] and cover.clearance_map_mm[cell] > 10:
                key = (*cell, int(10 * sureness[row]), *_rough_colour(view, cell))
                radius_mm = min(float(seen.radius_mm[row]), max(18, coin_radius_mm))
                verdict = self._verdicts.get(key) or difference(view, self._view, at_mm, radius_mm)
                self._verdicts[key] = verdict
                if verdict < 1:
                    sureness[row] = 0
                elif verdict > PLAINLY_DIFFERENT and cover.clearance_mm(at_mm) > CLEAR_MM:
                    sureness[row] = max(sureness[row], min(2.5 * sureness[row], 0.5))
        return replace(seen, sureness=sureness).where(sureness > 0)


def _rough_colour(view: Array, cell: tuple[int, int]) -> list[int]:
    top, left = (CELL_PX * max(index - 1, 0) for index in cell)
    return [int(level) // 16 for level in cv2.mean(view[top : top + 3 * CELL_PX, left : left + 3 * CELL_PX])[:3]]
