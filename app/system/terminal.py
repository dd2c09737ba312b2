"""Prints for every command: results on standard output, and bad input as a sentence on standard error."""

import functools
import json
from collections.abc import Callable
from typing import Any, ParamSpec

import typer

from carromcam.dashboard.errors import PortError
from carromcam.hardware.files import MediaError
from carromcam.scoring.errors import ScoringError

# Errors whose text is a sentence for the user. Anything else is a bug, and keeps its traceback.
BAD_INPUT = (MediaError, PortError, ScoringError)

Arguments = ParamSpec("Arguments")


def say(text: str) -> None:
    typer.echo(_printable(text))


def say_json(value: Any) -> None:
    typer.echo(json.dumps(value))


def warn(text: str) -> None:
    typer.echo(_printable(text), err=True)


def explaining_bad_input(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Make a command end on bad input with its sentence and exit status 1."""

    @functools.wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except BAD_INPUT as error:
            warn(str(error))
            raise typer.Exit(1) from None

    return run


def _printable(text: str) -> str:
    """The text with control codes escaped. A file's name may hold them, and a terminal would obey them."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
