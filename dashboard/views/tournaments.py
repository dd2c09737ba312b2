"""A tournament as JSON: its entrants, who plays where, the standings and the bracket."""

from typing import Any

from carromcam.scoring.club.director import Director
from carromcam.scoring.club.tournament import (
    BracketPlace,
    Fixture,
    OutdatedPairing,
    Tournament,
    bracket,
    champion,
    fixture_status,
    group_title,
    has_begun,
    next_round_title,
    outdated_pairings,
    standings,
    unsettled,
)

_PLAN_FIELDS = (
    *("name", "doubles", "system", "groups", "swiss_rounds", "knock_out_size", "seeding"),
    *("countdown_minutes", "warning_minutes", "tables", "on_paper"),
)


def summary_json(tournament_id: str, tournament: Tournament, director: Director) -> dict[str, Any]:
    """`state` is "entries", "playing", "resting", "finished" or "deleted"."""
    plan, state = tournament.plan, "playing" if tournament.rounds else "entries"
    if tournament.deleted or tournament.finished:
        state = "deleted" if tournament.deleted else "finished"
    elif tournament.rounds and tournament_id not in director.running():
        state = "resting"
    stage = tournament.rounds[-1].title if tournament.rounds else None
    return {"id": tournament_id, "name": plan.name, "date": plan.date.isoformat(), "state": state, "stage": stage}


def tournament_json(tournament_id: str, director: Director) -> dict[str, Any]:
    return _TournamentView(tournament_id, director).whole()


class _TournamentView:
    """One tournament with its results, and its entrants under the names that the roster gives them now."""

    def __init__(self, tournament_id: str, director: Director) -> None:
        self._id, self._director, self._tournament = tournament_id, director, director.tournaments[tournament_id]
        self._outcomes = director.outcomes(tournament_id)
        self._names = {it.id: director.name_of(it) for it in self._tournament.entrants.values()}

    def whole(self) -> dict[str, Any]:
        tournament, outcomes, plan = self._tournament, self._outcomes, self._tournament.plan
        rules = {"rules_title": plan.rules.title, "games": plan.rules.games_per_match, "boards": plan.rules.board_limit}
        rules["draws"] = plan.rules.draw_when_level
        return summary_json(self._id, tournament, self._director) | {
            "plan": {name: getattr(plan, name) for name in _PLAN_FIELDS} | rules,
            "entrants": [self._entrant(entrant_id) for entrant_id in tournament.entrants],
            "rounds": [
                {"number": it.number, "title": it.title, "started": it.started, "has_begun": has_begun(tournament, it)}
                | {"fixtures": list(map(self._fixture, it.fixtures))}
                for it in tournament.rounds
            ],
            "next_round": next_round_title(tournament, outcomes),
            "unsettled": len(unsettled(tournament, outcomes)),
            "other_play": list(filter(plan.uses, self._director.other_play)),
            "standings": self._standings(),
            "bracket": [
                {"title": it.title, "places": list(map(self._place, it.places))}
                for it in (bracket(tournament, outcomes) if tournament.knock_out_rounds else ())
            ],
            "champion": self._names.get(champion(tournament, outcomes) or ""),
            "outdated": [
                {"round": it.round.number, "words": self._outdated(it)}
                for it in outdated_pairings(tournament, outcomes)
            ],
            "countdown": self._countdown(),
        }

    def _entrant(self, entrant_id: str) -> dict[str, Any]:
        tournament = self._tournament
        return {
            "id": entrant_id,
            "name": self._names[entrant_id],
            "checked_in": entrant_id in tournament.checked_in,
            "withdrawn": entrant_id in tournament.withdrawn,
            "in_draw": entrant_id in tournament.seeds,
        }

    def _fixture(self, fixture: Fixture) -> dict[str, Any]:
        tournament, status = self._tournament, fixture_status(self._tournament, self._outcomes, fixture)
        result = self._director.club.result_with(status.ticket) if status.ticket else None
        outcome = self._outcomes.get(status.ticket or "")
        # Its match was removed, or a card's was cut off before it was stored.
        is_lost = status.state == "playing" and (result.removed if result else status.table is None)
        return {
            "id": fixture.id,
            "group": group_title(fixture.group) if fixture.group is not None and tournament.groups[1:] else None,
            "names": [self._names[it] for it in fixture.entrants],
            "state": "lost" if is_lost else status.state,
            "score": status.score,
            "games": outcome.games if outcome else [],
            "winner": fixture.entrants.index(status.winner) + 1 if status.winner else None,
            "table": status.table,
            "match": result and result.match_id,
        }

    def _standings(self) -> list[dict[str, Any]]:
        tables, withdrawn = standings(self._tournament, self._outcomes), self._tournament.withdrawn
        return [
            {
                "title": group_title(number) if tables[1:] else "Standings",
                "lines": [
                    it._asdict()
                    | {"place": place, "name": self._names[it.entrant_id], "withdrawn": it.entrant_id in withdrawn}
                    for place, it in enumerate(lines, 1)
                ],
            }
            for number, lines in enumerate(tables)
        ]

    def _place(self, place: BracketPlace) -> dict[str, Any]:
        if place.fixture:
            return self._fixture(place.fixture)
        names = [self._names.get(it or "") for it in (place.one, place.two)]
        return {"names": names, "state": "unpaired", "score": None, "winner": None, "table": None}

    def _outdated(self, outdated: OutdatedPairing) -> str:
        changed = " v ".join(self._names[it] for it in outdated.changed[0].entrants)
        more = f" and {len(outdated.changed) - 1} more" if outdated.changed[1:] else ""
        words = f"The result of {changed}{more} changed after the pairing of {outdated.round.title}, which stands."
        wrong = " and ".join(self._names[it] for it in outdated.wrongly_through)
        return f"{words} {wrong} would not have gone through." if wrong else words

    def _countdown(self) -> dict[str, Any] | None:
        if (countdown := self._tournament.countdown) is None:
            return None
        warning_s = 60 * self._tournament.plan.warning_minutes
        return {"left_s": countdown.left_s, "ends_s": countdown.ends_s, "warning_s": warning_s}
