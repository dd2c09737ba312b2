"""What a person may change in an analysed match. Each is one more event in its log, so no frame is read again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from dashboard.api.bodies import Body
from scoring.errors import LogError
from scoring.events import Action, Amend, Delete, Insert, SetUp, Undo
from scoring.match import Match
from scoring.names import clean_players
from scoring.notation.lines import read_play
from scoring.settings import Rules, rule_set
from scoring.words import Source


class Choices(Body):
    """With no `rules`, they stay as they are."""

    rules: str | None = None
    doubles: bool = False
    players: list[str] = Field([], max_length=4)

    def set_up(self, offered: Mapping[str, Rules], usual: Rules) -> SetUp:
        rules = usual if self.rules is None else rule_set(self.rules, offered)
        return SetUp(rules, self.doubles, clean_players(self.players, self.doubles))


class Correction(Choices):
    """`play` is an id, `line` a play in the notation, and `time_s` the flick of a stroke that was missed."""

    do: Literal["amend", "insert", "delete", "set_up", "undo"]
    play: str = ""
    line: Annotated[str, Field(max_length=500)] = ""
    time_s: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0

    def apply(self, match: Match, offered: Mapping[str, Rules]) -> None:
        match.record(self._action(match, offered), video_s=self.time_s if self.do == "insert" else None)

    def _action(self, match: Match, offered: Mapping[str, Rules]) -> Action:
        match self.do:
            case "amend":
                return Amend(self.play, read_play(self.line))
            case "insert":
                later = (row.id for row in match.sheet.rows if (row.entry.event.video_s or 0) > self.time_s)
                before = next(later, None)
                return Insert(before, read_play(self.line)) if before else read_play(self.line)
            case "delete":
                return Delete(self.play)
            case "set_up":
                return replace(self.set_up(offered, match.state.rules), mirrored=match.state.mirrored)
        if not can_undo(match):
            raise LogError("There is no correction to undo.")
        return Undo()


def can_undo(match: Match) -> bool:
    """Only a person's changes: the camera's strokes are deleted one by one, and by name."""
    changes = (event.action for event in match.events[1:] if event.source is Source.PERSON)
    return sum(-1 if isinstance(action, Undo) else 1 for action in changes) > 0
