"""`carromcam evaluate`: measure the camera against a game that a person wrote down."""

from pathlib import Path
from typing import Annotated

import typer

from carromcam.cli.options import EndOption, PocketsOption, StartOption, read_pockets, read_stretch
from carromcam.scoring.analysis.comparison import compare, strokes_of
from carromcam.scoring.errors import NotationError
from carromcam.scoring.text.typed_games import read_game_file
from carromcam.system.process import Interruption, use_one_thread
from carromcam.system.terminal import say_json, warn


def evaluate(
    videos: Annotated[list[str], typer.Argument(metavar="VIDEO", help="The video, or its parts in order.")],
    game: Annotated[str, typer.Argument(metavar="GAME", help="What really happened, as text: a stroke a line.")],
    start: StartOption = None,
    end: EndOption = None,
    pockets: PocketsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts and the differences as JSON.")] = False,
) -> None:
    """Compare the camera's strokes with a typed or corrected game."""
    pockets_px, stretch_s = read_pockets(pockets), read_stretch(start, end)
    if Path(game).suffix.lower() in {".json", ".csv"}:
        raise NotationError(f"{game} is not a typed game: give the report's match.txt, or a file of a stroke a line.")
    true = read_game_file(Path(game)).sheet
    if not strokes_of([true]):
        raise NotationError(f"{game} has no strokes: write one a line, with - where nothing dropped.")
    use_one_thread()
    from carromcam.cli.printout import print_comparison
    from carromcam.offline.analysis import Analysis, AnalysisRequest
    from carromcam.offline.progress import INTERRUPTED_STATUS, progress_bar, watch

    request = AnalysisRequest([Path(video) for video in videos], true.set_up, pockets_px, *stretch_s)
    with Interruption() as interruption, Analysis(request) as analysis, progress_bar(interruption) as go_on:
        result = watch(analysis, go_on)
    answer = compare(true, result.sheets) | {"warning": result.warning}
    if as_json:
        say_json(answer)
    else:
        print_comparison(answer)
    if result.warning:
        warn(result.warning)
    if interruption.asked:
        raise typer.Exit(INTERRUPTED_STATUS)
