"""Writes a finished tournament as a dump that SoL, the tournament manager, loads."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from carromcam.scoring.club.players.roster import Player, Roster
from carromcam.scoring.club.tournament import (
    Fixture,
    MatchOutcomes,
    Tournament,
    TournamentError,
    TournamentRound,
    fixture_status,
    group_title,
)
from carromcam.scoring.club.tournament.ranking import standings_by_seed
from carromcam.scoring.club.tournament.scores import full_score
from carromcam.scoring.text.names import name_key

SOL_TEXT_CHARACTERS = 50
_LONG_AGO = "2000-01-01T00:00:00"  # SoL keeps its own record of a player, unless ours is newer.


def sol_dump(tournament: Tournament, outcomes: MatchOutcomes, roster: Roster) -> str:
    """The Swiss, each group and the knock-out are a tournament each, as SoL has only one system in a tournament."""
    if not tournament.finished:
        raise TournamentError("SoL takes a tournament only once, and never updates it: finish it first.")
    doubles, entered = tournament.plan.doubles, [p for it in tournament.seeds for p in tournament.entrants[it].players]
    places = {player.id: place for place, player in enumerate(entered, 1)}
    championship = f"carromcam {'doubles' if doubles else 'singles'}"
    header = {
        "users": [],
        "clubs": [{"description": "carromcam"}],
        "championships": [{"description": championship, "club": 1, "playersperteam": 1 + doubles}],
        "players": list(_sol_players([roster.player(it.id, it.name) for it in entered])),
    }
    stages = [_stage(tournament, outcomes, places, *stage) for stage in _stages(tournament)]
    return json.dumps([header, *stages], ensure_ascii=False, indent=1)


def _sol_players(players: Sequence[Player]) -> Iterator[dict[str, str]]:
    seen = Counter[str]()
    for player in players:
        first, _, last = player.name.rpartition(" ") if " " in player.name else (player.name, "", "")
        first, last = (player.first, player.last) if player.first else (first, last)
        first, last = first[:SOL_TEXT_CHARACTERS].strip(), last[:SOL_TEXT_CHARACTERS].strip()
        seen[key := name_key(f"{first} {last}")] += 1
        # With no guid SoL goes by the name, and finds the player whom it has already.
        known = {"guid": player.sol_guid, "modified": _LONG_AGO} if player.sol_guid else {}
        yield {"firstname": first, "lastname": last} | known | ({"nickname": str(seen[key])} if seen[key] > 1 else {})


def _stages(tournament: Tournament) -> Iterator[tuple[str, str, Sequence[TournamentRound], Sequence[str]]]:
    """Each stage's title, system, rounds and entrants."""
    league, knock_out = tournament.league_rounds, tournament.knock_out_rounds
    for number, group in enumerate(tournament.groups):
        yield group_title(number) if len(tournament.groups) > 1 else "", "roundrobin", league, group
    if league and not tournament.groups:
        yield "", "swiss", league, tournament.seeds
    if knock_out:
        yield "Knock-out" if league else "", "knockout", knock_out, knock_out[0].seeds


def _stage(
    tournament: Tournament,
    outcomes: MatchOutcomes,
    places: dict[str, int],
    title: str,
    system: str,
    rounds: Sequence[TournamentRound],
    entrant_ids: Sequence[str],
) -> dict[str, Any]:
    plan, suffix = tournament.plan, title and f", {title}"
    number_of = {entrant_id: number for number, entrant_id in enumerate(entrant_ids, 1)}
    competitors = [
        {
            "players": [places[player.id] for player in tournament.entrants[line.entrant_id].players],
            "position": number_of[line.entrant_id],
            "points": line.points,
            "bucholz": line.buchholz,
            "netscore": line.net,
            "totscore": line.total,
            "retired": line.entrant_id in tournament.withdrawn,
        }
        for line in standings_by_seed(tournament, outcomes, rounds, entrant_ids)
    ]
    matches, met = list[dict[str, Any]](), set[tuple[int, int | None]]()
    for turn, each in enumerate(rounds, 1):
        for board, fixture in enumerate((it for it in each.fixtures if it.one in number_of), 1):
            if (match := _match(tournament, outcomes, fixture, number_of, met)) is not None:
                matches.append({"turn": turn, "board": board} | match)
    turns = max((match["turn"] for match in matches), default=0)
    return {
        "description": plan.name[: SOL_TEXT_CHARACTERS - len(suffix)].strip() + suffix,
        "date": plan.date.isoformat(),
        "championship": 1,
        "system": system,
        "couplings": {"swiss": "serial", "roundrobin": "circle", "knockout": "seeds"}[system],
        "duration": plan.countdown_minutes,
        "prealarm": plan.warning_minutes,
        "phantomscore": full_score(plan.rules),
        "currentturn": turns,
        "rankedturn": turns,
        "competitors": competitors,
        "matches": matches,
    }


def _match(
    tournament: Tournament,
    outcomes: MatchOutcomes,
    fixture: Fixture,
    number_of: dict[str, int],
    met: set[tuple[int, int | None]],
) -> dict[str, Any] | None:
    """None if nobody turned up, for which SoL has no score. It takes a second meeting only the other way round."""
    if not any(score := fixture_status(tournament, outcomes, fixture).score or ()):
        return None
    one, two = number_of[fixture.one], number_of.get(fixture.two or "")
    if two is not None and (one, two) in met:
        one, two, score = two, one, score[::-1]
        if (one, two) in met:
            raise TournamentError(f"{tournament.describe(fixture)} was played three times, which SoL cannot hold.")
    met.add((one, two))
    return {"competitor1": one, "competitor2": two} | dict(zip(("score1", "score2"), score, strict=True))
