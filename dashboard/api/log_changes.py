"""One change to a match's log, as a phone asks for it."""

from dataclasses import replace
from typing import Literal

from carromcam.dashboard.api.bodies import ChangeBody, needed
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.director import checked_change
from carromcam.scoring.log.events import Action, Amend, Delete, Event, Insert, Pause
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.text.consequences import consequences, keep_players
from carromcam.scoring.text.names import clean_players
from carromcam.scoring.text.notation import read_play


class LogEdit(ChangeBody):
    """What a phone's change to a match's log and the report's have in common.

    A `preview` only says what would follow. `keep_players` leaves later strokes with who played them.
    """

    preview: bool = False
    keep_players: bool = False

    def is_repeat(self, match: MatchLog) -> bool:
        return self.key is not None and match.has_key(self.key)

    def enter(self, match: MatchLog, action: Action, video_s: float | None = None) -> Event:
        """Record the action, with any calls that it takes to keep the later strokes' players."""
        before, event = match.sheet, match.record(action, video_s=video_s, key=self.key)
        if self.keep_players:
            keep_players(match, before, event)
        return event


class LogChange(LogEdit):
    """A change to a match's log from a phone. `play` is in the notation, and `target` is a play's or a warning's id."""

    do: Literal[
        "play", "amend", "insert", "delete", "undo", "redo", "pause", "resume", "dismiss", "set_up", "new_players"
    ]
    play: str | None = None
    target: str | None = None
    players: list[str] | None = None
    rules: str | None = None
    friendly: bool | None = None

    def make(self, desk: Desk, match: MatchLog) -> Event | None:
        """Make the change, and return what was entered: nothing for an undo, a redo or a repeat."""
        if self.is_repeat(match):
            return None
        if self.do in {"undo", "redo"}:
            (match.take_back if self.do == "undo" else match.bring_back)(key=self.key)
            return None
        return self.enter(match, self.action(desk, match))

    def consequences(self, desk: Desk, match: MatchLog) -> dict[str, str | None]:
        """What it would do to the result and to later turns, in words. Nothing is changed."""
        self.make(desk, tried := match.copy())
        return consequences(match.sheet, tried.sheet, undoing=self.do in {"undo", "redo"})

    def action(self, desk: Desk, match: MatchLog) -> Action:
        match self.do:
            case "play":
                return read_play(needed(self.play, "play"))
            case "amend":
                target, play = needed(self.target, "target"), read_play(needed(self.play, "play"))
                was = next((row.play for row in match.sheet.rows if row.id == target), None)
                if isinstance(play, Stroke) and isinstance(was, Stroke):  # The camera still knows who played it.
                    play = replace(play, seat=play.seat or was.seat)
                return Amend(target, play)
            case "insert":
                return Insert(needed(self.target, "target"), read_play(needed(self.play, "play")))
            case "delete":
                return Delete(needed(self.target, "target"))
            case "set_up":
                now = match.sheet.set_up
                players = now.players if self.players is None else clean_players(self.players, now.doubles)
                rules = now.rules if self.rules is None else desk.next_match.rules_named(self.rules)
                friendly = now.friendly if self.friendly is None else self.friendly
                return checked_change(now, replace(now, rules=rules, players=players, friendly=friendly))
            case _:
                return Pause(self.do == "pause")
