"""Which of the camera's calls in a match people have put right."""

from typing import NamedTuple

from carromcam.scoring.log.events import Amend, Delete, Event, Insert
from carromcam.scoring.log.evidence import Evidence
from carromcam.scoring.log.history import PART_OF
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Flag, Source


class CameraCall(NamedTuple):
    """A stroke as the camera last read it. `event` first entered it, and has the time of its flick."""

    event: Event
    stroke: Stroke
    evidence: Evidence


class CorrectedCall(NamedTuple):
    """A difference between the camera and the sheet.

    There is no `call` for a stroke that the camera missed, and no `truth` for one that never happened. `event` first
    entered the stroke, and `before` is the sheet up to it.
    """

    event: Event
    call: CameraCall | None
    truth: Stroke | None
    before: Sheet


def camera_calls(match: MatchLog) -> list[CameraCall]:
    """The strokes that would stand if nobody had corrected the camera, in order of time."""
    calls: dict[str, CameraCall] = {}
    handed_over = {it.evidence.get(PART_OF) for it in match.events if isinstance(it.action, Delete) and it.evidence}
    for event in match.events:
        action, by_camera = event.action, event.source is Source.CAMERA
        play = action.play if isinstance(action, Amend | Insert) else action
        if isinstance(action, Delete) and (by_camera or event.evidence or event.id in handed_over):
            calls.pop(action.target, None)
        elif by_camera and isinstance(play, Stroke):
            first = calls[action.target].event if isinstance(action, Amend) and action.target in calls else event
            if first.video_s is not None:
                calls[first.id] = CameraCall(first, play, Evidence.from_json(event.evidence))
    return sorted(calls.values(), key=lambda call: call.event.video_s or 0)


def corrected_calls(match: MatchLog) -> list[CorrectedCall]:
    """The corrections, in the order in which their strokes were entered. A foul that a person called is none."""
    sheet, calls = match.sheet, {call.event.id: call for call in camera_calls(match)}
    places = {row.id: place for place, row in enumerate(sheet.rows)}
    first = min((call.event.sequence for call in calls.values()), default=len(match.events))
    typed = [row for row in sheet.stroke_rows if row.entry.event.source is Source.PERSON]
    typed, found = [row for row in typed if row.entry.event.sequence > first or row.entry.event.action != row.play], []

    def add(event: Event, call: CameraCall | None, row: Row | None, place: int) -> None:
        truth = row.play if row and isinstance(row.play, Stroke) else None
        if not same_reading(call and call.stroke, truth):
            found.append(CorrectedCall(event, call, truth, Sheet(sheet.set_up, sheet.rows[:place])))

    for call in calls.values():
        place = places.get(call.event.id)
        if place is None:  # A stroke that was typed straight after it was taken out is what it really was.
            place = max((n + 1 for n, row in enumerate(sheet.rows) if _is_before(row, call, calls)), default=0)
            instead = next((row for row in typed if places[row.id] == place), None)
            typed = [row for row in typed if row is not instead]
            add(call.event, call, instead, place)
        else:
            add(call.event, call, sheet.rows[place], place)
    for row in typed if calls else ():
        add(row.entry.event, None, row, places[row.id])
    return sorted(found, key=lambda it: it.event.sequence)


def _is_before(row: Row, call: CameraCall, calls: dict[str, CameraCall]) -> bool:
    if other := calls.get(row.id):
        return (other.event.video_s or 0) < (call.event.video_s or 0)
    return row.entry.event.sequence < call.event.sequence


def same_reading(one: Stroke | None, other: Stroke | None) -> bool:
    """Whether two readings agree on all that a camera can see. People do not give the pieces in order."""
    if one is None or other is None:
        return one is other
    seen = [(sorted(it.pocketed), sorted(it.jumped), it.flags - {Flag.OUT_OF_TURN}) for it in (one, other)]
    return seen[0] == seen[1] and (one.seat is other.seat or None in (one.seat, other.seat))
