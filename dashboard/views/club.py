"""The club as JSON: the ladder, results, a player's record and a match stroke by stroke."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from carromcam.dashboard.views.plays import numbered, play_json
from carromcam.dashboard.views.titles import side_name
from carromcam.scoring.club.club import Club, ClubView
from carromcam.scoring.club.ladder import Standing
from carromcam.scoring.club.players.edits import describe
from carromcam.scoring.club.seasons import season_named
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import Result
from carromcam.scoring.rules.settings import TITLES
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names, name_key

ON_SCREEN = 6
CHANGES_LISTED = 50


def lobby_json(club: ClubView) -> dict[str, Any]:
    """What a screen shows between matches."""
    return {
        "ladder": ladder_json(club.ladder[:ON_SCREEN]),
        "season": club.season,
        "results": list(map(result_json, club.recent)),
        "bests": [best._asdict() for best in club.bests[:ON_SCREEN]],
    }


def ladder_json(ladder: Sequence[Standing]) -> list[dict[str, Any]]:
    return [
        standing._asdict() | {"place": place, "rating": round(standing.rating), "change": round(standing.change)}
        for place, standing in enumerate(ladder, 1)
    ]


def club_json(club: Club, season: str | None = None) -> dict[str, Any]:
    """The club's page. Its ladder is of the latest season, unless one is named; an empty name is all time."""
    view = club.memory()
    if season is not None:
        chosen = season_named(club.seasons, season) if season else None
        view = view._replace(ladder=club.ladder(chosen), season=chosen.name if chosen else None)
    return {
        "ladder": ladder_json(view.ladder),
        "season": view.season,
        "seasons": seasons_json(club),
        "bests": [best._asdict() for best in view.bests],
        "players": club.players(),
        "damaged": bool(club.log.damaged),
    }


def seasons_json(club: Club) -> list[dict[str, Any]]:
    return [asdict(season) for season in reversed(club.seasons)]


def roster_json(club: Club, *, with_changes: bool) -> dict[str, Any]:
    """Everybody by name, and the latest changes that can be undone. Those hold the names of removed players."""
    roster = club.roster
    latest = roster.standing[: -CHANGES_LISTED - 1 : -1] if with_changes else []
    return {
        "players": [{"id": roster.named(name).id, "name": name} for name in sorted(club.players(), key=name_key)],
        "changes": [{"id": it.id, "at_s": it.at_s, "words": describe(it)} for it in latest],
    }


def player_json(club: Club, name: str) -> dict[str, Any]:
    view = club.memory()
    standing = next((line for line in ladder_json(view.ladder) if name_key(line["name"]) == name_key(name)), None)
    best = view.best_of(name)
    return {
        "id": club.roster.named(name).id,
        "name": standing["name"] if standing else name,
        "season": view.season,
        "standing": standing,
        "best": best and best._asdict(),
        "head_to_head": [
            {"name": opponent} | {outcome: record[outcome] for outcome in ("won", "drawn", "lost")}
            for opponent, record in club.head_to_head(name).items()
        ],
    }


def result_json(result: Result) -> dict[str, Any]:
    names = Names(result.players)
    return {
        "id": result.match_id,
        "started_s": result.started_s,
        "players": result.players,
        "doubles": result.doubles,
        "rules": TITLES[result.rules],
        "rules_title": result.rules_title,
        "sides": [
            {"name": side_name(names, side), "score": result.score.of(side), "won": result.winner == side}
            for side in Side
        ],
        "in_games": result.in_games,
        "winner": result.winner,
        "conceded": result.conceded,
        "rated": result.rated,
        "removed": result.removed,
        "other_version": result.other_version,
        "superseded": result.superseded,
        "friendly": result.friendly,
        "table": result.table or None,
    }


def match_json(match: MatchLog, *, other_version: bool = False) -> dict[str, Any]:
    last_event, sheet = match.events[-1].id, match.sheet
    names = Names.of(sheet.set_up)
    plays = [play_json(number, row, names) for number, row in numbered(sheet)]
    result = Result.of(match, other_version=other_version)
    return result_json(result) | {"state": sheet.state.to_json(), "plays": plays, "last_event": last_event}
