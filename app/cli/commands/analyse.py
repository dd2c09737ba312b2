"""`carromcam analyse`: score a video."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from carromcam.cli.options import RULES_NAMES, EndOption, PocketsOption, StartOption, read_pockets, read_stretch
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.text.names import clean_players
from carromcam.system.process import Interruption, use_one_thread
from carromcam.system.terminal import say_json, warn


def analyse(
    videos: Annotated[
        list[str],
        typer.Argument(metavar="VIDEO", help="A video of the whole board, or its parts in order."),
    ],
    rules: Annotated[str, typer.Option(metavar=RULES_NAMES, help="A rule set or a house-rules file.")] = "club",
    doubles: Annotated[bool, typer.Option("--doubles", help="Four players.")] = False,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Give it for each player, in the order of play.")
    ] = None,
    start: StartOption = None,
    end: EndOption = None,
    pockets: PocketsOption = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the report and the exports here.")] = None,
    annotated: Annotated[bool, typer.Option("--annotated", help="With --out: a video with the score on it.")] = False,
    highlights: Annotated[bool, typer.Option("--highlights", help="With --out: a reel of the best strokes.")] = False,
    tracks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every frame's pieces here, as lines of JSON.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the strokes and the state as JSON.")] = False,
) -> None:
    """Score a video, and write a report of it."""
    films = ["highlights.mp4"] * highlights + ["annotated.mp4"] * annotated
    if films and out is None:
        raise typer.BadParameter("Say where to write it with --out DIR.", param_hint=f"--{Path(films[0]).stem}")
    paths, pockets_px, stretch_s = [Path(video) for video in videos], read_pockets(pockets), read_stretch(start, end)
    set_up = SetUp(load_rules(rules), doubles, clean_players(player or (), doubles))
    use_one_thread()
    from carromcam.cli.printout import print_sheets
    from carromcam.offline.analysis import Analysis, AnalysisRequest
    from carromcam.offline.progress import INTERRUPTED_STATUS, progress_bar, watch
    from carromcam.offline.tracks import TracksFile

    with Interruption() as interruption, ExitStack() as opened:
        analysis = opened.enter_context(Analysis(AnalysisRequest(paths, set_up, pockets_px, *stretch_s)))
        if out:
            from carromcam.report.folder import report_folder
            from carromcam.report.making import write_report

            draft = opened.enter_context(report_folder(out, paths))
        listeners = [opened.enter_context(TracksFile(tracks)).write] if tracks else []
        with progress_bar(interruption) as go_on:
            if out:
                result, problems = write_report(analysis, draft, films, go_on, listeners)
            else:
                result, problems = watch(analysis, go_on, listeners), []
    if as_json:
        say_json(result.to_json())
    else:
        print_sheets(result.sheets)
    for problem in filter(None, [result.warning, *problems]):
        warn(problem)
    if out:
        warn(f"The report: {(out / 'index.html').absolute()}")
    if interruption.asked:
        raise typer.Exit(INTERRUPTED_STATUS)
