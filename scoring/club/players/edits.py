"""What a manager may do to the roster. Each function checks the wish, and returns the change to save."""

import time
import uuid
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from carromcam.scoring.club.club import Club
from carromcam.scoring.club.players.roster import Player, RosterChange
from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.text.names import clean_name, name_key
from carromcam.scoring.text.wording import counted

MAX_PLAYERS = 20_000


def add(club: Club, listed: Iterable[Player]) -> tuple[RosterChange, list[Player]]:
    """Put these players on the roster, and return them as it will have them. Their `id` is ignored.

    Somebody who is there already is known by their SoL guid, or else by name.
    """
    roster, found, added = club.roster, list[Player](), dict[str, Player]()
    by_guid = {it.sol_guid: it for it in roster.players.values() if it.sol_guid and not it.removed}
    spelt = {name_key(name): name for name in club.players()}
    for player in listed:
        known = by_guid.get(player.sol_guid) or roster.named(spelt.get(name_key(player.name), player.name))
        known = added.get(known.id, known)
        if player.sol_guid and known.sol_guid not in {"", player.sol_guid}:
            raise LogError(f"The roster has another {quoted(known.name)} from SoL: rename that one, and try again.")
        parts = player if (player.first or player.last) and name_key(player.name) == name_key(known.name) else known
        found.append(replace(known, first=parts.first, last=parts.last, sol_guid=known.sol_guid or player.sol_guid))
        if found[-1] != roster.players.get(known.id):
            added[known.id] = found[-1]
    if len(roster.players.keys() | added.keys()) > MAX_PLAYERS:
        raise LogError(f"A roster has at most {MAX_PLAYERS:,} players: import a shorter list.")
    return _change("add", added=tuple(added.values())), found


def rename(club: Club, player_id: str, typed: str) -> RosterChange:
    was, name = name_of(club, player_id), clean_name(typed)
    if not name:
        raise LogError("Give the player's new name.")
    is_taken = name_key(name) in map(name_key, club.players()) or club.roster.is_removed(name)
    if is_taken and name_key(name) != name_key(was):
        raise LogError(f"Another player is called {quoted(name)}: merge the two if they are one, or add an initial.")
    return _change("rename", player_ids=club.ids_of(was), name=name, were=(was,))


def merge(club: Club, player_id: str, into_id: str) -> RosterChange:
    """Make two players one, under the name of the second."""
    other, name = name_of(club, player_id), name_of(club, into_id)
    if other == name:
        raise LogError("Choose two different players to merge.")
    if any(name_key(name) in map(name_key, result.players) for result in club.results(other)):
        raise LogError(
            f"{quoted(other)} and {quoted(name)} were in one match, so they are two people. "
            "If that is wrong, correct that match's names or remove it first."
        )
    player_ids = (*club.ids_of(name), *reversed(club.ids_of(other)))
    return _change("merge", player_ids=player_ids, name=name, were=(name, other))


def remove(club: Club, player_id: str) -> RosterChange:
    """Take a player's name off every list and match. Their matches stay, so nobody else's rating changes."""
    was, number = name_of(club, player_id), sum(it.do == "remove" for it in club.roster.changes) + 1
    return _change("remove", player_ids=club.ids_of(was), name=f"Former player {number}", were=(was,))


def undo(club: Club, change_id: str) -> RosterChange:
    roster = club.roster
    if (target := next((it for it in roster.standing if it.id == change_id), None)) is None:
        raise LogError("That change has been undone already, or was never made: look at the list again.")
    touched = {roster.main_id(it) for it in (*target.player_ids, *(player.id for player in target.added))}
    for later in roster.standing[roster.standing.index(target) + 1 :]:
        if touched & set(map(roster.main_id, later.player_ids)):
            raise LogError(f"A later change is about the same player. Undo that first: {describe(later)}")
    if target.do in {"rename", "remove"}:
        others = {name_key(name) for name in club.players() if name != target.name}
        if name_key(was := target.were[0]) in others:
            raise LogError(f"Another player is called {quoted(was)} by now: rename or merge that one first.")
    return _change("undo", target=change_id)


def describe(change: RosterChange) -> str:
    if change.do == "add":
        return f"Added {change.added[0].name if len(change.added) == 1 else counted(len(change.added), 'player')}."
    if change.do == "remove":
        return f"Removed {change.were[0]}."
    was = change.were[-1]
    return f"Renamed {was} to {change.name}." if change.do == "rename" else f"Merged {was} into {change.name}."


def name_of(club: Club, player_id: str) -> str:
    for name in club.players():
        if club.roster.named(name).id == player_id:
            return name
    raise LogError(f"There is no player with the id {quoted(player_id)}: look at the roster again.")


def _change(do: Literal["add", "rename", "merge", "remove", "undo"], **fields: Any) -> RosterChange:
    return RosterChange(uuid.uuid4().hex, do, time.time(), **fields)
