"""`carromcam evaluate`: measure the camera against a game that a person wrote down."""

from pathlib import Path
from typing import Annotated

import typer

from carromcam.cli.options import EndOption, PocketsOption, StartOption, read_pockets, read_stretch
from carromcam.hardware.files import MediaError
from carromcam.scoring.analysis.comparison import compare, strokes_of
from carromcam.scoring.errors import NotationError
from carromcam.scoring.text.typed_games import read_game_file
from carromcam.system.process import Interruption, use_one_thread
from carromcam.system.terminal import say, say_json, warn


def evaluate(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="VIDEO... GAME | FOLDER",
            help="The video or its parts in order, and then what really happened, as text: a stroke a line. "
            "Or only a folder of saved wrong calls, or one of them.",
        ),
    ],
    start: StartOption = None,
    end: EndOption = None,
    pockets: PocketsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts and the differences as JSON.")] = False,
) -> None:
    """Compare the camera's strokes with a typed or corrected game, or score saved wrong calls again."""
    *videos, game = files
    if not videos:
        if not (Path(game).is_dir() or game.lower().endswith(".zip")):
            raise typer.BadParameter("Give a video and its game, or a folder of saved wrong calls.", param_hint="GAME")
        _evaluate_wrong_calls(Path(game), as_json)
        return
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


def _evaluate_wrong_calls(path: Path, as_json: bool) -> None:
    """A file that cannot be read does not stop the others, but ends the command with status 1."""
    use_one_thread()
    from carromcam.cli.printout import wrong_call_line
    from carromcam.offline.wrong_calls import replay, wrong_calls_in

    calls = []
    for file in wrong_calls_in(path):
        try:
            calls.append(replay(file))
            if not as_json:
                say(wrong_call_line(calls[-1]))
        except MediaError as error:
            warn(str(error))
            calls.append({"file": str(file), "error": str(error)})
    right, read = sum(call.get("right", False) for call in calls), sum("right" in call for call in calls)
    if as_json:
        say_json({"calls": calls, "strokes": read, "right": right})
    else:
        say(f"{right} of {read} are right now.")
    if read < len(calls):
        raise typer.Exit(1)
