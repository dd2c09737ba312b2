"""Remembers what the bare bed looks like, so that print which fools the net fools it only once."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.change import CELLS
from vision.cover import CELL_MM, Cover, cell_of
from vision.geometry import VIEW_PX, Array
from vision.sightings import Sightings, same_place

BEYOND_DOUBT = 0.8  # A sighting this sure is a piece, even where the plate says that nothing has changed.


class Plate:
    def __init__(self) -> None:
        self._view = np.zeros((VIEW_PX, VIEW_PX, 3), np.uint8)
        self._known = np.zeros((CELLS, CELLS), bool)
        self._marks = np.zeros((CELLS, CELLS), bool)  # Where the count has proved a sighting to be print.
        self._verdicts: dict[bytes, bool] = {}

    def learn(self, view: Array, cover: Cover, pieces_mm: Iterable[Array], radius_mm: float) -> None:
        """All that is neither near a hand nor under one of these pieces is bare bed."""
        bare = (cover.clearance_map_mm > 30).astype(np.uint8)
        for at_mm in pieces_mm:
            cv2.circle(bare, cell_of(at_mm)[::-1], round(1.2 * radius_mm / CELL_MM), (0,), -1)
        mask = cv2.resize(bare, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(view, mask, self._view)
        if not self._known.any():
            self._view = view.copy()
        self._known |= bare > 0
        self._verdicts = {}

    def mark(self, view: Array, at_mm: Array, radius_mm: float) -> None:
        """What is seen here now is no piece."""
        disc = cv2.circle(np.zeros((CELLS, CELLS), np.uint8), cell_of(at_mm)[::-1], round(radius_mm / CELL_MM) + 1, (1,), -1)
        cv2.copyTo(view, cv2.resize(disc, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_NEAREST), self._view)
        self._known |= disc > 0
        self._marks |= disc > 0
        self._verdicts = {}

    def without_print(self, seen: Sightings, view: Array) -> Sightings:
        """A sighting stays the same until its patch is looked at again, and so does the verdict on it."""
        verdicts = {}
        for at_mm, radius_mm, sureness in zip(seen.at_mm, seen.radius_mm, seen.sureness, strict=True):
            key = at_mm.tobytes()
            if (verdict := self._verdicts.get(key)) is None:
                cell = cell_of(at_mm)
                suspect = self._known[cell] and (sureness < BEYOND_DOUBT or self._marks[cell])
                verdict = bool(suspect) and same_place(view, self._view, at_mm, min(float(radius_mm), 18))
            verdicts[key] = verdict
        self._verdicts = verdicts
        return seen.where(np.array([not verdicts[at_mm.tobytes()] for at_mm in seen.at_mm], bool))
