"""Names one change to a match's log, so that Undo and Redo can say what they would do."""

from carromcam.dashboard.views.plays import kind_of, numbered
from carromcam.dashboard.views.titles import side_name
from carromcam.scoring.log.events import Amend, Delete, Event, Insert, SetUp
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import PaperBoard, PaperResult, Play, Resync, Stroke
from carromcam.scoring.terms import Source
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import describe_reading


def change_words(event: Event, sheet: Sheet) -> str:
    """A change's name, such as "the correction of stroke 4". The event may stand on this sheet, or have been undone."""
    titles, names = {row.id: _title(number, row.play) for number, row in numbered(sheet)}, Names.of(sheet.set_up)
    match action := event.action:
        case SetUp():
            return "the change of names or rules"
        case Amend(target):
            return f"the correction of {titles.get(target, 'a stroke')}"
        case Delete(target):
            return f"the removal of {titles.get(target, 'a play')}"
        case Insert(_, play):
            return _play_words(play, f"the added {titles.get(event.id, 'stroke')}", names)
    assert isinstance(action, Play)
    now = next((row.play for row in sheet.rows if row.id == event.id), action)
    whose = "the camera's " if event.source is Source.CAMERA else ""
    return _play_words(now, whose + titles.get(event.id, f"stroke {len(sheet.stroke_rows) + 1}"), names)


def _title(number: int, play: Play) -> str:
    return f"stroke {number}" if isinstance(play, Stroke) else f"a {kind_of(play).lower()}"


def _play_words(play: Play, title: str, names: Names) -> str:
    if isinstance(play, PaperBoard):
        return f"the board won by {side_name(names, play.winner, whole=False)}"
    if isinstance(play, PaperResult):
        return f"the final score {play.points_a}\u2013{play.points_b}"
    if isinstance(play, Stroke):
        return f"{title}: {describe_reading(play).lower()}"
    if isinstance(play, Resync):
        return "the recount of the board"
    return f"the call “{write_play(play).split()[0].replace('_', ' ')}”"
