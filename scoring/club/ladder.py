"""Elo ratings and head-to-head records, worked out again only from the earliest match that has changed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from carromcam.scoring.log.results import Order, Result
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import name_key

FIRST_RATING = 1500.0
MOST_AT_STAKE = 32.0  # Elo's K. Higher finds a newcomer's level sooner, and lets one lucky night count for more.


class Standing(NamedTuple):
    """One player's line of the ladder. `change` is what their last match did to `rating`."""

    name: str
    rating: float = FIRST_RATING
    change: float = 0.0
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Ladder:
    """The players' ratings and head-to-head records. Use it from one thread at a time.

    Partners play at their mean rating, and each takes the pair's gain or loss.
    """

    def __init__(self) -> None:
        self._results: list[tuple[Order, Result]] = []  # The rated ones, oldest first.
        self._before: list[list[Standing | None]] = []  # For each that has been counted, its players' lines before.
        self._standings: dict[str, Standing] = {}
        self._records: dict[str, dict[str, Counter[str]]] = {}  # By player, then by opponent.
        self._changes: dict[str, list[tuple[float, float]]] = {}  # By player.

    def put(self, order: Order, result: Result | None) -> None:
        """Add or replace the result of the match that has this place in the order. None removes it."""
        index = bisect_left(self._results, order, key=lambda pair: pair[0])
        was = [pair for pair in self._results[index : index + 1] if pair[0] == order]
        now = [(order, result)] if result and result.rated else []
        if [(it.players, it.winner) for _, it in was] != [(it.players, it.winner) for _, it in now]:
            while len(self._before) > index:
                self._uncount_last()
            self._results[index : index + len(was)] = now

    def standings(self) -> tuple[Standing, ...]:
        """Each player's line, the best first."""
        self._count_the_rest()
        return tuple(sorted(self._standings.values(), key=lambda standing: (-standing.rating, standing.name)))

    def head_to_head(self, name: str) -> dict[str, Counter[str]]:
        """How many matches this player has won, drawn and lost against each opponent, the most met first."""
        self._count_the_rest()
        met = {self._standings[key].name: +it for key, it in self._records.get(name_key(name), {}).items() if +it}
        return dict(sorted(met.items(), key=lambda pair: (-pair[1].total(), pair[0])))

    def changes_of(self, name: str) -> list[tuple[float, float]]:
        """When each of a player's matches began, and what it did to their rating. The earliest is first.

        That need not be the ladder's order: an upload joins the history later than it was scored.
        """
        self._count_the_rest()
        return sorted(self._changes.get(name_key(name), ()))

    def _count_the_rest(self) -> None:
        for _, result in self._results[len(self._before) :]:
            keys = list(map(name_key, result.players))
            self._before.append(before := [self._standings.get(key) for key in keys])
            ratings = [line.rating if line else FIRST_RATING for line in before]
            lead = (sum(ratings[::2]) - sum(ratings[1::2])) / (len(ratings) / 2)
            earned = {"won": 1.0, "drawn": 0.5, "lost": 0.0}[result.outcome(Side.A)]
            gain = MOST_AT_STAKE * (earned - 1 / (1 + 10 ** (-lead / 400)))
            for number, (key, name, earlier) in enumerate(zip(keys, result.players, before, strict=True)):
                line, change = earlier or Standing(name), -gain if number % 2 else gain
                outcome = result.outcome(side_of(number))
                counts = (getattr(line, it) + (it == outcome) for it in ("won", "drawn", "lost"))
                self._standings[key] = Standing(name, line.rating + change, change, *counts)
                self._changes.setdefault(key, []).append((result.started_s, change))
            for record, outcome in self._meetings(result):
                record[outcome] += 1

    def _uncount_last(self) -> None:
        _, result = self._results[len(self._before) - 1]
        for name, line in zip(result.players, self._before.pop(), strict=True):
            self._changes[name_key(name)].pop()
            if line:
                self._standings[name_key(name)] = line
            else:
                self._standings.pop(name_key(name), None)
        for record, outcome in self._meetings(result):
            record[outcome] -= 1

    def _meetings(self, result: Result) -> Iterator[tuple[Counter[str], str]]:
        """Each player's record against each opponent in this match, and how it ended for that player."""
        keys = list(map(name_key, result.players))
        for number, key in enumerate(keys):
            records = self._records.setdefault(key, {})
            for opponent in keys[1 - number % 2 :: 2]:
                yield records.setdefault(opponent, Counter()), result.outcome(side_of(number))
