"""A player's season over a span of dates: as JSON for their page, and as CSV."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import accumulate, islice
from typing import Any

from carromcam.scoring.analysis.exports import as_csv
from carromcam.scoring.analysis.form import FEWEST_OF_A_KIND, FIGURES, kind_records, strongest_and_weakest
from carromcam.scoring.analysis.match_counts import MAP_CELL_MM, MAP_CELLS, SUMMED
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.drills import suggested_drill
from carromcam.scoring.club.ladder import FIRST_RATING
from carromcam.scoring.club.season_counts import EVERYBODY, SeasonCounts, Span, total
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.log.practice import Round
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.text.names import name_key

MOST_DAYS_CHARTED = 40  # With more days of play, a chart has a point for each month.
MOST_MONTHS_CHARTED = 60  # And with more of those, for each year.
EXAMPLES, MATCHES_SEARCHED = 3, 40  # Of each kind, made and missed; and how far back to look for them.
ROUNDS_LISTED = 30


def season_json(club: Club, counts: SeasonCounts, name: str, span: Span) -> dict[str, Any]:
    key = name_key(name)
    months = {who: counts.by_month(who, span) for who in (key, EVERYBODY)}
    own, clubs = (total(list(months[who].values())) for who in (key, EVERYBODY))
    if len(days := counts.days(key, span)) <= MOST_DAYS_CHARTED:
        unit, periods = (
            "day",
            {day: (counts.on_day(key, day, span), counts.on_day(EVERYBODY, day, span)) for day in days},
        )
    elif len(months[key]) <= MOST_MONTHS_CHARTED:
        unit, periods = "month", {month: (its, months[EVERYBODY][month]) for month, its in months[key].items()}
    else:
        years = sorted({month.year for month in months[key]})
        unit = "year"
        periods = {date(it, 1, 1): (_in_year(months[key], it), _in_year(months[EVERYBODY], it)) for it in years}
    figures = [
        {"name": it.name, "label": it.label, "is_share": it.is_share, "value": it.value(own), "club": it.value(clubs)}
        | {"points": [[it.value(its), it.value(everybodys)] for its, everybodys in periods.values()]}
        for it in FIGURES
    ]
    extremes = strongest_and_weakest(own)
    return {
        "totals": {name: own[name] for name in ("matches", "turns", *SUMMED)},
        "unit": unit,
        "periods": [start.isoformat() for start in periods],
        "figures": [_rating_json(club, name, span, list(periods)), *figures],
        "maps": {"cell_mm": MAP_CELL_MM, "player": _map_json(own), "club": _map_json(clubs)},
        "kinds": _kinds_json(own, clubs, _examples(counts, key, span)),
        "fewest_of_a_kind": FEWEST_OF_A_KIND,
        "strongest": extremes and extremes[0],
        "weakest": extremes and extremes[1],
        "drill": extremes and suggested_drill(extremes[1], club.rounds_of(name)).name,
    }


def season_csv(counts: SeasonCounts, name: str, span: Span) -> str:
    """A line for each match, the oldest first. Its counts add up to the page's."""
    lines, key = [], name_key(name)
    for match in counts.matches(key, span):
        result, own = match.result, total([it.counts for it in match.of(key)])
        number = list(map(name_key, result.players)).index(key)
        partner, against = result.players[(number + 2) % 4 :][:1], result.players[1 - number % 2 :: 2]
        people = [result.players[number], "".join(partner) * result.doubles, " & ".join(filter(None, against))]
        outcome = result.outcome(side_of(number)) if result.winner else "unfinished"
        kinds = [number for it in kind_records(own) for number in it[1:]]
        figures = [*(own[it] for it in ("turns", *SUMMED)), *(it.value(own) for it in FIGURES), *kinds]
        lines.append([match.day.isoformat(), result.match_id, *people, outcome, *figures])
    kind_heads = [f"{it.kind}_{what}" for it in kind_records(Counter()) for what in ("strokes", "made")]
    heads = ["date", "match", "player", "partner", "against", "result", "turns", *SUMMED, *(it.name for it in FIGURES)]
    return as_csv([[*heads, *kind_heads], *reversed(lines)])


def rounds_json(rounds: list[Round | DrillRound], skip: int) -> dict[str, Any]:
    listed = [
        {"started_s": it.started_s}
        | (
            {"title": it.drill.title, "words": f"{it.made} of {len(it.steps)}", "finished": it.cleared}
            if isinstance(it, DrillRound)
            else {"title": "Solo practice", "words": _practice_words(it), "finished": it.cleared}
        )
        for it in rounds[skip : skip + ROUNDS_LISTED]
    ]
    return {"rounds": listed, "more": len(rounds) > skip + ROUNDS_LISTED}


def _practice_words(played: Round) -> str:
    return f"Cleared in {played.strokes}" if played.cleared else f"{played.left} left after {played.strokes}"


def _in_year(months: dict[date, Counter[str]], year: int) -> Counter[str]:
    return total([counts for month, counts in months.items() if month.year == year])


def _rating_json(club: Club, name: str, span: Span, starts: list[date]) -> dict[str, Any]:
    """The rating as each period ended. Every point that one player gains another loses, so the club's stays level."""
    changes, last = club.rating_changes_of(name, span.season), min(span.last, date(2999, 1, 1)) + timedelta(days=1)
    ratings = list(accumulate((change for _, change in changes), initial=FIRST_RATING))
    ends_s = (datetime.combine(day, time.min).timestamp() for day in [*starts[1:], last][: len(starts)])
    played = (bisect_left(changes, (end_s,)) for end_s in ends_s)
    points = [[round(ratings[number]) if number else None, FIRST_RATING] for number in played]
    shown = {"name": "rating", "label": "Rating", "is_share": False, "club": FIRST_RATING, "points": points}
    return shown | {"value": points[-1][0] if points else None}


def _map_json(counts: Counter[str]) -> list[list[int]]:
    """For each cell with any: its middle in mm as the player sees it, and how many coins were made and missed there."""
    cells = ((column, row) for column in range(MAP_CELLS) for row in range(MAP_CELLS))
    counted = ((cell, [counts[f"{what} {cell[0]} {cell[1]}"] for what in ("made", "missed")]) for cell in cells)
    return [
        [*(round((n + 0.5 - MAP_CELLS / 2) * MAP_CELL_MM) for n in cell), *both] for cell, both in counted if any(both)
    ]


def _examples(counts: SeasonCounts, key: str, span: Span) -> Iterator[tuple[str, dict[str, str]]]:
    for match in islice(counts.matches(key, span), MATCHES_SEARCHED):
        for player in match.of(key):
            yield from ((what, {"match": match.result.match_id, "play": it}) for what, it in player.examples.items())


def _kinds_json(
    own: Counter[str], clubs: Counter[str], found: Iterator[tuple[str, dict[str, str]]]
) -> list[dict[str, Any]]:
    examples = list(found)
    return [
        record._asdict()
        | {"words": record.kind.words, "club_strokes": club.strokes, "club_made": club.made}
        | {
            f"{what}_examples": [it for key, it in examples if key == f"{record.kind} {what}"][:EXAMPLES]
            for what in ("made", "missed")
        }
        for record, club in zip(kind_records(own), kind_records(clubs), strict=True)
    ]
