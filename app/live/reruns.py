"""Counts a game once, however often its video is played to a table."""

import hashlib
from pathlib import Path

from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.events import Remove
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import winner_of
from carromcam.scoring.storage.same_game import same_game_in
from carromcam.scoring.terms import Source
from carromcam.system.terminal import warn

HEAD_BYTES = 2**20  # With its length, this much tells a video from any other.


class Reruns:
    """A guard for a table whose camera is a video file. It removes a game that the history has already."""

    def __init__(self, desk: Desk, video: Path) -> None:
        """Clear the table if this video was played before. A new one goes on with the match, as its next part."""
        self._desk = desk
        with video.open("rb") as file:
            name = f"played {hashlib.sha256(file.read(HEAD_BYTES)).hexdigest()} {video.stat().st_size}"
        with desk.changing():
            begun = desk.match and desk.match.sheet.stroke_rows
            if begun and desk.store.recall(name):
                warn("This video was played here before, so it does not go on with the last match.")
                desk.clear_table()
            desk.store.keep(name, "yes")
            self._checked = {desk.match.id} if desk.match and begun else set()  # Much of it is not from this video.
        self._watched: MatchLog | None = None

    def follow(self, *, ended: bool = False) -> None:
        """Check each match once: when it is won, when it leaves the table, or when the video has `ended`."""
        left, match = self._watched, self._desk.match
        self._watched = match
        if left and left is not match:
            self._check(left)
        if match and (ended or match.state.winner):
            self._check(match)

    def _check(self, match: MatchLog) -> None:
        if match.id in self._checked:
            return
        self._checked.add(match.id)
        with self._desk.changing():
            if (other := same_game_in(match, self._desk.store)) is None:
                return
            if not _is_only_a_part(other, match):
                match.record(Remove(True), source=Source.CAMERA)
                warn("This game is in the history already, so it is not counted again.")
            else:
                other.record(Remove(True), source=Source.CAMERA)
                warn("The history had only a part of this game. That part is now under Club, Removed matches.")


def _is_only_a_part(part: MatchLog, whole: MatchLog) -> bool:
    """Whether one log of a game is the shorter, and has no result and nothing from a person that would be lost."""
    touched = any(event.source is Source.PERSON for event in part.events[1:])
    named = bool(part.sheet.set_up.players) > bool(whole.sheet.set_up.players)
    return len(part.sheet.stroke_rows) < len(whole.sheet.stroke_rows) and not (
        winner_of(part.state) or touched or named
    )
