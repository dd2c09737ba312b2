"""A club's records: every match's result, the ladder and the practice bests. It needs only a store."""

import threading
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from carromcam.scoring.club.ladder import Ladder, Standing
from carromcam.scoring.club.practice_bests import PracticeBest, PracticeBests
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.practice import Round
from carromcam.scoring.log.results import ListedMatch, Order, Result
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.storage.result_cache import CachedResult, cache_results, cached_results
from carromcam.scoring.text.names import name_key

RECENT = 6  # As many as a screen shows.

# A list of matches: which sort, and whose. With no player's key, everybody's.
_List = tuple[Literal["played", "finished", "removed"], str]


class ClubView(NamedTuple):
    """The club at one moment. `recent` are the last few finished matches, newest first. `bests` are best first."""

    recent: tuple[Result, ...] = ()
    ladder: tuple[Standing, ...] = ()
    bests: tuple[PracticeBest, ...] = ()

    def best_of(self, name: str) -> PracticeBest | None:
        return next((best for best in self.bests if name_key(best.name) == name_key(name)), None)


class Club:
    """A club's results, ladder and practice bests, always up to date with the store.

    Safe to use from several threads. It reads every result only once, when it is made.
    """

    def __init__(self, store: MatchRecords) -> None:
        self._store, self._rounds, self._ladder = store, PracticeBests(store), Ladder()
        self._lock = threading.RLock()
        self._results: dict[Order, Result] = {}
        self._lists: dict[_List, list[Order]] = {}  # Oldest first.
        self._view: ClubView | None = None
        self._position = 0
        self._read(store.matches_changed_after(0), cached_results(store))

    def catch_up(self) -> None:
        """Read the matches that have changed. The ladder is left until it is asked for."""
        with self._lock:
            self._read(self._store.matches_changed_after(self._position), {})

    def memory(self) -> ClubView:
        """The club as it stands now."""
        with self._lock:
            self.catch_up()
            if self._view is None:
                recent, bests = self._newest(("finished", ""), 0, RECENT), self._rounds.bests().values()
                self._view = ClubView(tuple(recent), self._ladder.standings(), tuple(bests))
            return self._view

    def results(
        self, player: str = "", *, removed: bool = False, skip: int = 0, most: int | None = None
    ) -> list[Result]:
        """Results, newest first: everybody's unless a player is named. Removed ones are a list of their own."""
        with self._lock:
            self.catch_up()
            return self._newest(("removed" if removed else "played", name_key(player)), skip, most)

    def players(self) -> list[str]:
        """All who have played or have a best, the latest first, each as they last spelt their name."""
        with self._lock:
            bests = self.memory().bests
            latest = {orders[-1] for (sort, key), orders in self._lists.items() if sort == "played" and key}
            names = [name for order in sorted(latest, reverse=True) for name in self._results[order].players]
        spelt: dict[str, str] = {}
        for name in filter(None, [*names, *(best.name for best in bests)]):
            spelt.setdefault(name_key(name), name)
        return list(spelt.values())

    def head_to_head(self, name: str) -> dict[str, Counter[str]]:
        with self._lock:
            self.catch_up()
            return self._ladder.head_to_head(name)

    def round(self, round_id: str) -> Round | None:
        return self._rounds.get(round_id)

    def keep_round(self, played: Round) -> None:
        with self._lock:
            self._view = None
            self._rounds.keep(played)

    def finishes(self, most: int) -> tuple[dict[str, PracticeBest], list[str]]:
        """What a hall is sent: each player's best by the id of its finish, and the ids of finishes that were undone."""
        with self._lock:
            return dict(list(self._rounds.bests().items())[:most]), self._rounds.taken_back(most)

    def merge_finishes(self, finishes: Iterable[Round], taken_back: Iterable[str]) -> None:
        with self._lock:
            self._view = None
            self._rounds.merge(finishes, taken_back)

    def _read(self, changed: list[ListedMatch], cached: dict[str, CachedResult]) -> None:
        news = []
        for match_id, position, order, other_version in changed:
            if (kept := cached.get(match_id)) is None or kept.position != position:
                with suppress(StoreError):  # A damaged match keeps its last result, and hides no other.
                    kept = CachedResult(position, Result.of(self._store.match(match_id), other_version=other_version))
                    news.append(kept)
            if kept:
                self._put(order, kept.result)
            self._position = max(self._position, position)
        cache_results(self._store, news)

    def _put(self, order: Order, result: Result) -> None:
        was, now = _lists_of(self._results[order]) if order in self._results else set(), _lists_of(result)
        for name in was - now:
            del self._lists[name][bisect_left(self._lists[name], order)]
            if not self._lists[name]:
                del self._lists[name]
        for name in now - was:
            insort(self._lists.setdefault(name, []), order)
        self._results[order] = result
        self._ladder.put(order, result)
        if ("finished", "") in was | now:
            self._view = None

    def _newest(self, name: _List, skip: int, most: int | None) -> list[Result]:
        orders = self._lists.get(name, [])
        end = max(0, len(orders) - skip)
        return [self._results[order] for order in reversed(orders[0 if most is None else max(0, end - most) : end])]


def _lists_of(result: Result) -> set[_List]:
    whose = {"", *map(name_key, result.players)}
    if result.removed:
        return {("removed", key) for key in whose}
    lists: set[_List] = {("played", key) for key in whose if result.strokes or result.winner}
    return lists | {("finished", "")} if result.winner and result.counts else lists
