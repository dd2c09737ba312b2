"""The `carromcam` command line."""

from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from carromcam.cli.commands.analyse import analyse
from carromcam.cli.commands.backup import backup, restore
from carromcam.cli.commands.clip import clip
from carromcam.cli.commands.detect import detect
from carromcam.cli.commands.doctor import doctor
from carromcam.cli.commands.evaluate import evaluate
from carromcam.cli.commands.hall import hall
from carromcam.cli.commands.live import DEFAULT_PORT, demo, live, start
from carromcam.cli.commands.pair import pair
from carromcam.cli.commands.score import score
from carromcam.cli.options import PortOption
from carromcam.cli.passwords import CheckedCommand, CheckedGroup
from carromcam.system.terminal import explaining_bad_input, say

app = typer.Typer(cls=CheckedGroup, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def carromcam(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
    port: PortOption = DEFAULT_PORT,
) -> None:
    """A camera scorekeeper for a real carrom board. With no command, it sets a table up and scores it, in a browser."""
    if version:
        say(f"carromcam {metadata.version('carromcam')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        explaining_bad_input(start)(port)
    elif port != DEFAULT_PORT:
        context.fail(f"Put --port after the command: carromcam {context.invoked_subcommand} --port {port}")


# A command imports OpenCV, PyAV and Flask inside its function, so that the others start quickly.
COMMANDS: tuple[Callable[..., None], ...] = (
    demo,
    live,
    hall,
    pair,
    doctor,
    backup,
    restore,
    analyse,
    clip,
    evaluate,
    detect,
    score,
)
for command in COMMANDS:
    app.command(cls=CheckedCommand)(explaining_bad_input(command))
