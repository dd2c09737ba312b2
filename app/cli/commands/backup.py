"""`carromcam backup` and `carromcam restore`: a table's or a hall's data as one file, and back."""

from pathlib import Path
from typing import Annotated

import typer

from carromcam.cli.options import DataOption
from carromcam.scoring.storage.store import data_folder
from carromcam.scoring.text.wording import counted
from carromcam.system.process import lower_own_priority
from carromcam.system.terminal import say, warn


def backup(
    where: Annotated[
        str, typer.Argument(metavar="FILE|DIR", help="A new file, or a folder to put a dated one in.")
    ] = ".",
    data: DataOption = None,
    videos: Annotated[bool, typer.Option("--videos", help="Take the recordings and uploaded videos too.")] = False,
) -> None:
    """Save a table's or a hall's data as one file, even during play."""
    lower_own_priority()
    from carromcam.backup.making import make_backup

    folder = data_folder(data)
    made = make_backup(folder, where, with_videos=videos)
    say(f"Saved {_in_words(made.matches)} from {folder} as {made.path}")
    _finish(made.notes, made.damage)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="A file that `backup` made.")],
    data: DataOption = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Go on even if the folder has later play, practice or house rules, and set those aside."
        ),
    ] = False,
) -> None:
    """Put a backup into the data folder, keeping what it replaces."""
    from carromcam.backup.restoring import restore_backup

    folder = data_folder(data)
    restored = restore_backup(file, folder, replace=replace)
    say(f"Restored {_in_words(restored.matches)} to {folder}, as of {restored.made:%Y-%m-%d %H:%M}.")
    _finish(restored.notes, restored.damage)


def _finish(notes: list[str], damage: list[str]) -> None:
    """Print the notes. Exit with status 1 if there was damage, so that a script notices, though the rest was done."""
    for note in notes + damage:
        warn(note)
    if damage:
        raise typer.Exit(1)


def _in_words(matches: dict[str, int]) -> str:
    return " and ".join(f"the {owner}'s {counted(number, 'match', 'matches')}" for owner, number in matches.items())
