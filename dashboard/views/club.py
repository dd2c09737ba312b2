"""The club as JSON: the ladder, results, a player's record and a match stroke by stroke."""

from typing import Any

from carromcam.dashboard.views.plays import numbered, play_json
from carromcam.dashboard.views.titles import side_name
from carromcam.scoring.club.club import Club, ClubView
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import Result
from carromcam.scoring.rules.settings import TITLES
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names, name_key

ON_SCREEN = 6


def lobby_json(club: ClubView) -> dict[str, Any]:
    """What a screen shows between matches."""
    return {
        "ladder": ladder_json(club, ON_SCREEN),
        "results": list(map(result_json, club.recent)),
        "bests": [best._asdict() for best in club.bests[:ON_SCREEN]],
    }


def ladder_json(club: ClubView, most: int | None = None) -> list[dict[str, Any]]:
    return [
        standing._asdict() | {"place": place, "rating": round(standing.rating), "change": round(standing.change)}
        for place, standing in enumerate(club.ladder[:most], 1)
    ]


def club_json(club: Club) -> dict[str, Any]:
    """The club's page. `players` are all who have played, the latest first."""
    view = club.memory()
    return {
        "ladder": ladder_json(view),
        "bests": [best._asdict() for best in view.bests],
        "players": club.players(),
    }


def player_json(club: Club, name: str) -> dict[str, Any]:
    view = club.memory()
    standing = next((line for line in ladder_json(view) if name_key(line["name"]) == name_key(name)), None)
    best = view.best_of(name)
    return {
        "name": standing["name"] if standing else name,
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
        "rated": result.rated,
        "removed": result.removed,
        "other_version": result.other_version,
    }


def match_json(match: MatchLog, *, other_version: bool = False) -> dict[str, Any]:
    last_event, sheet = match.events[-1].id, match.sheet
    names = Names.of(sheet.set_up)
    plays = [play_json(number, row, names) for number, row in numbered(sheet)]
    result = Result.of(match, other_version=other_version)
    return result_json(result) | {"state": sheet.state.to_json(), "plays": plays, "last_event": last_event}
