"""`carromcam clip`: one stroke of a report on disk, as a short video."""

from pathlib import Path
from typing import Annotated

import typer

from carromcam.system.process import use_one_thread
from carromcam.system.terminal import say


def clip(
    report: Annotated[Path, typer.Argument(metavar="REPORT", help="The folder that `analyse --out` wrote.")],
    stroke: Annotated[int, typer.Argument(metavar="STROKE", min=1, help="The stroke's number in the report.")],
    match: Annotated[int, typer.Option(metavar="N", min=1, help="Which match, if the video has several.")] = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. By default stroke-NUMBER.mp4, in this folder.")
    ] = None,
) -> None:
    """Save one stroke of a report as a short MP4, with its paths and its ruling."""
    use_one_thread()
    from carromcam.report.clip_files import save_clip

    say(f"Saved {save_clip(report, match, stroke, out or Path(f'stroke-{stroke}.mp4'))}")
