"""Why a table needs a person to walk over, in a word or two that can be read from across the room."""

from carromcam.dashboard.table import CameraStatus, TableView
from carromcam.dashboard.views.questions import waits_for_a_person, warnings_json


def needs_of(view: TableView) -> list[str]:
    """What a table needs, the most pressing first."""
    health, rows = view.health, () if view.desk.practice else view.sheet.rows
    in_play = bool(rows) and not view.sheet.state.winner and not view.desk.paused
    needs = {
        "Camera lost": health.camera is CameraStatus.LOST,
        "Board not found": health.camera is CameraStatus.LOOKING and in_play,
        "Doubtful call": any(map(waits_for_a_person, rows)),
        "Check the board": bool(warnings_json(view)),
        "Check sensors": health.sensors is False,
        "Check set-up": bool(health.warnings),
    }
    return [words for words, needed in needs.items() if needed]
