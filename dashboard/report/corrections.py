"""What a person may change in an analysed match. Each is one more event in its log, so no frame is read again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from carromcam.dashboard.api.bodies import Body
from carromcam.dashboard.api.log_changes import LogEdit
from carromcam.dashboard.report.missed_changes import MissedChange
from carromcam.dashboard.report.segments import inserted_at
from carromcam.dashboard.views.changes import change_words
from carromcam.scoring.errors import LogError, MovedOnError
from carromcam.scoring.log.events import Action, Amend, Delete, Event, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.settings import Rules, rule_set
from carromcam.scoring.terms import Source
from carromcam.scoring.text.consequences import consequences
from carromcam.scoring.text.names import clean_players
from carromcam.scoring.text.notation import read_play

_MOVED_ON = "Somebody has changed this match meanwhile, so yours was not saved. Look again."


class Choices(Body):
    """A set-up as a form gives it. With no `rules`, they stay as they are."""

    rules: str | None = None
    doubles: bool = False
    players: list[str] = Field([], max_length=4)

    def set_up(self, offered: Mapping[str, Rules], usual: Rules) -> SetUp:
        rules = usual if self.rules is None else rule_set(self.rules, offered)
        return SetUp(rules, self.doubles, clean_players(self.players, self.doubles))


class Correction(Choices, LogEdit):
    """A change to an analysed match, from its report.

    `play` is an id, `line` a play in the notation, and `time_s` the flick of a stroke that was missed. `after` is the
    id of the match's last event.
    """

    do: Literal["amend", "insert", "delete", "set_up", "undo", "missed"]
    play: str = ""
    line: Annotated[str, Field(max_length=500)] = ""
    time_s: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0

    def apply(self, match: MatchLog, offered: Mapping[str, Rules], missed: Sequence[MissedChange]) -> dict[str, str]:
        """Make the change, once. A preview only returns what it would do to the `result` and to later `turns`."""
        if self.is_repeat(match):
            return {}
        if self.after not in {None, match.events[-1].id}:
            raise MovedOnError(_MOVED_ON)
        self._record(trial := match.copy(), offered, missed)  # So that a refusal leaves no part of it in the log.
        if self.preview:
            said = consequences(match.sheet, trial.sheet, undoing=self.do == "undo")
            return {name: words for name, words in said.items() if words}
        self._record(match, offered, missed)
        return {}

    def _record(self, match: MatchLog, offered: Mapping[str, Rules], missed: Sequence[MissedChange]) -> None:
        if self.do == "undo":
            if _undoable(match) is None:
                raise LogError("There is no correction to undo.")
            match.take_back(key=self.key)
            return
        if self.do == "missed":
            if (change := next((it for it in missed if it.id == self.play), None)) is None:
                raise MovedOnError(_MOVED_ON)
            self.enter(match, change.action, change.video_s)
        else:
            self.enter(match, self._action(match.sheet, offered), self.time_s if self.do == "insert" else None)

    def _action(self, sheet: Sheet, offered: Mapping[str, Rules]) -> Action:
        match self.do:
            case "amend":
                return Amend(self.play, read_play(self.line))
            case "insert":
                return inserted_at(sheet, read_play(self.line), self.time_s)
            case "delete":
                return Delete(self.play)
        asked = self.set_up(offered, sheet.state.rules)
        return replace(sheet.set_up, rules=asked.rules, doubles=asked.doubles, players=asked.players)


def name_undoable(match: MatchLog) -> str | None:
    """What Undo would take back, such as "the correction of stroke 3"."""
    if (event := _undoable(match)) is None:
        return None
    if isinstance(event.action, Delete):  # The play has a number only on the sheet that still has it.
        (match := match.copy()).take_back()
    return change_words(event, match.sheet)


def _undoable(match: MatchLog) -> Event | None:
    """What Undo would take back, if it is a person's change. The camera's strokes are deleted one by one instead."""
    event = match.undoable
    return event if event and event.source is Source.PERSON else None
