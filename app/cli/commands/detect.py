"""`carromcam detect`: find the board and its pieces in photos."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from carromcam.cli.options import PocketsOption, read_pockets
from carromcam.hardware.photo_limits import limit_photo_decoders
from carromcam.scoring.terms import Kind
from carromcam.system.process import use_one_thread
from carromcam.system.terminal import say, say_json, warn


def detect(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE", help="Photos of a board, from above or the side.")],
    pockets: PocketsOption = None,
    mark: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a marked-up copy of each photo in this folder.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each photo.")] = False,
) -> None:
    """Find the board and its pieces in photos."""
    pockets_px = read_pockets(pockets)
    limit_photo_decoders()
    use_one_thread()
    from carromcam.offline.photos import Detector

    detector, all_read = Detector(pockets_px, mark), True
    for image in images:
        answer = detector.answer(image)
        if as_json:
            say_json(answer)
        elif "pieces" in answer:
            say(_in_words(answer))
        if answer.get("warning"):
            warn(answer["warning"])
        if "error" in answer:
            all_read = False
            warn(answer["error"])
    if not all_read:
        raise typer.Exit(1)


def _in_words(answer: dict[str, Any]) -> str:
    kinds = Counter(piece["kind"] for piece in answer["pieces"])
    found = ", ".join(f"{kinds[kind]} {kind}" for kind in Kind if kinds[kind]) or "no pieces"
    pockets = ",".join(f"{x:.0f},{y:.0f}" for x, y in answer["pockets"])
    marked = f"; marked up in {answer['marked']}" if "marked" in answer else ""
    return f"{answer['file']}: {found}; pockets at {pockets}{marked}"
