"""Grades a match's statistics against those of a film's true strokes."""

from collections import Counter

from carromcam.scoring.analysis.statistics import statistics_of
from carromcam.scoring.analysis.stroke_kinds import hit_of
from carromcam.scoring.analysis.trails import trails_by_id
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.terms import Flag, Kind, Seat
from simulator.grading import SAME_STROKE_S, Json

SPEED_WITHIN = 0.1


def grade_statistics(truth: Json, sheet: Sheet) -> Counter[str]:
    """Count the figures and speeds that are right. A missed stroke, or one with no speed, counts as a wrong speed."""
    counts: Counter[str] = Counter()
    for true, said in zip(statistics_of(_true_sheet(truth)), statistics_of(sheet), strict=True):
        counted = {key: value for key, value in true.figures().items() if isinstance(value, int)}
        del counted["speeds_measured"]  # The true strokes carry no evidence.
        counts.update({"counts": len(counted), "counts right": len(counted.items() & said.figures().items())})
    seen = [(row.entry.event.video_s or 0, evidence_of(row.entry).speed_mm_per_s) for row in sheet.rows]
    for stroke in truth["strokes"]:
        speed = next((speed for time_s, speed in seen if speed and abs(time_s - stroke["time"]) < SAME_STROKE_S), 0)
        right = abs(speed / stroke["speed_mm_per_s"] - 1) <= SPEED_WITHIN
        counts.update({"strokes": 1, "speeds given": int(speed > 0), "speeds right": int(right)})
    return counts


def graded_kinds(truth: Json, sheet: Sheet) -> list[tuple[str, str | None]]:
    """The true kind and the one that was given, for each stroke that has a true one. A missed stroke is given none."""
    trails = trails_by_id(sheet.rows)
    hits = [(row.entry.event.video_s or 0, hit_of(row, trails[row.id])) for row in sheet.stroke_rows]
    return [
        (it["kind"], next((hit.kind for time_s, hit in hits if hit and abs(time_s - it["time"]) < SAME_STROKE_S), None))
        for it in truth["strokes"]
        if it["kind"]
    ]


def _true_sheet(truth: Json) -> Sheet:
    match = MatchLog.start(RULE_SETS[truth["rules"]], truth["players"] == 4)
    for stroke in truth["strokes"]:
        pocketed, jumped = (tuple(map(Kind, stroke[key])) for key in ("pocketed", "jumped"))
        match.record(Stroke(pocketed, jumped, frozenset(map(Flag, stroke["flags"])), seat=Seat(stroke["seat"])))
    return match.sheet
