"""What hands have done to the coins since the last stroke."""

from dataclasses import dataclass
from math import hypot

from scoring.words import Kind
from vision.census import Coin
from vision.cover import Cover
from vision.photo import Piece
from vision.sightings import KINDS
from vision.track import Track

MOVED_MM = 8.0  # Less than this is a coin brushed by a sleeve, or the camera's own error.


@dataclass(frozen=True)
class Handwork:
    added: tuple[Piece, ...] = ()
    moved: tuple[Piece, ...] = ()
    removed: tuple[Kind, ...] = ()


def piece_of(track: Track) -> Piece:
    x, y = track.at_mm.tolist()
    return Piece(track.id, KINDS[track.kind], (x, y), track.radius_mm)


def handwork(settled: list[Coin], tracks: list[Track], cover: Cover) -> Handwork:
    """`settled` are the coins as the stroke left them. Whatever a hand is still on is not judged yet."""
    coins = [track for track in tracks if track.confirmed and not track.is_striker]

    def apart(coin: Coin, track: Track) -> float:
        return hypot(*(coin.at_mm - track.at_mm))

    new = [t for t in coins if t.visible and t.still and not t.touched and all(apart(c, t) > MOVED_MM for c in settled)]
    vacated = [c for c in settled if cover.clearance_mm(c.at_mm) > 30 and all(apart(c, t) > MOVED_MM for t in coins)]
    moved, removed = [], []
    for coin in vacated:
        alike = [(apart(coin, track), track) for track in new if track.kind == coin.track.kind]
        if alike:
            moved.append(min(alike, key=lambda pair: pair[0])[1])
            new.remove(moved[-1])
        else:
            removed.append(KINDS[coin.track.kind])
    return Handwork(tuple(map(piece_of, new)), tuple(map(piece_of, moved)), tuple(removed))
