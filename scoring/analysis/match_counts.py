"""A player's share of one match as counts, so that a season is only their sum."""

from collections import Counter
from typing import NamedTuple

from carromcam.scoring.analysis.maps import maps_of
from carromcam.scoring.analysis.statistics import PlayerStrokes, statistics_of
from carromcam.scoring.analysis.stroke_facts import scored
from carromcam.scoring.analysis.stroke_kinds import hit_of
from carromcam.scoring.analysis.trails import Point, Trail, trails_by_id
from carromcam.scoring.log.sheet import Sheet

# The statistics that add up.
SUMMED = (
    *("strokes", "scoring_strokes", "coins", "opposing_coins", "breaks", "scoring_breaks", "queens_pocketed"),
    *("queens_covered", "fouls", "white_slams", "black_slams"),
)
MAP_CELLS, MAP_CELL_MM = 10, 74  # Along each side of the bed.


class PlayerCounts(NamedTuple):
    """Besides `SUMMED`, `counts` has "matches", "turns", and keys of several words:

    "run N" for the longest run, "made COLUMN ROW" and "missed COLUMN ROW" for the maps, and "KIND made" and
    "KIND missed". By those last keys, `examples` has the id of one such stroke.
    """

    counts: Counter[str]
    examples: dict[str, str]


def match_counts(sheet: Sheet) -> list[PlayerCounts]:
    """For each player, in the order of play."""
    trails = trails_by_id(sheet.rows)
    players = [_counted(player, trails) for player in statistics_of(sheet)]
    for (counts, _), maps in zip(players, maps_of(sheet, trails), strict=True):
        counts.update(f"made {_cell(place)}" for place, _ in maps.made)
        counts.update(f"missed {_cell(place)}" for place in maps.missed)
    return players


def _counted(player: PlayerStrokes, trails: dict[str, list[Trail]]) -> PlayerCounts:
    figures, examples = player.figures(), dict[str, str]()
    counts = Counter({name: figures[name] for name in SUMMED})
    counts.update({"matches": 1, "turns": len(player.turns), f"run {figures['longest_run']}": 1})
    for row in player.attempts:
        if hit := hit_of(row, trails[row.id]):
            counts[key := f"{hit.kind} {'made' if scored(row) else 'missed'}"] += 1
            examples |= {} if row.doubtful else {key: row.id}
    return PlayerCounts(+counts, examples)


def _cell(place: Point) -> str:
    return " ".join(str(min(max(int(mm / MAP_CELL_MM + MAP_CELLS / 2), 0), MAP_CELLS - 1)) for mm in place)
