"""The strokes worth seeing again."""

from math import dist
from typing import NamedTuple

from carromcam.scoring.analysis.stroke_facts import coins_made, covers_queen, scored, slams_of, turns_of
from carromcam.scoring.analysis.trails import Trail, trails_by_id
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.terms import Kind

MOST_HIGHLIGHTS = 15  # About a minute.
LONG_POT_MM = 550.0
GOOD_RUN = 4


class Highlight(NamedTuple):
    """Why a stroke is worth seeing again. A higher `merit` is better."""

    merit: float
    title: str


def highlights_of(sheet: Sheet) -> dict[str, Highlight]:
    """The best third of the scoring strokes, and at least three of them, by the play's id."""
    trails = trails_by_id(sheet.rows)
    found = {row.id: _on_its_own(row, trails[row.id]) for row in sheet.rows if scored(row)}
    for turn in turns_of(sheet.rows):
        if (run := sum(map(coins_made, turn))) >= GOOD_RUN:
            last = next(row for row in reversed(turn) if coins_made(row))
            found[last.id] = max(found[last.id], Highlight(run, f"A run of {run}"))
    found |= {row.id: Highlight(100, f"{colour.capitalize()} slam") for row, colour in slams_of(sheet.rows)}
    best = sorted(found, key=lambda play_id: -found[play_id].merit)[: min(max(len(found) // 3, 3), MOST_HIGHLIGHTS)]
    return {play_id: found[play_id] for play_id in best}


def _on_its_own(row: Row, trails: list[Trail]) -> Highlight:
    pots = (trail for trail in trails if trail.pocket and trail.kind is not Kind.STRIKER)
    coins, longest_mm = coins_made(row), max((dist(trail.start, trail.end) for trail in pots), default=0)
    cleared = row.ruling is not None and row.ruling.reason is Reason.CLEARED
    claims = (
        (cleared and row.after.winner is not None, 50, "The winning stroke"),
        (cleared, 7, "Board won"),
        (coins > 1, 3 * coins, f"{coins} coins at once"),
        (covers_queen(row), 6.5, "Queen covered"),
        (not coins, 3, "Queen pocketed"),
        (not row.before.board.broken, 2.5, "A coin from the break"),
        (True, longest_mm / 300, "A long pot" if longest_mm > LONG_POT_MM else "A clean pot"),
    )
    return max(Highlight(merit, title) for holds, merit, title in claims if holds)
