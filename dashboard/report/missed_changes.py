"""Changes that are only in an upload's own log of a match.

Release 0.1 went on adding to that log after the match was in the history, where it could be corrected too. The
history's log is the match. What only the other has is offered to a manager, as corrections of it.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from carromcam.dashboard.report.content import describe_match
from carromcam.dashboard.report.segments import inserted_at
from carromcam.dashboard.views.plays import numbered
from carromcam.scoring.log.events import Action, Amend, Delete, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Play, Stroke
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe_reading


class MissedChange(NamedTuple):
    """A change that only the upload's own log has, as an action for the history's log."""

    id: str
    words: str
    action: Action
    video_s: float | None = None


def missed_changes(own: MatchLog, kept: MatchLog) -> list[MissedChange]:
    """What `own` has changed since the two logs parted, unless `kept` now says the same."""
    kept_ids = {event.id for event in kept.events}
    shared = list(takewhile(lambda event: event.id in kept_ids, own.events))
    if len(shared) == len(own.events):
        return []
    # Each retry of a refused Save was stored again.
    return list({it.words: it for it in _differences(MatchLog(shared).sheet, own.sheet, kept.sheet)}.values())


def missed_json(own: MatchLog, kept: MatchLog) -> dict[str, Any] | None:
    changes = [{"id": change.id, "words": change.words} for change in missed_changes(own, kept)]
    return {"result": describe_match(own.sheet), "changes": changes} if changes else None


def _differences(shared: Sheet, own: Sheet, kept: Sheet) -> Iterator[MissedChange]:
    if own.set_up not in {shared.set_up, kept.set_up}:
        yield MissedChange("set_up", _describe_set_up(own.set_up), own.set_up)
    shared_plays, own_plays, kept_plays = ({row.id: row.entry.play for row in it.rows} for it in (shared, own, kept))
    for play_id in (it for it in shared_plays if it in kept_plays and it not in own_plays):
        yield MissedChange(play_id, f"Delete {_name_play(kept, play_id)}", Delete(play_id))
    for row in own.rows:
        play, time_s = _timed(row)
        if play in {shared_plays.get(row.id), kept_plays.get(row.id)} or time_s is None:
            continue
        if row.id in kept_plays:
            yield MissedChange(row.id, f"Make {_name_play(kept, row.id)} “{_describe(play)}”", Amend(row.id, play))
        elif (play, time_s) not in map(_timed, kept.rows):
            words = f"Add “{_describe(play)}” at {int(time_s // 60)}:{int(time_s % 60):02}"
            yield MissedChange(row.id, words, inserted_at(kept, play, time_s), time_s)


def _name_play(sheet: Sheet, play_id: str) -> str:
    number, row = next(it for it in numbered(sheet) if it[1].id == play_id)
    if isinstance(row.play, Stroke):
        return f"stroke {number}"
    return f"the call “{write_play(row.play)}” before stroke {number + 1}"


def _timed(row: Row) -> tuple[Play, float | None]:
    return row.entry.play, row.entry.event.video_s


def _describe(play: Play) -> str:
    return describe_reading(play).lower() if isinstance(play, Stroke) else write_play(play)


def _describe_set_up(set_up: SetUp) -> str:
    names = ", ".join(filter(None, set_up.players)) or "no names"
    return f"Make it {'doubles' if set_up.doubles else 'singles'}, by {set_up.rules.title}, with {names}"
