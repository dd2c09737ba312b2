"""Adds up each player's counts, and the club's, over any span of dates.

The sums of each month and each day are kept, so a span costs the same however many matches it holds.
"""

import json
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from carromcam.scoring.analysis.match_counts import PlayerCounts, match_counts
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.seasons import Season, season_at
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.results import Order, Result
from carromcam.scoring.storage.counts_cache import Cached, cache_counts, cached_counts
from carromcam.scoring.text.names import name_key

PATIENCE_S = 1.5  # How long one question may spend on reading matches that have never been counted.
EVERYBODY = None


class Span(NamedTuple):
    """Days, with both ends. A `season` may begin and end within a day. Without one, the ratings are of all time."""

    first: date = date.min
    last: date = date.max
    season: Season | None = None


class CountedMatch(NamedTuple):
    """A match with its counts, which are kept as JSON because that takes a tenth of the memory."""

    result: Result
    day: date
    text: str

    def of(self, key: str | None) -> list[PlayerCounts]:
        """The counts of the player with this key, or of everybody."""
        players = [PlayerCounts(Counter(counts), examples) for counts, examples in json.loads(self.text)]
        named = zip(self.result.players, players, strict=False)
        return players if key is EVERYBODY else [it for name, it in named if name_key(name) == key]


class SeasonCounts:
    """The counts of a club's matches. Hold `lock` around `catch_up` and the questions that follow it."""

    def __init__(self, club: Club) -> None:
        self._club, self.lock = club, threading.Lock()
        self._cached: dict[str, Cached] | None = None
        self._waiting: dict[Order, tuple[Result, int]] = {}
        self._matches: dict[Order, CountedMatch] = {}
        self._days: dict[str | None, dict[date, set[Order]]] = defaultdict(dict)  # By player's key.
        self._sums: dict[tuple[str | None, date, bool], Counter[str]] = {}  # Of a day, or of the month that it begins.

    def catch_up(self) -> int:
        """Count the matches that have changed. Returns how many there has not yet been time for."""
        if self._cached is None:
            self._cached = cached_counts(self._club.store.path)
        self._waiting |= self._club.take_changed()
        news, until_s = {}, time.monotonic() + PATIENCE_S
        for order, (result, position) in sorted(self._waiting.items(), reverse=True):
            self._put(order, None)
            if result.counts and result.was_played:
                if self._cached.get(result.match_id, (None,))[0] != position:
                    if time.monotonic() > until_s:
                        continue
                    self._cached[result.match_id] = position, "[]"
                    with suppress(StoreError):  # A damaged match hides no other, and is tried again after a restart.
                        self._cached[result.match_id] = news[result.match_id] = position, self._counted(result)
                day = datetime.fromtimestamp(result.started_s).astimezone().date()
                self._put(order, CountedMatch(result, day, self._cached[result.match_id][1]))
            del self._waiting[order]
        if news:
            cache_counts(self._club.store.path, news)
        return len(self._waiting)

    def days(self, key: str | None, span: Span) -> list[date]:
        """The days of this span on which a player, or anybody, played. They are in order."""
        days = (day for day in self._days.get(key, ()) if span.first <= day <= span.last)
        return sorted(day for day in days if not _may_cut(span, day) or self._on(key, day, span))

    def by_month(self, key: str | None, span: Span) -> dict[date, Counter[str]]:
        """The span's counts in each month that has any, by that month's first day. Do not change them."""
        months: dict[date, list[date]] = defaultdict(list)
        for day in self.days(key, span):
            months[day.replace(day=1)].append(day)
        sums, ends = {}, {span.first.replace(day=1), span.last.replace(day=1)}
        for month, days in months.items():
            if month in ends:
                sums[month] = total([self.on_day(key, day, span) for day in days])
            else:
                if (key, month, True) not in self._sums:
                    self._sums[key, month, True] = total([self._day_sum(key, day, span) for day in days])
                sums[month] = self._sums[key, month, True]
        return sums

    def on_day(self, key: str | None, day: date, span: Span) -> Counter[str]:
        if _may_cut(span, day):
            return self._day_sum(key, day, span)
        if (key, day, False) not in self._sums:
            self._sums[key, day, False] = self._day_sum(key, day, span)
        return self._sums[key, day, False]

    def matches(self, key: str, span: Span) -> Iterator[CountedMatch]:
        """A player's matches, the newest first."""
        for day in reversed(self.days(key, span)):
            yield from self._on(key, day, span)

    def _on(self, key: str | None, day: date, span: Span) -> list[CountedMatch]:
        found = (self._matches[order] for order in sorted(self._days[key].get(day, ()), reverse=True))
        return [it for it in found if span.season in {None, season_at(self._club.seasons, it.result.started_s)}]

    def _day_sum(self, key: str | None, day: date, span: Span) -> Counter[str]:
        return total([it.counts for match in self._on(key, day, span) for it in match.of(key)])

    def _counted(self, result: Result) -> str:
        return json.dumps(match_counts(self._club.store.match(result.match_id).sheet), separators=(",", ":"))

    def _put(self, order: Order, match: CountedMatch | None) -> None:
        """Add a match, or with None take out the one in this place."""
        if (touched := match or self._matches.pop(order, None)) is None:
            return
        self._matches |= {order: match} if match else {}
        for key in {EVERYBODY, *(name_key(name) for name in touched.result.players if name)}:
            orders = self._days[key].setdefault(touched.day, set())
            (orders.add if match else orders.discard)(order)
            if not orders:
                del self._days[key][touched.day]
            self._sums.pop((key, touched.day, False), None)
            self._sums.pop((key, touched.day.replace(day=1), True), None)


def _may_cut(span: Span, day: date) -> bool:
    return span.season is not None and day in {span.first, span.last}


def total(counts: list[Counter[str]]) -> Counter[str]:
    summed: Counter[str] = Counter()
    for each in counts:
        summed.update(each)
    return summed
