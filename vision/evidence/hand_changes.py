"""Finds what hands have done to the coins since the last stroke."""

from dataclasses import dataclass
from math import dist

import numpy as np

from carromcam.scoring.terms import Kind
from carromcam.vision.detection.detections import KINDS, STRIKER
from carromcam.vision.evidence.episode import RestState
from carromcam.vision.results import Piece

MOVED_MM = 8.0  # Less than this is a coin brushed by a sleeve, or the camera's own error.
CLEAR, POSSIBLE = 0.8, 0.1  # Players are told only of a coin that is clearly in one view, and hardly in the other.


@dataclass(frozen=True)
class HandChanges:
    """The coins that hands have added, moved or removed."""

    added: tuple[Piece, ...] = ()
    moved: tuple[Piece, ...] = ()
    removed: tuple[Kind, ...] = ()
    faint: tuple[Piece, ...] = ()  # Perhaps added. That is enough for a coin that was due.


def hand_changes(left: RestState, now: RestState) -> HandChanges:
    """Compare the bed `now` with the bed as the last stroke `left` it."""
    new, moved, removed = _only_in(now, left, CLEAR), [], []
    faint = tuple(piece for piece in _only_in(now, left, POSSIBLE) if piece not in new)
    for coin in _only_in(left, now, CLEAR):
        if alike := [piece for piece in new if piece.kind is coin.kind]:
            moved.append(alike[int(np.argmin([dist(piece.at_mm, coin.at_mm) for piece in alike]))])
            new.remove(moved[-1])
        else:
            removed.append(coin.kind)
    return HandChanges(tuple(new), tuple(moved), tuple(removed), faint)


def _only_in(these: RestState, those: RestState, least: float) -> list[Piece]:
    """The coins with at least this chance in one rest state that have nothing at their place in the other."""
    pieces = []
    for (piece_id, _), (x, y), chances in zip(these.keys, these.at_mm.tolist(), these.chances, strict=True):
        kind = int(chances.argmax())
        # A red centre spot is a faint queen, and must not hide the white coin that is put on it.
        same = (those.chances[:, kind] > POSSIBLE) | (those.chances.sum(axis=1) > 0.5)
        if chances[:STRIKER].max() > least and np.hypot(*(those.at_mm[same] - (x, y)).T).min(initial=99) > MOVED_MM:
            pieces.append(Piece(piece_id, KINDS[kind], (x, y), these.coin_radius_mm))
    return pieces
