"""Finds the stored matches that are most like a given one, without reading their logs.

A match's fingerprint is a set of hashes, each of a short run of strokes: of what they pocketed, and of the waits
between them. A copy that is cut, encoded again or filmed by another camera keeps most of them. Fingerprints are kept in
a file beside the store, which is only a cache: it is made again if it is missing, damaged, or of another store.
"""

import heapq
import json
import sqlite3
import threading
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import pairwise, product

from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.codec import action_from_json
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.storage.store import LogMark, Store
from carromcam.scoring.terms import Flag

FILE_NAME = "fingerprints-1.sqlite3"  # Raise the number with any change to the hashes.
TIMED_RUN, UNTIMED_RUN = 4, 12  # Strokes. Shorter finds shorter clips, and more games that only look alike.
WAIT_STEP_S = 0.5
WAIT_DOUBT_S = 0.15  # How far two videos may differ on the time between two flicks.

_Timed = tuple[float | None, Stroke]
_LOCK = threading.Lock()
_TABLES = """
    CREATE TABLE IF NOT EXISTS fingerprints (
        match_id TEXT PRIMARY KEY, position INTEGER NOT NULL, event_id TEXT NOT NULL, hashes BLOB NOT NULL
    );
    CREATE INDEX IF NOT EXISTS latest ON fingerprints (position);
"""


def most_alike(match: MatchLog, store: Store, most: int) -> list[str]:
    """The ids of up to `most` other matches, the most alike first, and then the latest."""
    strokes = [(event.video_s, event.action) for event in match.events if isinstance(event.action, Stroke)]
    wanted, path = set(_hashes(strokes, 1, WAIT_DOUBT_S)), store.path.with_name(FILE_NAME)

    def search(place: str) -> list[str]:
        with closing(sqlite3.connect(place)) as cache:
            _bring_up_to_date(cache, store)
            rows = cache.execute("SELECT hashes, position, match_id FROM fingerprints WHERE match_id != ?", (match.id,))
            ranked = ((len(wanted.intersection(array("I", hashes))), at, match_id) for hashes, at, match_id in rows)
            return [match_id for _, _, match_id in heapq.nlargest(most, ranked)]

    with _LOCK:
        try:
            return search(str(path))
        except (sqlite3.Error, TypeError, ValueError):
            with suppress(OSError):
                path.unlink()
            return search(":memory:")  # The disk may be full.


def pocketed_in(strokes: Iterable[Stroke]) -> list[str]:
    """What each stroke pocketed, as a person would enter it: sorted, and with no short stroke or try at the break."""
    idle = {Flag.SHORT, Flag.NO_CONTACT}
    return [_pieces(stroke) for stroke in strokes if stroke.pocketed or not stroke.flags & idle]


def _pieces(stroke: Stroke) -> str:
    return " ".join(sorted(stroke.pocketed))


def _bring_up_to_date(cache: sqlite3.Connection, store: Store) -> None:
    cache.executescript(_TABLES)
    last = cache.execute("SELECT position, event_id FROM fingerprints ORDER BY position DESC LIMIT 1").fetchone()
    with cache:
        if last and LogMark(*last) not in store.marks(last[0]):  # The store was restored from a backup.
            cache.execute("DELETE FROM fingerprints")
            last = None
        # The plus keeps SQLite from walking the whole index of matches.
        changed = "SELECT match_id, max(position), id FROM events WHERE position > ? GROUP BY +match_id"
        for match_id, position, event_id in store.run(changed, (last[0] if last else 0,)):
            # Every second run is enough, as all of the other match's runs are looked for.
            hashes = array("I", _hashes(_stored_strokes(store, match_id), 2, 0.0)).tobytes()
            row = (match_id, position, event_id, hashes)
            cache.execute("INSERT OR REPLACE INTO fingerprints VALUES (?, ?, ?, ?)", row)


def _stored_strokes(store: Store, match_id: str) -> list[_Timed]:
    """A match's strokes as they were first entered. Reading their evidence and scoring them would take far longer."""
    with suppress(StoreError, TypeError, ValueError):  # A damaged match must not hide the others.
        rows = store.run("SELECT video_s, action FROM events WHERE match_id = ? ORDER BY sequence", (match_id,))
        return [(video_s, stroke) for video_s, text in rows if (stroke := _stroke_in(text))]
    return []


@lru_cache(maxsize=4096)  # Most strokes are one of a few.
def _stroke_in(text: str) -> Stroke | None:
    action = action_from_json(json.loads(text))
    return action if isinstance(action, Stroke) else None


def _hashes(strokes: Sequence[_Timed], step: int, doubt_s: float) -> Iterator[int]:
    """Hashes of the runs that start at every `step`th stroke. A wait within `doubt_s` of two steps counts as both."""
    pocketed = pocketed_in(stroke for _, stroke in strokes)
    for start in range(0, len(pocketed) - UNTIMED_RUN + 1, step):
        if any(run := pocketed[start : start + UNTIMED_RUN]):
            yield _hash(run)
    times_s = [time_s for time_s, _ in strokes if time_s is not None]
    pieces = [_pieces(stroke) for time_s, stroke in strokes if time_s is not None]
    waits = [
        {str(round((later_s - time_s + error_s) / WAIT_STEP_S)) for error_s in {-doubt_s, doubt_s}}
        for time_s, later_s in pairwise(times_s)
    ]
    for start in range(0, len(times_s) - TIMED_RUN + 1, step):
        for steps in product(*waits[start : start + TIMED_RUN - 1]):
            yield _hash([*pieces[start : start + TIMED_RUN], *steps])
    if times_s:  # All that a very short video has.
        yield _hash([str(times_s[0]), pieces[0]])


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(",".join(words).encode())
