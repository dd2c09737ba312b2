"""A club's records: every match's result, the roster, the ladders and the practice bests. It needs only a store."""

import threading
import uuid
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from carromcam.scoring.club.drill_rounds import DrillRounds
from carromcam.scoring.club.ladder import Ladder, Standing
from carromcam.scoring.club.players.roster import Roster, RosterChange
from carromcam.scoring.club.practice_bests import PracticeBest, PracticeBests
from carromcam.scoring.club.seasons import Season, season_at
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.log.practice import Round
from carromcam.scoring.log.results import ListedMatch, Order, Result
from carromcam.scoring.storage.club_log import ClubLog
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.storage.result_cache import CachedResult, cache_results, cached_results
from carromcam.scoring.text.names import id_from_name, name_key

RECENT = 6  # As many as a screen shows.
_ROSTER_CHANGE, _SEASONS = TypeAdapter(RosterChange), TypeAdapter(tuple[Season, ...])

# A list of matches: which sort, and whose. With no player's key, everybody's.
_List = tuple[Literal["played", "finished", "removed"], str]


class ClubView(NamedTuple):
    """The club at one moment. `recent` are the last few finished matches, newest first. `bests` are best first.

    The `ladder` is that of the latest `season`, or of all time if there are no seasons.
    """

    recent: tuple[Result, ...] = ()
    ladder: tuple[Standing, ...] = ()
    bests: tuple[PracticeBest, ...] = ()
    season: str | None = None

    def best_of(self, name: str) -> PracticeBest | None:
        return next((best for best in self.bests if name_key(best.name) == name_key(name)), None)


class Club:
    """A club's results, roster, ladders and practice bests, always up to date with the store.

    Safe to use from several threads. It reads every result only once, when it is made. Its `lock` is also that of all
    its tables and tournaments, so one change can span them.
    """

    def __init__(self, store: MatchRecords) -> None:
        self.store, self.log, self.lock = store, ClubLog(store), threading.RLock()
        store.naming = self.roster = Roster(map(_ROSTER_CHANGE.validate_json, self.log.changes("roster")))
        self.seasons = _SEASONS.validate_json(["[]", *self.log.changes("seasons")][-1])
        self._rounds, self._drills = PracticeBests(store), DrillRounds(self.log)
        self._ladders: dict[Season | None, Ladder] = {}  # Each is made when it is first asked for.
        self._logged: dict[Order, Result] = {}
        self._results: dict[Order, Result] = {}  # As they are shown and counted now.
        self._lists: dict[_List, list[Order]] = {}  # Oldest first.
        self._by_ticket: dict[str, set[Order]] = {}
        self._superseded: frozenset[str] = frozenset()
        self._view: ClubView | None = None
        self._position = 0
        self._positions: dict[Order, int] = {}  # Of each match's last change.
        self._changed: set[Order] = set()
        self.version = ""  # It is another whenever the club's pages may show something else.
        self.note_change()
        self._read(store.matches_changed_after(0), cached_results(store))

    def note_change(self) -> None:
        self.version = uuid.uuid4().hex

    def catch_up(self) -> None:
        """Read the matches that have changed. The ladder is left until it is asked for."""
        with self.lock:
            self._read(self.store.matches_changed_after(self._position), {})

    def memory(self) -> ClubView:
        """The club as it stands now."""
        with self.lock:
            self.catch_up()
            if self._view is None:
                recent, bests = self._newest(("finished", ""), 0, RECENT), self._rounds.bests(self.roster).values()
                season = self.seasons[-1] if self.seasons else None
                ladder = self._standings(season)
                self._view = ClubView(tuple(recent), ladder, tuple(bests), season.name if season else None)
            return self._view

    def ladder(self, season: Season | None) -> tuple[Standing, ...]:
        """A season's ladder, or with None that of all time."""
        with self.lock:
            self.catch_up()
            return self._standings(season)

    def results(
        self, player: str = "", *, removed: bool = False, skip: int = 0, most: int | None = None
    ) -> list[Result]:
        """Results, newest first: everybody's unless a player is named. Removed ones are a list of their own."""
        with self.lock:
            self.catch_up()
            return self._newest(("removed" if removed else "played", name_key(player)), skip, most)

    def take_changed(self) -> dict[Order, tuple[Result, int]]:
        """The matches whose logs or names have changed since this was last asked, with their positions."""
        with self.lock:
            self.catch_up()
            changed, self._changed = self._changed, set()
            return {order: (self._results[order], self._positions[order]) for order in changed}

    def rating_changes_of(self, name: str, season: Season | None) -> list[tuple[float, float]]:
        """When each of a player's rated matches began, and what it did to their rating. The earliest is first."""
        with self.lock:
            self.catch_up()
            return self._ladder(season).changes_of(name)

    def result_with(self, ticket: str) -> Result | None:
        """The result so far of the match with this ticket, as of the last `catch_up`."""
        with self.lock:
            found = [self._results[order] for order in sorted(self._by_ticket.get(ticket, ()))]
            return max(found, key=lambda it: (not it.other_version, not it.removed, bool(it.winner)), default=None)

    def players(self) -> list[str]:
        """Everybody, each as their name was last spelt: those who played latest first, and those who never did last."""
        with self.lock:
            bests = self.memory().bests
            latest = {orders[-1] for (sort, key), orders in self._lists.items() if sort == "played" and key}
            names = [name for order in sorted(latest, reverse=True) for name in self._results[order].players]
            roster = self.roster
            drilled = [
                roster.player(it.player_id, it.player).name for it in self._drills.all() if it.player and it.steps
            ]
        spelt: dict[str, str] = {}
        for name in filter(
            None, [*names, *(best.name for best in bests), *(p.name for p in roster.players.values()), *drilled]
        ):
            spelt.setdefault(name_key(name), name)
        return [name for name in spelt.values() if not roster.is_removed(name)]

    def ids_of(self, name: str) -> tuple[str, ...]:
        """The ids that are shown under this name, the roster's own first. A hall's tables may have logged others."""
        with self.lock:
            ids = [self.roster.id_for(name)]
            for order in self._lists.get(("played", name_key(name)), ()):
                logged, shown = self._logged[order], self._results[order]
                number = list(map(name_key, shown.players)).index(name_key(name))
                ids.append([*logged.player_ids[number:], ""][0] or id_from_name(logged.players[number]))
            return tuple(dict.fromkeys(ids))

    def head_to_head(self, name: str) -> dict[str, Counter[str]]:
        with self.lock:
            self.catch_up()
            return self._ladder(None).head_to_head(name)

    def change_roster(self, change: RosterChange, key: str | None = None) -> None:
        with self.lock:
            if change.do != "add" or change.added:
                self.log.add("roster", [_ROSTER_CHANGE.dump_json(change).decode()], key)
                self.store.naming = self.roster = Roster([*self.roster.changes, change])
                self._show_again(self._logged if change.do != "add" else ())

    def keep_seasons(self, seasons: tuple[Season, ...], key: str | None = None) -> None:
        with self.lock:
            self.log.add("seasons", [_SEASONS.dump_json(seasons).decode()], key)
            self.seasons, self._ladders = seasons, {None: self._ladder(None)}
            self._show_again(())

    def supersede(self, tickets: frozenset[str]) -> None:
        """Stop counting the matches with these tickets, as a tournament has others in their places."""
        with self.lock:
            changed, self._superseded = tickets ^ self._superseded, tickets
            self._show_again([order for ticket in changed for order in self._by_ticket.get(ticket, ())])

    def is_superseded(self, ticket: str) -> bool:
        return ticket in self._superseded

    def round(self, round_id: str) -> Round | DrillRound | None:
        return self._drills.get(round_id) or self._rounds.get(round_id)

    def rounds_of(self, name: str) -> list[Round | DrillRound]:
        """Every round of practice and of drills in which this player has played a stroke, the newest first."""
        with self.lock:
            rounds: list[Round | DrillRound] = [*self._rounds.all(), *self._drills.all()]
            played = (it for it in rounds if it.steps and it.player)
            own = (it for it in played if name_key(self.roster.player(it.player_id, it.player).name) == name_key(name))
            return sorted(own, key=lambda it: -it.started_s)

    def keep_round(self, played: Round | DrillRound) -> None:
        with self.lock:
            if isinstance(played, DrillRound):
                self._drills.keep(played)
            else:
                self._rounds.keep(played)
            self._show_again(())

    def finishes(self, most: int) -> tuple[dict[str, PracticeBest], list[str]]:
        """What a hall is sent: each player's best by the id of its finish, and the ids of finishes that were undone."""
        with self.lock:
            return dict(list(self._rounds.bests(self.roster).items())[:most]), self._rounds.taken_back(most)

    def merge_finishes(self, finishes: Iterable[Round], taken_back: Iterable[str]) -> None:
        with self.lock:
            self._rounds.merge(finishes, taken_back)
            self._show_again(())

    def _read(self, changed: list[ListedMatch], cached: dict[str, CachedResult]) -> None:
        news = []
        for match_id, position, order, other_version in changed:
            if (kept := cached.get(match_id)) is None or kept.position != position:
                with suppress(StoreError):  # A damaged match keeps its last result, and hides no other.
                    result = Result.as_logged(self.store.match(match_id), other_version=other_version)
                    kept = CachedResult(position, result)
                    if not _differs_only_in_strokes(self._logged.get(order), result):  # Or each would be a write.
                        news.append(kept)
            if kept:
                self._positions[order] = position
                self._put(order, kept.result)
            self._position = max(self._position, position)
        cache_results(self.store, news)

    def _show_again(self, orders: Iterable[Order]) -> None:
        for order in list(orders):
            self._put(order, self._logged[order])
        self._view = None
        self.note_change()

    def _put(self, order: Order, logged: Result) -> None:
        self._changed.add(order)
        self._logged[order], result, earlier = logged, logged, self._results.get(order)
        names, superseded = self.roster.names(logged.players, logged.player_ids), logged.ticket in self._superseded
        if names != logged.players or superseded:
            result = logged._replace(players=names, superseded=superseded)
        if result == earlier:
            return
        was, now = _lists_of(earlier) if earlier else set(), _lists_of(result)
        for name in was - now:
            del self._lists[name][bisect_left(self._lists[name], order)]
            if not self._lists[name]:
                del self._lists[name]
        for name in now - was:
            insort(self._lists.setdefault(name, []), order)
        self._results[order] = result
        if result.ticket:
            self._by_ticket.setdefault(result.ticket, set()).add(order)
        for season, ladder in self._ladders.items():
            ladder.put(order, result if self._is_in(season, result) else None)
        if ("finished", "") in was | now:
            self._view = None
        if was != now or not _differs_only_in_strokes(earlier, result):
            self.note_change()

    def _ladder(self, season: Season | None) -> Ladder:
        if season not in self._ladders:
            self._ladders[season] = ladder = Ladder()
            for order in self._lists.get(("finished", ""), ()):
                if self._is_in(season, self._results[order]):
                    ladder.put(order, self._results[order])
        return self._ladders[season]

    def _is_in(self, season: Season | None, result: Result) -> bool:
        return season is None or season_at(self.seasons, result.started_s) == season

    def _standings(self, season: Season | None) -> tuple[Standing, ...]:
        return tuple(line for line in self._ladder(season).standings() if not self.roster.is_removed(line.name))

    def _newest(self, name: _List, skip: int, most: int | None) -> list[Result]:
        orders = self._lists.get(name, [])
        end = max(0, len(orders) - skip)
        return [self._results[order] for order in reversed(orders[0 if most is None else max(0, end - most) : end])]


def _differs_only_in_strokes(earlier: Result | None, result: Result) -> bool:
    """Whether play has merely gone on, which no page of the club shows."""
    return earlier is not None and not result.winner and earlier._replace(strokes=result.strokes) == result


def _lists_of(result: Result) -> set[_List]:
    whose = {"", *map(name_key, result.players)}
    if result.removed:
        return {("removed", key) for key in whose}
    lists: set[_List] = {("played", key) for key in whose if result.was_played or result.winner}
    return lists | {("finished", "")} if result.winner and result.counts else lists
