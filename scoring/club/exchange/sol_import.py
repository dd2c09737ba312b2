"""Reads the entry lists in a dump of SoL, the tournament manager."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from carromcam.scoring.club.exchange.listed import MAX_LISTED, Entry, ListError, PlayerList
from carromcam.scoring.club.players.roster import Player
from carromcam.scoring.text.names import clean_name, name_key

TOURNAMENTS_OFFERED = 20
# SoL writes a first letter and seven others for each name of a player who has not agreed to its privacy policy.
_SCRAMBLED = re.compile(r".[a-z2-7]{6}[aiqy] .[a-z2-7]{6}[aiqy]")
_NOT_SOL = "That looks like a file from SoL, but cannot be read: download it from SoL again."


class _SolPlayer(BaseModel):
    """A player in a dump."""

    firstname: str = ""
    lastname: str = ""
    nickname: str = ""
    guid: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")] = ""


class _SolHeader(BaseModel):
    """The first item of a dump."""

    players: Annotated[list[_SolPlayer], Field(max_length=MAX_LISTED)]


class _SolCompetitor(BaseModel):
    """A player or a team, by places in the header's list, from 1."""

    players: Annotated[list[Annotated[int, Field(ge=1)]], Field(max_length=4)]


class _SolTournament(BaseModel):
    """A later item of a dump."""

    description: str = ""
    date: str = ""
    competitors: Annotated[list[_SolCompetitor], Field(max_length=MAX_LISTED)] = []


def read_sol(text: str, *, doubles: bool) -> list[PlayerList]:
    """The entrants of the latest tournaments, the newest first. For singles, every player is the last list."""
    try:
        first, *rest = _items(text)
        players = _players(_SolHeader.model_validate(first).players)
        latest = sorted(rest, key=lambda it: str(it.get("date")), reverse=True)[:TOURNAMENTS_OFFERED]
        teams = {
            f"{each.description}, {each.date}": [[players[n - 1] for n in it.players] for it in each.competitors]
            for each in map(_SolTournament.model_validate, latest)
        }
    except (ValueError, ValidationError, LookupError, AttributeError, RecursionError):
        raise ListError(_NOT_SOL) from None
    if doubles:
        found = {title: listed for title, listed in teams.items() if {len(team) for team in listed} == {2}}
    else:
        found = {title: [[it] for team in listed for it in team] for title, listed in teams.items()}
        found["All its players"] = [[player] for player in players]
    if not (lists := [_as_list(title, listed) for title, listed in found.items() if listed]):
        raise ListError(f"That file from SoL has no {'pairs' if doubles else 'players'}: enter them there first.")
    return lists


def _items(text: str) -> list[Any]:
    import yaml  # Here, as it would slow every other command.

    try:
        # This loader makes only text, lists and mappings, so a player called "No" stays one.
        return list(json.loads(text) if text.lstrip().startswith("[") else yaml.load_all(text, yaml.BaseLoader))
    except yaml.YAMLError:
        raise ListError(_NOT_SOL) from None


def _players(listed: list[_SolPlayer]) -> list[Player]:
    """Namesakes are told apart by their nicknames, or else by a number."""
    parts = [(clean_name(it.firstname), clean_name(it.lastname)) for it in listed]
    players = [Player("", f"{a} {b}".strip()[:80], a, b, it.guid) for it, (a, b) in zip(listed, parts, strict=True)]
    namesakes = Counter(name_key(player.name) for player in players)
    told_apart: dict[str, Player] = {}
    for number, (it, player) in enumerate(zip(listed, players, strict=True), 1):
        name = player.name
        if namesakes[name_key(name)] > 1 and it.nickname:
            name = f"{player.name} ({clean_name(it.nickname)[:15]})"
        if name_key(name) in told_apart:
            name = f"{player.name} (no. {number})"
        told_apart[name_key(name)] = replace(player, name=name)
    return list(told_apart.values())


def _as_list(title: str, teams: list[list[Player]]) -> PlayerList:
    is_masked = any(_SCRAMBLED.fullmatch(player.name) for team in teams for player in team)
    note = "SoL scrambles the names of players who have not agreed to its privacy policy. Rename them on the roster."
    return PlayerList(title, [Entry(tuple(team)) for team in teams], [note] * is_masked)
