"""Who a name in a log stands for, and what each player is called now.

A log keeps the names as they were typed, and is never rewritten. A player's id follows from the name that they first
played under, so anybody who has played has one, with no entry here. The roster holds only what a manager has changed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.text.names import id_from_name, name_key


@dataclass(frozen=True)
class Player:
    """A player on the roster. `first`, `last` and `sol_guid` are known only of one who came from a list."""

    id: str
    name: str
    first: str = ""
    last: str = ""
    sol_guid: str = ""
    removed: bool = False


@dataclass(frozen=True)
class RosterChange:
    """One change to the roster, as it is stored.

    All the `player_ids` become one player, called `name`; `were` are their names until then. An undo has a `target`.
    """

    id: str
    do: Literal["add", "rename", "merge", "remove", "undo"]
    at_s: float
    player_ids: tuple[str, ...] = ()
    name: str = ""
    were: tuple[str, ...] = ()
    added: tuple[Player, ...] = ()
    target: str = ""


class Roster:
    """The roster after some changes. It never changes, so any thread may read it."""

    def __init__(self, changes: Iterable[RosterChange] = ()) -> None:
        self.changes = tuple(changes)
        undone = {change.target for change in self.changes}
        self.standing = [it for it in self.changes if it.do != "undo" and it.id not in undone]
        self.players: dict[str, Player] = {}
        self._merged_into: dict[str, str] = {}
        self._ids: dict[str, str] = {}  # By name key.
        for change in self.standing:
            for player in change.added:
                self._add(player)
            if change.player_ids:
                self._join(change)
        self._ids |= {name_key(player.name): player.id for player in self.players.values()}

    def id_for(self, name: str) -> str:
        """The id that is logged with this name now. A name that its player has given up is a new player's."""
        if known := self._ids.get(name_key(name)):
            return known
        unused = (id_from_name(name, namesakes) for namesakes in count())
        return next(it for it in unused if it not in self.players and it not in self._merged_into)

    def main_id(self, player_id: str) -> str:
        """The id that this one has been merged into, or itself."""
        while player_id in self._merged_into:
            player_id = self._merged_into[player_id]
        return player_id

    def player(self, player_id: str, logged_name: str) -> Player:
        """The player who was logged so. An empty id is the one that follows from the name."""
        main_id = self.main_id(player_id or id_from_name(logged_name))
        return self.players.get(main_id) or Player(main_id, logged_name)

    def named(self, name: str) -> Player:
        """The player whom this name stands for if it is typed now."""
        return self.player(self.id_for(name), name)

    def names(self, logged: Sequence[str], player_ids: Sequence[str]) -> tuple[str, ...]:
        """What a match's players are called now."""
        if not self.players:
            return tuple(logged)
        return tuple(name and self.player(its_id, name).name for name, its_id in _with_ids(logged, player_ids))

    def is_removed(self, name: str) -> bool:
        """Whether this is what a removed player is shown as."""
        return name_key(name) in self._ids and self.named(name).removed

    def shown(self, set_up: SetUp) -> SetUp:
        names = self.names(set_up.players, set_up.player_ids)
        return set_up if names == set_up.players else replace(set_up, players=names)

    def to_log(self, set_up: SetUp, earlier: SetUp | None) -> SetUp:
        """The set-up with its players' ids. A player who was in the `earlier` one stays as they were logged."""
        if earlier is None and set_up.player_ids:
            return set_up
        logged = _with_ids(earlier.players, earlier.player_ids) if earlier else []
        kept = {self.player(its_id, name).name: (name, its_id) for name, its_id in logged if name}
        pairs = [kept.get(name) or (name, name and self.id_for(name)) for name in set_up.players]
        main_ids = [self.player(its_id, name).id for name, its_id in pairs if name]
        if twice := next((it for it in main_ids if main_ids.count(it) > 1 and it in self.players), None):
            raise LogError(f"Two of those names are both {quoted(self.players[twice].name)}: change one of them.")
        needs_ids = any(its_id not in {"", id_from_name(name)} for name, its_id in pairs)
        names, ids = tuple(name for name, _ in pairs), tuple(its_id for _, its_id in pairs)
        return replace(set_up, players=names, player_ids=ids if needs_ids else ())

    def _add(self, player: Player) -> None:
        main_id = self.main_id(player.id)
        known = self.players.get(main_id)
        self.players[main_id] = replace(player, id=main_id, name=known.name if known else player.name)

    def _join(self, change: RosterChange) -> None:
        main_id, *others = dict.fromkeys(map(self.main_id, change.player_ids))
        known = [self.players.pop(it) for it in (main_id, *others) if it in self.players]
        self._merged_into |= dict.fromkeys(others, main_id)
        same = next((it for it in known if it.name == change.name), Player(main_id, change.name))
        sol_guid = next((it.sol_guid for it in known if it.sol_guid), "")
        self.players[main_id] = replace(same, id=main_id, sol_guid=sol_guid, removed=change.do == "remove")
        if (plain_id := id_from_name(change.name)) not in self.players:  # A log with no ids may come with this name.
            self._merged_into.setdefault(plain_id, main_id)
        if change.do == "merge":  # It will be typed the other way again.
            self._ids[name_key(change.were[-1])] = change.player_ids[-1]
        elif change.do == "remove":
            self._ids = {key: its_id for key, its_id in self._ids.items() if self.main_id(its_id) != main_id}


def _with_ids(names: Sequence[str], player_ids: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, player_ids[number] if number < len(player_ids) else "") for number, name in enumerate(names)]
