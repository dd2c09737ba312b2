"""Tells whether a match is a game that a store already holds, however it was filmed, cut or scored."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby, product
from typing import NamedTuple

from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import PaperEntry, Stroke
from carromcam.scoring.storage.fingerprints import most_alike, pocketed_in
from carromcam.scoring.storage.store import Store

LOGS_READ = 12

SAME_PLACE_MM = 15.0  # About a coin's radius. More forgives a worse camera, and takes more neighbours for each other.
ROSETTE_MM = 100.0  # Coins this near the centre lie alike in every game.
SAME_COINS_SHARE = 0.75  # A hand hides a few.
SAME_POSITIONS = 3  # So many make two games one. A shorter clip needs all that it has.
POSITIONS_TRIED = 40

SAME_STROKES_SHARE = 0.85  # A person and a camera disagree on a few. Unrelated games agree on most misses.
FEWEST_SCORING_STROKES = 10


class _Position(NamedTuple):
    """The board before a stroke, in mm, turned so that the player sits at the bottom."""

    striker: complex
    coins: list[complex]

    def mirrored(self) -> "_Position":
        return _Position(-self.striker.conjugate(), [-coin.conjugate() for coin in self.coins])


def same_game_in(match: MatchLog, store: Store) -> MatchLog | None:
    """Another match of the store that is this game, or a part of it. Removed matches are passed over.

    The match may be in the store itself, and need not be over. Only the `LOGS_READ` likeliest logs are read.
    """
    for match_id in most_alike(match, store, LOGS_READ):
        with suppress(StoreError):  # A damaged match must not hide the others.
            other = store.match(match_id)
            if not other.removed and is_same_game(match.sheet, other.sheet):
                return other
    return None


def is_same_game(one: Sheet, other: Sheet) -> bool:
    """Whether two sheets are of one game.

    It goes by where the pieces lay, if a camera saw both. Otherwise it goes by what was pocketed, which takes a board
    or so.
    """
    if set(_flicks(one)) & set(_flicks(other)):
        return True
    positions = [list(_positions(sheet)) for sheet in (one, other)]
    if not all(positions):
        return any(_pocketed_alike(*sorted(pair, key=len)) for pair in product(_pocketed(one), _pocketed(other)))
    fewer, more = sorted(positions, key=len)
    tried = fewer[:: len(fewer) // POSITIONS_TRIED + 1]
    return any(
        sum(any(_alike(position, it) for it in more) for position in seen) >= min(SAME_POSITIONS, len(tried))
        for seen in (tried, [position.mirrored() for position in tried])
    )


def _flicks(sheet: Sheet) -> Iterator[tuple[object, ...]]:
    """Each flick's times and place. They are equal only when one file is scored twice, which shows even in a break."""
    for row in sheet.stroke_rows:
        if (evidence := evidence_of(row.entry)).from_mm:
            yield row.entry.event.video_s, evidence.rest_s, *evidence.from_mm


def _positions(sheet: Sheet) -> Iterator[_Position]:
    for row in sheet.stroke_rows:
        evidence = evidence_of(row.entry)
        coins = [complex(coin.x_mm, coin.y_mm) for coin in evidence.coins]
        if evidence.from_mm and len(_scattered(coins)) > 1:
            striker = complex(*evidence.from_mm)
            _, turn = max((((striker * it).imag, it) for it in (1, 1j, -1, -1j)), key=lambda pair: pair[0])
            yield _Position(striker * turn, [coin * turn for coin in coins])


def _scattered(coins: Sequence[complex]) -> list[complex]:
    return [coin for coin in coins if abs(coin) > ROSETTE_MM]


def _alike(one: _Position, other: _Position) -> bool:
    if abs(one.striker - other.striker) > SAME_PLACE_MM:
        return False
    found = [
        any(abs(coin - it) <= SAME_PLACE_MM for it in theirs.coins)
        for ours, theirs in ((one, other), (other, one))
        for coin in _scattered(ours.coins)
    ]
    return sum(found) >= SAME_COINS_SHARE * len(found)


def _pocketed(sheet: Sheet) -> Iterator[list[str]]:
    """What each run of strokes pocketed. A paper entry ends a run, as it stands for any number of strokes."""
    for on_paper, rows in groupby(sheet.rows, lambda row: isinstance(row.play, PaperEntry)):
        if not on_paper:
            yield pocketed_in(row.play for row in rows if isinstance(row.play, Stroke))


def _pocketed_alike(fewer: list[str], more: list[str]) -> bool:
    """Whether two games pocketed the same, stroke for stroke.

    They are lined up at their longest common run, so that the rest of a longer game does not count.
    """
    ours, theirs, _ = SequenceMatcher(None, fewer, more, autojunk=False).find_longest_match()
    beside = more[max(theirs - ours, 0) : theirs - ours + len(fewer)]
    runs = SequenceMatcher(None, fewer, beside, autojunk=False).get_matching_blocks()
    agreed = [pieces for start, _, size in runs for pieces in fewer[start : start + size]]
    scoring, agreed_scoring = sum(map(bool, fewer)), sum(map(bool, agreed))
    return len(agreed) >= SAME_STROKES_SHARE * len(fewer) and agreed_scoring >= max(
        FEWEST_SCORING_STROKES, SAME_STROKES_SHARE * scoring
    )
