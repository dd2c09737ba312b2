"""`carromcam analyse`: score a video."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from carromcam.commands.options import RULES_NAMES, PocketsOption, read_pockets
from carromcam.process import Interruption, use_one_thread
from carromcam.terminal import say_json, warn
from scoring.house_rules import load_rules

INTERRUPTED_STATUS = 130  # What a shell reports after Ctrl-C.


def analyse(
    video: Annotated[str, typer.Argument(metavar="VIDEO", help="A video with all four pockets in view.")],
    rules: Annotated[str, typer.Option(metavar=RULES_NAMES, help="A rule set or a house-rules file.")] = "club",
    doubles: Annotated[bool, typer.Option("--doubles", help="Four players.")] = False,
    pockets: PocketsOption = None,
    tracks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every frame's pieces here, as lines of JSON.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the strokes and the state as JSON.")] = False,
) -> None:
    """Score a video."""
    pockets_px, chosen_rules = read_pockets(pockets), load_rules(rules)
    use_one_thread()
    from carromcam.analysis import Analysis
    from carromcam.printout import print_sheets
    from carromcam.tracks import TracksFile

    with (
        Interruption() as interruption,
        Analysis(Path(video), chosen_rules, doubles, pockets_px) as analysis,
        TracksFile(tracks, Path(video)) if tracks else nullcontext() as tracks_file,
        _progress_bar(analysis.video.duration_s) as reached,
    ):
        for frame in analysis.video:
            analysis.watch(frame)
            if tracks_file:
                tracks_file.write(frame.time_s, analysis.board)
            reached(frame.time_s)
            if interruption.asked:
                break
        result = analysis.finish(interrupted=interruption.asked)
    if as_json:
        say_json(result.to_json())
    else:
        print_sheets(result.sheets)
    if result.warning:
        warn(result.warning)
    if interruption.asked:
        raise typer.Exit(INTERRUPTED_STATUS)


@contextmanager
def _progress_bar(duration_s: float | None) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the time reached. Only a terminal is shown the bar."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal) as progress:
        task = progress.add_task("Watching", total=duration_s)
        yield lambda time_s: progress.update(task, completed=time_s)
