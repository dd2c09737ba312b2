"""Actions as JSON, for the store and for anything else that keeps or sends them."""

import zlib
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from carromcam.scoring.log.events import Action, Amend, ClockJump, Delete, Insert, Pause, Redo, Remove, SetUp, Undo
from carromcam.scoring.rules.plays import PLAYS
from carromcam.scoring.rules.settings import RULE_SETS

ACTIONS: dict[str, type[Action]] = {
    **PLAYS,
    "set_up": SetUp,
    "amend": Amend,
    "insert": Insert,
    "delete": Delete,
    "undo": Undo,
    "redo": Redo,
    "pause": Pause,
    "remove": Remove,
    "clock_jump": ClockJump,
}
_NAMES = {action_type: name for name, action_type in ACTIONS.items()}


def action_to_json(action: Action) -> dict[str, Any]:
    """The action's fields, and its name under "type"."""
    name = _NAMES[type(action)]
    if isinstance(action, Amend):
        return {"type": name, "target": action.target, "play": action_to_json(action.play)}
    if isinstance(action, Insert):
        return {"type": name, "before": action.before, "play": action_to_json(action.play)}
    return {"type": name, **_adapter(name).dump_python(action, mode="json")}


def action_from_json(fields: Any) -> Action:
    """The action in this JSON. Raises `ValueError` for anything that `action_to_json` would not have written."""
    match fields:
        case {"type": "amend", "target": str(target), "play": {"type": str(name)} as play} if name in PLAYS:
            return Amend(target, _adapter(name).validate_python(play))
        case {"type": "insert", "before": str(before), "play": {"type": str(name)} as play} if name in PLAYS:
            return Insert(before, _adapter(name).validate_python(play))
        case {"type": "set_up", "rules": {"name": name}} if name not in tuple(RULE_SETS):
            raise ValueError("unknown rule set")
        case {"type": str(name)} if name in ACTIONS.keys() - {"amend", "insert"}:
            action: Action = _adapter(name).validate_python(fields)
            return action
    raise ValueError("unknown kind of event")


def checksum(*texts: str) -> int:
    """The checksum that older stores keep beside an event. `schema.row_sum` has taken its place."""
    return zlib.crc32("".join(texts).encode())


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(ACTIONS[name])
