"""The tables that one computer scores. They share a store and a club."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from carromcam.scoring.club.club import Club
from carromcam.scoring.club.desk import Desk, DeskView
from carromcam.scoring.club.director import Director, TableUse
from carromcam.scoring.club.pub_queue import PubQueue
from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.progress import is_under_way
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.storage.store import Store
from carromcam.scoring.text.names import clean_name, name_key

MAX_TABLES = 64


@dataclass(frozen=True)
class TableEntry:
    """A table as it is remembered. One with no `name` has a usual one. A closed one keeps its number and match."""

    number: int
    name: str = ""
    is_open: bool = True


def table_use(name: str, view: DeskView) -> TableUse:
    """A table whose match has just ended is free, though its booking has yet to be taken back."""
    return TableUse(name, view.is_free, () if view.is_free or view.practice else view.sheet.set_up.players)


class Venue:
    """The tables of one `live`, each with a desk. Safe to use from several threads.

    The first table is always open. `desks` is replaced whole when a table opens or closes.
    """

    def __init__(self, store: Store) -> None:
        self.store, self.club = store, Club(store)
        self.queue, self.director = PubQueue(store, self.club), Director(self.club)
        self._booked: dict[int, str] = {}  # By table: the ticket that it has from this computer, and not from a hall.
        self.desks: dict[int, Desk] = {}
        self._entries = {it["number"]: TableEntry(**it) for it in json.loads(store.recall("tables") or "[]")}
        self._entries.setdefault(1, TableEntry(1))
        self._asked: tuple[Rules | None, bool | None] | None = None
        self._listeners: list[Callable[[], None]] = []
        self._version = ""
        self._open_desks()

    @property
    def first(self) -> Desk:
        return self.desks[1]

    def on_news(self, listener: Callable[[], None]) -> None:
        """Call this whenever the club's version has become another."""
        self._listeners.append(listener)

    def name_of(self, number: int) -> str:
        return self._entries[number].name or self._usual_name(number)

    def desk_called(self, name: str) -> Desk | None:
        """The open table with this number, or else this name."""
        key, desks = name_key(clean_name(name)), self.desks.items()
        numbered = next((desk for number, desk in desks if key == str(number)), None)
        return numbered or next((desk for number, desk in desks if key == name_key(self.name_of(number))), None)

    def desk_with(self, match: MatchLog) -> Desk | None:
        """The table that this match is on, or else has just left."""
        desks = [desk for desk in self.desks.values() if desk.is_recent(match)]
        return max(desks, key=lambda desk: desk.match is match, default=None)

    def ask_for(self, rules: Rules | None, doubles: bool | None) -> list[Desk]:
        """As `Desk.ask_for`, for every table and those added later. Returns those whose match was taken off."""
        with self.club.lock:
            self._asked = rules, doubles
            cleared = [desk for desk in self.desks.values() if desk.ask_for(rules, doubles)]
            self._refresh()
            return cleared

    def keep_house_rules(self, rules: Rules) -> None:
        with self.club.lock:
            self._asked = self._asked and (None, self._asked[1])
            for desk in self.desks.values():
                desk.next_match.keep_house_rules(rules)
            self._refresh()

    def set_number_of_tables(self, wanted: int) -> None:
        """Open or close tables until there are so many. The last ones close first, and their matches are kept."""
        with self.club.lock:
            while len(self.desks) < wanted:
                self.add_table("")
            for number in list(self.desks)[wanted:]:
                self._close(self.desks[number])

    def add_table(self, typed: str) -> Desk:
        with self.club.lock:
            if len(self.desks) >= MAX_TABLES:
                raise LogError(f"One computer scores at most {MAX_TABLES} tables: join several with a hall.")
            number = min(set(range(1, MAX_TABLES + 1)) - self.desks.keys())
            name = self._new_name(number, typed or self._entries.get(number, TableEntry(number)).name)
            self._keep(TableEntry(number, name))
            return self.desks[number]

    def rename_table(self, desk: Desk, typed: str) -> None:
        with self.club.lock:
            if (name := self._new_name(desk.number, typed)) != self._entries[desk.number].name:
                named_after = [it for n, it in self.desks.items() if desk.number == 1 and not self._entries[n].name]
                if booked := next((it for it in (desk, *named_after) if it.booking), None):
                    where = "That table" if booked is desk else f"{booked.shown_name}, whose name would change too,"
                    raise LogError(f"{where} has a tournament's match: rename it when the match is over.")
                before = {number: self.name_of(number) for number in self.desks}
                self._keep(TableEntry(desk.number, name))
                self.director.rename_tables({old: self.name_of(number) for number, old in before.items()})

    def close_table(self, desk: Desk) -> None:
        with self.club.lock:
            if desk.number == 1:
                raise LogError("The first table cannot be removed: rename it, or remove another.")
            if desk.booking or (not desk.is_free and is_under_way(desk.view.sheet.state)):
                raise LogError("That table has a match in play: finish it, or move it to another table.")
            self._close(desk)

    def _close(self, desk: Desk) -> None:
        self.queue.put_back(desk)
        self._keep(replace(self._entries[desk.number], is_open=False))

    def follow(self) -> None:
        """Call this often. It sends matches to free tables, and has every table show what was changed elsewhere."""
        with self.club.lock:
            self.club.catch_up()
            self._follow_director()
            self.queue.follow(list(self.desks.values()))
            self.club.catch_up()
            if self._version == self.club.version:
                self._refresh(only_stale=True)
                return
            version = self.club.version
            self._refresh()
            for listener in self._listeners:
                listener()
            self._version = version

    def _follow_director(self) -> None:
        uses = {number: table_use(self.name_of(number), desk.view) for number, desk in self.desks.items()}
        bookings = self.director.follow(list(uses.values()))
        for number, desk in self.desks.items():
            booking, had = bookings.get(uses[number].name), self._booked.pop(number, None)
            if booking != desk.booking and (booking or had):
                with desk.changing():
                    if had and had != (booking and booking.ticket):
                        desk.cancel_booking(had)
                    if booking:
                        desk.book(booking)
            if booking:
                self._booked[number] = booking.ticket

    def _all_desks(self) -> list[Desk]:
        return list(self.desks.values())

    def _refresh(self, *, only_stale: bool = False) -> None:
        for desk in self.desks.values():
            if not only_stale or desk.is_stale:
                desk.refresh()

    def _new_name(self, number: int, typed: str) -> str:
        name = clean_name(typed)
        others = {name_key(self.name_of(other)) for other in self.desks if other != number}
        if name_key(shown := name or self._usual_name(number)) in others:
            raise LogError(f"Another table is called {quoted(shown)}: choose another name.")
        return name

    def _usual_name(self, number: int) -> str:
        """The first table's name counted on, so that the tables after "Bar" and "Table 5" are "Bar 2" and "Table 6"."""
        first = re.fullmatch(r"(.*?) ?([0-9]{0,4})", self._entries[1].name if number > 1 else "")
        stem, start = (first[1], first[2]) if first else ("", "")
        return f"{stem[:90] or 'Table'} {int(start or 1) + number - 1}"

    def _keep(self, entry: TableEntry) -> None:
        entries = dict(sorted((self._entries | {entry.number: entry}).items()))
        self.store.keep("tables", json.dumps(list(map(asdict, entries.values()))))
        self._entries = entries
        self._open_desks()
        self.club.note_change()

    def _open_desks(self) -> None:
        numbers = [number for number, entry in self._entries.items() if entry.is_open]
        self.desks = {number: desk for number, desk in self.desks.items() if number in numbers}
        for number in sorted(set(numbers) - self.desks.keys()):
            desk = Desk(self.store, self.club, number, self._all_desks)
            if self._asked:
                desk.ask_for(*self._asked)
            self.desks = dict(sorted((self.desks | {number: desk}).items()))
        for number, desk in self.desks.items():
            desk.shown_name = self.name_of(number) if len(numbers) > 1 else self._entries[number].name
        self._refresh()
