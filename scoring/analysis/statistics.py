"""Each player's statistics in a match. They follow from the score sheet, so corrections count.

To add a statistic, add a line to the end of `STATISTICS`, so that the CSV's columns stay in place. The report, the
score card, the CSV and the JSON all follow from it.
"""

from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from carromcam.scoring.analysis.stroke_facts import (
    coins_made,
    covers_queen,
    is_attempt,
    is_foul,
    own_colour,
    scored,
    slams_of,
    turns_of,
)
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Kind, Side
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.wording import describe_speed


class PlayerStrokes(NamedTuple):
    """One player's share of a score sheet, from which their statistics are worked out."""

    name: str
    side: Side
    strokes: list[Row]  # All that have a ruling.
    attempts: list[Row]  # Those for which `is_attempt` holds.
    turns: list[list[Row]]
    slams: list[Kind]  # The colour that was cleared in each.
    speeds_mm_per_s: list[float]  # The striker's, where it was measured.

    def figures(self) -> dict[str, Any]:
        """The player's name and side, and the value of each statistic by its name."""
        return {"name": self.name, "side": self.side} | {it.name: it.value_for(self) for it in STATISTICS}


class Statistic(NamedTuple):
    """One figure about a player: how it is worked out, and how the report shows it."""

    name: str  # Its key in the JSON and its column in the CSV, so it never changes.
    value_for: Callable[[PlayerStrokes], float | None]
    label: str | None = None  # With none, it is only exported.
    write: Callable[[float], str] = str
    note: str = ""  # Shown under the value, with other statistics filled in by name.
    note_needs: str = ""  # The note is left out while this statistic is 0.
    headline: bool = False  # The report shows it first.


def _total(per_stroke: Callable[[Row], int]) -> Callable[[PlayerStrokes], int]:
    """A sum over a player's attempts."""
    return lambda player: sum(map(per_stroke, player.attempts))


def _speed(pick: Callable[[list[float]], float]) -> Callable[[PlayerStrokes], int | None]:
    return lambda player: round(pick(player.speeds_mm_per_s)) if player.speeds_mm_per_s else None


def _pocketing_rate(player: PlayerStrokes) -> float | None:
    return round(sum(map(scored, player.attempts)) / len(player.attempts), 3) if player.attempts else None


def _longest_run(player: PlayerStrokes) -> int:
    return max((sum(map(coins_made, turn)) for turn in player.turns), default=0)


def _pocketed(row: Row, kind: Kind) -> int:
    return row.play.pocketed.count(kind) if isinstance(row.play, Stroke) else 0


def _opposing_coins(row: Row) -> int:
    colour = own_colour(row)
    return _pocketed(row, Kind.BLACK if colour is Kind.WHITE else Kind.WHITE) if colour else 0


def _is_break(row: Row) -> bool:
    return not row.before.board.broken


# In the order of the CSV's columns.
STATISTICS = (
    Statistic("strokes", lambda player: len(player.attempts)),
    Statistic("scoring_strokes", _total(scored)),
    Statistic("coins", _total(coins_made), "Coins pocketed"),
    Statistic("opposing_coins", _total(_opposing_coins)),
    Statistic("longest_run", _longest_run, "Longest run"),
    Statistic("breaks", _total(_is_break)),
    Statistic(
        "scoring_breaks",
        _total(lambda row: _is_break(row) and scored(row)),
        "Breaks that scored",
        note="of {breaks}",
        note_needs="breaks",
    ),
    Statistic("queens_pocketed", _total(lambda row: _pocketed(row, Kind.QUEEN))),
    Statistic(
        "queens_covered",
        _total(covers_queen),
        "Queens covered",
        note="of {queens_pocketed} pocketed",
        note_needs="queens_pocketed",
    ),
    Statistic("fouls", lambda player: sum(map(is_foul, player.strokes)), "Fouls"),
    Statistic("white_slams", lambda player: player.slams.count(Kind.WHITE), "White slams"),
    Statistic("black_slams", lambda player: player.slams.count(Kind.BLACK), "Black slams"),
    Statistic(
        "pocketing_rate",
        _pocketing_rate,
        "Pocketing rate",
        "{:.0%}".format,
        note="{scoring_strokes} of {strokes} strokes",
        note_needs="strokes",
        headline=True,
    ),
    Statistic("speeds_measured", lambda player: len(player.speeds_mm_per_s)),
    Statistic(
        "median_speed_mm_per_s",
        _speed(median),
        "Usual striker speed",
        describe_speed,
        note="{speeds_measured} measured",
        note_needs="speeds_measured",
    ),
    Statistic("top_speed_mm_per_s", _speed(max), "Top striker speed", describe_speed),
)


def statistics_of(sheet: Sheet) -> list[PlayerStrokes]:
    """Each player's strokes, in the order of play. Their `figures()` are the statistics."""
    names, turns, slams = Names.of(sheet.set_up), list(turns_of(sheet.rows)), list(slams_of(sheet.rows))

    def player(number: int) -> PlayerStrokes:
        strokes = [row for row in sheet.stroke_rows if row.ruling and shooter(row) == number]
        attempts = list(filter(is_attempt, strokes))
        return PlayerStrokes(
            names.player(number),
            side_of(number),
            strokes,
            attempts,
            turns=[turn for turn in turns if shooter(turn[0]) == number],
            slams=[colour for row, colour in slams if shooter(row) == number],
            speeds_mm_per_s=[speed for row in attempts if (speed := evidence_of(row.entry).speed_mm_per_s)],
        )

    return [player(number) for number in range(sheet.state.players)]
