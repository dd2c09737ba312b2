"""Scoring from Python."""

from pathlib import Path
from typing import Any

import scoring.match
from scoring.events import Undo
from scoring.house_rules import load_rules
from scoring.notation.games import write_game
from scoring.notation.lines import read_play
from scoring.wording import describe


class Match:
    """A match in memory. `rules` is "home", "club", "icf" or the path of a house-rules file.

    Bad input raises a `ScoringError` and changes nothing.
    """

    def __init__(self, rules: str | Path = "club", *, doubles: bool = False) -> None:
        self._match = scoring.match.Match.start(load_rules(rules), doubles)

    def play(self, line: str) -> str:
        """Play one line of the notation, such as "white striker" or "-", and return the ruling in words."""
        event = self._match.record(read_play(line))
        return describe(next(row for row in reversed(self._match.sheet.rows) if row.id == event.id))

    def undo(self) -> None:
        """Take back the last play."""
        self._match.record(Undo())

    @property
    def state(self) -> dict[str, Any]:
        """Where the match stands, as `carromcam score --json` gives it."""
        return self._match.state.to_json()

    @property
    def notation(self) -> str:
        """The match so far, as text that `carromcam score` reads."""
        return write_game(self._match.sheet)
