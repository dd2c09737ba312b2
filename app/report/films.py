"""Two videos to pass on, made from the report's own: the whole match with its score, and its highlights."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from carromcam.dashboard.report.content import play_json
from carromcam.dashboard.report.segments import VIDEO_NAME, Segment, lasts_s
from carromcam.dashboard.views.titles import side_name
from carromcam.hardware.frame import Picture
from carromcam.hardware.video.footage import Cut
from carromcam.hardware.video.reader import Video
from carromcam.hardware.video.splice import splice
from carromcam.hardware.video.writer import H264Writer, fitted_size, resized
from carromcam.offline.progress import GoOn
from carromcam.report.chunks import Poses
from carromcam.report.painting import Caption, caption_band, paint_trails
from carromcam.scoring.analysis.highlights import highlights_of
from carromcam.scoring.analysis.trails import Trail, trails_by_id
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names

LEAD_IN_S = 1.2
LINGER_S = 1.3  # How long the paths stay once all is still.
NARROWEST_PX = 640  # A smaller video is enlarged, or the words under it could not be read.


class Cue(NamedTuple):
    """A stroke in the video, with what is drawn and written of it."""

    flick_s: float
    rest_s: float
    row: Row
    names: Names
    number: int
    highlight: str | None
    trails: list[Trail]


def make_film(name: str, folder: Path, segment: Segment, sheets: Sequence[Sheet], go_on: GoOn) -> str | None:
    """Make one of `dashboard.report.pages.FILMS`. Returns why it was not made, if it was not."""
    cues, whole = _cues(sheets), name == "annotated.mp4"
    spans_s = [(segment.from_s, segment.to_s or math.inf)] if whole else _highlight_spans(cues, segment)
    if not spans_s:
        return "Nothing was pocketed, so there are no highlights."
    silent, draft, source = folder / f"silent-{name}", folder / f"draft-{name}", folder / VIDEO_NAME
    painter = _Painter(cues, Names.of(sheets[0].set_up), folder)
    sound, done_s, total_s = [], 0.0, sum(to_s - from_s for from_s, to_s in spans_s)
    try:
        with H264Writer(silent) as writer:
            for from_s, to_s in spans_s:
                shift_s = done_s - from_s + segment.zero_s
                with Video(source, max(from_s - segment.zero_s, 0)) as video:
                    for frame in video:
                        if frame.time_s + segment.zero_s >= to_s:
                            break
                        writer.add(frame.time_s + shift_s, painter.paint(frame.bgr, frame.time_s + segment.zero_s))
                        if not go_on(f"Making {name}", frame.time_s + shift_s, total_s):
                            return f"Interrupted: {name} was not made."
                sound.append(Cut(source, shift_s - video.origin_s, done_s, done_s + to_s - from_s))
                done_s += to_s - from_s
        splice(draft, [Cut(silent, 0, 0, math.inf)], sound)
        draft.replace(folder / name)
    finally:
        silent.unlink(missing_ok=True)
        draft.unlink(missing_ok=True)
    return None


def _cues(sheets: Sequence[Sheet]) -> list[Cue]:
    cues = []
    for sheet in sheets:
        names, highlights, trails = Names.of(sheet.set_up), highlights_of(sheet), trails_by_id(sheet.rows)
        for number, row in enumerate(sheet.stroke_rows, 1):
            if (flick_s := row.entry.event.video_s) is not None:
                title = highlights[row.id].title if row.id in highlights else None
                cues.append(Cue(flick_s, flick_s + lasts_s(row), row, names, number, title, trails[row.id]))
    return sorted(cues, key=lambda cue: cue.flick_s)


def _highlight_spans(cues: Sequence[Cue], segment: Segment) -> list[tuple[float, float]]:
    spans_s = [(0.0, segment.from_s)]
    for cue in (cue for cue in cues if cue.highlight):
        spans_s.append(
            (max(cue.flick_s - LEAD_IN_S, spans_s[-1][1]), min(cue.rest_s + LINGER_S, segment.to_s or math.inf))
        )
    return [(from_s, to_s) for from_s, to_s in spans_s[1:] if to_s > from_s]


class _Painter:
    """What draws the trails and the caption on a film's pictures. Ask for them in order of time."""

    def __init__(self, cues: Sequence[Cue], names: Names, folder: Path) -> None:
        self._cues, self._names, self._poses = cues, names, Poses(folder)
        self._play: dict[str, Any] = {}

    def paint(self, bgr: Picture, time_s: float) -> Picture:
        width, height = fitted_size(bgr)
        if width < NARROWEST_PX:
            width, height = NARROWEST_PX, round(height * NARROWEST_PX / width / 2) * 2
        picture = resized(bgr, (width, height)).copy()
        begun = bisect_right(self._cues, time_s + LEAD_IN_S, key=lambda cue: cue.flick_s)
        if not begun:
            return _above(picture, Caption(_sides(self._names), (0, 0), None, "", ""))
        cue, pose = self._cues[begun - 1], self._poses.at(time_s)
        if self._play.get("id") != cue.row.id:
            self._play = play_json(cue.row, cue.names, cue.trails)
        if pose is not None and time_s < cue.rest_s + LINGER_S:
            paint_trails(picture, np.diag([width, height, 1]) @ pose, self._play["trails"], time_s - cue.flick_s)
        return _above(picture, self._caption(cue, over=time_s >= cue.rest_s))

    def _caption(self, cue: Cue, *, over: bool) -> Caption:
        play, sides = self._play, _sides(cue.names)
        if not over:
            return Caption(sides, cue.row.before.score, play["side"], f"Stroke {cue.number}", play["by"])
        title = "Doubtful" if play["doubt"] else cue.highlight or f"Stroke {cue.number}"
        return Caption(sides, play["score"], play["side"], title, play["ruling"])


def _sides(names: Names) -> tuple[str, str]:
    return side_name(names, Side.A, whole=False), side_name(names, Side.B, whole=False)


def _above(picture: Picture, caption: Caption) -> Picture:
    return np.asarray(
        cv2.vconcat([picture, caption_band(caption, width := picture.shape[1], max(width // 64, 12))]), np.uint8
    )
