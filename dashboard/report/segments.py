"""Where a match can be watched. A segment is one video, or a stretch of drawing for strokes that were not filmed."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from carromcam.scoring.log.events import Insert
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Play
from carromcam.scoring.terms import Seat

VIDEO_NAME = "video.mp4"
DRAWN_PAUSE_S = 2.4  # Between two strokes that are only drawn.
LONGEST_STROKE_S = 15.0


class Segment(NamedTuple):
    """One video, or a stretch of drawing if it has no `source`.

    Times are on the segment's own clock, which reads `zero_s` at the video's first frame. `chunks_s` is when each file
    of tracks begins. `base_lines` are by seat: middle, half gap and end, in mm.
    """

    source: str | None
    zero_s: float = 0.0
    from_s: float = 0.0
    to_s: float | None = None
    chunks_s: tuple[float, ...] = ()
    base_lines: Mapping[str, Any] | None = None


class SegmentedMatch(NamedTuple):
    """A match and its segments. `places` gives each play's segment and its time there, by the play's id."""

    sheet: Sheet
    segments: list[Segment]
    places: dict[str, tuple[int, float]]


def on_one_segment(sheet: Sheet, segment: Segment) -> SegmentedMatch:
    """A match on one analysed video, whose clock is the log's."""
    places, time_s = {}, segment.from_s
    for row in sheet.rows:
        time_s = time_s if row.entry.event.video_s is None else row.entry.event.video_s
        places[row.id] = 0, round(time_s, 3)  # As a stroke's is, so that a call at its flick has the very same.
    return SegmentedMatch(sheet, [segment], places)


def inserted_at(sheet: Sheet, play: Play, time_s: float) -> Play | Insert:
    """What enters a missed play at this time of an analysed video."""
    before = next((row.id for row in sheet.rows if (row.entry.event.video_s or 0) > time_s), None)
    return Insert(before, play) if before else play


def on_recordings(sheet: Sheet, recorded: Mapping[str, tuple[str, float]]) -> SegmentedMatch:
    """A live match on its recordings. `recorded` gives each filmed stroke's recording, by address, and its time."""
    sources: list[str | None] = []
    places, drawn_s = {}, 0.0
    for row in sheet.rows:
        source, time_s = recorded.get(row.id) or (None, drawn_s + DRAWN_PAUSE_S / 2)
        if source is None:
            drawn_s += lasts_s(row) + DRAWN_PAUSE_S
        if source not in sources:
            sources.append(source)
        places[row.id] = sources.index(source), time_s
    lines = base_lines_of(sheet.rows)
    segments = [Segment(source, to_s=None if source else drawn_s, base_lines=lines) for source in sources or [None]]
    return SegmentedMatch(sheet, segments, places)


def base_lines_of(rows: Iterable[Row]) -> dict[str, Any]:
    """The base lines by seat. The log has only each shooter's, so all four are drawn like the first, if any."""
    seen = next(filter(None, (evidence_of(row.entry).base_line_mm for row in rows)), None)
    return dict.fromkeys(map(str, Seat), seen) if seen else {}


def lasts_s(row: Row) -> float:
    """How long a stroke lasts, from the flick until all is still."""
    flick_s, rest_s = row.entry.event.video_s, evidence_of(row.entry).rest_s
    return 0.0 if flick_s is None or rest_s is None else min(max(rest_s - flick_s, 0.0), LONGEST_STROKE_S)
