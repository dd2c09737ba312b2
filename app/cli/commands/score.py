"""`carromcam score`: score typed games."""

from pathlib import Path
from typing import Annotated

import typer

from carromcam.cli.options import RULES_NAMES
from carromcam.scoring.errors import ScoringError
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.typed_games import read_game_file
from carromcam.scoring.text.wording import describe_state
from carromcam.system.terminal import say, say_json, warn


def score(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Games as text, a stroke or a board a line.")],
    rules: Annotated[
        str | None,
        typer.Option(metavar=RULES_NAMES, help="Score under these rules, whatever the games' headers say."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
) -> None:
    """Score typed games."""
    chosen_rules = None if rules is None else load_rules(rules)
    all_scored = True
    for file in files:
        try:
            sheet = read_game_file(Path(file), chosen_rules).sheet
        except ScoringError as error:
            all_scored = False
            warn(str(error))
            if as_json:
                say_json({"file": file, "error": str(error)})
            continue
        if as_json:
            say_json({"file": file, "state": sheet.state.to_json()})
        else:
            say("\n  ".join([file, *describe_state(sheet.state, Names.of(sheet.set_up, whole=True)).splitlines()]))
    if not all_scored:
        raise typer.Exit(1)
