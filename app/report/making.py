"""Runs an analysis, and writes the files of its report."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from carromcam.dashboard.report.pages import Report
from carromcam.dashboard.report.segments import VIDEO_NAME, Segment, on_one_segment
from carromcam.hardware.files import MediaError
from carromcam.hardware.video.playable import PlayableCopy
from carromcam.offline.analysis import Analysis, AnalysisResult
from carromcam.offline.progress import FrameListener, GoOn, watch
from carromcam.report.chunks import ChunkWriter
from carromcam.report.films import make_film
from carromcam.vision.observation import Observation
from carromcam.vision.results import DetectedBoard


def watch_and_keep(
    analysis: Analysis, folder: Path, go_on: GoOn, listeners: Sequence[FrameListener] = ()
) -> tuple[AnalysisResult, Segment]:
    """Run an analysis, and keep its tracks and a video that browsers play. A failing disk raises `OSError`."""
    footage, chunks, base_lines = analysis.footage, ChunkWriter(folder), dict[str, list[int]]()
    if footage.is_plain and footage.is_whole:
        _check_room(folder, sum(path.stat().st_size for path in footage.paths))
    with PlayableCopy(footage, folder / VIDEO_NAME) as copy:

        def keep(seen: Observation, board: DetectedBoard | None) -> None:
            copy.keep_up(seen.frame_s)
            chunks.add(seen, board)
            if board and not base_lines:
                for seat, line in board.layout.base_lines.items():
                    base_lines[seat.value] = [round(mm) for mm in (line.middle_mm, line.half_gap_mm, line.end_mm)]

        result = watch(analysis, go_on, [keep, *listeners])
        chunks.flush()
        go_on("Copying the video", 0, None)
        zero_s = copy.finish()
    span_s = footage.cuts[0].from_s, footage.cuts[-1].to_s
    return result, Segment(VIDEO_NAME, zero_s, *span_s, tuple(chunks.starts_s), base_lines)


def write_report(
    analysis: Analysis, folder: Path, films: Sequence[str], go_on: GoOn, listeners: Sequence[FrameListener] = ()
) -> tuple[AnalysisResult, list[str]]:
    """Run an analysis, and write its report in an empty folder. Also returns why any film is missing."""
    result, segment = watch_and_keep(analysis, folder, go_on, listeners)
    paths, warning = analysis.footage.paths, result.warning
    problems = {name: make_film(name, folder, segment, result.sheets, go_on) for name in films}
    for path in paths:  # A report is passed on, and should not tell where its video was kept.
        warning = warning and warning.replace(str(path), path.name)
    matches = [on_one_segment(sheet, segment) for sheet in result.sheets]
    report = Report(paths[0].stem, matches, warning, [name for name in films if not problems[name]])
    for name, make in report.files().items():
        (folder / name).write_bytes(make().encode(errors="replace"))
    return result, list(filter(None, problems.values()))


def _check_room(folder: Path, needed_bytes: int) -> None:
    if (free_bytes := shutil.disk_usage(folder).free) < needed_bytes:
        raise MediaError(
            f"The report's copy of the video needs {needed_bytes // 10**6:,} MB, and the disk of {folder.parent} has "
            f"{free_bytes // 10**6:,} MB free: make room, or choose another disk."
        )
