"""Options that several commands share."""

import math
from typing import Annotated

import typer

RULES_NAMES = "home|club|icf|FILE"

PocketsOption = Annotated[
    str | None,
    typer.Option(metavar="x1,y1,...,x4,y4", help="The centres of the four pockets, if the board is not found."),
]


def read_pockets(typed: str | None) -> list[tuple[float, float]] | None:
    if typed is None:
        return None
    try:
        numbers = [float(word) for word in typed.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8 or not all(map(math.isfinite, numbers)):
        raise typer.BadParameter("Give eight numbers: the x and y pixel of each pocket.", param_hint="--pockets")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
